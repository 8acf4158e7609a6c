"""Tells the desktop about the program, and that it opens `.logit` files. For this user only."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from explorer.files.assets import ASSETS
from explorer.files.atomic import write_atomically
from explorer.model.limits import Refusal

_NAME = "logit-explorer"
WINDOWED = "Logit Explorer"  # a bundle's program with no console


def claim_projects() -> None:
    """A bundle does this as it starts, since it may have been moved. A Mac needs no telling."""
    with suppress(OSError, Refusal):  # a locked-down account must still get its window
        if sys.platform == "win32":
            _register_with_windows()
        elif sys.platform == "linux":
            entry = _data_folder() / f"applications/{_NAME}.desktop"
            if not (entry.exists() and os.fsencode(_exec_line()) in entry.read_bytes()):
                install_desktop_entry()


def install_desktop_entry() -> Path:
    """Put it in a Linux desktop's applications menu."""
    if sys.platform != "linux":
        raise Refusal("A desktop entry is for Linux desktops.")
    data = _data_folder()
    entry = (ASSETS / f"{_NAME}.desktop").read_text(encoding="utf-8")
    path = data / f"applications/{_NAME}.desktop"
    icon = (ASSETS / f"icons/{_NAME}.svg").read_bytes()
    for target, content in (
        (data / f"icons/hicolor/scalable/apps/{_NAME}.svg", icon),
        (data / f"mime/packages/{_NAME}.xml", (ASSETS / f"{_NAME}.xml").read_bytes()),
        (path, os.fsencode(entry.replace(f"Exec={_NAME}", _exec_line()))),
    ):
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Refusal(f"Cannot make {target.parent}: {error.strerror}.") from error
        write_atomically(target, content)
    for tool, folder in (("mime", data / "mime"), ("desktop", path.parent)):
        with suppress(FileNotFoundError):  # a desktop without the tool has no such cache
            # With an empty environment, so that it does not load a bundle's libraries.
            subprocess.run([f"update-{tool}-database", folder], env={}, capture_output=True)
    return path


def _data_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")


def _exec_line() -> str:
    """It starts this very Python or bundle, which need not be on the desktop's PATH."""
    # The line has two layers of backslashes: the file's, and the quoted argument's.
    path = re.sub(r'(["`$\\])', r"\\\1", sys.executable).replace("\\", "\\\\").replace("%", "%%")
    return f'Exec="{path}"' + ("" if getattr(sys, "frozen", False) else " -m explorer")


if sys.platform == "win32":

    def _register_with_windows() -> None:
        import ctypes
        import winreg

        program = Path(sys.executable).with_name(f"{WINDOWED}.exe")
        kind, user = "LogitExplorer.Project", winreg.HKEY_CURRENT_USER
        command = (rf"{kind}\shell\open\command", f'"{program}" "%1"')
        with suppress(FileNotFoundError):
            if winreg.QueryValue(user, rf"Software\Classes\{command[0]}") == command[1]:
                return
        for key, value in (
            (".logit", kind),
            (kind, "Logit Explorer project"),
            (rf"{kind}\DefaultIcon", f'"{program}",0'),
            command,
        ):
            winreg.SetValue(user, rf"Software\Classes\{key}", winreg.REG_SZ, value)
        ctypes.windll.shell32.SHChangeNotify(0x08000000, 0, None, None)  # associations changed
