"""A poor first guess at θ, so that descent has somewhere to go.

From θ = 0 the first step already points almost the right way, and there is little left to watch.
"""

import numpy as np

from explorer.model.arrays import Floats, Mask
from explorer.model.design import Design
from explorer.model.scaling import learn_features
from explorer.model.settings import Settings

_TURN_DEGREES, _LENGTH = 110.0, 4.0
_ONE_AXIS_LENGTH = 2.5


def poor_guess(design: Design, targets: Mask, settings: Settings) -> Floats:
    """θ (rows, n) for straight boundaries that are plainly wrong. Higher terms are 0."""
    sample, features, seed = design.trained, design.features, settings.seed
    straight = tuple(
        term
        for term, constant in zip(features.terms, features.constant, strict=True)
        if sum(term) == 0 or (sum(term) == 1 and not constant)
    )
    if len(straight) == 1:
        return np.zeros((len(targets), len(features.terms)))
    scaled, x = features, design.matrix
    if not (settings.scaling and straight == features.terms):
        scaled, x = learn_features(sample, straight, scaling=True)
    u = x[1:]  # centred, as every axis is where all terms are straight

    counted = targets if sample.counts is None else targets * sample.counts
    downhill = counted @ u.T / sample.count()  # −∇J(0) on the axes
    if not abs(downhill).max() > 1e-12:  # the classes have one centre, so any direction will do
        downhill[:, 0] = np.cos(2 * np.pi * np.arange(len(targets)) / len(targets))
    downhill /= np.linalg.norm(downhill, axis=1).max()
    if settings.classifier.competing:  # it is the differences between the rows that count
        downhill /= 2

    if len(u) > 1:
        slopes, middle = _LENGTH * downhill @ _rotation(seed, len(u)).T, np.zeros(len(u))
    else:
        # A line cannot turn on one axis, so the boundary begins at one end of the points.
        slopes = _ONE_AXIS_LENGTH * downhill
        middle = np.array([_far_end(u[0], targets, seed)])
    return scaled.convert(np.column_stack([-slopes @ middle, slopes]), features)


def within_span(theta: Floats, gram: Floats) -> Floats:
    """θ without any part that changes no point's score, given XXᵀ/m.

    Descent would never remove such a part, and so would end at another θ than it does from 0.
    """
    sizes = np.sqrt(np.diag(gram))
    sizes[sizes == 0] = 1.0
    spreads, directions = np.linalg.eigh(gram / np.outer(sizes, sizes))
    idle = np.linalg.qr(directions[:, spreads < 1e-13] / sizes[:, None])[0]
    kept: Floats = theta - theta @ idle @ idle.T
    return kept


def _rotation(seed: int, p: int) -> Floats:
    """(p, p). It turns each pair of axes in its own plane, and so shrinks an odd last one."""
    degrees = _TURN_DEGREES
    if seed:
        random = np.random.default_rng(seed)
        degrees = random.choice([-1, 1]) * random.uniform(80, 140)
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.kron(np.eye(p), [[cos, -sin], [sin, cos]])[:p, :p].astype(float)


def _far_end(u: Floats, targets: Mask, seed: int) -> float:
    """Near the end of the axis that is further from the last class's edge. Odd seeds swap ends."""
    ends = np.quantile(u, [0.01, 0.99])
    edge = (u[targets[-1]].mean() + u[~targets[-1]].mean()) / 2
    return float(ends[(abs(ends - edge).argmax() + seed) % 2])
