"""Costs, derivatives, scaling and recording, each against an independent calculation."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import block_diag
from scipy.special import expit, log_expit, log_softmax
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from explorer.geometry.slice import Slice, SlicedModel
from explorer.model.limits import MAX_CLASSES, Cancelled
from explorer.model.objective import Objective
from explorer.model.optimisers.newton import newton_step
from explorer.model.penalties.l2 import L2
from explorer.model.problem import Problem, Sample
from explorer.model.recording import Recording
from explorer.model.run import Run
from explorer.model.settings import Settings
from explorer.model.speed import EXACT_POINTS, takes_short_cuts, tuned, tuned_newton
from explorer.model.speed.coarse import coarsen
from explorer.model.terms import terms_up_to


def sample(classes=2, count=60, seed=0, one_unit=False):
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % classes
    points = rng.normal(size=(count, 2)) * [1, 2] + labels[:, None] + 3
    return Sample(points, labels, np.arange(count), one_unit)


def differences(function, theta, size=1e-6):
    nudges = size * np.eye(theta.size).reshape(-1, *theta.shape)
    return np.array([(function(theta + d) - function(theta - d)) / (2 * size) for d in nudges])


@pytest.mark.parametrize("count", [60, 20_000])
@pytest.mark.parametrize(
    ("mode", "cost"), [("binary", "log"), ("binary", "squared"), ("ovr", "log"), ("softmax", "log")]
)
def test_gradient_and_hessian_agree_with_finite_differences(mode, cost, count):
    objective = Problem(sample(3, count), Settings(mode, degree=2, l2=2.0, cost=cost)).objective
    theta = np.random.default_rng(1).normal(size=objective.shape)
    gradient = differences(lambda t: objective(t)[0], theta)
    assert objective(theta)[1].ravel() == pytest.approx(gradient, abs=1e-7)
    if cost == "log":
        hessian = differences(lambda t: objective(t)[1].ravel(), theta)
        assert block_diag(*objective.hessian(objective.at(theta).h)) == pytest.approx(
            hessian, abs=1e-7
        )


@pytest.mark.parametrize(
    ("mode", "cost"), [("binary", np.log(2)), ("softmax", np.log(3)), ("ovr", 3 * np.log(2))]
)
def test_the_cost_at_zero(mode, cost):
    objective = Problem(sample(3), Settings(mode)).objective
    assert objective(np.zeros(objective.shape))[0] == pytest.approx(cost, rel=1e-14)


@pytest.mark.parametrize("mode", ["binary", "softmax"])
def test_the_cost_is_right_for_huge_weights(mode):
    two = Sample(np.array([[-1.0], [1.0]]), np.array([0, 1]), np.arange(2))
    objective = Problem(two, Settings(mode)).objective
    unit = np.array([[0, 1.0]] if mode == "binary" else [[0, -0.5], [0, 0.5]])
    assert objective(-1e6 * unit)[0] == pytest.approx(1e6)
    assert objective(1e6 * unit)[0] == 0
    assert objective(20 * unit)[0] == pytest.approx(np.log1p(np.exp(-20)), rel=1e-6)


def test_scaling_is_the_scikit_learn_pipeline():
    data = sample()
    pipeline = make_pipeline(
        StandardScaler(), PolynomialFeatures(4, include_bias=False), StandardScaler()
    )
    features = Problem(data, Settings(degree=4)).objective.features
    assert features[1:].T == pytest.approx(pipeline.fit_transform(data.points))


@given(st.sets(st.sampled_from(terms_up_to(3)[1:])), st.booleans())
def test_any_choice_of_terms_converts_to_the_data_units_and_back(off, one_unit):
    data = sample(one_unit=one_unit)
    problem = Problem(data, Settings(degree=3, terms_off=tuple(off)))
    features = problem.features
    theta = np.random.default_rng(2).normal(size=problem.objective.shape)
    raw = np.array([np.prod(data.points**term, axis=1) for term in features.terms])
    assert features.to_data_units(theta) @ raw == pytest.approx(problem.scores(theta), abs=1e-9)
    assert features.from_data_units(features.to_data_units(theta)) == pytest.approx(theta)
    grid = SlicedModel(problem.hypothesis(theta), Slice((0, 1))).grid_scores(*data.points.T)
    assert np.diagonal(grid[0]) == pytest.approx(problem.scores(theta)[0], abs=1e-9)


def test_the_textbook_weights_give_the_unit_circle():
    problem = Problem(sample(), Settings(degree=2, terms_off=((1, 1),)))
    typed = np.array([[-1.0, 0, 0, 1, 1]])
    circle = problem.hypothesis(problem.features.from_data_units(typed))
    assert circle.weights == pytest.approx(typed, rel=1e-12, abs=0)
    points = np.array([[0.6, 0.8], [0.0, 0.99], [-1.01, 0.0]])
    assert circle.scores(points)[0] == pytest.approx([0, -0.0199, 0.0201])


@pytest.mark.parametrize("scaling", [True, False])
@pytest.mark.parametrize("optimizer", ["gd", "newton"])
def test_two_clicks_get_an_upright_boundary(optimizer, scaling):
    two = Sample(np.array([[-3, 0.1], [3, -0.1]]), np.array([0, 1]), np.arange(2), one_unit=True)
    run = Run(Problem(two, Settings(optimizer=optimizer, scaling=scaling))).train()
    _, across, up = run.problem.hypothesis(run.at(run.steps)[0]).weights[0]
    assert up / across == pytest.approx(-0.1 / 3)


def test_descent_is_the_textbook_loop_and_thinned_steps_come_back():
    data = sample()
    run = Run(Problem(data, Settings(scaling=False, alpha=0.01, l2=1.0, steps=5000))).train()
    x, theta = np.c_[np.ones(60), data.points], np.zeros(3)
    for step in range(5001):
        if step in (1, 700, 3333, 5000):
            assert run.at(step)[0][0] == pytest.approx(theta, rel=1e-10)
        h = 1 / (1 + np.exp(-x @ theta))
        theta = theta - 0.01 * (x.T @ (h - data.labels) + np.r_[0, theta[1:]]) / 60
    assert run.outcome == "step_limit"
    assert len(run.history.steps) < 1500


@given(st.integers(0, 1000), st.sampled_from(["binary", "ovr", "softmax"]), st.integers(1, 5))
def test_the_automatic_alpha_never_raises_the_cost(seed, mode, degree):
    run = Run(Problem(sample(3, 20, seed), Settings(mode, degree=degree, l2=0.1, steps=40))).train()
    assert (np.diff(run.history.curve().costs) <= 1e-15).all()


def test_a_run_carries_on_from_the_same_boundary_to_the_same_optimum():
    before = Run(Problem(sample(), Settings(degree=2, l2=0.1))).train()
    shown = before.problem.hypothesis(before.at(before.steps)[0])
    old = before.problem.sample
    edited = Sample(np.r_[old.points, [[30, 30]]], np.r_[old.labels, 0], np.arange(61))
    problem = Problem(edited, Settings(degree=3, l2=0.1, optimizer="newton"))
    run = Run(problem, shown).train()
    ratios = problem.hypothesis(run.start).scores(old.points) / shown.scores(old.points)
    assert ratios == pytest.approx(2.0 ** np.round(np.log2(ratios[0, 0])))
    assert run.at(0)[1] <= 1.05 * np.log(2)
    fresh = Run(problem).train()
    assert run.at(run.steps)[1] == pytest.approx(fresh.at(fresh.steps)[1], abs=1e-12)
    assert not Run(Problem(edited, Settings(degree=1)), shown).start.any()


def test_held_out_points_are_stratified_seeded_and_unseen_by_the_scaling():
    data = sample(3, 90)
    problem = Problem(data, Settings("softmax", held_out=0.2, seed=4))
    assert np.bincount(data.labels[problem.held_out]).tolist() == [6, 6, 6]
    assert problem.features.centre == pytest.approx(data.points[~problem.held_out].mean(axis=0))
    assert (problem.with_settings(l2=1.0).held_out == problem.held_out).all()
    assert (problem.with_settings(seed=5).held_out != problem.held_out).any()


@pytest.mark.parametrize("size", [0.0, 1.0, 30.0, 1e4])
@pytest.mark.parametrize("count", [7, 1_003, 70_001])
@pytest.mark.parametrize("mode", ["binary", "ovr", "softmax"])
def test_cost_and_gradient_are_the_formulas_at_any_size(mode, count, size):
    objective = Problem(sample(3, count), Settings(mode, degree=2)).objective
    theta = size * np.random.default_rng(1).normal(size=objective.shape)
    z, y = theta @ objective.features, objective.targets
    if mode == "softmax":
        costs, h = -(log_softmax(z, axis=0) * y).sum(axis=0), np.exp(log_softmax(z, axis=0))
    else:
        costs, h = -np.where(y, log_expit(z), log_expit(-z)).sum(axis=0), expit(z)
    cost, gradient = objective(theta)
    assert cost == pytest.approx(costs.mean(), rel=1e-13)
    assert gradient == pytest.approx((h - y) @ objective.features.T / count, abs=1e-13)
    assert np.allclose(objective.loss.costs(z, y), costs, rtol=1e-13, atol=1e-15)


@pytest.mark.parametrize(
    "settings",
    [
        Settings("binary", degree=1),
        Settings("binary", degree=8, l2=1.0),
        Settings("binary", degree=2, cost="squared"),
        Settings("binary", degree=3, scaling=False),
        Settings("ovr", degree=3, terms_off=((1, 2), (3, 0))),
        Settings("ovr", degree=2, terms_off=((1, 0),), l2=1e5),
        Settings("softmax", degree=1),
        Settings("softmax", degree=4, l2=3.0),
        Settings("softmax", degree=2, l2=3.0, scaling=False),
    ],
)
@pytest.mark.parametrize("count", [80, 2_000, 40_000])
def test_a_newton_step_solves_the_hessian_equations(count, settings):
    objective = Problem(sample(4, count), settings).objective
    theta = 0.05 * np.random.default_rng(1).normal(size=objective.shape) / objective.magnitudes
    gradient = objective(theta)[1]
    found = newton_step(objective, objective.at(theta))
    step = found.step
    assert found.regular
    change = block_diag(*objective.hessian(objective.at(theta).h)) @ step.ravel()
    assert change == pytest.approx(-gradient.ravel(), abs=1e-9)


@pytest.mark.parametrize("mode", ["binary", "ovr", "softmax"])
def test_on_small_data_newton_takes_the_textbook_steps(mode):
    problem = Problem(sample(3, EXACT_POINTS), Settings(mode, degree=2, optimizer="newton"))
    run, objective = Run(problem).train(), problem.objective
    theta = np.zeros(objective.shape)
    for step in range(run.steps + 1):
        assert run.at(step)[0] == pytest.approx(theta, abs=1e-10)
        inverse = np.linalg.pinv(block_diag(*objective.hessian(objective.at(theta).h)), rtol=1e-12)
        theta = theta - (inverse @ objective(theta)[1].ravel()).reshape(theta.shape)


@pytest.mark.parametrize("mode", ["binary", "ovr", "softmax"])
def test_coarsening_points_that_lie_on_a_grid_is_exact(mode):
    data = sample(3, 30_000)
    coarse = Sample(data.points.round(), data.labels, data.numbers)
    objective = Problem(coarse, Settings(mode, degree=3, l2=50.0)).objective
    small = coarsen(objective).objective
    theta = np.random.default_rng(1).normal(size=objective.shape)
    assert small.columns < 300
    for got, wanted in [
        (small(theta), objective(theta)),
        (objective(0 * theta), objective.batch(slice(None))(0 * theta)),
    ]:
        assert got[0] == pytest.approx(wanted[0], rel=1e-10)
        assert got[1] == pytest.approx(wanted[1], abs=1e-10)


@pytest.mark.parametrize("l2", [0.0, 3.0])
@pytest.mark.parametrize("mode", ["binary", "ovr", "softmax"])
def test_every_iterate_of_a_large_fit_has_its_true_cost_and_gradient(mode, l2):
    objective = Problem(sample(3, 60_000), Settings(mode, degree=2, l2=l2)).objective
    step, steps = tuned_newton(objective), 0
    here = objective.at(np.zeros(objective.shape))
    while abs(here.gradient).max() > 1e-13:
        here, steps = step(objective, here, 1.0), steps + 1
        cost, gradient = objective(here.theta)
        assert here.cost == pytest.approx(cost, abs=1e-14)
        assert here.gradient == pytest.approx(gradient, abs=1e-13)
    assert steps > 2


def test_newton_reaches_the_optimum_from_columns_that_do_not_sum_to_zero():
    problem = Problem(sample(3), Settings("softmax", degree=2, l2=1.0, optimizer="newton"))
    run = Run(problem, np.random.default_rng(1).normal(size=(3, 6)) + 2).train()
    fresh = Run(problem).train()
    assert run.outcome == "converged"
    assert run.at(run.steps)[1] == pytest.approx(fresh.at(fresh.steps)[1], abs=1e-13)


@pytest.mark.parametrize(("mode", "count"), [("binary", 60), ("softmax", 600)])
def test_descent_replays_bit_for_bit(mode, count):
    problem = Problem(sample(3, count), Settings(mode, degree=3, l2=0.1, alpha=0.01, steps=1100))
    run, theta = Run(problem).train(), np.zeros(problem.objective.shape)
    for _ in range(1099):
        theta = theta - 0.01 * problem.objective(theta)[1]
    assert 1099 not in run.history.steps
    assert (run.at(1099)[0] == theta).all()


def test_threads_that_share_a_problem_get_the_same_answers():
    problem = Problem(sample(3, 30_000), Settings("softmax", degree=3, optimizer="newton"))
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda _: Run(problem).train(), range(4)))
    alone = Run(problem).train()
    assert all(np.array_equal(run.history.thetas, alone.history.thetas) for run in runs)


def test_a_large_fit_can_be_cancelled_within_a_step():
    run = Run(Problem(sample(3, 100_000), Settings("softmax", degree=3, optimizer="newton")))
    seen = []

    def pause():
        seen.append(run.steps)
        if len(seen) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        run.train(pause)
    assert seen == [0, 0, 0]


def test_newton_takes_no_short_cut_with_a_hundred_unknowns_or_fewer():
    for classes in range(2, MAX_CLASSES + 1):
        for degree in range(1, 11):
            objective = Problem(
                sample(classes), Settings("softmax", degree=degree, l2=1.0)
            ).objective
            rows, n = objective.shape
            assert (rows - 1) * n > 100 or not takes_short_cuts(objective)


@pytest.mark.parametrize("scaling", [True, False])
def test_many_unknowns_reach_one_optimum_from_any_start(scaling):
    settings = Settings("softmax", degree=4, l2=1.0, scaling=scaling, optimizer="newton")
    problem = Problem(sample(14, 300), settings)
    start = np.random.default_rng(1).normal(size=(14, 15)) + 2
    run, fresh = Run(problem, start / problem.features.magnitudes).train(), Run(problem).train()
    assert takes_short_cuts(problem.objective)
    assert run.outcome == fresh.outcome == "converged"
    assert run.at(run.steps)[1] == pytest.approx(fresh.at(fresh.steps)[1], abs=1e-13)
    assert fresh.at(fresh.steps)[0].sum(axis=0) == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    "settings",
    [
        Settings(degree=3, scaling=False, steps=3),
        Settings("softmax", degree=3, scaling=False, l2=1.0, optimizer="newton", held_out=0.2),
        Settings(degree=3, terms_off=((0, 1),), steps=3),
    ],
)
def test_typed_weights_beside_a_constant_axis_are_drawn_as_they_are_trained(settings):
    data = sample(3)
    points = np.c_[data.points[:, 0], np.full(60, -2.5)]
    problem = Problem(Sample(points, data.labels, data.numbers), settings)
    features = problem.features
    raw = np.array([np.prod(points**term, axis=1) for term in features.terms])
    typed = 0.01 * np.random.default_rng(1).normal(size=problem.objective.shape)
    run = Run(problem, features.from_data_units(typed)).train()
    assert problem.scores(run.start) == pytest.approx(typed @ raw, abs=1e-12)
    for theta in run.history.thetas:
        trained, shown = pytest.approx(problem.scores(theta), abs=1e-9), problem.hypothesis(theta)
        assert shown.scores(points) == trained
        assert shown.weights @ raw == trained
        assert (
            SlicedModel(shown, Slice((0, 1))).grid_scores(points[:, 0], points[:1, 1])[:, 0]
            == trained
        )


def test_scipy_is_imported_before_the_clock_of_a_run_starts():
    code = """
