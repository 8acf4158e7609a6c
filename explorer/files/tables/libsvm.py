"""LIBSVM: `label index:value index:value …`, where an absent feature is 0."""

import re
from collections.abc import Iterator
from dataclasses import replace

from explorer.files.progress import part
from explorer.files.tables.limits import check_cells
from explorer.files.tables.marks import Marks
from explorer.files.tables.rows import in_blocks, joined
from explorer.files.tables.source import Source
from explorer.files.tables.text_table import TextTable
from explorer.files.wording import quoted
from explorer.model.limits import Refusal

ROW = re.compile(r"[^\s:,;]+(?:\s+qid:\d+)?(?:\s+\d+:[^\s:,;]+)*+\s*(?:#.*)?")
CLOCK = re.compile(r"\S+\s+\d\d:\d\d")
INDEX = re.compile(r"\s(\d{1,11}):")


def recognises(source: Source) -> bool:
    lines = [line.strip() for line in source.opening_lines[:50] if not line.startswith("#")]
    rows = [line for line in lines if ROW.fullmatch(line)]
    return len(rows) > len(lines) / 2 and any(
        ":" in row and not CLOCK.fullmatch(row) for row in rows
    )


def read(source: Source) -> TextTable:
    """The label goes last, so that column k is feature k."""
    lowest, highest = 1, 0
    for count, (_, text) in enumerate(_lines(source, 0, 0.2), 1):
        indices = [lowest, *map(int, INDEX.findall(text))]
        lowest, highest = min(indices), max([highest, *indices[1:]])
        check_cells(count, highest - lowest + 2)
    width = highest - lowest + 2
    rows = joined(in_blocks(_rows(_lines(source, 0.2, 1), lowest, width)))
    return TextTable(
        rows, [""] * width, has_header=False, label=width - 1, marks=Marks(settled=".")
    )


def _lines(source: Source, start: float, end: float) -> Iterator[tuple[int, str]]:
    """Without their comments. They are read twice, first to find how wide the table is."""
    lines = replace(source, progress=part(source.progress, start, end)).lines()
    return ((line, text.partition("#")[0]) for line, text in lines if not text.startswith("#"))


def _rows(
    lines: Iterator[tuple[int, str]], lowest: int, width: int
) -> Iterator[tuple[int, list[str]]]:
    for line, text in lines:
        label, *words = text.split()
        row, used = ["0"] * (width - 1) + [label], set()
        for word in words:
            index, colon, value = word.partition(":")
            if colon and index.isdecimal() and len(index) < 12 and int(index) not in used:
                used.add(int(index))
                row[int(index) - lowest] = value
            elif index != "qid":
                raise Refusal(
                    f"Line {line}: {quoted(word)} should be index:value, with an index that the "
                    "line has not used yet."
                )
        yield line, row
