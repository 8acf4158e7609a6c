"""Limits on a zipped workbook, checked before it is loaded.

The loader holds a sheet as a full rectangle, and ends the whole process if that does not fit in
memory. A small file can ask for a vast one, with a single far cell or a repeated row.
"""

import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

import numpy as np

from explorer.files.tables.progress import Progress, part
from explorer.model.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_POINTS, Refusal

PIECE_BYTES = 1 << 18
MAX_CELLS = 25_000_000
# What the loader needs at its peak, with the copies that it makes.
MEMORY_PER_BYTE = 3
MEMORY_PER_EXCEL_CELL = 48
MEMORY_PER_ODS_CELL = 160
LONGEST_CELL = 4_000_000
FILLED_CELL = re.compile(rb"""\br=["']([A-Z]{1,7})(\d{1,10})["'][^<>]*+(?<!/)>""")
ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)((?:[\s/][^<>]*)?)>")
REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,18})""")


class Extent(NamedTuple):
    """How far the filled cells of a sheet reach, and the bytes that its repeats add."""

    rows: int
    columns: int
    repeated: int = 0


def check_archive(stream: BinaryIO, progress: Progress) -> None:
    with zipfile.ZipFile(stream) as archive:
        size = sum(member.file_size for member in archive.infolist())
        _check_size(size)
        is_ods = "content.xml" in archive.namelist()
        done = cells = repeated = 0
        for member in archive.infolist():
            start, done = done, done + member.file_size
            pieces = _pieces(archive, member, part(progress, start / size, done / size))
            for extent in _ods_extents(pieces) if is_ods else _excel_extents(pieces):
                cells = max(cells, extent.rows * extent.columns)
                repeated = max(repeated, extent.repeated)
                if cells > MAX_CELLS:
                    raise Refusal(
                        f"A sheet reaches over {extent.rows:,} rows and {extent.columns:,} "
                        f"columns; the limits are {MAX_POINTS:,} points, {MAX_COLUMNS:,} columns "
                        f"and {MAX_CELLS:,} cells."
                    )
    _check_size(size + repeated)
    per_cell = MEMORY_PER_ODS_CELL if is_ods else MEMORY_PER_EXCEL_CELL
    # Asked for here, a lack of memory is a MemoryError. Left untouched, the memory costs nothing.
    np.empty(MEMORY_PER_BYTE * (size + repeated) + per_cell * cells, np.uint8)


def _pieces(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, progress: Progress
) -> Iterator[bytes]:
    """Whole tags at a time. Reading to the end also exposes a size that was understated."""
    rest = b""
    with archive.open(member) as content:
        while piece := content.read(PIECE_BYTES):
            progress(content.tell() / member.file_size)
            if member.filename.lower().endswith(".xml"):
                whole, end, rest = (rest + piece).rpartition(b">")
                if len(rest) > LONGEST_CELL:
                    raise Refusal(
                        f"A cell is longer than the limit of {LONGEST_CELL:,} characters."
                    )
                yield whole + end


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(
            f"The workbook unpacks to {size / 1e6:,.0f} MB; "
            f"the limit is {MAX_FILE_BYTES / 1e6:,.0f} MB."
        )


def _excel_extents(pieces: Iterable[bytes]) -> Iterator[Extent]:
    """A cell may name its place, or just follow the one before."""
    rows = columns = rows_seen = cells_in_row = 0
    for piece in pieces:
        counts = [row.count(b"</c>") for row in piece.split(b"</row>")]
        counts[0] += cells_in_row
        rows_seen, cells_in_row = rows_seen + len(counts) - 1, counts[-1]
        columns = max(columns, *counts)
        if cells := FILLED_CELL.findall(piece):
            letters, digits = zip(*cells, strict=True)
            rows = max(rows, *map(int, digits))
            columns = max(columns, *map(_column_number, set(letters)))
        if piece.count(b"</c>") > len(cells):
            rows = max(rows, rows_seen)
        yield Extent(rows, columns)


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26 and AA is 27."""
    return 26 * _column_number(letters[:-1]) + letters[-1] - ord("A") + 1 if letters else 0


def _ods_extents(pieces: Iterable[bytes]) -> Iterator[Extent]:
    row = column = columns = height = copies = repeated = 0
    for piece in pieces:
        continued, *parts = ODS_TAG.split(piece)
        repeated += copies * _text_size(continued)
        for tag, attributes, content in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            repeats = int(found[1]) if (found := REPEATS.search(attributes)) else 1
            copies = 0
            if tag == b"table":
                row = columns = 0
            elif tag == b"table-row":
                row, column, height = row + repeats, 0, repeats
            else:
                column += repeats
                if b"value" in attributes:
                    columns, copies = max(columns, column), max(height * repeats - 1, 0)
                    repeated += copies and copies * _text_size(content)
                    yield Extent(row, columns, repeated)
        yield Extent(0, 0, repeated)


def _text_size(xml: bytes) -> int:
    return len(re.sub(rb"<[^<>]*>", b"", xml))