import sys, time
import numpy as np
from explorer.model.problem import Problem, Sample
from explorer.model.run import Run
from explorer.model.settings import Settings

data = Sample(np.arange(4.0)[:, None], np.arange(4) % 2, np.arange(4))
run = Run(Problem(data, Settings(optimizer="bfgs")))
assert "scipy.optimize" not in sys.modules
time.thread_time = lambda: float("scipy.optimize" in sys.modules)
assert run.train().seconds < 1
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def weighted(problem, weights, l2):
    plain, penalties = problem.objective, [L2(l2 / weights.sum())]
    return tuned(
        Objective(plain.loss, plain.features, plain.targets, penalties, weights), problem.features
    )


@pytest.mark.parametrize("count", [40, 900, 40_000])
@pytest.mark.parametrize(
    ("mode", "cost"), [("binary", "log"), ("binary", "squared"), ("ovr", "log"), ("softmax", "log")]
)
def test_a_weight_is_that_many_equal_points(mode, cost, count):
    problem, rng = (
        Problem(sample(3, count), Settings(mode, degree=2, cost=cost)),
        np.random.default_rng(0),
    )
    counts = rng.integers(0, 4, count)
    objective = weighted(problem, 1.0 * counts, 2.0)
    x, y = (each.repeat(counts, axis=1) for each in (objective.features, objective.targets))
    repeated = Objective(objective.loss, x, y, objective.penalties)
    for theta in (np.zeros(objective.shape), rng.normal(size=objective.shape)):
        got, wanted = objective.at(theta), repeated.at(theta)
        assert got.cost == pytest.approx(wanted.cost, rel=1e-13)
        assert got.gradient == pytest.approx(wanted.gradient, abs=1e-13)
        assert objective.hessian(got.h) == pytest.approx(repeated.hessian(wanted.h), abs=1e-12)
    assert objective.safe_alpha == pytest.approx(repeated.safe_alpha)


