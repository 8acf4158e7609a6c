"""The margins of a table of counts: rows and columns that only add up the others."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from explorer.document.table import Column, Roles, Table
from explorer.files.tables.doubt import Doubt, typed
from explorer.files.tables.labels import MAX_SPELLINGS, identity
from explorer.files.tables.missing import Gaps
from explorer.files.wording import lines_named, quoted
from explorer.model.arrays import Floats, Mask

TOTAL = re.compile(
    r"(?i)\(?(?:all|overall|both|combined|sum|summe|(?:ins)?gesamt|somme|suma|soma|totale)\)?[.:]?"
    r"|.*\b(?:sub)?totals?\b.*"
)


def total_rows(table: Table, roles: Roles) -> Mask:
    """The rows of totals and subtotals, at any depth.

    Each depth counts every point once more, so together they hold a whole multiple of the other
    rows' counts. That settles it for rows that say Total, or nothing. Where there is only the sum
    or only the word, the user is asked.
    """
    totals = np.zeros(len(table), np.bool_)
    if not roles.tallies or table.verbatim:
        return totals
    counts = np.array([table.columns[k].numbers for k in roles.tallies])
    counted = ~(np.isnan(counts).any(axis=0) | table.unusable)
    if not (counts[:, counted] > 1).any():
        return totals
    keys = [
        Gaps.of(column, roles.missing, roles.keep, verbatim=False)
        for k, column in enumerate(table.columns)
        if k not in roles.tallies and len(column.texts) <= MAX_SPELLINGS
        if np.isnan(column.stored_numbers).any()
    ]

    named = [pair for key in keys for pair in _marked(key, counted, TOTAL)]
    for _, rows in named:
        totals |= rows
    if not _repeat(counts[:, totals].sum(axis=1), counts[:, counted & ~totals].sum(axis=1)):
        for word, rows in named:
            _ask(table, roles, word, rows, "but the counts are not the sum of the others")

    for key in keys:
        for word, rows in _sums(key.column, counts, counted & ~totals):
            if not word:
                totals |= rows
            elif identity(word) not in key.kept:
                _ask(table, roles, word, rows, "and the counts are the sum of the others")
                for each in keys:  # it marks a total wherever it stands
                    for _, same in _marked(each, counted, re.compile(re.escape(word))):
                        totals |= same
    return totals


def complete_numbers(table: Table, columns: Sequence[int]) -> Floats:
    """Those columns' numbers, in the rows that have them all."""
    numbers = np.array([table.columns[k].numbers for k in columns])
    return numbers[:, ~(np.isnan(numbers).any(axis=0) | table.unusable)]


def total_column(table: Table, columns: Sequence[int]) -> int | None:
    """The one of three or more columns that is the sum of the others in every row."""
    if len(columns) < 3:
        return None
    numbers = complete_numbers(table, columns)
    whole = (2 * numbers == numbers.sum(axis=0)).all(axis=1)
    sure = numbers.shape[1] > 1 and np.count_nonzero(numbers.any(axis=1)) > 2
    return columns[int(whole.argmax())] if sure and whole.any() else None


def check_repeated_labels(table: Table, roles: Roles, rows: Mask) -> None:
    """A pivot table writes a group's name once, and leaves it blank in the group's other rows."""
    for k in (*roles.features, roles.label) if roles.tallies else ():
        column = table.columns[k]
        if k in roles.tallies or k + 1 in (*roles.tallies, len(table.columns)):
            continue  # a group's rows differ in the next column
        blank = _worded(column, 0)[rows]
        if 3 * blank.sum() < len(blank) or blank[0] or f"{column.name}=" in roles.missing:
            continue
        cells = np.array(column.cells(np.flatnonzero(rows)), dtype=object)
        if not ((cells[1:] == cells[:-1]) & ~blank[1:]).any():
            raise Doubt(
                f"Column {quoted(column.name)} is blank in "
                f"{lines_named(table.lines[rows][blank].tolist())}, as where a pivot table does "
                "not repeat a label. Those counts would be lost: fill in the labels "
                "(in Excel, Repeat All Item Labels).",
                f"To skip the rows, say --missing {typed(column.name + '=')}.",
                {"Skip those rows": replace(roles, missing=(*roles.missing, f"{column.name}="))},
            )


def _marked(key: Gaps, rows: Mask, words: re.Pattern[str]) -> Iterator[tuple[str, Mask]]:
    """Each such word that the user has not called data, and those of the rows that hold it."""
    for code, word in enumerate(map(str.strip, key.column.texts)):
        marks = words.fullmatch(word) and identity(word) not in key.kept
        if marks and (own := rows & (key.column.codes == code)).any():
            yield word, own


def _worded(column: Column, code: int) -> Mask:
    rows: Mask = (column.codes == code) & np.isnan(column.numbers)
    return rows


def _repeat(some: Floats, others: Floats) -> bool:
    """Whether some sums are the others, a whole number of times over."""
    times = round(some.sum() / others.sum()) if others.sum() > 0 else 0
    return times > 0 and bool((some == times * others).all())


def _sums(column: Column, counts: Floats, rows: Mask) -> Iterator[tuple[str, Mask]]:
    """Each word, or blank, whose rows hold the sum of those with the column's other values."""
    size, codes, worded = len(column.texts), column.codes, rows & np.isnan(column.numbers)
    sums = np.array([np.bincount(codes[worded], each[worded], size) for each in counts], float)
    whole = counts[:, rows].sum(axis=1)
    for code in np.flatnonzero(sums.any(axis=0)).tolist():
        others = whole - sums[:, code] - (sums[:, 0] if code else 0)
        if _repeat(sums[:, code], others):
            own = rows & _worded(column, code)
            rest = rows & ~own & ~_worded(column, 0)
            if len(set(column.cells(np.flatnonzero(rest)))) > 1 and own.sum() < rest.sum():
                yield column.texts[code].strip(), own


def _ask(table: Table, roles: Roles, word: str, rows: Mask, evidence: str) -> None:
    """Unless the user has said that it marks a total, by calling it missing."""
    if identity(word) in {identity(code.rpartition("=")[2]) for code in roles.missing}:
        return
    raise Doubt(
        f"There is {quoted(word)} in {lines_named(table.lines[rows].tolist())}, {evidence}. "
        "Does it mark a total?",
        f"If so, say --missing {typed(word)}. If not, say --keep {typed(word)}.",
        {
            f"{word} is a total": replace(roles, missing=(*roles.missing, word)),
            f"{word} is data": replace(roles, keep=(*roles.keep, word)),
        },
    )
