"""The picture on the canvas: shading, boundary and points. `Canvas` adds the mouse to it."""

import math
from functools import partial

import numpy as np

from explorer.document.dataset import Dataset
from explorer.document.document import Document
from explorer.geometry.boundaries import boundary_lines, probability_curves
from explorer.geometry.cloud import Cloud, canvas_places
from explorer.geometry.slice import Slice, SlicedModel
from explorer.geometry.viewport import Bounds, bounds_around, with_equal_units
from explorer.model.arrays import Floats, Mask
from explorer.model.notation import output_names
from explorer.model.numerals import short
from explorer.model.pausing import pausing
from explorer.model.terms import axis_symbol
from explorer.training.frame import Frame
from explorer.training.glide import Glide
from explorer.ui.plots import switches
from explorer.ui.plots.layer import Layer, Same
from explorer.ui.plots.legend import Entry, run_entries
from explorer.ui.plots.markers import WEDGE, added_mark, dot, marker_of, ring
from explorer.ui.plots.plot import Plot
from explorer.ui.plots.points import Points
from explorer.ui.plots.probability import contour_title, draw_contours, draw_scale
from explorer.ui.plots.shading import Shading, draw_bands, output_colours, shade
from explorer.ui.plots.trail import Trail
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.view import DetailView

_BLANK: Bounds = (-5.0, 5.0, -5.0, 5.0)
_PROBABILITIES = (-0.12, 1.12)