@pytest.mark.parametrize("count", [80, 30_000])
@pytest.mark.parametrize(("mode", "classes"), [("binary", 2), ("softmax", 3)])
def test_a_weighted_optimum_is_that_of_scikit_learn(mode, classes, count):
    problem = Problem(sample(classes, count), Settings(mode, degree=2))
    weights = np.random.default_rng(0).exponential(size=count)
    objective = weighted(problem, weights, 2.0)
    here, step = objective.at(np.zeros(objective.shape)), tuned_newton(objective)
    while abs(here.gradient).max() > 1e-12:
        here = step(objective, here, 1.0)
    model = LogisticRegression(C=1 / 2.0, solver="newton-cholesky", tol=1e-13)
    model.fit(objective.features[1:].T, problem.truth, sample_weight=weights)
    assert here.theta == pytest.approx(np.c_[model.intercept_, model.coef_], abs=1e-7)


@given(st.integers(1, 59), st.sampled_from(["binary", "ovr", "softmax"]))
def test_batches_have_the_whole_penalty_and_average_to_the_objective(size, mode):
    objective = Problem(sample(3), Settings(mode, degree=2, l2=3.0)).objective
    rng = np.random.default_rng(size)
    theta, parts = rng.normal(size=objective.shape), np.split(rng.permutation(60), [size])
    for i, whole in enumerate(objective(theta)):
        mean = sum(len(part) * objective.batch(part)(theta)[i] for part in parts) / 60
        assert mean == pytest.approx(whole, abs=1e-12)


