"""The files that were opened or saved last."""

from pathlib import Path

from PySide6.QtCore import QSettings

_MOST = 8


def recent_files() -> list[Path]:
    names = QSettings().value("recent", [], list)
    return [Path(name) for name in names if name] if isinstance(names, list) else []


def remember(path: Path) -> None:
    paths = [path, *(other for other in recent_files() if other != path)]
    QSettings().setValue("recent", [str(each) for each in paths[:_MOST]])
