"""The check that the threshold leaves room for a rare class."""

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.diagnoses.diagnosis import Diagnosis, Fix
from explorer.model.diagnoses.snapshot import RunSnapshot, best_known
from explorer.model.losses import sigmoid
from explorer.model.numerals import counted, number

_RARE = 0.2
_FEWEST_RARE = 5
_FEWEST_POINTS = 40
# With fewer of the rare class in a sample, its optimum says little about the real one.
_FEWEST_SAMPLED = 30
# A rare class is starved when it has fewer predictions than this, for each of its points.
_STARVED = 0.2


def imbalance(snapshot: RunSnapshot) -> Diagnosis | None:
    objective, trained = snapshot.problem.objective, snapshot.problem.design.trained
    if not snapshot.settings.classifier.two_sided or objective.m < _FEWEST_POINTS:
        return None
    positives = trained.count(objective.targets[0])
    count = min(positives, objective.m - positives)
    if not _FEWEST_RARE <= count <= _RARE * objective.m or not snapshot.arrived:
        return None
    trials = snapshot.trials
    if not (
        snapshot.outcome or trials.whole or count * trials.size >= _FEWEST_SAMPLED * objective.m
    ):
        return None

    # A growing run is judged at its optimum, and more strictly, so that the verdict lasts.
    theta, _ = snapshot.run.at(snapshot.steps) if snapshot.outcome else best_known(trials)
    h = sigmoid(theta @ objective.features)[0]

    def predictions(threshold: float) -> int:
        return trained.count((h >= threshold) == (positives == count))

    given = predictions(snapshot.threshold)
    if given >= _STARVED * count * (1 if snapshot.outcome else 0.5):
        return None
    for threshold in _thresholds(h, positives / objective.m):
        if count / 2 <= predictions(threshold) <= 0.6 * objective.m:
            return Diagnosis(
                f"The rare class has {counted(count, 'point')} but gets "
                f"{counted(given, 'prediction')}.",
                "When a class is rare, its probability is low nearly everywhere, and always "
                "naming the other class looks accurate. Moving the threshold finds more of the "
                "rare class, at the price of more false alarms. The weights stay as they are.",
                Fix(f"Set threshold to {number(threshold)}", {"threshold": threshold}),
            )
    return None


def _thresholds(h: Floats, share: float) -> list[float]:
    """Round numbers to try, best first.

    At the positive class's share, both classes count the same. Failing that, at the matching
    quantile of h each class gets as many predictions as it has points.
    """
    rounded = [
        round(value, digits - int(np.ceil(np.log10(min(value, 1 - value)))))
        for value in (share, float(np.quantile(h, 1 - share)))
        for digits in (1, 2, 3)
        if 0 < value < 1
    ]
    return [value for value in rounded if 0 < value < 1]
