"""A table as it was read, before any column has been given a role."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from explorer.files.tables.blocks import Block, first_rows
from explorer.files.tables.columns import Profile, roles_are_plain
from explorer.files.tables.labels import Spellings, find_spellings
from explorer.files.tables.numerals import is_ambiguous, is_number, marks_shown, readings
from explorer.files.tables.parsing import marked_shapes, numbers
from explorer.files.tables.progress import Progress, part, unwatched, watched
from explorer.files.tables.wording import quoted
from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.limits import Refusal

SAMPLE_ROWS = 300
SAMPLE_CELLS = 20_000


@dataclass(eq=False, repr=False)
class Table:
    """Rows of text, and the columns that have been parsed so far.

    titles      the header's cells; empty where a column has none
    unusable    for each block, the rows to skip whichever columns are chosen
    notes       what the reader did that the user should know
    doubt       a question that must be settled before the rows are used
    decimal     the decimal mark, if the user or the format has settled it
    usual_mark  the decimal mark of such a file when none of its cells shows one
    likely_mark the same, but only for a column that has it in every number, and with a note
    label       the column that the format sets aside for the class
    verbatim    this program wrote the file, so each name means exactly what it says
    """

    blocks: Sequence[Block]
    titles: Sequence[str]
    has_header: bool
    unusable: Sequence[Mask] = ()
    notes: Sequence[str] = ()
    doubt: str | None = None
    decimal: str | None = None
    usual_mark: str | None = None
    likely_mark: str | None = None
    label: int | None = None
    verbatim: bool = False
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    _numbers: dict[int, Floats] = field(default_factory=dict, init=False)
    _assumptions: dict[int, str] = field(default_factory=dict, init=False)
    _spellings: dict[int, Spellings] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return sum(map(len, self.blocks))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """A different name for every column."""
        names: dict[str, None] = {}
        for column, title in enumerate(self.titles, 1):
            tidy = title if self.verbatim else unicodedata.normalize("NFC", " ".join(title.split()))
            name = tidy or f"Column {column}"
            while name in names:
                name = f"{name} ({column})"
            names[name] = None
        return tuple(names)

    @property
    def is_plain(self) -> bool:
        """Whether the roles of the columns, and the reading of their cells, are beyond doubt."""
        if self.verbatim:
            return True
        if self.doubt or not roles_are_plain(self.profiles, self.label):
            return False
        return not any(
            profile.is_numeric
            and self._mark_in(profile.cells) is None
            and any(map(is_ambiguous, profile.cells))
            for profile in self.profiles
        )

    def preview(self, rows: int) -> list[list[str]]:
        """The first rows of data, each with a cell for every column."""
        return [self._fitted(cells) for _, cells in first_rows(self.blocks, rows)]

    @cached_property
    def lines(self) -> Integers:
        return np.concatenate([block.lines for block in self.blocks])

    @cached_property
    def profiles(self) -> list[Profile]:
        """A sample of each column. It spans the table, whose rows are often sorted by class."""
        count = min(len(self), SAMPLE_ROWS, max(SAMPLE_CELLS // len(self.titles), 30))
        places = np.linspace(0, len(self) - 1, count).round().astype(np.intp)
        rows: list[list[str]] = []
        start = 0
        for k, block in enumerate(self.blocks):
            inside = places[(start <= places) & (places < start + len(block))] - start
            if self.unusable and self.unusable[k].any():
                places = np.setdiff1d(places, start + inside[self.unusable[k][inside]], True)
                inside = inside[~self.unusable[k][inside]]
            rows += map(self._fitted, block.only(inside).rows())
            start += len(block)
        return [
            Profile(column, title, [row[column] for row in rows], places.tolist(), self.has_header)
            for column, title in enumerate(self.titles)
        ]

    def numbers(self, column: int, progress: Progress = unwatched) -> Floats:
        """The column's values, with NaN for each cell that is not a number."""
        if column not in self._numbers:
            mark = self._mark(column, part(progress, 0, 0.1))
            blocks = watched(self.blocks, part(progress, 0.1, 1))
            self._numbers[column] = np.concatenate(
                [numbers(block.column(column), mark) for block in blocks]
            )
        return self._numbers[column]

    def assumptions(self, columns: Sequence[int]) -> list[str]:
        """What `numbers` took for granted in these columns, which the user should know."""
        return [self._assumptions[column] for column in columns if column in self._assumptions]

    def spellings(self, column: int, progress: Progress = unwatched) -> Spellings:
        """The column's different cells, and which of them each row has."""
        if column not in self._spellings:
            cells = (block.column(column) for block in watched(self.blocks, progress))
            self._spellings[column] = find_spellings(cells, self.names[column])
        return self._spellings[column]

    def _fitted(self, cells: list[str]) -> list[str]:
        width = len(self.titles)
        return [cell.strip() for cell in cells[:width]] + [""] * (width - len(cells))

    @cached_property
    def _marks_in_sample(self) -> set[str]:
        numeric = [profile for profile in self.profiles if profile.is_numeric]
        return marks_shown(cell for profile in numeric for cell in profile.cells)

    def _mark_in(self, cells: Sequence[str]) -> str | None:
        """The decimal mark by these cells, else by the other columns, else by the kind of file."""
        if self.decimal:
            return self.decimal
        shown = marks_shown(cells) or self._marks_in_sample
        if not shown and not any("," in cell for cell in cells):
            return self.usual_mark
        return next(iter(shown)) if len(shown) == 1 else None

    def _shapes(self, column: int, marks: bytes, progress: Progress) -> list[tuple[int, str]]:
        """One cell of each shape, with its line. They say all that the column has to say."""
        shapes: dict[bytes, tuple[int, str]] = {}
        for block in watched(self.blocks, progress):
            cells = block.column(column)
            for shape, row in marked_shapes(cells, marks).items():
                if shape not in shapes:
                    shapes[shape] = int(block.lines[row]), cells.texts(slice(row, row + 1))[0]
        return list(shapes.values())

    def _mark(self, column: int, progress: Progress) -> str:
        """The column's decimal mark. Refuse if a cell needs one and nothing tells which."""
        sample = self.profiles[column].cells
        expected = self._mark_in(sample)
        if expected and (self.decimal or marks_shown(sample)):
            return expected
        # Where a point is expected, only a comma further down can raise a doubt.
        shapes = self._shapes(column, b"," if expected == "." else b".,", progress)
        mark = self._mark_in([text for _, text in shapes])
        unclear = [cell for cell in shapes if is_ambiguous(cell[1])]
        if mark or not unclear:
            return mark or "."
        line, text = min(unclear)
        values = readings(text)
        cell = f"Line {line}: {quoted(text.strip())} in column {quoted(self.names[column])}"
        # With the mark in every number, the other reading would change only the column's unit.
        likely, given = self.likely_mark, [*sample, *(text for _, text in shapes)]
        if likely and all(likely in t and is_ambiguous(t) for t in given if is_number(t)):
            other = "," if likely == "." else "."
            self._assumptions[column] = (
                f"{cell} is read as {values[likely]:g}. If it means {values[other]:g}, "
                f"change the decimal mark (--decimal {other})."
            )
            return likely
        raise Refusal(
            f"{cell} could be {values['.']:g} or {values[',']:g}. Say whether the decimal mark is "
            "a point or a comma (--decimal . or --decimal ,)."
        )
