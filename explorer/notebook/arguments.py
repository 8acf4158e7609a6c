"""A caller's arrays and keywords, as a document."""

from typing import Any

import numpy as np

from explorer.document.dataset import Dataset, PointClass
from explorer.model.limits import Refusal
from explorer.model.predictors import Predictor
from explorer.model.sample import Sample
from explorer.model.settings import SETTINGS, Settings, default_mode
from explorer.model.terms import axis_symbol


def settings_of(function: str, names: list[Any], keywords: dict[str, Any]) -> Settings:
    """The keywords are those of `fit`. `names` holds the label of each class."""
    for name in keywords:
        if name not in SETTINGS or not SETTINGS[name].option:
            raise TypeError(f"{function}() got an unexpected keyword argument {name!r}")
    positive = keywords.get("positive")
    if positive is not None and positive not in names:
        raise Refusal(f"There is no class {positive!r}. The classes are {names}.")
    chosen: dict[str, Any] = {
        "mode": keywords.get("mode") or default_mode(len(names)),
        "positive": None if positive is None else names.index(positive),
    }
    return Settings(**keywords | chosen)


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
