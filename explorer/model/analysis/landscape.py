"""J over a plane of weights, in the coordinates that are optimised."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.objective import Objective
from explorer.model.recording import Recording
from explorer.model.speed import tuned

SAMPLE = 2000
_COARSE, _FINE = 13, 45
_PATH_POINTS = 300


@dataclass(frozen=True, eq=False)
class Plane:
    """The weights origin + a · directions[0] + b · directions[1]."""

    origin: Floats
    directions: Floats

    def theta(self, a: float, b: float) -> Floats:
        theta: Floats = self.origin + a * self.directions[0] + b * self.directions[1]
        return theta

    def project(self, thetas: Floats) -> Floats:
        """The places (k, 2) in the plane that are nearest to weights (k, rows, n)."""
        inverse = np.linalg.pinv(self.directions.reshape(2, -1))
        places: Floats = (thetas - self.origin).reshape(len(thetas), -1) @ inverse
        return places


@dataclass(frozen=True, eq=False)
class Landscape:
    """`costs` is (len(b), len(a)). While `sampled`, it comes from only some of the points."""

    plane: Plane
    a: Floats
    b: Floats
    costs: Floats
    sampled: bool


def path_of(run: Recording) -> tuple[Floats, Floats]:
    """Steps (k,) and weights (k, rows, n) along a run: every early step, and fewer later."""
    history = run.history
    spaced = np.geomspace(1, len(history.steps), _PATH_POINTS).round().astype(int) - 1
    chosen = sorted(set(spaced.tolist()))
    steps = np.array([history.steps[i] for i in chosen], dtype=float)
    return steps, np.array([history.thetas[i] for i in chosen])


def plane_of_two(anchor: Floats, first: int, second: int) -> Plane:
    """Two weights, by their flat indices, vary. The others keep their values in `anchor`."""
    directions = np.zeros((2, anchor.size))
    directions[[0, 1], [first, second]] = 1.0
    shaped = directions.reshape(2, *anchor.shape)
    return Plane(np.where(shaped.any(axis=0), 0.0, anchor), shaped)


def plane_of_path(path: Floats) -> tuple[Plane, float]:
    """The plane through a path's end that best holds it, and the share of its spread held."""
    offsets = (path - path[-1]).reshape(len(path), -1)
    offsets = offsets / (abs(offsets).max() or 1.0)
    padding = np.zeros((2, offsets.shape[1]))
    _, sizes, axes = np.linalg.svd(np.concatenate([offsets, padding]), full_matrices=False)
    axes = axes[:2] * np.where(axes[:2] @ offsets.sum(axis=0) > 0, -1, 1)[:, None]
    share = float((sizes[:2] ** 2).sum() / (sizes**2).sum()) if sizes[0] else 1.0
    return Plane(path[-1], axes.reshape(2, *path.shape[1:])), share


def plane_of_steepness(objective: Objective, best: Floats) -> tuple[Plane, float]:
    """For a binary model: the mean score, against the scores' spread along the best weights.

    Also gives that spread at the best weights themselves.
    """
    intercept = np.zeros_like(best)
    intercept[0, 0] = 1.0
    scores = best @ objective.features
    mean = np.average(scores[0], weights=objective.weights)
    spread = float(np.average((scores[0] - mean) ** 2, weights=objective.weights) ** 0.5)
    along = (best - mean * intercept) / spread if spread > 1e-9 else np.roll(intercept, 1)
    return Plane(np.zeros_like(best), np.array([intercept, along])), spread


def survey(
    objective: Objective, plane: Plane, bounds: tuple[float, float, float, float]
) -> Iterator[Landscape | None]:
    """Ever better landscapes, with None in between so that the work can be interrupted."""
    rough = objective
    if objective.columns > SAMPLE:
        rows = np.random.default_rng(0).choice(objective.columns, SAMPLE, replace=False)
        rough = tuned(objective.batch(rows))
    passes = [(rough, _COARSE), (rough, _FINE)] + [(objective, _FINE)] * (rough is not objective)
    for cost_of, cells in passes:
        a, b = np.linspace(*bounds[:2], cells), np.linspace(*bounds[2:], cells)
        costs = yield from _costs_over(cost_of, plane, a, b)
        costs = np.nan_to_num(costs, nan=1e300, posinf=1e300)
        yield Landscape(plane, a, b, costs, sampled=cost_of is not objective)


def _costs_over(
    objective: Objective, plane: Plane, a: Floats, b: Floats
) -> Generator[None, None, Floats]:
    """J, (len(b), len(a)). Scores are linear in θ, so three sets of them give all the others."""
    basis = np.array([plane.origin, *plane.directions])
    mixtures = np.array([(1.0, across, up) for up in b for across in a])
    costs = np.zeros(len(mixtures))
    for block in objective.blocks():
        scores = (basis @ block.features).reshape(3, -1)
        for k, mixture in enumerate(mixtures):
            with np.errstate(all="ignore"):
                z = mixture.dot(scores).reshape(block.targets.shape)
                costs[k] += block.cost(z) * (block.total_weight / objective.total_weight)
            yield None
    with np.errstate(all="ignore"):
        for penalty in objective.penalties:
            costs += [penalty.at(theta)[0] for theta in np.tensordot(mixtures, basis, 1)]
    return costs.reshape(len(b), len(a))
