"""Decision boundaries as lines, from scores on a grid."""

from collections.abc import Iterable, Iterator

import contourpy
import numpy as np

from explorer.geometry.levels import curve_height
from explorer.geometry.slice import Slice, SlicedModel
from explorer.geometry.viewport import Viewport
from explorer.model.arrays import Floats, Integers
from explorer.model.pausing import pause

_CELLS, _ROUGH_CELLS = 141, 57
_BAR = 0.3  # half the width of a level's bar
# Planes that are positive inside the unit square.
_INSIDE = np.array([[1, 0, 0], [-1, 0, 1], [0, 1, 0], [0, -1, 1.0]])


def lattice(view: Viewport, rough: bool = False) -> tuple[Floats, Floats]:
    """Where to sample for lines. A `rough` lattice is for a picture that is moving."""
    cells = _ROUGH_CELLS if rough else _CELLS
    return np.linspace(view.left, view.right, cells), np.linspace(view.bottom, view.top, cells)


def contours(x: Floats, y: Floats, z: Floats, level: float) -> list[Floats]:
    lines = contourer(x, y, z).lines(level)
    return [np.asarray(line) for line in lines]


def regions_above(
    x: Floats, y: Floats, z: Floats, level: float, below: float = np.inf
) -> list[Floats]:
    """The closed outlines of the region where z exceeds the level, and is `below` another."""
    return next(nested_regions(x, y, z, [level], below))


def nested_regions(
    x: Floats, y: Floats, z: Floats, levels: Iterable[float], below: float = np.inf
) -> Iterator[list[Floats]]:
    generator = contourer(x, y, z)
    for level in levels:
        points, offsets = (np.asarray(part[0]) for part in generator.filled(level, below))
        yield np.split(points, offsets[1:-1]) if points.ndim else []


def boundary_lines(model: SlicedModel, view: Viewport, rough: bool = False) -> list[Floats]:
    """Where the decision changes: h meets the threshold, or the two best classes tie."""
    hypothesis = model.hypothesis
    if model.slice.has_categories:
        return _level_boundaries(model, view)
    if not hypothesis.mode.two_sided and hypothesis.features.degree == 1:
        return _straight_boundaries(model, view)
    x1, x2 = lattice(view, rough)
    scores = model.grid_scores(x1, x2)
    if hypothesis.mode.two_sided:
        return contours(x1, x2, scores[0], hypothesis.cut)

    ties, pairs = [], []
    for first, second, down, along in _meetings(hypothesis.decide(scores), len(scores)):
        pause()
        lead = scores[first, down, along] - scores[second, down, along]
        for tie in contours(x1[along], x2[down], lead, 0.0):
            ties.append(tie)
            pairs.append((first, second))
    return _where_both_win(ties, pairs, model) if ties and len(scores) > 2 else ties


def curve_lattice(shown: Slice, view: Viewport) -> tuple[Floats, Floats]:
    """Where to sample for curves: across the view or the ends of each level's bar, by level."""
    across, up = map(len, shown.levels)
    x = np.linspace(view.left, view.right, 400 if up < 8 else 100)
    if across:
        x = (np.arange(across)[:, None] + [-_BAR, _BAR]).ravel()
    return x, np.arange(up or 1.0, dtype=float)


def as_curves(shown: Slice, x: Floats, chances: Floats) -> list[Floats]:
    """Places on the canvas, from chances (levels, len(x)) on the `curve_lattice`."""
    heights = curve_height(shown, np.arange(len(chances), dtype=float)[:, None], chances)
    curves = np.stack(np.broadcast_arrays(x, heights), axis=-1)
    return list(curves.reshape(-1, 2, 2) if shown.levels[0] else curves)


def curve_heights(model: SlicedModel, x: Floats, levels: Floats) -> Floats:
    """The probability (rows, len(levels), len(x)) that each row of θ speaks for."""
    scores = model.grid_scores(x, levels)
    return model.hypothesis.probabilities(scores)[-len(scores) :]


def probability_curves(model: SlicedModel, view: Viewport) -> list[Floats]:
    """For each row of θ in turn: its curve, or one for each level."""
    x, levels = curve_lattice(model.slice, view)
    rows = curve_heights(model, x, levels)
    return [curve for chances in rows for curve in as_curves(model.slice, x, chances)]


def _level_boundaries(model: SlicedModel, view: Viewport) -> list[Floats]:
    """Upright lines within each level that goes up, and between two categories level ones too."""
    shown, hypothesis = model.slice, model.hypothesis
    x, y = curve_lattice(shown, view)
    scores = model.grid_scores(x, y)
    winner = hypothesis.decide(scores)
    up, k = np.nonzero(winner[:, :-1] != winner[:, 1:])
    shares = np.full(len(k), 0.5)
    if shown.by_level:
        if hypothesis.mode.two_sided:
            scores = np.stack([np.full_like(scores[0], hypothesis.cut), scores[0]])
        first, second = winner[up, k], winner[up, k + 1]
        before, after = (scores[first, up, j] - scores[second, up, j] for j in (k, k + 1))
        shares = before / (before - after)
    low, high = y[up] - 0.5, y[up] + 0.5
    if shown.shows_probability:
        top = hypothesis.threshold if shown.overlaid else view.top
        low, high = np.full(len(k), view.bottom), np.full(len(k), top)
    at = x[k] + shares * (x[k + 1] - x[k])
    lines = list(np.column_stack([at, low, at, high]).reshape(-1, 2, 2))
    if all(shown.levels):
        for below, level in np.argwhere(winner[:-1, ::2] != winner[1:, ::2]):
            lines.append(np.array([[level - 0.5, below + 0.5], [level + 0.5, below + 0.5]]))
    return lines


