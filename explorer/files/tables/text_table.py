"""What a format's reader gives: rows of text, which `typed` turns into the document's table."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

import numpy as np

from explorer.document.table import Column, Kind, Reading, Table, spelled
from explorer.files.progress import Progress, part
from explorer.files.tables.cells import Cells
from explorer.files.tables.columnar import ColumnRows
from explorer.files.tables.dates import (
    FIRST_SHORT_YEAR,
    ORDERS,
    are_dates,
    compact_order,
    read_dates,
    with_hyphens,
)
from explorer.files.tables.guessing import Profile, sample_rows
from explorer.files.tables.marks import Marks
from explorer.files.tables.numerals import marks_shown, number
from explorer.files.tables.parsing import numbers
from explorer.files.tables.rows import Rows
from explorer.files.tables.sparse import SparseRows
from explorer.files.wording import listed, quoted, tidy_name
from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.limits import MAX_CLASSES

PREVIEW_ROWS = 30
_NO_DATES = "No column holds dates, so their order (--dates) has no effect."
_CODE = re.compile(r"0\d+|\d{16,}")  # as a number, it would not be written back the same


@dataclass(frozen=True)
class Declared:
    """What a file says about one of its columns. `date_order` is one of `dates.ORDERS`."""

    levels: tuple[str, ...] = ()
    ignored: bool = False
    date_order: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class TextTable:
    """`titles` are the header's cells, empty where a column has none. The rest is as in `Table`."""

    rows: Rows | SparseRows | ColumnRows
    titles: Sequence[str]
    has_header: bool
    unusable: Mask | bool = False
    label: int | None = None
    verbatim: bool = False
    notes: tuple[str, ...] = ()
    marks: Marks = field(default_factory=Marks)
    reading: Reading = field(default_factory=Reading)
    declared: Mapping[int, Declared] = field(default_factory=dict)

    def among(self, sheets: Sequence[str], sheet: str) -> "TextTable":
        """This table as one of several in a file, which are chosen as a workbook's sheets are."""
        others = listed([quoted(other) for other in sheets if other != sheet], most=5)
        note = f"The table is {quoted(sheet)}. The file also holds {others} (--sheet)."
        reading = replace(self.reading, sheets=tuple(sheets), sheet=sheet)
        return replace(self, reading=reading, notes=(note, *self.notes) if others else self.notes)

    @cached_property
    def profiles(self) -> list[Profile]:
        places = sample_rows(np.broadcast_to(self.unusable, len(self.rows)), len(self.titles))
        rows = self._fitted(places)
        return [
            Profile(column, title, [row[column] for row in rows], places, self.has_header)
            for column, title in enumerate(self.titles)
        ]

    def typed(
        self, header: bool | None, decimal: str | None, dates: str | None, progress: Progress
    ) -> Table:
        """`header`, `decimal` and `dates` are the user's choices, if any."""
        marks = replace(self.marks, settled=self.marks.settled or decimal)
        if not marks.settled:
            numerals = (str(cell) for p in self.profiles if p.is_numeric for cell in p.cells)
            marks = replace(marks, shown=frozenset(marks_shown(numerals)))
        width = len(self.titles)
        columns = tuple(
            self._column(k, name, marks, dates, part(progress, k / width, (k + 1) / width))
            for k, name in enumerate(self._names())
        )
        first_rows = tuple(self._fitted(slice(PREVIEW_ROWS)))
        return Table(
            columns,
            self.rows.lines,
            np.broadcast_to(self.unusable, len(self.rows)),
            self.has_header,
            self.label,
            self.verbatim,
            self.notes + (_NO_DATES,) * bool(dates and all(c.kind != "date" for c in columns)),
            replace(
                self.reading, header=header, decimal=decimal, dates=dates, first_rows=first_rows
            ),
        )

    def _column(
        self, k: int, name: str, marks: Marks, dates: str | None, progress: Progress
    ) -> Column:
        profile, (cells, sparse) = self.profiles[k], self.rows.column(k)
        sample = list(map(str, profile.cells))
        declared, lines = self.declared.get(k, Declared()), self.rows.lines
        kind: Kind = "number" if profile.is_numeric else "text"
        plain_text = kind == "text" and not declared.levels
        compact = dates and kind == "number" and compact_order(sample, dates)
        if declared.date_order or compact or (plain_text and are_dates(sample, dates)):
            kind = "date"
            texts, codes = _coded(cells.blocks(part(progress, 0, 0.7)))
            order = declared.date_order or dates
            written = with_hyphens(texts, compact) if compact else texts
            days, note, doubt = _dates(written, name, order, part(progress, 0.7, 1))
            values = days[codes]
        else:
            mark, note, doubt = marks.find(cells, sample, lines, name, part(progress, 0, 0.1))
            codelike = any(map(_CODE.fullmatch, sample))
            few = doubt or declared.levels or codelike or profile.distinct <= MAX_CLASSES
            read = _few_values if few else _many_values
            values, texts, codes = read(cells.blocks(part(progress, 0.1, 1)), mark)
            note = note or _lost_digits(cells, values, name)
        return Column(
            name,
            profile.title,
            kind,
            values,
            tuple(texts),
            codes,
            note,
            doubt,
            sparse,
            declared.levels,
            declared.ignored,
        )

    def _names(self) -> list[str]:
        """A different name for every column."""
        names: dict[str, None] = {}
        for column, title in enumerate(self.titles, 1):
            name = (title if self.verbatim else tidy_name(title)) or f"Column {column}"
            while name in names:
                name = f"{name} ({column})"
            names[name] = None
        return list(names)

    def _fitted(self, places: Integers | slice) -> list[tuple[str, ...]]:
        """These rows, each with a cell for every column."""
        width, rows = len(self.titles), self.rows.texts(places)
        return [(*map(str.strip, row[:width]), *[""] * (width - len(row))) for row in rows]


