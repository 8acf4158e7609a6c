"""The picture on the canvas: shading, boundary and points. `Canvas` adds the mouse to it."""

import math
from functools import partial

import numpy as np

from explorer.document.dataset import Dataset
from explorer.geometry.boundaries import boundary_lines, curve_heights, curve_lattice
from explorer.geometry.cloud import Cloud
from explorer.geometry.levels import level_of_row, probability_span
from explorer.geometry.nearness import Nearness
from explorer.geometry.slice import SlicedModel
from explorer.geometry.viewport import Bounds, with_equal_units
from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.pausing import pausing
from explorer.training.frame import Frame
from explorer.training.glide import Glide
from explorer.ui.plots import switches
from explorer.ui.plots.curves import draw_curves, draw_level_rows, write_chances
from explorer.ui.plots.gradient import GradientMarks
from explorer.ui.plots.layer import Layer, Same
from explorer.ui.plots.plot import Plot
from explorer.ui.plots.points import Points
from explorer.ui.plots.probability import draw_contours, draw_scale
from explorer.ui.plots.scene_axes import axis_titles, has_wide_ticks, tick_rules, whole_bounds
from explorer.ui.plots.scene_key import key_entries
from explorer.ui.plots.shading import Shading, draw_bands, output_colours, shade
from explorer.ui.plots.trail import Trail
from explorer.ui.plots.uncertainty import Uncertainty
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.view import DetailView

_FEW_CLASSES = 4


