"""Limits on a workbook, checked before it is loaded.

The loader holds a sheet as a full rectangle, and ends the whole process if that does not fit in
memory. A small file can ask for a vast one, with a single far cell or a repeated row.
"""

import zipfile
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from explorer.files.progress import Progress, part
from explorer.files.tables.extents import (
    Extent,
    ods_extents,
    xls_extents,
    xlsb_extents,
    xlsx_extents,
)
from explorer.model.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_POINTS, Refusal

PIECE_BYTES = 1 << 18
MAX_CELLS = 25_000_000
# What the loader needs at its peak, with the copies that it makes.
MEMORY_PER_BYTE = 3
MEMORY_PER_EXCEL_CELL = 48
MEMORY_PER_ODS_CELL = 160


def check_zipped(stream: BinaryIO, progress: Progress) -> None:
    """An .xlsx, .xlsb or .ods file."""
    with zipfile.ZipFile(stream) as archive:
        size = sum(member.file_size for member in archive.infolist())
        _check_size(size)
        is_ods = "content.xml" in archive.namelist()
        done = cells = repeated = 0
        for member in archive.infolist():
            start, done = done, done + member.file_size
            pieces = _pieces(archive, member, part(progress, start / size, done / size))
            for extent in _extents(member.filename.lower(), pieces, is_ods):
                _check_extent(extent)
                cells, repeated = max(cells, extent.cells), max(repeated, extent.repeated)
    _check_size(size + repeated)
    per_cell = MEMORY_PER_ODS_CELL if is_ods else MEMORY_PER_EXCEL_CELL
    _check_memory(MEMORY_PER_BYTE * (size + repeated) + per_cell * cells)


def check_xls(content: bytes) -> None:
    """The loader takes all the sheets of an .xls file at once, so they share the limit."""
    cells = sum(extent.cells for extent in xls_extents(content))
    if cells > MAX_CELLS:
        raise Refusal(
            f"The sheets of this workbook reach over {cells:,} cells together; the limit is "
            f"{MAX_CELLS:,}. Save the table's sheet alone."
        )
    _check_memory(MEMORY_PER_BYTE * len(content) + MEMORY_PER_EXCEL_CELL * cells)


def _pieces(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, progress: Progress
) -> Iterator[bytes]:
    with archive.open(member) as content:
        while piece := content.read(PIECE_BYTES):
            progress(content.tell() / member.file_size)
            yield piece


def _extents(name: str, pieces: Iterator[bytes], is_ods: bool) -> Iterator[Extent]:
    if name.endswith(".xml"):
        return ods_extents(pieces) if is_ods else xlsx_extents(pieces)
    if name.startswith("xl/worksheets/") and name.endswith(".bin"):
        return xlsb_extents(pieces)
    # This holds no cells, but reading it to the end exposes a size that was understated.
    return (Extent(0, 0) for _ in pieces)


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(
            f"The workbook unpacks to {size / 1e6:,.0f} MB; "
            f"the limit is {MAX_FILE_BYTES / 1e6:,.0f} MB."
        )


def _check_extent(extent: Extent) -> None:
    if extent.cells > MAX_CELLS:
        raise Refusal(
            f"A sheet reaches over {extent.rows:,} rows and {extent.columns:,} columns; the limits "
            f"are {MAX_POINTS:,} points, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells."
        )


def _check_memory(size: int) -> None:
    """Asked for here, a lack of memory is a MemoryError. Left untouched, it costs nothing."""
    np.empty(size, np.uint8)
