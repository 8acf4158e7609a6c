"""The first step that differs from a right one, and the slip that reproduces it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from explorer.model.arrays import Integers
from explorer.model.checking.comparing import (
    Comparison,
    compare,
    fitting,
    neighbours,
    spacings,
    strides,
    with_fitted_alpha,
)
from explorer.model.checking.rules import Exercise, Rule, slips
from explorer.model.checking.trace import Trace
from explorer.model.limits import Refusal

# Work is counted as steps × points × weights.
_MOST_WORK, _SEARCH_WORK = 500_000_000, 4_000_000
_WIDEST_GAP, _WIDEST_UNNUMBERED = 20_000, 1000
_ROWS_TO_NAME, _ROWS_TO_ADD_UP = 64, 1024


@dataclass(frozen=True, eq=False)
class Verdict:
    """
    right     the right rule beside their steps. Its trace is in the model's order of weights
    slips     those that reproduce their steps from the first that differs, the closest first.
              If none differs, those that the rounding would hide
    mirrored  their θ is for the other class, and so has the other sign
    unread    how many θs at the end were past the limit on work
    spaced    their θs had no step numbers, and turned out to be several steps apart
    """

    right: Comparison
    slips: tuple[Comparison, ...] = ()
    intercept_last: bool = False
    mirrored: bool = False
    spaced: bool = False
    unread: int = 0


@np.errstate(all="ignore")
def judge(on: Exercise, trace: Trace, alpha: float) -> Verdict:
    """Every innocent reading is tried before a slip is named."""
    if len(trace.steps) < 2:
        raise Refusal("There is only one θ. A step needs two: give θ before it and after it.")
    if not np.isfinite(trace.thetas[0]).all():
        raise Refusal("The first θ is not finite. Print θ from the start of the descent.")
    verdict = _judge(on, trace, Rule(alpha))
    if not (verdict.right.fits or verdict.slips) and on.shape[0] == 1:
        other = _judge(on, replace(trace, thetas=-trace.thetas), Rule(alpha))
        if other.right.fits or other.slips:
            verdict = replace(other, mirrored=True)
    return replace(verdict, slips=_hidden(on, verdict.right)) if verdict.right.fits else verdict


def _judge(on: Exercise, trace: Trace, rule: Rule) -> Verdict:
    readings = []
    for order, last in _layouts(*on.shape):
        right = _beside_the_right(on, rule, trace.reordered(order))
        readings.append(Verdict(right, intercept_last=last))
        if right.fits:
            return _counted(readings[-1], trace)
    named = (replace(each, slips=_slips(on, each.right)) for each in readings)
    best = next((each for each in named if each.slips), readings[0])
    for (order, last), reading in zip(_layouts(*on.shape), readings, strict=True):
        whole = trace.reordered(order)
        if not best.slips and not trace.single:  # the points alone may have been float32
            right = _beside_the_right(on, rule, replace(whole, single=True))
            if right.fits:
                return _counted(replace(reading, right=right), trace)
        apart = _spaced_out(on, rule, whole)
        if apart and not (best.slips and apart.distance > best.slips[0].distance + 1):
            return _counted(Verdict(apart, intercept_last=last, spaced=True), trace)
    return best


def _layouts(rows: int, n: int) -> list[tuple[Integers, bool]]:
    """Where each weight may stand in their θ, and whether the intercept is then last."""
    places = np.arange(rows * n)
    tables = [places.reshape(rows, n), places.reshape(n, rows).T][: min(rows, 2)]
    return [(np.roll(each, last, axis=1).ravel(), bool(last)) for last in (0, 1) for each in tables]


def _counted(verdict: Verdict, whole: Trace) -> Verdict:
    return replace(verdict, unread=len(whole.steps) - len(verdict.right.trace.steps))


def _beside_the_right(on: Exercise, rule: Rule, trace: Trace) -> Comparison:
    too_far = (trace.steps - trace.steps[0]) * float(on.y.size * len(on.x)) > _MOST_WORK
    too_far[1:] |= np.diff(trace.steps) > _WIDEST_GAP
    too_far[1] &= trace.steps[1] - trace.steps[0] > 1
    if too_far[1]:
        raise Refusal("The θs are too many steps apart to follow. Print the first few steps.")
    trace = trace.first(int(too_far.argmax())) if too_far.any() else trace
    last = len(trace.steps) - 1
    for end in sorted({min(4, last), min(_ROWS_TO_NAME, last), last}):  # most slips show early
        right = compare(on, rule, trace, neighbours(0, end))
        if not right.fits:
            return right
    last = min(last, _ROWS_TO_ADD_UP)
    drift = compare(on, rule, trace, strides(trace, 0, last))
    # Someone who works by hand goes on from the rounded θ, and may rightly drift.
    if drift.fits or compare(on, rule, trace, neighbours(0, last), exact=True).fits:
        return right
    return drift


def _spaced_out(on: Exercise, rule: Rule, trace: Trace) -> Comparison | None:
    if (np.diff(trace.steps) != 1).any():
        return None
    most = min(_WIDEST_UNNUMBERED, max(10, _SEARCH_WORK // (on.y.size * len(on.x))))
    for spaced in spacings(on, rule, trace, most):
        if not compare(on, rule, spaced, neighbours(0, min(2, len(trace.steps) - 1))).fits:
            continue
        right = _beside_the_right(on, rule, spaced)
        if right.fits:
            return right
        if len(trace.steps) > 3 and not right.differs[:-1].any():
            right = _beside_the_right(on, rule, spaced.first(len(trace.steps) - 1))
            if right.fits:
                return right
    return None


def _pairs_from(on: Exercise, trace: Trace, first: int, gap: int) -> Integers:
    rows = max(2, min(_ROWS_TO_NAME, _SEARCH_WORK // (on.y.size * len(on.x) * gap)))
    last = min(len(trace.steps) - 1, first + rows)
    return np.concatenate([neighbours(first, last), strides(trace, first, last)])


def _fitting_slips(
    on: Exercise, alpha: float, trace: Trace, pairs: Integers
) -> Iterator[Comparison]:
    return filter(None, (fitting(on, rule, trace, pairs) for rule in slips(on, alpha)))


def _hidden(on: Exercise, right: Comparison) -> tuple[Comparison, ...]:
    """The slips that come about as near to their steps as the right rule does."""
    gap = int(np.diff(right.trace.steps).max())
    if gap > _ROWS_TO_NAME:
        return ()
    pairs = _pairs_from(on, right.trace, 0, gap)
    right = compare(on, right.rule, right.trace, pairs)
    found = _fitting_slips(on, right.rule.alpha, right.trace, pairs)
    return tuple(slip for slip in found if slip.distance < right.distance + 0.2)


def _slips(on: Exercise, right: Comparison) -> tuple[Comparison, ...]:
    trace, pair = right.trace, right.pairs[right.differs.argmax()]
    first, gap = int(pair[0]), int(np.diff(trace.steps[pair])[0])
    pairs = np.concatenate([[pair], _pairs_from(on, trace, first, gap)])
    right = compare(on, right.rule, trace, pairs)

    def explains(slip: Comparison) -> bool:
        """An unstable rule allows nearly anything, so it must also come nearer than the right."""
        if (slip.allowed <= 2 * right.allowed).all():
            return True
        ours, theirs = (
            np.linalg.norm(each.misses[right.differs], axis=1) for each in (slip, right)
        )
        return bool((ours < 0.7 * theirs).sum() >= np.isfinite(theirs).sum() / 2 > 0)

    found = sorted(
        filter(explains, _fitting_slips(on, right.rule.alpha, trace, pairs)),
        key=lambda slip: slip.distance,
    )
    other = with_fitted_alpha(on, right)
    if other and explains(other) and not (found and found[0].distance < other.distance + 0.1):
        found.insert(0, other)
    return tuple(found)
