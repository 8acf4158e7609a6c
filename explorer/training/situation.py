"""What is on show at one moment, and the figures that follow from it. `goals.py` names them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from explorer.document.dataset import Dataset
from explorer.document.document import Option
from explorer.model.analysis import metrics
from explorer.model.analysis.least_squares import least_squares
from explorer.model.analysis.odds import likelihood
from explorer.model.analysis.summary import Summary, summarise
from explorer.model.analysis.validation import model_of, try_model
from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.limits import Refusal
from explorer.model.losses import sigmoid
from explorer.model.notation import output_names
from explorer.model.pausing import Pause, never, pausing
from explorer.model.recording import Recording
from explorer.model.settings import Settings
from explorer.training.frame import Frame

T = TypeVar("T")
_SUMMARIES: WeakKeyDictionary[Recording, Summary | str] = WeakKeyDictionary()


class Meaningless(Exception):
    """A figure does not exist here: no point is chosen, say, or none is held out."""


@dataclass(frozen=True, eq=False)
class Situation:
    """
    given  the points that the step began with
    place  the probe or the selected point, and `row` the row of that point
    pause  is called often by a figure that takes long
    """

    frame: Frame
    given: Dataset
    options: Mapping[str, Option]
    place: Floats | None = None
    row: int | None = None
    pause: Pause = never

    @property
    def settings(self) -> Settings:
        return self.frame.problem.settings

    @property
    def edited(self) -> bool:
        now, given = self.frame.dataset, self.given
        pairs = (now.points, given.points), (now.labels, given.labels)
        return not all(a is b or np.array_equal(a, b) for a, b in pairs)

    @property
    def names(self) -> list[str]:
        return output_names(self.frame.hypothesis.outputs, self.frame.dataset.class_names)

    @property
    def focus(self) -> int:
        """The row of θ that the views show."""
        row = self.options.get("class_in_focus")
        return max(0, min(row, len(self.frame.scores) - 1)) if isinstance(row, int) else 0

    @property
    def output(self) -> int:
        """That row's class, among the outputs."""
        return self.focus + self.frame.hypothesis.mode.two_sided

    # At the place.

    def coordinate(self, axis: int) -> float:
        if self.place is None or axis >= len(self.place):
            raise Meaningless
        return float(self.place[axis])

    @property
    def scores(self) -> Floats:
        """(rows, 1)."""
        return self.frame.hypothesis.scores(needed(self.place)[None])

    @property
    def probability(self) -> float:
        chances = self.frame.hypothesis.probabilities(self.scores)
        return float(chances[1, 0] if self.frame.hypothesis.mode.two_sided else chances.max())

    @property
    def log_odds(self) -> float:
        return float(self.frame.hypothesis.mode.log_odds(self.scores, self.focus)[0])

    # Of all the points.

    @property
    def costs(self) -> Floats:
        return self.frame.problem.loss.costs(self.frame.scores, self.frame.problem.targets)

    @property
    def log_likelihood(self) -> float:
        return likelihood(self.frame.problem, self.frame.hypothesis.theta).log

    @property
    def line_wrong(self) -> int:
        if not self.settings.classifier.two_sided:
            raise Meaningless
        return self.frame.problem.objective.m - least_squares(self.frame.problem).right

    @property
    def summary(self) -> Summary:
        run = self.frame.run
        if run not in _SUMMARIES:
            _SUMMARIES[run] = summarise(run, self.pause)
        if isinstance(found := _SUMMARIES[run], str):
            raise Meaningless
        return found

    @property
    def validation_cost(self) -> float:
        problem = self.frame.problem
        try:
            with pausing(self.pause):
                model = model_of(self.settings)
                return try_model(problem.design.trained, model, problem.objective.m).validation
        except Refusal as refusal:
            raise Meaningless from refusal

    # Of the points that the view of quality counts.

    @cached_property
    def confusion(self) -> Integers:
        frame, (rows, counts) = self.frame, self._scored
        truth = frame.problem.truth[rows]
        return metrics.confusion_matrix(truth, frame.predicted[rows], len(self.names), counts)

    def cell(self, true: bool, said: bool) -> int:
        """How many points are, or are not, of the class in focus, and are said to be, or not."""
        own = np.arange(len(self.names)) == self.output
        return int(self.confusion[own == true][:, own == said].sum())

    @property
    def ranking(self) -> metrics.Ranking:
        frame, (rows, counts) = self.frame, self._scored
        odds = frame.hypothesis.mode.log_odds(frame.scores[:, rows], self.focus)
        return metrics.Ranking(odds, frame.problem.truth[rows] == self.output, counts)

    @property
    def brier(self) -> float:
        frame, (rows, counts) = self.frame, self._scored
        h = sigmoid(frame.hypothesis.mode.log_odds(frame.scores[:, rows], self.focus))
        return metrics.calibration(h, frame.problem.truth[rows] == self.output, counts).brier

    @property
    def _scored(self) -> tuple[Mask | slice, Integers | None]:
        held_out = self.options.get("quality.points") != "training"
        return metrics.scored_points(self.frame.problem, held_out)


def needed(value: T | None) -> T:
    if value is None:
        raise Meaningless
    return value
