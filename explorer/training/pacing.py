"""How fast a run is played: slowly where its picture changes, and fast where it does not.

Progress is measured in log(step + 5), which gives single steps room at first, and thousands the
same room at the end.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.geometry.slice import Slice
from explorer.model.arrays import Floats
from explorer.model.recording import Recording
from explorer.training.glide import theta_at

_EASE = 5.0
# A unit of progress takes this long if the whole picture changes in it, and never less than that.
_SECONDS_FOR_ALL, _LEAST_SECONDS = 4.2, 0.25
# A run that never settles is played twice as fast for each second after this one.
_PATIENCE_SECONDS = 7.0
_MOST_CHANGE_A_SECOND = 0.6
_LOOK_AHEAD = 0.025
_PROBES, _GOLDEN = 377, (5**0.5 - 1) / 2


class _Stretch(NamedTuple):
    """The picture's `change` over a short stretch, in the main run.

    `rate` is the runs' mean change for a unit of progress. It holds from `start` to `middle`.
    """

    start: float = 0.0
    middle: float = 0.0
    change: float = 0.0
    rate: float = 0.0


class Pacer:
    """For one playing of some runs."""

    def __init__(self) -> None:
        self._played, self._ahead = 0.0, _Stretch()
        self._probes: dict[Recording, Floats] = {}
        self._slice: Slice | None = None
        self._available, self._waited, self._last_wait = 0, 0.0, 0.0

    def advance(
        self,
        runs: Sequence[Recording],
        position: float,
        seconds: float,
        last: int,
        haste: float = 1.0,
        shown: Slice | None = None,
    ) -> float:
        """The position that much later, up to the `last` step. `haste` never makes it jump."""
        if position >= last:
            return position
        if shown != self._slice:
            self._slice, self._probes = shown, {}
        self._played += haste * seconds
        seconds *= 2 ** min(max(self._played - _PATIENCE_SECONDS, 0), 10)
        if not self._ahead.start <= position < self._ahead.middle:
            progress = max(_LOOK_AHEAD, haste * seconds / _LEAST_SECONDS)
            self._ahead = self._look_ahead(runs, position, min(_further(position, progress), last))
        # With the root, a fast sweep eases into a slow drift, and the drift is still seen.
        duration = max(_SECONDS_FOR_ALL * math.sqrt(self._ahead.rate), _LEAST_SECONDS)
        there = min(_further(position, haste * seconds / duration), last)

        # Where θ passes near 0 the boundary whips round, so check the move itself.
        allowed, change = _MOST_CHANGE_A_SECOND * seconds, self._ahead.change
        for _ in range(3):
            if change > allowed:
                change = self._change(runs[0], position, there)
            if change <= allowed:
                break
            there = position + (there - position) * max(0.9 * allowed / change, 0.1)
        return there

    def reach(self, position: float, seconds: float, available: int) -> float:
        """How far to go while steps are still being computed, so as never to stand waiting."""
        self._waited += seconds
        if available != self._available:
            self._available, self._last_wait, self._waited = available, self._waited, 0.0
        wait = 2 * max(self._last_wait, self._waited, 0.01)
        return position + max(available - position, 0) * min(seconds / wait, 1)

    def _look_ahead(self, runs: Sequence[Recording], here: float, there: float) -> _Stretch:
        changes = [self._change(run, here, there) for run in runs]
        rate = sum(changes) / len(runs) / math.log1p((there - here) / (here + _EASE))
        return _Stretch(here, (here + there) / 2, changes[0], rate)

    def _change(self, run: Recording, here: float, there: float) -> float:
        """The share of the picture that changes: by the boundary's sweep, or in its shading."""
        if here >= run.steps:
            return 0.0
        if run not in self._probes:
            self._probes[run] = _probes(run, self._slice)
        hypothesis = run.problem.hypothesis(run.start)
        with np.errstate(all="ignore"):
            scores = np.stack(
                [theta_at(run, step) @ self._probes[run] for step in (here, there)], 1
            )
            chances = hypothesis.probabilities(scores)
        winners = chances.argmax(axis=0)
        swept = np.count_nonzero(winners[0] != winners[1])
        shaded = float(abs(chances[:, 0] - chances[:, 1]).sum()) / 2
        return float(swept + np.nan_to_num(shaded)) / (2 * _PROBES)


def film(
    runs: Sequence[Recording], interval: float, most: int, shown: Slice | None = None
) -> list[float]:
    """The positions, that many seconds apart, at which finished runs are seen when played.

    If there would be more than `most`, they are played faster.
    """
    pacer, last, positions = Pacer(), max(run.steps for run in runs), [0.0]
    while positions[-1] < last:
        positions.append(pacer.advance(runs, positions[-1], interval, last, shown=shown))
    times = np.linspace(0, len(positions) - 1, min(most, len(positions)))
    spaced: list[float] = np.interp(times, range(len(positions)), positions).tolist()
    return spaced


def timeline_share(step: float, total: int) -> float:
    """Where a step lies on the timeline, from 0 to 1."""
    return math.log1p(step / _EASE) / math.log1p(total / _EASE) if total > 0 else 0.0


def timeline_step(share: float, total: int) -> int:
    return round(_EASE * math.expm1(share * math.log1p(total / _EASE)))


def _further(position: float, progress: float) -> float:
    return position + (position + _EASE) * math.expm1(min(progress, 30))


def _probes(run: Recording, shown: Slice | None) -> Floats:
    """The features of places all over the rectangle that holds the points, on that slice."""
    points = run.problem.sample.points
    some = points[:: len(points) // 2000 + 1]
    shown = shown or Slice.through(some, predictors=run.problem.sample.predictors)
    low, size = some[:, shown.axes].min(axis=0), np.ptp(some[:, shown.axes], axis=0)
    # Each place has its own x₁, or an upright boundary would cross a whole column at once.
    across = (np.arange(_PROBES) + 0.5) / _PROBES
    shares = np.column_stack([across, np.arange(_PROBES) * _GOLDEN % 1])
    with np.errstate(all="ignore"):
        return run.problem.features.matrix(shown.points_at(low + shares * size))
