"""An array as NumPy, PyTorch or Python prints it: [[1. 2.] [3. 4.]], or array([[1, 2], [3, 4]])."""

import re
from collections.abc import Iterator
from dataclasses import replace

from explorer.files.tables.layout import SHORTENED, find_table
from explorer.files.tables.limits import check_shape
from explorer.files.tables.marks import Marks
from explorer.files.tables.rows import Rows
from explorer.files.tables.source import ASIDES, Source
from explorer.files.tables.text_table import TextTable
from explorer.model.limits import Refusal

# Each is something that JSON does not have.
OPENING = re.compile(
    r"""\s*(?:(?:\w+ ?= ?)?[\w.]+\(\[\s*[\[(]|\w+ ?= ?\[\s*[\[(]|\[\s*\("""
    r"""|\[\s*\[[^"{]*?(?:[\w.] +[-\w]|\]\s+\[|'|\.[\s,\]]|True|False|None|nan|\],\s*\])"""
    r"""|\[ *-?\d[\d.e+-]* +-?\d[^\]]*\]\s*\[)"""
)
TEXT = r"""'[^'\n]*'|"[^"\n]*\""""
TOKEN = re.compile(rf"""{TEXT}|[\[\]()]|[^\s,\[\]()]+""")
SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")


def recognises(source: Source) -> bool:
    return bool(OPENING.match(source.opening))


def read(source: Source) -> TextTable:
    table = find_table(Rows.of(_rows(source)), source.header, aligned=True)
    return replace(table, marks=Marks(settled="."))


def _rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    """What the innermost brackets hold, numbered from 1: a row may take several lines."""
    row: list[str] | None = None
    count = 0
    for _, text in source.lines():
        if text.startswith(ASIDES):
            continue
        for token in TOKEN.findall(SCALAR.sub(r"\1", text.partition("shape=")[0])):
            if token == "...":
                raise Refusal(f"This is a printed NumPy array. {SHORTENED}")
            if token in "[(":
                row = []
            elif token in "])":
                if row:
                    check_shape(count := count + 1, len(row))
                    yield count, row
                row = None
            elif row is not None:
                row.append(token[1:-1] if token[0] in "'\"" else token)
