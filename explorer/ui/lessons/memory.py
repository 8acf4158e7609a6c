"""Keeps each lesson's record among the user's preferences, under the lesson's title."""

from hashlib import sha256

import msgspec
from PySide6.QtCore import QSettings

from explorer.files.lesson.record import Record

_GROUP = "lesson_records"


def recall(title: str) -> Record:
    return _read(_key(title)) or Record(title)


def recall_all() -> list[Record]:
    keys = [key for key in QSettings().allKeys() if key.startswith(f"{_GROUP}/")]
    return sorted(filter(None, map(_read, keys)), key=lambda record: record.title)


def keep(record: Record) -> None:
    QSettings().setValue(_key(record.title), msgspec.json.encode(record).decode())


def forget_all() -> None:
    QSettings().remove(_GROUP)


def _key(title: str) -> str:
    return f"{_GROUP}/{sha256(title.encode()).hexdigest()[:16]}"


def _read(key: str) -> Record | None:
    try:
        return msgspec.json.decode(str(QSettings().value(key)), type=Record)
    except msgspec.DecodeError:
        return None
