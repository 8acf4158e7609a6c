"""Where an axis is marked, and with what."""

import math
from typing import NamedTuple

from explorer.model.numerals import number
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


def round_up(value: float) -> float:
    """The next number that is 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= value * (1 - 1e-9))


def tick_label(value: float) -> str:
    if 1e4 <= abs(value) < 1e6 and value % 1000 == 0:
        return number(value / 1000) + "k"
    return number(value, 6)
