"""`explorer.check`: why does my own gradient descent not work?"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from explorer.files.thetas import thetas_text
from explorer.model.checking.finding import Finding, check_descent
from explorer.model.inputs import as_sample
from explorer.model.keywords import settings_of
from explorer.model.modes import ModeName
from explorer.model.returned import logged_in
from explorer.notebook.arguments import without_ones


def check(
    points: ArrayLike,
    labels: ArrayLike,
    thetas: Any,
    alpha: float = 0.1,
    l2: float = 0.0,
    degree: int = 1,
    *,
    mode: ModeName | None = None,
    positive: Any = None,
) -> Finding:
    """Find the first step of your descent that is wrong, and name the slip.

    `points` are those that your code trains on, after any scaling. `thetas` holds θ at each step,
    with the intercept first: a list, an array, a file's name, or the text that your loop printed.
    The result has `step`, `cause` and `message`, and prints the arithmetic of both steps.
    """
    if logged_in(points):  # their code saw the numbers, and knew nothing of a logarithm
        points = np.asarray(points)
    sample, names, _ = as_sample(without_ones(points), labels)
    keywords = {"alpha": alpha, "l2": l2, "degree": degree, "mode": mode, "positive": positive}
    settings = settings_of("check", names, keywords)
    return check_descent(sample, replace(settings, descent=thetas_text(thetas)))
