"""From labels of any kind to class indices."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explorer.model.arrays import Integers, is_masked
from explorer.model.classes import natural_key
from explorer.model.limits import MAX_CLASSES, Refusal, check_counts

_GLANCE = 64


def encode_labels(labels: ArrayLike, count: int) -> tuple[list[Any], Integers]:
    """The classes in natural order, and each label's index among them."""
    array = np.asarray(labels)
    if array.dtype.kind == "U" and not isinstance(labels, np.ndarray):
        array = np.asarray(labels, dtype=object)  # or a NaN among text would become "nan"
    if is_masked(labels):
        raise Refusal("A label is missing (masked).")
    if array.shape not in ((count,), (count, 1)):
        raise Refusal(f"{count} points need {count} labels, not an array of shape {array.shape}.")
    check_counts(count, 0)
    try:
        return _by_comparison(array.ravel())
    except TypeError as error:
        raise Refusal("The labels must be all numbers or all text, with none missing.") from error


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
    if any(name is None or name != name for name in names):
        raise Refusal("A label is missing (NaN or None).")
    check_counts(0, len(names))
    # The inner sort is what refuses a mixture of numbers and text.
    return sorted(sorted(names), key=natural_key)
