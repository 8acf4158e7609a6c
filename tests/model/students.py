"""Descents as students write them, with and without a slip, on generated data.

`python -m tests.model.students 200` prints how often `explorer.check` names each slip.
"""

import sys
from collections import Counter

import numpy as np

import explorer

CAUSES = [
    "sum_not_mean",
    "wrong_sign",
    "penalised_intercept",
    "penalty_not_divided",
    "no_sigmoid",
    "flipped_sigmoid",
    "rounded_predictions",
    "one_at_a_time",
    "intercept_not_updated",
    "other_alpha",
]
PRINTS = {
    "exact": lambda thetas: thetas,
    "print": lambda thetas: "\n".join(map(str, thetas)),
    "4 decimals": lambda thetas: [np.round(theta, 4).tolist() for theta in thetas],
    "3 decimals": lambda thetas: "\n".join(" ".join(f"{w:.3f}" for w in t) for t in thetas),
    "float32": lambda thetas: thetas,
}


@np.errstate(all="ignore")
def descend(points, y, alpha, steps=20, slip=None, l2=0.0, start=None, dtype=np.float64):
    x = np.column_stack([np.ones(len(y)), points]).astype(dtype)
    y, (m, n) = y.astype(dtype), x.shape
    theta = np.zeros(n, dtype) if start is None else np.array(start, dtype)

    def gradient(theta):
        z = x @ theta * (-1 if slip == "flipped_sigmoid" else 1)
        h = z if slip == "no_sigmoid" else 1 / (1 + np.exp(-z))
        if slip == "rounded_predictions":
            h = (h >= 0.5).astype(dtype)
        penalty = l2 * theta / (1 if slip == "penalty_not_divided" else m)
        if slip != "penalised_intercept":
            penalty[0] = 0
        slope = x.T @ (h - y) / m + penalty
        return slope * {"sum_not_mean": m, "wrong_sign": -1, "other_alpha": 0.37}.get(slip, 1)

    thetas = [theta.copy()]
    for _ in range(steps):
        if slip == "one_at_a_time":
            for j in range(n):
                theta[j] -= alpha * gradient(theta)[j]
        else:
            first = int(slip == "intercept_not_updated")
            theta[first:] -= alpha * gradient(theta)[first:]
        thetas.append(theta.copy())
    return thetas


def exercise(seed, boldness=(0.05, 1.5)):
    """Points, labels, λ, a start, and an α that is so many times 1/L."""
    random = np.random.default_rng(seed)
    m, p = int(random.integers(8, 200)), int(random.integers(1, 5))
    unit = random.normal(size=(m, p))
    y = (unit @ random.normal(size=p) * 2 + random.logistic(0.7, size=m) > 0).astype(int)
    y[:2] = 0, 1
    scale = random.choice([1, 1, 3, 20])
    points = scale * (unit + random.choice([0, 1, 3]))
    x = np.column_stack([np.ones(m), points])
    safe = 4 / np.linalg.eigvalsh(x.T @ x / m)[-1]
    alpha = float(f"{safe * np.exp(random.uniform(*np.log(boldness))):.1g}")
    start = random.normal(size=p + 1) / scale if seed % 2 else None
    return points, y, alpha, float(random.choice([0, 0, 1, 10])), start


def checked(seed, slip, form, every=1, numbered=False, **how):
    points, y, alpha, l2, start = exercise(seed, **how)
    l2 = l2 or 3.0 * ("penal" in (slip or ""))
    dtype = np.float32 if form == "float32" else np.float64
    thetas = PRINTS[form](descend(points, y, alpha, 20 * every, slip, l2, start, dtype)[::every])
    if numbered:
        lines = thetas.split("\n") if isinstance(thetas, str) else thetas
        lines = [line if isinstance(line, str) else list(line) for line in lines]
        thetas = "\n".join(f"iter {k * every}: {line}" for k, line in enumerate(lines))
    return explorer.check(points, y, thetas, alpha=alpha, l2=l2)


if __name__ == "__main__":
    WILD = {"boldness": (2, 1000)}
    TRIALS = {slip: {"slip": slip} for slip in CAUSES} | {
        "right": {},
        "right, α too large": WILD,
        "right, every 10th": {"every": 10},
        "right, every 10th, numbered": {"every": 10, "numbered": True},
        "right, α too large, every 10th": {"every": 10, **WILD},
        "right, α too large, every 10th, numbered": {"every": 10, "numbered": True, **WILD},
    }
    for title, trial in TRIALS.items():
        for form in PRINTS:
            how = {"slip": None, "form": form} | trial
            found = Counter(checked(seed, **how).cause for seed in range(int(sys.argv[1])))
            print(f"{title:42}{form:12}{dict(found.most_common())}")
