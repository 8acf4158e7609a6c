"""From a table, in a file or on the clipboard, to the open document."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QUndoCommand
from PySide6.QtWidgets import QWidget

from explorer.document import edits
from explorer.document.document import Document, Project
from explorer.files import tables
from explorer.model.limits import Refusal
from explorer.ui.dialogs.columns import ColumnsDialog, Reading, import_summary
from explorer.ui.dialogs.messages import refusals_shown, tell
from explorer.ui.dialogs.task import Progress, run_task
from explorer.ui.filing.filing import Filing, Origin
from explorer.ui.filing.recent import remember
from explorer.ui.panels.notices import Banner
from explorer.ui.state.state import State
from explorer.ui.widgets.clipboard import copied_table

_NO_TABLE = (
    "There is no table behind these points. A project keeps only the columns that were chosen, "
    "so open the table itself to choose others."
)
_LINES_IN_SUMMARY, _LINES_LISTED = 8, 20_000


class Importer:
    """The open work stays as it is until the table has been read and its columns chosen."""

    def __init__(self, window: QWidget, state: State, filing: Filing, banner: Banner) -> None:
        self._window, self._state, self._filing, self._banner = window, state, filing, banner
        self._readings: dict[QUndoCommand, Reading] = {}  # by the undo step that chose each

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
        origin = self._filing.origin
        if origin.reading is None:
            tell(self._window, _NO_TABLE)
            return
        steps = self._state.steps
        reading = origin.reading
        for done in range(steps.index()):
            reading = self._readings.get(steps.command(done), reading)
        dialog = ColumnsDialog(self._window, origin.name, reading, "Use these")
        if dialog.confirmed() and (imported := dialog.reading.imported):
            self._state.edit("Choose columns", lambda d: edits.replace_data(d, imported.dataset))
            self._readings[steps.command(steps.index() - 1)] = dialog.reading
            self._report(imported)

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
        if (imported := reading.imported) and self._filing.may_discard():
            self._readings = {}
            origin = Origin(name, source=source, reading=reading)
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
