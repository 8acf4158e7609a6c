"""The keywords of `fit`, `show` and `check`, as settings."""

from typing import Any

from explorer.model.limits import Refusal
from explorer.model.settings import SETTINGS, Settings, default_mode


def settings_of(function: str, names: list[Any], keywords: dict[str, Any]) -> Settings:
    """`names` holds the label of each class."""
    for name in keywords:
        if name not in SETTINGS or not SETTINGS[name].option:
            raise TypeError(f"{function}() got an unexpected keyword argument {name!r}")
    positive = keywords.get("positive")
    if positive is not None and positive not in names:
        raise Refusal(f"There is no class {positive!r}. The classes are {names}.")
    chosen: dict[str, Any] = {
        "mode": keywords.get("mode") or default_mode(len(names)),
        "positive": None if positive is None else names.index(positive),
    }
    return Settings(**keywords | chosen)
