"""A table as it stands in a project: a list of columns, each a list of blocks of cells."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
import numpy as np

from explorer.document.table import Cell, Column, Kind, Table
from explorer.files.project_points import require
from explorer.model.arrays import Floats
from explorer.model.limits import MAX_COLUMNS, MAX_ROWS

# Cells are converted a block at a time, because one long call would hold up the window.
_BLOCK_CELLS = 2_000
_CELLS = msgspec.json.Decoder(list[Cell])
_Count = Annotated[int, msgspec.Meta(ge=1, lt=2**31)]


class _Column(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """`values` has the number that each text stands for, so that opening interprets nothing."""

    name: str
    type: Kind
    title: str | None = None
    note: str = ""
    doubt: str = ""
    levels: tuple[str, ...] = ()
    ignored: bool = False
    values: dict[str, float] = {}
    cells: list[msgspec.Raw] = []


class SavedTable(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """`lines` has a pair (row, line) for each row that is not on the line after the one before."""

    rows: Annotated[int, msgspec.Meta(ge=1, le=MAX_ROWS)]
    has_header: bool = True
    label: int | None = None
    verbatim: bool = False
    notes: tuple[str, ...] = ()
    lines: list[tuple[_Count, _Count]] = []
    unusable: list[_Count] = []
    columns: Annotated[list[_Column], msgspec.Meta(max_length=MAX_COLUMNS)] = []


def encode_table(table: Table) -> Iterator[bytes]:
    jumps = np.flatnonzero(np.diff(table.lines, prepend=0) != 1)
    lines = list(zip((jumps + 1).tolist(), table.lines[jumps].tolist(), strict=True))
    unusable = (np.flatnonzero(table.unusable) + 1).tolist()
    head = SavedTable(
        len(table), table.has_header, table.label, table.verbatim, table.notes, lines, unusable
    )
    yield _left_open(head, b"columns")
    for k, column in enumerate(table.columns):
        yield b",\n    " if k else b"\n    "
        yield from _encode_column(column)
    yield b"\n  ]}"


def decode_table(saved: SavedTable) -> Table:
    columns = tuple(_decode_column(column, saved.rows) for column in saved.columns)
    require(len({column.name for column in columns}) == len(columns), "two columns share a name")
    require(saved.label in (None, *range(len(columns))), "its table lacks its label")

    rows, lines = np.array([(0, 0), *saved.lines]).T
    known = (np.diff(rows) > 0).all() and max([rows[-1], *saved.unusable]) <= saved.rows
    require(known, "its table names rows that it does not have")
    numbers = np.arange(1, saved.rows + 1)
    return Table(
        columns,
        numbers + (lines - rows)[rows.searchsorted(numbers, "right") - 1],
        np.isin(numbers, saved.unusable),
        saved.has_header,
        saved.label,
        saved.verbatim,
        saved.notes,
    )


def _left_open(fields: msgspec.Struct, key: bytes) -> bytes:
    """A JSON object up to the start of one more field, which is a list."""
    return msgspec.json.format(msgspec.json.encode(fields), indent=0)[:-1] + b', "%s": [' % key


def _encode_column(column: Column) -> Iterator[bytes]:
    meanings = np.full(len(column.texts), np.nan)
    meanings[column.codes] = column.numbers
    spelled = np.flatnonzero(~np.isnan(meanings[1:])) + 1
    values = {column.texts[code]: float(meanings[code]) for code in spelled}
    title = None if column.title == column.name else column.title
    said = column.note, column.doubt, column.levels, column.ignored
    head = _Column(column.name, column.kind, title, *said, values)
    yield _left_open(head, b"cells")
    for start in range(0, len(column.numbers), _BLOCK_CELLS):
        yield b",\n      " if start else b"\n      "
        yield msgspec.json.encode(column.cells(slice(start, start + _BLOCK_CELLS)))
    yield b"\n    ]}"


def _decode_column(saved: _Column, rows: int) -> Column:
    known = {"": 0}
    numbers: list[Floats] = []
    codes = np.zeros(rows, np.int32)
    done = 0
    for block in saved.cells:
        cells = _CELLS.decode(block)
        require(done + len(cells) <= rows, "a column is longer than its table")
        if str in map(type, cells):
            texts = (cell if isinstance(cell, str) else "" for cell in cells)
            codes[done : done + len(cells)] = [known.setdefault(t, len(known)) for t in texts]
            cells = [saved.values.get(c, np.nan) if isinstance(c, str) else c for c in cells]
        numbers.append(np.array(cells, np.float64))
        done += len(cells)
    require(done == rows, "a column is shorter than its table")
    dated = saved.type != "date" or saved.doubt or not all(np.isnan(n).all() for n in numbers)
    require(dated, "a column of dates holds none")
    return Column(
        saved.name,
        saved.name if saved.title is None else saved.title,
        saved.type,
        np.concatenate(numbers),
        tuple(known),
        codes.astype(np.min_scalar_type(len(known))),
        saved.note,
        saved.doubt,
        levels=saved.levels,
        ignored=saved.ignored,
    )
