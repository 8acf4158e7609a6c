"""Rows that a file gives column by column, as in JSON and in NumPy's and MATLAB's arrays."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from explorer.files.tables.cells import END, ROWS_AT_ONCE, SLACK, Cells
from explorer.model.arrays import Integers


class ColumnRows:
    """Each column is an array of one length. It becomes text only when it is asked for."""

    def __init__(self, columns: Sequence[NDArray[Any]]) -> None:
        self.columns = columns
        self.lines = np.arange(1, len(columns[0]) + 1, dtype=np.int32)

    def __len__(self) -> int:
        return len(self.lines)

    def texts(self, rows: Integers | slice) -> list[tuple[str, ...]]:
        cells = [_cells(column[rows]) for column in self.columns]
        return list(zip(*(each.texts(np.arange(len(each))) for each in cells), strict=True))

    def column(self, column: int) -> tuple[Cells, None]:
        return _cells(self.columns[column]), None


def _cells(values: NDArray[Any]) -> Cells:
    blocks = (values[k : k + ROWS_AT_ONCE] for k in range(0, len(values), ROWS_AT_ONCE))
    return Cells.within(SLACK + b"".join(_spelled(block) + END for block in blocks))


def _spelled(values: NDArray[Any]) -> bytes:
    """The cells, with END between them."""
    if values.dtype.kind in "fiub":
        # JSON's numbers are exact, and msgspec writes them several times as fast as `repr`.
        numbers = values.astype(float) if values.dtype.kind == "f" else values + 0
        return msgspec.json.encode(numbers.tolist())[1:-1].replace(b",", END)
    if values.dtype.kind == "S":
        values = np.strings.decode(values, "utf-8", errors="replace")
    cells = values.astype(str) if values.dtype.kind == "M" else values
    return END.join([str(cell).encode(errors="replace") for cell in cells.tolist()])
