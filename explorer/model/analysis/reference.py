"""The best weights for a problem, whatever the run on show is doing."""

from explorer.model.hypothesis import Hypothesis
from explorer.model.pausing import Pause
from explorer.model.problem import Problem
from explorer.model.run import Run


def best_fit(problem: Problem, pause: Pause, **changes: object) -> Hypothesis:
    """Where Newton's method ends with log loss, after these changes to the settings."""
    solved = problem.with_settings(optimizer="newton", steps=None, cost="log", **changes)
    run = Run(solved).train(pause)
    return solved.hypothesis(run.at(run.steps)[0])
