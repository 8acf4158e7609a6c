"""The bar above the canvas: the tools, and what can be done with a selection or a probe."""

from collections.abc import Mapping
from functools import partial
from typing import get_args

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from explorer.model.notation import needs_a_key
from explorer.model.numerals import short
from explorer.model.terms import axis_symbol
from explorer.ui.state.pointer import Tool
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.widgets.controls import action_button, as_caption, button, label, menu_button
from explorer.ui.widgets.layout import STRETCH, holding, row
from explorer.ui.widgets.value_field import ValueField


class ToolBar(QWidget):
    def __init__(self, state: State, actions: Mapping[str, QAction], show: QMenu) -> None:
        super().__init__()
        self._compact = False
        self._state = state
        self._tools = [action_button(actions[tool]) for tool in get_args(Tool)]
        self._count = label(role="note")
        relabel = actions["relabel"]
        self._relabel = button("Relabel", relabel.statusTip(), relabel.trigger)
        self._selection = row(self._count, self._relabel, action_button(actions["delete"]))
        self.probe_values = [
            ValueField(f"Probe {name}", f"The probe's {name}", partial(self._move_probe, side), 62)
            for side, name in enumerate(("x₁", "x₂"))
        ]
        self.probe = [field.typed for field in self.probe_values]
        self._probe_names = [label(), label()]
        self._probe_parts = list(map(row, self._probe_names, self.probe_values))
        for field in self.probe_values:
            field.refused.connect(state.noticed)
        self._history = row(*(action_button(actions[name]) for name in ("undo", "redo")), spacing=2)
        parts = menu_button("show", "Show", "Choose what the canvas shows", show)
        self._looking = row(action_button(actions["fit"]), parts, spacing=2)
        context = row(self._selection, *self._probe_parts, margins=(0, 0, 8, 0))
        self._bar = row(*self._tools, STRETCH, context, self._history, self._looking, spacing=2)
        holding(self, self._bar)
        pointer = state.pointer
        for signal in (pointer.tool_changed, pointer.moved, state.document_changed, state.sliced):
            signal.connect(self._refresh)
        self.set_compact(False)

    def set_compact(self, compact: bool) -> None:
        """Icons alone, to share a row with the play buttons."""
        self._compact = compact
        self._bar.setContentsMargins(*((0, 0, 10, 2) if compact else (10, 6, 10, 0)))
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Preferred if compact else policy.Ignored, policy.Fixed)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Later, because showing a child can itself be what resizes this.
        QTimer.singleShot(0, self, self._refresh)

    def _move_probe(self, side: int, value: float) -> None:
        pointer, data, shown = self._state.pointer, self._state.document.dataset, self._state.slice
        known = data.points if pointer.probe is None else pointer.probe[None]
        place = known[:, shown.axes].sum(axis=0, keepdims=True) / max(len(known), 1)
        place[0, side] = value
        pointer.pin(shown.snapped(shown.points_at(place))[0])

    def _refresh(self) -> None:
        pointer, data, look = self._state.pointer, self._state.document.dataset, theme.current()
        probing, selected = pointer.tool == "probe", len(pointer.selection)
        self._selection.setVisible(selected > 0 and not probing)
        self._count.setText(f"{selected:,} selected")
        self._relabel.setText(f"Make {as_caption(data.classes[pointer.label].name, 8)}")
        axes, keyed = self._state.slice.axes, needs_a_key(data.coding)
        width = self.width() - look.px(150) * (keyed and probing)  # names and levels are longer
        for side, part in enumerate(self._probe_parts):
            part.setVisible(probing and side < len(axes))
        for axis, name, field in zip(axes, self._probe_names, self.probe_values, strict=False):
            each = data.predictors[axis]
            name.setHidden(keyed and not self._compact and self.width() < look.px(520))
            name.setText(short(each.name, 7) if keyed else axis_symbol(axis))
            field.show_value(each, None if pointer.probe is None else pointer.probe[axis])
        # What a selection or a probe brings comes before what the menus also have.
        crowded = not self._compact and (selected > 0 or probing)
        self._count.setHidden(self._compact or width < look.px(480))
        self._history.setHidden(self._compact or (crowded and width < look.px(520)))
        self._looking.setHidden(crowded and width < look.px(430))
        roomy = not self._compact and width > look.px(790 if selected or probing else 520)
        style = Qt.ToolButtonStyle
        for tool in self._tools:
            tool.setToolButtonStyle(
                style.ToolButtonTextBesideIcon if roomy else style.ToolButtonIconOnly
            )
