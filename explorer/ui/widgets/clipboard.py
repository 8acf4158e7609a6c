"""Points on the clipboard: text for other programs, and beside it their exact CSV for this one."""

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

_POINTS = "application/x-logit-explorer-points"


def copy_rows(text: str, points_csv: bytes) -> None:
    content = QMimeData()
    content.setText(text)
    content.setData(_POINTS, points_csv)
    QApplication.clipboard().setMimeData(content)


def copied_table() -> str:
    clipboard = QApplication.clipboard()
    content = clipboard.mimeData()
    if content and content.hasFormat(_POINTS):
        return bytes(content.data(_POINTS).data()).decode(errors="replace")
    return clipboard.text()
