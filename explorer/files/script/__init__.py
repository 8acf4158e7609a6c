"""A Python script that repeats a fit in plain NumPy and in scikit-learn.

Its loss, penalty, objective and optimiser are the model's own source. `program` writes a `main`
that calls them, `source` gathers whatever that needs, and `values` writes the numbers.
"""

import textwrap

from explorer.document.dataset import Dataset
from explorer.files.progress import Progress, unwatched
from explorer.files.script import program, values
from explorer.files.script.source import gather
from explorer.model.numerals import counted
from explorer.model.run import Run

__all__ = ["python_script"]

_CLOSING = """\
if __name__ == "__main__":
    np.seterr(over="ignore", invalid="ignore")  # a run that diverges leaves the range of numbers
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")  # for letters that a console lacks
    main()"""


def python_script(
    dataset: Dataset,
    run: Run,
    step: int,
    threshold: float | None = None,
    progress: Progress = unwatched,
) -> str:
    """The script for that step, or for the newest if the run is not that far. Save it as UTF-8.

    `dataset` must be the one that the run was given.
    """
    outcome = run.outcome  # read before `steps`, which is final once there is an outcome
    step = max(0, min(step, run.steps))
    shown = run.at(step)[0] if step else run.start
    main = program.main(run, outcome, ended=step == run.steps)
    constants = values.constants(dataset, run, step, threshold or run.problem.settings.threshold)
    code = gather(main, program.names(run) | dict.fromkeys(constants))
    opening = [
        _summary(run, step),
        "\n".join(sorted({*code.imports, "import sys"} - {"import numpy as np"}, key=_order)),
        "import numpy as np",
        "\n".join(line for name, line in constants.items() if name in code.names),
    ]
    data = values.recorded(run, shown, progress)
    return "\n\n\n".join(["\n\n".join(opening), main, *code.definitions, data, _CLOSING]) + "\n"


def _order(statement: str) -> tuple[bool, str]:
    return statement.startswith("from"), statement


def _summary(run: Run, step: int) -> str:
    problem, settings = run.problem, run.problem.settings
    held_out = f", with {problem.test.m:,} more held out" if problem.test else ""
    summary = (
        f"{settings.classifier.title}, degree {problem.features.degree}, scaling "
        f"{'on' if settings.scaling else 'off'}. {run.optimiser.title} takes "
        f"{counted(step, 'step')} on {counted(problem.objective.m, 'point')}{held_out}. "
        "The points are at the end of this file."
    )
    title = f"Logistic regression, as Logit Explorer showed it at step {step:,}."
    return f'"""{title}\n\n{textwrap.fill(summary, 96)}\n"""'
