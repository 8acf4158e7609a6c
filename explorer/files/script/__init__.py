"""A Python script that repeats a fit in plain NumPy and in scikit-learn.

The script is a second, plainer implementation of the model, written to be read beside a textbook.
Each module here writes one part of it, with only the lines that the fit needs. In the script, as
in the textbook, X is (m, n) and θ is (n,), or (n, K) with a column for each class.

The parts are templates, whose `$name` and `#? condition` are explained at `source.fill`.
"""

from explorer.document.dataset import Dataset
from explorer.files.progress import Progress, unwatched
from explorer.files.script import costs, features, optimisers, program, scikit_learn, values
from explorer.model.run import Run

__all__ = ["python_script"]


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
    problem = run.problem
    outcome = run.outcome  # read before `steps`, which is final once there is an outcome
    step = max(0, min(step, run.steps))
    shown = run.at(step)[0] if step else run.start
    ended = step == run.steps
    parts = [
        program.opening(run, step)
        + "\n\n"
        + values.constants(dataset, run, step, threshold or problem.settings.threshold),
        program.main(run),
        *costs.parts(problem),
        *optimisers.parts(problem, converged=ended and outcome == "converged"),
        *features.parts(problem),
        *scikit_learn.parts(problem, outcome, ended),
        *program.reporting(problem),
        values.recorded(dataset, run, shown, progress),
        program.CLOSING,
    ]
    return "\n\n\n".join(parts) + "\n"
