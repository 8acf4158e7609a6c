"""The design: which points are trained on, and their features. Problems can share one."""

from dataclasses import dataclass

import numpy as np

from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.scaling import learn_features
from explorer.model.settings import Settings


@dataclass(frozen=True, eq=False)
class Sample:
    """Points (m, p), with a class index and a lasting number for each."""

    points: Floats
    labels: Integers
    numbers: Integers
    one_unit: bool = False


class Design:
    """Everything that depends on the points, terms, scaling and split alone.

    held_out     (m,), the points that neither the scaling nor the optimiser sees
    training     the others, as an index
    matrix       X of the training points, and `test_matrix` of the held-out ones if there are any
    """

    def __init__(self, sample: Sample, settings: Settings) -> None:
        self.sample, self._choices = sample, _choices(sample, settings)
        points, labels = sample.points, sample.labels
        self.held_out: Mask = np.zeros(len(labels), dtype=bool)
        if settings.held_out:
            self.held_out = held_out_mask(labels, sample.numbers, settings.held_out, settings.seed)
        split = settings.held_out and self.held_out.any()
        self.training: Mask | slice = ~self.held_out if split else slice(None)
        terms = settings.terms(points.shape[1])
        self.features, self.matrix = learn_features(
            points[self.training], terms, settings.scaling, sample.one_unit
        )
        self.test_matrix = self.features.matrix(points[self.held_out]) if split else None

    def suits(self, sample: Sample, settings: Settings) -> bool:
        """Whether these would make the same design."""
        return sample is self.sample and _choices(sample, settings) == self._choices


def _choices(sample: Sample, settings: Settings) -> tuple[object, ...]:
    split = settings.held_out and (settings.held_out, settings.seed)
    return settings.terms(sample.points.shape[1]), settings.scaling, split


def held_out_mask(labels: Integers, numbers: Integers, share: float, seed: int) -> Mask:
    """That share of each class, leaving at least one of its points to train on.

    A point's lot is a hash of its number and the seed, so an edit elsewhere hardly changes the
    split, and neither does the version of NumPy.
    """
    lots = numbers.astype(np.uint64) + np.uint64(seed << 32)
    for multiplier in (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93, 0xD6E8FEB86659FD93):
        lots *= np.uint64(multiplier)
        lots ^= lots >> np.uint64(32)
    mask = np.zeros(len(labels), dtype=bool)
    for label in np.flatnonzero(np.bincount(labels)):
        rows = np.flatnonzero(labels == label)
        count = min(int(share * len(rows) + 0.5), len(rows) - 1)
        mask[rows[np.argpartition(lots[rows], count)[:count]]] = True
    return mask
