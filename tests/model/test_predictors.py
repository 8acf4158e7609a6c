"""Any number of predictors, below the limit that `explorer.fit` and the files set."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from explorer import fit
from explorer.geometry.slice import Slice, SlicedModel
from explorer.model.analysis.inference import coefficient_table
from explorer.model.limits import MAX_PREDICTORS
from explorer.model.problem import Problem, Sample
from explorer.model.run import Run
from explorer.model.settings import Settings
from explorer.model.speed import EXACT_POINTS
from explorer.model.terms import term_name, term_symbol, terms_up_to


def sample(predictors, classes=2, count=600, seed=0):
    """Overlapping classes, in which each predictor has its own centre and spread."""
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % classes
    points = (
        rng.normal(size=(count, predictors)) + rng.normal(0, 0.3, (classes, predictors))[labels]
    )
    points = (points + rng.normal(size=predictors)) * rng.uniform(0.5, 3, predictors)
    return Sample(points, labels, np.arange(count))


def solved(data, **settings):
    run = Run(Problem(data, Settings(**{"optimizer": "newton", **settings}))).train()
    assert run.outcome == "converged"
    return run, run.problem.hypothesis(run.at(run.steps)[0])


@pytest.mark.parametrize(("predictors", "degree"), [(1, 4), (2, 4), (3, 5), (8, 3), (12, 2)])
def test_terms_have_the_order_and_the_names_of_scikit_learn(predictors, degree):
    theirs = PolynomialFeatures(degree).fit(np.ones((1, predictors)))
    names = theirs.get_feature_names_out([f"x{i + 1}" for i in range(predictors)])
    assert [term_name(term).replace("*", " ") for term in terms_up_to(degree, predictors)] == [
        *names
    ]


def test_a_term_is_the_same_however_many_predictors_there_are():
    assert set(terms_up_to(3, 1)) < set(terms_up_to(3, 2)) < set(terms_up_to(3, 5))
    assert [term_symbol(t) for t in terms_up_to(2, 12)[-3:]] == ["x₁₁²", "x₁₁x₁₂", "x₁₂²"]


@pytest.mark.parametrize(("mode", "classes"), [("binary", 2), ("ovr", 3), ("softmax", 4)])
@pytest.mark.parametrize(
    ("predictors", "degree", "count"),
    [(3, 1, 600), (3, 4, 600), (4, 3, 600), (6, 2, 600), (8, 2, 600), (5, 2, 3 * EXACT_POINTS)],
)
def test_a_penalised_fit_is_that_of_scikit_learn(mode, classes, predictors, degree, count):
    data = sample(predictors, classes, count)
    _, ours = solved(data, mode=mode, degree=degree, l2=2.0)
    model = LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-12)
    theirs = make_pipeline(
        StandardScaler(),
        PolynomialFeatures(degree, include_bias=False),
        StandardScaler(),
        OneVsRestClassifier(model) if mode == "ovr" else model,
    ).fit(data.points, data.labels)
    models = theirs[-1].estimators_ if mode == "ovr" else [theirs[-1]]
    assert ours.theta[:, 1:] == pytest.approx(np.vstack([m.coef_ for m in models]), abs=1e-6)
    in_data_units = ours.weights @ PolynomialFeatures(degree).fit_transform(data.points).T
    for scores in (ours.scores(data.points), in_data_units):
        chances = ours.probabilities(scores).T
        assert chances == pytest.approx(theirs.predict_proba(data.points), abs=1e-6)


@pytest.mark.parametrize("scaling", [True, False])
@pytest.mark.parametrize(("predictors", "degree"), [(3, 3), (4, 2), (5, 2), (7, 1), (8, 2)])
def test_weights_and_standard_errors_are_those_of_statsmodels(predictors, degree, scaling):
    data = sample(predictors)
    run, ours = solved(data, degree=degree, scaling=scaling)
    x = PolynomialFeatures(degree).fit_transform(data.points)
    theirs = sm.Logit(data.labels, x).fit(disp=False, tol=1e-12)
    assert ours.weights[0] == pytest.approx(theirs.params, rel=1e-7, abs=1e-10)
    assert coefficient_table(run).standard_error == pytest.approx(theirs.bse, rel=1e-6)


@given(st.sets(st.sampled_from(terms_up_to(2, 4)[1:])))
def test_any_terms_can_be_switched_off(off):
    data = sample(4, count=200)
    _, ours = solved(data, degree=2, terms_off=tuple(off))
    kept = [term not in off for term in terms_up_to(2, 4)]
    x = PolynomialFeatures(2).fit_transform(data.points)[:, kept]
    theirs = sm.Logit(data.labels, x).fit(disp=False, tol=1e-12)
    assert ours.weights[0] == pytest.approx(theirs.params, rel=1e-6, abs=1e-8)


@pytest.mark.parametrize("scaling", [True, False])
def test_a_constant_predictor_changes_nothing(scaling):
    data = sample(3)
    wider = Sample(np.insert(data.points, 2, 7.0, axis=1), data.labels, data.numbers)
    ours, plain = (solved(each, degree=2, scaling=scaling)[1] for each in (wider, data))
    holds_it = ours.features.powers[2] > 0
    assert not ours.weights[:, holds_it].any()
    assert ours.weights[:, ~holds_it] == pytest.approx(plain.weights, rel=1e-7)


@pytest.mark.parametrize("predictors", range(3, 9))
def test_the_poor_guess_is_worse_than_zero_and_leads_to_the_same_optimum(predictors):
    data = sample(predictors)
    run, ours = solved(data, start="guess", optimizer="gd")
    assert run.at(0)[1] > np.log(2)
    assert run.start[0, 1:].all()  # so any two axes show a boundary
    assert ours.weights == pytest.approx(solved(data)[1].weights, abs=1e-6)


def test_a_run_does_not_carry_on_from_other_predictors():
    _, before = solved(sample(3))
    assert not Problem(sample(4), Settings()).starting_theta(before).any()


@given(st.integers(1, 6), st.integers(1, 4), st.integers(1, 2), st.booleans(), st.integers(0, 999))
def test_a_slice_has_the_scores_of_the_whole_model(predictors, degree, count, scaling, seed):
    rng, data = np.random.default_rng(seed), sample(predictors, 3, 51, seed)
    off = tuple(term for term in terms_up_to(degree, predictors)[1:] if rng.random() < 0.2)
    problem = Problem(data, Settings(mode="softmax", degree=degree, terms_off=off, scaling=scaling))
    model = problem.hypothesis(rng.normal(size=problem.objective.shape))
    axes = tuple(rng.permutation(predictors)[:count].tolist())
    shown, (x, y) = Slice.through(data.points, axes), rng.normal(size=(2, 5))

    places = np.column_stack([np.tile(x, 5), np.repeat(y, 5)])
    points = np.tile(np.sort(data.points, axis=0)[25], (25, 1))
    points[:, axes] = places[:, : len(axes)]
    assert (shown.points_at(places) == points).all()
    grid = SlicedModel(model, shown).grid_scores(x, y)
    assert grid.reshape(3, 25) == pytest.approx(model.scores(points), rel=1e-9, abs=1e-9)


def test_fit_refuses_more_predictors_than_the_limit():
    data = sample(MAX_PREDICTORS + 1)
    with pytest.raises(ValueError, match="51 predictors; the limit is 50"):
        fit(data.points, data.labels)
