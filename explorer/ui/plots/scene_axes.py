"""The canvas's axes: their titles, their ticks and the bounds that show every point."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from explorer.document.dataset import Dataset
from explorer.document.document import Document
from explorer.geometry.cloud import canvas_places
from explorer.geometry.levels import point_height, probability_span, row_gap
from explorer.geometry.slice import Slice
from explorer.geometry.ticks import Ticks, date_ticks, level_ticks, linear_ticks, probability_ticks
from explorer.geometry.viewport import Bounds, bounds_around
from explorer.model.numerals import short
from explorer.model.predictors import Predictor
from explorer.model.terms import axis_symbol
from explorer.ui.plots.plot import TickRule

_BLANK: Bounds = (-5.0, 5.0, -5.0, 5.0)


def whole_bounds(document: Document, shown: Slice) -> Bounds:
    data = document.dataset
    left, right, bottom, top = (
        bounds_around(canvas_places(document, shown)) if len(data) else _BLANK
    )
    across, up = map(len, shown.levels)
    left, right = (-0.5, across - 0.5) if across else (left, right)
    bottom, top = (-0.5, up - 0.5) if up else (bottom, top)
    return left, right, bottom, top


def predictor_title(data: Dataset, i: int, longest: int = 42, form: str = "{}  ({})") -> str:
    """Its own name, and for a number the symbol that the equation uses."""
    name = data.axis_names[i]
    if data.predictors[i].levels:
        return short(name, longest)
    symbol = axis_symbol(data.coding.variables_of(i)[0])
    return name if name == symbol else form.format(short(name, longest), symbol)


def axis_titles(document: Document, shown: Slice) -> tuple[str, str]:
    data = document.dataset
    titles = [predictor_title(data, i) for i in shown.axes]
    in_rows = len(data.present) > 2 and document.positive is None
    if shown.by_level and not shown.shows_probability and in_rows:
        return titles[0], f"{short(titles[1], 14)}; curves: probability; points: by class"
    if not shown.shows_probability:
        return titles[0], titles[1] + "; probability from 0 to 1 in each" * shown.by_level
    if shown.has_categories and document.positive is not None:
        return titles[0], f"probability of {short(data.classes[document.positive].name, 24)}"
    return titles[0], "probability" + "; a row of points for each class" * in_rows


def tick_rules(shown: Slice, lines: float) -> tuple[TickRule, TickRule]:
    """The canvas is as tall as so many `lines` of text."""
    across, up = (shown.predictors[shown.axes[k]] for k in (0, -1))
    if shown.overlaid and lines * row_gap(shown) > np.ptp(probability_span(shown)):
        return _rule(across, False), _rule_with_rows(replace(shown, held=()))
    return _rule(across, False), probability_ticks if shown.shows_probability else _rule(up, True)


def has_wide_ticks(shown: Slice) -> bool:
    """Whether words or dates stand beside the upright axis."""
    up = shown.predictors[shown.axes[-1]]
    names = _row_names(shown) if shown.overlaid else up.levels
    return len(shown.axes) == 2 and (up.date or any(len(name) > 4 for name in names))


def _row_names(shown: Slice) -> list[str]:
    """Alone, a level such as 1 could be taken for a probability, and Yes for a class."""
    levels = shown.levels[1]
    longest = max(map(len, levels))
    title = short(shown.predictors[shown.axes[1]].name, min(7, 11 - longest)) if longest < 6 else ""
    return [f"{title} {name}" if title else short(name, 11) for name in levels]


@lru_cache(maxsize=2)
def _rule_with_rows(shown: Slice) -> TickRule:
    levels = np.arange(len(shown.levels[1]), dtype=float)
    rows = point_height(shown, levels, np.array([[0.0], [1.0]])).ravel().tolist()

    def rule(low: float, high: float, most: float) -> Ticks:
        values, labels, _ = probability_ticks(low, high, most)
        return Ticks((*values, *rows), (*labels, *2 * _row_names(shown)))

    return rule


@lru_cache(maxsize=8)  # the same rule again tells a plot that its axes have not changed
def _rule(predictor: Predictor, upright: bool) -> TickRule:
    if predictor.levels:
        return partial(level_ticks, predictor.levels, upright)
    return date_ticks if predictor.date else linear_ticks
