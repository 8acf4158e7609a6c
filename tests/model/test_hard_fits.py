"""Short cuts for many predictors and for many weights, against answers found without them."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression

from benchmarks.cases import generate, generate_table
from explorer import fit
from explorer.model.barrier import past_walls
from explorer.model.optimisers.newton import newton
from explorer.model.speed import EXACT_POINTS, EXACT_POINTS_OF_MANY_PREDICTORS


def textbook_steps(objective, count):
    states = [objective.at(np.zeros(objective.shape))]
    while len(states) <= count and (there := newton(objective, states[-1])):
        states.append(there)
    return states


def has_no_optimum(result):
    """A linear program: can the margins' sum be raised while none of them falls?"""
    objective = result.run.problem.objective
    x, y = objective.features, objective.targets
    signs = [1.0 * y - own[:, None] for own in np.eye(len(y))]
    margins = np.hstack([(each[:, None] * x).reshape(-1, x.shape[1]) for each in signs]).T
    best = linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1))
    return -best.fun > 1e-3


def test_two_predictors_take_the_textbook_steps_however_many_levels_they_have():
    x, y = generate_table(EXACT_POINTS, 3, 2)
    levels = np.array(list("abcde"))[np.arange(len(y)) % 5]
    assert_textbook_steps(fit(pd.DataFrame({"size": x[:, 0], "kind": levels}), y).run)


def test_a_thousand_rows_of_many_predictors_take_the_textbook_steps():
    assert_textbook_steps(fit(*generate_table(EXACT_POINTS_OF_MANY_PREDICTORS, 12, 2)).run)


def assert_textbook_steps(run):
    for step, state in enumerate(textbook_steps(run.problem.objective, run.steps)):
        assert run.at(step)[0] == pytest.approx(state.theta, abs=1e-12)


@pytest.mark.parametrize("counted", [False, True])
@pytest.mark.parametrize("l2", [0, 2])
@pytest.mark.parametrize("rows", [1_500, 14_000])
@pytest.mark.parametrize(("mode", "classes"), [("binary", 2), ("softmax", 3), ("ovr", 3)])
def test_single_precision_leaves_no_trace_in_the_optimum(mode, classes, rows, l2, counted):
    counts = np.arange(rows) % 5 + 1 if counted else None
    result = fit(*generate_table(rows, 7, classes, seed=3), counts=counts, mode=mode, l2=l2)
    best = textbook_steps(result.run.problem.objective, 12)[-1]
    assert result.outcome == "converged"
    assert result.steps <= 4
    assert result.hypothesis.theta.dtype == np.float64
    assert result.hypothesis.theta == pytest.approx(best.theta, abs=2e-9)
    assert result.cost == pytest.approx(best.cost, abs=1e-14)


@pytest.mark.parametrize("rows", [1_500, 40_000])
@pytest.mark.parametrize("flagged", [1, 30, 400])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_flag_that_only_one_class_has_is_separation(classes, flagged, rows):
    x, y = generate_table(rows, 6, classes)
    flag = np.zeros(rows)
    flag[np.flatnonzero(y == 1)[:flagged]] = 1
    assert fit(np.c_[x, flag], y).outcome == "separable"


def test_a_repeated_column_of_a_long_table_shares_its_weight_evenly():
    x, y = generate_table(14_000, 6, 2)
    once, twice = fit(x, y).theta[0], fit(np.c_[x, x[:, 0]], y).theta[0]
    assert twice[[1, -1]] == pytest.approx(once[1] / 2, rel=1e-7)


@pytest.mark.parametrize("counted", [False, True])
def test_the_barrier_method_finds_the_optimum_of_newton(counted):
    counts = np.arange(400) % 3 + 1 if counted else None
    result = fit(*generate("clouds", 400, 4), counts=counts, degree=3)
    there, finished = past_walls(result.run.problem.objective)
    assert finished
    assert there.theta == pytest.approx(result.hypothesis.theta, abs=1e-6)


@pytest.mark.parametrize("rare", [0, 4])
def test_many_weights_are_separable_just_when_a_linear_program_says_so(rare):
    x, _ = generate_table(300, 6, 6, seed=1)
    y = np.arange(300) % 6  # so that the classes overlap
    y[:rare] = 6
    result = fit(np.delete(x, 3, axis=1), y, degree=2)
    assert result.outcome == ("separable" if has_no_optimum(result) else "converged")
    assert (result.outcome == "separable") == bool(rare)


@pytest.mark.parametrize("seed", range(2))
def test_a_barely_separable_softmax_gets_every_point_right_in_few_steps(seed):
    result = fit(*generate("clouds", 300, 6, seed), degree=10)
    assert (result.outcome, result.accuracy) == ("separable", 1)
    assert result.steps < 60


def test_a_barely_finite_optimum_is_reached():
    result = fit(*generate("clouds", 1_000, 10), degree=7)
    best = textbook_steps(result.run.problem.objective, 70)[-1]
    assert result.outcome == "converged"
    assert result.cost == pytest.approx(best.cost, abs=1e-12)


def test_a_lasso_with_many_weights_has_the_optimum_of_scikit_learn():
    result = fit(*generate_table(300, 40, 3), l1=2.0)
    objective = result.run.problem.objective
    peer = LogisticRegression(C=0.5, l1_ratio=1, solver="saga", tol=1e-9, max_iter=9_999)
    peer.set_params(random_state=0).fit(objective.features[1:].T, result.labels)
    assert result.outcome == "converged"
    assert result.hypothesis.theta[:, 1:] == pytest.approx(peer.coef_, abs=1e-5)
