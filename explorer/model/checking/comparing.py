"""A rule's steps beside somebody's own, each taken from their θ so that errors do not add up."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.checking.rules import DOUBLE, SINGLE, Exercise, Rule
from explorer.model.checking.trace import Trace

_BLOCK = 200_000  # scores at a time
_OVERFLOWING = 1e30  # near a float32's end
_STRIDES = (4, 16, 64)


@dataclass(frozen=True, eq=False)
class Comparison:
    """For each of the `pairs` (k, 2) of the trace's rows, where the rule leads from the first."""

    rule: Rule
    trace: Trace
    pairs: Integers
    expected: Floats
    allowed: Floats

    @cached_property
    def misses(self) -> Floats:
        misses: Floats = abs(self.trace.thetas[self.pairs[:, 1]] - self.expected)
        return misses

    @cached_property
    def differs(self) -> Mask:
        """Nothing is held against a step that overflows when it is done rightly."""
        in_range = (abs(self.expected) + self.allowed < _OVERFLOWING).all(axis=1)
        return np.asarray(in_range & ~(self.misses <= self.allowed).all(axis=1))

    @property
    def fits(self) -> bool:
        return not self.differs.any()

    @property
    def vague(self) -> Mask:
        """Where standing still would have passed as well, and their θ is not plainly the rule's."""
        moves = abs(self.expected - self.trace.thetas[self.pairs[:, 0]])
        near = self.misses.max(axis=1) < moves.max(axis=1) / 20
        return np.asarray(~(near | (moves > self.allowed).any(axis=1)))

    @property
    def distance(self) -> float:
        """The mean logarithm of the misses, in units of the rounding."""
        rows = self.pairs[:, 1]
        rounding = self.trace.errors[rows] + noise_of(self.trace) * abs(self.trace.thetas[rows])
        ratios = np.nan_to_num(self.misses / (rounding + 1e-300), nan=1e30, posinf=1e30)
        return float(np.log1p(ratios).mean())


def noise_of(trace: Trace) -> float:
    return SINGLE if trace.single else DOUBLE


def stacked(on: Exercise, thetas: Floats) -> Floats:
    """(rows, k, n), from (k, weights)."""
    return thetas.reshape(-1, *on.shape).swapaxes(0, 1)


def flattened(thetas: Floats) -> Floats:
    return thetas.swapaxes(0, 1).reshape(thetas.shape[1], -1)


def compare(
    on: Exercise, rule: Rule, trace: Trace, pairs: Integers, exact: bool = False
) -> Comparison:
    """With `exact`, each step begins at the very numbers that were printed."""
    starts, ends = pairs.T
    gaps = trace.steps[ends] - trace.steps[starts]
    expected, allowed = trace.thetas[starts], trace.errors[starts] * (not exact)
    for gap in np.unique(gaps):
        alike = np.flatnonzero(gaps == gap)
        for k in np.array_split(alike, min(len(alike), len(alike) * on.y.size // _BLOCK + 1)):
            theta, error = stacked(on, expected[k]), stacked(on, allowed[k])
            expected[k], allowed[k] = map(
                flattened, rule.follow(on, theta, error, noise_of(trace), gap)
            )
    rounding = np.where(np.isfinite(trace.thetas[ends]), trace.errors[ends], 0.0)
    return Comparison(rule, trace, pairs, expected, allowed + rounding)


def fitting(on: Exercise, rule: Rule, trace: Trace, pairs: Integers) -> Comparison | None:
    """The comparison, if the rule fits every pair. Most rules fail on the first."""
    if compare(on, rule, trace, pairs[:1]).fits and (found := compare(on, rule, trace, pairs)).fits:
        return found
    return None


def neighbours(first: int, last: int, stride: int = 1) -> Integers:
    rows = np.arange(first, last + 1, stride)
    return np.column_stack([rows[:-1], rows[1:]])


def strides(trace: Trace, first: int, last: int) -> Integers:
    """Pairs that are further apart. A slip that hides in one step's rounding adds up over them."""
    pairs = np.concatenate([neighbours(first, last, stride) for stride in _STRIDES])
    pairs = pairs[np.diff(trace.steps[pairs]).ravel() <= 4 * _STRIDES[-1]]
    return np.take(pairs, np.argsort(pairs[:, 1], kind="stable"), axis=0)


def with_fitted_alpha(on: Exercise, right: Comparison) -> Comparison | None:
    """The right rule with the roundest α that reproduces the steps, by least squares."""
    trace, pairs = right.trace, right.pairs[:12]

    alpha = right.rule.alpha
    for _ in range(5):
        here, near = (compare(on, Rule(alpha * k), trace, pairs) for k in (1, 1.0001))
        change = (near.expected - here.expected) / (0.0001 * alpha) / here.allowed
        wanted = (trace.thetas[pairs[:, 1]] - here.expected) / here.allowed
        correction = float(np.nansum(change * wanted) / np.nansum(change**2))
        alpha = max(alpha + correction, alpha / 100)
        if not 0 < alpha < np.inf:
            return None
        if abs(correction) < 1e-9 * alpha:
            break
    for rounded in dict.fromkeys(float(f"{alpha:.{digits}g}") for digits in (1, 2, 3, 5, 17)):
        rule = Rule(rounded, "other_alpha")
        if found := fitting(on, rule, trace, right.pairs):
            return found
    return None


def spacings(on: Exercise, rule: Rule, trace: Trace, most: int) -> list[Trace]:
    """The trace as it would be if only every k-th θ was printed, for each likely k.

    The first gap may be shorter, as after `if i % k == 0`, and so may the last.
    """
    pairs = neighbours(0, min(len(trace.steps) - 1, 4))
    theta, goals = stacked(on, trace.thetas[pairs[:, 0]]), trace.thetas[pairs[:, 1]]
    rounding = trace.errors[pairs].sum(axis=1) + 10 * noise_of(trace) * abs(goals)
    misses, hops, before = [], [], flattened(theta)
    steady = rule.alpha * on.loss.curvature_bound * on.steepest < 1
    for k in range(1, most + 1):
        theta = rule.step(on, theta, np.zeros_like(theta), 0.0).theta
        after = flattened(theta)
        misses.append(np.linalg.norm(after - goals, axis=1))
        hops.append(np.linalg.norm(after - before, axis=1))
        before = after
        patient = k < (8 if steady else 128) or k & (k - 1)  # it looks back at each power of two
        if not patient and not (np.min(misses[k // 2 :], 0) < np.min(misses[: k // 2], 0)).any():
            break
    near = np.array(misses) <= 2 * np.linalg.norm(rounding, axis=1) + 0.02 * np.array(hops)
    votes = near.sum(axis=1)
    likely = sorted(
        (k for k in range(2, len(votes) + 1) if votes[k - 1]),
        key=lambda k: (-votes[k - 1], len(str(k).rstrip("0")), misses[k - 1].sum()),
    )
    rows = np.arange(len(trace.steps))
    return [
        replace(trace, steps=np.maximum(0, k * rows - early))
        for k in likely[:3]
        for early in (0, k - 1, 1)[: 1 if len(rows) < 3 else 3]
    ]
