"""Rows that list only some of their cells, as in LIBSVM and ARFF. The zeros take no memory."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from explorer.document.table import Sparse
from explorer.files.tables.cells import END, SLACK, Cells
from explorer.files.tables.limits import check_shape
from explorer.model.arrays import Integers


class SparseRows:
    """Cells are filed under keys, because a LIBSVM file's columns are known only at its end.

    listed  for each key, the rows that list a cell, and those cells
    absent  each column's key, in the table's order, with the cell of a row that lists none
    """

    def __init__(self, numbered: Iterable[tuple[int, Mapping[int, str]]]) -> None:
        self.listed: dict[int, tuple[array[int], bytearray]]
        self.listed = defaultdict(lambda: (array("i"), bytearray(SLACK)))
        self.absent: list[tuple[int, str]] = []
        lines = []
        for row, (line, cells) in enumerate(numbered):
            check_shape(row + 1, 0)
            lines.append(line)
            for key, cell in cells.items():
                rows, data = self.listed[key]
                rows.append(row)
                data += cell.encode() + END
        self.lines = np.array(lines, np.int32)

    def __len__(self) -> int:
        return len(self.lines)

    def texts(self, rows: Integers | slice) -> list[tuple[str, ...]]:
        """These rows in full."""
        wanted, columns = np.arange(len(self))[rows], map(self.column, range(len(self.absent)))
        texts = [
            cells.texts(sparse.places(wanted) if sparse else wanted) for cells, sparse in columns
        ]
        return list(zip(*texts, strict=True))

    def column(self, column: int) -> tuple[Cells, Sparse | None]:
        """The listed cells, and then the one for all other rows, if there are any."""
        key, absent = self.absent[column]
        rows, data = self.listed[key]
        sparse = Sparse(len(self), np.array(rows)) if len(rows) < len(self) else None
        data = data + absent.encode() + END if sparse else data
        return Cells.within(data), sparse
