"""Choose a table's columns, with a preview of the rows and of the points that they give."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGridLayout, QTableWidget, QTableWidgetItem, QWidget

from explorer.document.document import Document
from explorer.document.table import Roles, Table
from explorer.files import tables
from explorer.model.limits import Refusal
from explorer.model.notation import skipped_text
from explorer.model.numerals import counted
from explorer.ui.dialogs.messages import Dialog
from explorer.ui.plots.scene import Scene
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.widgets.controls import described, label
from explorer.ui.widgets.fields import Choice
from explorer.ui.widgets.layout import row

_PREVIEW_ROWS = 30
_GUESSED = {None: "Automatic"}


@dataclass(frozen=True)
class Trial:
    """What a choice of a table's columns gives: points, or the trouble with it."""

    table: Table
    roles: Roles | None
    imported: tables.Imported | None
    trouble: str = ""

    @classmethod
    def of(cls, table: Table, roles: Roles | None, *, single_class: bool = False) -> "Trial":
        """With these columns, or with guessed ones."""
        try:
            roles = roles or tables.choose_columns(table)
            return cls(table, roles, tables.to_dataset(table, roles, single_class=single_class))
        except Refusal as refusal:
            return cls(table, roles, None, str(refusal))


def import_summary(imported: tables.Imported) -> str:
    data, skipped = imported.dataset, imported.skipped
    classes = f"{len(data.present)} classes" if len(data.present) > 1 else "a single class"
    sentences = [f"{counted(len(data), 'point')} in {classes}."]
    if len(skipped):
        sentences.append(skipped_text(skipped))
    return " ".join([*sentences, *imported.notes])


class ColumnsDialog(Dialog):
    """`read` reads the table's file again with other options. Without it, none are offered."""

    def __init__(
        self,
        parent: QWidget,
        name: str,
        trial: Trial,
        read: Callable[..., Table] | None,
        confirm: str = "Open",
    ) -> None:
        super().__init__(parent, f"Choose the columns of {name}", confirm)
        self.trial = trial
        self._reading = trial.table.reading
        self._state = State(self)
        self._next: Deferred[Trial] = Deferred(self, self._state, self._arrived)
        self.scatter = Scene(self._state)
        self.rows = described(QTableWidget(), "Preview", "The first rows of the table")
        self.rows.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.rows.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.rows.verticalHeader().hide()
        self.rows.verticalHeader().setDefaultSectionSize(theme.current().px(22))
        self.rows.setSizePolicy(self.scatter.sizePolicy())
        self.message = label(wrap=True)

        self.roles = [
            Choice(title, tip, self._choose_columns)
            for title, tip in (
                ("x₁", "The feature on the horizontal axis"),
                ("x₂", "The feature on the vertical axis, or none"),
                ("Label", "The column that holds each point's class"),
            )
        ]
        self.options = {
            option: Choice(title, tip, partial(self._read_again, read, option))
            for option, title, tip in (
                ("header", "First row", "Whether the first row holds the columns' names"),
                ("decimal", "Decimal mark", "Whether 1,234 is about one or about a thousand"),
                ("sheet", "Sheet", "The workbook's sheet"),
            )
            if read and (option != "sheet" or len(self._reading.sheets) > 1)
        }
        choices = QWidget()
        grid = QGridLayout(choices)
        grid.setContentsMargins(0, 0, 0, 0)
        for index, choice in enumerate([*self.roles, *self.options.values()]):
            grid.addWidget(label(choice.accessibleName()), index // 3, 2 * (index % 3))
            grid.addWidget(choice, index // 3, 2 * (index % 3) + 1)
        previews = row(self.rows, self.scatter, spacing=12)
        previews.setSizePolicy(self.scatter.sizePolicy())
        self.lay_out(choices, previews, self.message)
        self.resize(900, 540)
        self.finished.connect(self._state.close)
        self._show()

    def _choose_columns(self, _: object) -> None:
        *features, classes = (role.value() for role in self.roles)
        table, roles = self.trial.table, Roles(tuple(k for k in features if k is not None), classes)
        self._work(lambda: Trial.of(table, roles))

    def _read_again(self, read: Callable[..., Table], option: str, value: Any) -> None:
        trial = self.trial
        how = self._reading = replace(self._reading, **{option: value})

        def job() -> Trial:
            try:
                table = read(
                    progress=self._progress, sheet=how.sheet, header=how.header, decimal=how.decimal
                )
            except Refusal as refusal:
                return replace(trial, imported=None, trouble=str(refusal))
            return Trial.of(table, trial.roles if table.names == trial.table.names else None)

        self._work(job)

    def _work(self, job: Callable[[], Trial]) -> None:
        self.confirm.setEnabled(False)
        self.message.setText("Reading…")
        self._next.clear()
        self._next.get(job, lambda: [job()])

    def _progress(self, _: float) -> None:
        self._next.pause()

    def _arrived(self) -> None:
        self.trial = self._next.value or self.trial
        self._show()

    def _show(self) -> None:
        trial, table = self.trial, self.trial.table
        names: dict[int | None, str] = dict(enumerate(table.names))
        roles = trial.roles or Roles((0,), len(names) - 1)
        features = [*roles.features, None][: len(self.roles) - 1]
        chosen = (*features, roles.label)
        for role, value in zip(self.roles, chosen, strict=True):
            role.show_choices({None: "None", **names} if role is self.roles[1] else names, value)
        listed: dict[str, dict[Any, str]] = {
            "header": {**_GUESSED, True: "Names", False: "Data"},
            "decimal": {**_GUESSED, ".": "Point, as in 1.5", ",": "Comma, as in 1,5"},
            "sheet": {sheet: sheet for sheet in table.reading.sheets},
        }
        for option, choice in self.options.items():
            choice.show_choices(listed[option], getattr(self._reading, option))
        self._fill_rows(table, chosen)

        imported = trial.imported
        self.confirm.setEnabled(imported is not None)
        self.message.setText(import_summary(imported) if imported else trial.trouble)
        self.message.setStyleSheet("" if imported else f"color: {theme.current().alert}")
        self._state.preview(Document.of(imported.dataset) if imported else Document.blank())

    def _fill_rows(self, table: Table, chosen: tuple[int | None, ...]) -> None:
        rows = table.preview(min(_PREVIEW_ROWS, 6000 // len(table.names)))
        self.rows.clear()
        self.rows.setColumnCount(len(table.names))
        self.rows.setRowCount(len(rows))
        self.rows.setHorizontalHeaderLabels([name[:40] for name in table.names])
        for r, cells in enumerate(rows):
            for c, cell in enumerate(cells):
                item = QTableWidgetItem(cell[:24])
                if c in chosen:
                    item.setBackground(QColor(theme.current().accent_soft))
                self.rows.setItem(r, c, item)
        self.rows.resizeColumnsToContents()
