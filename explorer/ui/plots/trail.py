"""The boundaries that a run has left behind, fainter as they get older."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from explorer.geometry.boundaries import boundary_lines, probability_curves
from explorer.geometry.slice import Slice, SlicedModel
from explorer.model.arrays import Floats
from explorer.training.glide import Glide
from explorer.ui.plots.layer import Layer
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State

# These steps leave a line, and each is gone once this many more have been left.
_STEPS = (0, 1, 2, 3, 4, 6, 9, *(2**power for power in range(4, 31)))
_LENGTH = 11
_OPACITY = 0.55

Lines = dict[int, list[Floats]]


class Trail:
    def __init__(self, owner: QObject, state: State, changed: Callable[[], None]) -> None:
        self._lines: Deferred[tuple[object, Lines]] = Deferred(owner, state, changed)

    def draw(self, layer: Layer, glide: Glide, shown: Slice) -> None:
        frame, position, view = glide.frame, glide.poses[0].step, layer.view
        run, passed = frame.run, bisect_left(_STEPS, position)
        if not passed or shown.has_categories:  # so many curves would bury the present ones
            return
        # The next one is traced ahead of time, so that it is there when the boundary leaves it.
        steps = [k for k in _STEPS[max(passed - _LENGTH, 0) : passed + 1] if k <= run.steps]
        key, had = (view, shown, frame.hypothesis.threshold), self._lines.value
        one_curve = shown.shows_probability and len(frame.hypothesis.theta) == 1
        lines_of = probability_curves if one_curve else partial(boundary_lines, rough=True)

        def trace() -> Iterator[tuple[object, Lines] | None]:
            lines = dict(had[1]) if had and had[0] == (run, key) else {}
            for step in set(steps) - set(lines):
                yield None
                earlier = SlicedModel(replace(frame.hypothesis, theta=run.at(step)[0]), shown)
                lines[step] = lines_of(earlier, view)
            yield (run, key), lines

        found = self._lines.get((steps, key), trace, layer.exported, (run, shown.axes))
        before, after = _STEPS[passed - 1 : passed + 1]
        now = passed - (after - position) / (after - before)
        # One pixel wide in any theme, since Qt paints no other line nearly as fast.
        look, width = layer.theme, 1 / layer.theme.weight
        for index, step in enumerate(_STEPS[:passed]):
            age = (now - index) / _LENGTH
            if found and step in found[1] and age < 1:
                draw = partial(Layer.lines, lines=found[1][step], colour=look.ink, width=width)
                opacity = _OPACITY * (1 - age) ** 2
                layer.part(("trail", index % _LENGTH), (found[0], step), draw, opacity)
