"""A finding about a run, and its cure."""

from dataclasses import dataclass
from typing import Literal

from explorer.model.numerals import number

Code = Literal[
    "separable",
    "alpha_too_large",
    "alpha_too_small",
    "unscaled",
    "slow",
    "underfit",
    "overfit",
    "imbalance",
    "undetermined",
]


@dataclass(frozen=True)
class Fix:
    """
    title     a button's label
    changes   fields of `Settings`, with their new values
    carry_on  go on from the boundary on show, although the optimiser changes
    """

    title: str
    changes: dict[str, object]
    carry_on: bool = False


@dataclass(frozen=True)
class Diagnosis:
    """`message` is one line. `why` is two or three sentences for a student."""

    code: Code
    message: str
    why: str
    fix: Fix


def set_l2(l2: float) -> Fix:
    return Fix(f"Set λ = {number(l2)}", {"l2": l2})
