"""A caller's arrays as a data set, and a data set as their data frame."""

import sys
from typing import Any

import numpy as np

from explorer.document.dataset import Dataset, PointClass
from explorer.model.dates import moments
from explorer.model.predictors import Predictor
from explorer.model.sample import Sample
from explorer.model.terms import axis_symbol
from explorer.model.values import numbers_of


def without_ones(points: Any) -> Any:
    """A student's X often has the intercept's column of ones, which the model adds by itself."""
    if hasattr(points, "columns"):
        others = [name for name in points.columns if not np.all(np.asarray(points[name]) == 1)]
        return points[others] if 0 < len(others) == len(points.columns) - 1 else points
    array = np.asarray(points, dtype=None if hasattr(points, "dtype") else object)
    if array.ndim != 2 or array.shape[1] < 2:
        return points
    ones = np.flatnonzero((array == 1).all(axis=0))
    return np.delete(points, ones[0], axis=1) if len(ones) else points


def dataset_of(sample: Sample, names: list[Any], label_name: str = "class") -> Dataset:
    unnamed = tuple(Predictor(axis_symbol(k)) for k in range(sample.points.shape[1]))
    return Dataset(
        sample.points.copy(),  # a data set makes its arrays read-only
        sample.labels.astype(np.uint8),
        sample.numbers.astype(np.int64),
        tuple(PointClass(str(name), style) for style, name in enumerate(names)),
        sample.predictors or unnamed,
        label_name,
        sample.one_unit,
        counts=None if sample.counts is None else sample.counts.copy(),
    )


class FrameNames:
    """What a caller's pandas data frame called its columns and their levels."""

    def __init__(self, frame: Any, sample: Sample) -> None:
        self._names = {str(name): name for name in frame.columns}
        self._levels: dict[tuple[str, str], Any] = {}
        for name, each in zip(frame.columns, sample.predictors, strict=True):
            if each.levels:
                values = np.asarray(frame[name].iloc[sample.numbers - 1].unique())
                for value, k in zip(values.tolist(), numbers_of(each, values), strict=True):
                    self._levels[each.name, each.levels[int(k)]] = value

    @classmethod
    def of(cls, points: Any, sample: Sample) -> "FrameNames | None":
        return cls(points, sample) if hasattr(points, "iloc") and points.ndim == 2 else None

    def filled(self, data: Dataset) -> Any:
        """A category is a Categorical whose first level is the reference."""
        pandas, columns = sys.modules["pandas"], []
        for each, values in zip(data.predictors, data.points.T, strict=True):
            column: Any = moments(values) if each.date else values.copy()
            if each.levels:
                levels = [self._levels.get((each.name, level), level) for level in each.levels]
                column = pandas.Categorical.from_codes(values.astype(int), levels)
                column = column.reorder_categories([levels.pop(each.reference), *levels])
            columns.append(pandas.Series(column, name=self._names.get(each.name, each.name)))
        return pandas.concat(columns, axis=1)
