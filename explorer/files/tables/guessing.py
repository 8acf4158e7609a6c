"""What each column looks like, and so which are the likely features and label."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.document.table import Cell, Table
from explorer.files.tables.labels import identity
from explorer.files.tables.numerals import is_missing, number
from explorer.model.arrays import Integers, Mask
from explorer.model.limits import MAX_CLASSES

SAMPLE_ROWS = 300
SAMPLE_CELLS = 20_000
LABEL_NAMES = {"class", "classe", "clase", "klasse", "label", "labels", "target", "category"}
LABEL_NAMES |= {"outcome", "result", "response"}
# Those of well-known teaching sets.
LABEL_NAMES |= {"species", "diagnosis", "survived", "admit", "admitted", "churn"}
_NUMBERED = "case|record|sample|subject|user|customer|patient|student|passenger|participant"
_NUMBERED += "|respondent|employee|member|account|order|invoice|ticket"
MOST_LEVELS_GUESSED = 12
ID_NAME = re.compile(
    r"(?i:#|n[or]\.?|№|s\.? ?no\.?|idx|index|obs|rows?(?:[ _.]?(?:names?|number|no))?"
    r"|unnamed: [\d.]+|level_\d|\.\.\.\d+"
    rf"|(?:{_NUMBERED}|serial|phone|.*code)[ _.]?(?:number|num|n[or]\.?|#)"
    r"|identifier|ssn|mrn|seqn|(?:zip|post|postal)[ _.]?code"
    rf"|(?:.*[\W_])?(?:id|uuid)|id[\W_].*|(?:{_NUMBERED})id)"
    r"|.*[a-z]I[Dd]"
)
# Such a column is a measurement, however long its numbers are.
AMOUNT = re.compile(
    r"(?i)(?:revenu|income|salar|sales|price|cost|amount|profit|turnover|budget|assets|debt|balance"
    r"|value|worth|earning|gross|spend|expen|fund|capital|population|volume|area|size|gdp|views"
    r"|umsatz|einkommen|preis|prix|ingreso|precio|[$€£¥₹]|usd|eur|gbp)(?!.*(?:code|ref|key|order))"
)


@dataclass(frozen=True)
class Profile:
    """A sample of one column: cells[i] comes from row places[i] of the table.

    `date`, `declared` (it has levels) and `ignored` are what the typed column says of itself.
    """

    column: int
    title: str
    cells: Sequence[Cell]
    places: Integers
    has_header: bool
    date: bool = False
    declared: bool = False
    ignored: bool = False

    @cached_property
    def values(self) -> list[float | str]:
        return [
            identity(cell) for cell in self.cells if isinstance(cell, float) or not is_missing(cell)
        ]

    @cached_property
    def numbers(self) -> list[float]:
        # Among the values, a numeral too long for a float is still text.
        found = (number(value) if isinstance(value, str) else value for value in self.values)
        return [value for value in found if math.isfinite(value)]

    @cached_property
    def distinct(self) -> int:
        return len(set(self.values))

    @property
    def is_numeric(self) -> bool:
        return len(self.numbers) > len(self.values) / 2 and not self.date

    @property
    def is_text(self) -> bool:
        return not (self.is_numeric or self.date) and len(set(self.numbers)) < 2

    @property
    def is_category(self) -> bool:
        """Whether it is text that would make a likely predictor."""
        return self.is_text and 1 < self.distinct <= MOST_LEVELS_GUESSED and self.repeats

    @property
    def is_whole(self) -> bool:
        return all(value.is_integer() for value in self.numbers)

    @property
    def repeats(self) -> bool:
        return self.distinct <= len(self.values) / 2

    @property
    def is_categorical(self) -> bool:
        return 0 < self.distinct <= MAX_CLASSES and (self.repeats or self.is_whole)

    @property
    def is_scattered(self) -> bool:
        """Measurements or people's names, which in a short table are as few as classes."""
        if not self.is_numeric:
            return self.distinct == len(self.values) > 5 and not self.is_named_label
        far_apart = max(self.numbers) - min(self.numbers) > MAX_CLASSES and not self.repeats
        return self.distinct > 5 and (far_apart or not self.is_whole)

    @property
    def is_named_label(self) -> bool:
        return self.title.casefold() in LABEL_NAMES

    @property
    def is_id(self) -> bool:
        """Flagged or named so, or a first column with no name, as R and pandas write theirs."""
        if self.ignored:
            return True
        if self.has_header and self.column == 0 and not self.title:
            return self.is_whole
        return bool(ID_NAME.fullmatch(self.title)) and self.distinct > min(2, len(self.values) - 1)

    @property
    def counts_rows(self) -> bool:
        """Whether it rises by 1 from each row to the next."""
        if len(self.numbers) != len(self.places) or len(self.places) < 4 or not self.is_whole:
            return False
        offsets = {
            value - place for value, place in zip(self.numbers, self.places.tolist(), strict=True)
        }
        return len(offsets) == 1 and self.distinct == len(set(self.numbers)) == len(self.numbers)

    @property
    def may_be_index(self) -> bool:
        """A first column that could be an index from which rows were dropped, or shuffled."""
        if self.column > 0 or not self.is_whole or not 8 <= len(self.numbers) == self.distinct:
            return False
        dense = max(self.numbers) - min(self.numbers) < 1.5 * (int(self.places[-1]) + 1)
        return dense or self.numbers == sorted(self.numbers)

    @property
    def may_be_serial(self) -> bool:
        """Long whole numbers, nearly all different and of one length, as identifiers are."""
        numbers = self.numbers
        if (
            len(numbers) < 8
            or not self.is_whole
            or min(numbers) < (100_000 if self.title else 10_000)
        ):
            return False
        if self.title and (self.column > 0 or max(numbers) > 2**53 or AMOUNT.search(self.title)):
            return False
        lengths = Counter(len(f"{value:.0f}") for value in numbers)
        round_ones = sum(value % 10 == 0 or float(f"{value:.4g}") == value for value in numbers)
        alike = max(lengths.values()) > (0.9 if self.title else 0.55) * len(numbers)
        return alike and self.distinct > 0.85 * len(numbers) and round_ones < len(numbers) / 2


