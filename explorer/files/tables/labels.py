"""A column of cells to classes, or to the levels of a category."""

import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

import numpy as np

from explorer.document.table import Cell, Column, spelled
from explorer.files.tables.limits import check_name
from explorer.files.tables.numerals import is_number, number
from explorer.files.tables.writing import unguarded
from explorer.files.wording import listed, quoted, tidy_name
from explorer.model.arrays import Integers, Mask
from explorer.model.classes import natural_key
from explorer.model.dates import date_texts
from explorer.model.limits import MAX_CLASSES, MAX_LEVELS, Refusal

# Room for every class to be written in many ways, and an early end for a column of measurements.
MAX_SPELLINGS = 250
NO_CLASS = 255

# Opposite answers, each in the ways that people type it. The fullest comes first.
_OPPOSITES: tuple[tuple[tuple[Cell, ...], ...], ...] = (
    (("yes", "true", "y", 1.0), ("no", "false", "n", 0.0)),
    (("true", "t"), ("false", "f")),
    (("male", "m"), ("female", "f")),
    (("positive", "pos", "p"), ("negative", "neg", "n")),
    (("passed", "pass", "p"), ("failed", "fail", "f")),
    (("ja", "j"), ("nein", "n")),
    (("oui", "o"), ("non", "n")),
    (("sí", "si", "s"), ("no", "n")),
)

_TooMany = Callable[[list[str], str, str], Refusal]


@dataclass(frozen=True)
class Classes:
    """Row i is of class names[labels[i]], unless labels[i] is NO_CLASS."""

    names: list[str]
    labels: Integers
    notes: list[str]


def identity(cell: Cell) -> Cell:
    """What two spellings of one class have in common."""
    value = number(cell) if isinstance(cell, str) else cell
    if abs(value) < 2**53:
        return value
    words = unicodedata.normalize("NFKC", spelled(cell)).replace("\0", "").casefold().split()
    return " ".join(words).removesuffix(".")


def full_forms(values: Collection[Cell]) -> dict[Cell, Cell]:
    """Of these identities, each with the one that spells it out: "y" with "yes".

    Only its opposite shows what a letter stands for, and 1 is "yes" only where 0 may be "no".
    """
    full = {value: value for value in values}
    numbers = {value for value in values if not isinstance(value, str)}
    for opposites in _OPPOSITES:
        answers = [[form for form in forms if form in full] for forms in opposites]
        worded = [forms for forms in answers if forms and len(spelled(forms[0])) > 1]
        binary = len(worded) == 2 and numbers <= {0, 1}
        for forms in worded if all(answers) else ():
            full |= {form: full[forms[0]] for form in forms if binary or form not in numbers}
    return full


def find_classes(column: Column, usable: Mask, verbatim: bool) -> Classes:
    """The classes of the usable rows."""
    classes = _grouped(column, usable, verbatim, "class", _too_many)
    names = classes.names
    measured = (
        len(names) > max(2, np.count_nonzero(usable) / 2)
        and all(map(is_number, names))
        and not all(number(name).is_integer() for name in names)
    )
    if len(names) > MAX_CLASSES or (measured and not verbatim):
        raise _too_many(names, column.name, str(len(names)))
    return classes


def find_levels(column: Column, usable: Mask, verbatim: bool) -> Classes:
    """The levels of a category, which are found and ordered as classes are."""
    levels = _grouped(column, usable, verbatim, "level", _too_many_levels)
    if len(levels.names) > MAX_LEVELS:
        raise _too_many_levels(levels.names, column.name, str(len(levels.names)))
    return levels


def merged(classes: Classes, joins: Mapping[str, str]) -> Classes:
    """Each class goes where `joins` sends it, and a group is named "a or b"."""
    groups: dict[str, list[int]] = {}
    for label, name in enumerate(classes.names):
        groups.setdefault(joins.get(name, name), []).append(label)
    lookup = np.full(NO_CLASS + 1, NO_CLASS, np.uint8)
    for label, members in enumerate(groups.values()):
        lookup[members] = label
    names = [" or ".join(classes.names[k] for k in members) for members in groups.values()]
    return Classes(names, lookup.take(classes.labels), classes.notes)


def _grouped(
    column: Column, usable: Mask, verbatim: bool, noun: str, too_many: _TooMany
) -> Classes:
    """The usable rows' values in natural order, each named by its commonest spelling."""
    texts, row_codes = _spellings(column, too_many)
    counts = np.bincount(row_codes[usable], minlength=len(texts))
    firsts = {code: (row_codes == code).argmax() for code in np.flatnonzero(counts).tolist()}
    groups: dict[Cell, list[int]] = {}
    exact = set()
    for code in sorted(firsts, key=lambda code: (-counts[code], firsts[code])):
        text, value = texts[code], float(column.numbers[firsts[code]])
        key = value if abs(value) < 2**53 else identity(text)
        if verbatim or (text in column.levels and isinstance(key, str)):
            exact.add(key := unguarded(text) if verbatim else text)
        groups.setdefault(key, []).append(code)
    for short, full in full_forms([key for key in groups if key not in exact]).items():
        if short != full:
            groups[full] += groups.pop(short)

    named, notes = {}, []
    for key, codes in groups.items():
        forms = list(dict.fromkeys(tidy_name(texts[code].replace("\0", "")) for code in codes))
        if isinstance(key, str):
            named[key if key in exact else forms[0]] = codes
        elif column.kind == "date":
            named[date_texts(np.array([key]))[0]] = codes
        else:
            named[str(int(key)) if key.is_integer() else repr(key)] = codes
        if len(forms) > 1:
            notes.append(f"{listed([quoted(form) for form in forms], most=5)} are one {noun}.")

    names = sorted(named, key=natural_key)
    lookup = np.full(len(texts), NO_CLASS, np.uint8)
    for label, name in enumerate(names):
        lookup[named[name]] = label
    return Classes(names, lookup.take(row_codes), notes)


def _spellings(column: Column, too_many: _TooMany) -> tuple[list[str], Integers]:
    """Row i holds texts[codes[i]]."""
    bare = (column.codes == 0) & ~np.isnan(column.numbers)
    values = np.unique(column.numbers[bare])
    if len(values) + len(column.texts) - 1 > MAX_SPELLINGS:
        sample = dict.fromkeys(map(spelled, column.cells(slice(20 * MAX_SPELLINGS))))
        raise too_many(list(sample), column.name, f"more than {MAX_SPELLINGS}")
    check_name(max(column.texts, key=len))
    codes = column.codes.astype(np.uint8)
    codes[bare] = len(column.texts) + values.searchsorted(column.numbers[bare])
    return [*column.texts, *map(spelled, values.tolist())], codes


def _too_many(texts: list[str], name: str, count: str) -> Refusal:
    if sum(map(is_number, texts)) > 0.9 * len(texts):
        return Refusal(
            f"Column {quoted(name)} looks continuous: it has {count} different numbers. "
            f"Choose a label column that holds classes, at most {MAX_CLASSES} of them, "
            "or make it positive from some value up (--cut VALUE)."
        )
    return Refusal(
        f"Column {quoted(name)} has {count} different values; the limit is {MAX_CLASSES} classes. "
        "Choose another label column."
    )


def _too_many_levels(_: list[str], name: str, count: str) -> Refusal:
    return Refusal(
        f"Column {quoted(name)} has {count} different values; "
        f"the limit for a category is {MAX_LEVELS} levels."
    )
