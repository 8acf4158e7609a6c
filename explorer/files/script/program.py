"""The script's opening, its `main` and what it prints."""

import textwrap

from explorer.files.script import features, optimisers, scikit_learn
from explorer.files.script.source import fill, printed
from explorer.model.notation import MODE_TITLES, counted
from explorer.model.problem import Problem
from explorer.model.run import Run

_OPENING = '''
"""Logistic regression, as Logit Explorer showed it at step $step.

$summary
"""

import math                #? multiplies_out
import sys
import warnings            #? compared

import numpy as np
'''

_MAIN = """
def main():
    table = np.loadtxt(DATA.splitlines())
    points, labels = table[:, :$axes], table[:, $axes]
    training = table[:, -1] == 0                                                     #? held_out
    scaling = Scaling(points$training)                                               #? transformed
    X = scaling.features(points)                                                     #? transformed
    X = terms(points)                                                                #? !transformed
    y = 1.0 * (labels == POSITIVE)                                                   #? binary
    y = 1.0 * (labels[:, None] == range(len(CLASSES)))  # a column for each class    #? !binary
    X_held, y_held = X[~training], y[~training]                                      #? held_out
    X, y = X[training], y[training]                                                  #? held_out
    X[:, CONSTANT] = 0  # exactly, so that the points cannot move their weights      #? constant

    def show(title, theta):
        print_weights(title, scaling.to_data_units(theta))                           #? transformed
        print_weights(title, theta)                                                  #? !transformed
        print_score("J", cost(theta, X, y), theta, X, y)
        print_score("Held-out cost", cost(theta, X_held, y_held$lam), theta, X_held, y_held)  #? held_out

    theta = train($start, X, y)
    show("NumPy", theta)
    if agree(theta, SHOWN, X):
        print("This is the theta that Logit Explorer showed.")
    else:
        $drift
        show("Logit Explorer", SHOWN)
    compare_with_scikit_learn(X, y, show)
"""  # noqa: E501

_PRINT_WEIGHTS = """
def print_weights(title, weights):
    axes = ", ".join(f"x{i} = {name!r}" for i, name in enumerate(AXES, 1))
    print(f"\\n{title}: theta in the data's units ({axes})")
    print(f"{'term':<12}{CLASSES[POSITIVE]!r:>17}")                              #? binary
    print(f"{'term':<12}" + "".join(f" {name!r:>16}" for name in CLASSES))       #? !binary
    for term, weight in zip(TERMS, weights):                                     #? binary
        print(f"{term:<12}{weight:17.8g}")                                       #? binary
    for term, row in zip(TERMS, weights):                                        #? !binary
        print(f"{term:<12}" + "".join(f"{weight:17.8g}" for weight in row))      #? !binary
"""

_PRINT_SCORE = """
def print_score(name, value, theta, X, y):
    right = np.sum(predict(theta, X) == y)                       #? binary
    right = np.sum(predict(theta, X) == y.argmax(axis=1))        #? !binary
    print(f"{name} = {value:.10g}, with {right} of {len(y)} points right")
"""

_AGREE = '''
def agree(theta, other, X):
    """Whether two θ differ by under 1 part in 100,000, weighing each term by its size."""
    size = abs(X).mean(axis=0)
    return abs((theta - other).T * size).max() <= 1e-5 * max(1, abs(other.T * size).max())
'''

CLOSING = """\
if __name__ == "__main__":
    np.seterr(over="ignore", invalid="ignore")  # e⁻ᶻ may overflow, and g(z) is then rightly 0
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")  # for letters that a console lacks
    main()"""


def opening(run: Run, step: int) -> str:
    problem, settings = run.problem, run.problem.settings
    held_out = f", with {problem.test.m:,} more held out" if problem.test else ""
    summary = (
        f"{MODE_TITLES[settings.mode]}, degree {problem.features.degree}, scaling "
        f"{'on' if settings.scaling else 'off'}. {run.optimiser.title} takes "
        f"{counted(step, 'step')} on {counted(problem.objective.m, 'point')}{held_out}. "
        "The points are at the end of this file."
    )
    return fill(
        _OPENING,
        problem,
        step=f"{step:,}",
        summary=textwrap.fill(summary, 96),
        multiplies_out=features.multiplies_out(problem),
        compared=scikit_learn.takes_part(problem),
    )


def main(run: Run) -> str:
    problem = run.problem
    shape = "len(TERMS)" if problem.settings.mode == "binary" else "(len(TERMS), len(CLASSES))"
    return fill(
        _MAIN,
        problem,
        axes=problem.sample.points.shape[1],
        training="[training]" if problem.test else "",
        lam=", 0" if problem.settings.l2 else "",
        drift=printed(optimisers.drift(problem) + " Here is the theta that was shown.", 8),
        start="START" if run.start.any() else f"np.zeros({shape})",
    )


def reporting(problem: Problem) -> list[str]:
    return [fill(template, problem) for template in (_PRINT_WEIGHTS, _PRINT_SCORE, _AGREE)]
