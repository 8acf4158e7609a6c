"""The script's settings, at its top, and its data, at its end.

Names enter the script only here, and only through `repr`, so they stay text.
"""

import numpy as np

from explorer.document.dataset import Dataset
from explorer.files.progress import Progress, watched
from explorer.files.script.features import is_linear
from explorer.files.script.source import facts, list_literal, theta_literal
from explorer.model.arrays import Floats
from explorer.model.run import Run
from explorer.model.terms import term_name

# Few enough that the window never waits long for the interpreter's lock.
_ROWS_AT_ONCE = 1_000


def constants(dataset: Dataset, run: Run, step: int, threshold: float) -> str:
    problem = run.problem
    settings, features = problem.settings, problem.features
    lines = [
        f"AXES = {list_literal(repr(str(name)) for name in dataset.axis_names)}",
        f"CLASSES = {list_literal(repr(str(dataset.classes[k].name)) for k in problem.classes)}",
    ]
    if settings.mode == "binary":
        positive = problem.classes.index(problem.outputs[1])
        lines.append(f"POSITIVE = {positive}  # y is 1 for this one of CLASSES, and otherwise 0")
        lines.append(f"THRESHOLD = {float(threshold)!r}")
    lines.append(f"TERMS = {list_literal(repr(term_name(term)) for term in features.terms)}")
    if not is_linear(problem):
        powers = list_literal(
            (str(list(term[: dataset.dimensions])) for term in features.terms), 50
        )
        lines.append(f"POWERS = np.array({powers})  # of each axis, in each term")
    if features.constant.any():
        places = list_literal(map(str, np.flatnonzero(features.constant)), 30)
        lines.append(f"CONSTANT = {places}  # terms that are constant, or a constant times another")
    if settings.optimizer == "newton" and not settings.scaling:
        lines.append("# Each term's rough size. Dividing it out of H keeps H's inverse accurate.")
        lines.append(f"SIZES = {theta_literal(features.magnitudes[None])}")
    if settings.l2:
        lines.append(f"LAMBDA = {float(settings.l2)!r}")
    if run.optimiser.uses_alpha:
        note = "" if settings.alpha else "  # 1/L, with which the cost cannot rise"
        lines.append(f"ALPHA = {float(run.alpha)!r}{note}")
    lines.append(f"STEPS = {step}")
    return "\n".join(lines)


def recorded(dataset: Dataset, run: Run, shown: Floats, progress: Progress) -> str:
    """The starting θ, the θ on show, and the points, each bit for bit."""
    problem = run.problem
    scaled = ", on the scaled terms" if facts(problem)["transformed"] else ""
    parts = []
    if run.start.any():
        start_literal = theta_literal(run.start)
        parts.append(f"# The θ that the run started from{scaled}.\nSTART = {start_literal}")
    parts.append(f"# The θ that Logit Explorer showed{scaled}.\nSHOWN = {theta_literal(shown)}")

    heads = [*(f"x{i + 1}" for i in range(dataset.dimensions)), "the place in CLASSES"]
    columns = [*dataset.points.T, np.searchsorted(problem.classes, dataset.labels)]
    if problem.test:
        heads.append("1 if held out")
        columns.append(problem.held_out.view(np.uint8))
    lines = [f"# A line for each point: {', '.join(heads)}.", 'DATA = """']
    for start in watched(range(0, len(dataset), _ROWS_AT_ONCE), progress):
        cells = [map(repr, column[start : start + _ROWS_AT_ONCE].tolist()) for column in columns]
        lines.append("\n".join(map(" ".join, zip(*cells, strict=True))))
    return "\n\n".join([*parts, "\n".join([*lines, '"""'])])
