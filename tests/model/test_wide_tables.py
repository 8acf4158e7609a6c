"""The short cuts for many points with many predictors end where the textbook's method does."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale

from explorer import fit

ROWS = 24_000


def table(predictors, classes=2, offset=0.0):
    rng = np.random.default_rng(predictors)
    x = rng.normal(size=(ROWS, predictors)) + rng.normal(size=(ROWS, 1))
    scores = x @ rng.normal(size=(predictors, classes)) / predictors**0.5
    scores[:, 0] += offset
    return x, (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)


def sorted_by_class():
    x, y = table(7)
    return x[np.argsort(y)], np.sort(y)


def rare_class():
    return table(5, offset=6.0)


def indicator_that_a_sample_misses():
    x, y = table(6)
    x[:, 2] = 0
    x[100:104, 2], y[100:104] = 1, [0, 1, 1, 1]
    return x, y


def heavy_tails():
    x, y = table(30)
    x[:, :3] = np.exp(x[:, :3])
    return x, y


@pytest.mark.parametrize(
    "make", [sorted_by_class, rare_class, indicator_that_a_sample_misses, heavy_tails]
)
def test_an_awkward_table_has_the_weights_of_statsmodels(make):
    x, y = make()
    result = fit(x, y)
    expected = sm.Logit(y, sm.add_constant(x)).fit(disp=0, tol=1e-12).params
    assert result.outcome == "converged"
    assert result.theta[0] == pytest.approx(expected, rel=1e-7, abs=1e-8)


def test_penalised_softmax_has_the_probabilities_of_scikit_learn():
    x, y = table(26, classes=4)
    peer = LogisticRegression(C=0.5, solver="newton-cholesky", tol=1e-12).fit(scale(x), y)
    found = fit(x, y, l2=2.0).predict_proba(x)
    assert abs(found - peer.predict_proba(scale(x))).max() < 1e-8


def test_an_indicator_of_one_class_alone_is_separable():
    x, y = indicator_that_a_sample_misses()
    y[100:104] = 1
    assert fit(x, y).outcome == "separable"
