"""A translucent surface in a box, with points and lines, which the mouse and the keys turn."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent

from explorer.geometry.camera import Camera
from explorer.model.arrays import Floats
from explorer.training.frame import Frame
from explorer.ui.plots.box import Exhibit, draw_box, draw_contents
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.legend import Entry
from explorer.ui.state.state import State
from explorer.ui.views.view import FramePlot
from explorer.ui.widgets.controls import described

TURN, TILT = "surface.turn", "surface.tilt"
_LOWEST_TILT = 4
_Key = Qt.Key
_TURNS = {
    _Key.Key_Left: (5, 0),
    _Key.Key_Right: (-5, 0),
    _Key.Key_Up: (0, -5),
    _Key.Key_Down: (0, 5),
}


class ReliefPlot(FramePlot):
    """`exhibit` is asked for each picture. `rise` is how far it has come up from the floor."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "The picture in 3D")
        tip = "Drag to turn, or Tab here and use the arrows. Double-click to turn back"
        described(self, self.accessibleName(), tip)
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for axis in self.axes:
            axis.hide()
        self.exhibit: Callable[[Frame], Exhibit | None] = lambda _: None
        self.entries: Sequence[Entry] = ()
        self.runs: Sequence[Entry] = ()
        self.rise, self.usual_angles = 1.0, (0, 90)
        self._box: object = None
        self.grip: tuple[Floats, tuple[int, int]] | None = None

    @property
    def angles(self) -> tuple[int, int]:
        turn, tilt = map(self.state.option, (TURN, TILT), self.usual_angles)
        return turn % 360, min(max(tilt, _LOWEST_TILT), 90)

    def prepare_frame(self, frame: Frame) -> None:
        self.set_legend([*self.entries, *(() if self.squeezed else self.runs)], 2)

    @np.errstate(all="ignore")
    def draw_frame(self, layer: Layer, frame: Frame) -> None:
        look, size = layer.theme, np.array([layer.view.width, layer.view.height])
        self.field.setBorder(look.accent if self.hasFocus() else None)
        if shown := self.exhibit(frame):
            room = np.maximum(size - [look.px(76), look.px(38)], 20)
            depth = 1.0 if shown.titles[1] else 0.3
            camera = Camera(*self.angles, room, (look.px(52), look.px(8)), depth, self.rise)
            key = (shown.bounds, shown.titles, shown.floor, shown.span, self.angles, self.rise)
            still, self._box = key == self._box, key
            layer.part(("box", still), key, partial(draw_box, shown, camera), cached=still)
            draw_contents(shown, camera, layer)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.grip = self.pixel_of(event), self.angles

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.grip:
            (across, down), (turn, tilt) = self.pixel_of(event) - self.grip[0], self.grip[1]
            self._turn_to(turn - round(across / 2), tilt + round(down / 2))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.grip = None
        self.state.options_changed.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        for name in (TURN, TILT):
            self.state.options.pop(name, None)

    def event(self, event: QEvent) -> bool:
        """The arrows are taken from the window's shortcuts, which would step the run."""
        if isinstance(event, QKeyEvent) and (move := _TURNS.get(_Key(event.key()))):
            if event.type() == QEvent.Type.KeyPress:
                self._turn_to(self.angles[0] + move[0], self.angles[1] + move[1])
                self.state.options_changed.emit()
            event.accept()
            return True
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.redraw()
        return bool(super().event(event))

    def _turn_to(self, turn: int, tilt: int) -> None:
        """Unannounced, so that no other plot is drawn again."""
        self.state.options.update({TURN: turn, TILT: tilt})
        self.redraw()
