"""How good the decisions are."""

from typing import NamedTuple

import numpy as np

from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.hypothesis import Hypothesis

_ROC_THRESHOLDS = 150


class Roc(NamedTuple):
    """`curve` holds (false positive rate, true positive rate) rows. `area` is exact."""

    curve: Floats
    area: float


def confusion_matrix(truth: Integers, predicted: Integers, classes: int) -> Integers:
    """Counts, with a row for each true class and a column for each predicted one."""
    cells = truth.astype(np.intp) * classes + predicted
    return np.bincount(cells, minlength=classes**2).reshape(classes, classes)


def precision_and_recall(confusion: Integers, label: int) -> tuple[float | None, float | None]:
    """None where the class is never predicted, or never occurs."""
    hits, said, true = (
        int(n.sum()) for n in (confusion[label, label], confusion[:, label], confusion[label])
    )
    return hits / said if said else None, hits / true if true else None


def roc(scores: Floats, positive: Mask) -> Roc | None:
    """None unless both kinds of point occur."""
    kinds = [np.sort(scores[~positive]), np.sort(scores[positive])]
    if not all(map(len, kinds)):
        return None
    # The area is the chance that a positive point outscores a negative one; a tie counts half.
    beaten = sum(int(kinds[0].searchsorted(kinds[1], side).sum()) for side in ("left", "right"))
    samples = [kind[:: len(kind) // _ROC_THRESHOLDS + 1] for kind in kinds]
    thresholds = np.sort(np.concatenate([*samples, [np.inf]]))[::-1]
    rates = [1 - kind.searchsorted(thresholds) / len(kind) for kind in kinds]
    return Roc(np.column_stack(rates), beaten / (2 * len(kinds[0]) * len(kinds[1])))


def own_probability(hypothesis: Hypothesis, scores: Floats, truth: Integers) -> Floats:
    """The probability that each point's true class is given."""
    own: Floats = hypothesis.probabilities(scores)[truth, np.arange(len(truth))]
    return own


def claims(scores: Floats) -> Integers:
    """In one-vs-rest, how many of the binary models say "this class": those with h ≥ 0.5."""
    counts: Integers = (scores >= 0).sum(axis=0)
    return counts
