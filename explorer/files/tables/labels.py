"""A column of cells to classes."""

import unicodedata
from dataclasses import dataclass

import numpy as np

from explorer.document.table import Cell, Column, spelled
from explorer.files.tables.limits import check_name
from explorer.files.tables.numerals import is_missing, is_number, number
from explorer.files.tables.writing import unguarded
from explorer.files.wording import listed, quoted
from explorer.model.arrays import Integers, Mask
from explorer.model.classes import natural_key
from explorer.model.limits import MAX_CLASSES, Refusal

# Room for every class to be written in many ways, and an early end for a column of measurements.
MAX_SPELLINGS = 250
NO_CLASS = 255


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


def find_classes(column: Column, usable: Mask, verbatim: bool) -> Classes:
    """The classes of the usable rows, in natural order, each named by its commonest spelling."""
    texts, row_codes = _spellings(column)
    groups: dict[Cell, list[int]] = {}
    counts, firsts = {}, {}
    for code, text in enumerate(texts):
        rows = row_codes == code
        if text and (verbatim or not is_missing(text)) and (rows & usable).any():
            counts[code], firsts[code] = np.count_nonzero(rows & usable), rows.argmax()
    for code in sorted(counts, key=lambda code: (-counts[code], firsts[code])):
        value = float(column.numbers[firsts[code]])
        key = value if abs(value) < 2**53 else identity(texts[code])
        groups.setdefault(unguarded(texts[code]) if verbatim else key, []).append(code)

    named, notes = {}, []
    for key, codes in groups.items():
        forms = list(dict.fromkeys(_tidied(texts[code]) for code in codes))
        if isinstance(key, float):
            named[str(int(key)) if key.is_integer() else repr(key)] = codes
        else:
            named[key if verbatim else forms[0]] = codes
        if len(forms) > 1:
            notes.append(f"{listed([quoted(form) for form in forms], most=5)} are one class.")

    fractions = any(isinstance(key, float) and not key.is_integer() for key in groups)
    measured = (
        fractions and len(named) > max(2, sum(counts.values()) / 2) and all(map(is_number, named))
    )
    if len(named) > MAX_CLASSES or measured:
        raise _too_many(list(named), column.name, str(len(named)))
    names = sorted(named, key=natural_key)
    lookup = np.full(len(texts), NO_CLASS, np.uint8)
    for label, class_name in enumerate(names):
        lookup[named[class_name]] = label
    return Classes(names, lookup.take(row_codes), notes)


def _spellings(column: Column) -> tuple[list[str], Integers]:
    """Row i holds texts[codes[i]]."""
    bare = (column.codes == 0) & ~np.isnan(column.numbers)
    values = np.unique(column.numbers[bare])
    if len(values) + len(column.texts) - 1 > MAX_SPELLINGS:
        sample = dict.fromkeys(map(spelled, column.cells(slice(20 * MAX_SPELLINGS))))
        raise _too_many(list(sample), column.name, f"more than {MAX_SPELLINGS}")
    check_name(max(column.texts, key=len))
    codes = column.codes.astype(np.uint8)
    codes[bare] = len(column.texts) + values.searchsorted(column.numbers[bare])
    return [*column.texts, *map(spelled, values.tolist())], codes


def _tidied(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.replace("\0", "").split()))


def _too_many(texts: list[str], name: str, count: str) -> Refusal:
    if sum(map(is_number, texts)) > 0.9 * len(texts):
        return Refusal(
            f"Column {quoted(name)} looks continuous: it has {count} different numbers. "
            f"Choose a label column that holds classes, at most {MAX_CLASSES} of them."
        )
    return Refusal(
        f"Column {quoted(name)} has {count} different values; the limit is {MAX_CLASSES} classes. "
        "Choose another label column."
    )
