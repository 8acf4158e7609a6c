"""Labelled points as the model takes them, and their split into training and held-out ones."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.predictors import Coding, Predictor


@dataclass(frozen=True, eq=False)
class Sample:
    """Points (m, p), with a class index and a lasting number for each.

    predictors  what the p columns are, unless they are plain numbers with no names
    counts      (m,), at least 1: a point with count c is exactly c equal points
    """

    points: Floats
    labels: Integers
    numbers: Integers
    one_unit: bool = False
    predictors: tuple[Predictor, ...] = ()
    counts: Integers | None = None

    @property
    def coding(self) -> Coding:
        return Coding(self.predictors) if self.predictors else Coding.numeric(self.points.shape[1])

    def count(self, rows: Mask | None = None) -> int:
        """How many points those rows stand for, or all of them."""
        if self.counts is None:
            return len(self.labels) if rows is None else int(np.count_nonzero(rows))
        return int(self.counts.sum() if rows is None else self.counts[rows].sum())

    def take(self, rows: Mask | Integers, counts: Integers | None = None) -> "Sample":
        """Those rows, with the sample's own counts unless others (m,) are given."""
        counts = self.counts if counts is None else counts
        return replace(
            self,
            points=self.points[rows],
            labels=self.labels[rows],
            numbers=self.numbers[rows],
            counts=None if counts is None else counts[rows],
        )

    def at_most(self, size: int, seed: int) -> "Sample":
        """About that many single points, with the same share of each class, or all there are."""
        kept = np.ones(len(self.labels), int) if self.counts is None else self.counts
        if self.count() > size:
            kept = kept - self.held_out(1 - size / self.count(), seed)
        drawn = self.take(np.repeat(np.arange(len(kept)), kept))
        if self.counts is None:
            return drawn
        return replace(drawn, numbers=np.arange(len(drawn.labels)), counts=None)

    def held_out(self, share: float, seed: int) -> Integers:
        """How many of each row's points are held out: that share of each class, but never all.

        A single point's lot is a hash of its number and the seed, so an edit elsewhere hardly
        changes the split, and neither does the version of NumPy.
        """
        lots = self.numbers.astype(np.uint64) + np.uint64(seed << 32)
        for multiplier in (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93, 0xD6E8FEB86659FD93):
            lots *= np.uint64(multiplier)
            lots ^= lots >> np.uint64(32)
        held = np.zeros(len(lots), np.int32)
        for label in np.flatnonzero(np.bincount(self.labels)):
            rows = np.flatnonzero(self.labels == label)
            total = self.count(self.labels == label)
            wanted = min(int(share * total + 0.5), total - 1)
            if self.counts is None:
                held[rows[np.argpartition(lots[rows], wanted)[:wanted]]] = 1
            else:
                random = np.random.default_rng([seed, int(label)])
                held[rows] = random.multivariate_hypergeometric(self.counts[rows], wanted)
        return held
