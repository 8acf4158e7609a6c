"""Which two columns tell the classes apart best, by cross-validated cost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from explorer.model.analysis.validation import FEWEST_POINTS, Trial, try_model
from explorer.model.arrays import Floats, Integers
from explorer.model.limits import MAX_TERMS, Refusal
from explorer.model.predictors import Predictor
from explorer.model.sample import Sample
from explorer.model.settings import Settings

MOST_POINTS = 2000
MOST_COLUMNS = 24
"""Of more columns than this, only those that say most alone are paired."""

_BINS = 8


class Candidate(NamedTuple):
    """A column's values at the sample's points, with NaN where it has none.

    `column` is its place in the table, or among the predictors where there is no table.
    """

    column: int
    predictor: Predictor
    values: Floats


@dataclass(frozen=True, eq=False)
class Pair:
    """`sample` has the points with a value in both columns."""

    columns: tuple[int, int]
    sample: Sample
    trial: Trial


def evidence(values: Floats, labels: Integers, category: bool) -> float:
    """How much a column alone says of the class, in any shape: G, less what luck would give.

    G is the likelihood-ratio statistic of the table of classes against levels, or against eighths.
    """
    known = ~np.isnan(values)
    if not known.any():
        return -np.inf
    values, labels, classes = values[known], labels[known], int(labels.max()) + 1
    if category:
        bins = np.unique(values, return_inverse=True)[1]
    else:  # a value that is itself an edge, as a common one is, gets a bin of its own
        edges = np.sort(values)[np.arange(1, _BINS) * len(values) // _BINS, None]
        bins = (values > edges).sum(axis=0) + (values >= edges).sum(axis=0)
    cells = np.bincount(bins * classes + labels, minlength=(bins.max() + 1) * classes)
    table = cells.reshape(-1, classes)
    across, down = table.sum(axis=1), table.sum(axis=0)
    expected = np.outer(across, down)[table > 0] / len(values)
    g = 2 * table[table > 0] @ np.log(table[table > 0] / expected)
    return float(g - (np.count_nonzero(across) - 1) * (np.count_nonzero(down) - 1))


def try_pairs(
    candidates: Sequence[Candidate], sample: Sample, settings: Settings, m: int
) -> Iterator[Pair | None]:
    """Each pair, those of the earliest candidates first, or None if it cannot be fitted.

    The sample gives the labels, and stands for m points.
    """
    for a, b in sorted(combinations(range(len(candidates)), 2), key=sum):
        first, second = sorted((candidates[a], candidates[b]), key=lambda each: each.column)
        points = np.column_stack([first.values, second.values])
        both = replace(sample, points=points, predictors=(first.predictor, second.predictor))
        both = both.take(~np.isnan(first.values + second.values))
        # A few rows may well be easier than the rest, and so win unfairly.
        if both.count() < max(FEWEST_POINTS, sample.count() / 2):
            yield None
            continue
        degrees = range(settings.degree, 0, -1)
        degree = next(d for d in degrees if both.coding.count_terms(d) <= MAX_TERMS)
        try:
            trial = try_model(
                both, replace(settings, degree=degree), m * both.count() / sample.count()
            )
        except Refusal:
            yield None
        else:
            yield Pair((first.column, second.column), both, trial)
