"""From labels of any kind to class indices."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explorer.model.arrays import Integers, is_masked
from explorer.model.classes import natural_key
from explorer.model.limits import MAX_CLASSES, Refusal, check_counts

_GLANCE = 64


def encode_labels(
    labels: ArrayLike, count: int, order: Sequence[Any] = ()
) -> tuple[list[Any], Integers]:
    """The classes, and each label's index among them.

    Their order is the one given, else the one that they declare, else the natural one.
    """
    array = np.asarray(labels)
    if array.dtype.kind == "U" and not isinstance(labels, np.ndarray):
        array = np.asarray(labels, dtype=object)  # or a NaN among text would become "nan"
    if is_masked(labels):
        raise Refusal("A label is missing (masked).")
    if array.shape not in ((count,), (count, 1)):
        raise Refusal(f"{count} points need {count} labels, not an array of shape {array.shape}.")
    check_counts(count, 0)
    try:
        names, indices = _by_comparison(array.ravel())
    except TypeError as error:
        raise Refusal("The labels must be all numbers or all text, with none missing.") from error
    if not (order := order or declared_order(labels)):
        return names, indices
    ordered = sorted(names, key=order.index)
    return ordered, np.array([ordered.index(name) for name in names], np.uint8)[indices]


def declared_order(column: Any) -> list[Any]:
    """The categories of an ordered Categorical, which may be a data frame's only column."""
    if isinstance(column, np.ndarray):
        return list(getattr(column, "order", ()))  # `returned.Labels` have one
    if hasattr(column, "columns"):
        column = column[column.columns[0]]
    dtype: Any = getattr(column, "dtype", None)
    ordered = getattr(dtype, "ordered", False) or type(dtype).__name__ == "Enum"  # pandas; polars
    return list(dtype.categories) if ordered else []


def is_missing(value: Any) -> bool:
    try:
        return value is None or bool(value != value)
    except TypeError:  # pandas' NA is neither equal to itself nor unequal
        return True


def _by_comparison(labels: NDArray[Any]) -> tuple[list[Any], Integers]:
    """There are few classes, so comparing every label with each is far quicker than sorting."""
    seen = labels[:: len(labels) // _GLANCE + 1]
    while True:
        places = {name: i for i, name in enumerate(seen.tolist())}
        names = _in_order(set(places if len(places) <= MAX_CLASSES else labels.tolist()))
        numbers = np.zeros(len(labels), np.uint8)
        for number, name in enumerate(names, 1):
            same = labels == seen[places[name] : places[name] + 1]
            numbers += same.view(np.uint8) * np.uint8(number)
        if np.count_nonzero(numbers) == len(labels):
            return names, numbers - np.uint8(1)
        seen = np.concatenate([seen, labels[numbers == 0]])


def _in_order(names: set[Any]) -> list[Any]:
    if any(map(is_missing, names)):
        raise Refusal("A label is missing (NaN or None).")
    check_counts(0, len(names))
    # The inner sort is what refuses a mixture of numbers and text.
    return sorted(sorted(names), key=natural_key)
