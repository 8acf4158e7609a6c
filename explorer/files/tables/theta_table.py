"""A table of somebody's θs, however it was saved, to the plain CSV that the model reads.

It keeps the digits that each number was written with, since they show how it was rounded.
"""

import math
import re
from collections.abc import Sequence

from explorer.files.progress import unwatched
from explorer.files.tables import delimited
from explorer.files.tables.body import Row
from explorer.files.tables.layout import SUMMARY
from explorer.files.tables.numerals import is_missing, is_number, number
from explorer.files.tables.source import Source
from explorer.files.wording import quoted
from explorer.model.checking.reading import NUMBER, kind_of
from explorer.model.limits import Refusal

_IS_PLAIN = re.compile(NUMBER, re.IGNORECASE).fullmatch
_PRINTED = re.compile(
    r"""(?<!\w)\[\s*[-\d.]  # an array
    | e[-+]\d+\ \*  # MATLAB's common factor
    | [^\W\d]\ ?[=:]\ *-?[\d.]+[,\ \t]+-?[\d.]  # a name before several numbers
    | ^[^\W\d][a-z\ ]*\ -?[\d.]+(?:,?\ +-?[\d.]+)+\s*$  # the same with no colon
    | ^\#\ *(?:step|iter|epoch)\w*\ +\d  # a step's number in a comment""",
    re.VERBOSE | re.MULTILINE,
)


def plain_csv(text: str) -> str | None:
    """The columns that may hold a step or a weight. None, if this is a log and not a table."""
    try:
        names, rows = ([], []) if _PRINTED.search(text) else _names_and_rows(text)
    except Refusal:  # a log may hold anything, such as a lone quotation mark
        return None
    columns = [[row[k] for row in rows if not is_missing(row[k])] for k in range(len(names))]
    numeric = [k for k, cells in enumerate(columns) if _mostly_numbers(cells)]
    kinds = list(map(kind_of, names))
    headed = "step" in kinds or "theta" in kinds
    has_words = any(cells for k, cells in enumerate(columns) if k not in numeric)
    if not numeric or (has_words and not headed) or any(_is_prose(row, names) for row in rows):
        return None

    wanted = [
        k
        for k, kind in enumerate(kinds)
        if kind == "theta" or (k in numeric and kind in ("", "step"))
    ]
    # No program groups the thousands of a weight, so without a point a comma is the decimal mark.
    mark = "." if any("." in row[k] for row in rows for k in wanted) else ","
    lines = [",".join(re.sub(r"\W+", "_", names[k]).strip("_") for k in wanted)]
    for row in rows:
        if _is_header(row, names):
            raise Refusal(f"Line {row.line} is the header again. Give the θs of one run only.")
        if row.extent > len(names):
            raise Refusal(f"Line {row.line} has {row.extent} cells, but the others {len(names)}.")
        lines.append(",".join(_numeral(row, k, names[k], mark) for k in wanted))
    return "\n".join(lines)


def _names_and_rows(text: str, header: bool | None = None) -> tuple[list[str], list[Row]]:
    """A column may have no name. Remarks below the numbers are left out."""
    table = delimited.read(
        Source(text.encode(errors="replace"), None, None, header, unwatched, "utf-8")
    )
    names = list(table.titles)
    numerals = list(filter(_IS_PLAIN, names))
    if numerals and not _counts_columns(numerals):
        if 2 * len(numerals) >= len(names):  # that is the first θ, with a bad cell
            return _names_and_rows(text, header=False)
        names = [""] * len(names)  # that is a title, such as alpha = 0.3
    pairs = zip(table.rows.lines.tolist(), table.rows.texts(slice(None)), strict=True)
    rows = [Row(line, [cell.strip() for cell in cells]) for line, cells in pairs]
    rows = [row for row in rows if re.search(r"\w", "".join(row.cells))]  # and not a rule
    while rows and (_is_prose(rows[-1], names) or SUMMARY.fullmatch(rows[-1][0])):
        rows.pop()
    width = max((len(row.cells) for row in rows), default=0)
    if len(names) > width or table.reading.doubt:  # so is a line with too many words, or too few
        names = [""] * min(len(names), width)
    if rows and not table.has_header and _counts_columns(rows[0].filled):
        rows.pop(0)
    return [name if re.search(r"[^\W\d]", name) else "" for name in names], rows


def _counts_columns(cells: Sequence[str]) -> bool:
    """As pandas heads the columns that have no names."""
    return len(cells) > 1 and list(cells) == list(map(str, range(len(cells))))


def _is_prose(row: Row, names: list[str]) -> bool:
    """A log says what its numbers are again and again, and a table says it once."""
    worded = row[0][:1].isalpha() and not _mostly_numbers(row.filled)
    return worded and not _is_header(row, names)


def _is_header(row: Row, names: list[str]) -> bool:
    return len(row.filled) > 1 and row.cells == names and all(map(kind_of, row.filled))


def _mostly_numbers(cells: Sequence[str]) -> bool:
    return sum(bool(_IS_PLAIN(cell)) or is_number(cell) for cell in cells) > len(cells) / 2


def _numeral(row: Row, k: int, name: str, mark: str) -> str:
    """With a decimal point. An infinity or a NaN is what a descent came to, and so is kept."""
    cell = row[k].replace("−", "-")
    if _IS_PLAIN(plain := cell.replace(mark, ".")):
        return plain
    if math.isnan(value := number(cell, mark)):
        held, column = quoted(cell) if cell else "nothing", quoted(name) if name else k + 1
        raise Refusal(f"Line {row.line} has {held} in column {column}, where a number is needed.")
    return repr(value)
