"""What Qt needs from a Linux system. Qt aborts when any of it is missing, so check first.

`run.py` uses this before anything is installed, so it imports only the standard library.
"""

import ctypes
import os
import sys
from pathlib import Path

from explorer.model.limits import Refusal

# Each library, and the Debian or Ubuntu package that holds it.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_XCB = {
    "cursor": 0,
    "icccm": 4,
    "image": 0,
    "keysyms": 1,
    "randr": 0,
    "render": 0,
    "render-util": 0,
    "shape": 0,
    "shm": 0,
    "sync": 1,
    "util": 1,
    "xfixes": 0,
    "xkb": 1,
}
_X11 = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    **{f"libxcb-{name}.so.{version}": f"libxcb-{name}{version}" for name, version in _XCB.items()},
}

NO_DISPLAY = (
    "There is no display to open a window on. Run it from a desktop, over `ssh -X`, or under "
    "`xvfb-run`. `logit-explorer fit` and `logit-explorer render` need no display."
)


def missing_packages(x11: bool) -> list[str]:
    """The Debian packages whose libraries, or a font, this system lacks."""
    if sys.platform != "linux":
        return []
    libraries = _ALWAYS | _X11 if x11 else _ALWAYS
    missing = [package for library, package in libraries.items() if not _loads(library)]
    if Path("/etc/debian_version").exists() and not _has_font():
        missing.append("fonts-dejavu-core")
    return missing


def advice(packages: list[str]) -> str:
    return (
        "Some system packages are missing. Install them, or your system's packages of the same "
        f"libraries. On Debian and Ubuntu: sudo apt-get install {' '.join(packages)}"
    )


def check_system() -> None:
    """Refuse, with the cure, unless Qt can start on the platform that it will choose."""
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if not platform and os.environ.get("WAYLAND_DISPLAY"):
        platform = "wayland"
    x11 = platform in ("", "xcb")
    if x11 and not os.environ.get("DISPLAY"):
        raise Refusal(NO_DISPLAY)
    if missing := missing_packages(x11):
        raise Refusal(advice(missing))


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _has_font() -> bool:
    folders = ["/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"]
    return any(next(Path(folder).expanduser().rglob("*.[ot]t[fc]"), None) for folder in folders)
