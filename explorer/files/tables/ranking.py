"""A data set's usable columns, on a sample of its rows, and the ranking of their pairs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from explorer.document.dataset import Dataset
from explorer.document.table import Column, Roles, Table
from explorer.files.tables.guessing import profiles_of
from explorer.files.tables.importing import to_dataset
from explorer.model.analysis.pairs import (
    MOST_COLUMNS,
    MOST_POINTS,
    Candidate,
    Pair,
    evidence,
    try_pairs,
)
from explorer.model.analysis.validation import SAMPLE_SEED, model_of
from explorer.model.arrays import Floats, Integers
from explorer.model.limits import MAX_LEVELS, Refusal
from explorer.model.pausing import pause
from explorer.model.problem import Problem
from explorer.model.settings import Settings


@dataclass(frozen=True, eq=False)
class Ranking:
    """
    pairs    the best first. They are those of the `tried` pairs that could be fitted
    paired   how many of the `usable` columns are paired
    size     how many of the `m` training points are used
    """

    pairs: tuple[Pair, ...]
    tried: int
    paired: int
    usable: int
    size: int
    m: int

    @property
    def total(self) -> int:
        return self.paired * (self.paired - 1) // 2

    @property
    def finished(self) -> bool:
        return self.tried == self.total


def columns_in_model(data: Dataset) -> tuple[int, ...]:
    """The column behind each predictor. Without a table, the predictors are the columns."""
    return data.roles.features if data.roles else tuple(range(data.dimensions))


def pair_settings(settings: Settings) -> Settings:
    """The model that each pair gets."""
    return model_of(settings, terms_off=(), scaling=True)


def rank_pairs(data: Dataset, problem: Problem) -> Iterator[Ranking]:
    """The ranking as it grows. Held-out points take no part."""
    trained, m = problem.design.trained, problem.objective.m
    sample = replace(trained, points=trained.numbers[:, None]).at_most(MOST_POINTS, SAMPLE_SEED)
    numbers = sample.points[:, 0].astype(np.int64)
    # The predictors are taken from the points, which may have been edited.
    points = data.points[data.rows_of(numbers)].T
    own = [*map(Candidate, columns_in_model(data), data.predictors, points)]
    merits = {c.column: evidence(c.values, sample.labels, bool(c.predictor.levels)) for c in own}
    table, in_table = data.table, numbers <= data.table_rows
    rows = numbers[in_table] - 1
    if table and data.roles:
        for k in _other_columns(table, data.roles):
            pause()
            if (values := _rough_values(table.columns[k], rows)) is not None:
                text = table.columns[k].kind == "text"
                merits[k] = evidence(values, sample.labels[in_table], text)

    candidates, usable, known = [], len(merits), {each.column: each for each in own}
    for k in sorted(merits, key=lambda k: -merits[k]):
        pause()
        if found := known.get(k) or (
            table and _as_chosen(table, k, rows, np.flatnonzero(in_table), len(numbers))
        ):
            candidates.append(found)
        else:
            usable -= 1
        if len(candidates) == MOST_COLUMNS:
            break

    ranking = Ranking((), 0, len(candidates), usable, sample.count(), m)
    if ranking.finished:
        yield ranking
    for pair in try_pairs(candidates, sample, pair_settings(problem.settings), m):
        pairs = [*ranking.pairs, pair] if pair else [*ranking.pairs]
        pairs.sort(key=lambda each: each.trial.validation)
        ranking = replace(ranking, pairs=tuple(pairs), tried=ranking.tried + 1)
        yield ranking


def _other_columns(table: Table, roles: Roles) -> list[int]:
    """Those with no role, but for identifiers and what the file says to ignore."""
    taken = {*roles.features, roles.label}
    return [
        profile.column
        for profile in profiles_of(table)
        if not (profile.column in taken or table.columns[profile.column].ignored)
        and not (profile.is_id or profile.counts_rows)
    ]


def _at(column: Column, rows: Integers) -> tuple[Floats, Integers]:
    """Its numbers and its codes in those rows."""
    places = column.sparse.places(rows) if column.sparse else rows
    return column.stored_numbers[places], column.stored_codes[places]


def _rough_values(column: Column, rows: Integers) -> Floats | None:
    """Good enough to choose among thousands of columns. None if it cannot be a predictor."""
    numbers, codes = _at(column, rows)
    values = np.where(codes > 0, codes, np.nan) if column.kind == "text" else numbers
    known = values[~np.isnan(values)]
    if len(known) < max(len(rows) / 2, 2) or known.min() == known.max():
        return None
    if column.kind == "text" and len(np.unique(known)) > min(MAX_LEVELS, len(known) / 2):
        return None
    return values


def _as_chosen(
    table: Table, k: int, rows: Integers, places: Integers, size: int
) -> Candidate | None:
    """Column k as the column chooser reads it: those rows, at those places among so many."""
    numbers, codes = _at(table.columns[k], rows)
    column = replace(table.columns[k], stored_numbers=numbers, stored_codes=codes, sparse=None)
    label = Column("", "", "number", np.arange(len(rows)) % 2.0, ("",), np.zeros_like(codes))
    small = Table((column, label), table.lines[rows], table.unusable[rows], verbatim=table.verbatim)
    try:
        data = to_dataset(small, Roles((0,), 1), single_class=True).dataset
    except Refusal:
        return None
    values = np.full(size, np.nan)
    values[places[data.numbers - 1]] = data.points[:, 0]
    return Candidate(k, replace(data.predictors[0], name=column.name), values)
