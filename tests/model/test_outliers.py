"""A far outlier flattens the gradient long before the optimum, and must not pass for it."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from benchmarks.cases import generate_table
from explorer import fit
from explorer.model.analysis.inference import coefficient_table
from explorer.model.diagnoses import diagnose
from tests.model.test_fit import clouds, reference


def with_outlier(classes, degree, far, count=400):
    """The outlier is given the class that the others predict for it, so it costs nothing.

    The least J is then that of the other points, which scikit-learn finds with no trouble.
    """
    points, labels = clouds(classes, count)
    mode = "binary" if classes == 2 else "softmax"
    least, probabilities = reference(points, labels, mode, degree, 0)
    outlier = [[3 * far, -480]]
    label = fit(points, labels, degree=degree).predict(outlier)
    data = np.r_[points, outlier], np.r_[labels, label]
    return data, least * count / (count + 1), probabilities


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    ("degree", "far", "count"),
    [(1, 1e10, 400), (2, 1e6, 400), (3, 1e4, 400), (4, 1e3, 400), (6, 100, 400), (3, 1e4, 9000)],
)
def test_newton_reaches_the_optimum_that_an_outlier_hides(degree, far, count, classes):
    (points, labels), least, probabilities = with_outlier(classes, degree, far, count)
    result = fit(points, labels, degree=degree)
    assert result.outcome == "converged"
    assert result.cost == pytest.approx(least, abs=1e-7)
    assert abs(result.predict_proba(points[:-1]) - probabilities).max() < 1e-3


@pytest.mark.parametrize("scaling", [True, False])
@pytest.mark.parametrize("optimizer", ["newton", "bfgs", "lbfgs", "cg"])
@pytest.mark.parametrize(("degree", "far"), [(2, 1e4), (3, 1e4), (3, 1e7), (6, 1e4)])
def test_no_run_is_called_converged_above_the_least_cost(degree, far, optimizer, scaling):
    (points, labels), least, _ = with_outlier(2, degree, far)
    result = fit(points, labels, degree=degree, optimizer=optimizer, scaling=scaling, steps=600)
    assert result.outcome == "step_limit" or result.cost == pytest.approx(least, abs=2e-6)


def test_each_model_of_one_vs_rest_gets_past_the_outlier():
    (points, labels), _, _ = with_outlier(3, 3, 1e4)
    alone = sum(fit(points, labels == k, degree=3).cost for k in range(3))
    result = fit(points, labels, degree=3, mode="ovr")
    assert result.outcome == "converged"
    assert result.cost == pytest.approx(alone, abs=1e-7)


def test_an_optimum_that_rounding_hides_is_explained_and_has_no_standard_errors():
    (points, labels), _, _ = with_outlier(2, 3, 1e7)
    result = fit(points, labels, degree=3)
    assert result.outcome == "step_limit"
    assert any("outliers" in diagnosis.message for diagnosis in diagnose(result.run))
    assert isinstance(coefficient_table(result.run), str)


@pytest.mark.parametrize("far", [1e4, 1e5, 1e6])
def test_descent_that_an_outlier_holds_up_is_called_slow(far):
    (points, labels), least, _ = with_outlier(2, 1, far)
    result = fit(points, labels, optimizer="gd", steps=3000)
    assert result.cost > least + 0.02
    assert "slow" in [diagnosis.code for diagnosis in diagnose(result.run)]


@pytest.mark.parametrize("classes", [2, 3])
def test_a_tiny_penalty_does_not_let_an_outlier_hide_the_optimum(classes):
    (points, labels), least, _ = with_outlier(classes, 3, 1e4)
    result = fit(points, labels, degree=3, l2=1e-40)
    assert result.outcome == "converged"
    assert result.cost == pytest.approx(least, abs=1e-7)


@pytest.mark.parametrize(("mode", "classes"), [("binary", 2), ("softmax", 3), ("ovr", 3)])
@pytest.mark.parametrize("place", [0, 2])
@pytest.mark.parametrize(("spread", "l2"), [(1e-10, 1e-20), (1e-8, 1e-14)])
def test_a_tiny_penalty_does_not_hide_a_predictor_that_hardly_varies(
    spread, l2, place, mode, classes
):
    """It is as if that predictor had a spread of 1 and a λ of l2 / spread², and the others none."""
    points, labels = generate_table(300, 3, classes)
    points = (points - points.mean(axis=0)) / points.std(axis=0)
    stretch = np.where(np.arange(3) == place, spread / l2**0.5, 1e5)
    least = 0.0
    for y in [labels == k for k in range(classes)] if mode == "ovr" else [labels]:
        peer = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(points * stretch, y)
        least += log_loss(y, peer.predict_proba(points * stretch)) + (peer.coef_**2).sum() / 600
    points[:, place] = 1 + spread * points[:, place]
    result = fit(points, labels, mode=mode, l2=l2, scaling=False)
    assert (result.outcome, result.cost) == ("converged", pytest.approx(least, abs=1e-6))
    assert (
        fit(points, labels, mode=mode, l2=l2, scaling=False, optimizer="lbfgs", steps=100).outcome
        == "step_limit"
    )


def test_a_tiny_lasso_does_not_hide_a_predictor_that_hardly_varies():
    points, labels = generate_table(300, 3, 2)
    faint = np.c_[points[:, :2], 1 + 1e-10 * points[:, 2] / points[:, 2].std()]
    result = fit(faint, labels, l1=1e-20, scaling=False)
    least = reference(points, labels, "binary", 1, 0)[0]
    assert (result.outcome, result.cost) == ("converged", pytest.approx(least, abs=1e-6))


@pytest.mark.parametrize("penalty", [{"l2": 100}, {"l1": 1e-3}, {"l2": 1e-4, "l1": 1e-3}])
def test_a_penalty_that_huge_unscaled_terms_hardly_feel_still_converges(penalty):
    points, labels = clouds(2)
    result = fit(points * 1e9, labels, degree=3, scaling=False, **penalty)
    least = reference(points, labels, "binary", 3, 0)[0]
    assert (result.outcome, result.cost) == ("converged", pytest.approx(least, abs=1e-8))
