"""Separation in the cases that Newton's method leaves in doubt.

Those are badly conditioned: beside an outlier's tenth power, all the other points look alike, and
a direction that harms them seems to leave them be. But separation depends neither on the basis of
the polynomials nor on the length of a point's features. So the question is put afresh, in
coordinates that suit the contested points, those that are not far ahead of every rival class.
"""

import numpy as np

from explorer.model.arrays import Floats, Integers
from explorer.model.features import exponents, monomials
from explorer.model.nonnegative import nonnegative_fit
from explorer.model.objective import Objective
from explorer.model.pausing import pause
from explorer.model.terms import Term, can_centre

SMALL_CHANGE = 0.4
"""Newton's step raises a margin by about 1 while it pushes that point away, else by far less."""

_CONTESTED = 10.0
_TIED = 1e-11
_SAMPLE = 2_000
_BLOCK = 8_000
# With more weights than this the search takes too long.
_MOST_WEIGHTS = 400


class Whitened:
    """Features of length 1 that spread the `contested` points evenly over all directions.

    thinnest  how little they spread in some direction; 0 if a polynomial is 0 at all of them
    """

    def __init__(self, contested: Floats, terms: tuple[Term, ...]) -> None:
        self._terms = terms
        movable = [can_centre(terms, i) for i in range(contested.shape[1])]
        self._centre = np.median(contested, axis=0) * movable
        gaps = abs(contested - self._centre).T
        self._spread = np.array([2 * np.median(gap[gap > 0]) if gap.any() else 1.0 for gap in gaps])
        self._basis = np.eye(len(terms))
        _, values, vectors = np.linalg.svd(np.linalg.qr(self(contested).T, mode="r"))
        values = np.r_[values, np.zeros(len(terms) - len(values))] / (values[0] or 1.0)
        self.thinnest = float(values[-1])
        self._basis = vectors / np.where(values < _TIED, 1e-4, values)[:, None]

    def __call__(self, points: Floats) -> Floats:
        """(n, m). Each point's terms are divided by its reach to the degree, so none overflows."""
        axes = ((points - self._centre) / self._spread).T
        reach = np.maximum(abs(axes).max(axis=0), 1.0)
        degrees = exponents(self._terms, len(axes)).sum(axis=0)
        shrink = reach ** -np.arange(degrees[-1] + 1.0)[:, None]
        features = self._basis @ (
            monomials(axes / reach, self._terms) * shrink[degrees[-1] - degrees]
        )
        unit: Floats = features / np.maximum(np.linalg.norm(features, axis=0), 1e-300)
        return unit


def contested_points(objective: Objective, theta: Floats) -> Integers:
    """The columns of a sample of them."""
    least = _rival_margins(objective, theta).min(axis=0)
    contested = np.flatnonzero(least <= max(_CONTESTED, least.min()))
    return contested[:: len(contested) // _SAMPLE + 1]


def step_is_free(
    objective: Objective, points: Floats, terms: tuple[Term, ...], theta: Floats, step: Floats
) -> bool:
    """Where only some points split off, Newton's step from θ itself tends to a free direction.

    That can be believed unless the contested points merely look alike.
    """
    change = objective.margins(step)
    if not (change.max() > SMALL_CHANGE and change.min() > -1e-9 * change.max()):
        return False
    contested = contested_points(objective, theta)
    sizes = np.linalg.svd(objective.features[:, contested], compute_uv=False)
    return bool(sizes[-1] > 1e-5 * sizes[0] or Whitened(points[contested], terms).thinnest < _TIED)


def has_free_direction(
    objective: Objective, points: Floats, terms: tuple[Term, ...], theta: Floats
) -> bool:
    """For softmax or one binary model, given where Newton's method got to."""
    if theta.size > _MOST_WEIGHTS:
        return False
    whitened = Whitened(points[contested_points(objective, theta)], terms)
    # The contested margins come first, in an order that has nothing to do with the data's.
    margins = _rival_margins(objective, theta)
    urgency = np.maximum(margins.ravel(), 3.0) + np.arange(margins.size) * 0.618034 % 1
    return _search(objective, points, whitened, _least(urgency, 3 * theta.size))


def _rival_margins(objective: Objective, theta: Floats) -> Floats:
    """The margins, with infinity in softmax where a point would be compared with its own class."""
    margins = objective.margins(theta)
    if objective.loss.coupled:
        margins[objective.targets] = np.inf
    return margins


def _search(objective: Objective, points: Floats, whitened: Whitened, active: Integers) -> bool:
    """Project the direction that most raises the margins' sum onto those that lower none.

    Something is left of it exactly when a free direction exists. The projection is what remains
    of a least-squares fit with no negative multiplier. It starts with the `active` margins, and
    keeps those that bind. It takes in others only when its answer lowers them.
    """
    (rows, n), m = objective.shape, objective.columns
    coupled, targets = objective.loss.coupled, objective.targets
    parts = [slice(start, start + _BLOCK) for start in range(0, m, _BLOCK)]
    gain = np.zeros((rows, n))
    for part in parts:
        pause()
        gain += ((rows if coupled else 2) * targets[:, part] - 1.0) @ whitened(points[part]).T

    gain /= max(float(np.linalg.norm(gain)), 1.0)
    multipliers = np.empty(0)

    for _ in range(50):
        rival, point = np.divmod(active, m)
        y = targets[:, point]
        signs = 1.0 * y - (np.arange(rows)[:, None] == rival) if coupled else 2.0 * y - 1.0
        normals = (signs[:, None] * whitened(points[point])).reshape(gain.size, -1)
        # A slight price on the multipliers, or huge ones would make use of rounding errors.
        price = np.full(len(active), 1e-6)
        multipliers = nonnegative_fit(
            np.vstack([normals, price]), np.r_[-gain.ravel(), 0.0], multipliers
        )
        direction = gain + (normals @ multipliers).reshape(rows, n)
        if (left := np.linalg.norm(direction)) < 1e-8:
            break
        direction /= left
        margins = np.empty((rows, m))
        for part in parts:
            pause()
            z = direction @ whitened(points[part])
            margins[:, part] = objective.loss.margins(z, targets[:, part])
        if margins.min() > -1e-6:
            return bool(margins.max() > 1e-4)
        active, multipliers = active[multipliers > 0], multipliers[multipliers > 0]
        broken = _least(margins.ravel(), gain.size)
        broken = np.setdiff1d(broken[margins.ravel()[broken] <= -1e-6], active)
        if not len(broken):
            break
        active = np.concatenate([active, broken])
    return False


def _least(values: Floats, count: int) -> Integers:
    """The places of that many of the lowest values, or of a few hundred."""
    count = min(max(count, 300), len(values))
    return np.argpartition(values, count - 1)[:count]
