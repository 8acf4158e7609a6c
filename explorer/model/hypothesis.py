"""A model with its weights: from points to scores, probabilities and decisions."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.model.arrays import Floats, Integers
from explorer.model.features import FeatureMap
from explorer.model.losses import sigmoid, softmax
from explorer.model.settings import Mode

REST = -1
"""Stands for "every other class", the negative side of a binary model of several classes."""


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
        return self.outputs[1:] if self.mode == "binary" else self.outputs

    @property
    def cut(self) -> float:
        """The score at which h meets the threshold."""
        return math.log(self.threshold / (1.0 - self.threshold))

    def scores(self, points: Floats) -> Floats:
        """z = θx, (rows, m)."""
        return self.theta @ self.features.matrix(points)

    def probabilities(self, scores: Floats) -> Floats:
        """(outputs, …), summing to 1. One-vs-rest's h are divided by their sum."""
        if self.mode == "binary":
            return sigmoid(np.concatenate([-scores, scores]))
        if self.mode == "ovr":
            # Below z = −40, h is eᶻ to the last digit, so lifting such scores keeps their ratios.
            best = scores.max(axis=0)
            if (best < -40).any():
                scores = np.where(best < -40, scores - best - 40, scores)
            h: Floats = -scores
            with np.errstate(over="ignore"):
                np.exp(h, out=h)
            h += 1
            np.reciprocal(h, out=h)
            h /= h.sum(axis=0)
            return h
        return softmax(scores)

    def decide(self, scores: Floats) -> Integers:
        """The index in `outputs` of the predicted class."""
        if self.mode == "binary":
            positive: Integers = (scores[0] >= self.cut).view(np.uint8)
            return positive
        best, winner = scores[0].copy(), np.zeros(scores.shape[1:], np.uint8)
        for k in range(1, len(scores)):  # several times as fast as argmax down the first axis
            np.maximum(winner, (scores[k] > best) * np.uint8(k), out=winner)
            np.maximum(best, scores[k], out=best)
        return winner
