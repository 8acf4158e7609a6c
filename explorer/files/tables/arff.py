"""Weka's ARFF, with dense or sparse rows."""

import re
from collections.abc import Iterator

from explorer.files.tables.dates import ORDERS
from explorer.files.tables.limits import check_shape
from explorer.files.tables.marks import Marks
from explorer.files.tables.source import Source
from explorer.files.tables.sparse import SparseRows
from explorer.files.tables.text_table import Declared, TextTable
from explorer.files.wording import quoted
from explorer.model.limits import Refusal

QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
DECLARATION = re.compile(r"\s*@(?:relation|attribute)\s", re.IGNORECASE)
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
TOKEN = re.compile(rf"{QUOTED}|%.*|[,{{}}]|[^\s,{{}}%]+")
SPECIAL = re.compile(r"""['"%{]""")


def recognises(source: Source) -> bool:
    return any(map(DECLARATION.match, source.opening_lines))


def read(source: Source) -> TextTable:
    lines = source.lines()
    titles: list[str] = []
    declared: dict[int, Declared] = {}
    for line, text in lines:
        if text.casefold().startswith("@data"):
            break
        if text.casefold().startswith("@attribute"):
            attribute = ATTRIBUTE.fullmatch(text)
            if attribute is None or attribute[2].casefold().startswith("relational"):
                raise Refusal(f"Line {line}: the attribute {quoted(text)} cannot be read.")
            declared[len(titles)] = _declared(attribute[2])
            titles.append(_unquoted(attribute[1]))
            check_shape(0, len(titles))
    else:
        raise Refusal("This ARFF file has no @data line.")
    if not titles:
        raise Refusal("This ARFF file has no @attribute lines.")
    rows = SparseRows(_rows(lines, len(titles)))
    # A sparse row leaves out zeros, and the first value of a nominal attribute is its zero.
    rows.absent = [(k, (*column.levels, "0")[0]) for k, column in declared.items()]
    last = len(titles) - 1
    return TextTable(
        rows,
        titles,
        has_header=True,
        label=last if declared[last].levels else None,
        marks=Marks(settled="."),
        declared=declared,
    )


def _declared(kind: str) -> Declared:
    """From what follows an attribute's name: {no, yes}, or date "dd/MM/yyyy"."""
    if kind.startswith("{"):
        return Declared(tuple(dict.fromkeys(" ".join(w) for w in _cells(kind[1:]) if w)))
    if kind.casefold().startswith("date"):
        order = "".join(dict.fromkeys(re.findall("[yMd]", kind[4:]))).lower() or "ymd"
        return Declared(date_order=order if order in ORDERS else "")
    return Declared()


def _rows(lines: Iterator[tuple[int, str]], width: int) -> Iterator[tuple[int, dict[int, str]]]:
    """A row that does not fit the attributes is all missing values, so it is skipped and listed."""
    for line, text in lines:
        if not text.startswith("%"):
            row = _sparse(text[1:], width) if text.startswith("{") else _dense(text, width)
            yield line, dict.fromkeys(range(width), "?") if row is None else row


def _dense(text: str, width: int) -> dict[int, str] | None:
    if SPECIAL.search(text) or "," not in text:
        cells = _cells(text)
        values = cells[0] if len(cells) == 1 else [" ".join(words) for words in cells]
    else:
        values = [cell.strip() for cell in text.split(",")]
    while len(values) > width and not values[-1]:
        values.pop()
    return dict(enumerate(values)) if len(values) == width else None


def _sparse(text: str, width: int) -> dict[int, str] | None:
    row = {}
    for index, *words in filter(None, _cells(text)):
        if not (words and index.isdecimal() and len(index) < 6 and int(index) < width):
            return None
        row[int(index)] = " ".join(words)
    return row


def _cells(text: str) -> list[list[str]]:
    """The words between the commas, up to a comment or a brace (which opens a row's weight)."""
    cells: list[list[str]] = [[]]
    for token in TOKEN.findall(text):
        if token[0] in "%{}":
            break
        if token == ",":
            cells.append([])
        else:
            cells[-1].append(_unquoted(token))
    return cells


def _unquoted(token: str) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1]) if re.fullmatch(QUOTED, token) else token
