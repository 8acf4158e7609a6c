"""The two predictors on the canvas, and a control for the value of each of the others."""

from functools import partial
from typing import cast

import numpy as np
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.document.dataset import Dataset
from explorer.geometry.slice import Slice
from explorer.geometry.ticks import round_up
from explorer.model.arrays import Floats
from explorer.ui.plots.layer import Same
from explorer.ui.plots.scene_axes import predictor_title
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.widgets.controls import LiveText, as_tip, button, icon_button, label
from explorer.ui.widgets.fields import Choice, Slider
from explorer.ui.widgets.layout import STRETCH, Scrolling, column, form, holding, refill, row
from explorer.ui.widgets.value_field import ValueField

_NO_AXIS = -1
# A control is slow to make, so those further down the list follow a few at a time.
_FIRST_CONTROLS, _NEXT_CONTROLS = 10, 2
_OUT_OF_SIGHT = 100  # pixels
_FEW_VALUES = 200_000  # whose extremes are found at once, and not on a thread
_NOTE = (
    "Points fade as they lie further from the slice. Each is right or wrong by its own values, "
    "whichever side of this boundary it is on."
)


class HeldControl(QWidget):
    """One predictor's name and value, with a slider over its range unless it is a category."""

    def __init__(self, state: State, index: int) -> None:
        super().__init__()
        self._state, self._index = state, index
        self._span = 0.0, 1.0
        data = state.document.dataset
        self._predictor = predictor = data.predictors[index]
        title = LiveText(predictor.name)
        title.setText(predictor_title(data, index, form="{1}  {0}"))  # its end may be cut
        title.setToolTip(as_tip(predictor_title(data, index, 200)))
        tip = f"The value at which the slice holds {predictor.name}"
        self.field = ValueField(f"Hold {predictor.name}", tip, self._hold, 80)
        self.field.refused.connect(state.noticed)
        self.slider = Slider(f"Slide {predictor.name}", tip, self._slide, state.let_slice_rest)
        holding(self, row(title, self.field, spacing=2), self.slider)
        self.slider.setHidden(bool(predictor.levels))

    def show_value(self, value: float, extremes: tuple[float, float]) -> None:
        self._span = low, high = extremes
        self.field.show_value(
            self._predictor, value, 6 if abs(value) >= 1 else 4 if abs(value) >= 0.01 else 3
        )
        self.slider.show_share((value - low) / (high - low) if high > low else 0.5)

    def _hold(self, value: float) -> None:
        self._state.hold({self._index: value})

    def _slide(self, share: float) -> None:
        """To round values, about as fine as the slider's own notches."""
        low, high = self._span
        if high - low > 1e-290:
            step = round_up((high - low) / 1000)
            step = max(step, 1.0) if self._predictor.date and high - low > 30 else step
            value = float(f"{round((low + share * (high - low)) / step) * step:.15g}")
            self._state.sliding = True
            self._hold(min(max(value, low), high))


