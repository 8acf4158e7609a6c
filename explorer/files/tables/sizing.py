"""Limits on a workbook, checked from its bytes before it is loaded.

The loader holds a sheet as a full rectangle, and ends the whole process if that does not fit in
memory. A small file can ask for a vast one, with a single far cell or a repeated row.
"""

import re
import struct
import zipfile
from collections.abc import Iterable, Iterator
from io import BytesIO

import numpy as np

from explorer.files.progress import Progress, part
from explorer.files.tables.limits import MAX_LOADED_CELLS
from explorer.model.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_POINTS, Refusal

PIECE_BYTES = 1 << 18
LONGEST_CELL = 4_000_000
# What the loader needs at its peak, with the copies that it makes.
MEMORY_PER_BYTE = 3
MEMORY_PER_EXCEL_CELL = 48
MEMORY_PER_ODS_CELL = 160

XLSX_FILLED_CELL = re.compile(rb"""\br=["']([A-Z]{1,7})(\d{1,10})["'][^<>]*+(?<!/)>""")

ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)((?:[\s/][^<>]*)?)>")
ODS_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,18})""")

# A record's type and its size. Each takes seven bits of a byte; the eighth says that more follow.
XLSB_RECORD = re.compile(rb"([\x80-\xff]?[\x00-\x7f])([\x80-\xff]{0,3}[\x00-\x7f])")
XLSB_ROW = 0
XLSB_FILLED_CELLS = range(2, 12)

# The records BOF, for a worksheet, and DIMENSIONS.
XLS_SHEET = b"\x09\x08\x10\x00\x00\x06\x10\x00"
XLS_RANGE = re.compile(rb"\x00\x02\x0e\x00(.{12})\x00\x00", re.DOTALL)

# How far a sheet's filled cells reach so far, in rows and columns, and the bytes that repeats add.
Extents = Iterator[tuple[int, int, int]]


def check_zipped(content: bytes, progress: Progress) -> None:
    """An .xlsx, .xlsb or .ods file. A vast sheet is refused before its end is read."""
    with zipfile.ZipFile(BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        _check_size(size)
        is_ods = "content.xml" in archive.namelist()
        done = cells = repeated = 0
        for member in archive.infolist():
            start, done = done, done + member.file_size
            pieces = _pieces(archive, member, part(progress, start / size, done / size))
            for rows, columns, added in _extents(member.filename.lower(), pieces, is_ods):
                cells, repeated = max(cells, rows * columns), repeated + added
                if cells > MAX_LOADED_CELLS:
                    raise Refusal(
                        f"A sheet reaches over {rows:,} rows and {columns:,} columns; the limits "
                        f"are {MAX_POINTS:,} points, {MAX_COLUMNS:,} columns and "
                        f"{MAX_LOADED_CELLS:,} cells."
                    )
    _check_size(size + repeated)
    _check_memory(
        size + repeated, cells * (MEMORY_PER_ODS_CELL if is_ods else MEMORY_PER_EXCEL_CELL)
    )


def check_xls(content: bytes) -> None:
    """The loader takes all the sheets at once, so the ranges that they declare share the limit."""
    cells = 0
    for declared in filter(None, map(XLS_RANGE.search, content.split(XLS_SHEET)[1:])):
        top, bottom, left, right = struct.unpack("<IIHH", declared[1])
        cells += max(bottom - top, 0) * max(right - left, 0)
    if cells > MAX_LOADED_CELLS:
        raise Refusal(
            f"The sheets of this workbook reach over {cells:,} cells together; the limit is "
            f"{MAX_LOADED_CELLS:,}. Save the table's sheet alone."
        )
    _check_memory(len(content), cells * MEMORY_PER_EXCEL_CELL)


def _pieces(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, progress: Progress
) -> Iterator[bytes]:
    with archive.open(member) as content:
        while piece := content.read(PIECE_BYTES):
            progress(content.tell() / member.file_size)
            yield piece


def _extents(name: str, pieces: Iterator[bytes], is_ods: bool) -> Extents:
    if name.endswith(".xml"):
        return (_ods if is_ods else _xlsx)(_whole_tags(pieces))
    if name.startswith("xl/worksheets/") and name.endswith(".bin"):
        return _xlsb(pieces)
    # This holds no cells, but reading it to the end exposes a size that was understated.
    return ((0, 0, 0) for _ in pieces)


def _xlsx(pieces: Iterable[bytes]) -> Extents:
    """A cell may name its place, or just follow the one before."""
    rows = columns = rows_seen = cells_in_row = 0
    for piece in pieces:
        counts = [row.count(b"</c>") for row in piece.split(b"</row>")]
        counts[0] += cells_in_row
        rows_seen, cells_in_row = rows_seen + len(counts) - 1, counts[-1]
        columns = max(columns, *counts)
        if cells := XLSX_FILLED_CELL.findall(piece):
            letters, digits = zip(*cells, strict=True)
            rows = max(rows, *map(int, digits))
            columns = max(columns, *map(_column_number, set(letters)))
        if piece.count(b"</c>") > len(cells):
            rows = max(rows, rows_seen)
        yield rows, columns, 0


def _ods(pieces: Iterable[bytes]) -> Extents:
    """A row or a cell may stand for many, and the loader copies its text for each."""
    row = column = columns = height = copies = 0
    for piece in pieces:
        continued, *parts = ODS_TAG.split(piece)
        yield 0, 0, _copied(continued, copies)
        for tag, attributes, content in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            repeats = int(found[1]) if (found := ODS_REPEATS.search(attributes)) else 1
            copies = 0
            if tag == b"table":
                row = columns = 0
            elif tag == b"table-row":
                row, column, height = row + repeats, 0, repeats
            else:
                column += repeats
                if b"value" in attributes:
                    columns, copies = max(columns, column), max(height * repeats - 1, 0)
                    yield row, columns, _copied(content, copies)


def _xlsb(pieces: Iterable[bytes]) -> Extents:
    """The record of a row, or of a cell, begins with its place, counted from 0."""
    row = rows = columns = 0
    rest = b""
    for piece in pieces:
        data, end = rest + piece, 0
        while record := XLSB_RECORD.match(data, end):
            kind, start, size = record[1][0], record.end(), _seven_bit_number(record[2])
            if start + size > len(data):
                break
            end = start + size
            place = int.from_bytes(data[start : start + 4], "little") + 1
            if kind == XLSB_ROW:
                row = place
            elif kind in XLSB_FILLED_CELLS:
                rows, columns = max(rows, row), max(columns, place)
        rest = data[end:]
        _check_cell(rest)
        yield rows, columns, 0


def _whole_tags(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The same XML, cut only at the ends of tags."""
    rest = b""
    for piece in pieces:
        whole, end, rest = (rest + piece).rpartition(b">")
        _check_cell(rest)
        yield whole + end


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26 and AA is 27."""
    return 26 * _column_number(letters[:-1]) + letters[-1] - ord("A") + 1 if letters else 0


def _seven_bit_number(data: bytes) -> int:
    return data[0] if len(data) == 1 else data[0] - 128 + 128 * _seven_bit_number(data[1:])


def _copied(xml: bytes, copies: int) -> int:
    """The bytes in so many copies of this text, without its tags."""
    return copies and copies * len(re.sub(rb"<[^<>]*>", b"", xml))


def _check_cell(unfinished: bytes) -> None:
    if len(unfinished) > LONGEST_CELL:
        raise Refusal(f"A cell is longer than the limit of {LONGEST_CELL:,} characters.")


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(
            f"The workbook unpacks to {size / 1e6:,.0f} MB; "
            f"the limit is {MAX_FILE_BYTES / 1e6:,.0f} MB."
        )


def _check_memory(size: int, for_cells: int) -> None:
    """Asked for here, a lack of memory is a MemoryError. Left untouched, it costs nothing."""
    np.empty(MEMORY_PER_BYTE * size + for_cells, np.uint8)
