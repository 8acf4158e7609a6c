"""Where in a sheet of rows the table is: its header, its width, and the rows that are not data."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import mode

import numpy as np

from explorer.document.table import Reading
from explorer.files.tables.dialect import COMMENT_MARKS
from explorer.files.tables.guessing import LABEL_NAMES
from explorer.files.tables.numerals import is_missing, is_number
from explorer.files.tables.rows import Rows
from explorer.files.tables.text_table import TextTable
from explorer.files.wording import lines_named, quoted
from explorer.model.arrays import Mask
from explorer.model.limits import MAX_CLASSES, Refusal

HEAD_ROWS = 120
UNIT = re.compile(
    r"[(\[].*[)\]]|[-–—=:_ ]+|[%°$€£].{0,2}|[kcmµμnd]?(?:m|g|s|l|v|a|w|hz|pa|mol)[²³23]?(?:/\w+)?"
    r"|units?|h|hrs?|hours|min|sec|days|y|yrs?|years|lbs?|in|ft|mmhg|bpm|usd|eur|gbp|points|pts",
    re.IGNORECASE,
)
RULE = re.compile(r"[-=:_+]{2,}|```\w*")
SUMMARY = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|summe|gesamt|count|mean|average|avg|median|variance|sd"
    r"|mittelwert|durchschnitt|moyenne|somme|promedio|m[eé]dia|suma|soma|totale"
    r"|std?\.? ?(?:dev)?|standard deviation|min(?:imum)?|max(?:imum)?)[.:]?",
    re.IGNORECASE,
)
HEADER_CHOICE = "Say whether the table has a header (--header or --no-header)."


@dataclass(frozen=True)
class Row:
    """A line's cells. Past the last of them, it reads as empty."""

    line: int
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def extent(self) -> int:
        """How many cells it has, up to the last that holds anything."""
        return max((k + 1 for k, cell in enumerate(self.cells) if cell), default=0)


