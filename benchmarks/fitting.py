"""`explorer.fit` against the fastest of scikit-learn, statsmodels and glum.

Both sides start from the raw points, and run on one thread. The peers map features with
scikit-learn's transformers. Each of their Newton and quasi-Newton solvers is tried, at the loosest
tolerance that brings it within 10⁻⁶ of the least cost; one that never gets there does not count.
Times are the best of several, in processor time.

    python -m benchmarks.fitting [WORD ...]   only the cases whose names hold every word
    python -m benchmarks.fitting --drawn 7    other sizes and shapes, drawn with that seed
    python -m benchmarks.fitting --within 1e-12   peers must come about as close as we do
"""

import argparse
import csv
import math
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from threadpoolctl import threadpool_limits

from explorer import fit
from explorer.model.arrays import Floats, Integers
from explorer.model.modes import ModeName

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
SAME_COST = 1e-6
LARGE = 10_000
TOLERANCES = (1e-2, 1e-3, 3e-4, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-10)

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


def _mapped(case: Case) -> Any:
    x = StandardScaler().fit_transform(case.points)
    if case.degree == 1:
        return x
    x = PolynomialFeatures(case.degree, include_bias=False).fit_transform(x)
    return StandardScaler(copy=False).fit_transform(x)


def _scikit_learn(solver: str, x: Any, y: Any, l2: float, tolerance: float, limit: int) -> Any:
    model = LogisticRegression(
        C=1 / l2 if l2 else np.inf, solver=solver, tol=tolerance, max_iter=limit
    ).fit(x, y)
    return np.column_stack([model.intercept_, model.coef_])


def _statsmodels(x: Any, y: Any, l2: float, tolerance: float, limit: int) -> Any:
    several = y.max() > 1
    model = (sm.MNLogit if several else sm.Logit)(
        y, np.column_stack([np.ones(len(x)), x]), check_rank=False, hasconst=True
    )
    # Its tolerance is on the last step taken, which is about the root of the error left.
    weights = model.fit(disp=0, tol=tolerance**0.5, maxiter=limit, skip_hessian=True).params.T
    return np.vstack([0 * weights[0], weights]) if several else weights[None]


def _glum(x: Any, y: Any, l2: float, tolerance: float, limit: int) -> Any:
    model = GeneralizedLinearRegressor(
        family="binomial", alpha=l2 / len(x), l1_ratio=0, gradient_tol=tolerance, max_iter=limit
    ).fit(x, y)
    return np.r_[model.intercept_, model.coef_][None]


def _solvers(case: Case) -> dict[str, Callable[..., Any]]:
    """Logit and MNLogit in statsmodels have no L2 penalty, and glum has no softmax."""
    solvers: dict[str, Callable[..., Any]] = {
        f"scikit-learn {solver}": partial(_scikit_learn, solver)
        for solver in ("newton-cholesky", "lbfgs", "newton-cg")
    }
    if not case.l2:
        solvers["statsmodels"] = _statsmodels
    if case.mode != "softmax":
        solvers["glum"] = _glum
    return solvers


def _cost(case: Case, x: Any, models: list[Any]) -> float:
    total = 0.0
    for y, weights in zip(case.problems, models, strict=True):
        z = x @ weights[:, 1:].T + weights[:, 0]
        if len(weights) == 1:
            total += np.logaddexp(0, np.where(y, -z[:, 0], z[:, 0])).sum()
        else:
            total += (logsumexp(z, axis=1) - z[np.arange(len(y)), y]).sum()
        total += case.l2 / 2 * (weights[:, 1:] ** 2).sum()
    return total / len(x)


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    began = time.process_time()
    answer = work()
    return time.process_time() - began, answer


def contenders(case: Case, least: float, within: float) -> dict[str, Callable[[], Any]]:
    """The peers' fits that reach the least cost, and are not far slower than the best of them."""
    x = _mapped(case)

    def peer(solver: Callable[..., Any], tolerance: float, mapped: Any = None) -> list[Any]:
        mapped = _mapped(case) if mapped is None else mapped
        return [solver(mapped, y, case.l2, tolerance, 2000) for y in case.problems]

    found: dict[str, tuple[float, Callable[[], Any]]] = {}
    patience = math.inf
    for name, solver in _solvers(case).items():
        for tolerance in TOLERANCES:
            try:
                seconds, models = _timed(partial(peer, solver, tolerance, x))
            except (np.linalg.LinAlgError, ValueError):
                break
            cost = _cost(case, x, models)
            assert not cost < least - SAME_COST, f"{name} found a lower cost on {case.name}"
            if cost < least + within:
                found[name] = seconds, partial(peer, solver, tolerance)
                patience = min(patience, 1.5 * seconds + 0.02)
                break
            if seconds > patience:
                break
    return {name: work for name, (seconds, work) in found.items() if seconds <= patience}


def race(case: Case, within: float) -> float | None:
    """Print one case's line, and return how many times as fast as the best peer we are."""
    ours = partial(fit, case.points, case.labels, mode=case.mode, degree=case.degree, l2=case.l2)
    if (result := ours()).outcome == "separable":
        print(f"{case.name:52} has no least cost")
        return None
    peers = contenders(case, result.cost, within)
    best = dict.fromkeys(["ours", *peers], math.inf)
    began, rounds = time.process_time(), 0
    while rounds < 3 or time.process_time() - began < 0.7:
        rounds += 1
        for name, work in {"ours": lambda: ours().theta, **peers}.items():
            best[name] = min(best[name], _timed(work)[0])
    own = best.pop("ours")
    if not best:
        print(f"{case.name:52} {own * 1e3:9.2f} ms  no peer reached this cost")
        return None
    name = min(best, key=best.__getitem__)
    print(
        f"{case.name:52} {own * 1e3:9.2f} ms {best[name] * 1e3:9.2f} ms "
        f"{best[name] / own:6.1f}×  {name}",
        flush=True,
    )
    return best[name] / own


def compare(chosen: Iterator[Case], within: float = SAME_COST) -> None:
    print(f"{'explorer.fit':52} {'ours':>12} {'best peer':>12}")
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        raced = [
            (ratio, case.name, *case.points.shape)
            for case in chosen
            if (ratio := race(case, within))
        ]
    two = [(ratio, points) for ratio, _, points, predictors in raced if predictors <= 2]
    groups = {
        "two predictors (target 5×)": [ratio for ratio, _ in two],
        f"two predictors, from {LARGE:,} points": [ratio for ratio, m in two if m >= LARGE],
        "many predictors (target 4×)": [ratio for ratio, *_, p in raced if p > 2],
    }
    for title, ratios in groups.items():
        if ratios:
            mean = math.exp(np.log(ratios).mean())
            print(f"Geometric mean of {len(ratios)} cases with {title}: {mean:.1f}×")
    if raced:
        print("Worst case: {:.1f}× (target 2×), {}".format(*min(raced)))


def main() -> None:
    compare(cases())


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("words", nargs="*")
    parser.add_argument("--drawn", type=int)
    parser.add_argument("--within", type=float, default=SAME_COST)
    asked = parser.parse_args()
    every = cases() if asked.drawn is None else drawn_cases(asked.drawn)
    compare((c for c in every if all(word in c.name for word in asked.words)), asked.within)
