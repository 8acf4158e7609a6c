"""A copy of unsaved work that outlives a crash, and is offered back at the next start."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QStandardPaths, QTimer

from explorer.files.atomic import remove
from explorer.files.suffixes import PROJECT_SUFFIX
from explorer.model.limits import Refusal
from explorer.training.worker import Worker
from explorer.ui.dialogs.messages import refusals_shown
from explorer.ui.dialogs.task import run_task
from explorer.ui.filing.filing import Filing, Origin
from explorer.ui.panels.notices import Banner

_DELAY_MS = 700
_MOST_CELLS = 30_000_000  # a larger table lengthens the delay no further
_NAME = "recovered.name"


def data_folder() -> Path:
    return Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    )


def _forget(copy: Path) -> None:
    """A copy that another program keeps open does no harm: it is offered at the next start."""
    with suppress(OSError):
        remove(copy)


class Recovery(QObject):
    """Each window locks its own copy. A copy whose lock has no living owner is an orphan."""

    def __init__(self, filing: Filing, banner: Banner) -> None:
        super().__init__(filing.window)
        self._state, self._filing, self._banner = filing.state, filing, banner
        self._folder = data_folder() / "recovery"
        self.copy = self._folder / f"{os.urandom(8).hex()}{PROJECT_SUFFIX}"
        self._locks: dict[Path, QLockFile] = {}
        self._worker: Worker[str] = filing.state.clock.worker(self._warn)
        self._written = self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._keep)
        filing.changed.connect(self._schedule)

    def offer_orphan(self) -> None:
        self._banner.hide()
        for path in self._folder.glob(f"*{PROJECT_SUFFIX}"):
            if path not in self._locks and self._lock(path) and path.exists():
                when = datetime.fromtimestamp(path.stat().st_mtime).strftime("%d %B, %H:%M")
                self._banner.offer(
                    f"Unsaved work from {when} was kept when the program stopped.",
                    {
                        "Restore": partial(self._restore, path),
                        "Discard": partial(self._discard, path),
                    },
                )
                return

    def close(self) -> None:
        """The window closed in good order, after its threads, so its copy is not needed."""
        self._timer.stop()
        if self.copy in self._locks:
            _forget(self.copy)
        for lock in self._locks.values():
            lock.unlock()
        self._locks.clear()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            data = self._state.document.dataset
            cells = min(data.table.size, _MOST_CELLS) if data.table else 0
            self._timer.start(_DELAY_MS + max(len(data) // 200, cells // 1000))

    def _keep(self) -> None:
        work, copy = self._filing.unsaved_work(), self.copy
        if work is None and not self._written:
            return
        self._written = work is not None

        def write() -> Iterator[str]:
            from explorer.files.project import save_project

            try:
                if work is None:
                    remove(copy)
                    return
                name, project = work
                view = replace(project.view, options={**project.view.options, _NAME: name})
                save_project(copy, replace(project, view=view))
            except (Refusal, OSError) as error:
                yield str(error)

        if copy in self._locks or self._lock(copy):
            self._worker.request(write)
            self._state.clock.start()
        else:
            self._warn(f"Cannot write in {self._folder}.")

    def _warn(self, cause: str) -> None:
        if not self._warned:
            self._warned = True
            self._state.noticed.emit(f"No recovery copy is being kept, so save often. {cause}")

    def _restore(self, path: Path) -> None:
        from explorer.files.project import load_project

        with refusals_shown(self._filing.window):
            project = run_task(self._filing.window, "Restoring…", lambda _: load_project(path))
            if self._filing.may_discard():
                name = str(project.view.options.pop(_NAME, "Untitled"))
                self._filing.adopt(project, Origin(name), saved=False)
                # The orphan becomes this window's copy, so the work is on disk throughout.
                self._worker.cancel()
                self._worker.join()
                if self.copy in self._locks:
                    _forget(self.copy)
                self.copy, self._written = path, True
                self.offer_orphan()

    def _discard(self, path: Path) -> None:
        _forget(path)
        self.offer_orphan()

    def _lock(self, path: Path) -> bool:
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError:
            return False
        lock = QLockFile(str(path.with_suffix(".lock")))
        lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
        if not lock.tryLock(0):
            return False
        self._locks[path] = lock
        return True
