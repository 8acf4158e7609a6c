"""The design: which points are trained on, and their features. Problems can share one."""

import numpy as np

from explorer.model.arrays import Mask
from explorer.model.limits import check_features
from explorer.model.sample import Sample
from explorer.model.scaling import learn_features
from explorer.model.settings import Settings


class Design:
    """Everything that depends on the points, terms, scaling and split alone.

    held_out     (m,), the rows with points that neither the scaling nor the optimiser sees
    training     the rows with other points, as an index. One with a count can be in both
    trained      the sample of those points, and `tested` of the held-out ones if there are any
    matrix       X of `trained`, and `test_matrix` of `tested`
    """

    def __init__(self, sample: Sample, settings: Settings) -> None:
        self.sample, self._choices = sample, _choices(settings)
        terms = settings.terms(sample.coding)
        check_features(len(sample.labels), len(terms))
        self.held_out: Mask = np.zeros(len(sample.labels), dtype=bool)
        self.training: Mask | slice = slice(None)
        self.trained = sample
        self.tested: Sample | None = None
        if settings.held_out and (held := sample.held_out(settings.held_out, settings.seed)).any():
            counted = sample.counts is not None
            kept = (1 if sample.counts is None else sample.counts) - held
            self.training, self.held_out = kept > 0, held > 0
            self.trained = sample.take(kept > 0, kept if counted else None)
            self.tested = sample.take(held > 0, held if counted else None)
        self.features, self.matrix = learn_features(self.trained, terms, settings.scaling)
        self.test_matrix = self.features.matrix(self.tested.points) if self.tested else None

    def suits(self, sample: Sample, settings: Settings) -> bool:
        """Whether these would make the same design."""
        return sample is self.sample and _choices(settings) == self._choices


def _choices(settings: Settings) -> tuple[object, ...]:
    split = settings.held_out and (settings.held_out, settings.seed)
    return settings.degree, settings.terms_off, settings.scaling, split
