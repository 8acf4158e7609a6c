"""The data sets and settings that fits are timed on."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from explorer.model.arrays import Floats, Integers
from explorer.model.modes import ModeName

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

# shape, points, classes, mode, degree, λ
GENERATED: list[tuple[str, int, int, ModeName, int, float]] = [
    ("clouds", 100, 2, "binary", 1, 0),
    ("rings", 100, 2, "binary", 6, 1),
    ("clouds", 100, 3, "softmax", 2, 1),
    ("waves", 300, 3, "ovr", 3, 1),
    ("waves", 1_000, 2, "binary", 3, 0),
    ("rings", 1_000, 2, "binary", 10, 1),
    ("clouds", 1_000, 10, "softmax", 1, 0),
    ("clouds", 1_000, 10, "softmax", 10, 1),
    ("rings", 3_000, 5, "ovr", 2, 0),
    ("clouds", 10_000, 2, "binary", 1, 1),
    ("rings", 10_000, 2, "binary", 6, 0),
    ("waves", 10_000, 4, "softmax", 5, 1),
    ("clouds", 10_000, 10, "ovr", 4, 1),
    ("rings", 100_000, 2, "binary", 2, 0),
    ("waves", 100_000, 2, "binary", 10, 1),
    ("clouds", 100_000, 10, "softmax", 1, 1),
    ("rings", 100_000, 3, "softmax", 4, 0),
    ("clouds", 100_000, 3, "ovr", 1, 0),
    ("clouds", 1_000_000, 2, "binary", 1, 0),
    ("waves", 1_000_000, 2, "binary", 3, 1),
    ("clouds", 1_000_000, 3, "softmax", 1, 1),
]
# points, predictors, classes, mode, degree, λ
WIDE: list[tuple[int, int, int, ModeName, int, float]] = [
    (500, 5, 2, "binary", 1, 0),
    (500, 50, 2, "binary", 1, 1),
    (1_000, 8, 3, "softmax", 1, 0),
    (2_000, 20, 2, "binary", 1, 0),
    (3_000, 6, 2, "binary", 2, 1),
    (5_000, 30, 4, "softmax", 1, 1),
    (10_000, 10, 2, "binary", 1, 0),
    (10_000, 50, 2, "binary", 1, 0),
    (30_000, 12, 5, "ovr", 1, 1),
    (100_000, 5, 2, "binary", 1, 1),
    (100_000, 25, 3, "softmax", 1, 0),
    (100_000, 50, 2, "binary", 1, 0),
    (200_000, 10, 2, "binary", 2, 0),
    (1_000_000, 8, 2, "binary", 1, 0),
    (1_000_000, 50, 2, "binary", 1, 1),
]
# file, separator, header lines, the columns of x₁, x₂ and the label, mode, degree, λ
REAL: list[tuple[str, str, int, tuple[int, int, int], ModeName, int, float]] = [
    ("ex2data1.txt", ",", 0, (0, 1, 2), "binary", 1, 0),
    ("ex2data2.txt", ",", 0, (0, 1, 2), "binary", 6, 1),
    ("Social_Network_Ads.csv", ",", 1, (2, 3, 4), "binary", 2, 0),
    ("iris_R_rownames.csv", ",", 1, (3, 4, 5), "softmax", 1, 1),
    ("penguins.csv", ",", 1, (2, 3, 0), "ovr", 2, 1),
    ("winequality-red.csv", ";", 1, (10, 1, 11), "softmax", 3, 1),
]


@dataclass(frozen=True)
class Case:
    source: str
    points: Floats
    labels: Integers
    mode: ModeName
    degree: int
    l2: float

    @property
    def name(self) -> str:
        return (
            f"{self.source} m={len(self.labels):,} p={self.points.shape[1]} "
            f"K={self.labels.max() + 1} {self.mode} d={self.degree} λ={self.l2:g}"
        )

    @property
    def problems(self) -> list[Any]:
        """The labels of each model that a peer has to fit."""
        if self.mode == "ovr":
            return [self.labels == k for k in range(self.labels.max() + 1)]
        return [self.labels]


def generate(shape: str, count: int, classes: int, seed: int = 0) -> tuple[Floats, Integers]:
    """Classes that overlap, so that the cost has a least value for every solver to reach."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(classes, size=count)
    noise = rng.normal(size=(count, 2))
    if shape == "clouds":
        points = 1.2 * _direction(2 * np.pi * labels / classes + 0.5) + noise
    elif shape == "rings":
        points = (1.0 + labels[:, None]) * _direction(rng.uniform(0, 2 * np.pi, count))
        points += 0.45 * noise
    else:
        across = rng.uniform(-3, 3, count)
        points = np.c_[across, np.sin(1.5 * across) + labels] + 0.45 * noise
    return points * [3, 40] + [10, -500], labels


