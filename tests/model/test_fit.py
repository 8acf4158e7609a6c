"""Optima against scikit-learn and published fits; endings against a plain linear programme."""

import subprocess
import sys
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from explorer import fit

OPTIMISERS = ["gd", "cg", "bfgs", "lbfgs", "newton"]


def clouds(classes, count=240, seed=0, gap=1.2):
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % classes
    angles = 2 * np.pi * labels / classes
    points = gap * np.c_[np.cos(angles), np.sin(angles)] + rng.normal(size=(count, 2))
    return points * [3, 40] + [10, -500], labels


def reference(points, labels, mode, degree, l2):
    """scikit-learn's J and probabilities."""
    x = make_pipeline(
        StandardScaler(), PolynomialFeatures(degree, include_bias=False), StandardScaler()
    ).fit_transform(points)
    two_class_softmax = mode == "softmax" and len(set(labels)) == 2
    c = (2 if two_class_softmax else 1) / l2 if l2 else np.inf
    problems = [labels == k for k in np.unique(labels)] if mode == "ovr" else [labels]
    cost, columns = 0.0, []
    for y in problems:
        model = LogisticRegression(C=c, solver="newton-cholesky", tol=1e-12, max_iter=500)
        p = model.fit(x, y).predict_proba(x)
        cost += log_loss(y, p) + (model.coef_**2).sum() / (2 * c * len(y))
        columns.append(p[:, 1:] if mode == "ovr" else p)
    p = np.hstack(columns)
    return cost, p / p.sum(axis=1, keepdims=True)


@pytest.mark.parametrize("degree", range(1, 11))
@pytest.mark.parametrize(
    ("mode", "classes"), [("binary", 2), ("softmax", 2), ("softmax", 4), ("ovr", 3)]
)
def test_every_mode_and_degree_agrees_with_scikit_learn(mode, classes, degree):
    points, labels = clouds(classes)
    result = fit(points, labels, mode=mode, degree=degree, l2=0.5)
    cost, probabilities = reference(points, labels, mode, degree, 0.5)
    assert result.outcome == "converged"
    assert result.cost == pytest.approx(cost, abs=1e-10)
    assert result.predict_proba(points) == pytest.approx(probabilities, abs=1e-5)


@pytest.mark.parametrize("l2", [0, 1])
@pytest.mark.parametrize("optimizer", OPTIMISERS)
@pytest.mark.parametrize(("mode", "classes"), [("binary", 2), ("softmax", 3), ("ovr", 3)])
def test_every_optimiser_reaches_the_optimum(mode, classes, optimizer, l2):
    points, labels = clouds(classes, seed=1)
    result = fit(points, labels, mode=mode, degree=2, l2=l2, optimizer=optimizer)
    assert result.outcome == "converged"
    assert result.cost == pytest.approx(reference(points, labels, mode, 2, l2)[0], abs=1e-9)
    if mode == "softmax":
        assert result.theta.sum(axis=0) == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize("optimizer", OPTIMISERS)
@pytest.mark.parametrize("mode", ["binary", "ovr", "softmax"])
@pytest.mark.parametrize(
    ("name", "delimiter", "header", "columns"),
    [("ex2data1.txt", ",", 0, (0, 1, 2)), ("winequality-red.csv", ";", 1, (10, 1, 11))],
)
def test_every_optimiser_reaches_the_optimum_of_real_files(
    real_data, name, delimiter, header, columns, mode, optimizer
):
    table = np.loadtxt(real_data / name, delimiter=delimiter, skiprows=header, usecols=columns)
    points, labels = table[:, :2], table[:, 2]
    if mode == "binary":
        labels = labels > labels.mean()
    result = fit(points, labels, mode=mode, l2=1.0, optimizer=optimizer)
    assert result.outcome == "converged"
    assert result.cost == pytest.approx(reference(points, labels, mode, 1, 1.0)[0], abs=1e-9)


