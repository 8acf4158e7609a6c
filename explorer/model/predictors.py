"""Predictors, and the variables x₁, x₂, … that they give the model.

A number or a date is one variable. A category with k levels is k − 1 indicators, each 1 at its own
level and 0 elsewhere. In a point, a category stands as the index of its level.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.limits import MAX_LEVELS, MAX_PREDICTORS, MAX_TERMS, Refusal
from explorer.model.terms import Term, axis_symbol, term_of, term_order


@dataclass(frozen=True)
class Predictor:
    """
    levels     a category's. Its `reference` is the index of the level that has no indicator
    date       its values are days since 1970-01-01
    """

    name: str
    levels: tuple[str, ...] = ()
    reference: int = 0
    date: bool = False

    def __post_init__(self) -> None:
        if len(self.levels) > MAX_LEVELS:
            raise Refusal(
                f"“{self.name}” has {len(self.levels):,} levels; the limit is {MAX_LEVELS}."
            )

    def level_at(self, values: Floats) -> Floats:
        """The index of the nearest level, so that every place on its axis has one."""
        return np.clip(np.round(values), 0, len(self.levels) - 1)


class Variable(NamedTuple):
    """The index of its predictor, and of its level if it is an indicator."""

    predictor: int
    level: int | None = None


@dataclass(frozen=True)
class Coding:
    """How points (m, p) become variables (q, m)."""

    predictors: tuple[Predictor, ...]

    def __post_init__(self) -> None:
        if (count := len(self.predictors)) > MAX_PREDICTORS:
            raise Refusal(f"There are {count:,} predictors; the limit is {MAX_PREDICTORS}.")

    @staticmethod
    @lru_cache(maxsize=MAX_PREDICTORS)
    def numeric(count: int) -> "Coding":
        return Coding(tuple(Predictor(axis_symbol(i)) for i in range(count)))

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(
            Variable(i, level)
            for i, each in enumerate(self.predictors)
            for level in range(len(each.levels)) or [None]
            if level != each.reference
        )

    @cached_property
    def names(self) -> list[str]:
        """What each variable stands for: "balance", or "student = Yes"."""
        owners = [(self.predictors[i], level) for i, level in self.variables]
        return [p.name if level is None else f"{p.name} = {p.levels[level]}" for p, level in owners]

    @cached_property
    def has_categories(self) -> bool:
        return any(each.levels for each in self.predictors)

    def variables_of(self, predictor: int) -> list[int]:
        return [j for j, each in enumerate(self.variables) if each.predictor == predictor]

    def encode(self, points: Floats) -> Floats:
        """The variables (q, m) of points (m, p)."""
        if not self.has_categories:
            return points.T
        return np.vstack([self.encode_one(i, x) for i, x in enumerate(points.T)])

    def encode_one(self, predictor: int, values: Floats) -> Floats:
        """A row for each of that predictor's variables, at these values of it."""
        each = self.predictors[predictor]
        if not each.levels:
            return values[None]
        others = np.delete(np.arange(len(each.levels)), each.reference)
        return np.asarray(each.level_at(values) == others[:, None], dtype=float)

    def count_terms(self, degree: int) -> int:
        """How many `terms` there would be. It is quick, however many that is."""
        by_degree = np.ones(1)
        for each in self.predictors:
            ways = [1, len(each.levels) - 1] if each.levels else [1] * (degree + 1)
            by_degree = np.convolve(by_degree, ways)[: degree + 1]
        return int(by_degree.sum())

    def terms(self, degree: int) -> tuple[Term, ...]:
        """Every product of up to `degree` variables that has at most one from each category."""
        return _terms(self, degree)


@lru_cache(maxsize=64)
def _terms(coding: Coding, degree: int) -> tuple[Term, ...]:
    if (count := coding.count_terms(degree)) > MAX_TERMS:
        raise Refusal(
            f"At degree {degree} these predictors make {count:,} terms; the limit is {MAX_TERMS}."
        )
    terms = {term_of([])}
    for i, each in enumerate(coding.predictors):
        powers = [1] if each.levels else range(1, degree + 1)
        factors = list(product(coding.variables_of(i), powers))
        terms |= {
            term_of([*term[:j], *[0] * (j - len(term)), power])
            for term in terms
            for j, power in factors
            if sum(term) + power <= degree
        }
    return tuple(sorted(terms, key=term_order))
