"""How far a workbook's sheets reach, found from each format's bytes without loading any cell.

Each function reports as it goes, so that a vast sheet is refused before its end is read.
"""

import re
import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from explorer.model.limits import Refusal

LONGEST_CELL = 4_000_000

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


class Extent(NamedTuple):
    """How far the filled cells of a sheet reach, and the bytes that its repeats add."""

    rows: int
    columns: int
    repeated: int = 0

    @property
    def cells(self) -> int:
        return self.rows * self.columns


def xlsx_extents(pieces: Iterable[bytes]) -> Iterator[Extent]:
    """A cell may name its place, or just follow the one before."""
    rows = columns = rows_seen = cells_in_row = 0
    for piece in _whole_tags(pieces):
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
        yield Extent(rows, columns)


def ods_extents(pieces: Iterable[bytes]) -> Iterator[Extent]:
    """A row or a cell may stand for many, and the loader copies its text for each."""
    row = column = columns = height = copies = repeated = 0
    for piece in _whole_tags(pieces):
        continued, *parts = ODS_TAG.split(piece)
        repeated += copies * _text_size(continued)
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
                    if copies:
                        repeated += copies * _text_size(content)
                    yield Extent(row, columns, repeated)
        yield Extent(0, 0, repeated)


def xlsb_extents(pieces: Iterable[bytes]) -> Iterator[Extent]:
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
        yield Extent(rows, columns)


def xls_extents(content: bytes) -> Iterator[Extent]:
    """The range that each sheet declares, which spares putting the file's sectors in order."""
    for sheet in content.split(XLS_SHEET)[1:]:
        if declared := XLS_RANGE.search(sheet):
            top, bottom, left, right = struct.unpack("<IIHH", declared[1])
            yield Extent(max(bottom - top, 0), max(right - left, 0))


def _whole_tags(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The same XML, cut only at the ends of tags."""
    rest = b""
    for piece in pieces:
        whole, end, rest = (rest + piece).rpartition(b">")
        _check_cell(rest)
        yield whole + end


def _check_cell(unfinished: bytes) -> None:
    if len(unfinished) > LONGEST_CELL:
        raise Refusal(f"A cell is longer than the limit of {LONGEST_CELL:,} characters.")


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26 and AA is 27."""
    return 26 * _column_number(letters[:-1]) + letters[-1] - ord("A") + 1 if letters else 0


def _seven_bit_number(data: bytes) -> int:
    return data[0] if len(data) == 1 else data[0] - 128 + 128 * _seven_bit_number(data[1:])


def _text_size(xml: bytes) -> int:
    return len(re.sub(rb"<[^<>]*>", b"", xml))
