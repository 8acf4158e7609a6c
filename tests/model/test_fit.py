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


def test_an_unscaled_outlier_that_stalls_newton_is_not_called_converged():
    random = np.random.default_rng(0)
    labels = random.integers(3, size=1500)
    points = random.standard_cauchy((1500, 2)) + 2 * np.c_[np.cos(labels), np.sin(labels)]
    simple, rich = (fit(points, labels, degree=d, l2=100, scaling=False) for d in (1, 6))
    assert simple.outcome == "converged"
    assert rich.outcome == "step_limit" or rich.cost <= simple.cost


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
        ([0, 1, 2], ["a", np.nan, "b"], {}, "missing"),
        ([0, 1, 2], np.ma.array([0, 1, 2], mask=[0, 0, 1]), {}, "missing"),
        (np.ma.array([0, 1, -999], mask=[0, 0, 1]), [0, 1, 0], {}, "masked"),
        (np.array(["2020", "NaT"], dtype="datetime64[Y]"), [0, 1], {}, "dates"),
        ([0, 10**400], [0, 1], {}, "numbers"),
        ([[0, 0], [1, 1]], [0, 0], {}, "two classes"),
        ([], [], {}, "two classes"),
        ([[0, 0], [1, 1]], [0], {}, "2 labels"),
        ([[[0, 0]], [[1, 1]]], [0, 1], {}, "shape"),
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


def awkward(kind, count, classes):
    """Overlapping classes, in a form that is hard on the arithmetic or on coarsening."""
    rng = np.random.default_rng(4)
    labels = rng.integers(classes, size=count)
    if kind == "rare":
        labels[12 * classes :] = 0
    angles = 2 * np.pi * labels / classes + 0.5
    noise = rng.standard_cauchy((count, 2)) if kind == "cauchy" else rng.normal(size=(count, 2))
    points = np.c_[np.cos(angles), np.sin(angles)] + noise
    if kind == "outlier":
        points[0] = 1e6, -1e5
    elif kind == "skewed":
        points = np.exp(points)
    elif kind == "line":
        points[:, 1] = 2 * points[:, 0] + 1
    elif kind == "grid":
        points = points.round().clip(-2, 2)
    elif kind == "sorted":
        points, labels = points[np.argsort(labels)], np.sort(labels)
    elif kind == "one feature":
        points = points[:, :1]
    return points, labels


@pytest.mark.parametrize("l2", [0, 1])
@pytest.mark.parametrize(
    ("mode", "classes", "degree"),
    [("binary", 2, 1), ("binary", 2, 6), ("softmax", 2, 2), ("softmax", 5, 3), ("ovr", 3, 4)],
)
def test_large_data_agrees_with_scikit_learn(mode, classes, degree, l2):
    points, labels = clouds(classes, count=40_001)
    result = fit(points, labels, mode=mode, degree=degree, l2=l2)
    cost, probabilities = reference(points, labels, mode, degree, l2)
    assert result.outcome == "converged"
    assert result.steps < 10
    assert result.cost == pytest.approx(cost, abs=1e-12)
    assert abs(result.predict_proba(points) - probabilities).max() < 1e-6
    assert (fit(points, labels, mode=mode, degree=degree, l2=l2).theta == result.theta).all()


def test_hundreds_of_weights_agree_with_scikit_learn():
    points, labels = clouds(8, count=500)
    result = fit(points, labels, degree=10, l2=2)
    assert result.outcome == "converged"
    assert result.cost == pytest.approx(reference(points, labels, "softmax", 10, 2)[0], abs=1e-10)


@pytest.mark.parametrize("kind", ["rare", "cauchy", "outlier", "skewed", "line", "grid"])
def test_many_classes_of_awkward_data_agree_with_scikit_learn(kind):
    points, labels = awkward(kind, 400, 13)
    result = fit(points, labels, degree=4, l2=0.1)
    cost, probabilities = reference(points, labels, "softmax", 4, 0.1)
    assert result.outcome == "converged"
    assert result.cost == pytest.approx(cost, abs=1e-12)
    assert abs(result.predict_proba(points) - probabilities).max() < 1e-6