class Scene(Plot):
    """`shading` is the one on show, with its boundary."""

    wide_legend = False

    def __init__(self, state: State) -> None:
        super().__init__(state, "Canvas")
        self.shading: Shading | None = None
        self._shading_key: object = None
        self._fine: Deferred[Shading] = Deferred(self, state, self.redraw)
        self._trail = Trail(self, state, self.redraw)
        self.uncertainty = Uncertainty(self, state, self.refresh)
        self._nearness: tuple[object, Nearness] | None = None
        self._grades: tuple[object, Integers | None] = None, None
        self._gradient = GradientMarks(self, state, self.redraw)
        self._overlay: DetailView | None = None
        self._cloud: tuple[object, Cloud] | None = None
        self._points: tuple[object, Points] | None = None
        self._shown = state.generation, state.document.dataset
        for signal in (state.document_changed, state.frame_changed, state.options_changed):
            signal.connect(self.refresh)
        state.sliced.connect(self.refresh)
        self.legend.widthChanged.connect(self.refresh)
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
        key = (
            document.dataset,
            shown.axes,
            shown.overlaid,
            view,
            shown.has_curves and document.positive,
        )
        if self._cloud is None or key != self._cloud[0]:
            self._cloud = key, Cloud(document, shown, view)
        return self._cloud[1]

    def grades(self) -> Integers | None:
        """How far each point is from the slice, if anything is held."""
        data, shown = self.state.document.dataset, self.state.slice
        if not shown.held:
            self._nearness, self._grades = None, (None, None)
        elif self._grades[0] != (Same(data.points), shown):
            if self._nearness is None or self._nearness[0] != Same(data.points):
                self._nearness = Same(data.points), Nearness(data)
            self._grades = (Same(data.points), shown), self._nearness[1].grades(shown)
        return self._grades[1]

    def points_at(self, pixels: Floats) -> Floats:
        """The slice's points (m, p) at these pixels, without digits finer than a pixel."""
        view, shown = self.view, self.state.slice
        places = view.to_data(np.clip(pixels, 0, [view.width, view.height]))
        if shown.overlaid:
            places[:, 1] = self._levels_at(places)
        spans = view.right - view.left, view.top - view.bottom
        decimals = [3 - math.floor(math.log10(span)) for span in spans]
        for k, axis in enumerate(shown.axes):
            if shown.predictors[axis].date and spans[k] > 10:
                decimals[k] = 0
        rounded = [list(map(round, place, decimals)) for place in places.tolist()]
        return shown.snapped(shown.points_at(np.array(rounded) + 0.0))

    def _levels_at(self, places: Floats) -> Floats:
        """That of the nearest row of points, or between 0 and 1 that of the nearest curve."""
        shown, glide, (x, y) = self.state.slice, self.state.glide, places.T
        levels = level_of_row(shown, y)
        if glide:
            every = curve_lattice(shown, self.view)[1]
            curves = curve_heights(SlicedModel(glide.hypothesis, shown), x, every)[-1]
            levels = np.where(abs(y - 0.5) < 0.5, abs(curves - y).argmin(axis=0), levels)
        return levels

    def prepare(self) -> None:
        state, shown, data = self.state, self.state.slice, self.state.document.dataset
        (generation, before), self._shown = self._shown, (state.generation, data)
        width = theme.current().px(self.left_width + 38 * has_wide_ticks(shown))
        if width != self.axes[1].maximumWidth():
            self.axes[1].setWidth(width)
        if state.bounds is None or (generation == state.generation and _other_axes(before, data)):
            state.bounds = whole_bounds(state.document, shown)
        bounds = state.bounds
        if shown.shows_probability:
            bounds = (*bounds[:2], *probability_span(shown))
        elif shown.can_overlay:  # the saved heights may be probabilities
            bounds = (*bounds[:2], -0.5, len(shown.levels[1]) - 0.5)
        elif data.one_unit:
            bounds = with_equal_units(bounds, self.view.width, self.view.height)
        self.set_axes(
            bounds,
            axis_titles(state.document, shown),
            tick_rules(shown, self.view.height / theme.current().px(10)),
        )
        wordy = state.document.rivals or shown.held or shown.has_categories
        key = key_entries(state, self.cloud(), self.uncertainty, self._overlay, bool(self._export))
        self.set_legend(key, 2 if wordy or data.counts is not None else 1)

    def draw(self, layer: Layer) -> None:
        state, shown, glide, overlay = self.state, self.state.slice, self.state.glide, self._overlay
        if glide is None:
            self.shading = self._shading_key = None
            self._fine.clear()
            self.draw_grid(layer)
            self._points_for(layer).draw(layer, None, grades=self.grades())
            return
        dense, hypothesis, data = self.cloud().dense, glide.hypothesis, glide.frame.dataset
        pulls = switches.PULLS.is_on(state)
        shading = self._draw_shading(layer, glide)
        if shown.by_level:
            key: object = (shown.levels, shown.overlaid)
            layer.part("level rows", key, partial(draw_level_rows, shown))
        if not dense:
            self._draw_lines(layer, glide)
            self._gradient.draw(layer, glide, self.cloud(), self._points_for(layer), pulls)
        if overlay:
            overlay.draw_under_points(layer, glide)
        # At θ = 0 every point is on the boundary, and calling half of them wrong would mislead.
        judged = glide if switches.RINGS.is_on(state) and hypothesis.theta.any() else None
        small = bool(overlay and overlay.shrinks_points())
        self._points_for(layer).draw(layer, judged, small, self.grades(), shading.decisions)
        if overlay:
            overlay.draw_over_points(layer, glide)
        if dense:  # dots would bury them
            self._gradient.draw(layer, glide, self.cloud(), self._points_for(layer), pulls)
            self._draw_lines(layer, glide)
        if shown.levels[0]:
            layer.part("chances", (glide.frame, shown), partial(write_chances, glide.frame, shown))
        if switches.has_contours(state):
            model, rough = SlicedModel(hypothesis, shown), glide.moving
            layer.part("contours", (model, rough), lambda own: draw_contours(own, model, rough))
        if switches.SCALE.is_on(state) and self._is_shaded():
            cloud = self.cloud()
            key = (hypothesis.mode, hypothesis.outputs, data.classes, cloud)
            layer.part("scale", key, lambda own: draw_scale(own, hypothesis, data, cloud))

    def _is_shaded(self) -> bool:
        """Overlaid levels have no one probability at a place."""
        return switches.SHADING.is_on(self.state) and not self.state.slice.overlaid

    def _draw_shading(self, layer: Layer, glide: Glide) -> Shading:
        """A rough one at once, and when the picture is at rest a fine one from the background."""
        model, view, look = SlicedModel(glide.hypothesis, self.state.slice), layer.view, layer.theme
        colours = output_colours(glide.hypothesis, glide.frame.dataset)
        key, make = (model, colours, view, look), partial(shade, model, colours, view, look)
        if glide.moving or self.state.sliding:
            self._fine.clear()
        elif layer.exported:
            self._fine.get(key, lambda: [make()], cheap=True)
        else:
            pausable = pausing(self._fine.pause)(make)
            self._fine.get(key, lambda: [pausable()], family=key)
        if self._fine.value or self.shading is None or key != self._shading_key:
            self.shading, self._shading_key = self._fine.value or make(rough=True), key
        shading = self.shading
        if self._is_shaded():
            if layer.vector:
                draw_bands(layer, model, colours)
            else:
                layer.part("shading", shading, shading.draw)
        if fading := glide.fading:
            old = SlicedModel(fading.hypothesis, model.slice)
            draw = partial(self._draw_fading, old, fading.dataset)
            layer.part("fading", old, draw, fading.opacity)
        self.draw_grid(layer)
        return shading

    def _draw_fading(self, model: SlicedModel, data: Dataset, layer: Layer) -> None:
        colours = output_colours(model.hypothesis, data)
        shading = shade(model, colours, layer.view, layer.theme, rough=True)
        if self._is_shaded():
            shading.draw(layer)
        if switches.BOUNDARY.is_on(self.state):
            layer.lines(shading.boundary, layer.theme.ink)

    def _draw_lines(self, layer: Layer, glide: Glide) -> None:
        state, look = self.state, layer.theme
        one = state.slice.has_curves
        self.uncertainty.draw(layer, glide.frame)
        model, *rivals = (SlicedModel(pose.hypothesis, state.slice) for pose in glide.poses)
        if switches.TRAIL.is_on(state) and not (glide.frame.rivals or state.sliding):
            self._trail.draw(layer, glide, state.slice)
        if one:
            layer.part("curves", (glide, model), partial(draw_curves, model, glide.frame.dataset))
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


def _draw_rival(model: SlicedModel, index: int, rough: bool, layer: Layer) -> None:
    lines = boundary_lines(model, layer.view, rough)
    # Qt paints a line of one pixel several times as fast as a wider one.
    tangled = (
        rough
        and model.hypothesis.features.degree > 1
        and len(model.hypothesis.theta) > _FEW_CLASSES
    )
    layer.lines(lines, layer.theme.series_colour(index), 1 / layer.theme.weight if tangled else 1.8)


def _held_out(frame: Frame, data: Dataset) -> Mask:
    """Of the document's points, which an edit may have changed since the frame."""
    if frame.dataset.numbers is data.numbers:
        return frame.problem.held_out
    return data.mask_of(frame.dataset.numbers[frame.problem.held_out])


def _other_axes(before: Dataset, after: Dataset) -> bool:
    """Whether other columns are on show, and not just other names for them."""
    return before.axis_names != after.axis_names and before.points is not after.points
