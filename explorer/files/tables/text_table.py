"""What a format's reader gives: rows of text, which `typed` turns into the document's table."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from explorer.document.table import Column, Kind, Reading, Table, spelled
from explorer.files.progress import Progress, part
from explorer.files.tables.cells import Cells
from explorer.files.tables.guessing import Profile, sample_rows
from explorer.files.tables.marks import Marks
from explorer.files.tables.numerals import marks_shown, number
from explorer.files.tables.parsing import numbers
from explorer.files.tables.rows import Rows
from explorer.files.tables.sparse import SparseRows
from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.limits import MAX_CLASSES

PREVIEW_ROWS = 30


@dataclass(frozen=True, eq=False, repr=False)
class TextTable:
    """`titles` are the header's cells, empty where a column has none. The rest is as in `Table`."""

    rows: Rows | SparseRows
    titles: Sequence[str]
    has_header: bool
    unusable: Mask | bool = False
    label: int | None = None
    verbatim: bool = False
    notes: tuple[str, ...] = ()
    marks: Marks = field(default_factory=Marks)
    reading: Reading = field(default_factory=Reading)

    @cached_property
    def profiles(self) -> list[Profile]:
        places = sample_rows(np.broadcast_to(self.unusable, len(self.rows)), len(self.titles))
        rows = self._fitted(places)
        return [
            Profile(column, title, [row[column] for row in rows], places, self.has_header)
            for column, title in enumerate(self.titles)
        ]

    def typed(self, header: bool | None, decimal: str | None, progress: Progress) -> Table:
        """`header` and `decimal` are the user's choices, if any."""
        marks = replace(self.marks, settled=self.marks.settled or decimal)
        if not marks.settled:
            numerals = (str(cell) for p in self.profiles if p.is_numeric for cell in p.cells)
            marks = replace(marks, shown=frozenset(marks_shown(numerals)))
        width = len(self.titles)
        columns = tuple(
            self._column(k, name, marks, part(progress, k / width, (k + 1) / width))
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
            self.notes,
            replace(self.reading, header=header, decimal=decimal, first_rows=first_rows),
        )

    def _column(self, k: int, name: str, marks: Marks, progress: Progress) -> Column:
        profile, (cells, sparse) = self.profiles[k], self.rows.column(k)
        sample = list(map(str, profile.cells))
        mark, note, doubt = marks.find(cells, sample, self.rows.lines, name, part(progress, 0, 0.1))
        read = _few_values if doubt or profile.distinct <= MAX_CLASSES else _many_values
        values, texts, codes = read(cells.blocks(part(progress, 0.1, 1)), mark)
        kind: Kind = "number" if profile.is_numeric else "text"
        return Column(name, profile.title, kind, values, tuple(texts), codes, note, doubt, sparse)

    def _names(self) -> list[str]:
        """A different name for every column."""
        names: dict[str, None] = {}
        for column, title in enumerate(self.titles, 1):
            tidy = title if self.verbatim else unicodedata.normalize("NFC", " ".join(title.split()))
            name = tidy or f"Column {column}"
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
    known = {"": 0}
    codes = np.concatenate([cells.coded(known) for cells in blocks])
    values = np.array([number(text, mark) if mark else np.nan for text in known])
    values[np.isinf(values)] = np.nan
    pairs = zip(known, values.tolist(), strict=True)
    kept = np.array([text != spelled(value) or text in ("nan", "-0") for text, value in pairs])
    texts = [text for text, keep in zip(known, kept, strict=True) if keep]
    renumbered = ((kept.cumsum() - 1) * kept).astype(np.min_scalar_type(len(texts)))
    return values[codes], texts, renumbered[codes]
