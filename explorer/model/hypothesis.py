"""A model with its weights: from points to scores, probabilities and decisions."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.model.arrays import Floats, Integers
from explorer.model.features import FeatureMap
from explorer.model.limits import MAX_CLASSES
from explorer.model.modes import REST, Mode


@dataclass(frozen=True, eq=False)
class Hypothesis:
    """
    theta    (rows, n), in the coordinates that are optimised
    outputs  the class behind each probability; in binary mode (negative, positive)
    """

    features: FeatureMap
    theta: Floats
    mode: Mode
    outputs: tuple[int, ...]
    threshold: float = 0.5

    @cached_property
    def weights(self) -> Floats:
        """θ in the data's own units."""
        return self.features.to_data_units(self.theta)

    @property
    def row_classes(self) -> tuple[int, ...]:
        """The class that each row of θ speaks for."""
        return tuple(self.outputs[k] for k in self.mode.rows(len(self.outputs)))

    @property
    def cut(self) -> float:
        """The score at which h meets the threshold."""
        return math.log(self.threshold / (1.0 - self.threshold))

    @np.errstate(all="ignore")  # far from the data, a score may leave the range of numbers
    def scores(self, points: Floats) -> Floats:
        """z = θx, (rows, m)."""
        return self.theta @ self.features.matrix(points)

    def probabilities(self, scores: Floats) -> Floats:
        """(outputs, …), summing to 1."""
        return self.mode.probabilities(scores)

    def decide(self, scores: Floats) -> Integers:
        """The index in `outputs` of the predicted class."""
        return self.mode.decide(scores, self.cut)


def own_probability(hypothesis: Hypothesis, scores: Floats, truth: Integers) -> Floats:
    """The probability that each point's true class is given."""
    own: Floats = hypothesis.probabilities(scores)[truth, np.arange(len(truth))]
    return own


def right_outputs(outputs: tuple[int, ...]) -> Integers:
    """For each class, the index of the output that is right for it. Some may have none."""
    lookup = np.full(MAX_CLASSES, 0 if REST in outputs else MAX_CLASSES, dtype=np.uint8)
    for index, label in enumerate(outputs):
        if label != REST:
            lookup[label] = index
    return lookup
