"""Zooming and panning a plot: with a wheel, a pinch, or two fingers."""

from typing import TypeGuard

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QInputDevice, QNativeGestureEvent, QWheelEvent

from explorer.geometry.viewport import Bounds, Viewport, panned, zoomed
from explorer.model.arrays import Floats

_ZOOM_PER_ANGLE = 1.0015
_PIXELS_PER_ANGLE = 0.5


def navigates(event: QEvent) -> TypeGuard[QWheelEvent | QNativeGestureEvent]:
    if isinstance(event, QNativeGestureEvent):
        return event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
    return isinstance(event, QWheelEvent)


def navigated(view: Viewport, event: QWheelEvent | QNativeGestureEvent, pixel: Floats) -> Bounds:
    """The bounds after an event at that pixel."""
    if isinstance(event, QNativeGestureEvent):
        return zoomed(view, max(1 + event.value(), 0.1), pixel)
    angle = event.angleDelta()
    two_fingers = (
        event.phase() != Qt.ScrollPhase.NoScrollPhase
        or event.deviceType() == QInputDevice.DeviceType.TouchPad
        or angle.x() != 0
    )
    # Windows reports a pinch as the wheel with Ctrl.
    if two_fingers and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
        move = angle * _PIXELS_PER_ANGLE if event.pixelDelta().isNull() else event.pixelDelta()
        return panned(view, np.array([move.x(), move.y()], dtype=float))
    return zoomed(view, _ZOOM_PER_ANGLE ** angle.y(), pixel)
