"""Opening and saving, and never losing unsaved work to either.

The readers and writers are imported when they are first used, which keeps the start short.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack
from PySide6.QtWidgets import QAbstractSpinBox, QFileDialog, QLineEdit, QWidget

from explorer.document.dataset import Dataset
from explorer.document.document import Document, Project
from explorer.document.edits import configure
from explorer.document.examples import EXAMPLES, Recipe, generate
from explorer.files.atomic import write_atomically
from explorer.files.suffixes import LESSON_SUFFIX, PROJECT_SUFFIX
from explorer.ui.dialogs.example import ExampleDialog
from explorer.ui.dialogs.messages import Answer, ask, refusals_shown, tell
from explorer.ui.dialogs.task import Progress, run_task
from explorer.ui.filing.first_folder import first_folder
from explorer.ui.filing.recent import recent_files, remember
from explorer.ui.panels.notices import Banner
from explorer.ui.state.state import State
from explorer.ui.widgets.keys import give_keys_back

PROJECTS, POINTS = f"Logit Explorer project (*{PROJECT_SUFFIX})", "Points as CSV (*.csv)"
TABLE = "CSV table (*.csv)"


@dataclass(frozen=True)
class Origin:
    """Where the open work came from.

    path       the project file that Save writes to
    digest     of that file's content, when this window last read or wrote it
    source     the table that the points came from, which is never written
    generated  an example's points, which are not the user's work until they are edited
    """

    name: str = "Untitled"
    path: Path | None = None
    digest: bytes = b""
    source: Path | None = None
    generated: Dataset | None = None


class _Aside(NamedTuple):
    project: Project
    steps: QUndoStack
    origin: Origin
    unsaved: bool


class Filing(QObject):
    changed = Signal()
    brought_back = Signal()

    def __init__(self, window: QWidget, state: State, banner: Banner) -> None:
        super().__init__(window)
        self.window, self.state, self.banner = window, state, banner
        self.origin = Origin()
        self._aside: _Aside | None = None
        self._last_target: Path | None = None
        self._example, self._recipe = "overlapping", Recipe()
        state.history.cleanChanged.connect(self.changed)
        state.document_changed.connect(self.changed)
        state.restored.connect(banner.hide)  # what it says may no longer be so

    @property
    def unsaved(self) -> bool:
        """Trying settings on an untouched example, on no points or in a lesson is not work."""
        data, origin = self.state.document.dataset, self.origin
        trifling = data is origin.generated or not len(data) or self._aside is not None
        return not (self.state.history.isClean() or (trifling and origin.path is None))

    def unsaved_work(self) -> tuple[str, Project] | None:
        """Its name and its project, also while it is set aside."""
        if self._aside and self._aside.unsaved:
            return self._aside.origin.name, self._aside.project
        return (self.origin.name, self.state.project()) if self.unsaved else None

    def may_discard(self) -> bool:
        self._finish_editing()
        self.bring_back()
        if not self.unsaved:
            return True
        answers = Answer.Save | Answer.Discard | Answer.Cancel
        question = f"Save the changes to “{self.origin.name}”?"
        if self.origin.source and not self.origin.path:
            question = (
                f"Save your work on “{self.origin.name}” as a project? The table stays as it is."
            )
        answer = ask(self.window, question, answers, Answer.Save)
        return answer == Answer.Discard or (answer == Answer.Save and self.save())

    def adopt(self, project: Project, origin: Origin, *, saved: bool = True) -> None:
        self.origin, self._last_target = origin, None
        self.banner.hide()
        self.state.open(project)
        if not saved:
            self.state.steps.resetClean()

    def lend(self, project: Project, name: str) -> None:
        """Show a lesson's project. The user's work waits, whole, until `bring_back`."""
        self._finish_editing()
        if self._aside is None:
            unsaved = self.unsaved
            self._aside = _Aside(*self.state.set_aside(), self.origin, unsaved)
        self.adopt(project, Origin(name))

    def bring_back(self) -> None:
        if aside := self._aside:
            self._finish_editing()
            self._aside = None
            self.origin = aside.origin
            self.state.open(aside.project, aside.steps)
            self.brought_back.emit()

    def new(self) -> None:
        if self.may_discard():
            self.adopt(Project(Document.blank()), Origin())

    def open_example(self, name: str) -> None:
        if self.may_discard():
            recipe, self._example = self._recipe, name
            document = run_task(self.window, "Generating…", lambda _: generate(name, recipe), False)
            document = configure(document, start="guess")
            self.adopt(Project(document), Origin(EXAMPLES[name].title, generated=document.dataset))

    def choose_example(self) -> None:
        dialog = ExampleDialog(self.window, self._example, self._recipe)
        if dialog.confirmed():
            self._recipe = dialog.recipe()
            self.open_example(dialog.example.value())

    def choose_file(self) -> Path | None:
        from explorer.files.tables import SUFFIXES

        suffixes = PROJECT_SUFFIX, LESSON_SUFFIX, *SUFFIXES
        return self.choose_source("Open", "Projects, tables and lessons", suffixes)

    def choose_source(self, title: str, what: str, suffixes: Iterable[str]) -> Path | None:
        patterns = " ".join(f"*{suffix}" for suffix in suffixes)
        kinds = f"{what} ({patterns});;All files (*)"
        name, _ = QFileDialog.getOpenFileName(self.window, title, str(self._folder()), kinds)
        return Path(name) if name else None

    def open_project(self, path: Path) -> None:
        """The open work stays as it is until the file has been read."""
        from explorer.files.project import load_with_digest

        with refusals_shown(self.window):
            load = partial(
                run_task, self.window, f"Opening {path.name}…", lambda _: load_with_digest(path)
            )
            loaded = load()
            asked = self.unsaved_work() is not None  # and so perhaps saved, to this very file
            if self.may_discard():
                project, digest = load() if asked else loaded
                self.adopt(project, Origin(path.name, path, digest))
                remember(path)

    def save(self) -> bool:
        from explorer.files.project import has_changed

        path, digest = self.origin.path, self.origin.digest
        if path is None:
            return self.save_as()
        title = f"Saving {path.name}…"
        if not run_task(self.window, title, lambda _: has_changed(path, digest), False):
            return self._write(path)
        answer = ask(
            self.window,
            f"“{path.name}” has been changed by another window or program since you opened or "
            "saved it. Overwriting it loses those changes.",
            Answer.Save | Answer.Discard | Answer.Cancel,
            Answer.Save,
            {Answer.Save: "&Save under another name…", Answer.Discard: "&Overwrite"},
        )
        if answer == Answer.Save:
            return self.save_as("-copy")
        return answer == Answer.Discard and self._write(path)

    def save_as(self, part: str = "") -> bool:
        """True only if the whole project is saved: a CSV file holds just the points."""
        path = self.choose_target("Save as", [PROJECTS, POINTS], part)
        if path and path.suffix.lower() != PROJECT_SUFFIX:
            self.export_points(path)
            return False
        return path is not None and self._write(path)

    def choose_target(
        self, title: str, kinds: list[str], part: str = "", beside: Path | None = None
    ) -> Path | None:
        """Ask for a file of one of these kinds, each written as "Words (*.suffix)".

        Its name is that of the open work, or of the table that it goes `beside`, with `part` added.
        """
        suffixes = {kind: kind[kind.rindex("*") + 1 : -1] for kind in kinds}
        allowed = " ".join(re.sub(r'[<>:"/\\|?*]', " ", self.origin.name).split())  # on Windows
        model = beside or self._folder() / allowed
        offered = model.parent / (model.stem + part + suffixes[kinds[0]])
        name, kind = QFileDialog.getSaveFileName(self.window, title, str(offered), ";;".join(kinds))
        if not name:
            return None
        path = Path(name)
        if path.suffix.lower() not in suffixes.values():
            path = Path(name + suffixes.get(kind, suffixes[kinds[0]]))
            question = f"{path.name} already exists. Replace it?"
            if (
                path.exists()
                and ask(self.window, question, Answer.Yes | Answer.No, Answer.No) != Answer.Yes
            ):
                return None
        for source in ((self._aside or self).origin.source, beside):
            if source and source.exists() and path.exists() and path.samefile(source):
                tell(self.window, f"{path.name} is the table that you opened. Choose another name.")
                return None
        self._last_target = path
        return path

    def export(self, path: Path, content: Callable[[Progress], bytes]) -> None:
        with refusals_shown(self.window):
            title = f"Writing {path.name}…"
            made = run_task(self.window, title, content)
            run_task(self.window, title, lambda _: write_atomically(path, made), False)
            self.state.noticed.emit(f"Wrote {path.name}.")

    def export_points(self, path: Path) -> None:
        from explorer.files.tables import points_csv

        dataset = self.state.document.dataset
        self.export(path, lambda _: points_csv(dataset))

    def _write(self, path: Path) -> bool:
        from explorer.files.project import save_project

        self._finish_editing()
        project, generation = self.state.project(), self.state.generation
        with refusals_shown(self.window):
            title = f"Saving {path.name}…"
            warnings: list[str] = []
            digest = run_task(
                self.window, title, lambda _: save_project(path, project, warnings.append), False
            )
            remember(path)
            for warning in warnings:
                self.banner.offer(warning, {})
            if self._aside or generation != self.state.generation:
                # A lesson's next step replaces its points, so the file must not follow them.
                self.state.noticed.emit(f"Saved a copy as {path.name}.")
                return True
            self.origin = replace(self.origin, name=path.name, path=path, digest=digest)
            if self.state.document is project.document:
                self.state.steps.setClean()
            self.changed.emit()
            return True
        return False

    def _finish_editing(self) -> None:
        """End any drag and enter any half-typed value, while its document is still open."""
        if isinstance(typing := self.window.focusWidget(), QLineEdit | QAbstractSpinBox):
            give_keys_back(typing)
        self.state.release()

    def _folder(self) -> Path:
        known = self._last_target or self.origin.path or self.origin.source
        known = known or next(iter(recent_files()), None)
        return known.parent if known else first_folder()