class Scene(Plot):
    """`shading` is the one on show, with its boundary."""

    wide_legend = False

    def __init__(self, state: State) -> None:
        super().__init__(state, "Canvas")
        self.shading: Shading | None = None
        self._shading_key: object = None
        self._fine: Deferred[Shading] = Deferred(self, state, self.redraw)
        self._trail = Trail(self, state, self.redraw)
        self._overlay: DetailView | None = None
        self._cloud: tuple[object, Cloud] | None = None
        self._points: tuple[object, Points] | None = None
        self._shown = state.generation, state.document.dataset
        for signal in (state.document_changed, state.frame_changed, state.options_changed):
            signal.connect(self.refresh)
        state.glided.connect(self.redraw)
        state.opened.connect(self.layer.forget)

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
        document, shown, view = self.state.document, self.state.slice, self.view
        key = (document.dataset, shown, view, len(shown.axes) == 1 and document.positive)
        if self._cloud is None or key != self._cloud[0]:
            self._cloud = key, Cloud(document, shown, view)
        return self._cloud[1]

    def points_at(self, pixels: Floats) -> Floats:
        """The slice's points (m, p) at these pixels, without digits finer than a pixel."""
        view = self.view
        places = view.to_data(np.clip(pixels, 0, [view.width, view.height]))
        spans = view.right - view.left, view.top - view.bottom
        decimals = [3 - math.floor(math.log10(span)) for span in spans]
        rounded = [list(map(round, place, decimals)) for place in places.tolist()]
        return self.state.slice.points_at(np.array(rounded) + 0.0)

    def prepare(self) -> None:
        state, data = self.state, self.state.document.dataset
        (generation, before), self._shown = self._shown, (state.generation, data)
        if state.bounds is None or (generation == state.generation and _other_axes(before, data)):
            places = canvas_places(state.document, state.slice)
            state.bounds = bounds_around(places) if len(data) else _BLANK
        bounds = state.bounds
        if len(state.slice.axes) == 1:
            bounds = (*bounds[:2], *_PROBABILITIES)
        elif data.one_unit:
            bounds = with_equal_units(bounds, self.view.width, self.view.height)
        self.set_axes(bounds, _axis_titles(state.document, state.slice))
        self.set_legend(self._legend(), 2 if state.document.rivals else 1)

    def draw(self, layer: Layer) -> None:
        state, glide, overlay = self.state, self.state.glide, self._overlay
        if glide is None:
            self.shading = self._shading_key = None
            self._fine.clear()
            self.draw_grid(layer)
            self._points_for(layer).draw(layer, None)
            return
        dense, hypothesis, data = self.cloud().dense, glide.hypothesis, glide.frame.dataset
        self._draw_shading(layer, glide)
        if not dense:
            self._draw_lines(layer, glide)
        if overlay:
            overlay.draw_under_points(layer, glide)
        # At θ = 0 every point is on the boundary, and calling half of them wrong would mislead.
        judged = glide if switches.RINGS.is_on(state) and hypothesis.theta.any() else None
        self._points_for(layer).draw(layer, judged, bool(overlay and overlay.shrinks_points()))
        if overlay:
            overlay.draw_over_points(layer, glide)
        if dense:  # dots would bury them
            self._draw_lines(layer, glide)
        if switches.CONTOURS.is_on(state):
            model, rough = SlicedModel(hypothesis, state.slice), glide.moving
            layer.part("contours", (model, rough), lambda own: draw_contours(own, model, rough))
        if switches.SCALE.is_on(state) and switches.SHADING.is_on(state):
            cloud = self.cloud()
            key = (hypothesis.mode, hypothesis.outputs, data.classes, cloud)
            layer.part("scale", key, lambda own: draw_scale(own, hypothesis, data, cloud))

    def _draw_shading(self, layer: Layer, glide: Glide) -> None:
        """A rough one at once, and when the picture is at rest a fine one from the background."""
        model, view, look = SlicedModel(glide.hypothesis, self.state.slice), layer.view, layer.theme
        colours = output_colours(glide.hypothesis, glide.frame.dataset)
        key, make = (model, colours, view, look), partial(shade, model, colours, view, look)
        if glide.moving:
            self._fine.clear()
        elif layer.exported:
            self._fine.get(key, lambda: [make()], cheap=True)
        else:
            pausable = pausing(self._fine.pause)(make)
            self._fine.get(key, lambda: [pausable()], family=key)
        if self._fine.value or key != self._shading_key:
            self.shading, self._shading_key = self._fine.value or make(rough=True), key
        shading = self.shading
        if shading and switches.SHADING.is_on(self.state):
            if layer.vector:
                draw_bands(layer, model, colours)
            else:
                layer.part("shading", shading, shading.draw)
        if fading := glide.fading:
            old = SlicedModel(fading.hypothesis, model.slice)
            draw = partial(self._draw_fading, old, fading.dataset)
            layer.part("fading", old, draw, fading.opacity)
        self.draw_grid(layer)

    def _draw_fading(self, model: SlicedModel, data: Dataset, layer: Layer) -> None:
        colours = output_colours(model.hypothesis, data)
        shading = shade(model, colours, layer.view, layer.theme, rough=True)
        if switches.SHADING.is_on(self.state):
            shading.draw(layer)
        if switches.BOUNDARY.is_on(self.state):
            layer.lines(shading.boundary, layer.theme.ink)

    def _draw_lines(self, layer: Layer, glide: Glide) -> None:
        state, look = self.state, layer.theme
        one = len(state.slice.axes) == 1
        model, *rivals = (SlicedModel(pose.hypothesis, state.slice) for pose in glide.poses)
        if switches.TRAIL.is_on(state) and not glide.frame.rivals:
            self._trail.draw(layer, glide, state.slice)
        if one:
            layer.part("curves", (glide, model), partial(_draw_curves, model, glide.frame.dataset))
        if not (switches.BOUNDARY.is_on(state) and self.shading):
            return
        for index, rival in enumerate(rivals, 1):
            draw = partial(_draw_rival, rival, index, glide.moving)
            layer.part(("rival", index), (rival, glide.moving), draw, may_lag=glide.moving)
        lines, colour = self.shading.boundary, look.accent if glide.frame.rivals else look.ink
        layer.part(
            "boundary",
            (self.shading, colour),
            lambda own: own.lines(lines, colour, 1.3 if one else 2.2, dashed=one),
            1 - glide.fading.opacity if glide.fading else 1,
        )

    def _points_for(self, layer: Layer) -> Points:
        cloud, frame, selection = self.cloud(), self.state.frame, self.state.pointer.selection
        split = frame if frame and frame.problem.test else None
        key = (cloud, layer.theme, layer.ratio, split and split.problem, Same(selection))
        if self._points is None or self._points[0] != key:
            data = cloud.dataset
            held_out = _held_out(split, data) if split else None
            selected = data.mask_of(selection) if len(selection) else None
            self._points = key, Points(cloud, layer, held_out, selected)
        return self._points[1]

    def _legend(self) -> list[Entry]:
        state, look = self.state, theme.current()
        data, frame = state.document.dataset, state.frame
        entries = [Entry(data.classes[k].name, marker_of(data.classes[k], 9)) for k in data.present]
        notes = [Entry("added", added_mark(2))] if data.added else []
        if (spots := self.cloud().spots) and len(spots.indices) < len(self.cloud().rows):
            pie = dot(look.muted)._replace(shape=WEDGE, share=0.75)
            notes.append(Entry("stacked", pie))
        if frame is None:
            return entries + notes
        dense, hypothesis = self.cloud().dense, frame.hypothesis
        if switches.RINGS.is_on(state):
            if dense:
                notes.insert(0, Entry(f"{'lighter' if look.dark else 'darker'} dots: wrong"))
            if not dense or self.cloud().rare.any():
                notes.insert(0, Entry("wrong", ring(10, look.ink)))
        if frame.problem.test:
            notes.append(Entry(f"{'faint' if dense else 'hollow'}: held out"))
        if switches.CONTOURS.is_on(state):
            notes.append(Entry(contour_title(hypothesis, frame.dataset), look.muted, dashed=True))
        if hypothesis.mode.two_sided and len(frame.problem.classes) > 2:
            positive = output_names(hypothesis.outputs, frame.dataset.class_names)[1]
            entries.insert(0, Entry(f"{positive} against all the others:"))
        if self._overlay:
            notes += self._overlay.canvas_legend(frame)
        notes = run_entries(frame) + notes
        entries = entries + notes if len(entries) < 7 else notes + entries
        if switches.TRAIL.is_on(state) and frame.step and not frame.rivals:
            entries.append(Entry("earlier steps", theme.mixed(look.paper, look.ink, 0.25)))
        return entries


