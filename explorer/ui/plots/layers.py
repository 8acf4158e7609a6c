"""Layers that are painted into an image, so that a frame only has to copy them."""

from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QImage, QPainter

from explorer.ui.deferred import Deferred
from explorer.ui.plots.sketch import Sketch
from explorer.ui.plots.viewport import Viewport
from explorer.ui.state import State

Pause = Callable[[], None]


class Backdrop:
    """It is painted again when its key, the view or the theme changes."""

    def __init__(self) -> None:
        self._key: object = None
        self._image = QImage()

    def draw(self, sketch: Sketch, key: object, paint: Callable[[Sketch], None]) -> None:
        if sketch.vector:
            paint(sketch)
            return
        view, ratio = sketch.view, sketch.ratio
        if self._key != (key, view, ratio, sketch.theme):
            self._key, self._image = (key, view, ratio, sketch.theme), _painted(view, ratio, paint)
        sketch.cover(self._image)


class SlowLayer:
    """The same, but painted on a thread. It can have lines, fills and text, but no markers."""

    def __init__(self, owner: QObject, state: State, changed: Callable[[], None]) -> None:
        self._images: Deferred[tuple[Viewport, QImage]] = Deferred(owner, state, changed)

    def draw(
        self, sketch: Sketch, key: object, paint: Callable[[Sketch, Pause], None], family: object
    ) -> None:
        """`paint` should call its `pause` often. `family` is as for `Deferred.get`."""
        if sketch.vector:
            paint(sketch, lambda: None)
            return
        view, ratio, pause = sketch.view, sketch.ratio, self._images.pause

        def job() -> Iterator[tuple[Viewport, QImage]]:
            yield view, _painted(view, ratio, lambda layer: paint(layer, pause))

        if found := self._images.get((key, view, ratio, sketch.theme), job, family=(family, ratio)):
            if found[0] == view:
                sketch.cover(found[1])
            else:
                sketch.image(found[1], found[0].bounds)


class Same:
    """Makes a key of an array: equal only to another `Same` of that very array."""

    def __init__(self, value: object) -> None:
        self._value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other._value is self._value


def _painted(view: Viewport, ratio: float, paint: Callable[[Sketch], None]) -> QImage:
    image = QImage(*view.device_size(ratio), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.scale(ratio, ratio)
        paint(Sketch(painter, view, ratio, vector=False))
    return image
