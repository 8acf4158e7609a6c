"""A surface over a square, cut into slabs by parallel planes.

Nothing in a slab can hide what is in one nearer the eye. So painting the slabs from far to near
puts the surface, the points and the lines rightly in front of each other, with no depth buffer.

A spot is (a, b, level): a place in the square from −1 to 1, and a value of the surface's field.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.geometry.boundaries import contourer, contours
from explorer.geometry.viewport import Bounds
from explorer.model.arrays import Floats, Integers, Mask

GRID = np.linspace(-1, 1, 34)


def in_square(places: Floats, bounds: Bounds) -> Floats:
    """Places (m, 2) in the data's units, as (a, b)."""
    low, high = np.reshape(bounds, (2, 2)).T
    square: Floats = 2 * (places - low) / (high - low) - 1
    return square


def segments(lines: Floats) -> Floats:
    """Lines (…, k, d) as the two ends (n, 2, d) of each of their pieces."""
    ends = np.stack([lines[..., :-1, :], lines[..., 1:, :]], axis=-2)
    return ends.reshape(-1, 2, lines.shape[-1])


class Patches(NamedTuple):
    """The surface's outlines in each slab and tile. Each spot has its slab's and patch's number."""

    spots: Floats
    joined: Mask
    slab: Integers
    patch: Integers

    def polygons(self, pixels: Floats) -> Iterator[tuple[int, Floats]]:
        """A slab and the vertices of one polygon for each face of it that is on show.

        Where the surface folds behind itself, its two faces would cancel if filled as one.
        """
        (x, y), (next_x, next_y) = pixels.T, np.roll(pixels, -1, axis=0).T
        areas = np.bincount(self.patch, (x * next_y - next_x * y) * self.joined)
        face = 2 * self.slab + (areas[self.patch] > 0)
        order = np.argsort(face, kind="stable")
        face, pixels, ends = face[order], pixels[order], np.flatnonzero(~self.joined[order])
        # After each outline the polygon goes back to its first vertex, which encloses nothing.
        pixels = np.insert(pixels, ends + 1, pixels[face.searchsorted(face[ends])], axis=0)
        faces, starts = np.unique(np.insert(face, ends + 1, face[ends]), return_index=True)
        return zip((faces // 2).tolist(), np.split(pixels, starts[1:]), strict=True)


@dataclass(frozen=True, eq=False)
class Relief:
    """A spot's height is link(level) + plane · (a, b, 1), so each level is a flat plane.

    The field is interpolated before the link, which keeps a sigmoid's cliff sharp on any grid.

    field   (b, a), evenly over the square
    levels  rising. Slab k lies between levels k and k + 1, and the surface ends where they do
    tiles   along each side. With more, less is lost where the surface is seen edge on
    """

    field: Floats
    levels: Floats
    link: Callable[[Floats], Floats] = np.asarray
    plane: tuple[float, float, float] = (0.0, 0.0, 0.0)
    tiles: int = 8

    def heights(self, spots: Floats) -> Floats:
        return self.link(spots[..., 2]) + spots[..., :2] @ self.plane[:2] + self.plane[2]

    def spots(self, places: Floats) -> Floats:
        """The spots on the surface over places (m, 2) in the square."""
        cells = (places.clip(-1, 1) + 1) * ((len(self.field) - 1) / 2)
        corner = cells.astype(np.intp).clip(max=len(self.field) - 2)
        (i, j), (s, t), f = corner.T, (cells - corner).T, self.field
        below, above = ((1 - s) * f[row, i] + s * f[row, i + 1] for row in (j, j + 1))
        return np.column_stack([places, (1 - t) * below + t * above])

    def slab_of(self, spots: Floats) -> Integers:
        return self.levels[1:-1].searchsorted(spots[:, 2], "right")

    @cached_property
    def patches(self) -> Patches:
        cells = math.ceil((len(self.field) - 1) / self.tiles)
        tiles = contourer(self._side, self._side, self.field, cells)
        found = [
            (k, places, offsets)
            for k in range(len(self.levels) - 1)
            for places, offsets in zip(*tiles.filled(*self.levels[k : k + 2]), strict=True)
            if places is not None
        ]
        slabs, outlines, offsets = zip(*found or [(0, np.zeros((1, 2)), [0, 1])], strict=True)
        patch = np.repeat(np.arange(len(outlines)), list(map(len, outlines)))
        spots = self.spots(np.concatenate(outlines))
        slab = np.array(slabs)[patch]
        spots[:, 2] = spots[:, 2].clip(self.levels[slab], self.levels[slab + 1])
        lengths = np.diff(np.concatenate(offsets).astype(int))  # negative where a patch begins
        joined = np.ones(len(spots), dtype=bool)
        joined[np.cumsum(lengths[lengths > 0]) - 1] = False
        return Patches(spots, joined, slab, patch)

    def contour(self, level: float) -> Floats:
        """The segments (n, 2, 3) of the surface that lie at one level."""
        if not self.field.min() < level < self.field.max():
            return np.empty((0, 2, 3))
        lines = contours(self._side, self._side, self.field, level)
        return np.concatenate([segments(np.column_stack([x, [level] * len(x)])) for x in lines])

    def wires(self, count: int) -> Floats:
        """The segments of that many lines each way, from edge to edge."""
        spots = np.empty((*self.field.shape, 3))
        spots[..., 0], spots[..., 1], spots[..., 2] = self._side, self._side[:, None], self.field
        chosen = np.linspace(0, len(spots) - 1, count).round().astype(int)
        return segments(np.concatenate([spots[chosen], spots.swapaxes(0, 1)[chosen]]))

    @np.errstate(all="ignore")
    def split(self, ends: Floats) -> tuple[Floats, Integers]:
        """Segments (n, 2, 3) in pieces that each lie in one slab, and those slabs, rising."""
        start, move = ends[:, 0], ends[:, 1] - ends[:, 0]
        level = np.where(start[:, 2] == self.levels[-1], -1e-300, 1e-300)  # the top belongs below
        climb = np.where(move[:, 2] == 0, level, move[:, 2])
        shares = ((self.levels[:, None] - start[:, 2]) / climb).clip(0, 1)
        slab, which = np.nonzero(shares[:-1] != shares[1:])
        along = np.column_stack([shares[slab, which], shares[slab + 1, which]])
        return start[which, None] + along[..., None] * move[which, None], slab

    @cached_property
    def _side(self) -> Floats:
        return np.linspace(-1, 1, len(self.field))
