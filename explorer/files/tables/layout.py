"""Where in a sheet of rows the table is: its header, its width, and the rows that are not data."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from explorer.document.table import Reading
from explorer.files.tables import orange
from explorer.files.tables.body import Body, Row
from explorer.files.tables.dialect import COMMENT_MARKS
from explorer.files.tables.header import commented_header, find_header, titles_of
from explorer.files.tables.limits import check_cells
from explorer.files.tables.numerals import is_number
from explorer.files.tables.rows import Rows
from explorer.files.tables.text_table import TextTable
from explorer.files.wording import lines_named
from explorer.model.arrays import Mask
from explorer.model.limits import Refusal

HEAD_ROWS = 120
RULE = re.compile(r"[-=:_+]{2,}|```\w*")
SUMMARY = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|summe|gesamt|count|mean|average|avg|median|variance|sd"
    r"|mittelwert|durchschnitt|moyenne|somme|promedio|m[eé]dia|suma|soma|totale"
    r"|std?\.? ?(?:dev)?|standard deviation|min(?:imum)?|max(?:imum)?)[.:]?",
    re.IGNORECASE,
)
# pandas prints a row or a column of dots, or a backslash after each part of a wide table.
LEFT_OUT = re.compile(r"^\.{2,3} \.\.\.|^0 .* \.\.\. | \\$|^# .* more (?:row|variable)")
SHORTENED = "Printing has left out or wrapped some of its rows or columns. Save it as CSV instead."


def find_table(rows: Rows, header: bool | None, aligned: bool = False) -> TextTable:
    """The table in these rows. In `aligned` text, a short row does not show which cell it lacks."""
    head = list(_each(rows.only(slice(HEAD_ROWS))))
    if not head:
        raise Refusal("There is no table here: it is empty.")
    _check_whole(head, aligned)
    if header is not False and (declaration := orange.declaration(head)):
        return _declared_table(rows, declaration)
    body = Body([row for row in head if not row[0].startswith(COMMENT_MARKS)] or head)
    comments = [row for row in head if _is_comment(row, body.cells)]
    head = [row for row in head if row not in comments and not _is_rule(row)] or head

    # Find the first row of data. The names are above it, and the data start below them.
    first = next((row for row in head if body.resembles(row)), None)
    above = [row for row in head if first is None or row.line < first.line]
    names, doubt = find_header(above, first, body, header, aligned)
    if names is None and header is not False and first:
        names = commented_header(comments, first, body)
    start = names.line + 1 if names else _start_without_header(above, first, body)
    below = [row for row in head if row.line >= start]
    while names and len(below) > 1 and body.is_heading(below[0]):
        below.pop(0)
    start = below[0].line if below else start

    titles = titles_of(names, below, body) if names else []
    if names and len(titles) < body.extent and header is None:
        doubt = (
            f"Line {names.line} has {len(titles)} names, but the rows below it have {body.extent} "
            "cells. If the separator also occurs inside cells, put those in quotes. "
            "If the line is a title, read the table with no header (--no-header)."
        )
    cells = max(body.cells, len(titles))
    width = max(1, *(min(row.extent, cells) for row in [Row(0, titles), *below]))
    rows = _data_rows(rows, start, body.cells)
    check_cells(len(rows), width)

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


def _check_whole(head: Sequence[Row], aligned: bool) -> None:
    for row in head:
        if row.filled[:2] == ["…", "…"] or (aligned and LEFT_OUT.search(" ".join(row.filled))):
            raise Refusal(f"Line {row.line} shows that this is a printed data frame. {SHORTENED}")


def _declared_table(rows: Rows, declaration: orange.Declaration) -> TextTable:
    """Orange's header leaves nothing to guess."""
    titles, declared, label, start = declaration
    rows = _data_rows(rows, start, len(titles))
    check_cells(len(rows), len(titles))
    misfits = _misfits(rows, len(titles), aligned=False)
    return TextTable(rows, titles, True, misfits, label, declared=declared)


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


def _start_without_header(above: Sequence[Row], first: Row | None, body: Body) -> int:
    """Incomplete rows just above the first whole one are data too."""
    start = first.line if first else 0
    for row in reversed(above):
        is_title = row.extent > body.cells and body.words_in(row)
        if (
            is_title
            or len(row.cells) < body.cells
            or not (body.numbers_in(row) or len(row.filled) > 1)
        ):
            break
        start = row.line
    return start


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
