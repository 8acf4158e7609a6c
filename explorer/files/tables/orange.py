"""Orange's header: rows of names, types and flags; or one row of names such as cD#species."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from explorer.files.tables.body import Row
from explorer.files.tables.text_table import Declared

KEYWORD = re.compile(r"[cdst]|continuous|discrete|string|time|numeric|text|basket")
FLAGS = re.compile(r"(?:(?:[cmiw]|class|meta|ignore|weight|\S+=(?:\\ |\S)*+)(?: +|$))*+")
PREFIXED = re.compile(r"([cmi][CDST]?|[CDST][cmi]?)#(.+)")
MOST_TITLES = 10
CLASS = {"c", "class"}
IGNORED = {"m", "meta", "i", "ignore", "w", "weight"}


class Declaration(NamedTuple):
    """`start` is the line on which the data begin."""

    titles: list[str]
    declared: dict[int, Declared]
    label: int | None
    start: int


def declaration(head: Sequence[Row]) -> Declaration | None:
    prefixed = [PREFIXED.fullmatch(cell) for cell in head[0].cells]
    if sum(map(bool, prefixed)) > len(prefixed) / 2 or any(p and p[1] == "cD" for p in prefixed):
        titles = [p[2] if p else cell for p, cell in zip(prefixed, head[0].cells, strict=True)]
        return _flagged(titles, [set(p[1] if p else "") for p in prefixed], head[0].line + 1)
    # Data whose categories are single letters can look like types, but then in many rows.
    places = [k for k in range(1, len(head) - 1) if _is_types(head[k])]
    if not places or places[0] > MOST_TITLES or places[-1] > places[0] + 1:
        return None
    names, types, flags = head[places[0] - 1 : places[0] + 2]
    if len(names.filled) < len(types.filled):  # a title, above names such as s, t and c
        return None
    if not all(map(FLAGS.fullmatch, flags.cells)):
        if flags.line == types.line + 1 or places[0] > 1:
            return None
        flags = Row(types.line + 1, [])  # a row with no flags is blank
    words = [set(flags[k].split()) for k in range(names.extent)]
    return _flagged(names.cells[: names.extent], words, flags.line + 1)


def _is_types(row: Row) -> bool:
    """In place of “discrete”, a column may list its values."""
    words = [cell for cell in row.filled if " " not in cell]
    return bool(words) and len(row.filled) > 1 and all(map(KEYWORD.fullmatch, words))


def _flagged(titles: list[str], flags: Sequence[set[str]], start: int) -> Declaration:
    declared = {k: Declared(ignored=bool(words & IGNORED)) for k, words in enumerate(flags)}
    label = next((k for k, words in enumerate(flags) if words & CLASS), None)
    return Declaration(titles, declared, label, start)
