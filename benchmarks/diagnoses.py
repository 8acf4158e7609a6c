"""How often the diagnoses name a run's built-in cause, raise a false alarm, and cure.

The first set has the test's generators with other seeds. The second has other worlds: skewed,
heavy-tailed and whole-number features, more classes, and the shapes of the built-in examples.

    python -m benchmarks.diagnoses [SEED]
"""

import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator

from explorer.document.examples import Recipe, generate
from explorer.model.arrays import Floats, Integers
from explorer.model.diagnoses import CHECKS
from tests.model import ailments
from tests.model.ailments import Case, World, between, make, pick

ROUNDS = 40
Drawn = tuple[Floats, Integers]


def odd_cloud(rng: Generator, classes: int = 0, strength: float = 1.2, rare: float = 0) -> World:
    """Labels from a linear softmax model, on features that are not Gaussian."""
    classes = classes or pick(rng, [2, 2, 3, 5])
    weights = strength * ailments.ring(1.0, rng.random() + np.arange(classes) / classes)
    cloud = pick(
        rng,
        [
            lambda shape: rng.exponential(size=shape) - 1,
            lambda shape: rng.standard_t(4, shape) / 1.4,
            lambda shape: (rng.integers(7, size=shape) - 3) / 2,
            lambda shape: rng.choice([-0.9, 0.9], shape) + rng.normal(0, 0.4, shape),
        ],
    )

    def draw(count: int) -> Drawn:
        points = cloud((count, 2))
        scores = points @ weights.T + rng.gumbel(size=(count, classes))
        scores[:, -1] -= rare
        return points, scores.argmax(axis=1)

    return World(draw, classes)


def example(rng: Generator, names: tuple[str, ...]) -> World:
    name, noise = pick(rng, names), rng.uniform(1.3, 1.7)

    def draw(count: int) -> Drawn:
        data = generate(name, Recipe(count, noise, int(rng.integers(2**31)))).dataset
        return data.points, data.labels

    return World(draw, 2, {"spiral": 6}.get(name, 2))


def fenced(rng: Generator) -> Case:
    """Points labelled by the side of a line that they lie on."""
    normal = ailments.ring(1.0, rng.random())[0]

    def draw(count: int) -> Drawn:
        points = rng.uniform(-1, 1, (count, 2))
        return points, 1 * (points @ normal > np.median(points @ normal))

    return make(rng, "separable", World(draw), between(rng, 3, 400), degree=pick(rng, [1, 1, 2]))


def cut_short(rng: Generator) -> Case:
    world = example(rng, ("spiral",))
    return make(rng, "slow", world, between(rng, 400, 900), optimizer="gd", steps=1000)


def rare_event(rng: Generator) -> Case:
    world = odd_cloud(rng, 2, rng.uniform(0.15, 0.35), rare=rng.uniform(2.8, 4))
    return make(rng, "imbalance", world, between(rng, 1000, 9000), mode="binary")


def on_a_curve(rng: Generator) -> Case:
    """On a circle or a parabola, one term of degree 2 is a sum of the others."""
    curve = pick(rng, [lambda t: ailments.ring(1.0, t), lambda t: np.c_[t, t * t]])

    def draw(count: int) -> Drawn:
        points = curve(rng.random(count))
        return points, 1 * (rng.logistic(size=count) < 2 * points[:, 0] - 0.5)

    return make(rng, "undetermined", World(draw), between(rng, 100, 800), degree=2)


_BENT = partial(example, names=("rings", "xor"))
OTHER_WORLDS: list[Callable[[Generator], Case]] = [
    fenced,
    partial(ailments.alpha_too_large, straight=odd_cloud),
    partial(ailments.alpha_too_small, straight=odd_cloud),
    partial(ailments.unscaled, straight=odd_cloud, curved=_BENT),
    cut_short,
    partial(ailments.underfit, curved=partial(example, names=("rings", "xor", "spiral"))),
    partial(ailments.overfit, noisy=partial(odd_cloud, classes=2, strength=0.6)),
    rare_event,
    on_a_curve,
    *[partial(ailments.healthy, straight=odd_cloud, curved=_BENT)] * 6,
]


def report(title: str, counts: Counter[Any]) -> None:
    columns = ("runs", "named", "untrue", "fixes", "cured", "new")
    print(f"\n{title}\n{'':16}" + "".join(f"{column:>8}" for column in columns))
    for code in CHECKS:
        print(f"{code:16}" + "".join(f"{counts[column, code]:8}" for column in columns))
    runs, named, alarmed = (ailments.total(counts, what) for what in ("runs", "named", "alarmed"))
    healthy = counts["runs", None]
    print(f"Causes named: {named} of {runs - healthy} ({named / (runs - healthy):.1%})")
    print(f"Runs with a false alarm: {alarmed} of {runs} ({alarmed / runs:.1%})")
    print(f"Among the healthy ones: {counts['alarmed', None]} of {healthy}")


def main() -> None:
    seed = int(sys.argv[1]) if sys.argv[1:] and sys.argv[1].isdigit() else 3
    for title, makers in ("The test's worlds", ailments.MAKERS), ("Other worlds", OTHER_WORLDS):
        report(title, ailments.tally(ailments.cases(seed, ROUNDS, makers)))


if __name__ == "__main__":
    main()
