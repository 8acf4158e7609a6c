"""Opening and saving, and never losing unsaved work to either."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from explorer.document import edits
from explorer.document.dataset import Dataset
from explorer.document.document import Document, Project
from explorer.document.examples import EXAMPLES, Recipe, generate
from explorer.files import tables
from explorer.files.atomic import write_atomically
from explorer.files.project import SUFFIX, is_project, load_project, save_project
from explorer.model.limits import Refusal
from explorer.ui.dialogs.columns import ColumnsDialog, Reading, import_summary
from explorer.ui.dialogs.example import ExampleDialog
from explorer.ui.dialogs.messages import Answer, ask, refusals_shown, tell
from explorer.ui.dialogs.task import Progress, run_task
from explorer.ui.panels.notices import Banner
from explorer.ui.state import State

PROJECTS, POINTS = f"Logit Explorer project (*{SUFFIX})", "Points as CSV (*.csv)"
_MOST_RECENT = 8
_LINES_LISTED = 20_000


class Filing(QObject):
    """
    path     the project file that Save writes to
    source   the table that the points came from, which is never written
    reading  that table in memory, so that its columns can be chosen again
    """

    changed = Signal()

    def __init__(self, window: QWidget, state: State, banner: Banner) -> None:
        super().__init__(window)
        self._window, self._state, self._banner = window, state, banner
        self.name = "Untitled"
        self.path: Path | None = None
        self.source: Path | None = None
        self.reading: Reading | None = None
        self._generated: Dataset | None = None
        self._example, self._recipe = "overlapping", Recipe()
        state.history.cleanChanged.connect(self.changed)
        state.document_changed.connect(self.changed)

    @property
    def unsaved(self) -> bool:
        """Trying settings on an untouched example, or on no points, is not work to be lost."""
        data = self._state.document.dataset
        trifling = self.path is None and (data is self._generated or not len(data))
        return not (self._state.history.isClean() or trifling)

    def may_discard(self) -> bool:
        self._state.release()
        if not self.unsaved:
            return True
        answers = Answer.Save | Answer.Discard | Answer.Cancel
        answer = ask(self._window, f"Save the changes to “{self.name}”?", answers, Answer.Save)
        return answer == Answer.Discard or (answer == Answer.Save and self.save())

    def adopt(
        self,
        project: Project,
        name: str,
        *,
        path: Path | None = None,
        source: Path | None = None,
        reading: Reading | None = None,
        saved: bool = True,
    ) -> None:
        self.name, self.path, self.source, self.reading = name, path, source, reading
        self._generated = None
        self._banner.hide()
        self._state.open(project, saved=saved)

    def new(self) -> None:
        if self.may_discard():
            self.adopt(Project(Document.blank()), "Untitled")

    def open_example(self, name: str) -> None:
        if self.may_discard():
            recipe, self._example = self._recipe, name
            document = run_task(
                self._window, "Generating…", lambda _: generate(name, recipe), False
            )
            self.adopt(Project(document), EXAMPLES[name].title)
            self._generated = document.dataset

    def choose_example(self) -> None:
        dialog = ExampleDialog(self._window, self._example, self._recipe)
        if dialog.confirmed():
            self._recipe = dialog.recipe()
            self.open_example(dialog.example.value())

    def choose_file(self) -> Path | None:
        patterns = " ".join(f"*{suffix}" for suffix in (SUFFIX, *tables.SUFFIXES))
        kinds = f"Projects and tables ({patterns});;All files (*)"
        name, _ = QFileDialog.getOpenFileName(self._window, "Open", str(self._folder()), kinds)
        return Path(name) if name else None

    def open(self, path: Path) -> None:
        """The open work stays as it is until the file has been read."""
        path = path.absolute()
        with refusals_shown(self._window):
            if not is_project(path):
                self._import(partial(tables.read_table, path), path.name, path)
                return
            load = partial(
                run_task, self._window, f"Opening {path.name}…", lambda _: load_project(path)
            )
            project, history = load(), self._state.history
            was_clean = history.isClean()
            if self.may_discard():
                just_saved = history.isClean() and not was_clean  # perhaps to this very file
                self.adopt(load() if just_saved else project, path.name, path=path)
                self._remember(path)

    def paste(self) -> None:
        text = QApplication.clipboard().text()
        with refusals_shown(self._window):
            if not text.strip():
                raise Refusal("The clipboard holds no table. Copy some rows first.")
            self._import(
                lambda progress, **options: tables.parse_table(text, **options), "Pasted table"
            )

    def choose_columns(self) -> None:
        if self.reading is None:
            return
        dialog = ColumnsDialog(self._window, self.name, self.reading, "Use these")
        if dialog.confirmed() and (imported := dialog.reading.imported):
            self.reading = dialog.reading
            self._state.edit("Choose columns", lambda d: edits.replace_data(d, imported.dataset))
            self._report(imported)

    def save(self) -> bool:
        return self._write(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        """True only if the whole project is saved: a CSV file holds just the points."""
        path = self.choose_target("Save as", [PROJECTS, POINTS])
        if path and not is_project(path):
            dataset = self._state.document.dataset
            self.export(path, lambda _: tables.points_csv(dataset))
            return False
        return path is not None and self._write(path)

    def choose_target(self, title: str, kinds: list[str], part: str = "") -> Path | None:
        """Ask for a file of one of these kinds, each written as "Words (*.suffix)"."""
        suffixes = {kind: kind[kind.rindex("*") + 1 : -1] for kind in kinds}
        offered = self._folder() / (Path(self.name).stem + part + suffixes[kinds[0]])
        name, kind = QFileDialog.getSaveFileName(
            self._window, title, str(offered), ";;".join(kinds)
        )
        if not name:
            return None
        path = Path(name)
        if path.suffix.lower() not in suffixes.values():
            path = Path(name + suffixes.get(kind, suffixes[kinds[0]]))
            question = f"{path.name} already exists. Replace it?"
            if (
                path.exists()
                and ask(self._window, question, Answer.Yes | Answer.No, Answer.No) != Answer.Yes
            ):
                return None
        if self.source and self.source.exists() and path.exists() and path.samefile(self.source):
            tell(self._window, f"{path.name} is the table that you opened. Choose another name.")
            return None
        return path

    def export(self, path: Path, content: Callable[[Progress], bytes]) -> None:
        with refusals_shown(self._window):
            title = f"Writing {path.name}…"
            made = run_task(self._window, title, content)
            run_task(self._window, title, lambda _: write_atomically(path, made), False)
            self._state.noticed.emit(f"Wrote {path.name}.")

    def recent(self) -> list[Path]:
        names = QSettings().value("recent", [], list)
        return [Path(name) for name in names if name] if isinstance(names, list) else []

    def _write(self, path: Path) -> bool:
        self._state.release()
        project = self._state.project()
        with refusals_shown(self._window):
            run_task(
                self._window, f"Saving {path.name}…", lambda _: save_project(path, project), False
            )
            self.name, self.path = path.name, path
            if self._state.document is project.document:
                self._state.history.setClean()
            self._remember(path)
            self.changed.emit()
            return True
        return False

    def _import(
        self, read: Callable[..., tables.Table], name: str, source: Path | None = None
    ) -> None:
        def job(progress: Progress) -> Reading:
            table = read(progress=lambda share: progress(share / 2))
            return Reading(read, table).chosen(
                None, lambda share: progress(0.5 + share / 2), single_class=table.is_plain
            )

        reading = run_task(self._window, f"Opening {name}…", job)
        if not (reading.table.is_plain and reading.imported):
            dialog = ColumnsDialog(self._window, name, reading)
            if not dialog.confirmed():
                return
            reading = dialog.reading
        if (imported := reading.imported) and self.may_discard():
            project = Project(Document.of(imported.dataset))
            self.adopt(project, name, source=source, reading=reading, saved=source is not None)
            self._report(imported)
            if source:
                self._remember(source)

    def _report(self, imported: tables.Imported) -> None:
        """Say what was skipped or merged. No point is ever left out in silence."""
        self._banner.hide()
        skipped, summary = imported.skipped, import_summary(imported)
        if len(skipped) or imported.notes:
            listed = ", ".join(map(str, skipped[:_LINES_LISTED]))
            listed += " … (logit-explorer fit --json lists them all)" * (
                len(skipped) > _LINES_LISTED
            )
            answers = {"List the lines": lambda: tell(self._window, summary, listed)}
            self._banner.offer(summary, answers if len(skipped) > 8 else {})

    def _remember(self, path: Path) -> None:
        paths = [path, *(other for other in self.recent() if other != path)]
        QSettings().setValue("recent", [str(each) for each in paths[:_MOST_RECENT]])

    def _folder(self) -> Path:
        known = self.path or self.source or next(iter(self.recent()), None)
        return known.parent if known else Path.cwd()
