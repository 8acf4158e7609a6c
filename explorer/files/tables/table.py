"""A table as it was read, before any column has been given a role."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from explorer.files.progress import Progress, part, unwatched, watched
from explorer.files.tables.blocks import Block, first_rows
from explorer.files.tables.columns import Profile, roles_are_plain
from explorer.files.tables.labels import Spellings, find_spellings
from explorer.files.tables.marks import MarkFinder
from explorer.files.tables.parsing import numbers
from explorer.model.arrays import Floats, Integers, Mask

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
    sheets      a workbook's sheets, of which `sheet` is this one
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
        return not any(self._marks.in_doubt(p.cells) for p in self.profiles if p.is_numeric)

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
        wanted = np.linspace(0, len(self) - 1, count).round().astype(np.intp)
        rows: list[list[str]] = []
        places: list[int] = []
        start = 0
        for k, block in enumerate(self.blocks):
            inside = wanted[(start <= wanted) & (wanted < start + len(block))] - start
            if self.unusable:
                inside = inside[~self.unusable[k][inside]]
            rows += map(self._fitted, block.only(inside).rows())
            places += (start + inside).tolist()
            start += len(block)
        return [
            Profile(column, title, [row[column] for row in rows], places, self.has_header)
            for column, title in enumerate(self.titles)
        ]

    def numbers(self, column: int, progress: Progress = unwatched) -> Floats:
        """The column's values, with NaN for each cell that is not a number."""
        if column not in self._numbers:
            mark, assumption = self._marks.find(column, self.names[column], part(progress, 0, 0.1))
            if assumption:
                self._assumptions[column] = assumption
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
    def _marks(self) -> MarkFinder:
        return MarkFinder(
            self.blocks, self.profiles, self.decimal, self.usual_mark, self.likely_mark
        )
