"""The points as a Qt table model, which reads the arrays and copies nothing."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor

from explorer.document import edits
from explorer.document.dataset import Dataset
from explorer.document.other_columns import cell_order, cell_texts, other_columns
from explorer.document.table import Column
from explorer.model.arrays import Floats, Integers
from explorer.model.hypothesis import own_probability
from explorer.model.limits import Refusal
from explorer.model.notation import value_text
from explorer.model.numerals import short
from explorer.training.frame import Frame
from explorer.ui.state.deferred import Deferred
from explorer.ui.style import theme
from explorer.ui.views.view import DetailView
from explorer.ui.widgets.cell_editing import Index
from explorer.ui.widgets.controls import as_tip
from explorer.ui.widgets.value_field import parse_value

_Role = Qt.ItemDataRole
_DISPLAY, _EDIT, _BACKGROUND, _FOREGROUND = map(
    int, (_Role.DisplayRole, _Role.EditRole, _Role.BackgroundRole, _Role.ForegroundRole)
)
_TIP = int(_Role.ToolTipRole)
_ROLES = {_DISPLAY, _EDIT, _BACKGROUND, _FOREGROUND, _TIP}
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled
_EDITABLE = _READ_ONLY | Qt.ItemFlag.ItemIsEditable
_SORTED_AT_ONCE = 20_000


def chances(frame: Frame, rows: Integers | slice) -> Floats:
    """h in binary mode, and otherwise the probability of each point's own class."""
    truth = frame.problem.truth[rows]
    wanted = np.ones_like(truth) if frame.hypothesis.mode.two_sided else truth
    return own_probability(frame.hypothesis, frame.scores[:, rows], wanted)


