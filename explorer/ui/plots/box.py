"""Draws a translucent surface, with points and lines, in a box with three scales."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QLinearGradient, QPainter, QPainterPath, QPen

from explorer.geometry.camera import CORNERS, Camera
from explorer.geometry.relief import Relief, segments
from explorer.geometry.ticks import Ticks, date_ticks, linear_ticks
from explorer.geometry.viewport import Bounds
from explorer.model.arrays import Floats, Integers
from explorer.model.numerals import short
from explorer.model.predictors import Predictor
from explorer.ui.plots.layer import Colour, Layer
from explorer.ui.plots.markers import Marker, paint_marker, sprites
from explorer.ui.plots.plot import fitted_title
from explorer.ui.style.theme import BODY, SMALL, faded, mixed

Paint = Callable[[QPainter], None]
_ROUND = CORNERS[[0, 1, 2, 3, 0]]


class Stroke(NamedTuple):
    """`ends` are segments (n, 2, 3) of spots, or dots (n, 1, 3)."""

    ends: Floats
    colour: Colour
    width: float = 1.0


@dataclass(frozen=True)
class Exhibit:
    """What is in the box. Without a second title, the floor is a narrow strip.

    colours  of each slab's part of the surface
    spots    those of the points, each drawn with the one of `markers` that `choices` names
    shadows  what is drawn on the floor
    cut      the one of the relief's levels that is drawn as a plane
    span     the heights of the floor and the top

    `floor` has the predictor on each of the floor's axes, if those are predictors.
    """

    relief: Relief
    bounds: Bounds
    titles: tuple[str, str, str]
    colours: Sequence[str]
    spots: Floats
    markers: Sequence[Marker]
    choices: Integers
    floor: Sequence[Predictor] = ()
    strokes: Sequence[Stroke] = ()
    shadows: Sequence[Stroke] = ()
    cut: float | None = None
    span: tuple[float, float] = (0.0, 1.0)


def draw_contents(shown: Exhibit, camera: Camera, layer: Layer) -> None:
    """As one item: an item for each part of each slab would take most of a frame."""
    relief, look, (low, high) = shown.relief, layer.theme, shown.span
    count = len(relief.levels) - 1

    def pixels(spots: Floats, raised: bool = True) -> Floats:
        heights = raised * (relief.heights(spots) - low) / (high - low)
        return camera.pixels(np.concatenate([spots[..., :2], heights[..., None]], axis=-1))

    def lines(stroke: Stroke, raised: bool = True) -> Paint:
        pen = _pen(*stroke[1:])
        if layer.exported:  # round ends are too slow for the screen
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        return partial(_paint_lines, pixels(stroke.ends, raised), pen)

    slabs: list[list[Paint]] = [[] for _ in range(count)]
    for k, polygon in relief.patches.polygons(pixels(relief.patches.spots)):
        slabs[k].append(partial(_paint_polygon, polygon, _lit(shown.colours[k])))
    rims = np.concatenate([relief.wires(2), *map(relief.contour, relief.levels[[0, -1]])])
    mesh = Stroke(np.concatenate([relief.wires(12), rims, rims]), faded(look.ink, 0.16))
    for stroke in (mesh, *shown.strokes):
        ends, slab = relief.split(stroke.ends)
        pieces, pen = pixels(ends), _pen(*stroke[1:])
        for k, (start, stop) in enumerate(pairwise(slab.searchsorted(range(count + 1)).tolist())):
            if start < stop:
                slabs[k].append(partial(_paint_lines, pieces[start:stop], pen))

    # The eye is above the floor, but it may be under a plane that slopes.
    turns = relief.slab_of(shown.spots)
    behind = count if shown.cut is None else int(relief.levels.searchsorted(shown.cut))
    if camera.eye[2] * (high - low) < camera.eye[:2] @ relief.plane[:2]:
        slabs, turns, behind = slabs[::-1], count - 1 - turns, count - behind
    # A marker waits for the next slab, which would cover half of it, but never passes the plane.
    turns = np.minimum(turns + 1, np.where(turns < behind, behind, count) - 1)
    centres = pixels(shown.spots)
    for turn in np.unique(turns).tolist():
        now = turns == turn
        slabs[turn].append(
            partial(_paint_markers, layer, tuple(shown.markers), shown.choices[now], centres[now])
        )
    if shown.cut is not None:
        rim = np.column_stack([_ROUND, [shown.cut] * 5])
        slabs[behind - 1] += [
            partial(_paint_polygon, pixels(rim), QBrush(faded(look.muted, 0.2))),
            lines(Stroke(segments(rim), look.muted)),
            lines(Stroke(relief.contour(shown.cut), look.ink, 2.2 * look.weight)),
        ]

    shadows = [lines(shadow, False) for shadow in shown.shadows]
    layer.words(partial(_paint_all, list(chain(shadows, *slabs))))


def _paint_all(parts: Sequence[Paint], painter: QPainter) -> None:
    for part in parts:
        part(painter)


@lru_cache(maxsize=1024)
def _lit(colour: str) -> QBrush:
    """Translucent, and lit from the left."""
    light = QLinearGradient(0, 0, 1, 0)
    light.setCoordinateMode(QLinearGradient.CoordinateMode.ObjectMode)
    for place, tint, share in ((0, colour, 0), (0.3, "#ffffff", 0.3), (1, "#000000", 0.2)):
        light.setColorAt(place, faded(mixed(colour, tint, share), 0.5))
    return QBrush(light)


def _pen(colour: Colour, width: float = 1.0) -> QPen:
    """Caps close the joints of a thick line, and would darken those of a faint one."""
    caps = Qt.PenCapStyle.SquareCap if width > 1 else Qt.PenCapStyle.FlatCap
    return QPen(QColor(colour), width, c=caps)


def _paint_markers(
    layer: Layer, markers: tuple[Marker, ...], choices: Integers, centres: Floats, painter: QPainter
) -> None:
    if layer.exported:
        for choice, centre in zip(choices.tolist(), centres.tolist(), strict=True):
            paint_marker(painter, markers[choice], *centre)
        return
    picture = sprites(markers, layer.ratio)
    side, scale = picture.height(), 1 / layer.ratio
    fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
    fragments.resize(len(centres))
    # Each has its centre, a rectangle of the picture, two scales, a rotation and an opacity.
    fields = fragments.ndarray()
    fields[:, :2], fields[:, 2] = centres, choices * side
    fields[:, 3:] = 0, side, side, scale, scale, 0, 1
    painter.drawPixmapFragments(*fragments.drawargs(), picture)  # type: ignore[call-arg]


def _paint_polygon(vertices: Floats, brush: QBrush, painter: QPainter) -> None:
    """Without antialiasing, neighbours meet with no seam."""
    polygon = pg.functions.create_qpolygonf(len(vertices))
    pg.functions.ndarray_from_qpolygonf(polygon)[:] = vertices
    path = QPainterPath()  # `drawPolygon` would copy each vertex through Python
    path.addPolygon(polygon)
    path.setFillRule(Qt.FillRule.WindingFill)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.fillPath(path, brush)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _paint_lines(ends: Floats, pen: QPen, painter: QPainter) -> None:
    painter.setPen(pen)
    if ends.shape[1] == 1:
        painter.drawPointsNp(*ends[:, 0].T.copy())
        return
    lines = PrimitiveArray(QLineF, 4)
    lines.resize(len(ends))
    lines.ndarray()[:] = ends.reshape(-1, 4)
    painter.drawLines(*lines.drawargs())


def draw_box(shown: Exhibit, camera: Camera, layer: Layer) -> None:
    """The floor, the two far walls and the three scales."""
    look, (a, b) = layer.theme, camera.near_corner()
    left, right = sorted([(a, -b), (-a, b)], key=lambda corner: camera.pixels([*corner, 0])[0])
    floor = camera.pixels(np.column_stack([_ROUND, [0] * 5]))
    parts = [partial(_paint_polygon, floor, QBrush(faded(look.muted, 0.07)))]
    edges = np.array([[[-1, b, 0], [1, b, 0]], [[a, -1, 0], [a, 1, 0]], [[*left, 0], [*left, 1]]])
    ranges = shown.bounds[:2], shown.bounds[2:], shown.span
    grid = [segments(floor)]
    for axis, title in enumerate(shown.titles):
        (start, end), (low, high) = edges[axis], ranges[axis]
        ends = camera.pixels([start, end])
        length = math.dist(*ends)
        if not title or length < look.px(30):
            continue
        most = min(max(length / look.px(36), 5), length / look.px(16), 8)
        ticks = linear_ticks(low, high, most)
        predictor = shown.floor[axis] if axis < len(shown.floor) else Predictor(title)
        if predictor.date:
            ticks = date_ticks(low, high, length / look.px(50))
        elif names := predictor.levels:
            values = range(max(math.ceil(low), 0), min(math.floor(high) + 1, len(names)))
            values = values[:: math.ceil(len(values) / most) or 1]
            ticks = Ticks(tuple(values), tuple(short(names[k], 10) for k in values))
        elif axis < 2:  # these numbers stand side by side
            widest = look.px(7 * max(map(len, ticks.labels), default=1))
            ticks = linear_ticks(low, high, min(most, length / widest))
        places = start + np.outer((np.array(ticks.values) - low) / (high - low), end - start)
        ruled = np.repeat(places[:, None], 3, axis=1)
        if axis == 2:
            ruled[:, 1:, :2] = (-a, -b), right
        else:
            ruled[:, 1:, 1 - axis] *= -1
            ruled[:, 2, 2] = 1
        grid.append(segments(camera.pixels(ruled)))
        along = (ends[1] - ends[0]) / length
        out = np.array([along[1], -along[0]])
        out *= 1 if axis == 2 or out @ (ends[0] - floor[:4].mean(axis=0)) > 0 else -1
        parts.append(partial(_paint_scale, layer, ends, out, camera.pixels(places), ticks, title))
    parts.append(partial(_paint_lines, np.concatenate(grid), _pen(faded(look.ink, 0.1))))
    parts.append(partial(_paint_lines, camera.pixels(edges), _pen(faded(look.muted, 0.7))))
    layer.words(partial(_paint_all, parts))


def _paint_scale(
    layer: Layer,
    ends: Floats,
    out: Floats,
    marks: Floats,
    ticks: Ticks,
    title: str,
    painter: QPainter,
) -> None:
    """The numbers and the title of one edge, on the side of it that `out` points to."""
    look, centred = layer.theme, Qt.AlignmentFlag.AlignCenter
    painter.setPen(QColor(look.muted))
    painter.setFont(look.font(SMALL))
    metrics, (across, down) = painter.fontMetrics(), out.tolist()
    reach, corner = 0.0, max(ends.tolist(), key=lambda end: end[1])
    for (x, y), text in zip(marks.tolist(), ticks.labels, strict=True):
        if down > 0.1 and math.dist((x, y), corner) < look.px(9):
            continue  # at the near corner it would run into the other scale
        half = abs(across) * metrics.horizontalAdvance(text) / 2 + abs(down) * look.px(5)
        x, y = x + across * (half + 5), y + down * (half + 5)
        painter.drawText(QRectF(x - 50, y - 20, 100, 40), centred, text)
        reach = max(reach, 2 * half)
    painter.setFont(look.font(BODY))
    room = max(math.dist(*ends), look.px(120))
    middle = ends.mean(axis=0) + out * (reach + look.px(15))
    painter.save()
    painter.translate(*middle.clip(look.px(7), np.array(layer.view[4:]) - look.px(7)))
    # Along the edge and never upside down. An upright title reads upwards.
    if len(title) > 3 or ticks.offset:
        painter.rotate((math.degrees(math.atan2(across, -down)) + 90.01) % 180 - 90.01)
    title = fitted_title(title, ticks.offset, room)
    painter.drawText(QRectF(-room, -20, 2 * room, 40), centred, title)
    painter.restore()
