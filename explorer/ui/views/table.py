"""Every point in a table. With it, the points can be read and edited from the keyboard."""

import numpy as np
from PySide6.QtCore import QEvent, QModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QSizePolicy, QTableView

from explorer.document import edits
from explorer.model.numerals import counted
from explorer.ui.dialogs.messages import refusals_shown
from explorer.ui.dialogs.task import run_task
from explorer.ui.plots.layer import Same
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.points_model import PointsModel
from explorer.ui.views.view import DetailView
from explorer.ui.widgets.cell_editing import CellEditing
from explorer.ui.widgets.clipboard import copy_rows
from explorer.ui.widgets.controls import button, described
from explorer.ui.widgets.layout import STRETCH, row

_RISING, _FALLING = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder


class PointsTable(QTableView):
    """While points are selected, Copy takes their rows, and not the window's picture."""

    def __init__(self, model: PointsModel, state: State) -> None:
        super().__init__()
        self._model, self._state = model, state
        self.setModel(model)
        CellEditing(self, state)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and self._copies_rows(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self._copies_rows(event):
            super().keyPressEvent(event)
            return
        selection = self._state.pointer.selection
        job = self._model.as_copied(selection)
        with refusals_shown(self.window()):
            copy_rows(*run_task(self.window(), "Copying…", lambda _: job(), False))
            self._state.noticed.emit(f"Copied {counted(len(selection), 'row')}.")

    def _copies_rows(self, event: QEvent) -> bool:
        copying = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy)
        return copying and len(self._state.pointer.selection) > 0


class TableView(DetailView):
    needs_a_fit = False

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.model = PointsModel(self)
        tip = "Arrows move, Shift extends the selection, typing edits, and Delete removes"
        self.table = table = described(PointsTable(self.model, state), "Points", tip)
        table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        # The selection lives in the pointer: Qt's own is slow with a million scattered rows.
        table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        table.setTabKeyNavigation(False)
        table.setWordWrap(False)
        table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        table.verticalHeader().hide()
        table.verticalHeader().setMinimumSectionSize(10)
        table.verticalHeader().setDefaultSectionSize(theme.current().px(22))
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self._unsort()
        table.setSortingEnabled(True)
        self._anchor, self._steering = 0, False
        self._shown: tuple[object, ...] = ()
        self._sized: object = None
        self._spare = 0  # each column's share of the width that none needs

        self.add = button(
            "Add a point", "Add a point of the chosen class, and type its place", self._add
        )
        self.sort = button("Sort", "Sort by the current column; again to reverse", self._sort)
        self.lay_out(table, self.control(row(self.add, self.sort, STRETCH)))
        self.setFocusProxy(table)
        table.selectionModel().currentChanged.connect(self._current_changed)
        state.opened.connect(self._unsort)
        state.pointer.selection_changed.connect(self._reveal_selection)

    def refresh(self) -> None:
        if not self.isVisible():
            return
        state, table = self.state, self.table
        shown = (state.document, Same(state.pointer.selection), theme.current(), state.frame)
        if shown == self._shown:
            return
        only_the_frame, self._shown = shown[:-1] == self._shown[:-1], shown
        line, column = table.currentIndex().row(), table.currentIndex().column()
        self.model.follow()
        if line >= 0 and not table.currentIndex().isValid():
            self._go_to(min(line, self.model.rowCount() - 1), column)
        viewport = table.viewport()
        chance = table.columnViewportPosition(state.document.dataset.dimensions + 2)
        viewport.update(max(chance, 0) * only_the_frame, 0, viewport.width(), viewport.height())
        if not only_the_frame:
            self._share_width()
            table.horizontalHeader().viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._shown = ()
        self.refresh()

    def _share_width(self) -> None:
        """The coordinates share whatever room the other columns do not need, or else scroll."""
        header, data = self.table.horizontalHeader(), self.state.document.dataset
        width_of, look = self.table.fontMetrics().horizontalAdvance, theme.current()
        highest = "added " * bool(data.added) + str(data.row_numbers[-1:].max(initial=10))
        classes = max(map(width_of, [data.label_name, *data.class_names]))
        widths = {
            0: width_of(highest),
            data.dimensions + 1: min(classes, look.px(56)),
            data.dimensions + 2: width_of("0.0000 ✗"),
        }
        wide = self.model.columnCount() > 5 or data.coding.has_categories
        wide = wide or any(each.date for each in data.predictors)
        modes = QHeaderView.ResizeMode
        header.setSectionResizeMode(modes.Interactive if wide else modes.Stretch)
        count, room = self.model.columnCount(), self.table.viewport().width()
        if wide and self._sized != (sized := (data.predictors, count, look, room)):
            self._sized, needs = sized, {}
            for column in set(range(count)) - widths.keys():
                cells = (self.model.index(line, column).data() or "" for line in range(3))
                texts = [self.model.headerData(column, Qt.Orientation.Horizontal), *cells]
                needs[column] = min(max(map(width_of, texts)), look.px(130)) + look.px(22)
            spare = room - sum(needs.values()) - sum(w + look.px(12) for w in widths.values())
            self._spare = max(spare, 0) // count
            for column, needed in needs.items():
                header.resizeSection(column, needed + self._spare)
        self._sized = self._sized if wide else None
        for column, width in widths.items():
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
            header.resizeSection(column, width + look.px(12) + self._spare * wide)

    def _current_changed(self, current: QModelIndex, previous: QModelIndex) -> None:
        # Merely taking the focus makes the first cell current, which should select nothing.
        if self._steering or not (
            (current.isValid() and previous.isValid()) or QApplication.mouseButtons()
        ):
            return
        keys, pointer = QApplication.keyboardModifiers(), self.state.pointer
        if not keys & Qt.KeyboardModifier.ShiftModifier:
            self._anchor = current.row()
        numbers = self.model.numbers(self._anchor, current.row())
        if keys & Qt.KeyboardModifier.ControlModifier and QApplication.mouseButtons():
            numbers = np.setxor1d(pointer.selection, numbers, assume_unique=True)
        self._steering = True
        pointer.select(numbers)
        self._steering = False

    def _reveal_selection(self) -> None:
        self.refresh()
        selection = self.state.pointer.selection
        if self.isVisible() and len(selection) and not self._steering:
            line = self.model.line_of(int(selection[0]))
            if line is not None:
                self._go_to(line, max(self.table.currentIndex().column(), 1))

    def _go_to(self, line: int, column: int) -> None:
        self._steering, self._anchor = True, line
        self.table.setCurrentIndex(self.model.index(line, column))
        self._steering = False

    def _add(self) -> None:
        state, data = self.state, self.state.document.dataset
        place = data.points[-1:] if len(data) else np.zeros((1, data.dimensions))
        state.edit("Add a point", lambda d: edits.add_points(d, place, state.pointer.label))
        state.pointer.select(state.document.dataset.numbers[-1:])
        self.table.setFocus()
        self._go_to(self.model.rowCount() - 1, 1)
        self.table.edit(self.table.currentIndex())

    def _sort(self) -> None:
        header, column = self.table.horizontalHeader(), max(self.table.currentIndex().column(), 0)
        again = header.sortIndicatorSection() == column and header.sortIndicatorOrder() == _RISING
        self.table.sortByColumn(column, _FALLING if again else _RISING)

    def _unsort(self) -> None:
        self.table.horizontalHeader().setSortIndicator(-1, _RISING)
