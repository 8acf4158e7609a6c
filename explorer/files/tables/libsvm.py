"""LIBSVM: `label index:value index:value …`, where an absent feature is 0."""

import re
from collections.abc import Iterator

from explorer.files.tables.limits import check_shape
from explorer.files.tables.marks import Marks
from explorer.files.tables.source import Source
from explorer.files.tables.sparse import SparseRows
from explorer.files.tables.text_table import TextTable
from explorer.files.wording import quoted
from explorer.model.limits import Refusal

ROW = re.compile(r"[^\s:,;]+(?:\s+qid:\d+)?(?:\s+\d+:[^\s:,;]+)*+\s*(?:#.*)?")
CLOCK = re.compile(r"\S+\s+\d\d:\d\d|\d+:\S+")
LABEL = -1


def recognises(source: Source) -> bool:
    lines = [line.strip() for line in source.opening_lines[:50] if not line.startswith("#")]
    rows = [line for line in lines if ROW.fullmatch(_with_one_label(line))]
    return len(rows) > len(lines) / 2 and any(
        ":" in row and not CLOCK.fullmatch(row) for row in rows
    )


def read(source: Source) -> TextTable:
    """The label goes last, so that column k is feature k."""
    rows = SparseRows(_rows(source))
    features = range(0 if 0 in rows.listed else 1, max(rows.listed, default=0) + 1)
    rows.absent = [*((key, "0") for key in features), (LABEL, "")]
    width = len(rows.absent)
    check_shape(0, width)
    return TextTable(
        rows, [""] * width, has_header=False, label=width - 1, marks=Marks(settled=".")
    )


def _with_one_label(line: str) -> str:
    """A multi-label file's row may have several, or none."""
    return re.sub(r"^(?:\d+(?:, ?\d+)+\s+)?(?=(?:\d+:[^\s:,;]+\s*)++$)", "0 ", line)


def _rows(source: Source) -> Iterator[tuple[int, dict[int, str]]]:
    for line, text in source.lines():
        if not (words := text.partition("#")[0].split()):
            continue
        if ":" in words[0] or "," in words[0]:
            raise Refusal(
                f"Line {line} has {'no label' if ':' in words[0] else 'several labels'}, as in a "
                "multi-label LIBSVM file. Each point must have exactly one class."
            )
        row = {LABEL: words[0]}
        for word in words[1:]:
            index, colon, value = word.partition(":")
            if colon and index.isdecimal() and len(index) < 12 and int(index) not in row:
                row[int(index)] = value
            elif index != "qid":
                raise Refusal(
                    f"Line {line}: {quoted(word)} should be index:value, with an index that the "
                    "line has not used yet."
                )
        check_shape(0, max(row) + 1)
        yield line, row