def _many_values(blocks: Iterable[Cells], mark: str | None) -> tuple[Floats, list[str], Integers]:
    """Only the cells that are not numbers keep their text."""
    known, values, codes = {"": 0}, [], []
    for cells in blocks:
        values.append(numbers(cells, mark or "."))
        words = np.flatnonzero(~np.isfinite(values[-1]))
        values[-1][words] = np.nan
        found = cells.only(words).coded(known)
        codes.append(np.zeros(len(cells), np.min_scalar_type(len(known))))
        codes[-1][words] = found
    return np.concatenate(values), list(known), np.concatenate(codes)


def _few_values(blocks: Iterable[Cells], mark: str | None) -> tuple[Floats, list[str], Integers]:
    """These may be classes, so a number keeps its text too, unless that is its usual spelling."""
    known, codes = _coded(blocks)
    values = np.array([number(text, mark) if mark else np.nan for text in known])
    values[np.isinf(values)] = np.nan
    pairs = zip(known, values.tolist(), strict=True)
    kept = np.array([text != spelled(value) or text in ("nan", "-0") for text, value in pairs])
    texts = [text for text, keep in zip(known, kept, strict=True) if keep]
    renumbered = ((kept.cumsum() - 1) * kept).astype(np.min_scalar_type(len(texts)))
    return values.take(codes), texts, renumbered.take(codes)


def _coded(blocks: Iterable[Cells]) -> tuple[list[str], Integers]:
    """Each different text, "" first, and each cell's place among them."""
    known = {"": 0}
    codes = np.concatenate([cells.coded(known) for cells in blocks])
    return list(known), codes


def _dates(
    texts: list[str], name: str, order: str | None, progress: Progress
) -> tuple[Floats, str, str]:
    """The days that these texts stand for, a note and a doubt."""
    readings, has_short_years = read_dates(texts, order, progress)
    days, *others = readings.values()
    if others:
        example = texts[np.argmax(np.nan_to_num(days) != np.nan_to_num(others[0]))].strip()
        doubt = (
            f"The dates in column {quoted(name)}, such as {quoted(example)}, are ambiguous: they "
            f"could be {' or '.join(ORDERS[order] for order in readings)}. "
            f"Say which it is ({' or '.join(f'--dates {order}' for order in readings)})."
        )
        return np.full(len(texts), np.nan), "", doubt
    note = (
        f"In column {quoted(name)}, a year of two digits is read as one from "
        f"{FIRST_SHORT_YEAR} to {FIRST_SHORT_YEAR + 99}."
    )
    return days, note if has_short_years else "", ""


def _lost_digits(cells: Cells, values: Floats, name: str) -> str:
    """A note, if a whole number has more digits than a float holds."""
    for row in np.flatnonzero((values >= 2**53) | (values <= -(2**53)))[:1000].tolist():
        text, value = cells.text(row).strip(), int(values[row])
        # A float that was written out in full, such as 1 and 23 zeros, loses nothing.
        if text.lstrip("+-").isdecimal() and Decimal(text) not in (
            value,
            Decimal(repr(float(value))),
        ):
            return (
                f"Column {quoted(name)} has numbers such as {quoted(text)} with more digits than "
                "can be kept. They are rounded to about 16 digits."
            )
    return ""
