"""Points and settings, made ready for an optimiser."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.design import Design
from explorer.model.guess import poor_guess, within_span
from explorer.model.hypothesis import Hypothesis, right_outputs
from explorer.model.limits import Refusal
from explorer.model.losses import SquaredError
from explorer.model.objective import Objective
from explorer.model.sample import Sample
from explorer.model.settings import Settings
from explorer.model.speed import tuned

__all__ = ["Problem", "Sample", "Start", "outputs_of"]

Start = Floats | Hypothesis | None
"""Where a run begins: this θ, carrying on from this hypothesis, or as the settings say."""


class Problem:
    """
    classes    the classes that have points
    outputs    the class behind each probability, as in `Hypothesis`
    truth      (m,), each point's index in `outputs`
    targets    (rows, m), True where a point belongs to the class of that row of θ
    design     the split and the features. One that is handed in is shared, if it suits
    objective  J on the training points
    test       the unpenalised cost of the held-out points, if there are any
    """

    def __init__(self, sample: Sample, settings: Settings, design: Design | None = None) -> None:
        self.sample, self.settings = sample, settings
        # Searching bytes stops at the first match, where counting would read every label.
        labels = sample.labels.astype(np.uint8, copy=False)
        present = labels.tobytes()
        self.classes = tuple(k for k in range(int(labels.max(initial=0)) + 1) if k in present)
        if len(self.classes) < 2:
            raise Refusal("A boundary needs points in at least two classes.")
        self.outputs = outputs_of(self.classes, settings)
        self.truth: Integers = labels
        if self.outputs != tuple(range(len(self.classes))):
            self.truth = right_outputs(self.outputs).take(labels)
        rows = np.array(settings.classifier.rows(len(self.outputs)), dtype=np.uint8)
        self.targets: Mask = self.truth == rows[:, None]

        if design is None or not design.suits(sample, settings):
            design = Design(sample, settings)
        self.design, self.features = design, design.features
        self.training, self.held_out = design.training, design.held_out
        self.loss = SquaredError() if settings.squared_error else settings.classifier.loss
        self.objective = self._objective(design.matrix, self.training, design.trained)
        self.test: Objective | None = None
        if design.tested and design.test_matrix is not None:
            self.test = self._objective(design.test_matrix, self.held_out, design.tested)

    def with_settings(self, **changes: object) -> "Problem":
        settings = replace(self.settings, **changes)  # type: ignore[arg-type]
        return Problem(self.sample, settings, self.design)

    def hypothesis(self, theta: Floats, threshold: float | None = None) -> Hypothesis:
        settings = self.settings
        return Hypothesis(
            self.features, theta, settings.classifier, self.outputs, threshold or settings.threshold
        )

    def scores(self, theta: Floats) -> Floats:
        """The scores (rows, m) of every point, held out or not."""
        if self.test is None:
            return theta @ self.objective.features
        scores = np.empty(self.targets.shape)
        scores[:, self.training] = theta @ self.objective.features
        scores[:, self.held_out] = theta @ self.test.features
        return scores

    def count(self, rows: Mask) -> tuple[int, int]:
        """How many training points, and how many held-out ones, those of all the rows stand for."""
        trained, tested = self.design.trained, self.design.tested
        held_out = tested.count(rows[self.held_out]) if tested else 0
        return trained.count(rows[self.training]), held_out

    @property
    def variables(self) -> Floats:
        """The training points (m, q), with indicators in place of categories."""
        return self.features.coding.encode(self.design.trained.points).T

    @cached_property
    def intercept_cost(self) -> float:
        """J of the best model that has the intercepts alone, and so ignores the predictors."""
        shares = np.bincount(self.truth[self.training], self.objective.weights)
        shares = shares / shares.sum()
        rows = self.settings.classifier.rows(len(shares))
        z = np.log(shares if self.loss.coupled else shares / (1 - shares))[rows, None]
        targets = np.eye(len(shares), dtype=bool)[rows]
        return float(shares @ self.loss.costs(np.broadcast_to(z, targets.shape), targets))

    def starting_theta(self, start: Start) -> Floats:
        if isinstance(start, np.ndarray):
            return self.features.without_multiples(start)
        zero = np.zeros(self.objective.shape)
        if start is None or not self.continues(start):
            return self._guess() if self.settings.start == "guess" else zero
        # Halving leaves the 0.5 boundary where it is and only softens the shading. Without it,
        # one contrary click can raise J into the thousands, and recovery takes as many steps.
        with np.errstate(all="ignore"):
            theta = start.features.convert(start.theta, self.features)
            if not np.isfinite(theta).all():
                return zero
            theta[:, self.features.constant] = 0.0
            ceiling = 1.05 * self.objective(zero)[0]
            while not self.objective(theta)[0] <= ceiling:
                theta = theta / 2
        return theta

    def continues(self, start: Start) -> bool:
        """Whether a run can carry on from there: the same mode and classes, and no fewer terms."""
        return (
            isinstance(start, Hypothesis)
            and (start.mode, start.outputs) == (self.settings.classifier, self.outputs)
            and self.features.includes(start.features)
        )

    def _guess(self) -> Floats:
        theta = poor_guess(self.design, self.objective.targets, self.settings)
        return within_span(theta, self.objective.gram)

    def _objective(self, x: Floats, rows: Mask | slice, part: Sample) -> Objective:
        y = np.ascontiguousarray(self.targets[:, rows])
        penalties = self.settings.penalties(part.count()) if part is self.design.trained else ()
        weights = None if part.counts is None else part.counts.astype(float)
        if self.settings.balanced:
            weights = balanced_weights(self.truth[rows], weights)
        plain = Objective(self.loss, x, y, penalties, weights, self.features.magnitudes)
        return tuned(plain, self.features)


def balanced_weights(truth: Integers, counts: Floats | None) -> Floats:
    """Each point of class k weighs m / (K mₖ), so the weights still add up to m."""
    sizes = np.bincount(truth, counts)
    weights: Floats = sizes.sum() / (np.count_nonzero(sizes) * sizes[truth])
    return weights if counts is None else weights * counts


def outputs_of(classes: tuple[int, ...], settings: Settings) -> tuple[int, ...]:
    """The class behind each probability, given the two or more classes that have points."""
    return settings.classifier.outputs(classes, settings.positive)
