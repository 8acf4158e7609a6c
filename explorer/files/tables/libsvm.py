"""LIBSVM: `label index:value index:value …`, where an absent feature is 0."""

import re
from collections.abc import Iterator
from dataclasses import replace

from explorer.files.tables.blocks import batches
from explorer.files.tables.limits import check_width, within_limits
from explorer.files.tables.source import Source
from explorer.files.tables.sparse import sparse_block
from explorer.files.tables.table import Table
from explorer.files.wording import quoted
from explorer.model.limits import Refusal

ROW = re.compile(r"[^\s:,;]+(?:\s+qid:\d+)?(?:\s+\d+:[^\s:,;]+)*+\s*(?:#.*)?")
CLOCK = re.compile(r"\S+\s+\d\d:\d\d")
LABEL = -1


def recognises(source: Source) -> bool:
    lines = [line.strip() for line in source.opening_lines[:50] if not line.startswith("#")]
    rows = [line for line in lines if ROW.fullmatch(line)]
    return len(rows) > len(lines) / 2 and any(
        ":" in row and not CLOCK.fullmatch(row) for row in rows
    )


def read(source: Source) -> Table:
    """The label goes last, so that column k is feature k."""
    blocks = within_limits(sparse_block(*batch) for batch in batches(_rows(source)))
    lowest = 0 if any((block.keys == 0).any() for block in blocks) else 1
    highest = max((int(block.keys.max()) for block in blocks), default=0)
    absent = (*((key, "0") for key in range(lowest, highest + 1)), (LABEL, ""))
    check_width(len(absent))
    return Table(
        [replace(block, absent=absent) for block in blocks],
        [""] * len(absent),
        has_header=False,
        decimal=".",
        label=len(absent) - 1,
    )


def _rows(source: Source) -> Iterator[tuple[int, dict[int, str]]]:
    for line, text in source.lines():
        if not (words := text.partition("#")[0].split()):
            continue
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
        check_width(max(row) + 1)
        yield line, row
