"""The three pictures in 3D: the probability surface, the lift and the cost bowl."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.geometry.camera import CORNERS
from explorer.geometry.cloud import some_of_each_class
from explorer.geometry.relief import GRID, Relief, in_square, segments
from explorer.geometry.slice import Slice, SlicedModel
from explorer.geometry.viewport import Bounds, bounds_around, padded, with_equal_units
from explorer.model.analysis.landscape import Landscape, path_of
from explorer.model.arrays import Floats, Integers
from explorer.model.hypothesis import Hypothesis
from explorer.model.losses import sigmoid
from explorer.model.modes import REST
from explorer.model.numerals import short
from explorer.training.frame import Frame
from explorer.training.glide import Glide
from explorer.ui.plots.box import Exhibit, Stroke
from explorer.ui.plots.markers import dot, hover_mark, point_markers, ring
from explorer.ui.state.pointer import Subject
from explorer.ui.style import theme
from explorer.ui.style.theme import faded, mixed
from explorer.ui.views.contour_plot import comparable, minimum_mark

FEW_POINTS, _MOST_POINTS, _LEAST_OF_A_CLASS = 300, 400, 30
_BOWL_SLABS = 16
# The lift's box is at least this tall, so that the points rise as the weights grow from 0.
_LEAST_LIFT = 5.0
_FAR = 1e200


@dataclass(frozen=True, eq=False)
class Ground:
    """The floor that holds all of a frame's points, and the `rows` of those that are drawn.

    `size` is a marker's, and `slabs` says how finely the surface is cut.
    """

    frame: Frame
    slice: Slice
    bounds: Bounds
    rows: Integers
    size: float = 8
    slabs: int = 24

    @classmethod
    def under(cls, frame: Frame, shown: Slice, margin: float) -> "Ground":
        data = frame.dataset
        bounds = bounds_around(data.points[:, [shown.axes[0], shown.axes[-1]]], margin)
        if data.one_unit:
            bounds = with_equal_units(bounds, 1, 1)
        rows = some_of_each_class(data.labels, _MOST_POINTS, _LEAST_OF_A_CLASS)
        return cls(frame, shown, bounds, np.random.default_rng(0).permutation(rows))

    def places(self, points: Floats) -> Floats:
        """In the square. With one axis they lie along its middle."""
        axes = self.slice.axes
        return in_square(points[:, [axes[0], axes[-1]]], self.bounds) * [1, len(axes) - 1]

    def scores(self, hypothesis: Hypothesis, a: Floats = GRID, b: Floats = GRID) -> Floats:
        """(rows, b, a), over the square."""
        left, right, bottom, top = self.bounds
        x, y = left + (a + 1) / 2 * (right - left), bottom + (b + 1) / 2 * (top - bottom)
        return SlicedModel(hypothesis, self.slice).grid_scores(x, y, _FAR)

    @property
    def holds_zero(self) -> bool:
        return bool((abs(in_square(np.zeros(2), self.bounds)) <= 1).all())

    def origin(self) -> Floats:
        """Where in the square x is 0, or on an axis that does not reach 0, its middle."""
        zero = in_square(np.zeros(2), self.bounds)
        return np.where(abs(zero) <= 1, zero, 0.0)

    def exhibit(self, relief: Relief, spots: Floats, title: str, colours: list[str]) -> Exhibit:
        """`spots` has one for each of the `rows`."""
        data, size = self.frame.dataset, self.size * (1 if len(self.rows) <= FEW_POINTS else 0.7)
        names = [short(data.axis_names[i], 42) for i in self.slice.axes]
        markers, choices = point_markers(data, self.rows, self.frame.problem.held_out, size)
        titles = (names[0], "".join(names[1:]), title)
        floor = [data.predictors[i] for i in self.slice.axes]
        return Exhibit(relief, self.bounds, titles, colours, spots, markers, choices, floor)

    def pointed_at(self, shown: Exhibit, spot: Floats) -> Exhibit:
        """With a glow at one spot, if that is over the floor."""
        if abs(spot[0, :2]).max() > 1:
            return shown
        return replace(
            shown,
            spots=np.vstack([spot, shown.spots]),
            markers=[hover_mark(6), *shown.markers],
            choices=np.append(0, shown.choices + 1),
        )


def probability_surface(
    ground: Ground, hypothesis: Hypothesis, row: int, subject: Subject | None
) -> Exhibit:
    """Each point is at 1 if it is of the row's class and at 0 if not, with a stalk to its h."""
    data, look, mode = ground.frame.dataset, theme.current(), hypothesis.mode
    label, cut = hypothesis.row_classes[row], hypothesis.cut if mode.two_sided else 0.0

    def on_surface(points: Floats) -> Floats:
        odds = mode.log_odds(_scores(hypothesis, points), row)
        return np.column_stack([ground.places(points), odds])

    def at_labels(rows: Integers) -> Floats:
        odds = np.where(data.labels[rows] == label, 40, -40)
        return np.column_stack([ground.places(data.points[rows]), odds])

    # Closer together near 0 and 1, where the surface is wide and its colour would jump.
    between = np.sinh(np.linspace(-2.4, 2.4, ground.slabs - 1)).round(9)
    levels = np.union1d(between, [-10 * _FAR, cut, 10 * _FAR])
    scores = ground.scores(hypothesis)
    relief = Relief(mode.log_odds(scores, row), levels, sigmoid, tiles=ground.slabs // 3)
    spots = at_labels(ground.rows)
    against = hypothesis.outputs[0] if mode.two_sided else REST
    chances = sigmoid(levels)
    colours = _colours(ground, against, label, chances[:-1] + chances[1:] - 1)
    shown = ground.exhibit(relief, spots, f"P({short(data.classes[label].name)})", colours)
    if len(spots) <= FEW_POINTS:
        tops = on_surface(data.points[ground.rows])
        errors = abs(sigmoid(spots[:, 2]) - sigmoid(tops[:, 2]))
        stalks = np.stack([spots, tops], axis=1)[errors > 0.02]
        shown = replace(shown, strokes=[Stroke(stalks, faded(look.ink, 0.3))])
    if mode.competing:  # a class wins where its score leads the best of the others
        lead = scores[row] - np.delete(scores, row, axis=0).max(axis=0)
        boundary = replace(relief, field=lead).contour(0)
    else:
        shown, boundary = replace(shown, cut=cut), relief.contour(cut)
    shown = replace(shown, shadows=[Stroke(boundary, look.muted, 1.4 * look.weight)])
    if subject and subject.row is not None:
        return ground.pointed_at(shown, at_labels(np.array([subject.row])))
    return ground.pointed_at(shown, on_surface(subject.place[None])) if subject else shown


def lift(
    ground: Ground, hypothesis: Hypothesis, row: int, rival: int | None, subject: Subject | None
) -> Exhibit:
    """A point's height is its score, less the constant and linear terms.

    So the score meets the cut on a flat plane. With a `rival`, it is the lead over that row.
    """
    data, look, classes = ground.frame.dataset, theme.current(), hypothesis.row_classes
    two_sided, mix = hypothesis.mode.two_sided, np.eye(len(classes))[row]
    cut, against = (hypothesis.cut, hypothesis.outputs[0]) if two_sided else (0.0, REST)
    if rival is not None:
        mix[rival], against = -1, classes[rival]
        pair = np.isin(data.labels[ground.rows], [classes[row], against])
        ground = replace(ground, rows=ground.rows[pair])
    single = replace(hypothesis, theta=mix[None] @ hypothesis.theta)

    def on_surface(points: Floats) -> Floats:
        return np.column_stack([ground.places(points), _scores(single, points)[0]])

    # The constant and linear terms are the tangent plane at the origin.
    origin, nudge = ground.origin(), 1e-5 * np.array([-1, 0, 1])
    near = ground.scores(single, origin[0] + nudge, origin[1] + nudge)[0]
    slopes = np.array([near[1, 2] - near[1, 0], near[2, 1] - near[0, 1]]) / np.ptp(nudge)
    plane = (-slopes[0], -slopes[1], slopes @ origin - near[1, 1])

    # The surface stops just past the points. Its corners would dwarf them.
    spots = on_surface(data.points[ground.rows])
    reached = np.append(spots[:, 2], [near[1, 1], cut - 0.1, cut + 0.1])
    low, high = padded(reached.min(), reached.max(), 0.02)
    levels = np.union1d(np.linspace(low, high, ground.slabs), [cut])
    relief = Relief(ground.scores(single)[0], levels, plane=plane, tiles=ground.slabs // 3)
    corners = np.column_stack([CORNERS, [cut] * 4])
    heights = relief.heights(np.concatenate([spots, corners, relief.patches.spots]))
    lowest, spread = heights.min(), np.ptp(heights)
    leads = (levels[:-1] + levels[1:]) / 2 - cut
    colours = _colours(ground, against, classes[row], np.tanh(leads * 6 / (high - low)))
    labels = data.labels[ground.rows]
    footprints = [
        Stroke(
            spots[labels == k, None], mixed(look.paper, look.colour_of(data.classes[k]), 0.45), 3
        )
        for k in np.unique(labels)
    ]
    shown = replace(
        ground.exhibit(relief, spots, "polynomial part of z", colours),
        shadows=[*footprints, Stroke(relief.contour(cut), look.muted, 1.4 * look.weight)],
        cut=cut,
        span=(lowest - 0.12 * spread, lowest + np.hypot(spread, _LEAST_LIFT)),
    )
    return ground.pointed_at(shown, on_surface(subject.place[None])) if subject else shown


class Bowl:
    """A landscape, cut off a little above the runs, and their paths over it."""

    def __init__(
        self, frame: Frame, land: Landscape, optimum: Floats | None, titles: Sequence[str]
    ) -> None:
        self._land, self._optimum, self._titles = land, optimum, (titles[0], titles[1], "cost J")
        self._bounds = land.a[0], land.a[-1], land.b[0], land.b[-1]
        self._paths = {}
        for index in comparable(frame):
            steps, thetas = path_of(frame.positions[index].run)
            if thetas.shape[1:] == land.plane.origin.shape:
                self._paths[index] = steps, self._places(thetas)
        whole = Relief(land.costs, np.empty(0))
        low, high = padded(land.costs.min(), land.costs.max(), 0.001)
        reached = max([low, *(whole.spots(path)[:, 2].max() for _, path in self._paths.values())])
        high = min(high, low + max(1.3 * (reached - low), 0.2 * (high - low)))
        self.relief = replace(
            whole, levels=low + (high - low) * np.linspace(0, 1, _BOWL_SLABS) ** 1.4
        )
        # It floats over its contours, but not so high that the scale would show a negative cost.
        self._span = max(low - 0.3 * (high - low), -0.12 * (high - low)), high
        levels = self.relief.levels[1:-1:2]
        self._contours = np.concatenate([self.relief.contour(level) for level in levels])

    def exhibit(self, glide: Glide) -> Exhibit:
        look, relief = theme.current(), self.relief
        places, markers, strokes = [np.empty((0, 2))], [], []
        shadows = [Stroke(self._contours, faded(look.muted, 0.4))]
        if self._optimum is not None:
            places, markers = [self._places(self._optimum[None])], [minimum_mark()]
        for index, (steps, path) in reversed(self._paths.items()):
            (step, hypothesis), colour = glide.poses[index], look.series_colour(index)
            trail = np.concatenate([path[steps < step], self._places(hypothesis.theta[None])])
            ends = segments(relief.spots(_draped(trail)))
            ends = ends[(abs(ends[..., :2]) <= 1).all(axis=(1, 2))]
            strokes.append(Stroke(ends, colour, 2.2 * look.weight))
            shadows.append(Stroke(ends, mixed(look.paper, colour, 0.55)))
            places.append(trail[[0, -1]])
            markers += [ring(9, colour, 1.6), dot(colour, 11)]
        spots = relief.spots(np.concatenate(places))
        inside = np.flatnonzero((abs(spots[:, :2]) <= 1).all(axis=1))
        colours = [mixed(look.classes[4], look.muted, k / _BOWL_SLABS) for k in range(_BOWL_SLABS)]
        shown = Exhibit(relief, self._bounds, self._titles, colours, spots[inside], markers, inside)
        return replace(shown, strokes=strokes, shadows=shadows, span=self._span)

    def _places(self, thetas: Floats) -> Floats:
        return np.nan_to_num(in_square(self._land.plane.project(thetas), self._bounds)).clip(-9, 9)


def _draped(trail: Floats) -> Floats:
    """With vertices added, so that a long step follows the surface and does not cut through it."""
    along = np.append(0, np.cumsum(np.hypot(*np.diff(trail, axis=0).T)))
    stops = np.union1d(along, np.linspace(0, along[-1], 60))
    return np.column_stack([np.interp(stops, along, side) for side in trail.T])


def _scores(hypothesis: Hypothesis, points: Floats) -> Floats:
    scores: Floats = np.nan_to_num(hypothesis.scores(points)).clip(-_FAR, _FAR)
    return scores


def _colours(ground: Ground, below: int, above: int, leanings: Floats) -> list[str]:
    """From one class's colour at a leaning of −1, through a pale one, to the other's at 1."""
    look, classes = theme.current(), ground.frame.dataset.classes
    ends = [look.muted if k == REST else look.colour_of(classes[k]) for k in (below, above)]
    strengths = (0.3 + 0.55 * abs(leanings)).round(2)
    return [
        mixed(look.border, ends[int(x > 0)], s) for x, s in zip(leanings, strengths, strict=True)
    ]
