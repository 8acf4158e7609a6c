"""pyqtgraph's items, set up for data that is in pixels and changes on every frame."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QFont, QImage, QPainter, QPainterPath, QPen, QTransform

from explorer.model.arrays import Floats, Integers, Mask
from explorer.ui.plots.markers import Marker, brush_of, outline, pen_of
from explorer.ui.widgets.faults import reporting_faults

# Past this many pictures of markers, pyqtgraph would move those that it has.
_MOST_STYLES = 1000
_Format, _SMOOTHLY = QImage.Format, Qt.TransformationMode.SmoothTransformation


class InField:
    """An item that may reach anywhere in the field, which saves measuring its data each frame."""

    field = QRectF()

    def boundingRect(self) -> QRectF:
        return self.field


class Curve(InField, pg.PlotCurveItem):  # type: ignore[misc]
    def show_lines(self, pixels: Floats, connect: Any, pen: QPen, segments: bool) -> None:
        """Separate `segments` are painted many times as fast as one long, antialiased path."""
        self.setSegmentedLineMode("on" if segments else "off")
        self._set(pixels, connect, pen=pen, fillLevel=None, antialias=True)

    def show_region(self, pixels: Floats, connect: Any, brush: QBrush) -> None:
        self._set(pixels, connect, pen=None, fillLevel="enclosed", brush=brush, antialias=False)

    def _set(self, pixels: Floats, connect: Any, **style: Any) -> None:
        self.setData(pixels[:, 0], pixels[:, 1], connect=connect, skipFiniteCheck=True, **style)


class Scatter(InField, pg.ScatterPlotItem):  # type: ignore[misc]
    data: np.ndarray

    def __init__(self) -> None:
        super().__init__(antialias=True)
        self._rows: dict[Marker, int] = {}
        self._styled, self._ratio = self.data, 0.0

    def show_markers(
        self, pixels: Floats, markers: Sequence[Marker], choices: Integers, scale: float
    ) -> None:
        """Point i gets markers[choices[i]]. An export is `scale` times the size of the layout."""
        ratio = self.fragmentAtlas.devicePixelRatio()
        if ratio != self._ratio or not all(map(self._rows.__contains__, markers)):
            self._learn(markers, ratio)
        # `setData` looks up each point's style in Python. Copying styled rows is far quicker.
        self.data = self._styled[np.take([self._rows[marker] for marker in markers], choices)]
        self.data["x"], self.data["y"] = pixels.T
        if scale:
            self.setExportMode(True, {"resolutionScale": 1.0})
        self.invalidate()

    def _learn(self, markers: Sequence[Marker], ratio: float) -> None:
        """Add a styled row for each marker that has none."""
        if ratio != self._ratio or len(self._rows) + len(markers) > _MOST_STYLES:
            self.fragmentAtlas.clear()
            self._rows, self._styled, self._ratio = {}, self._styled[:0], ratio
        new = [marker for marker in dict.fromkeys(markers) if marker not in self._rows]
        symbol, size, pen, brush = map(list, zip(*map(_spot_style, new), strict=True))
        self.setData(pos=np.zeros((len(new), 2)), symbol=symbol, size=size, pen=pen, brush=brush)
        self._rows |= {marker: row for row, marker in enumerate(new, len(self._styled))}
        self._styled = np.concatenate([self._styled, self.data])

    def _maskAt(self, _: object) -> Mask:
        """Which points to paint. pyqtgraph's own would measure the size of a pixel each time."""
        x, y, reach = self.data["x"], self.data["y"], self.data["size"] / 2
        near: Mask = (x > -reach) & (x < self.field.width() + reach)
        near &= (y > -reach) & (y < self.field.height() + reach)
        return near


class Picture(pg.ImageItem):  # type: ignore[misc]
    def show_pixels(
        self,
        pixels: np.ndarray,
        table: np.ndarray | None,
        rect: QRectF,
        size: QSize | None = None,
        compact: bool = False,
    ) -> None:
        """Opaque RGBA bytes (h, w, 4), or bytes (h, w) and a `table` of RGBA bytes.

        They are enlarged smoothly to `size`, and from there in blocks. A painter's own smoothing
        takes several times as long, and would be done again for each paint. A `compact` picture
        keeps its one byte for each pixel, as suits an SVG.
        """
        self._size, self._compact = size, compact
        self.setImage(pixels, autoLevels=False, lut=table, axisOrder="row-major")
        self.setRect(rect)

    def render(self) -> None:
        """In a format that Qt paints directly. pyqtgraph's own would be converted on each paint."""
        kind = _Format.Format_RGBX8888 if self.lut is None else _Format.Format_Indexed8
        image = pg.functions.ndarray_to_qimage(np.ascontiguousarray(self.image), kind)
        if self.lut is not None:
            image.setColorTable(self.lut.take([3, 0, 1, 2], axis=1).view(">u4").ravel().tolist())
        if not self._compact:
            clear = image.hasAlphaChannel()
            direct = _Format.Format_ARGB32_Premultiplied if clear else _Format.Format_RGB32
            image = image.convertToFormat(direct)
        self.qimage = image.scaled(self._size, mode=_SMOOTHLY) if self._size else image
        self._renderRequired = self._unrenderable = False

    @reporting_faults
    def paint(self, painter: QPainter, *rest: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        super().paint(painter, *rest)


class Caption(InField, pg.GraphicsObject):  # type: ignore[misc]
    """Words and the plates behind them."""

    def show_words(self, write: Callable[[QPainter], None], font: QFont) -> None:
        self._write, self._font = write, font
        self.update()

    @reporting_faults
    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self._font)
        self._write(painter)


@lru_cache(maxsize=4096)
def _spot_style(marker: Marker) -> tuple[QPainterPath, int, QPen, QBrush]:
    """pyqtgraph scales a symbol of side 1 by its size. Odd sizes keep markers concentric."""
    side = 2 * math.ceil(0.76 * marker.size + marker.edge_width / 2) + 1
    pen = pen_of(marker)
    pen.setWidthF(marker.edge_width / side)
    symbol = QTransform.fromScale(1 / side, 1 / side).map(outline(marker))
    return symbol, side, pen if marker.edge_width else QPen(Qt.PenStyle.NoPen), brush_of(marker)
