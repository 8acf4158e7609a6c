"""The program's icon as a PNG, which PyInstaller turns into each system's format."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from bundle import ROOT


def draw_icon(path: Path) -> Path:
    reader = QImageReader(str(ROOT / "assets/icons/logit-explorer.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    if not reader.read().save(str(path)):
        raise OSError(f"The icon could not be drawn: {reader.errorString()}")
    return path
