"""Tables whose rows are not single points: counts, successes of trials, a column for each class."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import accumulate, permutations, takewhile

import numpy as np

from explorer.document.table import Cell, Column, Roles, Table
from explorer.files.tables.guessing import Profile
from explorer.files.tables.labels import MAX_SPELLINGS, identity
from explorer.files.tables.margins import complete_numbers, total_column
from explorer.files.wording import listed, quoted
from explorer.model.arrays import Floats
from explorer.model.limits import MAX_CLASSES

# The first names seldom mean anything else. The others are as often measurements.
SURE_COUNT = re.compile(r"(?i)counts?|freq|n|n[ _.]?obs|tally")
COUNT_NAME = re.compile(
    rf"{SURE_COUNT.pattern}|frequency|weights?|wt|w|number|num|cases|total|size|anzahl|häufigkeit"
    r"|effectifs?|frecuencia|(?:n|no|num|number)[ _.].*|.*[ _.](?:count|freq)"
)
TRIALS_NAME = re.compile(r"(?i)n|(?:.*[ _.]|n)?(?:trials?|total|tested|exposed|attempts|at.risk)")
TRUTHS: dict[Cell, Cell] = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_WIDEST = 12  # tables of counts are narrow
_MOST_IN_A_GROUP = 20


def holds_counts(profile: Profile) -> bool:
    numbers = profile.numbers
    plain = profile.is_numeric and not (profile.is_id or profile.declared)
    return plain and profile.is_whole and min(numbers) >= 0


def holds_shares(profile: Profile) -> bool:
    fractions = profile.is_numeric and not profile.is_whole
    return fractions and 0 <= min(profile.numbers) <= max(profile.numbers) <= 1


def count_column(
    table: Table, profiles: Sequence[Profile], taken: Collection[int | None]
) -> int | None:
    """A column named like a count, beside columns that list each of their combinations once."""
    for profile in profiles:
        named = COUNT_NAME.fullmatch(profile.title) and profile.column not in taken
        if named and holds_counts(profile) and _lists_combinations(table, profiles, profile):
            return profile.column
    return None


def possible_count(table: Table, profiles: Sequence[Profile], roles: Roles) -> int | None:
    """The last column of a full cross table, or else one named like a count.

    The name is enough where the column would be misread, or would be the only one left out.
    """
    last = profiles[-1]
    cells = np.prod([float(p.distinct) for p in _keys(profiles, last)])
    full = cells == len(last.values) >= 4 and last.distinct > 2 and not last.is_named_label
    if full and holds_counts(last) and _lists_combinations(table, profiles, last):
        return last.column
    unused = [p.column for p in profiles if p.column not in roles.used and not p.is_id]
    for profile in profiles:
        matters = profile.column in roles.used or unused == [profile.column]
        named = SURE_COUNT.fullmatch(profile.title) and not profile.counts_rows
        if matters and named and holds_counts(profile):
            return profile.column
    return None


def successes_and_trials(
    table: Table, profiles: Sequence[Profile], label: int
) -> tuple[int, int] | None:
    """Two columns of counts of which one never passes the other, in place of a doubtful label."""
    guess = profiles[label]
    if guess.is_named_label or not guess.is_numeric or len(profiles) > _WIDEST:
        return None
    found = []
    for some, every in permutations(filter(holds_counts, profiles), 2):
        # A constant number of trials is no label, but any other column with two values is one.
        if some.distinct < 3 or (guess.distinct == 2 and guess is not every):
            continue
        a, b = complete_numbers(table, [some.column, every.column])
        if some.counts_rows or not len(a) or (a > b).any():
            continue
        named = bool(TRIALS_NAME.fullmatch(every.title))
        scattered = len(a) <= 4 * some.distinct and (2 * a >= b).any()
        reached = np.count_nonzero((a == b) & (a > 2)) > max(1, len(a) / 50)
        bounded = some.distinct > 3 and (scattered or reached)
        # As in litters of about ten pups, of which none, one or a few are affected.
        few = some is guess and abs(some.column - every.column) == 1 and a.min() == 0
        few = few and some.distinct > 3 and b.max() <= _MOST_IN_A_GROUP and bool(every.title)
        if named or (guess.distinct > 2 and (bounded or few or every.distinct == 1)):
            found.append((not named, every.counts_rows, (b - a).sum(), some.column, every.column))
    return min(found)[-2:] if found else None


def bounded_pair(
    table: Table, profiles: Sequence[Profile], counts: Sequence[int]
) -> tuple[int, int] | None:
    """Of those columns, the likeliest two of which the first never passes the second."""
    found = []
    for some, every in permutations(counts, 2):
        named = bool(TRIALS_NAME.fullmatch(profiles[every].title))
        a, b = complete_numbers(table, [some, every])
        if (named or {some, every} == set(counts[-2:])) and (a <= b).all():
            found.append((named, some, every))
    return max(found)[1:] if found else None


def count_columns(table: Table, profiles: Sequence[Profile]) -> list[int]:
    """The last columns, if they hold counts and the others name each row once, as in a pivot."""
    # At the end of a row, "no" is an answer and does not stand for "number".
    last = (replace(p, title="") if p.title.lower() == "no" else p for p in profiles[:0:-1])
    counts = list(takewhile(lambda p: holds_counts(p) and max(p.numbers) > 2, last))
    keys = [p for p in profiles[: -len(counts)] if p.values and not p.is_id]
    if not (2 <= len(counts) <= MAX_CLASSES + 1 and keys and len(profiles) <= _WIDEST):
        return []
    filled = (accumulate(p.cells, _or_above) for p in keys)
    once = len(set(zip(*filled, strict=True))) == len(keys[0].cells)
    crossed = np.prod([float(p.distinct) for p in keys]) <= 4 * len(table)
    # With one measurement that never recurs, every table would seem to be crossed.
    grouped = len(keys) == 1 or all(p.distinct <= 0.75 * len(p.cells) for p in keys)
    return [p.column for p in counts[::-1]] if once and crossed and grouped else []


def derived(table: Table, profiles: Sequence[Profile], parts: Sequence[int]) -> list[int]:
    """The columns that only total those `parts`, or that one of them totals."""
    if len(profiles) > _WIDEST:
        return []
    spare = [p.column for p in profiles if holds_counts(p) and p.column not in parts]
    return [k for k in spare if total_column(table, [*parts, k]) is not None]


def class_columns(table: Table, profiles: Sequence[Profile], label: int) -> tuple[int, ...]:
    """Neighbouring columns of 0 and 1, the label among them, that have one 1 in each row."""
    flags = [{TRUTHS.get(value, value) for value in p.values} == {0, 1} for p in profiles]
    if not flags[label] or profiles[label].is_named_label or len(table) < 8:
        return ()
    for first in range(max(0, label - MAX_CLASSES + 1), label + 1):
        end, ones = first, np.zeros(len(profiles[label].places))
        while end < len(flags) and flags[end] and not (ones >= 1).all():
            ones += tally(table.columns[end])[profiles[label].places]
            end += 1
            if (ones[~np.isnan(ones)] == 1).all():
                if label < end < first + len(profiles):
                    return tuple(range(first, end))
                break
    return ()


def tally(column: Column) -> Floats:
    """The numbers in a class's own column, where True is 1 and False is 0."""
    truths = np.full(len(column.texts), np.nan)
    words = column.texts[:MAX_SPELLINGS]
    truths[: len(words)] = [TRUTHS.get(identity(word), np.nan) for word in words]
    return np.where(np.isnan(column.numbers), truths[column.codes], column.numbers)


