"""Odds, the likelihood, validation curves and pairs, against scikit-learn and statsmodels."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import chi2_contingency
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import cross_val_predict
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from explorer.files import tables
from explorer.files.tables.ranking import rank_pairs
from explorer.model.analysis.odds import exp_text, likelihood, log_odds_along
from explorer.model.analysis.pairs import MOST_COLUMNS, evidence
from explorer.model.analysis.reference import best_fit
from explorer.model.analysis.validation import validation_curve
from explorer.model.diagnoses.cross_validation import can_try, folds
from explorer.model.diagnoses.trials import TrialFits
from explorer.model.pausing import never
from explorer.model.predictors import Predictor
from explorer.model.problem import Problem, Sample
from explorer.model.settings import Settings


def whole_curve(problem, name):
    *_, curve = validation_curve(problem, name)
    return curve


def noisy(m=150, p=2, classes=2):
    """Only the first two predictors matter, and the second by its square."""
    random = np.random.default_rng(3)
    x = random.normal(size=(m, p))
    score = 1.5 * x[:, 0] + x[:, 1] ** 2 + random.logistic(size=m)
    return Sample(x, np.digitize(score, [1.0, 2.5][: classes - 1]), np.arange(1, m + 1))


def features(sample, degree=1):
    terms = PolynomialFeatures(degree, include_bias=False)
    scaled = StandardScaler().fit_transform
    return scaled(terms.fit_transform(scaled(sample.points)))


def costs_of(model, x, sample, weights=None):
    """On the training points, and in cross-validation."""
    y, splits = sample.labels, [(np.flatnonzero(~f), np.flatnonzero(f)) for f in folds(sample)]
    unseen = cross_val_predict(model, x, y, cv=splits, method="predict_proba")
    seen = model.fit(x, y).predict_proba(x)
    capped = -np.log(unseen[np.arange(len(y)), y].clip(1e-4))
    return [log_loss(y, seen, sample_weight=weights), np.average(capped, weights=weights)]


def test_odds_ratios_and_the_likelihood_are_those_of_statsmodels_with_levels_and_counts():
    random, plain = np.random.default_rng(0), noisy()
    x, levels, counts = plain.points[:, 0], random.integers(3, size=150), random.integers(1, 9, 150)
    predictors = Predictor("x"), Predictor("kind", ("a", "b", "c"))
    problem = Problem(
        replace(plain, points=np.c_[x, levels], predictors=predictors, counts=counts), Settings()
    )
    columns = np.c_[np.ones(150), x, levels == 1, levels == 2]
    glm = sm.GLM(plain.labels, columns, sm.families.Binomial(), freq_weights=counts).fit()
    model, point = best_fit(problem, never), np.array([0.3, 0])
    steps = log_odds_along(model, 0, point, 0, 0.3 + np.arange(3))
    assert steps[0] == pytest.approx(glm.params[:2] @ [1, 0.3])
    assert np.diff(steps) == pytest.approx([glm.params[1]] * 2)
    assert log_odds_along(model, 0, point, 1, np.arange(1.0, 3)) - steps[0] == pytest.approx(
        glm.params[2:]
    )
    assert likelihood(problem, model.theta) == pytest.approx((glm.llf, counts.sum(), 0))


@pytest.mark.parametrize("mode", ["binary", "ovr", "softmax"])
def test_j_is_the_mean_of_minus_log_l_and_the_penalty(mode):
    problem = Problem(noisy(classes=3), Settings(mode, l2=3.0, held_out=0.2, balanced=True))
    theta = np.random.default_rng(1).normal(size=problem.objective.shape)
    found = likelihood(problem, theta)
    assert found.penalty == pytest.approx(3 / (2 * found.m) * (theta[:, 1:] ** 2).sum())
    assert found.mean_cost + found.penalty == pytest.approx(problem.objective(theta)[0])


def test_a_likelihood_too_small_for_a_float_is_still_written():
    assert f"{Decimal(-69314).exp():.3e}" == "2.052e-30103"
    assert exp_text(-69314.0) == "2.052×10⁻³⁰¹⁰³"


@pytest.mark.parametrize(("mode", "classes"), [("binary", 2), ("ovr", 3), ("softmax", 3)])
def test_the_curve_against_the_degree_is_scikit_learns(mode, classes):
    sample = noisy(classes=classes)
    curves = validation_curve(Problem(sample, Settings(mode, l2=0.5)), "degree")
    for degree, curve in zip((1, 2, 3), curves, strict=False):
        model = LogisticRegression(C=2, tol=1e-10, max_iter=1000)
        model = OneVsRestClassifier(model) if mode == "ovr" else model
        expected = costs_of(model, features(sample, degree), sample)
        assert curve.trials[degree][:2] == pytest.approx(expected, abs=2e-4)
        assert (len(curve.trials), curve.finished) == (degree, False)
    assert curve.best == 2


def test_the_lassos_path_is_scikit_learns_and_reaches_zero():
    sample = noisy(p=5)
    curve = whole_curve(Problem(sample, Settings()), "l1")
    path = dict(zip(curve.values, curve.weights(), strict=True))
    for l1 in (1.0, 10.0):
        model = LogisticRegression(C=1 / l1, l1_ratio=1, solver="saga", tol=1e-9, max_iter=9999)
        expected = costs_of(model, features(sample), sample)
        assert curve.trials[l1][:2] == pytest.approx(expected, abs=2e-4)
        assert path[l1] == pytest.approx(model.coef_, abs=1e-3)
        assert (path[l1] == 0).tolist() == (model.coef_ == 0).tolist()
    assert [np.count_nonzero(path[l1]) for l1 in (0, 20, 1000)] == [5, 1, 0]


def test_counts_are_points_and_held_out_points_take_no_part():
    sample = replace(noisy(), counts=np.full(150, 3))
    problem = Problem(sample, Settings(held_out=0.2, balanced=True))
    curve, trained = whole_curve(problem, "l2"), problem.design.trained.at_most(999, 0)
    assert (curve.size, curve.m) == (360, 360)
    weights = 180 / np.bincount(trained.labels)
    model = LogisticRegression(C=0.1, tol=1e-10, class_weight=dict(enumerate(weights)))
    expected = costs_of(model, features(trained), trained, weights[trained.labels])
    assert curve.trials[10.0][:2] == pytest.approx(expected, abs=2e-4)


def test_no_degree_past_the_limit_of_terms_is_tried():
    problem = Problem(noisy(p=31), Settings())
    assert not can_try(TrialFits(problem), Settings(degree=2))
    assert whole_curve(problem, "degree").values == (1,)


def test_degrees_whose_terms_pass_the_range_of_numbers_are_left_out():
    sample = noisy()
    curve = whole_curve(Problem(replace(sample, points=sample.points * 1e60), Settings()), "degree")
    assert (list(curve.trials), curve.refused, curve.finished) == ([1, 2], 8, True)


def test_a_columns_evidence_is_the_g_statistic_less_its_degrees_of_freedom():
    values, labels = np.random.default_rng(0).integers(4, size=(2, 300))
    table = np.histogram2d(values, labels, 4)[0]
    g, _, freedom, _ = chi2_contingency(table, lambda_="log-likelihood")
    for category in (True, False):
        assert evidence(1.0 * values, labels, category) == pytest.approx(g - freedom)


def ranked(columns, **roles):
    lines = [",".join(map(str, cells)) for cells in (columns, *zip(*columns.values(), strict=True))]
    table = tables.parse_table("\n".join(lines))
    data = tables.to_dataset(table, tables.choose_columns(table, **roles)).dataset
    *_, ranking = rank_pairs(data, Problem(data.sample(), Settings()))
    return ranking, [[each.name for each in pair.sample.predictors] for pair in ranking.pairs]


def test_pairs_of_usable_columns_are_ranked_as_scikit_learn_would():
    sample = noisy(p=4)
    a, b, c, d = sample.points.T
    ranking, names = ranked(
        {
            "id": np.argsort(np.argsort(sample.labels)),
            "a": [*a[:-10], *["NA"] * 10],
            "size": np.where(abs(b) > 1, "far", "near"),
            "c": c,
            "d": d,
            "same": [7] * 150,
            "name": [f"n{k}" for k in range(150)],
            "coded": [-999, *b[1:]],
            "class": sample.labels,
        },
        x1="c",
        x2="d",
    )
    assert (len(names), names[0], ranking.doubted) == (6, ["a", "size"], ("coded",))
    known = sample.take(np.arange(140))
    expected = costs_of(LogisticRegression(C=np.inf, tol=1e-10), np.c_[a, abs(b) > 1][:140], known)
    assert ranking.pairs[0].trial[:2] == pytest.approx(expected, abs=2e-4)


def test_of_many_columns_those_that_say_most_alone_are_paired(monkeypatch):
    monkeypatch.setattr("explorer.files.tables.ranking.MOST_COLUMNS", 4)
    sample = noisy(m=2500, p=MOST_COLUMNS)
    columns = {f"v{k}": x.round(3) for k, x in reversed(list(enumerate(sample.points.T)))}
    ranking, names = ranked(columns | {"class": sample.labels})
    assert (ranking.usable, ranking.size, ranking.m) == (MOST_COLUMNS, 2000, 2500)
    assert (len(names), ["v1", "v0"] in names, "v0" in names[0]) == (6, True, True)
