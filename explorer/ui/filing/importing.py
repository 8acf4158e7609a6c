"""From a table, in a file or on the clipboard, to the open document."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QWidget

from explorer.document import edits
from explorer.document.dataset import Dataset
from explorer.document.document import Document, Project
from explorer.document.table import Table
from explorer.files import tables
from explorer.model.limits import Refusal
from explorer.ui.dialogs.columns import ColumnsDialog, Trial, import_summary
from explorer.ui.dialogs.messages import refusals_shown, tell
from explorer.ui.dialogs.task import Progress, run_task
from explorer.ui.filing.filing import Filing, Origin
from explorer.ui.filing.recent import remember
from explorer.ui.panels.notices import Banner
from explorer.ui.state.state import State
from explorer.ui.widgets.clipboard import copied_table

_NO_TABLE = (
    "There is no table behind these points. If they came from one, open the table itself to "
    "choose other columns."
)
_EDITS_GONE = "These are the table's own points, without your edits. Undo brings those back."
_LINES_IN_SUMMARY, _LINES_LISTED = 8, 20_000


class Importer:
    """The open work stays as it is until the table has been read and its columns chosen."""

    def __init__(self, window: QWidget, state: State, filing: Filing, banner: Banner) -> None:
        self._window, self._state, self._filing, self._banner = window, state, filing, banner

    def open(self, path: Path) -> None:
        with refusals_shown(self._window):
            try:
                self._import(partial(tables.read_table, path), path.name, path)
            except Refusal as refusal:
                named = path.name in str(refusal)
                raise refusal if named else Refusal(f"Cannot open {path.name}. {refusal}") from None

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
        self._state.edit("Choose columns", lambda d: edits.replace_data(d, imported.dataset))
        unedited = trial.imported and _same_points(data, trial.imported.dataset)
        notes = imported.notes if unedited else (*imported.notes, _EDITS_GONE)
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
            self._report(imported)
            if source:
                remember(source)

    def _report(self, imported: tables.Imported) -> None:
        """Say what was skipped or merged. No point is ever left out in silence."""
        self._banner.hide()
        skipped, summary = imported.skipped, import_summary(imported)
        if len(skipped) or imported.notes or len(imported.dataset.present) < 2:
            listed = ", ".join(map(str, skipped[:_LINES_LISTED]))
            if len(skipped) > _LINES_LISTED:
                listed += " … (logit-explorer fit --json lists them all)"
            answers = {"List the lines": lambda: tell(self._window, summary, listed)}
            self._banner.offer(summary, answers if len(skipped) > _LINES_IN_SUMMARY else {})


def _same_points(one: Dataset, other: Dataset) -> bool:
    return np.array_equal(one.points, other.points) and np.array_equal(one.labels, other.labels)
