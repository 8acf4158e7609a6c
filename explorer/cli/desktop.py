"""Puts the program in a Linux desktop's applications menu."""

import os
import re
import sys
from pathlib import Path

from explorer.files.assets import ASSETS
from explorer.files.atomic import write_atomically
from explorer.model.limits import Refusal

_NAME = "logit-explorer"


def install_desktop_entry() -> Path:
    """The entry starts this very Python, which need not be on the desktop's PATH."""
    if sys.platform != "linux":
        raise Refusal("A desktop entry is for Linux desktops.")
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    # An Exec line has two layers of backslashes: the file's, and the quoted argument's.
    python = re.sub(r'(["`$\\])', r"\\\1", sys.executable).replace("\\", "\\\\").replace("%", "%%")
    entry = (ASSETS / f"{_NAME}.desktop").read_text(encoding="utf-8")
    entry = entry.replace(f"Exec={_NAME}", f'Exec="{python}" -m explorer')
    path = data / "applications" / f"{_NAME}.desktop"
    icon = (ASSETS / "icons" / f"{_NAME}.svg").read_bytes()
    for target, content in (
        (data / f"icons/hicolor/scalable/apps/{_NAME}.svg", icon),
        (path, entry.encode()),
    ):
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Refusal(f"Cannot make {target.parent}: {error.strerror}.") from error
        write_atomically(target, content)
    return path
