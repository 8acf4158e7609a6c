"""From a table, in a file or on the clipboard, to the open document."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from explorer.document import edits
from explorer.document.dataset import Dataset
from explorer.document.document import Document, Project
from explorer.document.rechoosing import keeps_classes, with_columns
from explorer.document.table import Table
from explorer.files import tables
from explorer.files.project import is_project
from explorer.model.limits import Refusal
from explorer.ui.dialogs.columns import (
    ColumnsDialog,
    Trial,
    encoding_title,
    import_summary,
)
from explorer.ui.dialogs.messages import refusals_shown, tell
from explorer.ui.dialogs.task import Progress, run_task
from explorer.ui.filing.filing import Filing, Origin
from explorer.ui.filing.recent import remember
from explorer.ui.widgets.clipboard import copied_table

_NO_TABLE = (
    "There is no table behind these points. If they came from one, open the table itself to "
    "choose other columns."
)
_EDITS_GONE = "These are the table's own points, without your edits{}. Undo brings those back."
_LINES_IN_SUMMARY, _LINES_LISTED = 8, 20_000


class Importer:
    """The open work stays as it is until the table has been read and its columns chosen."""

    def __init__(self, filing: Filing) -> None:
        self._filing, self._banner = filing, filing.banner
        self._window, self._state = filing.window, filing.state

    def open(self, path: Path) -> None:
        with refusals_shown(self._window):
            try:
                self._import(partial(tables.read_table, path), path.name, path)
            except Refusal as refusal:
                named = path.name in str(refusal)
                raise refusal if named else Refusal(f"Cannot open {path.name}. {refusal}") from None

    def adopt(self, path: Path, project: Project, imported: tables.Imported | None) -> None:
        """Show a file that the command has read, with the columns that it was told."""
        source = None if is_project(path) else path
        self._filing.adopt(project, Origin(path.name, source=source), saved=bool(source))
        if imported:
            self._report(imported, encoding=True)
        remember(path)

    def paste(self) -> None:
        text = copied_table()
        with refusals_shown(self._window):
            if not text.strip():
                raise Refusal("The clipboard holds no table. Copy some rows first.")
            self._import(lambda progress, **how: tables.parse_table(text, **how), "Pasted table")

    def choose_columns(self) -> None:
        data, origin = self._state.document.dataset, self._filing.origin
        table, roles = data.table, data.roles
        if table is None or roles is None:
            tell(self._window, _NO_TABLE)
            return
        source = origin.source
        read = partial(tables.read_table, source) if source and source.is_file() else None
        trial = run_task(
            self._window, "Reading…", lambda _: Trial.of(table, roles, single_class=True), False
        )
        dialog = ColumnsDialog(self._window, origin.name, trial, read, "Use these")
        if not (dialog.confirmed() and (imported := dialog.trial.imported)):
            return
        if (dialog.trial.table, dialog.trial.roles) == (table, roles):
            return  # the same columns, so any edits stand
        self._state.edit("Choose columns", lambda d: with_columns(d, imported.dataset))
        notes, relabelling = imported.notes, keeps_classes(data, imported.dataset)
        if trial.imported and _edited(data, trial.imported.dataset, labels=not relabelling):
            notes = (*notes, _EDITS_GONE.format(" other than relabelling" * relabelling))
        self._report(replace(imported, notes=notes))

    def _import(self, read: Callable[..., Table], name: str, source: Path | None = None) -> None:
        def job(progress: Progress) -> tuple[Trial, bool]:
            table = read(progress=progress)
            plain = tables.is_plain(table)
            return Trial.of(table, None, single_class=plain), plain

        trial, plain = run_task(self._window, f"Opening {name}…", job)
        if not (plain and trial.imported):
            dialog = ColumnsDialog(self._window, name, trial, read)
            if not dialog.confirmed():
                return
            trial = dialog.trial
        if (imported := trial.imported) and self._filing.may_discard():
            origin = Origin(name, source=source)
            document = edits.configure(Document.of(imported.dataset), start="guess")
            self._filing.adopt(Project(document), origin, saved=bool(source))
            self._report(imported, encoding=plain)
            if source:
                remember(source)

    def _report(self, imported: tables.Imported, encoding: bool = False) -> None:
        """Say what was skipped or merged, and the `encoding` if no dialog has shown it."""
        self._banner.hide()
        answers: dict[str, Callable[[], object]] = {}
        table = imported.dataset.table
        if encoding and table and (codec := table.reading.encoding):
            note = f"The text is read as {encoding_title(codec)}."
            imported = replace(imported, notes=(*imported.notes, note))
            answers["Choose another encoding"] = self.choose_columns
        skipped, summary = imported.skipped, import_summary(imported)
        if len(skipped) > _LINES_IN_SUMMARY:
            listed = ", ".join(map(str, skipped[:_LINES_LISTED]))
            if len(skipped) > _LINES_LISTED:
                listed += " … (logit-explorer fit --json lists them all)"
            answers["List the lines"] = lambda: tell(self._window, summary, listed)
        if len(skipped) or imported.notes or len(imported.dataset.present) < 2:
            self._banner.offer(summary, answers)


def _edited(data: Dataset, fresh: Dataset, labels: bool) -> bool:
    """Whether the points differ from the table's own, or if asked their `labels`."""
    relabelled = labels and not np.array_equal(data.labels, fresh.labels)
    return relabelled or not np.array_equal(data.points, fresh.points)
