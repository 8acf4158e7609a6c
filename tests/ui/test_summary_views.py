"""The Coefficients and Quality views on categories and counts."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtWidgets import QApplication
from scipy.special import expit
from sklearn import metrics

from explorer.document import edits
from explorer.document.dataset import Dataset
from explorer.model.predictors import Predictor
from explorer.ui.views.page import Grid

PREDICTORS = Predictor("balance"), Predictor("income"), Predictor("=student", ("No", "Yes"))


def debts(rows=300, classes=2):
    rng = np.random.default_rng(2)
    points = np.c_[rng.normal(900, 400, rows), rng.normal(30, 9, rows), rng.integers(2, size=rows)]
    lean = points @ [0.004, 0, -0.7] + rng.logistic(size=rows)
    labels = np.searchsorted(np.quantile(lean, [0.75, 0.9][: classes - 1]), lean)
    data = Dataset.of(points, labels, ["paid", "late", "lost"][:classes], "abc")
    return replace(data, predictors=PREDICTORS, counts=rng.integers(1, 5, rows))


def opened(user, name, data):
    user.load(data)
    user.state.configure("Set up", optimizer="newton")
    user.finish()
    return user.view(name)


def grids(view):
    return [block.rows for block in view.page.blocks if isinstance(block, Grid)]


def test_the_summary_names_its_terms_and_is_copied_with_all_its_digits(user):
    data = debts()
    view = opened(user, "coefficients", data)
    x, binomial = sm.add_constant(data.points), sm.families.Binomial()
    whole, less = (
        sm.GLM(1.0 * data.labels, each, binomial, freq_weights=data.counts).fit(tol=1e-13)
        for each in (x, x[:, :3])
    )
    wald, *_, tests, figures = grids(view)
    assert view.page.horizontalScrollBar().maximum() == 0
    assert [row[0] for row in wald[1:]] == ["intercept", "balance", "income", "=student = Yes"]
    assert tuple(tests[3][:3]) == ("=student", "1", f"{less.deviance - whole.deviance:.5g}")
    assert dict(figures)["AIC"] == f"{whole.aic:.6g}"
    user.press("Copy as a table")
    copied = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert copied[4][0] == "'=student = Yes"
    assert np.array([row[1:3] for row in copied[1:5]], float).T == pytest.approx(
        np.array([whole.params, whole.bse]), rel=1e-7
    )
    renamed = (Predictor("debt"), *PREDICTORS[1:])
    user.state.edit("Rename", lambda d: replace(d, dataset=replace(d.dataset, predictors=renamed)))
    user.rest()
    assert grids(view)[0][2][0] == "debt"


def test_softmax_has_tests_and_one_vs_rest_offers_softmax(user):
    view = opened(user, "coefficients", debts(classes=3))
    user.state.edit("Mode", lambda d: edits.configure(d, mode="ovr"))
    user.finish()
    user.press("Switch to softmax")
    user.finish()
    tests, _ = grids(view)
    assert [row[1] for row in tests[1:]] == ["2", "2", "2", "6"]
    assert not view.copy_csv.isVisible()


def test_quality_honours_counts_and_shows_each_curve(user):
    data = debts()
    view = opened(user, "quality", data)
    user.type(view.share, "40")
    frame = user.finish()
    tested = frame.problem.design.tested
    y, weights = tested.labels, {"sample_weight": tested.counts}
    h = expit(sm.add_constant(tested.points) @ frame.hypothesis.weights[0])
    for name, share in [
        ("F1", metrics.f1_score(y, h >= 0.5, **weights)),
        ("specificity", metrics.recall_score(y, h >= 0.5, pos_label=0, **weights)),
    ]:
        assert f"{name} {100 * share:.3g}%" in view.page.text()
    for title, score in [
        ("Precision–recall", metrics.average_precision_score),
        ("Calibration", metrics.brier_score_loss),
        ("ROC", metrics.roc_auc_score),
    ]:
        user.press(title)
        user.rest()
        assert [plot.title for plot in view.plots.values() if plot.isVisible()] == [title]
        assert f"{score(y, h, **weights):.3f}" in view.plot.legend.entries[0].text
    user.keys("F8")
    user.rest()
    assert all(plot.isVisible() for plot in view.plots.values())
    assert not view.curve.isVisible()
