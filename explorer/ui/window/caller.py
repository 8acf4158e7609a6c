"""The window's side of `explorer.show`. If the caller ends, it stays open as any other window."""

import threading
from collections.abc import Iterator
from typing import IO

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from explorer.document.document import Document, Project
from explorer.files.messages import send
from explorer.files.project import decode_project, encode_without_table
from explorer.ui.filing.filing import Origin
from explorer.ui.window.main_window import Window


class Caller(QObject):
    """A thread answers it, from the frozen document, even while the window is busy."""

    _close_wanted = Signal()

    def __init__(
        self, window: Window, project: bytes, heard: Iterator[tuple[str, bytes]], answers: IO[bytes]
    ) -> None:
        super().__init__(window)
        self._window, self._heard, self._answers = window, heard, answers
        self._sending, self._waiting = threading.Lock(), False
        opened = decode_project(project)
        data = self._sent = opened.document.dataset
        self._origin = Origin("From Python", generated=data)
        window.filing.adopt(opened, self._origin)
        window.installEventFilter(self)
        self._close_wanted.connect(self._close)
        threading.Thread(target=self._listen, name="caller", daemon=True).start()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Points that a caller is waiting for are not lost, so there is no need to ask about them.

        Work on a file, or on other data that was opened here, is asked about as usual.
        """
        filing = self._window.filing
        if event.type() == QEvent.Type.Close and self._waiting:
            filing.bring_back()
            if filing.origin is self._origin:
                filing.state.release()
                filing.state.steps.setClean()
        return False

    def say_goodbye(self) -> None:
        self._send("closed")

    def _listen(self) -> None:
        for word, _ in self._heard:
            if word == "get":
                self._send("data")
            else:
                self._waiting = word != "go"
            if word == "close":
                self._close_wanted.emit()
        self._waiting = False

    def _send(self, word: str) -> None:
        with self._sending:
            data, content = self._window.state.document.dataset, b""
            if data is not self._sent:
                content = encode_without_table(Project(Document.of(data)))
            self._sent = data
            send(self._answers, word, content)

    def _close(self) -> None:
        if dialog := QApplication.activeModalWidget():
            dialog.close()
            QTimer.singleShot(20, self, self._close)
        else:
            self._window.close()
