"""The means of writing Python: templates and literals."""

import re
import textwrap
from collections.abc import Iterable

from explorer.model.arrays import Floats
from explorer.model.problem import Problem

_WIDTH = 96
_CONDITION = re.compile(r" *#\? (.+)$")


def facts(problem: Problem) -> dict[str, bool]:
    """The conditions that a template's lines may name."""
    settings, features = problem.settings, problem.features
    constant = bool(features.constant.any())
    return {
        "binary": settings.mode == "binary",
        "ovr": settings.mode == "ovr",
        "softmax": settings.mode == "softmax",
        "two": len(problem.outputs) == 2,
        "squared": settings.squared_error,
        "penalty": settings.l2 > 0,
        "held_out": problem.test is not None,
        "scaling": settings.scaling,
        "one_unit": problem.sample.one_unit,
        "constant": constant,
        "transformed": settings.scaling or constant,
    }


def fill(template: str, problem: Problem, **slots: object) -> str:
    """The template's lines that apply, with each `$name` replaced.

    A line that ends in `#? a !b` is kept only where the fact or slot a holds, and b does not.
    Slots are for code. The user's names never pass through a template.
    """
    known = {**facts(problem), **slots}
    lines = []
    for line in template.strip("\n").split("\n"):
        condition = _CONDITION.search(line)
        words = condition[1].split() if condition else []
        if all(bool(known[word.lstrip("!")]) != word.startswith("!") for word in words):
            lines.append(_CONDITION.sub("", line))
    return re.sub(r"\$(\w+)", lambda slot: str(slots[slot[1]]), "\n".join(lines))


def list_literal(items: Iterable[str], room: int = 70) -> str:
    """A list of these literals: on one line if it fits in `room`, else on as many as it needs."""
    literals = list(items)
    if len(short := "[" + ", ".join(literals) + "]") <= room:
        return short
    lines: list[str] = []
    for literal in literals:
        if not lines or len(lines[-1]) + len(literal) > _WIDTH:
            lines.append("   ")
        lines[-1] += f" {literal},"
    return "[\n" + "\n".join(lines) + "\n]"


def theta_literal(theta: Floats) -> str:
    """θ (rows, n), bit for bit, in the script's layout."""
    if len(theta) == 1:
        return f"np.array({list_literal(map(repr, theta[0].tolist()))})"
    rows = [list_literal(map(repr, row), _WIDTH - 4) + "," for row in theta.tolist()]
    return "np.array([\n" + textwrap.indent("\n".join(rows), "    ") + "\n]).T"


def printed(sentences: str, indent: int) -> str:
    """The statements that print the program's own ASCII sentences."""
    lines = [f'print("{line}")' for line in textwrap.wrap(sentences, 78)]
    return ("\n" + " " * indent).join(lines)