class PointsModel(QAbstractTableModel):
    """Columns: the point's number, its predictors, its class, its probability, and then its count
    if there are counts, and its table's other columns.

    A sort is a snapshot, so that rows do not jump while they are edited. New points come last.
    """

    def __init__(self, view: DetailView) -> None:
        super().__init__(view)
        self._state = view.state
        self._data = self._state.document.dataset
        self._order: Integers | None = None
        self._shape = (0, 0)
        self._others: list[Column] = []
        self._headings: list[str] = []
        self._sorted: Deferred[tuple[Integers, Integers]] = Deferred(
            view, view.state, self._take_order
        )

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return self._shape[0]

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return self._shape[1]

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if 0 < index.column() <= self._data.dimensions + 1 else _READ_ONLY

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self._headings):
            return None
        heading = self._headings[section]
        return {_DISPLAY: heading, _TIP: as_tip(heading)}.get(role)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in _ROLES or index.row() >= self._shape[0]:
            return None
        data, column, row = self._data, index.column(), self._row(index.row())
        if role == _TIP:
            return None if column else data.point_name(row)
        if role == _BACKGROUND:
            selection, number = self._state.pointer.selection, data.numbers[row]
            place = selection.searchsorted(number)
            chosen = place < len(selection) and selection[place] == number
            return QColor(theme.current().accent_soft) if chosen else None
        if column == data.dimensions + 2:
            return self._chance(row, role)
        if role == _FOREGROUND:
            return None if 0 < column <= data.dimensions + 1 else QColor(theme.current().muted)
        if column == 0:
            return "added " * (row >= len(data) - data.added) + str(data.row_numbers[row])
        if (other := column - self._first_other) >= 0:
            return cell_texts(data, self._others[other], np.array([row]))[0]
        if data.counts is not None and column == data.dimensions + 3:
            return f"{data.counts[row]:,}"
        if column > data.dimensions:
            return data.classes[data.labels[row]].name
        value, predictor = float(data.points[row, column - 1]), data.predictors[column - 1]
        if predictor.levels or predictor.date:
            return value_text(predictor, value)
        return repr(value) if role == _EDIT else f"{value:.{6 if abs(value) < 1e6 else 11}g}"

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        if self._data is not self._state.document.dataset:
            return False  # the model follows the document only while its view is on show
        data, text, row = self._data, str(value).strip(), self._row(index.row())
        numbers, axis = data.numbers[row : row + 1], index.column() - 1
        if axis == data.dimensions:
            self._state.edit("Relabel", lambda d: edits.relabel_by_name(d, numbers, text))
            return True
        point = data.points[row].copy()
        try:
            point[axis] = parse_value(data.predictors[axis], text)
        except Refusal as refusal:
            self._state.noticed.emit(str(refusal))
        if point[axis] != data.points[row, axis] and text != self.data(index, _EDIT):
            self._state.edit("Move", lambda d: edits.move_points(d, numbers, point[None]))
        return True

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        data, frame, others = self._data, self._state.frame, self._others
        other = column - self._first_other

        def keys() -> Any:
            if column == data.dimensions + 2 and frame and frame.dataset.numbers is data.numbers:
                return chances(frame, slice(None))
            return [data.numbers, *data.points.T, data.labels, data.numbers, data.counts][column]

        def job() -> list[tuple[Integers, Integers]]:
            rows = cell_order(data, others[other]) if other >= 0 else keys().argsort(kind="stable")
            return [(data.numbers, rows[::-1] if order == Qt.SortOrder.DescendingOrder else rows)]

        self._sorted.clear()
        if not 0 <= column < self._shape[1]:
            self._order = None
            self.layoutChanged.emit()
        elif self._sorted.get(object(), job, len(data) <= _SORTED_AT_ONCE) is not None:
            self._take_order()

    def numbers(self, first: int, last: int) -> Integers:
        """The numbers, rising, of the points in those lines of the table."""
        lines = slice(min(first, last), max(first, last) + 1)
        return np.sort(self._data.numbers[lines if self._order is None else self._order[lines]])

    def as_copied(self, numbers: Integers) -> Callable[[], tuple[str, bytes]]:
        """A job that gives these points' lines as text, and the points alone as CSV."""
        from explorer.files.tables.writing import points_csv, tab_separated, yes_or_no

        data, frame, order, titles = self._data, self._state.frame, self._order, self._titles(str)
        others = self._others

        def job() -> tuple[str, bytes]:
            rows = data.rows_of(numbers)
            if order is not None:
                rows = order[np.isin(order, rows)]
            points, labels, listed = data.points[rows], data.labels[rows], data.numbers[rows]
            chance = np.full(len(rows), np.nan)
            if frame:
                fitted = np.isin(listed, frame.dataset.numbers)
                chance[fitted] = chances(frame, frame.dataset.rows_of(listed))
            names = np.array(data.class_names, dtype=object)[labels]
            values = [
                np.array([value_text(each, x) for x in own.tolist()], dtype=object)
                if each.levels or each.date
                else own
                for each, own in zip(data.predictors, points.T, strict=True)
            ]
            header, columns = titles, [data.row_numbers[rows], *values, names, chance]
            columns += [] if data.counts is None else [data.counts[rows]]
            columns += [np.array(cell_texts(data, each, rows), dtype=object) for each in others]
            if data.added:
                header = [*header, "added"]
                columns.append(yes_or_no(rows >= len(data) - data.added))
            chosen = replace(data.take(rows), numbers=np.arange(len(rows)))
            return tab_separated(header, columns), points_csv(chosen)

        return job

    def line_of(self, number: int) -> int | None:
        rows = self._data.rows_of(np.array([number]))
        if not len(rows):
            return None
        return int(rows[0] if self._order is None else (self._order == rows[0]).argmax())

    def follow(self) -> None:
        """Catch up with the document."""
        old, new = self._data, self._state.document.dataset
        if self._order is not None:
            self._order = _carried_over(old.numbers, self._order, new)
        self._data, self._others = new, other_columns(new)
        self._headings = self._titles(lambda name: short(name, 5))
        shape = (len(new), len(self._headings))
        if shape != self._shape:
            self.beginResetModel()
            self._shape = shape
            self.endResetModel()

    def _titles(self, shorten: Callable[[str], str]) -> list[str]:
        positive, data = self._state.document.positive, self._data
        named = positive is not None and positive < len(data.classes)
        chance = shorten(data.classes[positive or 0].name) if named else "own"
        rest = ["count"] * (data.counts is not None) + [each.name for each in self._others]
        return ["#", *data.axis_names, data.label_name, f"P({chance})", *rest]

    @property
    def _first_other(self) -> int:
        return self._shape[1] - len(self._others)

    def _take_order(self) -> None:
        if self._sorted.value:
            self._order = _carried_over(*self._sorted.value, self._data)
            self.layoutChanged.emit()

    def _row(self, line: int) -> int:
        return line if self._order is None else int(self._order[line])

    def _chance(self, row: int, role: int) -> str | QColor | None:
        """The text or the colour of a point's probability. The frame may not have it yet."""
        frame = self._state.frame
        if frame is None or not len(rows := frame.dataset.rows_of(self._data.numbers[[row]])):
            return None if role == _FOREGROUND else ""
        wrong = frame.wrong[rows].item()
        if role == _FOREGROUND:
            return QColor(theme.current().alert) if wrong else None
        return f"{chances(frame, rows).item():.4f}" + " ✗" * wrong


def _carried_over(numbers: Integers, order: Integers, new: Dataset) -> Integers:
    """An order of the points that had these numbers, for the rows of an edited data set."""
    if numbers is new.numbers:
        return order
    if np.array_equal(numbers, new.numbers[: len(numbers)]):
        return np.concatenate([order, np.arange(len(numbers), len(new))])
    rows: Integers = np.full(len(numbers), -1)
    kept = np.isin(numbers, new.numbers, assume_unique=True)
    left_out = ~np.isin(new.numbers, numbers, assume_unique=True)
    rows[kept] = np.flatnonzero(~left_out)
    moved = rows[order]
    return np.concatenate([moved[moved >= 0], np.flatnonzero(left_out)])
