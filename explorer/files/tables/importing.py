"""A table and a choice of its columns to a data set."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.document.dataset import AXIS_NAMES, Dataset, PointClass
from explorer.document.table import Column, Roles, Table
from explorer.files.tables.guessing import guess_features, guess_label, profiles_of
from explorer.files.tables.labels import NO_CLASS, find_classes
from explorer.files.wording import listed, quoted
from explorer.model.limits import Refusal
from explorer.model.predictors import Predictor

_UNUSABLE = ", in the rows that can be used (a cell such as NA or ? counts as missing)"


@dataclass(frozen=True)
class Imported:
    """`skipped` holds the line of each row that was left out; `notes` are for the report."""

    dataset: Dataset
    skipped: Sequence[int]
    notes: tuple[str, ...]


def choose_columns(
    table: Table,
    x1: str | None = None,
    x2: str | None = None,
    label: str | None = None,
    before: Roles | None = None,
) -> Roles:
    """Each choice is a name or a number from 1, and x2 may be "none".

    The rest stay as they were `before`, where they can, or are guessed.
    """
    one_feature = x2 is not None and x2.casefold() == "none" and x2 not in table.names
    first, second, classes = (
        None if choice is None else _find(table, choice)
        for choice in (x1, None if one_feature else x2, label)
    )
    if before:
        free = [
            None if k in (first, second, classes) else k for k in (*before.features, before.label)
        ]
        one_feature |= x2 is None and len(before.features) == 1
        first = free[0] if first is None else first
        second = free[1] if second is None and not one_feature else second
        classes = free[-1] if classes is None else classes
    if len(table.names) < 2:
        raise Refusal(
            "The table has only one column, but needs a feature and a label, "
            "separated by commas, semicolons, tabs or spaces."
        )
    profiles = profiles_of(table)
    if classes is None:
        declared = table.label not in (None, first, second)
        classes = table.label if declared else guess_label(profiles, (first, second))
    if classes is None:
        raise Refusal(f"No column is left to be the label. {_inventory(table)}")
    taken = {first, second, classes} - {None}
    if table.verbatim:
        spare = [column for column in range(len(table.names) - 1) if column not in taken]
    else:
        spare = guess_features(profiles, taken)
    if first is None:
        if not spare:
            raise Refusal(
                table.reading.doubt or f"No column of numbers is left for x₁. {_inventory(table)}"
            )
        first = spare.pop(0)
    if second is None and spare and not one_feature:
        second = spare[0]
    return Roles((first,) if second is None else (first, second), classes)


def to_dataset(table: Table, roles: Roles, *, single_class: bool = False) -> Imported:
    """The rows that have a number for each feature, and a class.

    A table with only one class is refused, unless `single_class` allows it.
    """
    features, label = [table.columns[k] for k in roles.features], table.columns[roles.label]
    if table.reading.doubt:
        raise Refusal(table.reading.doubt)
    if label in features:
        raise Refusal(f"Column {quoted(label.name)} cannot be both a feature and the label.")

    usable = ~table.unusable
    for column in features:
        usable &= ~np.isnan(column.numbers)
    classes = find_classes(label, usable, table.verbatim)
    if doubts := [column.doubt for column in features if column.doubt]:
        raise Refusal(doubts[0])
    usable &= classes.labels != NO_CLASS
    if not classes.names:
        raise _no_rows(table, features, label)
    if len(classes.names) == 1 and not single_class:
        raise Refusal(
            f"Column {quoted(label.name)} has only one class, {quoted(classes.names[0])}"
            f"{'' if usable.all() else _UNUSABLE}. At least two are needed."
        )

    rows = slice(None) if usable.all() else usable  # a slice copies nothing
    dataset = Dataset(
        np.column_stack([column.numbers[rows] for column in features]),
        classes.labels[rows],
        np.flatnonzero(usable) + 1,  # a point's number is its row in the table
        tuple(PointClass(name, style) for style, name in enumerate(classes.names)),
        *_names(table, features, label),
        table=table,
        roles=roles,
    )
    notes = (
        *table.notes,
        *(column.note for column in features if column.note),
        *classes.notes,
        *_stray_classes(dataset),
        *_passed_over(table, roles),
    )
    return Imported(dataset, tuple(table.lines[~usable].tolist()), notes)


def _names(
    table: Table, features: Sequence[Column], label: Column
) -> tuple[tuple[Predictor, ...], str]:
    """What the data set calls its axes and its label."""
    if not table.has_header:
        return tuple(map(Predictor, AXIS_NAMES[: len(features)])), "class"
    *axes, name = (column.title if table.verbatim else column.name for column in (*features, label))
    return tuple(map(Predictor, axes)), name


def _passed_over(table: Table, roles: Roles) -> list[str]:
    """When there is only one feature, say why a column that has some numbers is not the other."""
    notes = []
    for profile in profiles_of(table) if len(roles.features) == 1 else []:
        unused = profile.column not in (*roles.features, roles.label)
        if unused and len(set(profile.numbers)) > 1 and not profile.is_numeric:
            word = next(value for value in profile.values if isinstance(value, str))
            name, example = quoted(table.names[profile.column]), quoted(word)
            notes.append(f"Column {name} is not a feature: most of it is text, such as {example}.")
    return notes


def _stray_classes(dataset: Dataset) -> list[str]:
    """Among well-filled classes, one with a single point is often a remark or a slip."""
    lone = [
        name for name, n in zip(dataset.class_names, dataset.class_counts, strict=True) if n == 1
    ]
    if not lone or len(dataset) < 15:
        return []
    return [f"Only one point is in the class {' or '.join(map(quoted, lone))}."]


def _find(table: Table, choice: str) -> int:
    """The column with this name, else this number, else this name written a little differently."""
    if choice in table.names:
        return table.names.index(choice)
    if re.fullmatch(r"\d{1,6}", choice.strip()) and 1 <= int(choice) <= len(table.names):
        return int(choice) - 1
    alike = [k for k, name in enumerate(table.names) if _loosely(name) == _loosely(choice)]
    if len(alike) != 1:
        raise Refusal(
            f"There is no column {quoted(choice)}. {table.reading.doubt or _inventory(table)}"
        )
    return alike[0]


def _loosely(name: str) -> str:
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name).casefold())


def _inventory(table: Table) -> str:
    columns = [f"{number} {quoted(name)}" for number, name in enumerate(table.names, 1)]
    return f"The columns are {listed(columns, most=60)}."


def _no_rows(table: Table, features: Sequence[Column], label: Column) -> Refusal:
    for column in features:
        if np.isnan(column.numbers).all():
            cell = column.texts[column.codes[0]].strip()
            return Refusal(
                f"No row can be used: column {quoted(column.name)} has no numbers "
                f"(line {table.lines[0]} has {quoted(cell) if cell else 'nothing'})."
            )
    return Refusal(
        f"No row can be used: none has both its numbers and a class in {quoted(label.name)}."
    )