def _straight_boundaries(model: SlicedModel, view: Viewport) -> list[Floats]:
    """Two classes tie on a line. Keep the stretch of it in view where no other class is ahead."""
    corner, far = np.array([[view.left, view.bottom], [view.right, view.top]])
    z = model.grid_scores(*np.array([corner, far]).T)
    z /= abs(z).max() or 1.0
    # Across the view as a unit square, each score is its plane times (x, y, 1).
    planes = np.column_stack([z[:, 0, 1] - z[:, 0, 0], z[:, 1, 0] - z[:, 0, 0], z[:, 0, 0]])
    first, second = np.nonzero(~np.tri(len(planes), dtype=bool))
    a, b, c = (planes[first] - planes[second]).T
    leads = planes[first, None] - planes
    leads[np.arange(len(first)), [first, second]] = (0, 0, 1)
    limits = np.concatenate([leads, np.broadcast_to(_INSIDE, (len(first), 4, 3))], axis=1)
    with np.errstate(all="ignore"):
        start = np.column_stack([a, b]) * (-c / (a * a + b * b))[:, None]
        along = np.column_stack([-b, a])
        slope = np.vecdot(limits[..., :2], along[:, None]) + 0.0
        zero_at = -(np.vecdot(limits[..., :2], start[:, None]) + limits[..., 2]) / slope
        enter = np.where(slope >= 0, zero_at, -np.inf).max(axis=1)
        leave = np.where(slope < 0, zero_at, np.inf).min(axis=1)
        ends = start[:, None] + np.column_stack([enter, leave])[..., None] * along[:, None]
    return list(corner + ends[enter < leave] * (far - corner))


def _meetings(winner: Integers, classes: int) -> Iterator[tuple[int, int, slice, slice]]:
    """Each two classes that win side by side on a grid, with the rows and columns around there."""
    here, below, beside = winner[:-1, :-1], winner[1:, :-1], winner[:-1, 1:]
    cells = np.nonzero((here != below) | (here != beside))
    here, below, beside = (each[cells].astype(int) for each in (here, below, beside))
    there = np.where(here != below, below, beside)
    pairs = np.minimum(here, there) * classes + np.maximum(here, there)
    order = np.argsort(pairs)
    starts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
    places = np.array(cells)[:, order]
    top, left = (np.minimum.reduceat(places, starts, axis=1) - 4).clip(0).tolist()
    bottom, right = (np.maximum.reduceat(places, starts, axis=1) + 6).tolist()
    for k, pair in enumerate(pairs[order[starts]].tolist()):
        first, second = divmod(pair, classes)
        yield first, second, slice(top[k], bottom[k]), slice(left[k], right[k])


def contourer(x: Floats, y: Floats, z: Floats, tile: int = 0) -> contourpy.SerialContourGenerator:
    """Made directly, since `contour_generator` spends longer looking for NaN than contouring.

    With a `tile`, each square of that many cells a side has outlines of its own.
    """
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
        x_chunk_size=tile,
        y_chunk_size=tile,
    )


def _where_both_win(
    ties: list[Floats], pairs: list[tuple[int, int]], model: SlicedModel
) -> list[Floats]:
    """The stretches of each pair's tie with no third class ahead, cut just where one overtakes."""
    lengths = [len(tie) for tie in ties]
    vertices = np.concatenate(ties)
    tied = np.repeat(pairs, lengths, axis=0).T, np.arange(len(vertices))
    with np.errstate(all="ignore"):
        scores = model.scores(vertices)
        level = scores[tied].mean(axis=0)
        scores[tied] = -np.inf
        lead = np.nan_to_num(level - scores.max(axis=0), posinf=1e300, neginf=-1e300)
    winning, begins = lead >= 0, np.zeros(len(vertices), bool)
    begins[np.cumsum(lengths) - lengths] = True
    after = 1 + np.flatnonzero((winning[:-1] != winning[1:]) & ~begins[1:])
    shares = lead[after - 1] / (lead[after - 1] - lead[after])
    corners = vertices[after - 1] + shares[:, None] * (vertices[after] - vertices[after - 1])

    kept = np.insert(winning, after, True)
    begins = np.insert(begins, after, winning[after])[kept]
    return np.split(np.insert(vertices, after, corners, axis=0)[kept], np.flatnonzero(begins))[1:]
