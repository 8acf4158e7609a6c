"""Small pictures of pairs of columns, in a grid that scrolls."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QScrollArea, QSizePolicy, QWidget

from explorer.document.dataset import PointClass
from explorer.geometry.boundaries import regions_above
from explorer.geometry.cloud import some_of_each_class
from explorer.geometry.viewport import padded
from explorer.model.analysis.pairs import Pair
from explorer.model.arrays import Floats
from explorer.model.modes import REST
from explorer.model.numerals import counted, short
from explorer.ui.plots.legend import Entry, Legend
from explorer.ui.plots.markers import marker_of, paint_marker
from explorer.ui.style import theme
from explorer.ui.style.theme import SMALL, faded, mixed
from explorer.ui.widgets.controls import described
from explorer.ui.widgets.faults import reporting_faults
from explorer.ui.widgets.layout import with_role

MOST_TILES = 60
_MOST_DOTS, _LEAST_OF_A_CLASS = 200, 12
_CELLS, _GAP = 36, 6
_Align = Qt.AlignmentFlag


class Thumbnail:
    """A pair's points and its model's regions, in a square from 0 to 1 with y running down."""

    def __init__(self, pair: Pair) -> None:
        self.pair = pair
        sample, random = pair.sample, np.random.default_rng(0)
        categories = np.array([bool(each.levels) for each in sample.predictors])
        rows = some_of_each_class(sample.labels, _MOST_DOTS, _LEAST_OF_A_CLASS)
        self.labels, points = sample.labels[rows], sample.points[rows]
        points = points + categories * random.uniform(-0.3, 0.3, points.shape)
        (left, right), (bottom, top) = (padded(x.min(), x.max(), 0.06) for x in points.T)
        self._corner, self._sides = np.array([left, top]), np.array([right - left, bottom - top])
        self.places = (points - self._corner) / self._sides

    @cached_property
    def regions(self) -> dict[int, list[Floats]]:
        """Where each class beats those before it. Painted in this order, they leave no gaps."""
        hypothesis, steps = self.pair.trial.hypothesis, np.linspace(0, 1, _CELLS)
        grid = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        scores = np.nan_to_num(hypothesis.scores(self._corner + grid * self._sides)).clip(-1e9, 1e9)
        if hypothesis.mode.two_sided:
            scores = np.concatenate([0 * scores, scores])
        regions = {}
        for k, label in enumerate(hypothesis.outputs):
            lead = (scores[k] - scores[:k].max(axis=0, initial=-2e9)).reshape(_CELLS, _CELLS)
            regions[label] = regions_above(steps, steps, lead, 0)
        return regions


class Tile(QAbstractButton):
    """It is `current` while its pair is on the canvas."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.picture: Thumbnail | None = None
        self.current = False
        self._rank = 0
        self._classes: Sequence[PointClass] = ()
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def show_pair(
        self, rank: int, pair: Pair, classes: Sequence[PointClass], current: bool
    ) -> None:
        same = self.picture is not None and self.picture.pair is pair
        if same and (classes, current) == (self._classes, self.current):
            return
        self.picture = self.picture if same else Thumbnail(pair)
        self._rank, self._classes, self.current = rank, classes, current
        across, up = (short(each.name, 60) for each in pair.sample.predictors)
        tip = (
            f"{across} across, and {up} up\nCross-validated cost {pair.trial.validation:.4f} "
            f"± {pair.trial.error:.4f}, on {counted(pair.sample.count(), 'point')}"
        )
        described(self, f"{across} and {up}", tip)
        self.update()

    @reporting_faults
    def paintEvent(self, event: QPaintEvent) -> None:
        if (picture := self.picture) is None:
            return
        look, line = theme.current(), theme.current().px(15)
        box = QRectF(self.rect()).adjusted(line + 1, 1, -1, -line - 1)
        corner, sides = np.array([box.left(), box.top()]), np.array([box.width(), box.height()])
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for label, rings in picture.regions.items():
                if rings:
                    joined = np.concatenate([np.arange(len(r), 0, -1) > 1 for r in rings])
                    path = pg.arrayToQPath(*(corner + np.concatenate(rings) * sides).T, joined)
                    colour = look.muted if label == REST else look.colour_of(self._classes[label])
                    painter.fillPath(path, QColor(mixed(look.paper, colour, 0.2)))
            size = min(3 + box.width() / 110, 8)
            markers = [marker_of(each, size) for each in self._classes]
            pixels = (corner + picture.places * sides).tolist()
            for label, (x, y) in zip(picture.labels.tolist(), pixels, strict=True):
                paint_marker(painter, markers[label], x, y)
            lit = self.underMouse() or self.hasFocus()
            edge = look.accent if self.current else look.ink if lit else look.border
            painter.setPen(QPen(QColor(edge), 2 if self.current else 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(box)
            self._write(painter, box, picture.pair)

    def _write(self, painter: QPainter, box: QRectF, pair: Pair) -> None:
        look, line = theme.current(), theme.current().px(15)
        painter.setFont(look.font(SMALL, bold=True))
        text = f"{self._rank}.  {pair.trial.validation:.3f}"
        width = painter.fontMetrics().horizontalAdvance(text) + 8
        plate = QRectF(box.right() - width - 2, box.top() + 2, width, line)
        painter.fillRect(plate, faded(look.paper, 0.85))
        painter.setPen(QColor(look.ink))
        painter.drawText(plate, _Align.AlignCenter, text)
        painter.setFont(look.font(SMALL))
        painter.setPen(QColor(look.muted))
        painter.translate(box.bottomLeft())
        for each, room, top in zip(
            pair.sample.predictors, (box.width(), box.height()), (1, -line - 1), strict=True
        ):
            name = short(each.name + f": {', '.join(each.levels)}" * bool(each.levels), 120)
            name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(room))
            painter.drawText(QRectF(0, top, room, line), _Align.AlignCenter, name)
            painter.rotate(-90)


class ClassKey(QWidget):
    """For a picture that leaves the window, and so the canvas's key."""

    def __init__(self) -> None:
        super().__init__()
        self._legend = Legend()

    def show_classes(self, classes: Sequence[PointClass]) -> None:
        self._legend.entries = [Entry(short(each.name, 24), marker_of(each, 8)) for each in classes]
        self.setFixedHeight(theme.current().px(18) * (1 + len(classes) // 7))

    @reporting_faults
    def paintEvent(self, event: QPaintEvent) -> None:
        self._legend.resize(self.width(), self.height())
        with QPainter(self) as painter:
            self._legend.paint(painter)


class Tiles(QScrollArea):
    """With `whole_only`, as in an export, it leaves out those that would have to be scrolled to."""

    def __init__(self, picked: Callable[[Pair], None]) -> None:
        super().__init__()
        self.tiles: list[Tile] = []
        self.whole_only = False
        self._picked, self._count, self._sheet = picked, 0, with_role(QWidget(), "paper")
        self.setWidget(self._sheet)
        self.setAccessibleName("Pairs of columns, the best first")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_pairs(
        self, pairs: Sequence[Pair], classes: Sequence[PointClass], current: set[int]
    ) -> None:
        """`current` has the columns that are on the canvas."""
        pairs = pairs[:MOST_TILES]
        while len(self.tiles) < len(pairs):
            self.tiles.append(tile := Tile(self._sheet))
            tile.clicked.connect(partial(self._pick, tile))
        for rank, (tile, pair) in enumerate(zip(self.tiles, pairs, strict=False), 1):
            tile.show_pair(rank, pair, classes, set(pair.columns) == current)
        if len(pairs) != self._count:
            self._count = len(pairs)
            self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _pick(self, tile: Tile, *_: object) -> None:
        if tile.picture:
            self._picked(tile.picture.pair)

    def _arrange(self) -> None:
        look, tall = theme.current(), max(self.height(), 60)
        room = self.width() - 12 * (not self.whole_only)  # less a scroll bar, needed or not
        across = max(1, min(room // look.px(140 + room / 30), self._count))
        width = room // across
        height = min(round(0.85 * width), tall)
        if self.whole_only:
            height = min(tall // round(tall / height), width)
        shown = min(self._count, across * (tall // height)) if self.whole_only else self._count
        for k, tile in enumerate(self.tiles):
            tile.setGeometry(k % across * width, k // across * height, width - _GAP, height - _GAP)
            tile.setVisible(k < shown)
        self._sheet.resize(self.width(), max(-(-shown // across) * height, self.height()))
