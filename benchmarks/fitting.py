"""`explorer.fit` against the fastest of scikit-learn, statsmodels and glum.

Both sides start from the raw points, and run on one thread. The peers map features with
scikit-learn's transformers. Each of their Newton and quasi-Newton solvers is tried, at the loosest
tolerance that brings it within 10⁻⁶ of the least cost; one that never gets there does not count.
Times are the best of several, in processor time.

    python -m benchmarks.fitting [WORD ...]   only the cases whose names hold every word
    python -m benchmarks.fitting --drawn 7    other sizes and shapes, drawn with that seed
    python -m benchmarks.fitting --within 1e-12   peers must come about as close as we do
    python -m benchmarks.fitting --floor      a bare Newton loop, in place of `fit`, on small cases
"""

import argparse
import math
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.cases import Case, cases, drawn_cases
from benchmarks.targets import report
from explorer import fit

SAME_COST = 1e-6
LARGE = 10_000
TOLERANCES = (1e-2, 1e-3, 3e-4, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-10)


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


def bare_newton(case: Case) -> Any:
    """The least that the textbook's steps can cost: no checks, no J, no record and no last step."""
    x = np.ones((case.points.shape[1] + 1, len(case.points)))
    x[1:] = case.points.T
    x[1:] -= x[1:].mean(axis=1, keepdims=True)
    x[1:] /= x[1:].std(axis=1, keepdims=True)
    theta, ridge = np.zeros(len(x)), np.diag([0.0] + [case.l2] * (len(x) - 1))
    while True:
        h = 1 / (1 + np.exp(-theta @ x))
        gradient = x @ (h - case.labels) + ridge @ theta
        if abs(gradient).max() < 1e-8 * len(h):
            return theta
        theta -= np.linalg.solve((x * (h * (1 - h))) @ x.T + ridge, gradient)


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


def race(case: Case, within: float, floor: bool) -> float | None:
    """Print one case's line, and return how many times as fast as the best peer we are."""
    ours = partial(fit, case.points, case.labels, mode=case.mode, degree=case.degree, l2=case.l2)
    if (result := ours()).outcome == "separable":
        print(f"{case.name:52} has no least cost")
        return None
    peers = contenders(case, result.cost, within)
    timed = partial(bare_newton, case) if floor else lambda: ours().theta
    best = dict.fromkeys(["ours", *peers], math.inf)
    began, rounds = time.process_time(), 0
    while rounds < 3 or time.process_time() - began < 0.7:
        rounds += 1
        for name, work in {"ours": timed, **peers}.items():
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


def compare(chosen: Iterator[Case], within: float = SAME_COST, floor: bool = False) -> None:
    if floor:
        chosen = (
            c for c in chosen if (c.mode, c.degree) == ("binary", 1) and len(c.labels) < LARGE
        )
    print(f"{'a bare Newton loop' if floor else 'explorer.fit':52} {'ours':>12} {'best peer':>12}")
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        raced = [
            (ratio, case.name, *case.points.shape)
            for case in chosen
            if (ratio := race(case, within, floor))
        ]
    if floor:
        return
    two = [ratio for ratio, _, _, predictors in raced if predictors <= 2]
    large = [ratio for ratio, _, points, predictors in raced if predictors <= 2 and points >= LARGE]
    many = [ratio for ratio, _, _, predictors in raced if predictors > 2]
    _summarise("two predictors", two, 5)
    _summarise(f"two predictors and {LARGE:,} points or more", large, 5)
    _summarise("5 to 50 predictors", many, 4)


def _summarise(kind: str, ratios: list[float], target: int) -> None:
    if ratios:
        mean, slow = math.exp(np.log(ratios).mean()), sum(ratio < 2 for ratio in ratios)
        report(
            f"`fit` with {kind}, against the fastest peer",
            f"{mean:.1f}×; under 2× in {slow} of {len(ratios)} cases; {min(ratios):.1f}× at worst",
            f"{target}×, never under 2×",
            mean >= target and not slow,
        )


def main() -> None:
    compare(cases())


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("words", nargs="*")
    parser.add_argument("--drawn", type=int)
    parser.add_argument("--within", type=float, default=SAME_COST)
    parser.add_argument("--floor", action="store_true")
    asked = parser.parse_args()
    every = cases() if asked.drawn is None else drawn_cases(asked.drawn)
    named = (case for case in every if all(word in case.name for word in asked.words))
    compare(named, asked.within, asked.floor)
