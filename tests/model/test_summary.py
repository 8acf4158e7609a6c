"""The model summary against statsmodels, SciPy and published tables."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.stats import chi2

from explorer import fit
from explorer.model.analysis import summary as module
from explorer.model.analysis.summary import chi_square_p, summarise
from explorer.model.problem import Problem, Sample
from explorer.model.run import Run
from explorer.model.settings import Settings


def patients(rows, predictors, classes=2, strength=1.0):
    rng = np.random.default_rng(rows)
    x = rng.normal(size=(rows, predictors)) + 0.7 * rng.normal(size=(rows, 1))
    weights = (
        strength * rng.normal(size=(predictors, classes)) * (np.arange(predictors) < 3)[:, None]
    )
    return 3 * x + 10, (x @ weights + rng.gumbel(size=(rows, classes))).argmax(axis=1)


def peer(x, y):
    x = np.c_[np.ones(len(y)), x]
    return (sm.MNLogit if y.max() > 1 else sm.Logit)(y, x).fit(disp=0, tol=1e-12, maxiter=99)


def assert_matches(summary, x, y, columns_of_each):
    whole = peer(x, y)
    null = peer(x[:, :0], y).llf
    assert summary.log_likelihood == pytest.approx(whole.llf, rel=1e-11)
    assert (summary.deviance, summary.null_deviance) == pytest.approx((-2 * whole.llf, -2 * null))
    assert (summary.aic, summary.bic) == pytest.approx((whole.aic, whole.bic), rel=1e-11)
    assert summary.mcfadden == pytest.approx(1 - whole.llf / null)
    overall = chi2.sf(2 * (whole.llf - null), whole.df_model)
    assert summary.likelihood_ratio_p == pytest.approx(overall, rel=1e-6, abs=0)
    for test, columns in zip(summary.likelihood_ratio_tests, columns_of_each, strict=True):
        less = peer(np.delete(x, columns, axis=1), y)
        rise, df = 2 * (whole.llf - less.llf), whole.df_model - less.df_model
        assert (test.df, test.chi_square) == (df, pytest.approx(rise, rel=1e-8, abs=1e-8))
        assert test.p == pytest.approx(chi2.sf(rise, df), rel=1e-5, abs=0)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("predictors", [1, 2, 5])
def test_the_summary_matches_statsmodels(predictors, classes):
    x, y = patients(300, predictors, classes)
    assert_matches(fit(x, y).summary, x, y, range(predictors))


@pytest.mark.parametrize(("classes", "strength"), [(2, 0.1), (2, 1), (2, 12), (3, 1), (3, 5)])
def test_large_data_matches_with_no_model_fitted_afresh(classes, strength, monkeypatch):
    monkeypatch.delattr(module, "_cost_without")
    x, y = patients(9000, 7, classes, strength)
    assert_matches(fit(x, y).summary, x, y, range(7))


@pytest.mark.parametrize("classes", [2, 3])
def test_a_predictor_is_dropped_with_its_levels_powers_and_products(classes):
    x, y = patients(500, 2, classes, 0.5)
    a, ward = x[:, 0], np.digitize(x[:, 1], [8, 12])
    summary = fit(pd.DataFrame({"a": a, "ward": pd.Categorical(ward)}), y, degree=2).summary
    terms = np.c_[a, ward == 1, ward == 2, a**2, a * (ward == 1), a * (ward == 2)]
    assert summary.terms[2:6] == ["ward = 1", "ward = 2", "a^2", "a * (ward = 1)"]
    assert_matches(summary, terms, y, [[0, 3, 4, 5], [1, 2, 4, 5]])


def test_nearly_dependent_terms_keep_their_digits_in_softmax():
    x, y = patients(400, 2, 3)
    close = np.c_[x[:, 0], x[:, 0] + 1e-4 * x[:, 1]]
    assert fit(close, y).summary.deviance == pytest.approx(-2 * peer(x, y).llf, rel=1e-10)


@pytest.mark.parametrize(("rows", "classes"), [(60, 2), (60, 3), (9000, 2)])
def test_counts_are_repeated_rows(rows, classes):
    x, y = patients(rows, 7 if rows > 60 else 2, classes, 0.5)
    counts = 1 + np.arange(rows) % 2
    summary = fit(x, y, counts=counts).summary
    x, y = x.repeat(counts, axis=0), y.repeat(counts)
    assert_matches(summary, x, y, range(x.shape[1]))
    if classes == 2:
        assert summary.standard_errors[0] == pytest.approx(peer(x, y).bse)


def test_it_is_of_the_optimum_the_training_points_and_the_terms_in_use():
    x, y = patients(300, 3, 3)
    settings = Settings(positive=0, held_out=0.3, steps=1, terms_off=((0, 1),), scaling=False)
    run = Run(Problem(Sample(x, y, np.arange(300)), settings)).train()
    summary, rows = summarise(run), run.problem.training
    assert [test.predictor for test in summary.likelihood_ratio_tests] == ["x₁", "x₃"]
    assert_matches(summary, x[rows][:, [0, 2]], 1 * (y[rows] == 0), range(2))


def test_near_separation_the_ratio_test_sees_what_walds_does_not(real_data):
    table = pd.read_csv(real_data.parent / "cases" / "hauck_donner.csv")
    summary = fit(table.load, table.cracked).summary
    assert summary.p[0, 1] == pytest.approx(0.29, abs=0.005)
    for p in (summary["likelihood_ratio_p"], summary.likelihood_ratio_tests[0].p):
        assert p == pytest.approx(5.88136575476815e-13, rel=1e-7, abs=0)


def test_the_published_admissions_model(real_data):
    table = pd.read_csv(real_data / "binary.csv").astype({"rank": "category"})
    result = fit(table[["gre", "gpa", "rank"]], table.admit)
    summary = result.summary
    assert result.theta[0] == pytest.approx([-3.99, 0.0023, 0.804, -0.675, -1.34, -1.551], abs=5e-4)
    errors = [1.139951, 0.0010939977, 0.3318193, 0.31648966, 0.34530642, 0.41783164]
    assert summary.standard_errors[0] == pytest.approx(errors, rel=1e-6)
    figures = summary.deviance, summary.null_deviance, summary.aic
    assert figures == pytest.approx((458.52, 499.98, 470.52), abs=0.005)
    assert "rank = 4" in str(summary)


def test_the_published_default_model(real_data):
    table = pd.read_excel(real_data / "Default.xlsx", engine="calamine")
    result = fit(table[["balance", "income", "student"]], table.default)
    assert result.theta[0] == pytest.approx([-10.869045, 0.0057365053, 3.0334501e-6, -0.64677581])
    errors = [0.49227265, 0.00023190443, 8.2027656e-06, 0.23625693]
    assert result.summary.standard_errors[0] == pytest.approx(errors, rel=1e-6)
    assert result.summary.deviance == pytest.approx(1571.54483)
    assert fit(table.student, table.default).theta[0, 1] == pytest.approx(0.4049, abs=5e-5)


X, Y = patients(90, 2, 3)


@pytest.mark.parametrize(
    ("points", "settings", "words"),
    [
        (X, {"mode": "ovr"}, "no likelihood"),
        (X, {"l2": 1}, "Set λ to 0"),
        (X, {"l1": 1}, "Set λ to 0"),
        (X, {"balanced": True}, "balanced"),
        (X + 99 * (Y[:, None] == 2), {}, "separable"),
        (np.c_[X, X.sum(axis=1)], {}, "cannot fix the weights"),
    ],
)
def test_without_one_finite_optimum_there_is_only_a_reason(points, settings, words):
    result = fit(points, Y, **settings)
    assert result.summary is None
    assert words in result.why_no_summary


def test_a_predictor_with_no_effect_at_all_has_p_of_1():
    summary = fit([0, 0, 1, 1], [0, 1, 0, 1]).summary
    assert (summary.likelihood_ratio_p, summary.mcfadden) == pytest.approx((1, 0), abs=1e-7)


def test_fit_leaves_the_summary_until_it_is_asked_for(monkeypatch):
    monkeypatch.delattr("explorer.model.fit.summarise")
    assert fit(X, Y).outcome == "converged"


@pytest.mark.parametrize("df", [1, 2, 3, 8, 49, 500, 9481])
def test_the_chi_square_tail_is_scipys(df):
    for x in (0, 1e-9, 0.3, df, 1.2 * df + 30, 1200):
        assert chi_square_p(x, df) == pytest.approx(chi2.sf(x, df), rel=1e-9, abs=0)
