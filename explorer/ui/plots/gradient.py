"""Where the next step comes from: the points of its batch, and how hard each point pulls."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject

from explorer.geometry.cloud import MOST_SHAPES, Cloud
from explorer.model.arrays import Floats, Integers
from explorer.model.hypothesis import Hypothesis
from explorer.model.problem import Problem
from explorer.training.frame import Frame
from explorer.training.glide import Glide
from explorer.ui.plots.layer import Layer, Same
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.markers import SQUARE, Marker
from explorer.ui.plots.points import Points
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme

_MOST_ARROWS = 300
# In pixels: the arrow of a point that is as wrong as can be, and the shortest that is drawn.
_LONGEST, _SHORTEST, _HEAD = 60, 1.5, 5
# Shuffling more points than this for a new epoch would hold up a picture.
_QUICK_SHUFFLE = 100_000


def batch_mark(size: float) -> Marker:
    """A yellow tile, as from a highlighter, to go under a point of that size."""
    look = theme.current()
    fill, edge = ("#7a6500", "#ffdd33") if look.dark else ("#ffe94d", "#9c7c00")
    return Marker(SQUARE, (size + 12) * look.weight**0.6, fill, edge)


def gradient_entries(frame: Frame, pulls: bool) -> list[Entry]:
    """The key to the marks."""
    entries = []
    if batches := frame.run.batches:
        shown = f": {MOST_SHAPES:,} of its points" * (batches.size > MOST_SHAPES)
        entries.append(Entry(f"this step's batch{shown}", batch_mark(-1)))
    if pulls:
        letter = frame.problem.settings.classifier.letter
        size = "pull" if frame.problem.settings.squared_error else f"pull |{letter} − y|"
        some = batches.size if batches else frame.problem.objective.columns
        entries.append(Entry(size + ", of a sample" * (some > _MOST_ARROWS), _colour()))
    return entries


class GradientMarks:
    def __init__(self, owner: QObject, state: State, changed: Callable[[], None]) -> None:
        self._batch: Deferred[Integers] = Deferred(owner, state, changed)
        self._known: tuple[Problem, Integers, Integers] | None = None
        state.opened.connect(self._forget)

    def draw(self, layer: Layer, glide: Glide, cloud: Cloud, points: Points, pulls: bool) -> None:
        frame, batches = glide.frame, glide.frame.run.batches
        if not (batches or pulls) or frame.dataset.numbers is not cloud.dataset.numbers:
            return  # or an edit has changed the rows, and its run is on its way
        rows, columns = self._training(frame.problem)
        if batches:
            cheap = layer.exported or frame.problem.objective.m <= _QUICK_SHUFFLE
            step, key = frame.step, (frame.run, frame.step)
            batch = self._batch.get(key, lambda: [batches.rows(step)], cheap, frame.run)
            if batch is None:
                return
            columns = batch[:MOST_SHAPES]
            lit = _in_view(cloud, rows[columns])[1]
            mark = (lambda size: batch_mark(-2)) if cloud.dense else batch_mark
            layer.part(
                "batch",
                (Same(batch), points),
                lambda own: points.mark(own, cloud.pixels(lit), mark),
            )
        if pulls:
            columns = columns[:_MOST_ARROWS]
            layer.part(
                "pulls",
                (glide, cloud, Same(self._batch.value)),
                lambda own: _draw_pulls(own, glide, cloud, rows[columns], columns),
            )

    def _training(self, problem: Problem) -> tuple[Integers, Integers]:
        """The data set's row behind each column of X, and a fair sample of those columns."""
        if self._known is None or self._known[0] is not problem:
            rows = np.arange(len(problem.truth))[problem.training]
            some = np.random.default_rng(0).choice(len(rows), min(len(rows), _MOST_ARROWS), False)
            self._known = problem, rows, some
        return self._known[1:]

    def _forget(self) -> None:
        self._known = None


