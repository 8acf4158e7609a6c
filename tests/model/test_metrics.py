"""The figures of the Quality view against scikit-learn's, with ties and with counts."""

import numpy as np
import pytest
from sklearn import metrics as peer
from sklearn.calibration import calibration_curve

from explorer.model.analysis import metrics


def scored(rows, counted):
    """h, y and the counts, and then h and y with each row repeated."""
    rng = np.random.default_rng(rows)
    h = rng.random(rows).round(2)
    y = rng.random(rows) < h**2
    counts = rng.integers(1, 9, rows) if counted else None
    return h, y, counts, *(np.repeat(each, 1 if counts is None else counts) for each in (h, y))


@pytest.mark.parametrize("counted", [False, True])
@pytest.mark.parametrize("rows", [12, 140, 5000])
def test_curves_and_areas_are_those_of_scikit_learn(rows, counted):
    h, y, counts, every_h, every_y = scored(rows, counted)
    ranking = metrics.Ranking(h, y, counts)
    roc, precision_recall = ranking.roc(), ranking.precision_recall()
    assert roc.area == pytest.approx(peer.roc_auc_score(every_y, every_h), rel=1e-12)
    assert precision_recall.area == pytest.approx(peer.average_precision_score(every_y, every_h))
    for ours, theirs in [
        (roc.curve, peer.roc_curve(every_y, every_h, drop_intermediate=False)[:2]),
        (precision_recall.curve, peer.precision_recall_curve(every_y, every_h)[1::-1]),
    ]:
        assert abs(ours[:, None] - np.c_[theirs]).max(axis=2).min(axis=1).max() < 1e-12
        assert ours[-1, 0] == 1
    found = metrics.calibration(h, y, counts)
    assert found.curve == pytest.approx(np.c_[calibration_curve(every_y, every_h, n_bins=10)[::-1]])
    assert found.brier == pytest.approx(peer.brier_score_loss(every_y, every_h))
    assert found.counts.sum() == len(every_y)


def test_the_shares_of_each_class_are_those_of_scikit_learn():
    truth, said, counts = np.random.default_rng(0).integers([[0], [0], [1]], 3, (3, 90))
    confusion, weights = metrics.confusion_matrix(truth, said, 3, counts), {"sample_weight": counts}
    assert confusion.tolist() == peer.confusion_matrix(truth, said, **weights).tolist()
    theirs = np.c_[peer.precision_recall_fscore_support(truth, said, **weights)[:3]]
    for k in range(3):
        ours = *metrics.precision_and_recall(confusion, k), metrics.f1(confusion, k)
        assert ours == pytest.approx(theirs[k])
        specificity = peer.recall_score(truth != k, said != k, **weights)
        assert metrics.specificity(confusion, k) == pytest.approx(specificity)


def test_one_kind_of_point_has_no_curves():
    ranking = metrics.Ranking(np.arange(3.0), np.ones(3, bool))
    assert (ranking.roc(), ranking.precision_recall()) == (None, None)
    assert metrics.specificity(np.array([[0, 0], [1, 2]]), 1) is None


def test_rounding_breaks_no_tie():
    scores, positive = np.array([0.3, 0.1 + 0.2, 1, 1 + 1e-9]), np.array([0, 1, 0, 1], bool)
    assert metrics.roc(scores, positive).area == peer.roc_auc_score(positive, [0, 0, 1, 2])
