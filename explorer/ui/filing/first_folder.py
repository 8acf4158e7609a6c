"""Where Open and Save begin, before any file has been used."""

import sys
from pathlib import Path

from PySide6.QtCore import QStandardPaths


def first_folder() -> Path:
    """A double click leaves the working folder at the program's own, or at the system's."""
    double_clicked = getattr(sys, "frozen", False) or sys.__stdout__ is None
    if not double_clicked:
        return Path.cwd()
    name = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    return Path(name) if name and Path(name).is_dir() else Path.home()
