"""A column's own values (numbers, text, booleans or dates) to a predictor's numbers, and back."""

from dataclasses import replace
from datetime import date
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.model.arrays import Floats, Mask
from explorer.model.classes import natural_key
from explorer.model.dates import date_texts, days_of
from explorer.model.labels import declared_order, is_missing
from explorer.model.limits import Refusal
from explorer.model.predictors import Predictor


def are_missing(values: NDArray[Any]) -> Mask:
    if values.dtype.kind == "O":
        return np.fromiter(map(is_missing, values), bool, len(values))
    missing: Mask = values != values  # NaN and NaT
    return missing


def predictor_of(name: str, values: NDArray[Any], column: Any) -> Predictor:
    """The predictor for a data frame's `column`, whose usable `values` these are."""
    if isinstance(column, np.ndarray) and (known := getattr(column, "predictors", ())):
        return _with_levels(known[0], values) if known[0].levels else known[0]
    kinds = set(map(type, values)) if values.dtype.kind == "O" else {values.dtype.type}

    def all_are(*wanted: type) -> bool:
        return all(issubclass(kind, wanted) for kind in kinds)

    if hasattr(column.dtype, "categories") or all_are(str, bool, np.bool_):
        # pandas' categories have an order even when they are not "ordered", as a factor has in R.
        declared = column.dtype.categories if hasattr(column.dtype, "ordered") else ()
        order = tuple(map(_level, declared_order(column) or declared))
        return _with_levels(Predictor(name), values, order)
    if all_are(date, np.datetime64):
        return Predictor(name, date=True)
    if all_are(Number) and values.dtype.kind not in "cm":
        return Predictor(name)
    held = " and ".join(sorted(kind.__name__ for kind in kinds))
    raise Refusal(f"“{name}” must be all numbers, all text or all dates, but holds {held}.")


def _with_levels(known: Predictor, values: NDArray[Any], order: tuple[str, ...] = ()) -> Predictor:
    """The levels that occur, in their known order, and then the natural one."""
    present, order = set(map(_level, set(values.tolist()))), order or known.levels
    levels = [each for each in order if each in present]
    levels += sorted(present.difference(order), key=natural_key)
    if len(levels) < 2:
        raise Refusal(f"“{known.name}” is always “{levels[0]}”, so it predicts nothing.")
    kept = order and order[known.reference] in present
    reference = levels.index(order[known.reference]) if kept else 0
    return replace(known, levels=tuple(levels), reference=reference)


def numbers_of(predictor: Predictor, values: NDArray[Any]) -> Floats:
    """What stands for each value in a point: itself, its level's index, or its days since 1970."""
    kind = values.dtype.kind
    if (missing := are_missing(values)).any():
        raise Refusal(f"“{predictor.name}” is missing in row {missing.argmax() + 1}.")
    if predictor.date and kind == "M":
        since_1970 = values.astype("datetime64[us]") - np.datetime64(0, "us")
        days: Floats = since_1970 / np.timedelta64(1, "D")
        return days
    if not (predictor.levels or predictor.date) and kind in "biuf":
        return values.astype(np.float64, copy=False)
    cells = list(values) if kind in "Mm" else values.tolist()
    numbers = {value: _number(predictor, value) for value in set(cells)}
    return np.fromiter(map(numbers.__getitem__, cells), float, len(cells))


def values_of(predictor: Predictor, numbers: Floats) -> NDArray[Any]:
    """The reverse of `numbers_of`. A date is text, as in 2024-03-01."""
    if predictor.levels:
        return np.array(predictor.levels, dtype=object).take(numbers.astype(np.intp))
    return np.array(date_texts(numbers), dtype=object) if predictor.date else numbers


def _number(predictor: Predictor, value: Any) -> float:
    try:
        if predictor.levels:
            return predictor.levels.index(_level(value))
        if predictor.date:
            return days_of(value)
        return float(str(value) if isinstance(value, np.datetime64 | np.timedelta64) else value)
    except (TypeError, ValueError, OverflowError):
        wanted = "a date such as 2024-03-01" if predictor.date else "a number"
        if predictor.levels:
            wanted = f"one of its levels ({', '.join(predictor.levels)})"
        raise Refusal(f"“{predictor.name}” must be {wanted}, not “{value}”.") from None


def _level(value: Any) -> str:
    """A gap turns a column's whole numbers into floats, so 2.0 is the level 2."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