def generate_table(
    count: int, predictors: int, classes: int, seed: int = 0
) -> tuple[Floats, Integers]:
    """Correlated columns in mixed units, some skewed and some yes/no, and unequal classes."""
    rng = np.random.default_rng(seed)
    causes = rng.normal(size=(count, 3)) @ rng.normal(size=(3, predictors))
    x = 0.6 * causes + rng.normal(size=(count, predictors))
    x[:, 1::4] = np.exp(x[:, 1::4] / 2)
    x[:, 3::5] = x[:, 3::5] > 1
    weights = rng.normal(size=(predictors, classes)) * 1.3 / predictors**0.5
    scores = (x - x.mean(axis=0)) / x.std(axis=0) @ weights + rng.normal(size=classes) / 2
    labels = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    return x * 10 ** rng.uniform(-1, 3, predictors), labels


def cases() -> Iterator[Case]:
    for shape, count, classes, mode, degree, l2 in GENERATED:
        yield Case(shape, *generate(shape, count, classes), mode, degree, l2)
    for file, separator, header, columns, mode, degree, l2 in REAL if REAL_DATA.is_dir() else []:
        lines = (REAL_DATA / file).read_text(encoding="utf-8").splitlines()[header:]
        table = np.array(list(csv.reader(lines, delimiter=separator)))[:, columns]
        table = table[(table != "NA").all(axis=1)]
        labels = np.unique(table[:, 2], return_inverse=True)[1]
        yield Case(file.split(".")[0], table[:, :2].astype(float), labels, mode, degree, l2)
    for count, predictors, classes, mode, degree, l2 in WIDE:
        yield Case("table", *generate_table(count, predictors, classes), mode, degree, l2)


def drawn_cases(seed: int, count: int = 20) -> Iterator[Case]:
    """Cases that nothing was tuned on. High degrees get a λ, so that they have an optimum."""
    rng = np.random.default_rng(seed)
    for k in range(count):
        points = int(100 * 10 ** (4 * (k + rng.random()) / count))
        shape = str(rng.choice(["clouds", "rings", "waves"]))
        classes = int(rng.choice([2, 2, 2, 3, 4, 6, 9] if points < 200_000 else [2, 3]))
        several: ModeName = "ovr" if rng.random() < 0.4 else "softmax"
        degree = int(rng.integers(1, 11 if points * classes < 100_000 else 5))
        l2 = 0.0 if degree < 4 and rng.random() < 0.6 else float(rng.choice([0.1, 1, 5]))
        data = generate(shape, points, classes, seed)
        yield Case(shape, *data, "binary" if classes == 2 else several, degree, l2)
    for k in range(count // 2):
        points = int(500 * 2000 ** (2 * (k + rng.random()) / count))
        classes = int(rng.choice([2, 2, 2, 3, 5] if points < 200_000 else [2]))
        data = generate_table(points, int(rng.integers(5, 51)), classes, seed)
        l2 = float(rng.choice([0, 0, 1]))
        yield Case("table", *data, "binary" if classes == 2 else "softmax", 1, l2)


def _direction(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])
