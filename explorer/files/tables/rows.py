"""Rows of cells, kept as bytes and offsets so that a million cells are not a million objects."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from explorer.files.tables.cells import END, SLACK, Cells, edges_of
from explorer.files.tables.limits import check_shape
from explorer.model.arrays import Integers, Mask


@dataclass(frozen=True)
class Rows:
    """Rows that may differ in length.

    data    SLACK, then the cells in UTF-8, with END after each
    edges   where each cell starts. The next edge is one byte past its end
    firsts  (rows,), each row's first cell
    counts  (rows,), how many cells it has
    lines   (rows,), its line in the file, from 1
    """

    data: bytes | bytearray
    edges: Integers
    firsts: Integers
    counts: Integers
    lines: Integers

    @classmethod
    def of(cls, numbered: Iterable[tuple[int, Sequence[str]]]) -> Self:
        """From (line, cells) pairs."""
        data, bounds, lines = bytearray(SLACK), [0], []
        for line, cells in numbered:
            data += END.join(map(str.encode, cells)) + END
            bounds.append(bounds[-1] + len(cells))
            lines.append(line)
            if len(data) >= 2**31:  # an edge has 32 bits
                raise MemoryError
        firsts = np.array(bounds, np.int32)
        return cls(data, edges_of(data), firsts[:-1], np.diff(firsts), np.array(lines, np.int32))

    def __len__(self) -> int:
        return len(self.lines)

    def initials(self) -> NDArray[np.uint8]:
        """Each row's first byte."""
        return np.frombuffer(self.data, np.uint8).take(self.edges.take(self.firsts))

    def finals(self) -> NDArray[np.uint8]:
        """Each row's last byte, which is END if its last cell is empty."""
        ends: Integers = self.edges[self.firsts + self.counts] - 1
        return np.frombuffer(self.data, np.uint8)[ends - 1]

    def only(self, rows: Mask | Integers | slice) -> Self:
        return replace(
            self, firsts=self.firsts[rows], counts=self.counts[rows], lines=self.lines[rows]
        )

    def column(self, column: int) -> tuple[Cells, None]:
        """A row that is too short gives an empty cell. Unlike `SparseRows`, every row has one."""
        present = column < self.counts
        cells = self.firsts + column * present
        starts, ends = self.edges.take(cells), self.edges[1:].take(cells) - 1
        return Cells(self.data, starts, np.where(present, ends, starts)), None

    def texts(self, rows: Integers | slice = slice(None)) -> Iterator[list[str]]:
        """Every cell as text. This is slow, so it is for a few rows."""
        firsts = self.firsts[rows]
        spans = zip(self.edges[firsts], self.edges[firsts + self.counts[rows]] - 1, strict=True)
        return ([cell.decode() for cell in self.data[start:end].split(END)] for start, end in spans)


def joined(blocks: Iterable[Rows]) -> Rows:
    """All the blocks' rows. Reading stops as soon as a limit is passed."""
    data, arrays = bytearray(), []
    rows = cells = 0
    for block in chain([Rows.of([])], blocks):
        arrays.append((block.edges + len(data), block.firsts + cells, block.counts, block.lines))
        data += block.data
        rows, cells = rows + len(block), cells + len(block.edges)
        check_shape(rows, int(block.counts.max(initial=0)))
    return Rows(data, *map(np.concatenate, zip(*arrays, strict=True)))
