"""Choose a table's columns, with a preview of the rows and of the points that they give."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QTableWidget, QTableWidgetItem, QWidget

from explorer.document.document import Document
from explorer.document.table import Roles, Table
from explorer.files import tables
from explorer.files.tables.source import ENCODINGS
from explorer.model.limits import Refusal
from explorer.model.notation import skipped_text
from explorer.model.numerals import counted
from explorer.ui.dialogs.column_details import ColumnDetails
from explorer.ui.dialogs.messages import Dialog
from explorer.ui.plots.scene import Scene
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.widgets.controls import as_caption, button, check_box, described, label
from explorer.ui.widgets.fields import Choice
from explorer.ui.widgets.layout import replace_contents, row

_PREVIEW_ROWS = 30
_GUESSED = {None: "Automatic"}


@dataclass(frozen=True)
class Trial:
    """What a choice of a table's columns gives: points, or the trouble with it.

    Where the trouble is a question, `answers` has the roles that each answer leads to,
    and `dates` the order in which one more would read the table again.
    """

    table: Table
    roles: Roles | None
    imported: tables.Imported | None
    trouble: str = ""
    answers: dict[str, Roles] = field(default_factory=dict)
    dates: str | None = None

    @classmethod
    def of(cls, table: Table, roles: Roles | None, *, single_class: bool = False) -> "Trial":
        """With these columns, or with guessed ones."""
        try:
            roles = roles or tables.choose_columns(table)
            return cls(table, roles, tables.to_dataset(table, roles, single_class=single_class))
        except tables.Doubt as doubt:
            # Until it is answered, no column is shown as counting what it may not.
            roles = roles or min(doubt.answers.values(), key=lambda each: len(each.tallies))
            return cls(table, roles, None, doubt.question, doubt.answers, doubt.dates)
        except Refusal as refusal:
            return cls(table, roles, None, without_options(str(refusal)))

    @property
    def asks_about_counts(self) -> bool:
        return len({roles.tallies for roles in self.answers.values()}) > 1


def without_options(message: str) -> str:
    """The command's options, in brackets, mean nothing in the window."""
    return re.sub(r" \(--[^()]*\)", "", message)


def encoding_title(codec: str) -> str:
    return ENCODINGS.get(codec, codec)


