"""Where the points in view lie on the screen, and which of them lie on each other."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.document.document import Document
from explorer.geometry.levels import point_height
from explorer.geometry.slice import Slice
from explorer.geometry.viewport import Viewport
from explorer.model.arrays import Floats, Integers, Mask

MOST_SHAPES = 2500
MOST_COUNTS = 300
_MARGIN = 8
# A class is rare if another has this many times its points.
_RARITY = 4


def canvas_places(document: Document, shown: Slice, rows: Integers | slice = slice(None)) -> Floats:
    """(m, 2). With one axis, each class has its own height: 0 and 1, or rows between them."""
    data, positive = document.dataset, document.positive
    places = data.points[rows]
    if shown.axes != tuple(range(data.dimensions)):  # picking columns would copy a million points
        places = places[:, shown.axes]
    if len(shown.axes) == 2 and not shown.by_level:
        return places
    count = len(data.classes)
    heights = np.linspace(0, 1, count) if positive is None else np.arange(count) == positive
    heights = point_height(shown, places[:, -1], heights[data.labels[rows]])
    return np.column_stack([places[:, 0], heights])


def some_of_each_class(labels: Integers, about: int, least: int) -> Integers:
    """The rows of a sample, the commonest class first. Each class gets enough to be seen."""
    counts, random, rows = np.bincount(labels), np.random.default_rng(0), []
    for k in np.argsort(-counts).tolist():
        share = min(max(counts[k] * about // len(labels), least), counts[k])
        rows.append(random.choice(np.flatnonzero(labels == k), share, replace=False))
    return np.concatenate(rows)


class Spots(NamedTuple):
    """Distinct places: one point's index and the class counts at each, and each point's spot.

    A point that is at none of them has −1.
    """

    indices: Integers
    counts: Integers
    of_points: Integers


class Cloud:
    """The points that lie in one view. An index is into `rows`, theirs in the data set."""

    def __init__(self, document: Document, shown: Slice, view: Viewport) -> None:
        self.dataset, self.shown, self.view = document.dataset, shown, view
        places = canvas_places(document, shown)
        with np.errstate(over="ignore"):
            x = view.across(places[:, 0]).astype(np.float32)
            y = view.down(places[:, 1]).astype(np.float32)
        inside = (x > -_MARGIN) & (x < view.width + _MARGIN)
        inside &= (y > -_MARGIN) & (y < view.height + _MARGIN)
        self.rows: Integers = np.flatnonzero(inside)
        self._x, self._y = (x, y) if len(self.rows) == len(x) else (x[self.rows], y[self.rows])

    @cached_property
    def spots(self) -> Spots | None:
        """None if there are too many to draw as shapes."""
        places = self._places()
        some = np.sort(places[:: len(places) // (4 * MOST_SHAPES) + 1])
        if np.count_nonzero(np.diff(some)) >= MOST_SHAPES:  # this spares a crowd the full sort
            return None
        _, indices, spot_of = np.unique(places, return_index=True, return_inverse=True)
        if len(indices) > MOST_SHAPES:
            return None
        return self._counted(indices, spot_of)

    @cached_property
    def stacks(self) -> Spots | None:
        """The spots with more than one point. In a crowd, only those of the largest counts."""
        spots, counts = self.spots, self.dataset.counts
        if spots is None and counts is not None:
            places = self._places()
            largest = np.argpartition(-counts[self.rows], MOST_COUNTS)[:MOST_COUNTS]
            chosen, first = np.unique(places[largest], return_index=True)
            nearest = chosen.searchsorted(places).clip(max=len(chosen) - 1)
            spots = self._counted(largest[first], np.where(chosen[nearest] == places, nearest, -1))
        if spots is None or not (several := spots.counts.sum(axis=1) > 1).any():
            return None
        renumbered = np.append(np.where(several, several.cumsum() - 1, -1), -1)
        return Spots(spots.indices[several], spots.counts[several], renumbered[spots.of_points])

    def tally(self, spot_of: Integers, spots: int, kept: Mask | None = None) -> Integers:
        """How many points of each class each spot has, (spots, classes), among those `kept`."""
        data, classes = self.dataset, len(self.dataset.classes)
        cells = ((spot_of if kept is None else np.where(kept, spot_of, -1)) + 1) * classes
        weights = None if data.counts is None else data.counts[self.rows]
        counts = np.bincount(cells + data.labels[self.rows], weights, (spots + 1) * classes)
        return counts[classes:].reshape(-1, classes).astype(np.int64)

    def _counted(self, indices: Integers, spot_of: Integers) -> Spots:
        return Spots(indices, self.tally(spot_of, len(indices)), spot_of)

    def _places(self) -> Integers:
        """Each point's two coordinates as one number."""
        return np.column_stack([self._x, self._y]).view(np.int64)[:, 0]

    @property
    def dense(self) -> bool:
        return self.spots is None

    @cached_property
    def size(self) -> int:
        """Of a point's marker."""
        count = len(self.spots.indices) if self.spots else MOST_SHAPES
        size = round(float(np.interp(math.log10(count + 1), [2, 3.4], [11, 6])))
        if self.dataset.counts is None:
            return size
        return min(size, max(round(40 / self.dataset.counts.max(initial=1) ** 0.5), 4))

    @property
    def elbow_room(self) -> float:
        """How large a stack may be drawn before it would hide its neighbours."""
        view, stacks = self.view, self.stacks
        room = 0.5 * math.sqrt(view.width * view.height / (len(stacks.indices) if stacks else 1))
        if self.dataset.counts is not None:  # sizes must differ, even if marks then overlap
            room = max(room, 20)
        if self.shown.levels[0]:
            return min(room, 0.8 * view.width / (view.right - view.left))
        return min(room, 0.055 * view.height) if self.shown.by_level else room

    @cached_property
    def rare(self) -> Mask:
        """The points of classes that would be lost among the others."""
        counts = np.array(self.dataset.class_counts)
        is_rare = (counts * _RARITY <= counts.max()) & (counts > 0)
        if not is_rare.any():
            return np.zeros(len(self.rows), dtype=bool)
        rare: Mask = is_rare[self.dataset.labels[self.rows]]
        return rare

    def pixels(self, which: Mask | Integers) -> Floats:
        return np.column_stack([self._x[which], self._y[which]]).astype(float)

    def counts_at(self, row: int) -> Integers | None:
        """How many points of each class lie just where that one does, if it is in view."""
        index = int(self.rows.searchsorted(row))
        if index == len(self.rows) or self.rows[index] != row:
            return None
        data, same = self.dataset, (self._x == self._x[index]) & (self._y == self._y[index])
        rows = self.rows[same]
        weights = None if data.counts is None else data.counts[rows]
        return np.bincount(data.labels[rows], weights, len(data.classes)).astype(np.int64)

    def within(self, corner: Floats, opposite: Floats) -> Integers:
        """The indices of the points in a rectangle of pixels."""
        (left, top), (right, bottom) = np.sort([corner, opposite], axis=0).tolist()
        strip = np.flatnonzero((self._x >= left) & (self._x <= right))
        return strip.compress((self._y[strip] >= top) & (self._y[strip] <= bottom))

    def along(self, start: Floats, end: Floats, radius: float) -> Integers:
        """The rows of the points near a stroke, nearest first."""
        near = self.within(np.minimum(start, end) - radius, np.maximum(start, end) + radius)
        offsets, stroke = self.pixels(near) - start, end - start
        shares = np.clip(offsets @ stroke / max(float(stroke @ stroke), 1e-9), 0, 1)
        distances = np.hypot(*(offsets - shares[:, None] * stroke).T)
        order = np.argsort(distances, kind="stable")
        rows: Integers = self.rows[near[order[distances[order] <= radius]]]
        return rows

    def topmost(self, ratio: float) -> Integers:
        """For each device pixel (height, width), the row of the point on top there, or −1."""
        width, height = math.ceil(self.view.width * ratio), math.ceil(self.view.height * ratio)
        x, y = (self._x * ratio).astype(np.int32), (self._y * ratio).astype(np.int32)
        cells = (y * width + x).astype(np.intp)
        cells[(x.view(np.uint32) >= width) | (y.view(np.uint32) >= height)] = width * height
        top = np.full(width * height + 1, -1, dtype=np.int32)
        for phase in range(13):  # interleaved, or a table sorted by class shows only its last
            top[cells[phase::13]] = self.rows[phase::13]
        top[cells[self.rare]] = self.rows[self.rare]
        return top[:-1].reshape(height, width)
