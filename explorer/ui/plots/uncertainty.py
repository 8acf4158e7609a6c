"""How sure the boundary is: a 95% band where there are standard errors, or else resampled fits.

Both are about the best fit, wherever the playhead is.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject

from explorer.geometry.boundaries import (
    as_curves,
    boundary_lines,
    curve_lattice,
    lattice,
    probability_curves,
    regions_above,
)
from explorer.geometry.slice import Slice, SlicedModel
from explorer.geometry.viewport import Viewport
from explorer.model.analysis.inference import Coefficients, coefficient_table
from explorer.model.analysis.resampling import resampled_fits
from explorer.model.arrays import Floats
from explorer.model.hypothesis import Hypothesis
from explorer.model.losses import sigmoid
from explorer.training.frame import Frame
from explorer.ui.plots import switches
from explorer.ui.plots.curves import cells_of, curve_colours
from explorer.ui.plots.layer import Layer, Same
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.markers import SQUARE, Marker
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.style.theme import faded, mixed

Evidence = Coefficients | list[Hypothesis]
_BAND, _RESAMPLED = 0.17, 0.3


class Shapes(NamedTuple):
    """The outlines of each band, and the lines of each resampled fit."""

    bands: list[list[Floats]]
    fits: list[list[Floats]]


class Uncertainty:
    def __init__(self, owner: QObject, state: State, changed: Callable[[], None]) -> None:
        self._state = state
        self._evidence: Deferred[Evidence] = Deferred(owner, state, changed)
        self.shapes: Deferred[Shapes] = Deferred(owner, state, changed)

    def evidence(self) -> Evidence | None:
        """A category's curves have their bands without being asked."""
        state, frame, pause = self._state, self._state.frame, self._evidence.pause
        asked = switches.UNCERTAINTY.is_on(state)
        banded = state.slice.has_categories and state.slice.has_curves
        if frame is None or not (asked or banded):
            self._evidence.clear()
            return None

        def job() -> Iterator[Evidence]:
            if isinstance(table := coefficient_table(frame.run, pause), Coefficients):
                yield table
                return
            fits: list[Hypothesis] = []
            yield []
            for fit in resampled_fits(frame.problem, pause) if asked else ():
                yield (fits := [*fits, fit])

        model = frame.hypothesis
        family = (frame.dataset.predictors, model.mode, model.outputs, model.features.terms)
        return self._evidence.get((frame.problem, asked), job, family=family)

    def legend(self) -> list[Entry]:
        evidence, look = self.evidence(), theme.current()
        if isinstance(evidence, Coefficients):
            if all(self._state.slice.levels):
                return [Entry("in brackets: 95% interval")]
            patch = Marker(SQUARE, 10, mixed(look.paper, look.ink, _BAND), look.paper)
            return [Entry("95% band", patch)]
        colour = mixed(look.paper, look.ink, _RESAMPLED)
        return [Entry(f"{len(evidence)} resampled fits", colour)] if evidence else []

    def draw(self, layer: Layer, frame: Frame) -> None:
        evidence, shown, threshold = self.evidence(), self._state.slice, frame.hypothesis.threshold
        if not evidence:
            self.shapes.clear()
        elif isinstance(evidence, Coefficients) and all(shown.levels):
            layer.part("intervals", (evidence, shown), partial(_write_intervals, evidence, shown))
        elif shapes := self.shapes.get(
            (Same(evidence), shown, layer.view, threshold),
            partial(_trace, evidence, shown, layer.view, threshold),
            # A few narrow bands are quickly traced, and so keep up with their curves.
            cheap=shown.has_curves and _is_quick(evidence, shown),
            family=(shown.axes, shown.overlaid, shown.predictors, frame.hypothesis.outputs),
        ):
            colours = [layer.theme.ink]
            if shown.has_curves:
                model = SlicedModel(frame.hypothesis, shown)
                colours = curve_colours(model, frame.dataset, layer.theme)
            layer.part("uncertainty", (Same(shapes), colours), partial(_draw, shapes, colours))


def _is_quick(evidence: Evidence, shown: Slice) -> bool:
    levels = max(*map(len, shown.levels), 1)
    return isinstance(evidence, Coefficients) and levels * len(evidence.terms) < 200


def _trace(
    evidence: Evidence, shown: Slice, view: Viewport, threshold: float
) -> Iterator[Shapes | None]:
    if isinstance(evidence, Coefficients):
        yield Shapes(bands(evidence, shown, view, threshold), [])
        return
    fits = []
    lines_of = probability_curves if shown.has_curves else boundary_lines
    for fit in evidence:
        yield None
        fits.append(lines_of(SlicedModel(replace(fit, threshold=threshold), shown), view))
    yield Shapes([], fits)


def bands(
    table: Coefficients, shown: Slice, view: Viewport, threshold: float
) -> list[list[Floats]]:
    """Round each curve, g(z ± margin). In the plane, where that range holds the threshold."""
    x, y = curve_lattice(shown, view) if shown.has_curves else lattice(view, rough=True)
    places = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    z, margin = _with_margins(table, shown, places).reshape(2, len(y), len(x))
    if shown.has_curves:
        low, high = (as_curves(shown, x, sigmoid(ends)) for ends in (z - margin, z + margin))
        return [[np.concatenate([a, b[::-1], a[:1]])] for a, b in zip(low, high, strict=True)]
    # A narrow band would fall between the lattice's points. This ratio is smooth across it.
    ratio = (z - replace(table.optimum, threshold=threshold).cut) / margin.clip(1e-300)
    return [regions_above(x, y, ratio, -1.0, below=1.0)]


def _with_margins(table: Coefficients, shown: Slice, places: Floats) -> Floats:
    points = shown.points_at(places)
    with np.errstate(all="ignore"):
        both = np.array([table.optimum.scores(points)[0], table.margin_of_error(points)])
    return np.asarray(np.nan_to_num(both).clip(-1e200, 1e200))


def _draw(shapes: Shapes, colours: list[str], layer: Layer) -> None:
    for outlines, colour in zip(shapes.bands, colours, strict=False):
        layer.fill(outlines, faded(colour, _BAND))
    for colour in dict.fromkeys(colours):
        lines = [
            line
            for fit in shapes.fits
            for k, line in enumerate(fit)
            if colours[k % len(colours)] == colour
        ]
        layer.lines(lines, faded(colour, _RESAMPLED), 1 / layer.theme.weight)


def _write_intervals(table: Coefficients, shown: Slice, layer: Layer) -> None:
    cells = cells_of(shown, layer)
    z, margin = _with_margins(table, shown, cells)
    for (x, y), low, high in zip(cells, sigmoid(z - margin), sigmoid(z + margin), strict=True):
        layer.label([x, y - 0.5], f"({low:.3f}–{high:.3f})", layer.theme.muted, 0, 0.8)
