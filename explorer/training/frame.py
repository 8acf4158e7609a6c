"""Everything that is true at one step: the numbers that every view shows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.document.dataset import Dataset
from explorer.document.document import Document
from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.hypothesis import Hypothesis
from explorer.model.notation import run_titles
from explorer.model.outcome import Outcome
from explorer.model.problem import Problem
from explorer.model.recording import Recording


@dataclass(frozen=True, eq=False)
class Position:
    """One run at one step. `outcome` is None unless that is the run's last."""

    run: Recording
    step: int
    cost: float
    hypothesis: Hypothesis
    outcome: Outcome | None

    @property
    def problem(self) -> Problem:
        return self.run.problem


@dataclass(frozen=True, eq=False)
class Frame(Position):
    """
    dataset    the points that the run was given; during a drag the document's may be newer
    playhead   the step of the whole race, which can be past this run's last
    scores     (rows, m), and `predicted` and `wrong` (m,), for every point
    right      how many training points are right, and `right_held_out` how many of the others
    """

    dataset: Dataset
    playhead: int
    scores: Floats
    predicted: Integers
    wrong: Mask
    right: int
    right_held_out: int
    rivals: tuple[Position, ...]

    @property
    def positions(self) -> tuple[Position, ...]:
        return (self, *self.rivals)

    @cached_property
    def titles(self) -> list[str]:
        """A name for each of the `positions`."""
        if self.run.title:
            return [each.run.title for each in self.positions]
        names = self.dataset.class_names
        return run_titles(
            [each.problem.settings for each in self.positions],
            [names[each.hypothesis.outputs[-1]] for each in self.positions],
        )


def make_frame(
    document: Document, runs: Sequence[Recording], playhead: int, theta: Floats | None = None
) -> Frame:
    """The frame of the document's run and its rivals'. A `theta` stands in for the recorded one."""
    threshold = document.settings.threshold
    here, *rivals = (_position(run, playhead, threshold) for run in runs)
    problem = here.problem
    with np.errstate(all="ignore"):
        if theta is not None:
            cost = problem.objective(theta)[0]
            here = Position(here.run, playhead, cost, problem.hypothesis(theta, threshold), None)
        scores = problem.scores(here.hypothesis.theta)
        predicted = here.hypothesis.decide(scores)
    wrong = predicted != problem.truth
    wrong_trained, wrong_held_out = problem.count(wrong)
    return Frame(
        **vars(here),
        dataset=document.dataset,
        playhead=playhead,
        scores=scores,
        predicted=predicted,
        wrong=wrong,
        right=problem.objective.m - wrong_trained,
        right_held_out=problem.test.m - wrong_held_out if problem.test else 0,
        rivals=tuple(rivals),
    )


def frame_is_cheap(runs: Sequence[Recording], playhead: int) -> bool:
    """Whether it takes well under a millisecond, and so needs no thread."""
    work = 0
    for run in runs:
        rows, terms = run.problem.objective.shape
        step = min(playhead, run.steps)
        replayed = step - run.history.steps[run.history.index(step)]
        one_pass = len(run.problem.truth) * (terms + 6 * rows)
        work += (run is runs[0]) * one_pass + replayed * (3 * one_pass + 30_000)
    return work < 1_000_000


def _position(run: Recording, playhead: int, threshold: float) -> Position:
    outcome = run.outcome  # read before `steps`, which is final once there is an outcome
    step = min(playhead, run.steps)
    theta, cost = run.at(step)
    hypothesis = run.problem.hypothesis(theta, threshold)
    return Position(run, step, cost, hypothesis, outcome if step == run.steps else None)
