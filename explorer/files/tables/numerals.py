"""One cell as a number, as people write them: 1.5, 1,5, 1.234,5, 1 234.5, $12, 45%, (2.50), 1e-3.

Most can be read only one way. The rest, such as 1,234, need the decimal mark of their column.
"""

import math
import re
import string
import unicodedata
from collections.abc import Iterable

MISSING = {"", "?", ".", "na", "n/a", "n.a.", "nan", "<na>", "null", "\\n", "nat"}
# Stata and SAS have a code for each reason why a value is missing.
MISSING |= {f".{letter}" for letter in string.ascii_lowercase}
# A spreadsheet's #N/A in several languages, and its errors in any: #DIV/0!, #¡VALOR!, #NAME?
MISSING |= {"#n/a", "#nv", "#n/v", "#n/b", "#n/d", "#н/д"}
SHEET_ERROR = re.compile(r"#[¡¿]?[^\W\d]+(?:/0)?[!?]")

CURRENCY = r"(?:R?\$|[€£¥₹])"
DRESSED = re.compile(
    rf"(?P<sign>[+-]?) ?{CURRENCY}? ?(?P<digits>[+-]?[\d.,][\d.,' ]*?)"
    rf"(?:e(?P<exponent>[+-]?\d{{1,4}}))? ?(?P<unit>%|{CURRENCY})?",
    re.IGNORECASE | re.ASCII,
)
# Accountants write -2.50 as (2.50) or 2.50-. Whole numbers such as (1) and 65- mean other things.
OWED = re.compile(rf"(?:{CURRENCY} *)?\(([^.,]*[.,].*)\)|([^.,]*[.,].*)-")
# Three digits after a mark could be a group of thousands. Any other count could not.
CLEAR_DECIMAL = re.compile(r"-?\d+([.,])(?:\d{4,}|\d\d?)", re.ASCII)
LOOKALIKES = str.maketrans("−–’", "--'")
LONGEST_NUMBER = 400

# For each decimal mark: what may stand between groups of digits, and the forms of a number.
GROUPERS = {".": ",' ", ",": ".' "}
PLAIN = {
    mark: re.compile(rf"[+-]?(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?", re.ASCII)
    for mark in GROUPERS
}
GROUPED = {
    # Groups of two digits are the Indian way: 12,34,567.
    mark: re.compile(
        rf"[+-]?(?=.?\d)(?:\d*|[1-9]\d{{0,2}}([{groupers}])(?:\d{{2,3}}\1)*\d{{3}})(?:[{mark}]\d*)?",
        re.ASCII,
    )
    for mark, groupers in GROUPERS.items()
}
UNGROUPED = {mark: str.maketrans(mark, ".", groupers) for mark, groupers in GROUPERS.items()}

# Translating by this gives a cell's shape. Cells of one shape are read in the same way.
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
    digits = parts["sign"] + parts["digits"]
    power = int(parts["exponent"] or 0) - (2 if parts["unit"] == "%" else 0)
    marks = [mark for mark, form in GROUPED.items() if form.fullmatch(digits)]
    if parts["exponent"]:  # nobody groups thousands in front of one
        marks = [mark for mark in marks if mark in digits] or marks
    return {mark: float(f"{digits.translate(UNGROUPED[mark])}e{power}") for mark in marks}


def number(text: str, mark: str = ".") -> float:
    """The value of `text`, or NaN. `mark` matters only if it can be read in two ways."""
    if PLAIN[mark].fullmatch(text):
        return float(text.replace(",", "."))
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