@pytest.mark.parametrize("optimizer", OPTIMISERS)
def test_the_published_admissions_fit(real_data, optimizer):
    table = np.loadtxt(real_data / "ex2data1.txt", delimiter=",")
    result = fit(table[:, :2], table[:, 2], optimizer=optimizer)
    assert result.theta.round(3).tolist() == [[-25.161, 0.206, 0.201]]
    assert result.accuracy == 0.89
    assert round(result.predict_proba([45, 85])[0, 1], 3) == 0.776


def test_theta_is_in_the_data_units():
    points, labels = clouds(2)
    result = fit(points, labels, degree=3, l2=0.1)
    z = PolynomialFeatures(3).fit_transform(points) @ result.theta[0]
    assert result.terms[:6] == ["1", "x1", "x2", "x1^2", "x1*x2", "x2^2"]
    assert 1 / (1 + np.exp(-z)) == pytest.approx(result.predict_proba(points)[:, 1], abs=1e-9)


@pytest.mark.parametrize("optimizer", ["gd", "newton"])
def test_timestamps_against_millionths_fit_as_tidy_data_does(optimizer):
    points, labels = clouds(2)
    awkward = points * [1e4, 1e-8] + [1.7e9, 0]
    tidy, result = (fit(p, labels, degree=3, l2=1, optimizer=optimizer) for p in (points, awkward))
    assert result.predict_proba(awkward) == pytest.approx(tidy.predict_proba(points), abs=1e-8)


@pytest.mark.parametrize("scaling", [True, False])
@pytest.mark.parametrize("value", [0.0, 0.1, 1.7e9])
def test_a_constant_axis_gets_weight_zero(value, scaling):
    points, labels = clouds(2)
    alone = fit(points[:, :1], labels)
    result = fit(np.c_[points[:, 0], np.full(len(points), value)], labels, scaling=scaling)
    assert result.theta[0, 2] == 0
    assert result.theta[0, :2] == pytest.approx(alone.theta[0], rel=1e-6)


@pytest.mark.parametrize("unit", [1e-9, 1e-3, 1e5])
def test_newton_needs_no_scaling(unit):
    points, labels = clouds(2)
    result = fit(points * unit, labels, scaling=False)
    assert result.outcome == "converged"
    assert result.cost == pytest.approx(fit(points, labels).cost, abs=1e-9)


def is_separable(points, labels, mode, degree):
    x = PolynomialFeatures(degree).fit_transform(points)
    classes = np.unique(labels)
    if mode == "softmax":
        rows = [
            np.kron(1.0 * (classes == y) - (classes == other), point)
            for point, y in zip(x, labels, strict=True)
            for other in classes
        ]
        blocks = [np.array(rows)]
    else:
        positives = classes if mode == "ovr" else classes[-1:]
        blocks = [np.where(labels == k, 1, -1)[:, None] * x for k in positives]
    return any(linprog(-a.sum(0), -a, np.zeros(len(a)), bounds=(-1, 1)).fun < -1e-6 for a in blocks)


clicks = st.lists(
    st.tuples(st.integers(-2, 2), st.integers(-2, 2), st.integers(0, 2)), min_size=2, max_size=30
).filter(lambda rows: len({row[2] for row in rows}) > 1)


@given(clicks, st.integers(1, 3), st.booleans())
@pytest.mark.parametrize("optimizer", ["newton", "lbfgs", "gd"])
@pytest.mark.parametrize("mode", ["binary", "softmax", "ovr"])
def test_collinear_and_repeated_points_end_in_the_right_outcome(
    mode, optimizer, rows, degree, scaling
):
    table = np.array(rows, dtype=float)
    points, labels = table[:, :2], table[:, 2]
    steps = 200 if optimizer == "gd" else None
    with warnings.catch_warnings(action="error"):
        result = fit(
            points,
            labels,
            mode=mode,
            degree=degree,
            scaling=scaling,
            optimizer=optimizer,
            steps=steps,
        )
    assert np.isfinite(result.theta).all()
    assert (result.outcome == "separable") == is_separable(points, labels, mode, degree)
    assert result.outcome in ("separable", "converged") or result.steps == steps