def test_problems_share_their_features_while_the_design_is_the_same():
    problem = Problem(sample(3, 600), Settings(degree=3, held_out=0.2))
    other = problem.with_settings(optimizer="bfgs").with_settings(mode="softmax", l2=1.0)
    assert other.objective.features is problem.objective.features
    assert other.test.features is problem.test.features
    for change in ({"degree": 2}, {"scaling": False}, {"seed": 1}, {"terms_off": ((1, 1),)}):
        assert problem.with_settings(**change).design is not problem.design
    assert Problem(sample(3, 600, 1), problem.settings, problem.design).design is not problem.design


def test_a_plain_list_of_weights_is_a_recording():
    data = sample()
    problem = Problem(data, Settings(scaling=False, held_out=0.2))
    thetas = [np.array([[-0.1 * k, 0.02 * k, 0.0]]) for k in range(700)]
    recording = Recording(problem)
    for step, theta in enumerate(thetas):
        recording.add(step, problem.objective.at(theta))
    z = np.c_[np.ones(60), data.points] @ thetas[601][0]
    costs = -log_expit(np.where(data.labels, z, -z))
    theta, cost = recording.at(601)
    assert (recording.steps, theta.tolist()) == (699, thetas[601].tolist())
    assert cost == pytest.approx(costs[~problem.held_out].mean())
    assert recording.history.curve().held_out[601] == pytest.approx(costs[problem.held_out].mean())
