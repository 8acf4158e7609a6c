"""Numbers as people write them: 1.5, 1,5, 1.234,5, 1 234.5, $12, 45%, (2.50), 1e-3.

Most can be read only one way. The rest, such as 1,234, need the decimal mark of their column.
"""

import math
import re
import unicodedata
from collections.abc import Iterable

import msgspec
import numpy as np

from explorer.files.tables.blocks import SPACE, Cells
from explorer.files.tables.decimals import decimals
from explorer.model.arrays import Floats

MISSING = frozenset(["", "?", ".", "na", "n/a", "n.a.", "nan", "<na>", "null", "\\n", "#n/a"]) | {
    "#nv",
    "#n/v",
    "#n/b",
    "#n/d",
    "#н/д",
}
# A spreadsheet's errors in any language: #DIV/0!, #WERT!, #¡VALOR!, #NAME?
SHEET_ERROR = re.compile(r"#[¡¿]?[^\W\d]+(?:/0)?[!?]")
CURRENCY = r"(?:R?\$|[€£¥₹])"
DRESSED = re.compile(
    rf"([+-]?) ?{CURRENCY}? ?([+-]?[\d.,][\d.,' ]*?)(e[+-]?\d{{1,4}})? ?(%|{CURRENCY})?",
    re.I | re.A,
)
# Accountants write -2.50 as (2.50) or 2.50-. Whole numbers such as (1) and 65- mean other things.
OWED = re.compile(rf"(?:{CURRENCY} *)?\(([^.,]*[.,].*)\)|([^.,]*[.,].*)-")
PLAIN = {
    mark: re.compile(rf"[+-]?(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:e[+-]?\d+)?", re.I | re.A)
    for mark in ".,"
}
CLEAR_DECIMAL = re.compile(r"-?\d+([.,])(?:\d{4,}|\d\d?)", re.A)
# Groups of two digits are the Indian way: 12,34,567.
FORMS = {
    mark: re.compile(
        rf"[+-]?(?=.?\d)(?:\d*|[1-9]\d{{0,2}}([{other}' ])(?:\d{{2,3}}\1)*\d{{3}})(?:[{mark}]\d*)?",
        re.A,
    )
    for mark, other in (".,", ",.")
}
NOT_OF = {mark: str.maketrans(mark, ".", other + "' ") for mark, other in (".,", ",.")}
LOOKALIKES = str.maketrans("−–’", "--'")
LONGEST_NUMBER = 400
FEW_CELLS = 20

# A point among decimal commas becomes a letter, so that JSON refuses it.
FROM_DECIMAL_COMMAS = bytes.maketrans(b",.", b".x")
PACKED_FLOAT = np.dtype([("tag", "u1"), ("value", ">f8")])
JSON_NUMBERS = msgspec.json.Decoder(list[float])
SHAPES = bytes.maketrans(b"23456789", b"11111111")


def is_missing(text: str) -> bool:
    text = text.strip()
    return text.casefold() in MISSING or (text.isupper() and bool(SHEET_ERROR.fullmatch(text)))


def readings(text: str) -> dict[str, float]:
    """The value of `text` under each decimal mark with which it is a number."""
    if clear := CLEAR_DECIMAL.fullmatch(text):
        return {clear[1]: float(text.replace(",", "."))}
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(LOOKALIKES)
    text = text.strip(" \t\n\0")
    if text.endswith((")", "-")) and (owed := OWED.fullmatch(text)):
        text = f"-{owed[1] or owed[2]}"
    parts = DRESSED.fullmatch(text) if len(text) <= LONGEST_NUMBER else None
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
    if PLAIN[mark].fullmatch(text):
        return float(text.replace(",", "."))
    if len(text) <= LONGEST_NUMBER and FORMS[mark].fullmatch(text):
        return float(text.translate(NOT_OF[mark]))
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
    """`number` of every cell, each by the quickest of three readers that can read it."""
    values, done = decimals(cells, mark)
    if done.all():
        return values
    empty = cells.starts == cells.ends
    values[empty] = math.nan
    rest = np.flatnonzero(~(done | empty))
    if len(rest) > FEW_CELLS:
        values[rest] = _as_json(cells.only(rest), mark)
        rest = rest[np.isnan(values[rest])]
    texts = cells.texts(rest)
    known = {text: number(text, mark) for text in set(texts)}
    values[rest] = [known[text] for text in texts]
    return values


def _as_json(cells: Cells, mark: str) -> Floats:
    """Numbers with exponents, spaces or many digits, and NaN for the cells that are not read.

    Such a column is nearly a JSON array, which msgspec reads with correct rounding several times
    as fast as `float` does.
    """
    grid = cells.grid(SPACE, margin=1)
    last = grid[:, -1]
    odd = np.flatnonzero(~((last - ord("0") < 10) | (last == SPACE)) | (grid[:, 0] != SPACE))
    grid[odd] = SPACE
    grid[odd, -1] = ord("0")
    if mark == ",":
        grid = np.frombuffer(bytearray(grid).translate(FROM_DECIMAL_COMMAS), np.uint8).reshape(
            grid.shape
        )
    grid[:, 0] = ord(",")
    values = _json_numbers(b"".join([b"[0", grid.data, b"]"]))[1:]
    if len(values) != len(cells):
        return np.full(len(cells), math.nan)
    values[odd] = math.nan
    # To JSON, -0 is an integer, which has no sign.
    values[values == 0] = math.nan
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


def marked_shapes(cells: Cells, marks: bytes) -> dict[bytes, int]:
    """For each pattern of digits and marks, such as 11.111, the first row that has it.

    It is empty unless one of `marks` occurs somewhere in these cells.
    """
    grid = cells.grid(SPACE)
    data = grid.tobytes()
    if not any(mark in data for mark in marks):
        return {}
    shapes = np.frombuffer(data.translate(SHAPES), f"S{grid.shape[1]}").tolist()
    rows = dict(zip(reversed(shapes), reversed(range(len(shapes))), strict=True))
    return {shape: row for shape, row in rows.items() if b"." in shape or b"," in shape}
