"""Learns a `FeatureMap` from the training points: its centres, spreads and constant terms."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from explorer.model.arrays import Floats, Mask, largest
from explorer.model.features import FeatureMap, Multiple, exponents, monomials, recipe
from explorer.model.limits import Refusal
from explorer.model.sample import Sample
from explorer.model.terms import Term, can_centre, term_of

# No term may need more decimal digits of exponent than this, so that its square is a number.
_EXPONENT_LIMIT = 140
# Numbers are copied and standardised this many at a time, so that they stay in the cache.
_CACHED = 50_000


def learn_features(
    sample: Sample, terms: tuple[Term, ...], scaling: bool
) -> tuple[FeatureMap, Floats]:
    """The feature map that suits these training points, and their feature matrix.

    On axes with `one_unit` a distance means the same in every direction, so they share one
    spread, and the axes themselves are not standardised again.
    """
    coding, one_unit = sample.coding, sample.one_unit
    m, p, n = len(sample.points), len(coding.variables), len(terms)
    shares = None if sample.counts is None else sample.counts / sample.counts.sum()
    rows = np.empty((len(recipe(terms, p)[0]), m))
    axes = rows[1 : 1 + p]
    width = max(_CACHED // p, 1)
    for start in range(0, m, width):
        axes[:, start : start + width] = coding.encode(sample.points[start : start + width])
    movable = _movable(terms, p)
    centre, spread, size, fixed = _standardise_axes(axes, shares, terms, movable, scaling, one_unit)
    features = monomials(axes, terms, rows)

    term_mean, term_spread, constant = np.zeros(n), np.ones(n), np.zeros(n, bool)
    # Where they are centred, the terms of degree 1 are the standardised axes themselves.
    first = sum(sum(term) <= 1 for term in terms[: 1 + p]) if one_unit or all(movable) else 1
    batch = max(1, _CACHED // m)
    for start in range(first, n, batch):
        part = slice(start, start + batch)
        values = features[part] if scaling else features[part].copy()
        term_mean[part], term_spread[part], constant[part] = _standardise(values, shares, scaling)
    multiples: tuple[Multiple, ...] = ()
    if fixed:
        found = _multiples(terms, {i: axes.item(i, 0) for i in fixed})
        multiples = tuple(each for each in found if each.other and not constant[each.term])
        constant[[each.term for each in found]] = True
        term_mean[:first] = np.where(constant[:first], features[:first, 0], 0.0)
    if np.count_nonzero(constant):
        features[constant] = 0.0  # so that their weights never move from 0
    magnitudes = np.ones(n) if scaling else np.prod(size ** exponents(terms, p).T, axis=1)
    learnt = FeatureMap(
        coding, terms, centre, spread, term_mean, term_spread, constant, magnitudes, multiples
    )
    return learnt, features


@lru_cache(maxsize=64)
def _movable(terms: tuple[Term, ...], axes: int) -> tuple[bool, ...]:
    return tuple(can_centre(terms, i) for i in range(axes))


def _standardise_axes(
    axes: Floats,
    shares: Floats | None,
    terms: tuple[Term, ...],
    movable: tuple[bool, ...],
    scaling: bool,
    one_unit: bool,
) -> tuple[Floats, Floats, Floats, list[int]]:
    """Turn x into u, in place.

    It returns each axis's centre, spread and root-mean-square size, and which are constant.
    """
    p, m = axes.shape
    mean: list[float] = []
    deviation: list[float] = []
    fixed = []
    batch = max(1, _CACHED // m)
    for start in range(0, p, batch):
        x = axes[start : start + batch]
        means = _mean(x, shares)
        gaps = np.subtract(x, means[:, None], out=x if scaling and all(movable) else None)
        mean += means.tolist()
        deviation += np.sqrt(_mean_square(gaps, shares)).tolist()
        for i, row in enumerate(gaps, start):
            if deviation[i] > max(1e-9 * abs(mean[i]), 1e-140):
                continue
            low, high = float(row.min()), float(row.max())
            if high - low <= 1e-15 * abs(mean[i]):
                fixed.append(i)
                mean[i], deviation[i] = mean[i] + row.item(0), 0.0
                axes[i] = 0.0 if gaps is x else mean[i]
            else:  # a bound that holds where the squares underflow
                least = 1 / m if shares is None else shares.min()
                deviation[i] = max(deviation[i], (high - low) * least**0.5 / 2)
    size = list(map(math.hypot, mean, deviation))
    if one_unit:
        deviation, size = ([math.hypot(*each) / p**0.5] * p for each in (deviation, size))
    size = [value or 1.0 for value in size]
    spread = [deviation[i] or size[i] for i in range(p)]

    digits = [abs(math.log10(s)) + math.log10(s / spread[i]) * scaling for i, s in enumerate(size)]
    at_risk = max(digits) * sum(terms[-1]) > _EXPONENT_LIMIT
    if at_risk and largest(np.dot(digits, exponents(terms, p))) > _EXPONENT_LIMIT:
        raise Refusal(
            f"At degree {sum(terms[-1])} the terms of values like these leave the range of "
            "numbers. Lower the degree, or change the data's units."
        )
    if not scaling:
        return np.zeros(p), np.ones(p), np.array(size), fixed
    centre = np.where(movable, mean, 0.0)
    if not all(movable):
        axes -= centre[:, None]
    axes /= np.array(spread)[:, None]
    return centre, np.array(spread), np.array(size), fixed


def _standardise(
    values: Floats, shares: Floats | None, scaling: bool
) -> tuple[Floats, Floats, Mask]:
    """Standardise each row in place. It returns `term_mean`, `term_spread` and `constant`."""
    mean = _mean(values, shares)
    values -= mean[:, None]
    spread = np.sqrt(_mean_square(values, shares))
    constant = spread <= abs(mean) * (1e-9 if scaling else 1e-15)
    if not scaling:
        return mean * constant, np.ones(len(mean)), constant
    spread[constant] = 1.0
    values /= spread[:, None]
    return mean, spread, constant


def _mean(x: Floats, shares: Floats | None) -> Any:
    """Along the last axis. Each point has its share of the counts, or else an equal one."""
    return np.add.reduce(x, axis=-1) / x.shape[-1] if shares is None else x @ shares


def _mean_square(x: Floats, shares: Floats | None) -> Any:
    return np.vecdot(x, x) / x.shape[-1] if shares is None else np.vecdot(x * shares, x)


def _multiples(terms: tuple[Term, ...], fixed: dict[int, float]) -> list[Multiple]:
    """The terms that are a multiple of another, given the u of each axis that is constant."""
    found = []
    for j, term in enumerate(terms):
        rest = term_of(0 if i in fixed else power for i, power in enumerate(term))
        if rest != term and rest in terms:
            factor = math.prod(fixed[i] ** power for i, power in enumerate(term) if i in fixed)
            found.append(Multiple(j, terms.index(rest), factor))
    return found
