"""A crowd of points as an image, at a cost for each frame that does not grow with their number."""

from functools import lru_cache

import numpy as np

from explorer.document.dataset import PointClass
from explorer.geometry.cloud import Cloud
from explorer.geometry.nearness import OPACITIES
from explorer.model.arrays import Integers, Mask
from explorer.model.hypothesis import right_outputs
from explorer.model.limits import MAX_CLASSES
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.shading import rgba
from explorer.ui.style.theme import Theme, mixed

# A dot's code is 1 + its class, plus these, with `_FURTHER` for each grade of its distance.
_HELD_OUT, _WRONG, _FURTHER, _SELECTED = MAX_CLASSES, 2 * MAX_CLASSES, 4 * MAX_CLASSES, 255


class Dots:
    """For one cloud, on one medium."""

    def __init__(
        self, cloud: Cloud, layer: Layer, held_out: Mask | None, selected: Mask | None
    ) -> None:
        self._classes = cloud.dataset.classes
        top = cloud.topmost(layer.ratio)
        self._cells = np.flatnonzero(top >= 0)
        self.rows: Integers = top.take(self._cells).astype(np.intp)
        self._shape = top.shape
        across = (3 if len(cloud.rows) < 30_000 else 2) * layer.ratio * layer.theme.weight**0.5
        self._across = round(across)
        self._own = cloud.dataset.labels.take(self.rows) + np.uint8(1)
        self._marked = self._own.copy()
        if held_out is not None and not cloud.shown.held:  # on a slice, faint means far
            self._marked += held_out.take(self.rows) * np.uint8(_HELD_OUT)
        self._selected = np.flatnonzero([] if selected is None else selected.take(self.rows))
        self._moving: tuple[object, np.ndarray, np.ndarray, np.ndarray] | None = None

    def draw(self, layer: Layer, wrong: Mask | None, grades: Integers | None) -> None:
        """`wrong` covers `rows`, and `grades` all the points."""
        codes = self._marked.copy() if wrong is None else self._marked + wrong * np.uint8(_WRONG)
        if grades is not None:
            codes += grades.take(self.rows) * np.uint8(_FURTHER)
        codes[self._selected] = _SELECTED
        layer.cover(self._picture(codes), _colour_table(self._classes, layer.theme))

    def draw_moving(self, layer: Layer, outputs: tuple[int, ...], decisions: Integers) -> None:
        """Each dot is judged by its cell of `decisions`, a grid over the view."""
        if self._moving is None or self._moving[0] != outputs:
            marked = self._marked.copy()
            marked[self._selected] = _SELECTED
            codes = self._picture(marked)
            truth = self._picture(right_outputs(outputs).take(self._own - 1) + np.uint8(1)) - 1
            shifts = ((codes > 0) & (codes != _SELECTED)) * np.uint8(_WRONG)
            self._moving = outputs, codes, truth, shifts
        _, codes, truth, shifts = self._moving
        down, along = (
            np.arange(pixels) * cells // pixels
            for pixels, cells in zip(self._shape, decisions.shape, strict=True)
        )
        wrong = decisions.take(along, axis=1).take(down, axis=0) != truth
        layer.cover(codes + wrong * shifts, _colour_table(self._classes, layer.theme))

    def _picture(self, codes: np.ndarray) -> np.ndarray:
        """Each dot grows into the empty pixels around it, until it is large enough."""
        picture = np.zeros(self._shape, dtype=np.uint8)
        picture.put(self._cells, codes)
        for lines in (picture, picture.T):
            for growth in range(self._across - 1):
                into, source = (lines[1:], lines[:-1]) if growth % 2 else (lines[:-1], lines[1:])
                into |= source * (into == 0)
        return picture


@lru_cache(maxsize=2)
def _colour_table(classes: tuple[PointClass, ...], look: Theme) -> np.ndarray:
    table = np.zeros((256, 4), dtype=np.uint8)
    for label, point_class in enumerate(classes, 1):
        colour = look.colour_of(point_class)
        for shift, shade in ((0, colour), (_WRONG, mixed(colour, look.ink, 0.5))):
            table[label + shift] = rgba(shade)
            table[label + shift + _HELD_OUT] = rgba(mixed(shade, look.paper, 0.5))
    for grade, opacity in enumerate(OPACITIES[1:], 1):
        further = table[1 + grade * _FURTHER : 1 + (grade + 1) * _FURTHER]
        further[:] = table[1 : 1 + _FURTHER] * [1, 1, 1, opacity]
    table[_SELECTED] = rgba(look.accent)
    return table