@pytest.mark.parametrize(("mode", "classes"), [("binary", 2), ("softmax", 3)])
@pytest.mark.parametrize(
    "kind", ["rare", "cauchy", "outlier", "skewed", "line", "grid", "sorted", "one feature"]
)
def test_large_awkward_data_agrees_with_scikit_learn(kind, mode, classes):
    points, labels = awkward(kind, 20_000, classes)
    result = fit(points, labels, mode=mode, degree=3, l2=0.1)
    assert result.outcome == "converged"
    assert result.cost == pytest.approx(reference(points, labels, mode, 3, 0.1)[0], abs=1e-10)


def test_newton_settles_every_printed_digit(real_data, expected):
    table = np.loadtxt(real_data / "ex2data1.txt", delimiter=",")
    theta = fit(table[:, :2], table[:, 2]).theta[0]
    assert [float(f"{t:.10g}") for t in theta] == expected["ex2data1.txt"]["fits"][0]["theta"]


@pytest.mark.parametrize("count", [150, 9_000, 150_000])
def test_newton_is_right_to_eight_digits(count):
    points, labels = clouds(2, count=count)
    x = StandardScaler().fit_transform(points)
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-15).fit(x, labels)
    exact = np.r_[model.intercept_, model.coef_[0]]
    assert abs(fit(x, labels).theta[0] - exact).max() < 1e-8 * abs(exact).max()


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("kind", "count", "degree"),
    [
        ("outlier", 300, 3),
        ("outlier", 300, 10),
        ("outlier", 10_000, 3),
        ("outlier", 10_000, 6),
        ("cauchy", 300, 6),
        ("cauchy", 5_000, 10),
        ("skewed", 1_000, 6),
        ("line", 300, 10),
        ("plain", 10_000, 10),
    ],
)
def test_overlapping_classes_are_never_called_separable(kind, count, degree, classes):
    points, labels = awkward(kind, count, classes)
    result = fit(points, labels, degree=degree)
    hidden_by_rounding = kind == "outlier" or (kind, degree) == ("cauchy", 10)
    assert result.outcome == ("step_limit" if hidden_by_rounding else "converged")
    assert result.cost < fit(points, labels).cost + 1e-9


@pytest.mark.parametrize("optimizer", ["newton", "gd"])
@pytest.mark.parametrize("mode", ["ovr", "softmax"])
@pytest.mark.parametrize(("count", "degree"), [(600, 1), (600, 6), (12_000, 1), (12_000, 6)])
def test_a_class_that_splits_off_is_found_at_any_size_and_degree(count, degree, mode, optimizer):
    points, labels = awkward("plain", count, 3)
    points[labels == 2] += 30
    steps = 5 if optimizer == "gd" else None
    result = fit(points, labels, mode=mode, degree=degree, optimizer=optimizer, steps=steps)
    assert result.outcome == "separable"


@pytest.mark.parametrize("mode", ["binary", "ovr", "softmax"])
def test_several_classes_on_a_lattice_end_in_the_right_outcome(mode):
    rng = np.random.default_rng(6)
    for _ in range(60):
        labels = rng.permutation(rng.integers(20, 60)) % 5
        points = (rng.normal(size=(len(labels), 2)) + rng.normal(size=(5, 2))[labels]).round()
        degree = int(rng.integers(1, 5))
        separable = is_separable(points, labels, mode, degree)
        outcome = fit(points, labels, mode=mode, degree=degree).outcome
        assert outcome == ("separable" if separable else "converged")


@pytest.mark.parametrize("count", [200, 10_000])
@pytest.mark.parametrize("degree", [2, 10])
def test_classes_that_touch_are_separated(count, degree):
    points = np.random.default_rng(5).uniform(-1, 1, (count, 2))
    result = fit(points, np.hypot(*points.T) > 0.7, degree=degree)
    assert (result.outcome, result.accuracy) == ("separable", 1)
    assert result.cost < 1e-3


@pytest.mark.parametrize("l2", [1e12, 1e20, 1e100])
@pytest.mark.parametrize("classes", [2, 3])
def test_a_huge_penalty_leaves_the_class_shares(classes, l2):
    points, labels = awkward("rare", 100, classes)
    result = fit(points, labels, degree=3, l2=l2)
    assert result.outcome == "converged"
    assert result.predict_proba(points)[0] == pytest.approx(np.bincount(labels) / 100, abs=1e-9)