def notes(table: Table, roles: Roles) -> list[str]:
    """How the rows were counted, or that they might be."""
    names = [quoted(name) for name in table.names]
    if roles.class_columns:
        return [f"The classes are the columns {listed([names[k] for k in roles.class_columns])}."]
    if roles.count is not None and not table.verbatim:
        return [f"Each row stands for as many points as column {names[roles.count]} says."]
    return [
        f"Each row is one point. If column {names[k]} says how many, make it the count (--count)."
        for k, column in enumerate(table.columns)
        if roles.trials is None and k not in roles.used and column.kind == "number"
        if SURE_COUNT.fullmatch(column.title) or column.title.casefold() == "frequency"
    ]


def _or_above(above: Cell, cell: Cell) -> Cell:
    """A pivot table leaves a repeated label blank."""
    return above if cell == "" else cell


def _keys(profiles: Sequence[Profile], count: Profile) -> list[Profile]:
    """The columns that tell a row of a table of counts from the others."""
    return [p for p in profiles if p is not count and p.values and not (p.is_id or p.counts_rows)]


def _lists_combinations(table: Table, profiles: Sequence[Profile], count: Profile) -> bool:
    """Whether the other columns' values recur, but no two rows have the same ones."""
    keys = _keys(profiles, count)
    if not 2 <= len(keys) <= _WIDEST or any(p.distinct > 0.75 * len(p.values) for p in keys):
        return False
    rows = set(zip(*(p.cells for p in keys), strict=True))
    combinations = np.prod([float(p.distinct) for p in keys])
    # Rows of many measurements differ too, but fill little of the grid that their values span.
    return len(rows) == len(count.cells) and float(combinations) <= 4 * len(table)
