"""Generated data sets."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from explorer.document.dataset import Dataset
from explorer.document.document import Document
from explorer.document.edits import configure
from explorer.model.arrays import Floats, Integers
from explorer.model.limits import check_counts

Places = NDArray[np.complex128]
Shape = Callable[[Integers, Floats, Floats], Places]
"""From labels and two uniform numbers for each point to its place, as x₁ + i x₂."""


@dataclass(frozen=True)
class Example:
    """`blur` is the standard deviation of the noise at a noise setting of 1.

    With `one_in`, only one point in that many is of the second class.
    """

    title: str
    shape: Shape
    blur: float
    classes: int = 2
    degree: int = 1
    dimensions: int = 2
    l2: float = 0.0
    one_in: int = 0


@dataclass(frozen=True)
class Recipe:
    count: int = 200
    noise: float = 1.0
    seed: int = 1


def _around(radius: float, turn: float, labels: Integers, s: Floats, t: Floats) -> Places:
    angle = turn + 2 * np.pi * labels / (labels.max() + 1)
    return _polar(radius, angle) + _polar(0.7 * np.sqrt(s), 2 * np.pi * t)


def _rings(labels: Integers, s: Floats, t: Floats) -> Places:
    return _polar(np.where(labels, 2.9 + 0.6 * s, 0.9 + 0.7 * s), 2 * np.pi * t)


def _moons(labels: Integers, s: Floats, t: Floats) -> Places:
    upper = _polar(2.6, np.pi * t) - 1.3 - 0.6j
    return np.where(labels, -upper, upper)


def _xor(labels: Integers, s: Floats, t: Floats) -> Places:
    corner = np.where(np.arange(len(labels)) % 4 < 2, 1, -1)
    places: Places = corner * ((0.3 + 3.2 * s) + 1j * np.where(labels, -1, 1) * (0.3 + 3.2 * t))
    return places


def _spiral(labels: Integers, s: Floats, t: Floats) -> Places:
    along = np.sqrt(t)
    return _polar(0.3 + 3.7 * along, 2.2 * np.pi * along + np.pi * labels)


def _polar(radius: Floats | float, angle: Floats) -> Places:
    places: Places = radius * np.exp(1j * angle)
    return places


EXAMPLES = {
    "blobs": Example("Two blobs", partial(_around, 2.4, 3.6), 0.6),
    "overlapping": Example("Overlapping", partial(_around, 1.3, 3.6), 1.1),
    "rings": Example("Rings", _rings, 0.45, degree=2),
    "moons": Example("Moons", _moons, 0.55, degree=3, l2=0.1),
    "xor": Example("XOR", _xor, 0.45, degree=2),
    "spiral": Example("Spiral", _spiral, 0.22, degree=6, l2=0.1),
    "three": Example("Three classes", partial(_around, 2.1, np.pi / 2), 1.0, classes=3),
    "four": Example("Four classes", partial(_around, 2.5, 2.2), 1.0, classes=4),
    "one": Example("One feature", partial(_around, 1.4, np.pi), 1.1, dimensions=1),
    "rare": Example("A rare class", partial(_around, 1.1, 3.6), 1.1, one_in=10),
}


def generate(name: str, recipe: Recipe) -> Document:
    """An example, with the mode, the degree and the λ that suit it."""
    example = EXAMPLES[name]
    check_counts(recipe.count, example.classes)
    random = np.random.default_rng(recipe.seed)
    labels = np.arange(recipe.count) % example.classes
    if example.one_in:
        labels = np.where(np.arange(recipe.count) % example.one_in == 1, 1, 0)
    places = example.shape(labels, *random.random((2, recipe.count)))
    points = np.column_stack([places.real, places.imag])
    points += random.normal(0, example.blur * recipe.noise, points.shape)
    dataset = Dataset.of(
        points[:, : example.dimensions],
        labels,
        "ABCD"[: example.classes],
        ("x₁", "x₂")[: example.dimensions],
        one_unit=True,
    )
    return configure(Document.of(dataset), degree=example.degree, l2=example.l2)
