"""The model summary: deviance, AIC, BIC, McFadden's R² and likelihood-ratio tests.

A predictor's test fits the model again without every term that holds it. If the predictor does
not matter, the rise in deviance is χ², with a degree of freedom for each weight that was dropped.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from explorer.model.analysis.inference import (
    Coefficients,
    coefficients_at,
    optimum_of,
    term_meanings,
)
from explorer.model.analysis.text_tables import aligned
from explorer.model.arrays import Floats, Mask
from explorer.model.pausing import Pause, never, pausing
from explorer.model.predictors import Coding
from explorer.model.problem import Problem
from explorer.model.recording import Recording
from explorer.model.run import Run
from explorer.model.speed.nested import nested_costs

FIGURES = {
    "log_likelihood": "log-likelihood",
    "deviance": "deviance",
    "null_deviance": "null deviance",
    "aic": "AIC",
    "bic": "BIC",
    "mcfadden": "McFadden's R²",
}
"""The names in a `Summary` of the figures for the whole model, and their titles."""


class RatioTest(NamedTuple):
    """`chi_square` and `p` are None if the model without the predictor has no clear optimum."""

    predictor: str
    df: int
    chi_square: float | None
    p: float | None


@dataclass(frozen=True, eq=False)
class Summary:
    """
    terms         each one by its columns and levels
    points        m, how many were trained on
    weights       how many are free: softmax has one row of θ too many
    coefficients  Wald's table, in binary mode
    overall       the test of all the predictors at once, against the intercepts alone
    """

    terms: list[str]
    points: int
    weights: int
    deviance: float
    null_deviance: float
    overall: RatioTest
    likelihood_ratio_tests: tuple[RatioTest, ...]
    coefficients: Coefficients | None

    @property
    def log_likelihood(self) -> float:
        return -self.deviance / 2

    @property
    def aic(self) -> float:
        return self.deviance + 2 * self.weights

    @property
    def bic(self) -> float:
        return self.deviance + math.log(self.points) * self.weights

    @property
    def mcfadden(self) -> float:
        return max(1 - self.deviance / self.null_deviance, 0.0)

    @property
    def likelihood_ratio_p(self) -> float | None:
        return self.overall.p

    @property
    def standard_errors(self) -> Floats | None:
        """Like `z` and `p`, it has the shape of θ."""
        return self.coefficients.standard_error[None] if self.coefficients else None

    @property
    def z(self) -> Floats | None:
        return self.coefficients.z[None] if self.coefficients else None

    @property
    def p(self) -> Floats | None:
        return self.coefficients.p[None] if self.coefficients else None

    def as_dict(self) -> dict[str, Any]:
        """In plain numbers and lists, as JSON has it."""
        wald = {"standard_errors": self.standard_errors, "z": self.z, "p": self.p}
        return {
            **{name: None if row is None else row.tolist() for name, row in wald.items()},
            **{name: getattr(self, name) for name in (*FIGURES, "likelihood_ratio_p")},
            "likelihood_ratio_tests": [test._asdict() for test in self.likelihood_ratio_tests],
        }

    def __getitem__(self, name: str) -> Any:
        return self.as_dict()[name]

    def tables(self, number: Callable[[float], str] = "{:.7g}".format) -> list[list[list[str]]]:
        """Wald's table if there is one, the tests and the figures, each under a row of headings."""

        def cells(*values: float | None) -> list[str]:
            return ["none" if value is None else number(value) for value in values]

        tables = []
        if table := self.coefficients:
            columns = table.estimate, table.standard_error, table.z, table.p, *table.odds
            rows = [[name, *cells(*row)] for name, *row in zip(self.terms, *columns, strict=True)]
            tables.append([["Term", "θ", "Std. error", "z", "p", "Odds ratio", "95% from", "to"]])
            tables[0] += rows
        tests = [[name, str(df), *cells(*rest)] for name, df, *rest in self.tests]
        figures = [[title, number(getattr(self, name))] for name, title in FIGURES.items()]
        tables.append([["Likelihood-ratio test", "df", "χ²", "p"], *tests])
        return [*tables, [["Whole model", "Value"], *figures]]

    @property
    def tests(self) -> tuple[RatioTest, ...]:
        """Each predictor's, and then that of them all if that is another."""
        each = self.likelihood_ratio_tests
        return each if len(each) == 1 else (*each, self.overall)

    def __repr__(self) -> str:
        return "\n\n".join(aligned(table, right=True) for table in self.tables())


def summarise(run: Recording, pause: Pause = never, coding: Coding | None = None) -> Summary | str:
    """The summary at the optimum of the run's problem, or the reason why there is none.

    A `coding` gives the predictors' names, if those have changed since the run began.
    """
    optimum = optimum_of(run, pause)
    if isinstance(optimum, str):
        return optimum
    problem, objective = optimum.problem, optimum.problem.objective
    coding, m = coding or problem.features.coding, objective.m
    rows, null_cost = len(problem.outputs) - 1, problem.intercept_cost

    def test(name: str, dropped: Mask, cost: float | None) -> RatioTest:
        df = rows * int(dropped.sum())
        if cost is None:
            return RatioTest(name, df, None, None)
        rise = max(2 * m * (cost - optimum.cost), 0.0)
        return RatioTest(name, df, rise, chi_square_p(rise, df))

    names, holds = [], []
    for index, predictor in enumerate(coding.predictors):
        terms: Mask = problem.features.powers[coding.variables_of(index)].sum(axis=0) > 0
        if terms.any():
            names.append(predictor.name)
            holds.append(terms)
    with pausing(pause):
        quick = nested_costs(objective, optimum.theta, optimum.root, holds)
    costs = [
        cost or (null_cost if terms[1:].all() else _cost_without(problem, terms, pause))
        for terms, cost in zip(holds, quick, strict=True)
    ]
    return Summary(
        term_meanings(problem.features.terms, coding),
        m,
        rows * objective.shape[1],
        2 * m * optimum.cost,
        2 * m * null_cost,
        test("all predictors", np.arange(objective.shape[1]) > 0, null_cost),
        tuple(map(test, names, holds, costs)),
        coefficients_at(optimum) if problem.settings.classifier.two_sided else None,
    )


def chi_square_p(x: float, df: int) -> float:
    """P(χ² ≥ x). With whole degrees of freedom it is a finite sum, so SciPy need not be loaded."""
    if x <= 0 or df == 0:
        return 1.0
    powers = np.arange(df % 2 / 2, df / 2).tolist()
    terms = (math.exp(k * math.log(x / 2) - x / 2 - math.lgamma(k + 1)) for k in powers)
    return min(sum(terms) + df % 2 * math.erfc(math.sqrt(x / 2)), 1.0)


def _cost_without(problem: Problem, dropped: Mask, pause: Pause) -> float | None:
    off = [term for term, gone in zip(problem.features.terms, dropped, strict=True) if gone]
    run = Run(problem.with_settings(terms_off=(*problem.settings.terms_off, *off))).train(pause)
    return run.at(run.steps)[1] if run.outcome == "converged" else None
