"""How good the decisions are."""

from typing import NamedTuple

import numpy as np

from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.problem import Problem

_THRESHOLDS = 150
CALIBRATION_BINS = 10
# A product of matrices can give equal points scores that differ in their last digits.
_TIE = 1e-12


class Curve(NamedTuple):
    """`curve` holds (x, y) rows, at a sample of the thresholds on large data. `area` is exact."""

    curve: Floats
    area: float


class Calibration(NamedTuple):
    """For each tenth of the range of h that has points: their mean h and share of positives, as
    the rows of `curve`, and their number. `brier` is the mean of (h − y)².
    """

    curve: Floats
    counts: Floats
    brier: float


def confusion_matrix(
    truth: Integers, predicted: Integers, classes: int, counts: Integers | None = None
) -> Integers:
    """Counts, with a row for each true class and a column for each predicted one."""
    cells = truth.astype(np.intp) * classes + predicted
    return np.bincount(cells, counts, classes**2).astype(np.int64).reshape(classes, classes)


def precision_and_recall(confusion: Integers, label: int) -> tuple[float | None, float | None]:
    """None where the class is never predicted, or never occurs."""
    hits = confusion[label, label]
    return _share(hits, confusion[:, label].sum()), _share(hits, confusion[label].sum())


def specificity(confusion: Integers, label: int) -> float | None:
    """The share of the other classes' points that are not given this one."""
    others = np.delete(confusion, label, axis=0)
    return _share(others.sum() - others[:, label].sum(), others.sum())


def f1(confusion: Integers, label: int) -> float | None:
    """The harmonic mean of precision and recall."""
    return _share(2 * confusion[label, label], confusion[label].sum() + confusion[:, label].sum())


def _share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


class _Ranked:
    """The scores of one kind of point, in order, with how many points have each."""

    def __init__(self, scores: Floats, rows: Mask, counts: Integers | None) -> None:
        if counts is None:  # sorting is several times as fast as finding the order
            self.scores = np.sort(scores[rows])
            self.counts: Floats = np.ones(len(self.scores))
        else:
            order = np.argsort(scores[rows])
            self.scores, self.counts = scores[rows][order], counts[rows][order].astype(float)
        self._from = np.append(self.counts[::-1].cumsum()[::-1], 0.0)
        self.total = float(self._from[0])

    def at_least(self, thresholds: Floats) -> Floats:
        return self._from[self.scores.searchsorted(thresholds - _rounding(thresholds))]

    def above(self, thresholds: Floats) -> Floats:
        return self._from[self.scores.searchsorted(thresholds + _rounding(thresholds), "right")]


def _rounding(scores: Floats) -> Floats:
    """How far from each another score may lie, and still be a tie. They are in order."""
    sizes = abs(scores)
    typical = max(sizes[len(sizes) // 4], sizes[3 * len(sizes) // 4])
    margins: Floats = _TIE * (sizes + typical)
    return margins


class Ranking:
    """What every threshold would do. Its curves are None unless both kinds of point occur."""

    def __init__(self, scores: Floats, positive: Mask, counts: Integers | None = None) -> None:
        self._no, self._yes = _Ranked(scores, ~positive, counts), _Ranked(scores, positive, counts)
        samples = [k.scores[:: len(k.scores) // _THRESHOLDS + 1] for k in (self._no, self._yes)]
        self._thresholds = np.sort(np.concatenate(samples))[::-1]

    def roc(self) -> Curve | None:
        """Recall against the false positive rate.

        The area is the chance that a positive point outscores a negative one; a tie counts half.
        """
        no, yes = self._no, self._yes
        if not (no.total and yes.total):
            return None
        lost = yes.counts @ (no.at_least(yes.scores) + no.above(yes.scores)) / 2
        rates = [np.append(0.0, kind.at_least(self._thresholds)) / kind.total for kind in (no, yes)]
        return Curve(np.column_stack(rates), float(1 - lost / (no.total * yes.total)))

    def precision_recall(self) -> Curve | None:
        """Precision against recall. The area is the average precision."""
        no, yes = self._no, self._yes
        if not (no.total and yes.total):
            return None

        def precision(thresholds: Floats) -> Floats:
            hits = yes.at_least(thresholds)
            return hits / (hits + no.at_least(thresholds))

        recall = yes.at_least(self._thresholds) / yes.total
        curve = np.column_stack([recall, precision(self._thresholds)])
        return Curve(curve, float(yes.counts @ precision(yes.scores) / yes.total))


def roc(scores: Floats, positive: Mask, counts: Integers | None = None) -> Curve | None:
    return Ranking(scores, positive, counts).roc()


def calibration(h: Floats, positive: Mask, counts: Integers | None = None) -> Calibration:
    """Whether, of the points with an h near 0.7, about 70% are positive."""
    weights = np.ones(len(h)) if counts is None else counts.astype(float)
    bins = np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1].searchsorted(h)
    sums: Floats = np.array([np.bincount(bins, weights * each) for each in (1.0, h, positive)])
    sizes, said, found = sums
    curve = np.column_stack([said, found])[sizes > 0] / sizes[sizes > 0, None]
    return Calibration(curve, sizes[sizes > 0], float(weights @ (h - positive) ** 2 / sizes.sum()))


def scored_points(problem: Problem, held_out: bool) -> tuple[Mask | slice, Integers | None]:
    """The rows of the training points or of the held-out ones, and their counts."""
    if held_out and problem.design.tested:
        return problem.held_out, problem.design.tested.counts
    return problem.training, problem.design.trained.counts


def claims(scores: Floats) -> Integers:
    """In one-vs-rest, how many of the binary models say "this class": those with h ≥ 0.5."""
    counts: Integers = (scores >= 0).sum(axis=0)
    return counts