@pytest.mark.parametrize("optimizer", OPTIMISERS)
def test_a_separable_run_goes_on_until_it_is_near_its_bound(optimizer):
    points, labels = clouds(2, gap=6)
    result = fit(points, labels, optimizer=optimizer)
    assert (result.outcome, result.accuracy) == ("separable", 1)
    assert result.cost < 1e-3 <= result.run.at(result.steps - 1)[1]


@pytest.mark.parametrize("optimizer", OPTIMISERS)
def test_one_class_that_splits_off_is_separable(optimizer):
    points, labels = clouds(2, count=100)
    bound = fit(points, labels).cost * 100 / 120
    far = np.random.default_rng(3).normal([10, 0], [3, 40], (20, 2))
    result = fit(np.r_[points, far], np.r_[labels, [2] * 20], optimizer=optimizer)
    assert result.outcome == "separable"
    assert 0 < result.cost - bound < 1e-3


def test_a_huge_alpha_oscillates_without_a_penalty_and_diverges_with_one():
    points, labels = clouds(2)
    swinging = fit(points, labels, optimizer="gd", alpha=500, steps=300)
    assert swinging.outcome == "step_limit"
    assert swinging.run.rises > 50
    blown = fit(points, labels, optimizer="gd", alpha=5000, l2=10)
    assert blown.outcome == "diverged"
    assert np.isfinite([*blown.theta[0], blown.cost]).all()


def test_classes_are_in_natural_order_and_the_last_is_positive():
    points, labels = clouds(2)
    assert fit(points, np.array(["10", "9"])[labels]).classes == ["9", "10"]
    result = fit(points, np.array(["Pass", "fail"])[labels])
    assert (result.classes, result.positive) == (["fail", "Pass"], "Pass")
    flipped = fit(points, np.array(["Pass", "fail"])[labels], positive="fail")
    assert flipped.theta == pytest.approx(-result.theta)
    assert flipped.predict_proba(points) == pytest.approx(result.predict_proba(points))
    assert flipped.predict(points) == result.predict(points)


def test_binary_mode_on_several_classes_is_one_against_the_others():
    points, labels = clouds(3)
    result = fit(points, labels, mode="binary", positive=1)
    assert result.outputs == ["not 1", 1]
    assert result.theta == pytest.approx(fit(points, labels == 1).theta)


@pytest.mark.parametrize(
    ("points", "labels", "options", "cause"),
    [
        ([[0, 0], [1, np.nan]], [0, 1], {}, "number"),
        ([[0, 0], [1, 1]], [0, np.nan], {}, "missing"),
        ([[0, 0], [1, 1]], ["a", None], {}, "missing"),
        ([[0, 0], [1, 1]], [0, 0], {}, "two classes"),
        ([], [], {}, "two classes"),
        ([[0, 0], [1, 1]], [0], {}, "2 labels"),
        ([[0, 0, 0], [1, 1, 1]], [0, 1], {}, "shape"),
        ([[0, 0], [1, 1]], [0, 1], {"degree": 11}, "degree"),
        ([[0, 0], [1, 1]], [0, 1], {"l2": -1}, "λ"),
        ([[0, 0], [1, 1]], [0, 1], {"alpha": 0}, "α"),
        ([[0, 0], [1, 1]], [0, 1], {"mode": "multi"}, "mode"),
        ([[0, 0], [1e90, 1]], [0, 1], {"degree": 5}, "range of numbers"),
        (np.zeros((21, 2)), range(21), {}, "limit is 20"),
    ],
)
def test_bad_input_is_refused_with_the_cause(points, labels, options, cause):
    with pytest.raises(ValueError, match=cause):
        fit(points, labels, **options)


def test_fit_imports_neither_qt_nor_scipy():
    code = (
        "import sys; from explorer import fit;"
        "fit([[0], [1], [2], [3]], [0, 1, 0, 1]); fit([[0], [1]], [0, 1]);"
        "fit([[0], [1], [2], [3], [9]], [0, 1, 0, 1, 2]);"
        "sys.exit('PySide6' in sys.modules or 'scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
