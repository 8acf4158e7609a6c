"""Limits on a zipped workbook, checked before it is loaded.

The loader holds a sheet as a full rectangle, and ends the whole process if that does not fit in
memory. A small file can ask for a vast one, with a single far cell or a repeated row.
"""

import re
import zipfile
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from explorer.files.tables.progress import Progress
from explorer.model.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_POINTS, Refusal

PIECE_BYTES = 1 << 18
MAX_CELLS = 25_000_000
FILLED_CELL = re.compile(rb"""\br=["']([A-Z]{1,7})(\d{1,10})["'][^<>]*+(?<!/)>""")
ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)([\s/][^<>]*)?>")
REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,18})""")


def check_archive(stream: BinaryIO, progress: Progress) -> None:
    with zipfile.ZipFile(stream) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > MAX_FILE_BYTES:
            raise Refusal(
                f"The workbook unpacks to {size / 1e6:,.0f} MB; "
                f"the limit is {MAX_FILE_BYTES / 1e6:,.0f} MB."
            )
        done = 0

        def pieces(member: zipfile.ZipInfo) -> Iterator[bytes]:
            """Whole tags at a time. Reading to the end also exposes a size that was understated."""
            nonlocal done
            rest = b""
            with archive.open(member) as content:
                while piece := content.read(PIECE_BYTES):
                    done += len(piece)
                    progress(done / size)
                    whole, _, rest = (rest[-PIECE_BYTES:] + piece).rpartition(b">")
                    yield whole + b">"

        for member in archive.infolist():
            extents = _ods_extents if member.filename == "content.xml" else _excel_extents
            for rows, columns in extents(pieces(member)):
                if rows * columns > MAX_CELLS:
                    raise Refusal(
                        f"A sheet reaches over {rows:,} rows and {columns:,} columns; the limits "
                        f"are {MAX_POINTS:,} points, {MAX_COLUMNS:,} columns and "
                        f"{MAX_CELLS:,} cells."
                    )


def _excel_extents(pieces: Iterable[bytes]) -> Iterator[tuple[int, int]]:
    """The rows and columns that the filled cells reach, so far."""
    rows = columns = 0
    for piece in pieces:
        if cells := FILLED_CELL.findall(piece):
            letters, digits = zip(*cells, strict=True)
            rows = max(rows, *map(int, digits))
            columns = max(columns, *map(_column_number, set(letters)))
            yield rows, columns


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26 and AA is 27."""
    return 26 * _column_number(letters[:-1]) + letters[-1] - ord("A") + 1 if letters else 0


def _ods_extents(pieces: Iterable[bytes]) -> Iterator[tuple[int, int]]:
    row = column = columns = 0
    for piece in pieces:
        for tag, attributes in ODS_TAG.findall(piece):
            repeats = int(found[1]) if (found := REPEATS.search(attributes)) else 1
            if tag == b"table":
                row = columns = 0
            elif tag == b"table-row":
                row, column = row + repeats, 0
            else:
                column += repeats
                if b"value" in attributes:
                    columns = max(columns, column)
                    yield row, columns
