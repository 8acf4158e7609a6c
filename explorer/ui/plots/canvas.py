"""The canvas: the scene, with the mouse to edit it."""

import numpy as np
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QMouseEvent

from explorer.document import edits
from explorer.geometry.boundaries import curve_heights
from explorer.geometry.levels import curve_height
from explorer.geometry.slice import SlicedModel
from explorer.geometry.viewport import zoomed
from explorer.model.arrays import Floats, Integers
from explorer.ui.plots import gestures
from explorer.ui.plots.gestures import BRUSH_RADIUS, REACH, Gesture
from explorer.ui.plots.hover_card import draw_card, point_heading
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.markers import CIRCLE, Marker, dot, hover_mark
from explorer.ui.plots.scene import Scene
from explorer.ui.state.pointer import NOTHING
from explorer.ui.state.state import State

_Button = Qt.MouseButton
_REPEAT_MS = 60


class Canvas(Scene):
    navigable = True

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleDescription("The points and the boundary. The Points view lists them.")
        self._gesture: Gesture | None = None
        self._button = _Button.NoButton
        self._pixel: Floats | None = None
        self._repeat = QTimer(self, interval=_REPEAT_MS)
        self._repeat.timeout.connect(self._hold)
        state.pointer.moved.connect(self.redraw)
        state.pointer.tool_changed.connect(self.redraw)
        for signal in (state.released, state.opened, state.history.indexChanged):
            signal.connect(self._drop_gesture)

    def zoom(self, factor: float) -> None:
        """Magnify about the middle."""
        view = self.view
        self.look_at(zoomed(view, factor, np.array([view.width, view.height]) / 2))

    def draw(self, layer: Layer) -> None:
        super().draw(layer)
        state, pointer, document = self.state, self.state.pointer, self.state.document
        hovered = NOTHING if pointer.hovered is None else np.array([pointer.hovered])
        rows = document.dataset.rows_of(hovered)
        if len(rows):
            cloud = self.cloud()
            pixels = cloud.pixels(np.flatnonzero(cloud.rows == rows[0]))
            self._points_for(layer).mark(layer, pixels, hover_mark)
        if pointer.probe is not None:
            self._draw_probe(layer, pointer.probe)
        if self._gesture and self._gesture.dragged:
            self._gesture.draw(layer)
        if self._pixel is None:
            return
        if pointer.tool in ("spray", "erase"):
            radius = BRUSH_RADIUS if pointer.tool == "spray" else BRUSH_RADIUS / 1.5
            layer.stamp(self._pixel[None], [Marker(CIRCLE, 2 * radius, None, layer.theme.muted)])
        elif pointer.place is not None and self._gesture is None:
            if len(rows) and np.array_equal(pointer.place, document.dataset.points[rows[0]]):
                heading = point_heading(document.dataset, rows[0], self.cloud().counts_at(rows[0]))
                draw_card(layer, state, pointer.place, self._pixel, heading, rows[0])
            elif pointer.probe is None or not np.array_equal(pointer.place, pointer.probe):
                draw_card(layer, state, pointer.place, self._pixel)

    def _draw_probe(self, layer: Layer, probe: Floats) -> None:
        """With one axis it rides on the curve, or on the highest of several."""
        glide, shown = self.state.glide, self.state.slice
        spot = np.array([*probe.take(shown.axes), 0.5][:2])
        if glide and shown.has_curves:
            chances = curve_heights(SlicedModel(glide.hypothesis, shown), spot[:1], spot[1:])
            spot[1] = curve_height(shown, spot[1], chances.max())
        layer.upright(spot[0], layer.theme.muted)
        layer.level(spot[1], layer.theme.muted)
        layer.markers(spot, dot(layer.theme.ink, 8))
        pixel = layer.view.to_pixels(spot)
        if layer.view.contains(pixel):
            draw_card(layer, self.state, probe, pixel)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pixel = self.pixel_of(event)
        if self._gesture or not self.view.contains(pixel):
            return
        self.setFocus()
        self.state.release()
        # Equal units widen the view. Points placed in that margin must be in every export too.
        self.state.bounds = self.view.bounds
        self._button = event.button()
        self._gesture = self._gesture_for(pixel, self._numbers_at(pixel), event)
        self.navigable = False
        if self._gesture.repeats:
            self._repeat.start()
            self._hold()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = self.pixel_of(event)
        self._pixel = pixel if self.view.contains(pixel) else None
        if self._gesture:
            self._gesture.move(pixel)
            self.redraw()
        else:
            self._hover()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        gesture = self._gesture
        if gesture is None or event.button() != self._button:
            return
        self._drop_gesture()
        if gesture.dragged:
            self.state.release()
        elif event.button() in (_Button.LeftButton, _Button.RightButton):
            self._click(event, gesture.origin)
        self._hover()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """On a point, it also moves the slice through that point."""
        state, numbers = self.state, self._numbers_at(self.pixel_of(event))
        if len(numbers) and state.pointer.tool not in ("spray", "erase"):
            state.hold_at(state.document.dataset.rows_of(numbers)[0])
        super().mouseDoubleClickEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._pixel = None
        self._hover()

    def _gesture_for(self, pixel: Floats, numbers: Integers, event: QMouseEvent | None) -> Gesture:
        """What a press on those points begins. With no event, what a plain press would."""
        pointer, frame = self.state.pointer, self.state.frame
        button = event.button() if event else _Button.LeftButton
        if button not in (_Button.LeftButton, _Button.RightButton):
            return gestures.Pan(self, pixel)
        match pointer.tool:
            case "spray":
                return gestures.Spray(self, pixel, self._label_for(button))
            case "erase":
                return gestures.Erase(self, pixel)
            case "probe":
                return gestures.Probe(self, pixel)
        if event and _extends(event):
            return gestures.Select(self, pixel, extend=True)
        if len(numbers):
            group = pointer.selection if numbers[0] in pointer.selection else numbers
            return gestures.MovePoints(self, pixel, group)
        straight = frame and frame.hypothesis.features.degree == 1
        if (
            frame
            and straight
            and frame.hypothesis.mode.two_sided
            and not self.state.slice.has_categories
        ):
            drag = gestures.DragBoundary(self, pixel, frame.hypothesis)
            if drag.in_reach:
                return drag
        if pointer.tool == "move":
            return gestures.Select(self, pixel, extend=False)
        return gestures.Pan(self, pixel)

    def _click(self, event: QMouseEvent, pixel: Floats) -> None:
        pointer, numbers = self.state.pointer, self._numbers_at(pixel)
        points = self.points_at(pixel[None])
        if _extends(event):
            pointer.select(np.setxor1d(pointer.selection, numbers, assume_unique=True))
        elif pointer.tool == "add" and not len(numbers):
            label = self._label_for(event.button())
            pointer.select(NOTHING)
            self.state.edit("Add a point", lambda d: edits.add_points(d, points, label))
        elif pointer.tool == "probe":
            pointer.pin(None if len(numbers) else points[0])
            pointer.select(numbers)
        else:
            pointer.select(numbers)

    def _hover(self) -> None:
        pointer, pixel, data = self.state.pointer, self._pixel, self.state.document.dataset
        if pixel is None:
            pointer.hover(None, None)
            self.viewport().setCursor(Qt.CursorShape.ArrowCursor)
            return
        if len(numbers := self._numbers_at(pixel)):
            pointer.hover(data.points[data.rows_of(numbers)[0]], int(numbers[0]))
        else:
            pointer.hover(self.points_at(pixel[None])[0], None)
        self.viewport().setCursor(self._gesture_for(pixel, numbers, None).cursor)

    def _numbers_at(self, pixel: Floats) -> Integers:
        """The number of the nearest point within reach, if there is one."""
        cloud = self.cloud()
        return cloud.dataset.numbers[cloud.along(pixel, pixel, 3.0 if cloud.dense else REACH)[:1]]

    def _label_for(self, button: Qt.MouseButton) -> int:
        """The current class for the left button, and the next for the right."""
        following = button == _Button.RightButton
        return (self.state.pointer.label + following) % len(self.state.document.dataset.classes)

    def _hold(self) -> None:
        if self._gesture:
            self._gesture.move(self._gesture.pixel)

    def _drop_gesture(self) -> None:
        self._gesture, self.navigable = None, True
        self._repeat.stop()
        self.redraw()


def _extends(event: QMouseEvent) -> bool:
    return bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
