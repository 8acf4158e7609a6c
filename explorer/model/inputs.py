"""Points, labels and counts as a Python caller gives them: arrays, lists or a data frame.

A data frame is known by its `columns`, so that pandas is never imported.
"""

import unicodedata
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.model.arrays import Floats, Integers, Mask, is_masked
from explorer.model.labels import declared_order, encode_labels
from explorer.model.limits import MAX_COUNT, MAX_MAGNITUDE, Refusal, check_counts, check_magnitude
from explorer.model.numerals import counted
from explorer.model.predictors import Coding, Predictor
from explorer.model.returned import Points, columns_of
from explorer.model.sample import Sample
from explorer.model.values import are_missing, numbers_of, predictor_of


class Inputs(NamedTuple):
    """`names` holds the label of each class index. A point's number is its row, from 1."""

    sample: Sample
    names: list[Any]
    skipped_rows: int = 0


def as_sample(points: Any, labels: Any, counts: Any = None) -> Inputs:
    """A data frame's incomplete rows are skipped, with a warning. In an array they are refused."""
    columns = _named_columns(points)
    if columns is None and counts is None:
        array = _as_numbers(points)
        names, indices = encode_labels(labels, len(array))
        return Inputs(Sample(array, indices, np.arange(1, len(array) + 1, dtype=np.int32)), names)

    values = [np.asarray(c) for c in columns.values()] if columns else [_as_numbers(points)]
    rows = len(values[0])
    check_counts(rows, 0)
    classes = _one_for_each(labels, rows, "labels")
    repeats = np.ones(rows) if counts is None else _one_for_each(counts, rows, "counts")
    kept: Mask = np.ones(rows, dtype=bool)
    for each in (*values, classes, repeats) if columns else ():
        kept &= ~are_missing(each)
    skipped = rows - int(kept.sum())
    whole = _as_counts(repeats[kept])
    kept[kept] = whole > 0
    if not kept.any():
        raise Refusal("No row can be used: each has a missing value, or a count of 0.")

    used = slice(None) if kept.all() else kept  # a slice copies nothing
    names, indices = encode_labels(classes[used], int(kept.sum()), declared_order(labels))
    array, predictors = _read(columns, values, used) if columns else (values[0][used], ())
    if skipped:
        warnings.warn(f"Skipped {counted(skipped, 'row')} with a missing value.", stacklevel=3)
    weights = None if counts is None else whole[whole > 0]
    sample = Sample(array, indices, np.flatnonzero(kept) + 1, False, predictors, weights)
    return Inputs(sample, names, skipped)


def as_points(points: Any, predictors: Sequence[Predictor], count: int) -> Floats:
    """New points (m, count). Where both they and the `predictors` have names, those are matched."""
    if not predictors:
        return _as_numbers(points, count)
    if (columns := _by_name(points, predictors)) is None:
        if not any(each.levels or each.date for each in predictors):
            return _as_numbers(points, count)
        columns = list(_shaped(_as_array(points), count).T)
    if len(set(map(len, columns))) > 1:
        raise Refusal("The columns to predict from must have one length.")
    return _stacked(predictors, columns)


def _named_columns(points: Any) -> dict[str, Any] | None:
    """A data frame's columns, or a series as the only one. None for anything else."""
    if isinstance(points, np.ndarray | list):
        return columns_of(points)
    if hasattr(points, "columns"):
        Coding.numeric(len(points.columns))  # which refuses too many
        columns = {str(name): points[name] for name in points.columns}
        if len(columns) < max(len(points.columns), 1):
            raise Refusal("A data frame needs columns, each with a name of its own.")
        return columns
    if hasattr(points, "to_numpy") and np.ndim(points) == 1:
        return {str(getattr(points, "name", None) or "x1"): points}
    return None


def _read(
    columns: dict[str, Any], values: list[NDArray[Any]], rows: Mask | slice
) -> tuple[Floats, tuple[Predictor, ...]]:
    values = [each[rows] for each in values]
    predictors = tuple(map(predictor_of, columns, values, columns.values()))
    return _stacked(predictors, values), predictors


def _stacked(predictors: Sequence[Predictor], columns: Sequence[NDArray[Any]]) -> Floats:
    return _checked(np.array(list(map(numbers_of, predictors, columns))).T)


def _checked(points: Floats) -> Floats:
    """The sum of the squares takes one pass, and nearly always shows that all are in range."""
    numbers = points.ravel("K")
    if not np.vdot(numbers, numbers) < MAX_MAGNITUDE**2 / 2:
        check_magnitude(numbers.min(), numbers.max())
    return points


def _by_name(points: Any, predictors: Sequence[Predictor]) -> list[NDArray[Any]] | None:
    """The predictors' columns in a data frame or a row of one, a dictionary, or returned points."""
    if isinstance(points, Points) and points.predictors:
        points = points.by_name()
    table = hasattr(points, "columns") or isinstance(points, dict)
    if not table and not hasattr(points, "keys"):
        return None
    keys = list(points.columns if hasattr(points, "columns") else points.keys())
    if not table and not any(isinstance(key, str) for key in keys):
        return None
    found = [
        [key for key in keys if str(key) == each.name]
        or [key for key in keys if key == unicodedata.normalize("NFKC", each.name)]  # x1 for x₁
        for each in predictors
    ]
    if not table and len(predictors) == 1 and not found[0]:
        return None
    for each, matches in zip(predictors, found, strict=True):
        if len(matches) != 1:
            raise Refusal(f"The points need one column “{each.name}”, and have {len(matches)}.")
    return [_as_array(points[key]).ravel() for (key,) in found]


def _as_array(values: Any) -> NDArray[Any]:
    """Among text, a number or a NaN stays what it is."""
    if is_masked(values):
        raise Refusal("A value is missing (masked).")
    return np.asarray(values, dtype=None if hasattr(values, "dtype") else object)


def _one_for_each(values: Any, rows: int, what: str) -> NDArray[Any]:
    array = _as_array(values)
    if array.shape not in ((rows,), (rows, 1)):
        raise Refusal(f"{rows} points need {rows} {what}, not an array of shape {array.shape}.")
    return array.ravel()


def _as_counts(values: NDArray[Any]) -> Integers:
    counts = numbers_of(Predictor("counts"), values)
    if (bad := (counts < 0) | (counts != np.floor(counts))).any():
        raise Refusal(f"The counts must be whole numbers from 0 up, not {counts[bad][0]:g}.")
    if counts.sum() > MAX_COUNT:
        raise Refusal(f"The counts add up to more than the limit of {MAX_COUNT:,}.")
    return counts.astype(np.int64)


def _as_numbers(points: Any, dimensions: int | None = None) -> Floats:
    try:
        array = np.asarray(points)
        if array.dtype.kind in "Mmc" or is_masked(points):
            raise TypeError("dates, complex numbers and masked values cannot be used")
        array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise Refusal(f"The points must be numbers, or a data frame: {error}") from error
    return _checked(_shaped(array, dimensions))


def _shaped(array: NDArray[Any], dimensions: int | None) -> NDArray[Any]:
    shape = array.shape
    if array.ndim == 1:
        array = array[None] if dimensions and dimensions > 1 else array[:, None]
    if array.ndim != 2 or array.shape[1] != (dimensions or array.shape[1] or 1):
        raise Refusal(f"The points must have the shape (m, {dimensions or 'p'}), not {shape}.")
    return array
