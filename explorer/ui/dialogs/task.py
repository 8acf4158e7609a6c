"""Long work on a thread, with progress and a way to cancel, while the window keeps drawing."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from explorer.model.limits import Cancelled, Refusal
from explorer.training.priority import Priority, give_way, set_thread_priority
from explorer.ui.widgets.controls import label

T = TypeVar("T")
Progress = Callable[[float], None]

_QUIET_MS = 350
_NOTCHES = 1000


class Task:
    """A context for slow work. Input waits at first; then a modal dialog takes it.

    `progress` may be called from any thread, and raises `Cancelled` once the user has cancelled.
    `stage` says what is being done just now, under the title.
    """

    def __init__(self, parent: QWidget | None, title: str, cancellable: bool = True) -> None:
        self._parent, self._title, self._cancellable = parent, title, cancellable
        self._dialog: QProgressDialog | None = None
        self.stage = ""
        self._share = 0.0
        self._cancelled = False
        self._quiet = QTimer(singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._show_dialog)

    def __enter__(self) -> "Task":
        if self._parent:
            self._quiet.start()
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self._quiet.stop()
        if self._dialog:
            self._dialog.hide()
            self._dialog.deleteLater()
        if isinstance(error, MemoryError):
            raise Refusal("There is not enough memory for that.") from error

    def progress(self, share: float) -> None:
        self._share = share
        if self._cancelled:
            raise Cancelled
        give_way(Priority.WORKER)

    def run(self, job: Callable[[Progress], T]) -> T:
        """Do the job on a thread, and give its result or raise its exception."""
        with ThreadPoolExecutor(1, "task", set_thread_priority, (Priority.WORKER,)) as pool:
            future = pool.submit(job, self.progress)
            while not future.done():
                self._let_the_window_draw()
        result = future.result()
        self.progress(self._share)
        return result

    def process_events(self) -> None:
        """For slow work on the GUI thread to call often. It too raises `Cancelled`."""
        self._let_the_window_draw()
        self.progress(self._share)

    def _let_the_window_draw(self) -> None:
        loop, flags = QEventLoop(), QEventLoop.ProcessEventsFlag
        QTimer.singleShot(4, loop.quit)
        guarded = self._dialog and self._dialog.isVisible()  # Escape hides it
        loop.exec(flags.AllEvents if guarded else flags.ExcludeUserInputEvents)
        if self._dialog and self.stage:
            self._dialog.setLabelText(self._text())
        if self._dialog and self._dialog.isVisible() and self._share:
            self._dialog.setMaximum(_NOTCHES)
            self._dialog.setValue(min(int(self._share * _NOTCHES), _NOTCHES - 1))

    def _text(self) -> str:
        return f"{self._title}\n{self.stage}".strip()

    def _show_dialog(self) -> None:
        dialog = self._dialog = QProgressDialog("", "Cancel", 0, 0, self._parent)
        dialog.setLabel(label(self._text()))
        dialog.setWindowTitle("Logit Explorer")
        dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
        dialog.setMinimumWidth(340)
        if self._cancellable:
            dialog.canceled.connect(self._cancel)
        else:
            dialog.setCancelButton(None)
        dialog.show()

    def _cancel(self) -> None:
        self._cancelled = True


def run_task(
    parent: QWidget, title: str, job: Callable[[Progress], T], cancellable: bool = True
) -> T:
    with Task(parent, title, cancellable) as task:
        return task.run(job)
