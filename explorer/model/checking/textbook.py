"""The settings under which somebody's own descent is checked."""

from dataclasses import replace

from explorer.model.settings import Settings

_MODEL = "mode", "positive", "degree", "terms_off", "l2", "alpha", "descent"
_IDLE = "threshold", "start", "seed", "steps"


def plain(settings: Settings) -> Settings:
    """The same model, trained as the textbook does it: by descent, on the data as it stands."""
    kept = {name: getattr(settings, name) for name in _MODEL + _IDLE}
    return replace(Settings(optimizer="gd", scaling=False), **kept)


def is_checking(settings: Settings) -> bool:
    """Whether the user's own descent is played, in place of training."""
    return bool(settings.descent and settings.alpha) and settings == plain(settings)