def sample_rows(unusable: Mask, width: int) -> Integers:
    """They span the table, whose rows are often sorted by class."""
    count = min(len(unusable), SAMPLE_ROWS, max(SAMPLE_CELLS // width, 30))
    places = np.linspace(0, len(unusable) - 1, count).round().astype(np.intp)
    return places.compress(~unusable[places])


def profiles_of(table: Table) -> list[Profile]:
    places = sample_rows(table.unusable, len(table.columns))
    return [
        Profile(
            k,
            c.title,
            c.cells(places),
            places,
            table.has_header,
            c.kind == "date",
            bool(c.levels),
            c.ignored,
        )
        for k, c in enumerate(table.columns)
    ]


def guess_label(profiles: Sequence[Profile], taken: Collection[int | None]) -> int | None:
    """Classes are few and repeat; their column has a telling name, or is the last or the first."""
    free = [p for p in profiles if p.values and not p.is_id and not p.date]
    free = [p for p in free if not p.counts_rows] or free

    def promise(profile: Profile) -> tuple[int, ...]:
        """Signs of a label, the strongest first. Each only breaks the ties of those before."""
        return (
            profile.is_categorical
            and not profile.is_scattered
            and (profile.distinct > 1 or profile.is_named_label),
            profile.is_named_label,
            profile.is_categorical or (profile.repeats and not profile.is_numeric),
            profile.distinct > 1,
            # Among three columns, very few values are a surer sign than a place at the edge.
            len(free) == 3
            and (not profile.is_numeric or (profile.distinct <= 3 and profile.is_whole)),
            profile is free[0] or profile is free[-1],
            profile.distinct < len(profile.values),
            profile.distinct == 2 or not profile.is_numeric,
            profile.column,
        )

    # A label must leave a numeric column over to be the feature.
    options = [p for p in free if p.column not in taken]
    if sum(p.is_numeric and not p.is_id for p in profiles) == 1:
        options = [p for p in options if not p.is_numeric] or options
    return max(options, key=promise).column if options else None


def guess_features(
    profiles: Sequence[Profile], taken: Collection[int | None], tallied: bool = False
) -> list[int]:
    """The free columns, from left to right: measurements, then codes, then categories.

    Where each row is `tallied`, a category may have a level for every row.
    """
    others = [p for p in profiles if not p.is_id and p.column not in taken]
    free = [p for p in others if p.is_numeric]
    measured = [p for p in free if not p.counts_rows]
    # Hours of study may well run 1, 2, 3, so such a column serves if it has a name and no rival.
    free = measured or [p for p in free if p.title and len(taken) < 2]

    def unfitness(profile: Profile) -> tuple[bool, bool, bool]:
        few = profile.distinct <= min(5, math.sqrt(len(profile.values)))
        return (
            profile.distinct == 1,
            profile.may_be_index or profile.may_be_serial,
            few or profile.declared,
        )

    found = sorted(free, key=unfitness) if len(free) > 2 else free
    groups = [p for p in others if tallied and p.is_text and p.distinct > 1]
    levelled = [p for p in groups if p.distinct < min(len(p.cells), MOST_LEVELS_GUESSED + 1)]
    found += levelled if tallied else [p for p in others if p.is_category]
    return [p.column for p in found or [p for p in others if p.date] or groups[:1]]


def is_plain(table: Table) -> bool:
    """Whether two features and a label could not change places, and no cell is in doubt."""
    if table.verbatim:
        return True
    if table.reading.doubt or any(c.note or c.doubt for c in table.columns if c.kind == "number"):
        return False
    profiles, label = profiles_of(table), table.label
    filled = [profile for profile in profiles if profile.values or profile.title]
    declared = label is not None
    label = label if declared else guess_label(profiles, ())
    if len(filled) != 3 or label is None:
        return False
    if sum(profiles[k].is_numeric for k in guess_features(profiles, [label])) != 2:
        return False
    classes = profiles[label]
    if not classes.is_categorical:
        return False
    if declared or classes.is_named_label or not classes.is_numeric:
        return True
    rivals = [p for p in filled if p is not classes and p.is_categorical]
    return classes.distinct > 1 and all(p.distinct > max(classes.distinct, 4) for p in rivals)
