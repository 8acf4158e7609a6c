"""A finding about a run, and its cure."""

from dataclasses import dataclass

from explorer.model.numerals import number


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
    """`message` is one line, and `why` a few sentences. `diagnose` adds its key in `CHECKS`."""

    message: str
    why: str
    fix: Fix
    code: str = ""


def set_l2(l2: float) -> Fix:
    return Fix(f"Set λ = {number(l2)}", {"l2": l2})
