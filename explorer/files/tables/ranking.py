"""A data set's usable columns, on a sample of its rows, and the ranking of their pairs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from explorer.document.dataset import Dataset
from explorer.document.table import Column, Roles, Table
from explorer.files.tables.doubt import Doubt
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
from explorer.model.arrays import Integers
from explorer.model.limits import MAX_LEVELS, Refusal
from explorer.model.pausing import pause
from explorer.model.problem import Problem
from explorer.model.settings import Settings

_SLOW_TO_SCREEN = 500  # columns


@dataclass(frozen=True, eq=False)
class Ranking:
    """
    pairs    the best first. They are those of the `tried` pairs that could be fitted
    paired   how many of the `usable` columns are paired
    doubted  the names of columns that are left out, because a value may stand for "missing"
    size     how many of the `m` training points are used
    """

    pairs: tuple[Pair, ...]
    tried: int
    paired: int
    usable: int
    doubted: tuple[str, ...]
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
    # Drawing a sample renumbers points that have counts, so the numbers go along as the points.
    sample = replace(trained, points=trained.numbers[:, None].astype(float)).at_most(
        MOST_POINTS, SAMPLE_SEED
    )
    numbers = sample.points[:, 0].astype(np.int64)
    # The predictors are taken from the points, which may have been edited.
    points = data.points[data.rows_of(numbers)].T
    own = [*map(Candidate, columns_in_model(data), data.predictors, points)]
    settings = pair_settings(problem.settings)
    if data.table and len(data.table.columns) > _SLOW_TO_SCREEN:  # the model's own, meanwhile
        first = _in_order(*try_pairs(own[:3], sample, settings, m))
        yield Ranking(first, 0, MOST_COLUMNS, MOST_COLUMNS, (), sample.count(), m)
    merits = {c.column: evidence(c.values, sample.labels, bool(c.predictor.levels)) for c in own}
    others = (
        _OtherColumns(data.table, data.roles, numbers, data.per_row)
        if data.table and data.roles
        else None
    )
    merits |= others.merits(sample.labels) if others else {}

    candidates, usable, known = [], len(merits), {each.column: each for each in own}
    for k in sorted(merits, key=lambda k: -merits[k]):
        if found := known.get(k) or (others and others.candidate(k)):
            candidates.append(found)
        else:
            usable -= 1
        if len(candidates) == MOST_COLUMNS:
            break

    doubted = tuple(others.doubted) if others else ()
    ranking = Ranking((), 0, len(candidates), usable, doubted, sample.count(), m)
    if ranking.finished:
        yield ranking
    for pair in try_pairs(candidates, sample, settings, m):
        ranking = replace(ranking, pairs=_in_order(*ranking.pairs, pair), tried=ranking.tried + 1)
        yield ranking


def _in_order(*pairs: Pair | None) -> tuple[Pair, ...]:
    return tuple(sorted(filter(None, pairs), key=lambda each: each.trial.validation))


class _OtherColumns:
    """The columns that have no role, at the points with these numbers. An added point has none."""

    def __init__(self, table: Table, roles: Roles, numbers: Integers, per_row: int) -> None:
        self._table, self._roles, self._size = table, roles, len(numbers)
        self._places = np.flatnonzero(numbers <= len(table) * per_row)
        self._rows = (numbers[self._places] - 1) // per_row
        self.doubted: list[str] = []

    def merits(self, labels: Integers) -> dict[int, float]:
        """Of those that can be predictors. It takes cells as they are, to be quick on thousands."""
        merits, labels = {}, labels[self._places]
        for profile in profiles_of(self._table):
            pause()
            serial = profile.column == 0 and profile.may_be_serial
            if profile.column in self._roles.used or profile.is_id or profile.counts_rows or serial:
                continue
            column = self._sampled(profile.column)
            text = column.kind == "text"
            values = np.where(column.codes > 0, column.codes, np.nan) if text else column.numbers
            known = values[~np.isnan(values)]
            if len(known) < self._size / 2 or known.min() == known.max():
                continue
            if not text or len(np.unique(known)) <= min(MAX_LEVELS, len(known) / 2):
                merits[profile.column] = evidence(values, labels, text)
        return merits

    def candidate(self, k: int) -> Candidate | None:
        """Column k as the column chooser reads it, unless the chooser would refuse or ask."""
        pause()
        table, roles, rows, column = self._table, self._roles, self._rows, self._sampled(k)
        blank = np.full(len(rows), np.nan)
        label = Column("", "", "text", blank, ("", "any class"), np.ones(len(rows), int))
        small = Table(
            (column, label), table.lines[rows], table.unusable[rows], verbatim=table.verbatim
        )
        alone = Roles(
            (0,),
            1,
            categorical=(0,) * (k in roles.categorical),
            logged=(0,) * (k in roles.logged),
            missing=roles.missing,
            keep=roles.keep,
        )
        try:
            data = to_dataset(small, alone, single_class=True).dataset
        except Refusal as refusal:
            self.doubted += [column.name] * isinstance(refusal, Doubt)
            return None
        values = np.full(self._size, np.nan)
        values[self._places[data.numbers - 1]] = data.points[:, 0]
        return Candidate(k, data.predictors[0], values)

    def _sampled(self, k: int) -> Column:
        column = self._table.columns[k]
        places = column.sparse.places(self._rows) if column.sparse else self._rows
        numbers, codes = column.stored_numbers[places], column.stored_codes[places]
        return replace(column, stored_numbers=numbers, stored_codes=codes, sparse=None)
