"""Points and settings, made ready for an optimiser."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.guess import poor_guess, within_span
from explorer.model.hypothesis import REST, Hypothesis
from explorer.model.limits import Refusal
from explorer.model.losses import CrossEntropy, LogLoss, Loss, SquaredError
from explorer.model.objective import Objective
from explorer.model.scaling import learn_features
from explorer.model.settings import Settings
from explorer.model.split import held_out_mask

Start = Floats | Hypothesis | None
"""Where a run begins: this θ, carrying on from this hypothesis, or as the settings say."""


@dataclass(frozen=True, eq=False)
class Sample:
    """Points (m, 1) or (m, 2), with a class index and a lasting number for each."""

    points: Floats
    labels: Integers
    numbers: Integers
    one_unit: bool = False


class Problem:
    """
    classes    the classes that have points
    outputs    the class behind each probability, as in `Hypothesis`
    truth      (m,), each point's index in `outputs`
    targets    (rows, m), True where a point belongs to the class of that row of θ
    held_out   (m,), the points that neither the scaling nor the optimiser sees
    objective  J on the training points
    test       the unpenalised cost of the held-out points, if there are any
    """

    def __init__(self, sample: Sample, settings: Settings) -> None:
        self.sample, self.settings = sample, settings
        points, labels = sample.points, sample.labels
        # Searching bytes stops at the first match, where counting would read every label.
        labels = labels.astype(np.uint8, copy=False)
        present = labels.tobytes()
        self.classes = tuple(k for k in range(int(labels.max(initial=0)) + 1) if k in present)
        if len(self.classes) < 2:
            raise Refusal("A boundary needs points in at least two classes.")
        self.outputs = outputs_of(self.classes, settings)
        self.truth: Integers = labels
        if self.outputs != tuple(range(len(self.classes))):
            lookup = np.zeros(self.classes[-1] + 1, dtype=np.uint8)
            for index, label in enumerate(self.outputs):
                if label != REST:
                    lookup[label] = index
            self.truth = lookup.take(labels)
        rows = np.arange(int(settings.mode == "binary"), len(self.outputs), dtype=np.uint8)
        self.targets: Mask = self.truth == rows[:, None]

        self.held_out: Mask = np.zeros(len(labels), dtype=bool)
        if settings.held_out:
            self.held_out = held_out_mask(labels, sample.numbers, settings.held_out, settings.seed)
        split = settings.held_out and self.held_out.any()
        self.training: Mask | slice = ~self.held_out if split else slice(None)
        self.features, matrix = learn_features(
            points[self.training],
            settings.terms(points.shape[1]),
            settings.scaling,
            sample.one_unit,
        )
        self.loss = _loss(settings)
        self.objective = self._objective(matrix, self.training, settings.l2)
        self.test: Objective | None = None
        if split:
            matrix = self.features.matrix(points[self.held_out])
            self.test = self._objective(matrix, self.held_out, 0.0)

    def with_settings(self, **changes: object) -> "Problem":
        return Problem(self.sample, replace(self.settings, **changes))  # type: ignore[arg-type]

    def hypothesis(self, theta: Floats, threshold: float | None = None) -> Hypothesis:
        settings = self.settings
        return Hypothesis(
            self.features, theta, settings.mode, self.outputs, threshold or settings.threshold
        )

    def scores(self, theta: Floats) -> Floats:
        """The scores (rows, m) of every point, held out or not."""
        if self.test is None:
            return theta @ self.objective.features
        scores = np.empty(self.targets.shape)
        scores[:, self.training] = theta @ self.objective.features
        scores[:, self.held_out] = theta @ self.test.features
        return scores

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
            and (start.mode, start.outputs) == (self.settings.mode, self.outputs)
            and set(start.features.terms) <= set(self.features.terms)
        )

    def _guess(self) -> Floats:
        theta = poor_guess(
            self.sample.points[self.training],
            self.objective.targets,
            self.features,
            self.sample.one_unit,
            self.settings.mode == "softmax",
            self.settings.seed,
        )
        return within_span(theta, self.objective.gram)

    def _objective(self, matrix: Floats, rows: Mask | slice, l2: float) -> Objective:
        targets = np.ascontiguousarray(self.targets[:, rows])
        return Objective(self.loss, matrix, targets, l2, self.features.magnitudes, self.features)


def outputs_of(classes: tuple[int, ...], settings: Settings) -> tuple[int, ...]:
    """The class behind each probability, given the two or more classes that have points."""
    if settings.mode != "binary":
        return classes
    positive = classes[-1]
    if settings.positive is not None and settings.positive in classes:
        positive = settings.positive
    others = [label for label in classes if label != positive]
    return (others[0] if len(others) == 1 else REST, positive)


def _loss(settings: Settings) -> Loss:
    if settings.mode == "softmax":
        return CrossEntropy()
    return SquaredError() if settings.squared_error else LogLoss()