def import_summary(imported: tables.Imported) -> str:
    data, skipped = imported.dataset, imported.skipped
    classes = f"{len(data.present)} classes" if len(data.present) > 1 else "a single class"
    sentences = [f"{counted(sum(data.class_counts), 'point')} in {classes}."]
    if len(skipped):
        sentences.append(skipped_text(skipped))
    return " ".join([*sentences, *map(without_options, imported.notes)])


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
        self.trial, self._read = trial, read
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
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._answers = row()
        self.details = ColumnDetails(self._try)
        self.more = check_box(
            "More choices",
            "More predictors, categories, logarithms, counts, merged classes and missing values",
            self.details.setVisible,
        )

        self.roles = [
            Choice("x₁", "The predictor on the horizontal axis", partial(self._choose_axis, 0)),
            Choice("x₂", "The one on the vertical axis, or none", partial(self._choose_axis, 1)),
            Choice("Label", "The column that holds each point's class", self._choose_label),
        ]
        offered = {"sheet": len(self._reading.sheets) > 1, "encoding": self._reading.encoding}
        doubted = any(column.kind == "date" and column.doubt for column in trial.table.columns)
        offered["dates"] = doubted or trial.dates or self._reading.dates
        self.options = {
            option: Choice(title, tip, partial(self._read_again, read, option))
            for option, title, tip in (
                ("header", "First row", "Whether the first row holds the columns' names"),
                ("decimal", "Decimal mark", "Whether 1,234 is about one or about a thousand"),
                ("dates", "Dates", "Whether 01/02/2024 is in February or in January"),
                ("sheet", "Sheet", "The workbook's sheet"),
                ("encoding", "Encoding", "Choose another if the letters look wrong"),
            )
            if read and offered.get(option, True)
        }
        choices = QWidget()
        grid = QGridLayout(choices)
        grid.setContentsMargins(0, 0, 0, 0)
        for index, choice in enumerate([*self.roles, *self.options.values()]):
            grid.addWidget(label(choice.accessibleName()), index // 3, 2 * (index % 3))
            grid.addWidget(choice, index // 3, 2 * (index % 3) + 1)
        grid.addWidget(self.more, 0, 6)
        previews = row(self.details, self.rows, self.scatter, spacing=12)
        previews.setSizePolicy(self.scatter.sizePolicy())
        self.lay_out(choices, previews, row(self.message, self._answers))
        self.resize(1000, 580)
        self.finished.connect(self._state.close)
        self._show()
        plain = Roles(self._roles.features[:2], self._roles.label)
        self.more.setChecked(len(trial.table.columns) > 3 or self._roles != plain)
        self.details.setVisible(self.more.isChecked())

    def _choose_axis(self, axis: int, k: int | None) -> None:
        """A column that is a predictor already changes places. None leaves x₁ alone."""
        features = list(self._roles.features)
        if k is None:
            features = features[:1]
        elif k not in features:
            features[axis : axis + 1] = [k]
        elif axis < len(features):
            other = features.index(k)
            features[axis], features[other] = k, features[axis]
        self._try(replace(self._roles, features=tuple(features)))

    def _choose_label(self, k: int | None) -> None:
        if k is not None and self._roles.label_columns != (k,):
            numeric = self.trial.table.columns[k].kind == "number"
            trials = self._roles.trials if numeric else None
            self._try(replace(self._roles.with_label(k), trials=trials))

    def _try(self, roles: Roles) -> None:
        table = self.trial.table
        self._show_roles(roles, None)
        self._work(lambda: Trial.of(table, roles))

    def _read_again(self, read: Callable[..., Table], option: str, value: Any) -> None:
        trial = self.trial
        roles = self._roles if trial.roles and not trial.asks_about_counts else None
        self._reading = replace(self._reading, **{option: value})
        how = {name: getattr(self._reading, name) for name in (*self.options, "dates")}

        def job() -> Trial:
            try:
                table = read(progress=self._progress, **how)
            except Refusal as refusal:
                trouble = without_options(str(refusal))
                return replace(trial, imported=None, trouble=trouble, answers={}, dates=None)
            if option == "encoding" and roles and len(table.names) == len(trial.table.names):
                return Trial.of(table, replace(roles, references=(), merged=()))
            same = table.names == trial.table.names and (trial.dates or not trial.answers)
            return Trial.of(table, roles if same else None)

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
        trial, table, imported = self.trial, self.trial.table, self.trial.imported
        self._show_roles(trial.roles or Roles((0,), len(table.names) - 1), imported)
        codec = self._reading.encoding
        listed: dict[str, dict[Any, str]] = {
            "header": {**_GUESSED, True: "Names", False: "Data"},
            "decimal": {**_GUESSED, ".": "Point, as in 1.5", ",": "Comma, as in 1,5"},
            "dates": {**_GUESSED, "dmy": "Day first", "mdy": "Month first", "ymd": "Year first"},
            "sheet": {sheet: sheet for sheet in table.reading.sheets},
            "encoding": {**ENCODINGS, codec: encoding_title(codec or "")},
        }
        for option, choice in self.options.items():
            choice.show_choices(listed[option], getattr(self._reading, option))
        self._fill_rows(table)
        for control in (*self.roles, self.details):  # any other choice would answer it unawares
            control.setEnabled(not trial.asks_about_counts)

        self.confirm.setEnabled(imported is not None)
        self.message.setText(import_summary(imported) if imported else trial.trouble)
        self.message.setStyleSheet("" if imported else f"color: {theme.current().alert}")
        actions = {answer: partial(self._try, roles) for answer, roles in trial.answers.items()}
        if trial.dates and self._read:
            as_dates = partial(self._read_again, self._read, "dates", trial.dates)
            actions = {"They are dates": as_dates, **actions}
        answers = (button(as_caption(text), trial.trouble, act) for text, act in actions.items())
        replace_contents(self._answers, *answers)
        self._state.preview(Document.of(imported.dataset) if imported else Document.blank())

    def _show_roles(self, roles: Roles, imported: tables.Imported | None) -> None:
        self._roles, table = roles, self.trial.table
        names: dict[int | None, str] = dict(enumerate(table.names))
        x1, x2, label = self.roles
        x1.show_choices(names, roles.features[0])
        x2.show_choices({None: "None", **names}, (*roles.features, None)[1])
        if roles.class_columns:
            label.show_choices({None: "A column for each class", **names}, None)
        else:
            label.show_choices(names, roles.label)
        self.details.show_roles(table, roles, imported)

    def _fill_rows(self, table: Table) -> None:
        rows = table.preview(min(_PREVIEW_ROWS, 6000 // len(table.names)))
        self.rows.clear()
        self.rows.setColumnCount(len(table.names))
        self.rows.setRowCount(len(rows))
        self.rows.setHorizontalHeaderLabels([name[:40] for name in table.names])
        chosen = self._roles.used
        for r, cells in enumerate(rows):
            for c, cell in enumerate(cells):
                item = QTableWidgetItem(cell[:24])
                if c in chosen:
                    item.setBackground(QColor(theme.current().accent_soft))
                self.rows.setItem(r, c, item)
        self.rows.resizeColumnsToContents()
