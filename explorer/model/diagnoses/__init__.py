"""What is wrong with a run, why, and what cures it. A new check is a function and a line here."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from explorer.model.diagnoses.descent import alpha_too_large, alpha_too_small, slow, unscaled
from explorer.model.diagnoses.diagnosis import Diagnosis, Fix
from explorer.model.diagnoses.flexibility import overfit, underfit
from explorer.model.diagnoses.snapshot import RunSnapshot
from explorer.model.diagnoses.threshold import imbalance
from explorer.model.diagnoses.weights import separable, undetermined
from explorer.model.pausing import Pause, never, pausing
from explorer.model.run import Run

__all__ = ["CHECKS", "Diagnosis", "Fix", "diagnose"]

CHECKS: dict[str, Callable[[RunSnapshot], Diagnosis | None]] = {
    "alpha_too_large": alpha_too_large,
    "unscaled": unscaled,
    "alpha_too_small": alpha_too_small,
    "underfit": underfit,
    "overfit": overfit,
    "separable": separable,
    "undetermined": undetermined,
    "imbalance": imbalance,
    "slow": slow,
}
"""Most important first."""


def diagnose(run: Run, pause: Pause = never, *, threshold: float | None = None) -> list[Diagnosis]:
    """The diagnoses that the run's evidence supports, most important first.

    Another thread may still be recording the run. `pause` is called often, and may raise
    `Cancelled`. `threshold` overrides the one in the run's settings.
    """
    snapshot = RunSnapshot(run, threshold)
    if snapshot.steps < 0:
        return []
    found = []
    with np.errstate(all="ignore"), pausing(pause):
        for code, check in CHECKS.items():
            pause()
            if diagnosis := check(snapshot):
                found.append(replace(diagnosis, code=code))
    return found