def _in_view(cloud: Cloud, rows: Integers) -> tuple[Integers, Integers]:
    """Which of those rows are in view, and their indices in the cloud."""
    places = cloud.rows.searchsorted(rows)
    seen = np.flatnonzero(places < len(cloud.rows))
    seen = seen[cloud.rows[places[seen]] == rows[seen]]
    return seen, places[seen]


@np.errstate(all="ignore")
def pulls_of(glide: Glide, cloud: Cloud, rows: Integers, columns: Integers) -> Floats:
    """For each point, an arrow (m, 2) on the screen, of length 1 if it is as wrong as can be.

    It points the way that the point would move the boundary, which is the way in which its own
    cost rises. With one axis it is upright instead, and in binary mode it reaches the curve.
    """
    frame, hypothesis = glide.frame, glide.hypothesis
    problem, points = frame.problem, frame.problem.sample.points[rows]
    h = problem.loss.probabilities(hypothesis.scores(points))
    slopes = problem.loss.slopes(h, problem.targets[:, rows])
    lengths = abs(slopes).max(axis=0)
    weights = frame.run.batches.weights if frame.run.batches else problem.objective.weights
    if weights is not None:
        lengths *= weights[columns] / weights.max()
    if len(cloud.shown.axes) == 1:
        return np.column_stack([np.zeros(len(rows)), lengths])
    if not hypothesis.theta.any() and frame.run.steps > frame.step:  # there is no boundary yet
        hypothesis = problem.hypothesis(frame.run.at(frame.step + 1)[0])
    view = cloud.view
    pixel = (view.right - view.left) / view.width, (view.bottom - view.top) / view.height
    rises = [
        (slopes * _change(hypothesis, points, axis, size)).sum(axis=0)
        for axis, size in zip(cloud.shown.axes, pixel, strict=True)
    ]
    # Between categories the cost has no slope, so the arrow is upright there too.
    angles = np.arctan2(np.where(np.any(rises, axis=0), rises[1], -slopes[-1]), rises[0])
    return np.column_stack([np.cos(angles) * lengths, np.sin(angles) * lengths])


def _change(hypothesis: Hypothesis, points: Floats, axis: int, distance: float) -> Floats:
    """By how much the scores change over that distance along a predictor."""
    moved = points.copy()
    moved[:, axis] += distance
    return hypothesis.scores(moved) - hypothesis.scores(points)


def _draw_pulls(
    layer: Layer, glide: Glide, cloud: Cloud, rows: Integers, columns: Integers
) -> None:
    seen, places = _in_view(cloud, rows)
    if not len(seen):
        return
    tails, arrows = cloud.pixels(places), pulls_of(glide, cloud, rows[seen], columns[seen])
    if upright := len(cloud.shown.axes) == 1:
        bottom, middle, top = layer.view.down(np.array([0.0, 0.5, 1.0]))
        reach = bottom - top if glide.hypothesis.mode.two_sided else _LONGEST
        arrows *= np.where(tails[:, 1:] > middle, -reach, reach)
    else:
        arrows *= layer.theme.px(_LONGEST)
    lengths = np.hypot(*arrows.T)[:, None]
    drawn = lengths[:, 0] > _SHORTEST
    tips, back = (
        (tails + arrows)[drawn],
        (-arrows * np.minimum(_HEAD / lengths.clip(1), 0.5))[drawn],
    )
    side = back[:, ::-1] * [0.5, -0.5] * (not upright)
    strokes = np.stack([tails[drawn], tips, tips + back + side, tips, tips + back - side], axis=1)
    joined = np.tile([True, False, True, True, False], len(tips))
    if cloud.dense:  # an edge, or they would be lost among the dots
        layer.pixel_lines(
            strokes.reshape(-1, 2), joined, layer.theme.paper, 3.2 * layer.theme.weight
        )
    layer.pixel_lines(strokes.reshape(-1, 2), joined, _colour(), 1.2 * layer.theme.weight)


def _colour() -> str:
    look = theme.current()
    return theme.mixed(look.muted, look.ink, 0.4)
