"""Every step of a recording, with those that its history thinned out."""

import math
from collections.abc import Callable, Iterator

from explorer.model.arrays import Floats
from explorer.model.recording import Recording

MAX_REPLAYED_CELLS = 4_000_000
MAX_REPLAYED_WORK = 4_000_000_000

Step = tuple[int, float, float, Floats]
"""A step's number, J, the held-out cost and θ."""


def every_step(
    run: Recording, progress: Callable[[float], object] = lambda share: None
) -> Iterator[Step]:
    """The steps recorded so far.

    Gradient descent keeps every step up to 512, then 256 evenly spaced steps in each doubling,
    and its last. The steps between are computed again, unless their numbers would pass
    `MAX_REPLAYED_CELLS`, or steps × points × weights would pass `MAX_REPLAYED_WORK`.
    """
    last, weights, test = run.steps, run.start.size, run.problem.test
    replay = (
        last * (weights + 2) <= MAX_REPLAYED_CELLS
        and last * len(run.problem.truth) * weights <= MAX_REPLAYED_WORK
    )
    curve = run.history.curve(last)
    kept = run.history.steps[: len(curve.steps)]
    for index, step in enumerate(kept):
        progress(step / (last + 1) if replay else index / len(kept))
        theta = run.history.thetas[index]
        yield step, curve.costs[index], curve.held_out[index], theta
        if replay and step < last and kept[index + 1] > step + 1:
            between = range(step + 1, kept[index + 1])
            for here, (theta, cost) in zip(between, run.replay(step + 1), strict=False):
                progress(here / (last + 1))
                yield here, cost, test(theta)[0] if test else math.nan, theta
