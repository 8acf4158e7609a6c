"""The first rows of a table, and what its data look like."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

from explorer.files.tables.numerals import is_missing, is_number
from explorer.model.limits import MAX_CLASSES

UNIT = re.compile(
    r"[(\[].*[)\]]|[-–—=:_ ]+|[%°$€£].{0,2}|[kcmµμnd]?(?:m|g|s|l|v|a|w|hz|pa|mol)[²³23]?(?:/\w+)?"
    r"|units?|h|hrs?|hours|min|sec|days|y|yrs?|years|lbs?|in|ft|mmhg|bpm|usd|eur|gbp|points|pts"
    r"|deg[cf]?|percent|<\w+>|[fiu](?:32|64)|str",
    re.IGNORECASE,
)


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
    def is_prose(self) -> bool:
        return sum(cell.count(" ") for cell in self.cells) >= len(self.filled)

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
        full = (
            self.extent <= row.extent <= self.cells and self.numbers_in(row) > len(self.numeric) / 2
        )
        return full and not self.words_in(row)

    def is_heading(self, row: Row) -> bool:
        """Whether it says more about the columns: their units, types or a survey's questions."""
        recurrences = self.recurrences(row)
        wordy = self.words_in(row) > 0 if self.numeric else row.is_prose and len(recurrences) > 1
        return is_units(row) or (wordy and not self.numbers_in(row) and not any(recurrences))

    def recurrences(self, row: Row) -> list[bool]:
        """For each column with a few repeated values, whether this row holds one of them."""
        found = []
        for column in range(self.extent):
            values = Counter(other[column] for other in self.rows if other.line > row.line)
            if 0 < len(values) <= min(MAX_CLASSES, values.total() / 2):
                found.append(row[column] in values)
        return found


def is_units(row: Row) -> bool:
    units = sum(bool(UNIT.fullmatch(cell)) for cell in row.filled)
    return units > len(row.filled) / 2 and not any(map(is_number, row.cells))
