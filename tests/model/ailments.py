"""Generated runs whose ailment, or health, is known by construction.

A world is a way to draw labelled points. An ailment chooses a world, a size and settings that
bring it about. What else is true of a run is settled without the diagnoses: by the
world's own formula, by fresh points from it, or by a separate fit.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from explorer.model.diagnoses import diagnose
from explorer.model.problem import Problem, Sample
from explorer.model.run import Run
from explorer.model.settings import Settings

OPTIMISERS = ["gd", "cg", "bfgs", "lbfgs", "newton"]
# Descent's own limit would make a run last seconds.
GD_STEPS = 2500


@dataclass
class World:
    """`draw(count)` gives points and labels. `degree` is the lowest that can follow the classes."""

    draw: Callable
    classes: int = 2
    degree: int = 1


@dataclass
class Case:
    cause: str | None
    world: World
    sample: Sample
    settings: Settings
    start: object = None

    def train(self):
        return Run(Problem(self.sample, self.settings), self.start).train()


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def between(rng, low, high):
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def ring(radius, turns):
    return np.c_[radius * np.cos(2 * np.pi * turns), radius * np.sin(2 * np.pi * turns)]


def blobs(rng, classes=None, gap=None, shares=None):
    """Gaussian classes with one covariance, for which degree 1 is exactly right."""
    classes = classes or pick(rng, [2, 2, 3, 4])
    centres = ring(gap or rng.uniform(0.6, 1.2), rng.random() + np.arange(classes) / classes)
    shear = np.array([[1, rng.uniform(-0.6, 0.6)], [0, 1]])

    def draw(count):
        labels = rng.choice(classes, count, p=shares) if shares else np.arange(count) % classes
        return (centres[labels] + rng.normal(size=(count, 2))) @ shear, labels

    return World(draw, classes)


def coin_flips(rng, score, degree, dimensions=2):
    """Labels drawn from the logistic model itself, on a Gaussian or a uniform cloud."""
    uniform = rng.random() < 0.5

    def draw(count):
        shape = (count, dimensions)
        points = rng.uniform(-1.8, 1.8, shape) if uniform else rng.normal(size=shape)
        return points, 1 * (rng.logistic(size=count) < score(*points.T))

    return World(draw, 2, degree)


def straight(rng):
    if rng.random() < 0.6:
        return blobs(rng)
    a, b = ring(rng.uniform(1, 2.5), rng.random())[0]
    if rng.random() < 0.5:
        return coin_flips(rng, lambda x: np.hypot(a, b) * x + 0.3, 1, dimensions=1)
    return coin_flips(rng, lambda x, y: a * x + b * y - 0.3, 1)


def curved(rng):
    k = rng.uniform(1.5, 2.5)
    return pick(
        rng,
        [
            coin_flips(rng, lambda x, y: k * (x * x + y * y - 1.7), 2),
            coin_flips(rng, lambda x, y: 1.5 * k * x * y, 2),
            coin_flips(rng, lambda x, y: k * (y - 1.2 * x * x + 1), 2),
            coin_flips(rng, lambda x: 1.3 * k * (x * x - 0.8), 2, dimensions=1),
        ],
    )


def in_units(rng, world, awkward=False):
    """The same world, measured in other units."""
    if awkward:
        scale = np.array([between(rng, 30, 3e4), between(rng, 0.01, 10)])
        shift = scale * rng.uniform(3, 10, 2)
    else:
        scale = np.array([between(rng, 1e-3, 1e4) for _ in range(2)])
        shift = scale * rng.normal(0, 5, 2)

    def draw(count):
        points, labels = world.draw(count)
        return points * scale[: points.shape[1]] + shift[: points.shape[1]], labels

    return replace(world, draw=draw)


def make(rng, cause, world, count, units=True, **choices):
    world = in_units(rng, world) if units else world
    points, labels = world.draw(int(count))
    modes = ["binary", "binary", "softmax", "ovr"] if world.classes == 2 else ["softmax", "ovr"]
    usual = {"mode": pick(rng, modes), "optimizer": pick(rng, OPTIMISERS), "degree": world.degree}
    settings = Settings(**usual | choices)
    if settings.optimizer == "gd" and settings.steps is None:
        settings = replace(settings, steps=GD_STEPS)
    return Case(cause, world, Sample(points, labels, np.arange(1, len(labels) + 1)), settings)


def with_alpha(case, times_safe):
    alpha = times_safe * Problem(case.sample, case.settings).objective.safe_alpha
    return replace(case, settings=replace(case.settings, alpha=alpha))


def healthy(rng, straight=straight, curved=curved):
    world = pick(rng, [straight, straight, curved])(rng)
    count = between(rng, 60 if world.degree == 1 else 200, 1500) * world.classes / 2
    case = make(rng, None, world, count, l2=pick(rng, [0, 0, 0.1, 1]))
    twist = pick(rng, ["none", "none", "held", "alpha", "raw", "continued", "threshold", "spare"])
    if twist == "held":
        return make(rng, None, world, 1.5 * count, held_out=0.3)
    if twist == "alpha":
        return with_alpha(make(rng, None, world, count, optimizer="gd"), rng.uniform(0.4, 1.8))
    if twist == "raw":
        return make(rng, None, world, count, units=False, scaling=False)
    if twist == "threshold":
        return make(rng, None, world, count, threshold=rng.uniform(0.3, 0.7))
    if twist == "spare":
        return make(rng, None, world, count + 500, degree=world.degree + 1, l2=1.0)
    if twist == "continued":
        every = case.sample
        fewer = Sample(every.points[:-1], every.labels[:-1], every.numbers[:-1])
        before = Run(Problem(fewer, replace(case.settings, optimizer="newton"))).train()
        case.start = before.problem.hypothesis(before.at(before.steps)[0])
    return case


def separable(rng):
    count = between(rng, 4, 300)
    if rng.random() < 0.6:
        world = blobs(rng, gap=rng.uniform(7, 12))
        return make(rng, "separable", world, count + world.classes)
    near = blobs(rng, classes=3)

    def draw(count):
        points, labels = near.draw(count)
        return points + np.outer(labels == 2, [15, 4]), labels

    return make(rng, "separable", World(draw, 3), count + 60, mode="softmax")


def alpha_too_large(rng, straight=straight):
    case = make(rng, "alpha_too_large", straight(rng), between(rng, 60, 600), optimizer="gd")
    case.settings = replace(case.settings, steps=400, l2=pick(rng, [0, 0, 1]))
    return with_alpha(case, between(rng, 15, 1000))


def alpha_too_small(rng, straight=straight):
    steps = pick(rng, [100, 400, 1000, GD_STEPS])
    count = between(rng, 60, 600)
    case = make(rng, "alpha_too_small", straight(rng), count, optimizer="gd", steps=steps)
    return with_alpha(case, between(rng, 1e-6, 5e-4))


def unscaled(rng, straight=straight, curved=curved):
    world = in_units(rng, pick(rng, [straight, straight, curved])(rng), awkward=True)
    choices = {"optimizer": "gd", "scaling": False, "steps": pick(rng, [400, 1000, GD_STEPS])}
    return make(rng, "unscaled", world, between(rng, 150, 600), units=False, **choices)


def slow(rng):
    """The classes differ only across a narrow strip, which scaling each axis cannot widen."""
    width, slant = between(rng, 0.004, 0.015), pick(rng, [-1, 1])

    def draw(count):
        along, across = rng.normal(size=(2, count))
        labels = 1 * (rng.logistic(size=count) < 2 * across)
        return np.c_[along, slant * along + width * across], labels

    steps = pick(rng, [200, 1000, GD_STEPS])
    return make(rng, "slow", World(draw), between(rng, 80, 600), optimizer="gd", steps=steps)


def underfit(rng, curved=curved):
    choices = {"l2": pick(rng, [0, 0, 1]), "held_out": pick(rng, [0, 0, 0.2]), "degree": 1}
    return make(rng, "underfit", curved(rng), between(rng, 120, 1500), **choices)


def overfit(rng, noisy=lambda rng: blobs(rng, pick(rng, [2, 2, 3]), rng.uniform(0.4, 0.9))):
    degree = pick(rng, [5, 6, 7, 8])
    count = (degree + 1) * (degree + 2) / 2 * rng.uniform(1.5, 3)
    choices = {"optimizer": pick(rng, ["bfgs", "newton"]), "l2": pick(rng, [0, 0, 1e-4])}
    return make(rng, "overfit", noisy(rng), count, degree=degree, **choices)


def imbalance(rng):
    share = between(rng, 0.02, 0.08)
    shares = pick(rng, [[1 - share, share], [share, 1 - share]])
    world = blobs(rng, 2, rng.uniform(0.25, 0.5), shares)
    return make(rng, "imbalance", world, between(rng, 25, 80) / share, mode="binary")


def undetermined(rng):
    kind = pick(rng, ["line", "constant", "two values", "few"])
    plain = blobs(rng, 2)
    if kind == "few":
        return make(rng, "undetermined", plain, rng.integers(4, 10), degree=pick(rng, [3, 4, 6]))

    def draw(count):
        x = plain.draw(count)[0][:, 0]
        labels = 1 * (rng.logistic(size=count) < x)
        other = {
            "line": 3 - 2 * x,
            "constant": 0 * x + 7,
            "two values": rng.integers(2, size=count),
        }
        return np.c_[x, other[kind]], labels

    degree = 2 if kind == "two values" else 1
    return make(rng, "undetermined", World(draw), between(rng, 100, 600), degree=degree)


SICK = [
    separable,
    alpha_too_large,
    alpha_too_small,
    unscaled,
    slow,
    underfit,
    overfit,
    imbalance,
    undetermined,
]
MAKERS = SICK + [healthy] * 6


def cases(seed, rounds, makers=MAKERS):
    return [
        maker(np.random.default_rng([seed, turn, place]))
        for turn in range(rounds)
        for place, maker in enumerate(makers)
    ]


def is_true(code, case, run):
    """Whether a code other than the built-in cause also holds. On a healthy run none counts."""
    if case.cause is None:
        return False
    problem, (theta, cost) = run.problem, run.at(run.steps)
    if code in ("separable", "slow"):
        best = Run(problem.with_settings(optimizer="newton", steps=None)).train()
        if code == "separable":
            return best.outcome == "separable"
        blameless = case.settings.alpha is None and case.settings.scaling
        return blameless and cost - best.at(best.steps)[1] > 0.005
    if code == "undetermined":
        return np.linalg.matrix_rank(problem.objective.features) < theta.shape[1]
    if code == "overfit":
        fresh = case.world.draw(2000)
        trained = case.sample.points[problem.training], case.sample.labels[problem.training]
        hypothesis = problem.hypothesis(theta)
        return _cost(hypothesis, *fresh) > _cost(hypothesis, *trained) + 0.1
    return code == "underfit" and case.settings.degree < case.world.degree


def _cost(hypothesis, points, labels):
    given = hypothesis.probabilities(hypothesis.scores(points))[labels, np.arange(len(labels))]
    return -np.log(np.maximum(given, 1e-3)).mean()


def cured(run, fix):
    """The run that follows a click on the fix, begun where the window would begin it."""
    restarts = not fix.carry_on and {"optimizer", "scaling"} & fix.changes.keys()
    shown = None if restarts else run.problem.hypothesis(run.at(run.steps)[0])
    return Run(run.problem.with_settings(**fix.changes), shown).train()


def tally(cases):
    """Counts by (what, code). A healthy run counts under the code None."""
    counts = Counter()
    for case in cases:
        run = case.train()
        found = diagnose(run)
        codes = {diagnosis.code for diagnosis in found}
        untrue = [code for code in codes - {case.cause} if not is_true(code, case, run)]
        counts["runs", case.cause] += 1
        counts["named", case.cause] += case.cause in codes
        counts["alarmed", case.cause] += bool(untrue)
        counts.update(("untrue", code) for code in untrue)
        for diagnosis in found:
            after = {later.code for later in diagnose(cured(run, diagnosis.fix))}
            counts["fixes", diagnosis.code] += 1
            counts["cured", diagnosis.code] += diagnosis.code not in after
            counts["new", diagnosis.code] += bool(after - codes)
            too_long = len(diagnosis.message) > 80 or len(diagnosis.fix.title) > 24
            counts["too long", diagnosis.code] += too_long
    return counts


def total(counts, what):
    return sum(count for (kind, _), count in counts.items() if kind == what)
