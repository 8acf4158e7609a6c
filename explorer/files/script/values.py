"""The script's settings, at its top, and its data, at its end.

Names enter the script only here, and only through `repr`, so they stay text.
"""

import textwrap
from collections.abc import Iterable

import numpy as np

from explorer.document.dataset import Dataset
from explorer.files.progress import Progress, watched
from explorer.files.wording import wrapped
from explorer.model.arrays import Floats
from explorer.model.problem import Problem
from explorer.model.run import Run
from explorer.model.terms import term_name, terms_up_to

_WIDTH = 96
# Few enough that the window never waits long for the interpreter's lock.
_ROWS_AT_ONCE = 1_000


def is_linear(problem: Problem) -> bool:
    """Whether the terms are just the variables, and each of them varies."""
    features, dimensions = problem.features, len(problem.features.centre)
    return features.terms == terms_up_to(1, dimensions) and not features.constant.any()


def is_transformed(problem: Problem) -> bool:
    """Whether θ is optimised in other units than the data's. Constant terms are shifted to 0."""
    return problem.settings.scaling or bool(problem.features.constant.any())


def lambda_names(problem: Problem) -> dict[str, str]:
    """The script's name for the λ of each penalty in use."""
    return {
        name: "LAMBDA" + f"_{name.upper()}" * (name != "l2") for name in problem.settings.lambdas
    }


def constants(dataset: Dataset, run: Run, step: int, threshold: float) -> dict[str, str]:
    """The line that sets each name, for a script that uses it."""
    problem = run.problem
    settings, features = problem.settings, problem.features
    rows = [problem.classes.index(k) for k in problem.hypothesis(run.start).row_classes]
    powers = _list(map(str, features.powers.T.tolist()), 50)
    constant = _list(map(str, np.flatnonzero(features.constant)), 30)
    coding = features.coding
    dated = [coding.predictors[variable.predictor].date for variable in coding.variables]
    axes = [
        name + ", in days since 1970-01-01" * date
        for name, date in zip(dataset.coding.names, dated, strict=True)
    ]
    values = {
        "AXES": _list(map(repr, axes)),
        "CLASSES": _list(repr(str(dataset.classes[k].name)) for k in problem.classes),
        "ROWS": f"{rows}  # the place in CLASSES for which each row of y is 1",
        "THRESHOLD": repr(float(threshold)),
        "TERMS": _list(repr(term_name(term)) for term in features.terms),
        "POWERS": f"np.array({powers})  # of each axis, in each term",
        "CONSTANT": f"{constant}  # terms that are constant, or a constant times another",
        "CENTRE": f"{_vector(features.centre)}  # learnt from the training points",
        "SPREAD": _vector(features.spread),
        "TERM_MEAN": _vector(features.term_mean),
        "TERM_SPREAD": _vector(features.term_spread),
        "SIZES": f"{_vector(features.magnitudes)}  # each term's rough size",
        **{name: repr(float(settings.lambdas[key])) for key, name in lambda_names(problem).items()},
        "BATCH": f"{run.batches.size if run.batches else 0}  # the points in a step",
        "SEED": str(settings.seed),
        "ALPHA": repr(float(run.alpha))
        + ("" if settings.alpha else "  # worked out from the points"),
        "STEPS": str(step),
    }
    return {name: f"{name} = {value}" for name, value in values.items()}


def recorded(run: Run, shown: Floats, progress: Progress) -> str:
    """The starting θ, the θ on show, and the points, each bit for bit."""
    problem = run.problem
    scaled = ", on the scaled terms" if is_transformed(problem) else ""
    parts = []
    if run.start.any():
        start_literal = _matrix(run.start)
        parts.append(f"# The θ that the run started from{scaled}.\nSTART = {start_literal}")
    parts.append(f"# The θ that Logit Explorer showed{scaled}.\nSHOWN = {_matrix(shown)}")

    design, coding = problem.design, problem.features.coding
    samples = [design.trained, *filter(None, [design.tested])]
    labels = np.concatenate([each.labels for each in samples])
    variables = coding.encode(np.concatenate([each.points for each in samples]))
    heads = [f"x1 to x{len(variables)}" if len(variables) > 1 else "x1", "the place in CLASSES"]
    columns = [
        values if variable.level is None else values.astype(int)
        for variable, values in zip(coding.variables, variables, strict=True)
    ]
    columns.append(np.searchsorted(problem.classes, labels))
    if counts := [each.counts for each in samples if each.counts is not None]:
        heads.append("its count")
        columns.append(np.concatenate(counts))
    if problem.test:
        heads.append("1 if held out")
        columns.append((np.arange(len(labels)) >= len(design.trained.labels)).astype(int))
    lines = [f"# A line for each point: {', '.join(heads)}.", 'DATA = """']
    for start in watched(range(0, len(labels), _ROWS_AT_ONCE), progress):
        cells = [map(repr, column[start : start + _ROWS_AT_ONCE].tolist()) for column in columns]
        lines.append("\n".join(map(" ".join, zip(*cells, strict=True))))
    return "\n\n".join([*parts, "\n".join([*lines, '"""'])])


def _list(items: Iterable[str], room: int = 70) -> str:
    """A list of these literals: on one line if it fits in `room`, else on as many as it needs."""
    literals = list(items)
    if len(short := "[" + ", ".join(literals) + "]") <= room:
        return short
    lines = wrapped([f"{literal}," for literal in literals], _WIDTH - 2)
    return "[\n    " + "\n    ".join(lines) + "\n]"


def _vector(values: Floats) -> str:
    return f"np.array({_list(map(repr, values.tolist()))})"


def _matrix(theta: Floats) -> str:
    rows = [_list(map(repr, row), _WIDTH - 4) + "," for row in theta.tolist()]
    return "np.array([\n" + textwrap.indent("\n".join(rows), "    ") + "\n])"
