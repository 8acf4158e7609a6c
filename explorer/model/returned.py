"""The points and labels that a caller gets back: arrays from which `fit` gives the same model.

A plain array would forget names, levels, references, dates, logarithms and the classes' order.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.model.arrays import Floats, Integers
from explorer.model.classes import natural_key
from explorer.model.limits import Refusal
from explorer.model.predictors import Coding, Predictor
from explorer.model.values import values_of


class _Described(np.ndarray[Any, Any]):
    """A copy or a selection keeps the description. What is computed from it is a plain array."""

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        if array is self:  # as in `points *= 2`
            return self
        return array[()] if return_scalar else np.asarray(array)

    def __repr__(self) -> str:
        return repr(np.asarray(self))

    def __reduce__(self) -> Any:
        return _described, (type(self), np.asarray(self), vars(self))

    def __copy__(self, *_: Any) -> Any:
        return _described(type(self), np.array(self), vars(self))

    copy = __deepcopy__ = __copy__  # type: ignore[assignment]


class Labels(_Described):
    """`order` lists the classes, and so says which is the positive one."""

    order: Sequence[Any] = ()

    def __getitem__(self, key: Any) -> Any:
        part = np.asarray(self)[key]
        return _described(Labels, part, vars(self)) if isinstance(part, np.ndarray) else part


class Points(_Described):
    """(m, p). `logged` names the column behind each predictor that is a logarithm, by its index."""

    predictors: Sequence[Predictor] = ()
    logged: Mapping[int, str] = {}

    def __getitem__(self, key: Any) -> Any:
        part = np.asarray(self)[key]
        if not self.predictors or np.ndim(part) not in (1, 2) or not part.size:
            return part
        places = np.arange(len(self.predictors), dtype=np.uint8)
        origins = np.broadcast_to(places, self.shape)[key]
        if (origins != origins[0]).any():  # a single row, or cells from here and there
            return part
        chosen = np.ravel(origins[0]).tolist()
        logged = {i: self.logged[k] for i, k in enumerate(chosen) if k in self.logged}
        about = {"predictors": [self.predictors[k] for k in chosen], "logged": logged}
        return _described(Points, part, about)

    def by_name(self) -> dict[str, NDArray[Any]]:
        """Each column in its own units, under its own name."""
        names = [self.logged.get(i, each.name) for i, each in enumerate(self.predictors)]
        return dict(zip(names, np.asarray(self).reshape(len(self), -1).T, strict=True))

    def as_columns(self) -> dict[str, "Points"]:
        """Each column as the model takes it, with its one predictor."""
        columns = {}
        for i, values in enumerate(np.asarray(self).reshape(len(self), -1).T):
            taken = logarithms(self.logged[i], values) if i in self.logged else values
            columns[str(i)] = _described(Points, taken, {"predictors": [self.predictors[i]]})
        return columns


def columns_of(points: Any) -> dict[str, Points] | None:
    """None for an array that has no description. Levels that have lost theirs are no numbers."""
    if isinstance(points, Points) and points.predictors:
        return points.as_columns()
    objects = isinstance(points, np.ndarray) and points.dtype == object
    if objects and any(isinstance(cell, str) for cell in np.atleast_1d(points)[:1].flat):
        raise Refusal("The points must be numbers, or a data frame: this array holds text.")
    return None


def logarithms(name: str, values: NDArray[Any]) -> Floats:
    if (values <= 0).any():
        raise Refusal(f"“{name}” must be above 0, since the model takes its logarithm.")
    logs: Floats = np.log(values.astype(float))
    return logs


def logged_in(points: Any) -> Mapping[int, str]:
    return points.logged if isinstance(points, Points) else {}


def returned_points(
    points: Floats, predictors: Sequence[Predictor], logged: Mapping[int, str]
) -> NDArray[Any]:
    """In their columns' own units. Levels and dates are text, in an array of objects."""
    if tuple(predictors) in ((), Coding.numeric(points.shape[1]).predictors):
        return points.copy()
    own = (np.exp(column) if i in logged else column for i, column in enumerate(points.T))
    array = np.column_stack(list(map(values_of, predictors, own)))
    described: Points = _described(Points, array, {"predictors": predictors, "logged": logged})
    return described


def returned_labels(names: Sequence[Any], indices: Integers) -> NDArray[Any]:
    mixed = len({isinstance(name, str) for name in names}) > 1
    array = np.array(names, dtype=object if mixed else None)[indices]
    if mixed or list(names) == sorted(names, key=natural_key):
        return array
    described: Labels = _described(Labels, array, {"order": list(names)})
    return described


def _described(kind: type[_Described], array: NDArray[Any], about: dict[str, Any]) -> Any:
    described = array.view(kind)
    vars(described).update(about)
    return described
