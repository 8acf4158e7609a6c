"""From labels of any kind to class indices."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explorer.model.arrays import Integers
from explorer.model.classes import natural_key
from explorer.model.limits import MAX_CLASSES, Refusal, check_counts

_GLANCE = 256


def encode_labels(labels: ArrayLike, count: int) -> tuple[list[Any], Integers]:
    """The classes in natural order, and each label's index among them.

    There are few classes, so comparing every label with each is far quicker than sorting.
    """
    array = np.asarray(labels)
    if array.shape not in ((count,), (count, 1)):
        raise Refusal(f"{count} points need {count} labels, not an array of shape {array.shape}.")
    check_counts(count, 0)
    array = array.ravel()
    if count <= _GLANCE:
        names, _ = _distinct(array)
        check_counts(count, len(names))
        indices = {name: k for k, name in enumerate(names)}
        return names, np.frombuffer(bytearray(map(indices.__getitem__, array.tolist())), np.uint8)
    seen = array[:: count // _GLANCE + 1]
    while True:
        names, places = _distinct(seen)
        if len(names) > MAX_CLASSES:
            check_counts(count, len(set(array.tolist())))
        numbers = np.zeros(count, np.uint8)
        for number, name in enumerate(names, 1):
            value = seen[places[name] : places[name] + 1]
            numbers += (array == value).view(np.uint8) * np.uint8(number)
        if np.count_nonzero(numbers) == count:
            return names, numbers - np.uint8(1)
        seen = np.concatenate([seen, array[numbers == 0]])


def _distinct(labels: NDArray[Any]) -> tuple[list[Any], dict[Any, int]]:
    """The different labels in natural order, and a place where each occurs."""
    try:
        places = dict(zip(labels.tolist(), range(len(labels)), strict=True))
        if any(name is None or name != name for name in places):
            raise Refusal("A label is missing (NaN or None).")
        names = sorted(sorted(places), key=natural_key)
    except TypeError as error:
        raise Refusal("The labels must be all numbers or all text, with none missing.") from error
    return names, places