class Body:
    """What the data look like, judged from rows that are far enough down to be data.

    cells    how many cells a row usually has
    extent   the same, up to its last filled one
    numeric  the columns that hold numbers
    """

    def __init__(self, rows: Sequence[Row]) -> None:
        rows = [row for row in rows if any(map(is_number, row.cells))] or rows
        lower = rows[len(rows) // 3 :]
        self.rows = rows
        self.cells = mode(len(row.cells) for row in lower)
        self.extent = mode(row.extent for row in lower)
        self.numeric = []
        for column in range(self.cells):
            given = [row[column] for row in lower[-20:] if not is_missing(row[column])]
            if sum(map(is_number, given)) > len(given) / 2:
                self.numeric.append(column)

    def numbers_in(self, row: Row) -> int:
        return sum(is_number(row[column]) for column in self.numeric)

    def words_in(self, row: Row) -> int:
        """How many words stand where the data have numbers."""
        return sum(not is_missing(row[k]) and not is_number(row[k]) for k in self.numeric)

    def resembles(self, row: Row) -> bool:
        full = row.extent >= self.extent and self.numbers_in(row) > len(self.numeric) / 2
        return full and not self.words_in(row)

    def recurrences(self, row: Row) -> list[bool]:
        """For each column with a few repeated values, whether this row holds one of them."""
        found = []
        for column in range(self.extent):
            values = Counter(other[column] for other in self.rows if other.line > row.line)
            if 0 < len(values) <= min(MAX_CLASSES, values.total() / 2):
                found.append(row[column] in values)
        return found


def find_table(rows: Rows, header: bool | None, aligned: bool = False) -> TextTable:
    """The table in these rows. In `aligned` text, a short row does not show which cell it lacks."""
    head = list(_each(rows.only(slice(HEAD_ROWS))))
    if not head:
        raise Refusal("There is no table here: it is empty.")
    body = Body([row for row in head if not row[0].startswith(COMMENT_MARKS)] or head)
    comments = [row for row in head if _is_comment(row, body.cells)]
    head = [row for row in head if row not in comments and not _is_rule(row)] or head

    # Find the first row of data. The names are above it, and the data start below them.
    first = next((row for row in head if body.resembles(row)), None)
    above = [row for row in head if first is None or row.line < first.line]
    names, doubt = _header(above, first, body, header)
    if names is None and header is not False and first:
        names = _commented_header(comments, first, body)
    start = names.line + 1 if names else _start_without_header(above, first, body)
    below = [row for row in head if row.line >= start]
    if names and below and _is_units(below[0]):
        start = below.pop(0).line + 1

    titles = _titles(names, below, body) if names else []
    if names and len(titles) < body.extent and header is None:
        doubt = (
            f"Line {names.line} has {len(titles)} names, but the rows below it have {body.extent} "
            "cells. If the separator also occurs inside cells, put those in quotes. "
            "If the line is a title, read the table with no header (--no-header)."
        )
    cells = max(body.cells, len(titles))
    width = max(1, *(min(row.extent, cells) for row in [Row(0, titles), *below]))
    rows = _data_rows(rows, start, body.cells)

    totals = _summaries(rows, below)
    passed = [row.line for row in head if row.line < start and row is not names]
    return TextTable(
        rows,
        (titles + [""] * width)[:width],
        has_header=names is not None,
        unusable=_misfits(rows, cells, aligned) | np.isin(rows.lines, totals),
        notes=tuple(_notes(passed, names, totals)),
        reading=Reading(doubt=doubt),
    )


def _notes(passed: Sequence[int], names: Row | None, totals: Sequence[int]) -> list[str]:
    notes = []
    if passed:
        notes.append(f"Not read as data, above the table: {lines_named(passed)}.")
    if names and any(map(is_number, names.cells)):
        notes.append(f"Line {names.line} is read as the names of the columns.")
    if totals:
        notes.append(f"Skipped as a summary of the other rows: {lines_named(totals)}.")
    return notes


def _each(rows: Rows) -> Iterator[Row]:
    for line, cells in zip(rows.lines.tolist(), rows.texts(), strict=True):
        yield Row(line, [cell.strip() for cell in cells])


def _header(
    above: Sequence[Row], first: Row | None, body: Body, header: bool | None
) -> tuple[Row | None, str | None]:
    """The row of names, if there is one, and the question to ask if that is uncertain."""
    if header is False:
        return None, None
    if first is None:
        return max(above[:10], key=lambda row: len(row.filled)), None
    candidates = [row for row in above if _could_be_names(row, body, last=row is above[-1])]
    candidates = [row for row in candidates if not _is_units(row)] or candidates[:1]
    if candidates:
        # A row of group names has gaps or repeats, and lies above the names themselves.
        return max(reversed(candidates), key=lambda row: len(set(row.filled))), None
    if header:
        return first, None
    return _numbers_as_header(first, body)


def _could_be_names(row: Row, body: Body, last: bool) -> bool:
    """A title fills few cells, and a spoilt row of data has numbers as well as its words."""
    filled = len(row.filled)
    wide = filled >= min(2, body.extent) and (last or filled >= body.extent / 2)
    if not wide or not body.words_in(row):
        return False
    return not (body.numbers_in(row) and (any(body.recurrences(row)) or row.extent < body.extent))


def _numbers_as_header(row: Row, body: Body) -> tuple[Row | None, str | None]:
    """A header can look like data: pandas' 0,1,2, or 2019,2020,result."""
    numerals = [row[column] for column in body.numeric if row[column]]
    words = [cell for cell in row.filled if cell not in numerals]
    recurrences = body.recurrences(row)
    foreign = bool(recurrences) and not any(recurrences)  # it holds none of the classes
    if foreign and any(word.casefold() in LABEL_NAMES for word in words):
        return row, None
    if not all(cell.isdecimal() for cell in numerals):
        return None, None
    below = [other for other in body.rows if other.line > row.line]
    whole_above_fractions = len(below) > 3 and any(
        all("." in other[column] or "," in other[column] for other in below)
        for column in body.numeric
    )
    counting = len(numerals) > 1 and numerals == [str(k) for k in range(len(numerals))]
    if counting and whole_above_fractions and (foreign or (not words and len(numerals) > 2)):
        return row, None
    if (foreign and (counting or whole_above_fractions or len(below) > 20)) or (
        counting and whole_above_fractions and not words
    ):
        shown = quoted(", ".join(row.filled))
        return None, f"Line {row.line}, {shown}, could be names or data. {HEADER_CHOICE}"
    return None, None


def _commented_header(comments: Sequence[Row], first: Row, body: Body) -> Row | None:
    """NumPy and gnuplot put the names in the last comment above the data."""
    above = [row for row in comments if row.line < first.line]
    if not above:
        return None
    opening, *rest = above[-1].cells
    opening = opening.lstrip("#%/ ")
    names = Row(above[-1].line, [opening, *rest] if opening else rest)
    return names if names.extent == body.extent and not body.numbers_in(names) else None


def _start_without_header(above: Sequence[Row], first: Row | None, body: Body) -> int:
    """Incomplete rows just above the first whole one are data too."""
    start = first.line if first else 0
    for row in reversed(above):
        if len(row.cells) < body.cells or not (body.numbers_in(row) or len(row.filled) > 1):
            break
        start = row.line
    return start


def _titles(names: Row, below: Sequence[Row], body: Body) -> list[str]:
    """R leaves its column of row names out of the header."""
    row_names = [row[0] for row in below]
    distinct = len(set(row_names)) == len(row_names)
    if len(names.cells) == body.cells - 1 == body.extent - 1 and distinct:
        counted = all(name.isdecimal() for name in row_names) and row_names[:1] <= ["1"]
        even = all(len(row.cells) == body.cells for row in below)
        if 0 not in body.numeric or counted or (even and all(map(str.isdecimal, row_names))):
            return ["", *names.cells]
    return names.cells


def _is_units(row: Row) -> bool:
    units = sum(bool(UNIT.fullmatch(cell)) for cell in row.filled)
    return units > len(row.filled) / 2 and not any(map(is_number, row.cells))


def _is_rule(row: Row) -> bool:
    return all(RULE.fullmatch(cell) for cell in row.filled)


def _is_comment(row: Row, cells: int) -> bool:
    """A whole row that begins with #N/A, #12 or “% fat” is no comment."""
    if not row[0].startswith(COMMENT_MARKS):
        return False
    return row[0].startswith(("# ", "//")) or len(row.cells) != cells or len(row.filled) == 1


def _data_rows(rows: Rows, start: int, cells: int) -> Rows:
    """The rows from line `start` on that are neither comments nor code fences."""
    suspects = _each(rows.only(np.isin(rows.initials(), list(b"#%/`"))))
    remarks = [row.line for row in suspects if _is_comment(row, cells) or _is_rule(row)]
    rows = rows.only(slice(rows.lines.searchsorted(np.int32(start)), None))
    return rows.only(~np.isin(rows.lines, remarks)) if remarks else rows


def _misfits(rows: Rows, cells: int, aligned: bool) -> Mask:
    """Rows whose cells may have slipped into the wrong columns."""
    misfits: Mask = (rows.counts < cells) & aligned
    long = rows.counts > cells
    misfits[long] = [row.extent > cells for row in _each(rows.only(long))]
    return misfits


def _summaries(rows: Rows, head: Sequence[Row]) -> list[int]:
    """The lines below the data that begin with a word such as Total, as no other row does."""
    tail = list(_each(rows.only(slice(-HEAD_ROWS, None))))
    openings = {row.line: "".join(row.filled[:1]) for row in [*head, *tail]}
    uses = Counter(openings.values())
    lines: list[int] = []
    for row in reversed(tail):
        if uses[openings[row.line]] == 1 and SUMMARY.fullmatch(openings[row.line]):
            lines.insert(0, row.line)
        elif len(row.filled) > 1 and any(map(is_number, row.cells)):
            break
    return lines