class SlicePanel(QWidget):
    """`wanted` while there are axes to choose. `controls` grows to one for each predictor."""

    wanted_changed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.wanted = False
        self.controls: list[HeldControl] = []
        self._built: object = None
        self._shown: dict[int, object] = {}
        self._extremes: Deferred[Floats] = Deferred(self, state, self._show_held)
        self.axes = [
            Choice(name, tip, partial(self._choose, side))
            for side, (name, tip) in enumerate(
                [("Across", "The horizontal axis"), ("Up", "The vertical axis, or a curve a level")]
            )
        ]
        tip = "Hold each at its median, or its commonest level"
        self.reset = icon_button("restart", "Reset the slice", tip, self._reset)
        tip = "Move the slice through the selected point. A double click on a point does the same"
        self.through = button("Slice through the point", tip, self._go_through)
        self._list = Scrolling()
        self._growing = QTimer(self, singleShot=True, interval=10)
        self._growing.timeout.connect(self._grow)
        self._list.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._heading = row(label("The others, held at", "heading"), STRETCH, self.reset)
        self._note = label(_NOTE, "note", wrap=True)
        self._foot = column(self.through, self._note)
        choices = form({each.accessibleName(): each for each in self.axes})
        parts = label("Axes", "heading"), choices, self._heading, self._list, self._foot
        holding(self, column(*parts, STRETCH, margins=(12, 10, 8, 8)))
        for signal in (state.document_changed, state.sliced, state.pointer.selection_changed):
            signal.connect(self._refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._note.setVisible(self.height() > theme.current().px(400))

    def _choose(self, side: int, chosen: int) -> None:
        """Choosing the predictor on the other axis swaps the two."""
        before = [*self._state.slice.axes, _NO_AXIS][:2]
        axes = [before[side] if each == chosen else each for each in before]
        axes[side] = chosen
        self._state.show_axes(tuple(each for each in axes if each != _NO_AXIS))

    def _reset(self) -> None:
        data = self._state.document.dataset
        self._state.show_slice(Slice.through(data.points, self._state.slice.axes, data.predictors))

    def _go_through(self) -> None:
        state = self._state
        for point in state.document.dataset.rows_of(state.pointer.selection[:1]):
            state.hold_at(point)

    def _refresh(self) -> None:
        data, shown = self._state.document.dataset, self._state.slice
        if self.wanted != (wanted := bool(shown.held) or (self.wanted and self._same(data))):
            self.wanted = wanted
            self.wanted_changed.emit()
        if not wanted:
            self._extremes.clear()
            return
        if not self._same(data):
            self._built, self.controls = (self._state.generation, data.predictors), []
            self._shown = {}
            self._list.setWidget(column(STRETCH, margins=(0, 0, 4, 0)))
            self._add_controls(_FIRST_CONTROLS)
        names = dict(enumerate(data.axis_names))
        self.axes[0].show_choices(names, shown.axes[0])
        self.axes[1].show_choices({_NO_AXIS: "(probability)"} | names, [*shown.axes, _NO_AXIS][1])
        self.through.setEnabled(len(self._state.pointer.selection) == 1)
        self._show_held()

    def _same(self, data: Dataset) -> bool:
        return self._built == (self._state.generation, data.predictors)

    def _grow(self) -> None:
        """Controls that are far out of sight wait until the picture is at rest."""
        bar = self._list.verticalScrollBar()
        if self._state.clock.running and bar.maximum() - bar.value() > _OUT_OF_SIGHT:
            self._growing.start()
        elif self.wanted:
            self._add_controls(_NEXT_CONTROLS)
            self._show_held()

    def _add_controls(self, count: int) -> None:
        missing = range(len(self.controls), self._state.document.dataset.dimensions)
        self.controls += [HeldControl(self._state, i) for i in missing[:count]]
        refill(cast(QWidget, self._list.widget()), dict.fromkeys(self.controls, 0))
        if len(missing) > count:
            self._growing.start()

    def _show_held(self) -> None:
        """Only what has changed, since this is called for each move of a slider."""
        data, held = self._state.document.dataset, dict(self._state.slice.held)
        points = data.points if len(data) else np.zeros((1, data.dimensions))
        extremes = self._extremes.get(
            Same(data.points),
            lambda: [np.column_stack([points.min(axis=0), points.max(axis=0)])],
            cheap=points.size < _FEW_VALUES,
            family=data.predictors,
        )
        for part in (self._heading, self._list, self._foot):
            part.setVisible(bool(held))
        for i, control in enumerate(self.controls):
            value = held.get(i)
            span = (0.0, 0.0) if extremes is None else tuple(extremes[i].tolist())
            if self._shown.get(i) != (value, span):
                self._shown[i] = value, span
                control.setVisible(value is not None)
                if value is not None:
                    control.show_value(value, span)