def _draw_rival(model: SlicedModel, index: int, rough: bool, layer: Layer) -> None:
    lines = boundary_lines(model, layer.view, rough)
    layer.lines(lines, layer.theme.series_colour(index), 1.8)


def _draw_curves(model: SlicedModel, data: Dataset, layer: Layer) -> None:
    hypothesis, colours = model.hypothesis, output_colours(model.hypothesis, data)
    if hypothesis.mode.two_sided:
        layer.level(hypothesis.threshold, layer.theme.muted)
        colours = (layer.theme.ink,)
    for curve, colour in zip(probability_curves(model, layer.view), colours, strict=True):
        layer.line(curve, colour, 2.2)


def _held_out(frame: Frame, data: Dataset) -> Mask:
    """Of the document's points, which an edit may have changed since the frame."""
    if frame.dataset.numbers is data.numbers:
        return frame.problem.held_out
    return data.mask_of(frame.dataset.numbers[frame.problem.held_out])


def _other_axes(before: Dataset, after: Dataset) -> bool:
    """Whether other columns are on show, and not just other names for them."""
    return before.axis_names != after.axis_names and before.points is not after.points


def _axis_titles(document: Document, shown: Slice) -> tuple[str, str]:
    """The data's own names, each with the symbol that the equation uses for it."""
    data = document.dataset
    named = [(data.axis_names[i], axis_symbol(i)) for i in shown.axes]
    titles = [name if name == x else f"{short(name, 42)}  ({x})" for name, x in named]
    if len(titles) == 2:
        return titles[0], titles[1]
    in_rows = len(data.present) > 2 and document.positive is None
    return titles[0], "probability" + "; a row of points for each class" * in_rows
