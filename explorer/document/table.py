"""An imported table: every column, whether or not the model uses it."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from explorer.model.arrays import Floats, Integers, Mask

Cell = float | str
Kind = Literal["number", "text", "date"]


@dataclass(frozen=True, eq=False, repr=False)
class Sparse:
    """Of a column's rows, only the `listed` store a cell. The others share one more, the last."""

    length: int
    listed: Integers

    def places(self, rows: Integers | slice) -> Integers:
        """Where these rows' cells are stored."""
        wanted = np.arange(*rows.indices(self.length)) if isinstance(rows, slice) else rows
        places = self.listed.searchsorted(wanted)
        return np.where(np.append(self.listed, -1)[places] == wanted, places, len(self.listed))


@dataclass(frozen=True, eq=False, repr=False)
class Column:
    """Row i holds the number numbers[i] and the text texts[codes[i]].

    name     no other column has it
    title    the header's cell as it was written, which may be empty
    kind     what most of its cells are. A date's number is its days since 1970-01-01
    numbers  finite, or NaN where the cell is not a number
    texts    each different text once, "" first. A number has "", unless its spelling may name a
             class, as +1 does
    note     what was assumed in reading its numbers
    doubt    why its numbers could not be read, so that they were left as text
    levels   the categories that its file declares, each meaning exactly what it says
    ignored  its file says that it is no predictor
    """

    name: str
    title: str
    kind: Kind
    stored_numbers: Floats
    texts: tuple[str, ...]
    stored_codes: Integers
    note: str = ""
    doubt: str = ""
    sparse: Sparse | None = None
    levels: tuple[str, ...] = ()
    ignored: bool = False

    def __post_init__(self) -> None:
        self.stored_numbers.flags.writeable = self.stored_codes.flags.writeable = False

    @property
    def numbers(self) -> Floats:
        return self.stored_numbers[self._places(slice(None))]

    @property
    def codes(self) -> Integers:
        return self.stored_codes[self._places(slice(None))]

    def cells(self, rows: Integers | slice) -> list[Cell]:
        """Each row's text, or else its number."""
        places = self._places(rows)
        numbers, codes = self.stored_numbers[places], self.stored_codes[places]
        cells: list[Cell] = numbers.tolist()
        worded = np.flatnonzero(np.isnan(numbers) | (codes > 0))
        for row, code in zip(worded.tolist(), codes[worded].tolist(), strict=True):
            cells[row] = self.texts[code]
        return cells

    def _places(self, rows: Integers | slice) -> Integers | slice:
        return self.sparse.places(rows) if self.sparse else rows


@dataclass(frozen=True)
class Reading:
    """How a table was read from its file. A project does not keep this.

    header, decimal  the user's choices, if any
    sheets           a workbook's sheets, of which `sheet` is this one
    encoding         the one that its text was taken to have, unless that is ASCII or Unicode
    dates            the order of a date's parts, such as "dmy", if the user chose one
    first_rows       as they were written
    doubt            a question that must be settled before the rows are used
    """

    header: bool | None = None
    decimal: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    first_rows: tuple[tuple[str, ...], ...] = ()
    doubt: str | None = None
    encoding: str | None = None
    dates: str | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Row i, counted from 0, has the row number i + 1. No edit changes a table.

    lines     each row's line in its file
    unusable  the rows to skip whichever columns are chosen, such as a row of totals
    label     the column that the file's format sets aside for the class
    verbatim  this program wrote the file, so each name means exactly what it says
    notes     what the reader did that the user should know
    """

    columns: tuple[Column, ...]
    lines: Integers
    unusable: Mask
    has_header: bool = True
    label: int | None = None
    verbatim: bool = False
    notes: tuple[str, ...] = ()
    reading: Reading = field(default_factory=Reading)

    def __post_init__(self) -> None:
        self.lines.flags.writeable = self.unusable.flags.writeable = False

    @classmethod
    def without_columns(cls, rows: int) -> "Table":
        """Enough to tell a table's own points from those that were added."""
        return cls((), np.arange(1, rows + 1), np.zeros(rows, np.bool_))

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def size(self) -> int:
        return len(self) * len(self.columns)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def preview(self, rows: int) -> list[tuple[str, ...]]:
        """The first rows, as text."""
        columns = (map(spelled, column.cells(slice(rows))) for column in self.columns)
        return list(self.reading.first_rows[:rows] or zip(*columns, strict=True))


@dataclass(frozen=True)
class Roles:
    """What a table's columns, counted from 0, stand for.

    count          each row stands for so many points
    trials         the label counts the successes among so many trials
    class_columns  one for each class, holding its number of points. `label` is the last of them
    categorical    the features whose numbers name categories
    logged         the features whose natural logarithm is used
    references     a feature with its reference level, where that is not its first
    cut            the label is positive from this value up
    merged         a class, with the class that it joins
    missing, keep  values that are missing, and values that are data: VALUE, or COLUMN=VALUE
    """

    features: tuple[int, ...]
    label: int
    count: int | None = None
    trials: int | None = None
    class_columns: tuple[int, ...] = ()
    categorical: tuple[int, ...] = ()
    logged: tuple[int, ...] = ()
    references: tuple[tuple[int, str], ...] = ()
    cut: float | None = None
    merged: tuple[tuple[str, str], ...] = ()
    missing: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()

    @property
    def label_columns(self) -> tuple[int, ...]:
        return self.class_columns or (self.label,)

    @property
    def used(self) -> tuple[int, ...]:
        """Every column that has a role."""
        tallies = (k for k in (self.count, self.trials) if k is not None)
        return (*self.features, *self.label_columns, *tallies)

    @property
    def tallies(self) -> tuple[int, ...]:
        """The columns that count points."""
        successes = () if self.trials is None else (self.label, self.trials)
        return (*self.class_columns, *successes, *([] if self.count is None else [self.count]))

    @property
    def labelling(self) -> tuple[object, ...]:
        """All that decides which class a row has."""
        return self.label_columns, self.trials, self.cut, self.merged

    def with_label(self, label: int) -> "Roles":
        """Another label, without what was chosen for the old one."""
        return replace(self, label=label, class_columns=(), cut=None, merged=())


@dataclass(frozen=True)
class Inputs:
    """What it takes to make points of new rows, once the table may be gone.

    names   each predictor's column
    logged  the predictors that are logarithms
    """

    names: tuple[str, ...]
    logged: tuple[int, ...] = ()
    missing: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()


def spelled(cell: Cell) -> str:
    """A number's shortest spelling, or a text as it is."""
    return cell if isinstance(cell, str) else repr(cell).removesuffix(".0")
