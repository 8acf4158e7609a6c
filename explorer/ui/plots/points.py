"""The points on the canvas. A few thousand in view are shapes, and more are dots in an image."""

from collections.abc import Callable

import numpy as np

from explorer.geometry.cloud import MOST_SHAPES, Cloud
from explorer.geometry.nearness import OPACITIES
from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.hypothesis import right_outputs
from explorer.training.glide import Glide
from explorer.ui.plots.dots import Dots
from explorer.ui.plots.layer import Layer, Same
from explorer.ui.plots.markers import Marker, added_mark, fainter, marker_of, ring, selection_mark
from explorer.ui.plots.stacks import Stacks
from explorer.ui.style.theme import mixed

_FEW_SHAPES, _CROWD = 300, 600
_MOST_VECTOR_SHAPES = 20_000
_SMALL = 4
# Past this many features in all, moving points are judged as at the nearest whole step.
_MOST_JUDGED = 300_000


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
        self._grades: Integers | None = None
        self._judged: tuple[object, Mask] | None = None
        if stacks := cloud.stacks:
            pixels = cloud.pixels(stacks.indices)
            self._stacks = Stacks(pixels, stacks.counts, self._size, cloud.elbow_room)
            if (cloud.shown.has_categories or data.counts is not None) and len(pixels) > 80:
                self._stacks.most_counted = 0  # the numbers would bury the marks
        if spots := cloud.spots:
            shapes = np.sort(spots.indices[spots.counts.sum(axis=1) == 1])
        elif layer.vector and len(cloud.rows) <= _MOST_VECTOR_SHAPES:
            shapes, self._size = np.arange(len(cloud.rows)), _SMALL
        else:
            self._dots = Dots(cloud, layer, held_out, selected)
            rare = np.flatnonzero(cloud.rare)
            shapes = np.union1d(rare[:: len(rare) // MOST_SHAPES + 1], self._added)
        if stacks:
            shapes = shapes[stacks.of_points[shapes] < 0]
        self.shapes = shapes[np.argsort(cloud.rare[shapes], kind="stable")]

    def draw(
        self,
        layer: Layer,
        glide: Glide | None,
        small: bool = False,
        grades: Integers | None = None,
        decisions: Integers | None = None,
    ) -> None:
        """If there is a `glide`, those that it gets wrong by their own values are marked.

        `grades` says how far each point is from the slice. `decisions` are the glide's on a grid
        over the view, and stand in for a crowd's own while it moves.
        """
        size, self._grades, key = _SMALL if small else self._size, grades, (self, Same(grades))
        if self._dots:
            layer.part("dots", (key, glide), lambda own: self._draw_dots(own, glide, decisions))
        if glide and (len(self.shapes) or self._stacks):
            layer.part("rings", (key, glide, size), lambda own: self._draw_rings(own, glide, size))
        many = len(self.shapes) > _FEW_SHAPES or self._stacks is not None
        layer.part(("shapes", many), (key, size), lambda own: self._draw_shapes(own, size), 1, many)

    def mark(self, layer: Layer, pixels: Floats, marker: Callable[[int], Marker]) -> None:
        """Put a marker round each of these points, made for its size."""
        sizes = np.full(len(pixels), self._size)
        if self._stacks and len(pixels):
            sizes = self._stacks.sizes_at(pixels, self._size)
        layer.stamp_each(pixels, marker, sizes)

    def _draw_dots(self, layer: Layer, glide: Glide | None, decisions: Integers | None) -> None:
        dots, shown = self._dots, self._cloud.shown
        assert dots
        by_place = len(shown.axes) == 2 and not (shown.held or shown.has_categories)
        if glide and by_place and not (layer.exported or self._is_exact(glide)):
            assert decisions is not None
            dots.draw_moving(layer, glide.hypothesis.outputs, decisions)
        else:
            if glide and (self._judged is None or self._judged[0] is not glide):
                self._judged = glide, self._wrong(glide, dots.rows)
            dots.draw(layer, self._judged[1] if glide and self._judged else None, self._grades)

    def _draw_rings(self, layer: Layer, glide: Glide, size: int) -> None:
        cloud, look = self._cloud, layer.theme
        ringed = self.shapes[self._wrong(glide, cloud.rows[self.shapes])]
        marker = ring(size + 6, look.ink, 1.2 if size > 7 else 0.8)
        if len(self.shapes) > _CROWD:  # fainter, or they would merge into a blot
            marker = ring(size + 4, mixed(look.muted, look.ink, 0.2), 0.8)
        self._stamp(layer, ringed, [marker], np.zeros(len(ringed), np.intp))
        if self._stacks:
            self._stacks.draw_rings(layer, self._right_in_stacks(glide))

    def _right_in_stacks(self, glide: Glide) -> Integers:
        """How many points of each class are right, (stacks, classes)."""
        cloud, stacks = self._cloud, self._cloud.stacks
        assert stacks
        if cloud.shown.held:  # points at one place can differ in the other predictors
            right = ~self._wrong(glide, cloud.rows)
            return cloud.tally(stacks.of_points, len(stacks.indices), right)
        truths = right_outputs(glide.hypothesis.outputs)[: stacks.counts.shape[1]]
        said = self._decisions(glide, cloud.rows[stacks.indices])
        return np.where(truths == said[:, None], stacks.counts, 0)

    def _stamp(
        self, layer: Layer, indices: Integers, markers: list[Marker], choices: Integers
    ) -> None:
        """Those that are further from the slice are fainter, and lie underneath."""
        if self._grades is not None:
            grades = self._grades[self._cloud.rows[indices]].astype(np.intp)
            order = np.argsort(-grades, kind="stable")
            indices, choices = indices[order], (choices + len(markers) * grades)[order]
            markers = [fainter(marker, opacity) for opacity in OPACITIES for marker in markers]
        layer.stamp(self._cloud.pixels(indices), markers, choices)

    def _draw_shapes(self, layer: Layer, size: int) -> None:
        cloud, data = self._cloud, self._cloud.dataset
        layer.stamp(cloud.pixels(self._added), [added_mark(size)])
        if self._stacks and (stacks := cloud.stacks):
            nearest = np.zeros(len(stacks.indices) + 1, np.uint8)
            if self._grades is not None:
                nearest += len(OPACITIES) - 1
                np.minimum.at(nearest, stacks.of_points, self._grades.take(cloud.rows))
            self._stacks.draw(layer, data, nearest)
        rows = cloud.rows[self.shapes]
        choices = 2 * data.labels[rows].astype(np.intp)
        if self._held_out is not None:
            choices += self._held_out[rows]
        markers = [marker_of(each, size, out) for each in data.classes for out in (False, True)]
        self._stamp(layer, self.shapes, markers, choices)
        if self._selected is not None:
            chosen = np.flatnonzero(self._selected[cloud.rows])
            if self._dots is None or len(chosen) <= _FEW_SHAPES:
                self.mark(layer, np.unique(cloud.pixels(chosen), axis=0), selection_mark)

    def _wrong(self, glide: Glide, rows: Integers) -> Mask:
        truth = right_outputs(glide.hypothesis.outputs).take(self._cloud.dataset.labels.take(rows))
        wrong: Mask = self._decisions(glide, rows) != truth
        return wrong

    def _decisions(self, glide: Glide, rows: Integers) -> Integers:
        frame, data = glide.frame, self._cloud.dataset
        heavy = len(rows) * glide.hypothesis.theta.shape[1] > _MOST_JUDGED
        # At rest they are the frame's own, so that the rings agree with the count.
        if self._is_exact(glide) or (heavy and frame.dataset.numbers is data.numbers):
            return frame.predicted.take(rows)

        def afresh(rows: Integers) -> Integers:
            return glide.hypothesis.decide(glide.hypothesis.scores(data.points.take(rows, axis=0)))

        if not heavy and frame.dataset.points is data.points and 2 * len(rows) > len(data):
            return glide.hypothesis.decide(frame.problem.scores(glide.hypothesis.theta)).take(rows)
        if not heavy:
            return afresh(rows)
        # The frame is from before an edit, but it still knows most of the points.
        numbers = frame.dataset.numbers
        known = numbers[:-1].searchsorted(data.numbers).take(rows)
        said: Integers = frame.predicted.take(known)
        if (new := numbers.take(known) != data.numbers.take(rows)).any():
            said[new] = afresh(rows[new])
        return said

    def _is_exact(self, glide: Glide) -> bool:
        frame = glide.frame
        same_points = frame.dataset.points is self._cloud.dataset.points
        return same_points and glide.hypothesis is frame.hypothesis and not glide.moving