@pytest.mark.parametrize("count", [300, 20_000])
@pytest.mark.parametrize("unit", [1e-20, 1e9, 1e20, (1e9, 1e-9)])
@pytest.mark.parametrize("classes", [2, 3])
def test_huge_and_tiny_unscaled_terms_converge(classes, unit, count):
    points, labels = awkward("plain", count, classes)
    result = fit(points * unit, labels, degree=3, scaling=False)
    assert result.outcome == "converged"
    assert result.cost == pytest.approx(fit(points, labels, degree=3).cost, abs=1e-10)


@pytest.mark.parametrize("optimizer", ["gd", "newton"])
def test_unscaled_features_that_hardly_vary_are_not_taken_for_an_optimum(optimizer):
    points, labels = awkward("plain", 300, 2)
    result = fit(1 + 1e-9 * points, labels, scaling=False, optimizer=optimizer, steps=300)
    assert result.outcome == "step_limit" or result.cost < fit(points, labels).cost + 1e-6


@pytest.mark.parametrize("l2", [0, 1])
@pytest.mark.parametrize("optimizer", ["gd", "lbfgs", "newton"])
@pytest.mark.parametrize("classes", [2, 3])
def test_every_term_of_an_unscaled_constant_axis_gets_weight_zero(classes, optimizer, l2):
    points, labels = awkward("one feature", 200, classes)
    options = {"degree": 3, "l2": l2, "scaling": False, "optimizer": optimizer, "steps": 30}
    result = fit(np.c_[points, np.full(200, 2.5)], labels, **options)
    holds_x2 = np.array(["x2" in term for term in result.terms])
    assert not result.theta[:, holds_x2].any()
    assert result.theta[:, ~holds_x2] == pytest.approx(fit(points, labels, **options).theta)


@pytest.mark.parametrize(
    "names",
    [
        np.array([-7, 3, 10**12]),
        np.array([0.1, 0.2, 0.3], np.float32),
        np.array(["9", "10", "a"]),
        np.array(["a", "B", "c"], object),
    ],
)
def test_a_class_with_one_point_among_thousands_is_seen(names):
    points, labels = clouds(2, count=3_000)
    labels = 2 * labels
    labels[1_501] = 1
    result = fit(points, names[labels], l2=1)
    assert result.classes == names.tolist()
    assert (result.run.problem.truth == labels).all()


@pytest.mark.parametrize(("odd", "cause"), [(np.nan, "missing"), (None, "missing"), ("a", "all")])
def test_one_bad_label_among_thousands_is_refused(odd, cause):
    points, labels = clouds(2, count=3_000)
    labels = labels.astype(object)
    labels[1_501] = odd
    with pytest.raises(ValueError, match=cause):
        fit(points, labels)


def test_measurements_given_as_labels_are_refused_with_their_count():
    with pytest.raises(ValueError, match="3,000 classes"):
        fit(np.zeros((3_000, 2)), np.arange(3_000) / 7)


@pytest.mark.parametrize(
    ("classes", "settings"),
    [
        (2, {"alpha": 0.1}),
        (3, {"threshold": 0.3}),
        (3, {"positive": 0}),
        (2, {"seed": 4}),
        (2, {"batch": 4}),
    ],
)
def test_a_setting_that_would_be_ignored_warns(classes, settings):
    points, labels = clouds(classes)
    with pytest.warns(UserWarning, match=f"{next(iter(settings))} has no effect") as caught:
        fit(points, labels, **settings)
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        fit(points, labels, mode="binary", optimizer="sgd", steps=2, **settings)


def test_the_history_has_every_step_of_a_descent_by_hand():
    points, labels = clouds(2)
    points = StandardScaler().fit_transform(points)
    x, theta, thetas = np.c_[np.ones(len(points)), points], np.zeros(3), []
    for _ in range(701):
        thetas.append(theta)
        theta = theta - 0.01 * x.T @ (1 / (1 + np.exp(-x @ theta)) - labels) / len(x)
    result = fit(points, labels, optimizer="gd", alpha=0.01, steps=700, scaling=False)
    steps, theta, cost = result.history()
    assert steps.tolist() == list(range(701))
    assert theta[:, 0] == pytest.approx(np.array(thetas))
    assert cost[601] == pytest.approx(log_loss(labels, 1 / (1 + np.exp(-x @ thetas[601]))))
    scaled = fit(points, labels)
    assert scaled.history().theta[-1] == pytest.approx(scaled.theta)
