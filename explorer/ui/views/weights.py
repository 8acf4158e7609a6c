"""Every θ, to type or drag, and the weights' paths over the run."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableWidget, QTableWidgetItem

from explorer.geometry.ticks import linear_ticks
from explorer.geometry.viewport import padded
from explorer.model.analysis.landscape import path_of
from explorer.model.arrays import Floats
from explorer.model.hypothesis import Hypothesis
from explorer.model.limits import MAX_MAGNITUDE
from explorer.model.notation import term_title
from explorer.model.numerals import number, short
from explorer.model.terms import term_symbol
from explorer.training.frame import Frame
from explorer.ui.plots.cost_curve import log_step_ticks
from explorer.ui.plots.layer import Layer, Same
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.markers import dot
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.pasted_start import paste_button
from explorer.ui.views.view import FOCUS, DetailView, FramePlot, class_in_focus, row_in_focus
from explorer.ui.widgets.cell_editing import CellEditing
from explorer.ui.widgets.controls import as_tip, described, label
from explorer.ui.widgets.fields import Segments, parse_number
from explorer.ui.widgets.keys import give_keys_back
from explorer.ui.widgets.layout import column, refill, row, turn

SCALED = "weights.scaled"
# Dragging by one pixel changes a typical point's score by this much.
_SCORE_PER_PIXEL = 0.03
_NAMED_PATHS = 6
# A view this wide has room for the paths beside the table, which then has the whole height.
_WIDE = 520
_ROW, _TIGHT_ROW = 22, 16


def shown_weights(state: State, hypothesis: Hypothesis) -> Floats:
    return hypothesis.theta if state.option(SCALED, False) else hypothesis.weights


def _named(path: Floats) -> list[int]:
    """The terms that get a colour: the first few, but those that end at 0 give way."""
    return sorted(np.argsort(path[-1] == 0, kind="stable")[:_NAMED_PATHS].tolist())


class WeightPaths(FramePlot):
    def __init__(self, state: State) -> None:
        super().__init__(state, "The weights' paths")
        self._paths: Deferred[tuple[Floats, Floats]] = Deferred(self, state, self.refresh)

    def prepare_frame(self, frame: Frame) -> None:
        run, row = frame.run, row_in_focus(self.state, frame)
        scaled = self.state.option(SCALED, False)

        def job() -> list[tuple[Floats, Floats]]:
            steps, thetas = path_of(run)
            path = thetas[:, row] if scaled else run.problem.features.to_data_units(thetas[:, row])
            return [(np.log10(1 + steps), path)]

        terms = frame.hypothesis.features.terms
        key = (run, row, scaled, run.outcome or int(4 * math.log2(run.steps + 1)))
        if found := self._paths.get(key, job, len(terms) < 12, (terms, row, scaled)):
            x, path = found
            several = len(frame.hypothesis.theta) > 1
            letter = "W" if frame.hypothesis.mode.competing else "θ"
            title = f"{letter} of {short(class_in_focus(self.state, frame), 8)}" if several else "θ"
            bounds = (*padded(0, max(x[-1], 1.0), 0.04), *padded(path.min(), path.max()))
            self.set_axes(bounds, ("step", title), (log_step_ticks, linear_ticks))
        look = theme.current()
        named = _named(found[1]) if found else range(len(terms))[:_NAMED_PATHS]
        self.set_legend(
            [Entry(term_symbol(terms[j]), look.series_colour(k)) for k, j in enumerate(named)], 2
        )

    def draw_frame(self, layer: Layer, frame: Frame) -> None:
        found, glide = self._paths.value, self.state.glide
        if found is None or glide is None:
            return
        layer.part("paths", Same(found), lambda own: self._draw_paths(own, *found), cached=True)
        now = math.log10(1 + glide.poses[0].step)
        layer.upright(now, layer.theme.muted, dashed=False)
        weights = shown_weights(self.state, self.gliding(frame))
        named = weights[row_in_focus(self.state, frame), _named(found[1])]
        pixels = layer.view.to_pixels(np.column_stack([np.full(len(named), now), named]))
        dots = [dot(layer.theme.series_colour(k), 8) for k in range(len(named))]
        layer.stamp(pixels, dots, np.arange(len(named)))

    def _draw_paths(self, layer: Layer, x: Floats, path: Floats) -> None:
        self.draw_grid(layer)
        lines = [np.column_stack([x, weights]) for weights in path.T]
        named = _named(path)
        layer.lines([line for j, line in enumerate(lines) if j not in named], layer.theme.border, 1)
        for k, j in enumerate(named):
            layer.line(lines[j], layer.theme.series_colour(k), 1.6)


class WeightTable(QTableWidget):
    """A row for each term and a column for each row of θ. A click types, a sideways drag slides."""

    rows_in_view_changed = Signal()

    def __init__(self, grab: Callable[[int, int], Callable[[float], None]], state: State) -> None:
        super().__init__()
        described(self, "Weights", "Click a weight to type it, or drag it sideways")
        self._grab, self._state = grab, state
        self._pressed: tuple[float, QModelIndex] | None = None
        self._slide: Callable[[float], None] | None = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setTabKeyNavigation(False)
        self.viewport().setCursor(Qt.CursorShape.SizeHorCursor)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self._editing = CellEditing(self, state)
        self._clicked_open = False
        self._editing.closeEditor.connect(self._cell_closed)
        self.verticalScrollBar().valueChanged.connect(self.rows_in_view_changed)
        state.released.connect(self._let_go)
        state.opened.connect(self._let_go)

    def interrupt(self) -> None:
        """End any typing or dragging, because the cells are about to stand for other weights."""
        self._editing.abandon()
        if self._slide:
            self._state.release()
        self._let_go()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.rows_in_view_changed.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        self.setCurrentIndex(index)
        self._pressed = (event.position().x(), index) if index.isValid() else None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed:
            distance, index = event.position().x() - self._pressed[0], self._pressed[1]
            if self._slide is None and abs(distance) > 3:
                self._slide = self._grab(index.column(), index.row())
            if self._slide:
                self._slide(distance)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._slide:
            self._state.release()
        elif self._pressed:
            self._clicked_open = True
            self.edit(self._pressed[1])
        self._let_go()

    def _let_go(self) -> None:
        self._pressed = self._slide = None

    def _cell_closed(self) -> None:
        if self._clicked_open and self.hasFocus():
            give_keys_back(self)
        self._clicked_open = False


class WeightsView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.units = Segments(
            {
                False: ("Data's units", "θ for the data as it stands"),
                True: ("Scaled", "θ as the optimiser sees it, for the standardised terms"),
            },
            partial(state.set_option, SCALED),
        )
        self.table, self.paths = WeightTable(self._grab, state), WeightPaths(state)
        note = label("Click a weight to type, or drag it sideways. Then play.", "note", wrap=True)
        self._shape: object = None
        top = row(self.units, paste_button(state))
        self._both = column()
        refill(self._both, {self.table: 4, self.paths: 5})
        self.lay_out(self.control(top), self._both, self.control(note))
        self.share_height(self._both, 1)
        self.table.itemChanged.connect(self._typed)
        self.table.currentCellChanged.connect(
            lambda _, column: state.set_option(FOCUS, max(column, 0))
        )
        self.table.rows_in_view_changed.connect(self.refresh)

    def show_frame(self, frame: Frame) -> None:
        self.units.show_value(self.state.option(SCALED, False))
        table, weights = self.table, shown_weights(self.state, frame.hypothesis)
        editing = table.currentItem() if table.state() == QTableWidget.State.EditingState else None
        with QSignalBlocker(table):
            self._fit_table(frame)
            self._share_room()
            first, digits = max(0, table.rowAt(0)), 7 if len(weights) < 3 else 5
            in_view = 2 + table.height() // table.rowHeight(0)
            for term in range(first, min(first + in_view, table.rowCount())):
                for output, weight in enumerate(weights[:, term].tolist()):
                    if (item := table.item(term, output)) and item is not editing:
                        item.setText(number(weight, digits))
        self.paths.show_frame(frame)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _share_room(self) -> None:
        """Rows close up before any goes out of sight."""
        look, table = theme.current(), self.table
        rows, columns = table.rowCount(), table.columnCount()
        beside = self.width() >= look.px(_WIDE + 200 * (columns - 1))
        turn(self._both, across=beside)
        frame = look.px(_ROW) + 8 + 10 * (columns > 2)
        room = self._both.height() * (1 if beside else 4 / 9) - frame
        height = min(max(int(room / rows), look.px(_TIGHT_ROW)), look.px(_ROW))
        table.verticalHeader().setDefaultSectionSize(height)
        table.setMaximumHeight(self.maximumHeight() if beside else height * rows + frame)

    def _fit_table(self, frame: Frame) -> None:
        hypothesis, look, table = frame.hypothesis, theme.current(), self.table
        names = [short(frame.dataset.classes[k].name, 11) for k in hypothesis.row_classes]
        terms, coding = hypothesis.features.terms, frame.dataset.coding
        if self._shape == (terms, names, coding, look):
            return
        self._shape = (terms, names, coding, look)
        table.interrupt()
        table.setRowCount(len(terms))
        table.setColumnCount(len(names))
        for k, term in enumerate(terms):
            header = QTableWidgetItem(term_title(term, coding, 22 if len(names) == 1 else 13))
            header.setToolTip(as_tip(term_title(term, coding)))
            table.setVerticalHeaderItem(k, header)
        table.setHorizontalHeaderLabels(names if len(names) > 1 else ["θ"])
        table.verticalHeader().setMinimumSectionSize(10)
        table.horizontalHeader().setMinimumSectionSize(look.px(88))
        for term, output in np.ndindex(len(terms), len(names)):
            item = QTableWidgetItem()
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            item.setForeground(QColor(look.accent))
            table.setItem(term, output, item)

    def _typed(self, item: QTableWidgetItem) -> None:
        value, frame = parse_number(item.text()), self.state.frame
        if frame is None:
            return
        if abs(value) <= MAX_MAGNITUDE:
            self._set(frame, item.column(), item.row(), value, dragging=False)
        else:
            self.state.noticed.emit(f"“{item.text()}” is not a number that a weight can be.")
            self.refresh()

    def _grab(self, row: int, term: int) -> Callable[[float], None]:
        frame = self.state.frame
        if frame is None:
            return lambda _: None
        unit = np.zeros((1, frame.hypothesis.theta.shape[1]))
        unit[0, term] = 1.0
        if not self.state.option(SCALED, False):
            unit = frame.hypothesis.features.from_data_units(unit)
        size = math.sqrt(max((unit @ frame.problem.objective.gram @ unit.T).item(), 0)) or 1.0
        rate = _SCORE_PER_PIXEL / size
        start = float(shown_weights(self.state, frame.hypothesis)[row, term])
        decimals = 1 - math.floor(math.log10(rate))
        return lambda pixels: self._set(
            frame, row, term, round(start + rate * pixels, decimals), True
        )

    def _set(self, frame: Frame, row: int, term: int, value: float, dragging: bool) -> None:
        weights = shown_weights(self.state, frame.hypothesis).copy()
        weights[row, term] = value
        if not self.state.option(SCALED, False):
            weights = frame.hypothesis.features.from_data_units(weights)
        self.state.start_from("Set a weight", weights, drag=self.table if dragging else None)
