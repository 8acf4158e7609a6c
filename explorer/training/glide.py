"""What is drawn between one whole step and the next. Numbers never come from here."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from explorer.document.dataset import Dataset
from explorer.model.arrays import Floats
from explorer.model.hypothesis import Hypothesis
from explorer.model.recording import Recording
from explorer.training.frame import Frame


class Pose(NamedTuple):
    """One run as it is drawn, at a step that need not be whole."""

    step: float
    hypothesis: Hypothesis


class Fading(NamedTuple):
    """An earlier model that no θ of the present one can stand for, so it fades out instead."""

    hypothesis: Hypothesis
    dataset: Dataset
    opacity: float


@dataclass(frozen=True, eq=False)
class Glide:
    """`poses` are those of the frame's run and then its rivals. At rest they are the frame's."""

    frame: Frame
    poses: tuple[Pose, ...]
    moving: bool = False
    fading: Fading | None = None

    @property
    def hypothesis(self) -> Hypothesis:
        return self.poses[0].hypothesis

    def is_like(self, other: "Glide") -> bool:
        """Whether both are one picture."""
        if (self.frame, self.moving, self.fading) != (other.frame, other.moving, other.fading):
            return False
        return all(
            ours.step == theirs.step
            and np.array_equal(ours.hypothesis.theta, theirs.hypothesis.theta)
            for ours, theirs in zip(self.poses, other.poses, strict=True)
        )

    def hypothesis_for(self, frame: Frame) -> Hypothesis:
        """What to draw with the points of a frame, which may be older than this."""
        alike = frame.dataset.dimensions == self.frame.dataset.dimensions
        alike = alike and _same_outputs(frame.hypothesis, self.hypothesis)
        return self.hypothesis if alike else frame.hypothesis


def theta_at(run: Recording, position: float) -> Floats:
    """(1 − t) θₖ + t θₖ₊₁, between the recorded steps on either side of the position."""
    history = run.history
    k = history.index(position)
    if k + 1 == len(history.steps):
        return history.thetas[k]
    t = (position - history.steps[k]) / (history.steps[k + 1] - history.steps[k])
    return (1 - t) * history.thetas[k] + t * history.thetas[k + 1]


def poses_at(frame: Frame, position: float) -> tuple[Pose, ...]:
    return tuple(
        Pose(each.step, each.hypothesis)
        if position == frame.playhead or (each.outcome and position >= each.step)
        else Pose(
            min(position, each.run.steps),
            replace(each.hypothesis, theta=theta_at(each.run, position)),
        )
        for each in frame.positions
    )


def eased(origin: Glide, target: Glide, share: float) -> Glide:
    """The picture that share of the time from one to the other. It sets off fast, then slows."""
    left = (1 - share) ** 3
    old, new = origin.frame, target.frame
    if old.dataset.axis_names != new.dataset.axis_names:
        return target
    poses, fading = list(target.poses), None
    for k, (before, after) in enumerate(zip(origin.poses, target.poses, strict=False)):
        theta = _in_terms_of(before.hypothesis, after.hypothesis)
        if theta is not None:
            same_run = old.positions[k].run is new.positions[k].run
            step = after.step + same_run * left * (before.step - after.step)
            theta = left * theta + (1 - left) * after.hypothesis.theta
            poses[k] = Pose(step, replace(after.hypothesis, theta=theta))
        elif not k:
            fading = Fading(before.hypothesis, old.dataset, 1 - share)
    return Glide(new, tuple(poses), moving=True, fading=fading)


def _in_terms_of(old: Hypothesis, new: Hypothesis) -> Floats | None:
    """The θ with which the new model draws the old one's picture, if there is one."""
    if not (_same_outputs(old, new) and new.features.includes(old.features)):
        return None
    if old.features is new.features:
        return old.theta
    with np.errstate(all="ignore"):
        theta = old.features.convert(old.theta, new.features)
    # From a far larger θ the way would be one jump at its very end.
    return theta if abs(theta).max() < 1e4 * (1 + abs(new.theta).max()) else None


def _same_outputs(first: Hypothesis, second: Hypothesis) -> bool:
    return (first.mode, first.outputs) == (second.mode, second.outputs)
