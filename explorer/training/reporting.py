"""How far training has come, for whoever is waiting for it."""

from explorer.model.recording import Recording
from explorer.model.run import Run


def training_text(run: Recording | None) -> str:
    if not isinstance(run, Run) or run.steps < 0:
        return "Preparing the model"
    return f"Training: step {run.steps:,} of at most {run.step_limit:,}"


def training_share(run: Recording) -> float:
    """The least that is done, from 0 to 1. A run may converge well before its limit."""
    return run.steps / max(run.step_limit, 1) if isinstance(run, Run) and not run.outcome else 1.0
