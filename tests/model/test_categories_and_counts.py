"""Categories against indicator columns made by pandas, and counts against repeated rows."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.preprocessing import PolynomialFeatures

from explorer.geometry.slice import Slice, SlicedModel
from explorer.model.limits import Refusal
from explorer.model.predictors import Coding, Predictor
from explorer.model.problem import Problem
from explorer.model.run import Run
from explorer.model.sample import Sample
from explorer.model.settings import Settings
from explorer.model.terms import term_name

PREDICTORS = (
    Predictor("soil", ("clay", "loam", "sand"), reference=1),
    Predictor("rain"),
    Predictor("shade", ("no", "yes")),
)


def garden(rows=600, classes=2, counts=None):
    rng = np.random.default_rng(rows)
    points = np.column_stack(
        [rng.integers(3, size=rows), rng.normal(50, 9, rows), rng.integers(2, size=rows)]
    )
    lean = points @ [0.5, 0.08, -1] + rng.logistic(size=rows)
    labels = np.searchsorted(np.quantile(lean, np.arange(1, classes) / classes), lean)
    return Sample(points, labels, np.arange(rows), predictors=PREDICTORS, counts=counts)


def fitted(sample, **settings):
    run = Run(Problem(sample, Settings(**{"optimizer": "newton"} | settings))).train()
    theta, cost = run.at(run.steps)
    return run.problem.hypothesis(theta), cost


@pytest.mark.parametrize("degree", [1, 2])
def test_categories_fit_as_their_indicators_do(degree):
    sample = garden()
    soil, rain, shade = sample.points.T
    columns = np.column_stack([pd.get_dummies(soil)[[0, 2]], rain, shade])
    expand = PolynomialFeatures(degree).fit(columns)
    powers = expand.powers_
    kept = (powers[:, :2].sum(axis=1) <= 1) & (powers[:, 3] <= 1)
    peer = sm.Logit(sample.labels, expand.transform(columns)[:, kept]).fit(disp=0, tol=1e-12)
    hypothesis, _ = fitted(sample, degree=degree)
    assert hypothesis.features.powers.T.tolist() == powers[kept].tolist()
    assert hypothesis.weights[0] == pytest.approx(peer.params, rel=1e-7)


def test_variables_are_named_by_their_levels():
    coding = Coding(PREDICTORS)
    assert coding.names == ["soil = clay", "soil = sand", "rain", "shade = yes"]
    assert term_name(coding.terms(2)[5], coding.names) == "soil = clay*rain"
    assert [coding.count_terms(d) for d in (1, 2, 5)] == [len(coding.terms(d)) for d in (1, 2, 5)]


@pytest.mark.parametrize("axes", [(0, 1), (1, 0), (0, 2), (2,), (1,)])
def test_a_slice_through_categories_has_the_scores_of_its_points(axes):
    sample = garden(classes=3)
    hypothesis, _ = fitted(sample, mode="softmax", degree=3, l2=1.0)
    shown = Slice.through(sample.points, axes, PREDICTORS)
    x, y = np.linspace(-0.4, 2.4, 7), np.linspace(-0.4, 2.4, 5)
    places = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    direct = hypothesis.scores(shown.points_at(places)).reshape(3, 5, 7)
    assert SlicedModel(hypothesis, shown).grid_scores(x, y) == pytest.approx(direct)


@pytest.mark.parametrize("rows", [80, 4500])
@pytest.mark.parametrize(
    "settings",
    [
        {"degree": 2},
        {"l2": 30.0, "degree": 2},
        {"mode": "softmax", "l2": 3.0},
        {"mode": "ovr", "scaling": False},
        {"optimizer": "gd", "steps": 7, "start": "guess"},
    ],
)
def test_a_count_is_so_many_equal_rows(rows, settings):
    counts = np.random.default_rng(1).integers(1, 6, rows)
    counted = garden(rows, 3 if "mode" in settings else 2, counts)
    repeated = counted.at_most(10**6, seed=0)
    assert len(repeated.labels) == counts.sum()
    (ours, cost), (theirs, their_cost) = fitted(counted, **settings), fitted(repeated, **settings)
    assert cost == pytest.approx(their_cost, rel=1e-9)
    assert ours.theta == pytest.approx(theirs.theta, rel=1e-5, abs=1e-7)


def test_the_split_divides_a_rows_count():
    counts = np.array([700, 300, 100, 900])
    points, labels = np.array([[0.0], [0], [1], [1]]), np.array([0, 1, 0, 1])
    sample = Sample(points, labels, np.arange(4), counts=counts)
    problem = Problem(sample, Settings(held_out=0.25))
    assert (problem.objective.m, problem.test.m) == (1500, 500)
    assert problem.count(labels == 1) == (900, 300)
    assert (problem.design.trained.counts + problem.design.tested.counts == counts).all()
    assert problem.design.tested.counts / counts == pytest.approx(0.25, abs=0.1)


def test_each_limit_is_named():
    with pytest.raises(Refusal, match="51 predictors; the limit is 50"):
        Coding.numeric(51)
    with pytest.raises(Refusal, match="51 levels; the limit is 50"):
        Predictor("town", tuple(map(str, range(51))))
    with pytest.raises(Refusal, match="75,394,027,566 terms; the limit is 500"):
        Coding.numeric(50).terms(10)
    many = Sample(np.zeros((400_000, 3)), np.arange(400_000) % 2, np.arange(400_000))
    with pytest.raises(Refusal, match="286 terms is past the limit of 100,000,000"):
        Problem(many, Settings(degree=10))
