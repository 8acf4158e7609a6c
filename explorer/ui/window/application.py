"""Starts Qt, and makes sure that nothing fails in silence."""

import gc
import logging
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import (
    QEvent,
    QMessageLogContext,
    QObject,
    Qt,
    QTimer,
    QtMsgType,
    Signal,
    qInstallMessageHandler,
)
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication, QWidget

from explorer.ui.dialogs.messages import tell
from explorer.ui.filing.recovery import data_folder
from explorer.ui.style.styling import ICONS
from explorer.ui.window.commands import make_window
from explorer.ui.window.main_window import Window

NAME = "logit-explorer"
_SPARE_BYTES = 4_000_000


def make_application(no_display: str = "") -> QApplication:
    """If Qt cannot reach a display it would abort, so print `no_display` and leave instead."""
    said: list[str] = []

    def hear(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            print(
                f"{NAME}: {no_display} Qt says: {[*said, message][0]}", file=sys.stderr, flush=True
            )
            os._exit(2)
        said.append(message)

    qInstallMessageHandler(hear)
    # A Mac also sends each argument as a file to open, which Qt drops only if it knows them.
    words = [word for word in sys.argv if sys.platform == "darwin" and not word.startswith("-")]
    application = QApplication([NAME, *words])
    qInstallMessageHandler(None)
    configure(application)
    return application


def configure(application: QApplication) -> None:
    application.setOrganizationName(NAME)
    application.setApplicationName(NAME)
    application.setDesktopFileName(NAME)
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(ICONS / f"{NAME}.svg")))
    gc.disable()  # the clock collects instead, on the GUI thread
    sys.setswitchinterval(0.001)  # how long the window may wait for the interpreter's lock
    # Once it has freed a block this large, glibc keeps that much memory at hand. Until then it
    # hands each frame's temporary arrays back to the system, and pays to touch them again.
    bytes(_SPARE_BYTES)


def run_window(
    file: Path | None, no_display: str, begin: Callable[[Window], None] | None = None
) -> int:
    application = make_application(no_display)
    window = open_window(application)
    if begin:
        begin(window)
    if file:
        QTimer.singleShot(0, lambda: window.open(file))
    return run(application, window)


def open_window(application: QApplication) -> Window:
    window = make_window()
    Mishaps(window).install()
    if sys.platform == "darwin":  # the filter is asked about every event, so only where needed
        application.installEventFilter(FinderFiles(window, window.open))
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window.show()
    gc.freeze()
    return window


def run(application: QApplication, window: Window) -> int:
    status = application.exec()
    window.state.close()
    return status


class FinderFiles(QObject):
    """A Mac hands over a double-clicked file as an event, and not as an argument."""

    def __init__(self, window: QWidget, open_file: Callable[[Path], None]) -> None:
        super().__init__(window)
        self._open_file = open_file

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QFileOpenEvent) and event.file()):
            return False
        QTimer.singleShot(0, self, partial(self._open_file, Path(event.file())))
        return True


class Mishaps(QObject):
    """Logs each unexpected exception, from any thread, and shows each kind once."""

    _happened = Signal(str, str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._seen: set[object] = set()
        self.log = data_folder() / "errors.log"
        self._happened.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = self._report
        threading.excepthook = lambda hook: self._report(
            hook.exc_type, hook.exc_value or hook.exc_type(), hook.exc_traceback
        )

    def _report(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        place = (kind, *((each.filename, each.lineno) for each in traceback.extract_tb(trace)[-1:]))
        if place in self._seen:  # a fault in painting would otherwise repeat 60 times a second
            return
        self._seen.add(place)
        details = "".join(traceback.format_exception(kind, error, trace))
        print(details, file=sys.stderr)
        with suppress(OSError):
            self.log.parent.mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(self.log, maxBytes=10**6, backupCount=1, encoding="utf-8")
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            handler.emit(logging.makeLogRecord({"msg": details}))
            handler.close()
        self._happened.emit(f"{kind.__name__}: {error}", details)

    def _show(self, summary: str, details: str) -> None:
        text = f"Something went wrong, but your work is still open.\n\n{summary[:300]}\n\n"
        tell(self._window, text + f"The details are in {self.log}.", details)
