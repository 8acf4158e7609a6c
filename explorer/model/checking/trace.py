"""Somebody's θ at each step, and how far rounding may have moved each number."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.model.arrays import Floats, Integers

# A float32 never needs more digits than this to be printed.
_SINGLE_DIGITS = 9


@dataclass(frozen=True, eq=False)
class Trace:
    """
    steps   (k,), rising
    thetas  (k, weights), each θ flattened
    errors  (k, weights): the true value is within so much of the printed one
    single  the arithmetic may have been in float32
    """

    steps: Integers
    thetas: Floats
    errors: Floats
    single: bool

    @classmethod
    def of(cls, steps: Sequence[int], numerals: Sequence[str], size: int) -> "Trace":
        """From the numbers as they were written, `size` of them to a step."""
        values = np.array(numerals, dtype=float)
        places, digits = _written(numerals)
        with np.errstate(over="ignore"):
            singles = values.astype(np.float32)
        if digits.max() > _SINGLE_DIGITS and np.array_equal(singles, values, equal_nan=True):
            numerals = list(map(str, singles))  # 0.10000000149 is a float32's 0.1
            places, digits = _written(numerals)
        scientific = np.array(["e" in numeral.lower() for numeral in numerals])
        table = [each.reshape(-1, size) for each in (values, places, digits, scientific)]
        return cls(np.array(steps), table[0], _errors(*table), digits.max() <= _SINGLE_DIGITS + 3)

    def reordered(self, order: Integers) -> "Trace":
        return replace(self, thetas=self.thetas[:, order], errors=self.errors[:, order])

    def first(self, count: int) -> "Trace":
        return Trace(self.steps[:count], self.thetas[:count], self.errors[:count], self.single)


def _written(numerals: Sequence[str]) -> tuple[Floats, Floats]:
    """How many decimal places, and how many significant digits, each one shows."""
    places, digits = [], []
    for numeral in numerals:
        mantissa, _, exponent = numeral.lower().partition("e")
        whole, _, fraction = mantissa.partition(".")
        places.append(len(fraction) - float(exponent or 0))
        digits.append(len((whole + fraction).lstrip("+-0")))
    return np.clip(places, -300, 300), np.array(digits, dtype=float)


def _errors(values: Floats, places: Floats, digits: Floats, scientific: Floats) -> Floats:
    """Half a unit in the last place that was kept.

    Zeros at the end are often left off, so that 0.1 may mean 0.10000000. Its neighbours tell: the
    format kept at least as many places, or else as many digits, as they show.
    """
    finite = np.isfinite(values)
    # The start and the end are often printed by another line of code, in another format.
    looped = slice(min(1, len(values) - 1), -1 if len(values) > 3 else None)
    # A weight that stays at 0.0 shows nothing of its format, so the other weights speak for it.
    silent = (values == values[0]).all(axis=0) & (places[looped].max(axis=0) < 2)
    telling = (digits * finite).max(axis=1, keepdims=True) >= 4

    def kept(shown: Floats, among: Floats) -> Floats:
        shown = np.where(among, shown, -np.inf)
        by_weight = np.where(silent, shown[looped].max(), shown[looped].max(axis=0))
        by_step = np.where(telling, shown.max(axis=1, keepdims=True), np.inf)
        fewest: Floats = np.minimum(by_weight, by_step)
        return fewest

    plain = finite & (scientific == 0)
    by_places = np.where(scientific, np.inf, kept(places, plain))
    by_digits = places - digits + kept(digits, finite)
    last = np.maximum(places, np.minimum(by_places, np.where(values == 0, np.inf, by_digits)))
    errors: Floats = 0.5 * 10.0 ** -np.where(digits >= 5, places, last)
    return errors
