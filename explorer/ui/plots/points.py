"""The points on the canvas. A few thousand in view are shapes, and more are dots in an image."""

from collections.abc import Callable

import numpy as np

from explorer.geometry.cloud import MOST_SHAPES, Cloud
from explorer.geometry.slice import SlicedModel
from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.hypothesis import right_outputs
from explorer.training.glide import Glide
from explorer.ui.plots.dots import Dots
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.markers import Marker, added_mark, marker_of, ring, selection_mark
from explorer.ui.plots.stacks import Stacks
from explorer.ui.style.theme import mixed

_FEW_SHAPES, _CROWD = 300, 600
_MOST_VECTOR_SHAPES = 20_000
_SMALL = 4


class Points:
    """How one cloud is drawn on one medium. Masks cover the whole data set.

    shapes  the indices of the points that have a marker of their own, rare classes last
    """

    def __init__(
        self, cloud: Cloud, layer: Layer, held_out: Mask | None, selected: Mask | None
    ) -> None:
        self._cloud, self._held_out, self._selected = cloud, held_out, selected
        data, self._size = cloud.dataset, cloud.size
        self._dots: Dots | None = None
        self._stacks: Stacks | None = None
        self._added = np.arange(cloud.rows.searchsorted(len(data) - data.added), len(cloud.rows))
        self._added = self._added[-MOST_SHAPES:]
        if spots := cloud.spots:
            alone = spots.counts.sum(axis=1) == 1
            shapes, self._stacked = np.sort(spots.indices[alone]), spots.indices[~alone]
            if len(self._stacked):
                area = cloud.view.width * cloud.view.height
                pixels = cloud.pixels(self._stacked)
                self._stacks = Stacks(pixels, spots.counts[~alone], self._size, area)
        elif layer.vector and len(cloud.rows) <= _MOST_VECTOR_SHAPES:
            shapes, self._size = np.arange(len(cloud.rows)), _SMALL
        else:
            self._dots = Dots(cloud, layer, held_out, selected)
            rare = np.flatnonzero(cloud.rare)
            shapes = np.union1d(rare[:: len(rare) // MOST_SHAPES + 1], self._added)
        self.shapes = shapes[np.argsort(cloud.rare[shapes], kind="stable")]

    def draw(self, layer: Layer, glide: Glide | None, small: bool = False) -> None:
        """If there is a `glide`, those that it gets wrong by their own values are marked."""
        size = _SMALL if small else self._size
        if self._dots:
            layer.part("dots", (self, glide), lambda own: self._draw_dots(own, glide))
        if glide:
            layer.part("rings", (self, glide, size), lambda own: self._draw_rings(own, glide, size))
        many = len(self.shapes) > _FEW_SHAPES or self._stacks is not None
        layer.part(
            ("shapes", many), (self, size), lambda own: self._draw_shapes(own, size), 1, many
        )

    def mark(self, layer: Layer, pixels: Floats, marker: Callable[[int], Marker]) -> None:
        """Put a marker round each of these points, made for its size."""
        sizes = np.full(len(pixels), self._size)
        if self._stacks and len(pixels):
            sizes = self._stacks.sizes_at(pixels, self._size)
        layer.stamp_each(pixels, marker, sizes)

    def _draw_dots(self, layer: Layer, glide: Glide | None) -> None:
        dots, shown = self._dots, self._cloud.shown
        assert dots
        by_place = len(shown.axes) == 2 and not shown.held
        if glide and by_place and not (layer.exported or self._is_exact(glide)):
            dots.draw_moving(layer, SlicedModel(glide.hypothesis, shown))
        else:
            dots.draw(layer, self._wrong(glide, dots.rows) if glide else None)

    def _draw_rings(self, layer: Layer, glide: Glide, size: int) -> None:
        cloud, look = self._cloud, layer.theme
        ringed = cloud.pixels(self.shapes[self._wrong(glide, cloud.rows[self.shapes])])
        # Fainter in a crowd, where they would merge into a blot.
        if len(self.shapes) > _CROWD:
            layer.stamp(ringed, [ring(size + 4, mixed(look.muted, look.ink, 0.2), 0.8)])
        else:
            layer.stamp(ringed, [ring(size + 6, look.ink, 1.2 if size > 7 else 0.8)])
        if self._stacks:
            self._stacks.draw_rings(layer, self._right_in_stacks(glide))

    def _right_in_stacks(self, glide: Glide) -> Integers:
        """How many points of each class are right, (stacks, classes)."""
        cloud, spots = self._cloud, self._cloud.spots
        assert spots and self._stacks
        if cloud.shown.held:  # points at one place can differ in the other predictors
            right, kept = np.zeros_like(spots.counts), ~self._wrong(glide, cloud.rows)
            np.add.at(right, (spots.of_points, cloud.dataset.labels[cloud.rows]), kept)
            return np.asarray(right[spots.of_points[self._stacked]])
        truths = right_outputs(glide.hypothesis.outputs)[: spots.counts.shape[1]]
        said = self._decisions(glide, cloud.rows[self._stacked])
        return np.where(truths == said[:, None], self._stacks.counts, 0)

    def _draw_shapes(self, layer: Layer, size: int) -> None:
        cloud, data = self._cloud, self._cloud.dataset
        layer.stamp(cloud.pixels(self._added), [added_mark(size)])
        if self._stacks:
            self._stacks.draw(layer, data)
        rows = cloud.rows[self.shapes]
        choices = 2 * data.labels[rows].astype(np.intp)
        if self._held_out is not None:
            choices += self._held_out[rows]
        markers = [marker_of(each, size, out) for each in data.classes for out in (False, True)]
        layer.stamp(cloud.pixels(self.shapes), markers, choices)
        if self._selected is not None:
            chosen = np.flatnonzero(self._selected[cloud.rows])
            if self._dots is None or len(chosen) <= _FEW_SHAPES:
                self.mark(layer, np.unique(cloud.pixels(chosen), axis=0), selection_mark)

    def _wrong(self, glide: Glide, rows: Integers) -> Mask:
        truth = right_outputs(glide.hypothesis.outputs).take(self._cloud.dataset.labels.take(rows))
        wrong: Mask = self._decisions(glide, rows) != truth
        return wrong

    def _decisions(self, glide: Glide, rows: Integers) -> Integers:
        if self._is_exact(glide):  # the frame's own, so that the rings agree with the count
            return glide.frame.predicted.take(rows)
        scores = glide.hypothesis.scores(self._cloud.dataset.points.take(rows, axis=0))
        return glide.hypothesis.decide(scores)

    def _is_exact(self, glide: Glide) -> bool:
        frame = glide.frame
        same_points = frame.dataset.points is self._cloud.dataset.points
        return same_points and glide.hypothesis is frame.hypothesis and not glide.moving
