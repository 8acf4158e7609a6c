"""Decision boundaries as lines, from scores on a grid."""

from collections.abc import Callable, Iterable, Iterator

import contourpy
import numpy as np

from explorer.model.arrays import Floats
from explorer.model.hypothesis import Hypothesis
from explorer.ui.plots.viewport import Viewport

_CELLS = 141


def grid_scores(hypothesis: Hypothesis, x1: Floats, x2: Floats, largest: float = 1e200) -> Floats:
    """Scores (rows, len(x2), len(x1)). Any that pass `largest` are squeezed, in their order."""
    with np.errstate(all="ignore"):
        scores = hypothesis.features.grid_scores(hypothesis.theta, x1, x2)
    rim = np.concatenate([scores[:, [0, -1]].ravel(), scores[:, :, [0, -1]].ravel()])
    if not abs(rim).max() < largest:
        scores = np.nan_to_num(scores, posinf=1e300, neginf=-1e300)
        scores = np.arcsinh(scores / (largest / 1e3)) * (largest / 1e3)
    return scores


def lattice(view: Viewport, cells: int = _CELLS) -> tuple[Floats, Floats]:
    return np.linspace(view.left, view.right, cells), np.linspace(view.bottom, view.top, cells)


def contours(x: Floats, y: Floats, z: Floats, level: float) -> list[Floats]:
    lines = _generator(x, y, z).lines(level)
    return [np.asarray(line) for line in lines]


def regions_above(x: Floats, y: Floats, z: Floats, level: float) -> list[Floats]:
    """The closed outlines of the region where z exceeds the level."""
    return next(nested_regions(x, y, z, [level]))


def nested_regions(
    x: Floats, y: Floats, z: Floats, levels: Iterable[float]
) -> Iterator[list[Floats]]:
    generator = _generator(x, y, z)
    for level in levels:
        points, offsets = (np.asarray(part[0]) for part in generator.filled(level, np.inf))
        yield np.split(points, offsets[1:-1]) if points.ndim else []


def boundary_lines(
    hypothesis: Hypothesis, view: Viewport, pause: Callable[[], None] = lambda: None
) -> list[Floats]:
    """Where the decision changes: h meets the threshold, or the two best classes tie."""
    x1, x2 = lattice(view)
    scores = grid_scores(hypothesis, x1, x2)
    if hypothesis.mode == "binary":
        return contours(x1, x2, scores[0], hypothesis.cut)

    winner = hypothesis.decide(scores)
    rows, columns = np.nonzero(
        (winner[:-1, :-1] != winner[1:, :-1]) | (winner[:-1, :-1] != winner[:-1, 1:])
    )
    here = winner[rows, columns].astype(int)
    there = np.where(
        here != winner[rows + 1, columns], *winner[[rows + 1, rows], [columns, columns + 1]]
    )
    pairs = np.minimum(here, there) * len(scores) + np.maximum(here, there)
    lines = []
    for pair in set(pairs.tolist()):
        pause()
        first, second = divmod(pair, len(scores))
        down, along = (
            slice(max(0, cells[pairs == pair].min() - 4), cells[pairs == pair].max() + 6)
            for cells in (rows, columns)
        )
        lead = scores[first, down, along] - scores[second, down, along]
        for tie in contours(x1[along], x2[down], lead, 0.0):
            lines += _where_both_win(tie, hypothesis, first, second)
    return lines


def _generator(x: Floats, y: Floats, z: Floats) -> contourpy.SerialContourGenerator:
    """Made directly, since `contour_generator` spends longer looking for NaN than contouring."""
    return contourpy.SerialContourGenerator(
        x + np.zeros(z.shape),
        y[:, None] + np.zeros(z.shape),
        z,
        np.zeros(z.shape, dtype=bool),
        corner_mask=False,
        line_type=contourpy.LineType.Separate,
        fill_type=contourpy.FillType.ChunkCombinedOffset,
        quad_as_tri=False,
        z_interp=contourpy.ZInterp.Linear,
    )


def _where_both_win(tie: Floats, hypothesis: Hypothesis, first: int, second: int) -> list[Floats]:
    """The stretches of a tie on which no third class is ahead, cut exactly where one overtakes."""
    if len(hypothesis.outputs) == 2:
        return [tie]
    with np.errstate(all="ignore"):
        scores = hypothesis.scores(tie)
        level = (scores[first] + scores[second]) / 2
        scores[[first, second]] = -np.inf
        lead = np.nan_to_num(level - scores.max(axis=0), posinf=1e300, neginf=-1e300)
    ahead = lead >= 0
    turns = np.flatnonzero(ahead[:-1] != ahead[1:])
    shares = lead[turns] / (lead[turns] - lead[turns + 1])
    corners = tie[turns] + shares[:, None] * (tie[turns + 1] - tie[turns])
    return [
        np.concatenate([corners[max(k - 1, 0) : k], stretch, corners[k : k + 1]])
        for k, stretch in enumerate(np.split(tie, turns + 1))
        if ahead[0] == (k % 2 == 0)
    ]
