"""A column of cells to classes."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from explorer.files.tables.cells import WIDEST_GRID, Cells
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
# UTF-8 never holds this byte, so it cannot be mistaken for a cell's own.
FILL = 0xFF


@dataclass(frozen=True)
class Spellings:
    """Row i holds texts[codes[i]]."""

    texts: list[str]
    codes: Integers


@dataclass(frozen=True)
class Classes:
    """Row i is of class names[labels[i]], unless labels[i] is NO_CLASS."""

    names: list[str]
    labels: Integers
    notes: list[str]


def find_spellings(column: Iterable[Cells], name: str) -> Spellings:
    """Take the first row that has no code yet, and give its code to all the rows like it."""
    known: dict[str, int] = {}
    parts = []
    for cells in column:
        grid = cells.grid(FILL)
        words = np.ascontiguousarray(grid.view(np.uint64).T)  # (words, cells)
        codes = np.zeros(len(cells), np.uint8)
        waiting = np.ones(len(cells), np.bool_)
        while waiting[row := int(waiting.argmax())]:
            text = cells.text(row)
            check_name(text)
            same = (words == words[:, row, None]).all(axis=0)
            if cells.ends[row] - cells.starts[row] >= WIDEST_GRID:  # only its end was compared
                same[same] = [other == text for other in cells.texts(np.flatnonzero(same))]
            code = known.setdefault(text, len(known))
            if len(known) > MAX_SPELLINGS:
                raise _too_many(list(known), name, f"more than {MAX_SPELLINGS}")
            codes |= same * np.uint8(code)
            waiting &= ~same
        parts.append(codes)
    return Spellings(list(known), np.concatenate(parts))


def identity(text: str, mark: str = ".") -> float | str:
    """What two spellings of one class have in common."""
    value = number(text, mark)
    if abs(value) < 2**53:
        return value
    words = unicodedata.normalize("NFKC", text).replace("\0", "").casefold().split()
    return " ".join(words).removesuffix(".")


def find_classes(
    spellings: Spellings, usable: Mask, name: str, mark: str, verbatim: bool
) -> Classes:
    """The classes of the usable rows, in natural order, each named by its commonest spelling."""
    counts = [
        np.count_nonzero((spellings.codes == k) & usable) for k in range(len(spellings.texts))
    ]
    groups: dict[float | str, list[int]] = {}
    for code in sorted(range(len(counts)), key=lambda code: -counts[code]):
        text = spellings.texts[code]
        if counts[code] and text and (verbatim or not is_missing(text)):
            key = unguarded(text) if verbatim else identity(text, mark)
            groups.setdefault(key, []).append(code)

    named, notes = {}, []
    for key, codes in groups.items():
        forms = list(dict.fromkeys(_tidied(spellings.texts[code]) for code in codes))
        if isinstance(key, float):
            named[str(int(key)) if key.is_integer() else repr(key)] = codes
        else:
            named[key if verbatim else forms[0]] = codes
        if len(forms) > 1:
            notes.append(f"{listed([quoted(form) for form in forms], most=5)} are one class.")

    rows = sum(counts[code] for codes in groups.values() for code in codes)
    fractions = any(isinstance(key, float) and not key.is_integer() for key in groups)
    measured = fractions and len(named) > max(2, rows / 2) and all(map(is_number, named))
    if len(named) > MAX_CLASSES or measured:
        raise _too_many(list(named), name, str(len(named)))
    names = sorted(named, key=natural_key)
    lookup = np.full(len(spellings.texts), NO_CLASS, np.uint8)
    for label, class_name in enumerate(names):
        lookup[named[class_name]] = label
    return Classes(names, lookup.take(spellings.codes), notes)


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
