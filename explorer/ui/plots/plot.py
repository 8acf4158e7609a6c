"""What every plot is: pyqtgraph's axes around a view box, whose items a subclass sets."""

import html
from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, Qt
from PySide6.QtGui import (
    QFontMetricsF,
    QMouseEvent,
    QPaintEvent,
    QPen,
    QShowEvent,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene, QGraphicsView, QSizePolicy

from explorer.geometry.ticks import Ticks, linear_ticks
from explorer.geometry.viewport import Bounds, Viewport
from explorer.model.arrays import Floats
from explorer.model.numerals import number
from explorer.ui.plots.layer import Layer, Medium
from explorer.ui.plots.legend import Entry, Legend
from explorer.ui.plots.navigation import navigated, navigates
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.style.theme import BODY, SMALL, faded
from explorer.ui.widgets.faults import reporting_faults

TickRule = Callable[[float, float, float], Ticks]
_MARGIN, _FOOT, _ROOMY = 12, 33, 260


class _UprightAxis(pg.AxisItem):  # type: ignore[misc]
    """A title that is longer than the axis runs into the free corner below, not over the key."""

    def resizeEvent(self, event: object = None) -> None:
        super().resizeEvent(event)
        if title := self.label:
            title.setY(max(title.y(), title.boundingRect().width()))


class Plot(pg.GraphicsView):  # type: ignore[misc]
    """A subclass sets its axes in `prepare`, and its items in `draw`. A hidden plot does neither.

    One that is `navigable` hears in `look_at` where the user wants to look.
    """

    left_width = 56
    wide_legend = True
    navigable = False

    def __init__(self, state: State, name: str) -> None:
        super().__init__()
        self.state = state
        self.bounds: Bounds = (0.0, 1.0, 0.0, 1.0)
        self.ticks = [Ticks((), ()), Ticks((), ())]
        self._axes_shown: tuple[object, ...] = ()
        self._legend_shown: tuple[object, ...] = ()
        self._marks: list[object] = [None, None]
        self._theme: theme.Theme | None = None
        self._export: tuple[float, bool] | None = None
        self.setAccessibleName(name)
        self.setMinimumSize(140, 110)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        # Left to the scene, a repaint would come one turn of the event loop after the beat.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)

        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.field = pg.ViewBox(enableMouse=False, enableMenu=False, invertY=True, defaultPadding=0)
        self.legend, self.layer = Legend(), Layer()
        self.field.addItem(self.layer.group, ignoreBounds=True)
        self._stale = True
        self._medium: Medium | None = None
        self.axes = [pg.AxisItem("bottom"), _UprightAxis("left")]
        for axis in self.axes:
            axis.setTicks([[], []])
        grid = pg.GraphicsLayout()
        grid.setContentsMargins(4, 2, _MARGIN, 2)
        grid.setSpacing(0)
        grid.addItem(self.legend, 0, int(not self.wide_legend), colspan=1 + self.wide_legend)
        grid.addItem(self.axes[1], 1, 0)
        grid.addItem(self.field, 1, 1)
        grid.addItem(self.axes[0], 2, 1)
        self.setCentralItem(grid)
        for item in (self.legend, *self.axes):
            item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self.field.geometryChanged.connect(self._fit_field)

    def prepare(self) -> None:
        """Call `set_axes` and `set_legend`."""

    def draw(self, layer: Layer) -> None:
        raise NotImplementedError

    def look_at(self, bounds: Bounds) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        if self.isVisible():
            if self._theme is not theme.current():
                self._dress()
            self.prepare()
            self.redraw()

    def redraw(self) -> None:
        """`draw` is called before the next paint, once however often this is."""
        self._stale = True
        self._update(self.field.geometry().toAlignedRect())

    @property
    def view(self) -> Viewport:
        return Viewport(*self.bounds, max(self.field.width(), 1.0), max(self.field.height(), 1.0))

    @property
    def squeezed(self) -> bool:
        """Whether it is too low to repeat what the canvas's key says."""
        return not self._export and self.height() < theme.current().px(_ROOMY)

    def set_axes(
        self,
        bounds: Bounds,
        titles: tuple[str, str],
        rules: tuple[TickRule, TickRule] = (linear_ticks, linear_ticks),
    ) -> None:
        self.bounds = bounds
        view, look = self.view, theme.current()
        if (view, titles, rules) == self._axes_shown:
            return
        self._axes_shown = (view, titles, rules)
        self._stale = True
        self._update(self.rect())
        room = view.width / look.px(52), view.height / look.px(26 + view.height / 20)
        for i, axis in enumerate(self.axes):
            low, high = bounds[2 * i : 2 * i + 2]
            ticks = self.ticks[i] = rules[i](low, high, room[i])
            shares = [(value - low) / (high - low) for value in ticks.values]
            marks = list(zip(shares, ticks.labels, strict=True))
            if not i and marks:  # the last label may hang over the widget's edge
                overhang = QFontMetricsF(look.font(SMALL)).horizontalAdvance(marks[-1][1]) / 2
                spare = (1 - shares[-1]) * view.width + _MARGIN - 4
                marks = marks[:-1] if spare < overhang else marks
            if marks != self._marks[i]:  # or the axis would be painted afresh
                self._marks[i] = marks
                axis.setTicks([marks, []])
            length = view.height + look.px(_FOOT - 8) if i else view.width + 2 * _MARGIN
            title = html.escape(fitted_title(titles[i], ticks.offset, length))
            if axis.labelText != title:
                axis.setLabel(title, color=look.muted)
                axis.resizeEvent()  # centres the new title

    def set_legend(self, entries: Sequence[Entry], rows: int = 1) -> None:
        """It takes as many `rows` as it needs, up to that number. An export's has no limit."""
        wanted = (list(entries), rows, self.legend.width(), self._theme, self._export)
        if wanted == self._legend_shown:
            return
        self._legend_shown = wanted
        if self._export:
            rows = self.legend.rows_for(entries)
        elif rows > 1:
            rows = min(rows, self.legend.rows_for(entries))
        height = theme.current().px(18) * rows + (3 if rows else 8)
        if height != self.legend.maximumHeight():
            self.legend.setFixedHeight(height)
        if entries != self.legend.entries:
            self.legend.entries = entries
            self.legend.update()
            self._update(self.rect())

    def draw_grid(self, layer: Layer) -> None:
        layer.part("grid", tuple(self.ticks), self._draw_grid)

    def prepare_export(self, ratio: float, vector: bool) -> None:
        """Paint for a file from now on: at this pixel ratio, or as shapes."""
        self._export = ratio, vector
        for item in (self.legend, *self.axes):
            item.setCacheMode(QGraphicsItem.CacheMode.NoCache)

    def pixel_of(self, event: QSinglePointEvent) -> Floats:
        position = event.position() - self.field.scenePos()
        return np.array([position.x(), position.y()])

    def position_of(self, place: Sequence[float] | Floats) -> QPointF:
        """Where a place in the data's units lies on this widget."""
        x, y = self.view.to_pixels(place)
        position: QPointF = QPointF(x, y) + self.field.scenePos()
        return position

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    @reporting_faults
    def paintEvent(self, event: QPaintEvent) -> None:
        ratio, vector = self._export or (self.devicePixelRatioF(), False)
        medium = Medium(self.view, theme.current(), ratio, self._export is not None, vector)
        if self._stale or medium != self._medium:
            self._stale, self._medium = False, medium
            self.layer.redraw(medium, self.draw)
        super().paintEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Plots that take the mouse override these. The scene has no use for it."""

    mouseMoveEvent = mouseReleaseEvent = mousePressEvent

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if self.navigable and navigates(event):
            self.look_at(navigated(self.view, event, self.pixel_of(event)))
            event.accept()
            return True
        handled: bool = super().viewportEvent(event)
        return handled

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _fit_field(self) -> None:
        view = self.view
        self.field.setRange(xRange=(0, view.width), yRange=(0, view.height))
        self.refresh()

    def _update(self, area: QRect) -> None:
        if self._export is None:  # an export is painted when it is asked for
            self.viewport().update(area)

    def _dress(self) -> None:
        look = self._theme = theme.current()
        self.setBackground(look.paper)
        self.field.setBorder(look.border)
        self.legend.update()
        for axis in self.axes:
            axis.enableAutoSIPrefix(False)
            axis.setPen(QPen(Qt.PenStyle.NoPen))
            axis.setTextPen(look.muted)
            axis.setStyle(
                tickFont=look.font(SMALL),
                tickLength=0,
                tickAlpha=0,
                tickTextOffset=5,
                hideOverlappingLabels=False,
                textFillLimits=[(0, 10.0)],
            )
            axis.label.setFont(look.font(BODY))
            axis.labelText = None
        # Fixed, so that the field never shifts under the pointer as its labels change.
        self.axes[0].setHeight(look.px(_FOOT))
        self.axes[1].setWidth(look.px(self.left_width))
        self._axes_shown = ()
        self.set_legend([])

    def _draw_grid(self, layer: Layer) -> None:
        view = layer.view
        # Through the middle of a row of pixels, a line is sharp.
        xs = np.floor(view.across(np.array(self.ticks[0].values))) + 0.5
        ys = np.floor(view.down(np.array(self.ticks[1].values))) + 0.5
        ends = [(x, 0, x, view.height) for x in xs] + [(0, y, view.width, y) for y in ys]
        pixels = np.reshape(ends, (-1, 2))
        joined = np.arange(len(pixels)) % 2 == 0
        layer.pixel_lines(pixels, joined, faded(layer.theme.ink, 0.06), 1)


def fitted_title(name: str, offset: float, length: float) -> str:
    """The name gives way, since the ticks would be misread without their offset."""
    shift = f" {'−' if offset > 0 else '+'} {number(abs(offset), 15)}" if offset else ""
    look = theme.current()
    metrics = QFontMetricsF(look.font(BODY))
    room = max(length - metrics.horizontalAdvance(shift), look.px(40))
    return metrics.elidedText(name, Qt.TextElideMode.ElideRight, room) + shift
