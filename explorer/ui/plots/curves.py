"""Probabilities on the canvas, where an axis is free to show them or the axes are categories."""

import numpy as np

from explorer.document.dataset import Dataset
from explorer.geometry.boundaries import probability_curves
from explorer.geometry.levels import curve_height, point_height
from explorer.geometry.slice import Slice, SlicedModel
from explorer.model.arrays import Floats
from explorer.model.notation import output_names
from explorer.model.numerals import short
from explorer.training.frame import Frame
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.shading import output_colours
from explorer.ui.style.theme import Theme, faded


def curve_colours(model: SlicedModel, data: Dataset, look: Theme) -> list[str]:
    """One for each of the `probability_curves`: its level's if overlaid, or else its class's."""
    shown, hypothesis = model.slice, model.hypothesis
    pieces = range(max(*map(len, shown.levels), 1))
    if not hypothesis.mode.two_sided:
        return [colour for colour in output_colours(hypothesis, data) for _ in pieces]
    return [look.series_colour(k) if shown.overlaid else look.ink for k in pieces]


def _cramped(shown: Slice, layer: Layer) -> bool:
    """Whether strips are so thin that their shading says more than their curves would."""
    view = layer.view
    return not shown.shows_probability and view.height / (view.top - view.bottom) < 14


def draw_curves(model: SlicedModel, data: Dataset, layer: Layer) -> None:
    shown, look = model.slice, layer.theme
    if _cramped(shown, layer):
        return
    if model.hypothesis.mode.two_sided and shown.shows_probability:
        layer.level(model.hypothesis.threshold, look.muted)
    curves, colours = probability_curves(model, layer.view), curve_colours(model, data, look)
    for colour in dict.fromkeys(colours):
        own = [curve for curve, each in zip(curves, colours, strict=True) if each == colour]
        layer.lines(own, colour, 2.2 if len(curves) < 15 or shown.levels[0] else 1)


def level_entries(shown: Slice, look: Theme) -> list[Entry]:
    if not shown.overlaid:
        return []
    title, names = short(shown.predictors[shown.axes[1]].name), shown.levels[1]
    lead = f"{title} = " * (len(names) <= 2)
    lines = [Entry(lead + short(name, 24), look.series_colour(k)) for k, name in enumerate(names)]
    return lines if lead else [Entry(f"{title}:"), *lines]


def draw_level_rows(shown: Slice, layer: Layer) -> None:
    """The lines on which overlaid levels have their points, or the edges of the levels' strips."""
    view, look, names = layer.view, layer.theme, shown.levels[1]
    levels = np.arange(len(names), dtype=float)

    def across(heights: Floats) -> list[Floats]:
        return [np.array([[view.left, y], [view.right, y]]) for y in heights]

    if not shown.overlaid:
        for chance in () if _cramped(shown, layer) else (0.0, 1.0):
            heights = curve_height(shown, levels, np.array(chance))
            layer.lines(across(heights), faded(look.ink, 0.2), 1)
        return
    for k, heights in enumerate(point_height(shown, levels[:, None], np.array([0.0, 1.0]))):
        layer.lines(across(heights), faded(look.series_colour(k), 0.45), 1)


def cells_of(shown: Slice, layer: Layer) -> Floats:
    """With only categories on the axes: the middle of each cell, if there is room to write."""
    view, look, (across, up) = layer.view, layer.theme, shown.levels
    roomy = view.width / (view.right - view.left) > look.px(96 if up else 44)
    roomy = roomy and (not up or view.height / (view.top - view.bottom) > look.px(84))
    cells = np.array(list(np.ndindex(len(across), len(up) or 1)), dtype=float)
    seen = [roomy and view.contains(pixel) for pixel in view.to_pixels(cells)]
    return cells.compress(seen, axis=0)


def write_chances(frame: Frame, shown: Slice, layer: Layer) -> None:
    """In each cell, the probability of the positive class or else of the likeliest."""
    hypothesis, cells = frame.hypothesis, cells_of(shown, layer)
    chances = hypothesis.probabilities(np.nan_to_num(hypothesis.scores(shown.points_at(cells))))
    names = output_names(hypothesis.outputs, frame.dataset.class_names)
    for (x, y), own in zip(cells, chances.T, strict=True):
        k = 1 if hypothesis.mode.two_sided else int(own.argmax())
        text = f"{own[k]:.3f}"
        if not (hypothesis.mode.two_sided and shown.shows_probability):  # or the axis says so
            text = f"P({short(names[k], 6)}) = {text}"
        if shown.shows_probability:  # away from the nearer row of points
            layer.label([x, own[k]], text, layer.theme.ink, 0, 1 if own[k] < 0.5 else -1)
        else:
            layer.label([x, y - 0.5], text, layer.theme.ink, 0, 2.2)  # above its interval
