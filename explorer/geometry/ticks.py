"""Where an axis is marked, and with what."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.model.dates import CALENDAR
from explorer.model.notation import date_text
from explorer.model.numerals import number, short
from explorer.model.terms import superscript


class Ticks(NamedTuple):
    """`offset` has been taken off every label, because the values differ only in late digits."""

    values: tuple[float, ...]
    labels: tuple[str, ...]
    offset: float = 0.0


def linear_ticks(low: float, high: float, most: float, whole: bool = False) -> Ticks:
    """At most about `most` marks, a step of 1, 2 or 5 times a power of ten apart."""
    step = round_up((high - low) / max(most, 2))
    if whole:
        step = max(step, 1.0)
    offset = 0.0
    if max(abs(low), abs(high)) > 1e5 * step:
        unit = 10.0 ** math.ceil(math.log10(high - low) + 1)
        offset = round((low + high) / 2 / unit) * unit
    counts = range(math.ceil((low - offset) / step), math.floor((high - offset) / step) + 1)
    return Ticks(
        tuple(offset + k * step for k in counts),
        tuple(tick_label(k * step) for k in counts),
        offset,
    )


def log_ticks(low: float, high: float, most: float) -> Ticks:
    """For an axis that holds log₁₀ of its values."""
    if high - low < 1.2:
        plain = linear_ticks(10**low, 10**high, most)
        return plain._replace(values=tuple(math.log10(value) for value in plain.values))
    powers = linear_ticks(low, high, most, whole=True).values
    labels = (tick_label(10**p) if abs(p) < 4 else f"10{superscript(round(p))}" for p in powers)
    return Ticks(powers, tuple(labels))


def probability_ticks(low: float, high: float, most: float) -> Ticks:
    """None beyond 0 and 1, where rows of points may lie."""
    return linear_ticks(max(low, -1e-9), min(high, 1 + 1e-9), most / (high - low))


def level_ticks(names: Sequence[str], upright: bool, low: float, high: float, most: float) -> Ticks:
    """Levels stand at 0, 1, …. Where they are crowded, only some are named."""
    values = range(max(math.ceil(low), 0), min(math.floor(high) + 1, len(names)))
    widest = max((len(names[k]) for k in values), default=0)
    fitting = 3 * most if upright else 7 * most / (min(widest, 7) + 1)
    step = math.ceil((high - low) / max(fitting, 1))
    letters = 11 if upright else max(int(7 * most * step / (high - low)) - 1, 4)
    return Ticks(tuple(values[::step]), tuple(short(names[k], letters) for k in values[::step]))


def date_ticks(low: float, high: float, most: float) -> Ticks:
    """For days since 1970: the starts of years, months, days, hours or minutes."""
    days = (high - low) / max(0.75 * most, 2)
    if not (CALENDAR[0] < low and high < CALENDAR[1] and days > 1e-4):
        return linear_ticks(low, high, most)
    if days <= 14:
        minutes = (1, 5, 15, 30, 60, 180, 360, 720, 1440, 2880, 10_080, 20_160)
        step = next(each for each in minutes if each >= 1440 * days * (1 + (days < 0.5)))
        counts = range(math.ceil(1440 * low / step), math.floor(1440 * high / step) + 1)
        values = tuple(k * step / 1440 for k in counts)
        return Ticks(values, tuple(date_text(day)[5 * (day % 1 > 0) :] for day in values))
    step = next((k for k in (1, 2, 3, 6) if 30.5 * k >= days), 0)
    step = step or 12 * round(round_up(max(days / 365, 1)))
    first, last = np.array([math.ceil(low), math.floor(high)], "M8[D]").astype("M8[M]").astype(int)
    months = np.arange(first, last + 1)
    starts = months[(months + 1970 * 12) % step == 0].astype("M8[M]").astype("M8[D]").astype(float)
    values = tuple(starts[starts >= low].tolist())
    return Ticks(values, tuple(date_text(day)[: 7 if step < 12 else 4] for day in values))


def round_up(value: float) -> float:
    """The next number that is 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= value * (1 - 1e-9))


def tick_label(value: float) -> str:
    if 1e4 <= abs(value) < 1e6 and value % 1000 == 0:
        return number(value / 1000) + "k"
    return number(value, 6)
