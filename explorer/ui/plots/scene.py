"""The picture on the canvas: shading, boundary and points. `Canvas` adds the mouse to it."""

from functools import partial

import numpy as np

from explorer.document.dataset import AXIS_NAMES
from explorer.document.document import Document
from explorer.model.arrays import Mask
from explorer.model.notation import output_names, short
from explorer.training.frame import Frame
from explorer.ui import theme
from explorer.ui.deferred import Deferred
from explorer.ui.plots.boundaries import boundary_lines, grid_scores
from explorer.ui.plots.cloud import Cloud, canvas_places
from explorer.ui.plots.layers import Pause, Same, SlowLayer
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.markers import marker_of, ring
from explorer.ui.plots.plot import Plot
from explorer.ui.plots.shading import Shading, draw_bands, output_colours, shade
from explorer.ui.plots.sketch import Sketch
from explorer.ui.plots.viewport import Bounds, bounds_around, with_equal_units
from explorer.ui.state import State
from explorer.ui.views.view import DetailView

_BLANK: Bounds = (-5.0, 5.0, -5.0, 5.0)
_PROBABILITIES = (-0.12, 1.12)


class Scene(Plot):
    left_width = 62

    def __init__(self, state: State) -> None:
        super().__init__(state, "Canvas")
        self._overlay: DetailView | None = None
        self.shading: Deferred[Shading] = Deferred(self, state, self.redraw)
        self._rivals = SlowLayer(self, state, self.redraw)
        self._cloud: Cloud | None = None
        self._cloud_key: tuple[object, ...] = ()
        self._selected: tuple[object, Mask] | None = None
        self._axis_names = state.document.dataset.axis_names
        self._generation = state.generation
        for signal in (state.document_changed, state.frame_changed, state.options_changed):
            signal.connect(self.refresh)

    def look_at(self, bounds: Bounds | None) -> None:
        """Show these bounds, or with None all the points."""
        self.state.bounds = bounds
        self.refresh()

    def set_overlay(self, view: DetailView | None) -> None:
        """Let the open detail view add to the picture."""
        if self._overlay:
            self._overlay.overlay_changed.disconnect(self.redraw)
        if view:
            view.overlay_changed.connect(self.redraw)
        self._overlay = view
        self.refresh()

    def cloud(self) -> Cloud:
        document, view = self.state.document, self.view
        key = (document.dataset, view, document.dataset.dimensions == 1 and document.positive)
        if self._cloud is None or key != self._cloud_key:
            self._cloud = Cloud(document.dataset, canvas_places(document), view)
            self._cloud_key = key
        return self._cloud

    def prepare(self) -> None:
        state, data = self.state, self.state.document.dataset
        other_columns = state.generation == self._generation and data.axis_names != self._axis_names
        self._axis_names, self._generation = data.axis_names, state.generation
        if state.bounds is None or other_columns:
            state.bounds = bounds_around(canvas_places(state.document)) if len(data) else _BLANK
        bounds = state.bounds
        if data.dimensions == 1:
            bounds = (*bounds[:2], *_PROBABILITIES)
        elif data.one_unit:
            bounds = with_equal_units(bounds, self.view.width, self.view.height)
        self.set_axes(bounds, _axis_titles(state.document))
        self.set_legend(self._legend())

    def draw(self, sketch: Sketch) -> None:
        frame, cloud = self.state.frame, self.cloud()
        if frame is None:
            self.shading.clear()
            self.draw_grid(sketch)
            cloud.draw(sketch, None, None, self._selection_mask())
            return
        self._draw_model(sketch, frame)
        if not cloud.dense:
            self._draw_boundary(sketch, frame)
        if self._overlay:
            self._overlay.draw_under_points(sketch, frame)
        held_out = self._aligned(frame, frame.problem.held_out) if frame.problem.test else None
        # At θ = 0 every point is on the boundary, and calling half of them wrong would mislead.
        wrong = self._aligned(frame, frame.wrong) if frame.hypothesis.theta.any() else None
        small = self._overlay is not None and self._overlay.shrinks_points()
        cloud.draw(sketch, held_out, wrong, self._selection_mask(), small)
        if self._overlay:
            self._overlay.draw_over_points(sketch, frame)
        if cloud.dense:  # dots would bury it
            self._draw_boundary(sketch, frame)

    def _draw_model(self, sketch: Sketch, frame: Frame) -> None:
        hypothesis, view, look = frame.hypothesis, sketch.view, sketch.theme
        colours = output_colours(hypothesis, frame.dataset)
        cheap = hypothesis.mode == "binary"  # more rows of θ would take too much of a frame
        pause = (lambda: None) if cheap else self.shading.pause
        shading = self.shading.get(
            (hypothesis, colours, view, look),
            lambda: [shade(hypothesis, colours, view, look, pause)],
            cheap,
            family=frame.dataset.axis_names,
        )
        if sketch.vector:
            draw_bands(sketch, hypothesis, colours)
        elif shading:
            sketch.image(shading.image, shading.bounds)
        self.draw_grid(sketch)
        if frame.rivals:
            self._rivals.draw(sketch, frame, partial(_draw_rivals, frame), len(frame.rivals))
        if frame.dataset.dimensions == 1:
            self._draw_curves(sketch, frame, colours)

    def _draw_boundary(self, sketch: Sketch, frame: Frame) -> None:
        if shading := self.shading.value:
            one = frame.dataset.dimensions == 1
            colour = sketch.theme.accent if frame.rivals else sketch.theme.ink
            sketch.lines(shading.boundary, colour, 1.3 if one else 2, dashed=one)

    def _draw_curves(self, sketch: Sketch, frame: Frame, colours: tuple[str, ...]) -> None:
        """With one feature: each probability against x₁."""
        hypothesis = frame.hypothesis
        x = np.linspace(sketch.view.left, sketch.view.right, 400)
        chances = hypothesis.probabilities(grid_scores(hypothesis, x, np.zeros(1))[:, 0])
        if hypothesis.mode == "binary":
            sketch.level(hypothesis.threshold, sketch.theme.muted)
            chances, colours = chances[1:], (sketch.theme.ink,)
        for curve, colour in zip(chances, colours, strict=True):
            sketch.line(np.column_stack([x, curve]), colour, 2.2)

    def _legend(self) -> list[Entry]:
        data, frame, look = self.state.document.dataset, self.state.frame, theme.current()
        entries = [Entry(data.classes[k].name, marker_of(data.classes[k], 9)) for k in data.present]
        if frame is None:
            return entries
        notes = [Entry("wrong", ring(10, look.ink))]
        if self.cloud().dense:
            notes = [Entry(f"{'lighter' if look.dark else 'darker'}: wrong")]
        if frame.problem.test:
            notes.append(Entry(f"{'faint' if self.cloud().dense else 'hollow'}: held out"))
        if frame.hypothesis.mode == "binary" and len(frame.problem.classes) > 2:
            positive = output_names(frame.hypothesis.outputs, frame.dataset.class_names)[1]
            entries.insert(0, Entry(f"{positive} against all the others:"))
        if self._overlay:
            notes += self._overlay.canvas_legend(frame)
        return entries + notes if len(entries) < 7 else notes + entries

    def _aligned(self, frame: Frame, mask: Mask) -> Mask:
        """A mask of the frame's points, for the document's, which an edit may have changed."""
        then, now = frame.dataset.numbers, self.state.document.dataset.numbers
        if then is now:
            return mask
        aligned = np.zeros(len(now), dtype=bool)
        if np.array_equal(then, now[: len(then)]):
            aligned[: len(then)] = mask
        else:
            aligned[self.state.document.dataset.rows_of(then[mask])] = True
        return aligned

    def _selection_mask(self) -> Mask | None:
        selection, data = self.state.pointer.selection, self.state.document.dataset
        if not len(selection):
            return None
        key = (Same(selection), Same(data.numbers))
        if self._selected is None or self._selected[0] != key:
            mask = np.zeros(len(data), dtype=bool)
            mask[data.rows_of(selection)] = True
            self._selected = key, mask
        return self._selected[1]


def _draw_rivals(frame: Frame, sketch: Sketch, pause: Pause) -> None:
    for index, rival in enumerate(frame.rivals, 1):
        lines = boundary_lines(rival.hypothesis, sketch.view, pause)
        sketch.lines(lines, sketch.theme.series_colour(index), 1.8)
        pause()


def _axis_titles(document: Document) -> tuple[str, str]:
    """The data's own names, each with the symbol that the equation uses for it."""
    data = document.dataset
    titles = [
        name if name == symbol else f"{short(name, 42)}  ({symbol})"
        for name, symbol in zip(data.axis_names, AXIS_NAMES, strict=False)
    ]
    if data.dimensions == 2:
        return titles[0], titles[1]
    in_rows = len(data.present) > 2 and document.positive is None
    return titles[0], "probability" + "; a row of points for each class" * in_rows
