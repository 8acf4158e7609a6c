"""Numbers as people write them: 1.5, 1,5, 1.234,5, 1 234.5, $12, 45%, 1e-3.

Most can be read only one way. The rest, such as 1,234, need the decimal mark of their column.
"""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace

import msgspec
import numpy as np

from explorer.files.tables.blocks import SPACE, WIDEST_GRID, Cells
from explorer.model.arrays import Floats

MISSING = frozenset(
    ["", "?", ".", "na", "n/a", "n.a.", "nan", "<na>", "null", "\\n", "#n/a", "#null!"]
) | {"#div/0!", "#value!", "#ref!", "#name?", "#num!"}
CURRENCY = r"(?:R?\$|[€£¥₹])"
DRESSED = re.compile(
    rf"([+-]?) ?{CURRENCY}? ?([+-]?[\d.,][\d.,' ]*?)(e[+-]?\d{{1,4}})? ?(%|{CURRENCY})?",
    re.I | re.A,
)
PLAIN = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?", re.I | re.A)
# Groups of two digits are the Indian way: 12,34,567.
FORMS = {
    mark: re.compile(
        rf"[+-]?(?=.?\d)(?:\d*|[1-9]\d{{0,2}}([{other}' ])(?:\d{{2,3}}\1)*\d{{3}})(?:[{mark}]\d*)?"
    )
    for mark, other in (".,", ",.")
}
NOT_OF = {mark: str.maketrans(mark, ".", other + "' ") for mark, other in (".,", ",.")}
LOOKALIKES = str.maketrans("−–’", "--'")
LONGEST_NUMBER = 400

# A point among decimal commas becomes a letter, so that JSON refuses it.
FROM_DECIMAL_COMMAS = bytes.maketrans(b",.", b".x")
PACKED_FLOAT = np.dtype([("tag", "u1"), ("value", ">f8")])
JSON_NUMBERS = msgspec.json.Decoder(list[float])
SHAPES = bytes.maketrans(b"23456789", b"11111111")


def is_missing(text: str) -> bool:
    return text.strip().casefold() in MISSING


def readings(text: str) -> dict[str, float]:
    """The value of `text` under each decimal mark with which it is a number."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(LOOKALIKES)
    parts = DRESSED.fullmatch(text.strip(" \t\n\0")) if len(text) <= LONGEST_NUMBER else None
    if parts is None:
        return {}
    digits = parts[1] + parts[2]
    power = int(parts[3][1:] if parts[3] else 0) - 2 * (parts[4] == "%")
    found = {
        mark: float(f"{digits.translate(NOT_OF[mark])}e{power}")
        for mark, form in FORMS.items()
        if form.fullmatch(digits)
    }
    # Nobody groups thousands in front of an exponent.
    return {mark: found[mark] for mark in found if mark in digits} or found if parts[3] else found


def number(text: str, mark: str = ".") -> float:
    """The value of `text`, or NaN. `mark` matters only if it can be read in two ways."""
    if mark == "." and PLAIN.fullmatch(text):
        return float(text)
    found = readings(text)
    return found.get(mark, next(iter(found.values()), math.nan))


def is_number(text: str) -> bool:
    return math.isfinite(number(text))


def is_ambiguous(text: str) -> bool:
    return len(set(readings(text).values())) > 1


def marks_shown(texts: Iterable[str]) -> set[str]:
    """The decimal marks that some of these cells cannot be read without."""
    shapes = {text.encode().translate(SHAPES): text for text in texts}
    return {mark for found in map(readings, shapes.values()) if len(found) == 1 for mark in found}


def numbers(cells: Cells, mark: str) -> Floats:
    """`number` of every cell.

    A column of ordinary numbers is nearly a JSON array, which msgspec reads with correct rounding
    several times as fast as `float` does. The other cells are read one by one.
    """
    if mark == ",":
        grid = replace(cells, data=cells.data.translate(FROM_DECIMAL_COMMAS)).grid(SPACE)
    else:
        grid = cells.grid(SPACE)
    lengths = cells.ends - cells.starts
    last = np.frombuffer(cells.data, np.uint8).take(cells.ends - 1)
    ordinary = ((last - ord("0") < 10) | (last == SPACE)) & (lengths > 0) & (lengths < WIDEST_GRID)
    odd = np.flatnonzero(~ordinary)
    grid[odd] = SPACE
    grid[odd, 0] = ord("0")
    grid[:, -1] = ord(",")
    values = _json_numbers(b"".join([b"[", grid.data, b"0]"]))[:-1]
    if len(values) != len(cells):
        values, odd = np.empty(len(cells)), np.arange(len(cells))
    texts = cells.texts(odd)
    known = {text: number(text, mark) for text in set(texts)}
    values[odd] = [known[text] for text in texts]
    return values


def _json_numbers(array: bytes) -> Floats:
    """The numbers of a JSON array, or none if it holds anything else."""
    try:
        floats = JSON_NUMBERS.decode(array)
    except msgspec.DecodeError:
        return np.empty(0)
    # MessagePack ends in the floats themselves, and is a far quicker way to NumPy than a list is.
    packed = msgspec.msgpack.encode(floats)
    start = len(packed) - len(floats) * PACKED_FLOAT.itemsize
    return np.frombuffer(packed, PACKED_FLOAT, offset=start)["value"].astype(np.float64)


def marked_shapes(cells: Cells) -> dict[bytes, int]:
    """For each pattern of digits and marks, such as 11.111, the first row that has it."""
    grid = cells.grid()
    if b"." not in (data := grid.tobytes()) and b"," not in data:
        return {}
    shapes = np.frombuffer(data.translate(SHAPES), f"S{grid.shape[1]}").tolist()
    rows = dict(zip(reversed(shapes), reversed(range(len(shapes))), strict=True))
    return {shape: row for shape, row in rows.items() if b"." in shape or b"," in shape}
