"""Rows of cells, kept as UTF-8 bytes and offsets so that a million cells are not a million objects.

They are read a block at a time, so that no call keeps other threads waiting, and then joined.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from explorer.files.progress import Progress, watched
from explorer.files.tables.cells import FILL, SLACK, Cells
from explorer.files.tables.limits import check_shape
from explorer.model.arrays import Integers, Mask

CELLS_AT_ONCE = 30_000
ROWS_AT_ONCE = 80_000


@dataclass(frozen=True)
class Rows:
    """Rows that may differ in length.

    data    SLACK, then the cells, with one byte after each
    edges   where each cell starts. The next edge is one byte past its end
    firsts  (rows,), each row's first cell
    counts  (rows,), how many cells it has
    lines   (rows,), its line in the file, from 1
    quote   the mark that some cells still have round them, if any
    """

    data: bytes | bytearray
    edges: Integers
    firsts: Integers
    counts: Integers
    lines: Integers
    quote: str = ""

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], lines: Sequence[int], quote: str = "") -> Self:
        data = bytes([FILL]).join([SLACK, *map(str.encode, chain.from_iterable(rows)), b""])
        edges = np.flatnonzero(np.frombuffer(data, np.uint8) == FILL).astype(np.int32) + 1
        counts = np.array([len(row) for row in rows], np.int32)
        firsts = np.cumsum(counts, dtype=np.int32) - counts
        return cls(data, edges, firsts, counts, np.array(lines, np.int32), quote)

    def __len__(self) -> int:
        return len(self.lines)

    def initials(self) -> NDArray[np.uint8]:
        """Each row's first byte, inside any quotes."""
        text, starts = np.frombuffer(self.data, np.uint8), self.edges.take(self.firsts)
        initials: NDArray[np.uint8] = text.take(starts)
        return text.take(starts + (initials == ord(self.quote))) if self.quote else initials

    def only(self, rows: Mask | Integers | slice) -> Self:
        return replace(
            self, firsts=self.firsts[rows], counts=self.counts[rows], lines=self.lines[rows]
        )

    def blocks(self, progress: Progress) -> Iterator[Self]:
        for start in watched(range(0, len(self), ROWS_AT_ONCE), progress):
            yield self.only(slice(start, start + ROWS_AT_ONCE))

    def column(self, column: int) -> Cells:
        """A row that is too short gives an empty cell."""
        present = column < self.counts
        cells = self.firsts + column * present
        starts, nexts = self.edges.take(cells), self.edges[1:].take(cells)
        return self._cells(starts, nexts if present.all() else np.where(present, nexts, starts + 1))

    def texts(self, rows: Integers | slice = slice(None)) -> list[list[str]]:
        """Every cell as text. This is slow, so it is for a few rows."""
        firsts, counts = self.firsts[rows], self.counts[rows]
        bounds = np.concatenate([[0], np.cumsum(counts)])
        cells = np.repeat(firsts - bounds[:-1], counts) + np.arange(bounds[-1])
        texts = self._cells(self.edges[cells], self.edges[cells + 1]).texts()
        return [texts[start:end] for start, end in pairwise(bounds.tolist())]

    def _cells(self, edges: Integers, next_edges: Integers) -> Cells:
        """The cells between these edges, without their quotes."""
        starts, ends = edges.astype(np.intp), np.subtract(next_edges, 1, dtype=np.intp)
        if self.quote:
            opening = np.frombuffer(self.data, np.uint8).take(starts)
            wrapped = (opening == ord(self.quote)) & (ends > starts)
            starts, ends = starts + wrapped, ends - wrapped
        return Cells(self.data, starts, ends, self.quote)


def joined(blocks: Iterable[Rows]) -> Rows:
    """All the blocks' rows. Reading stops as soon as a limit is passed."""
    data, arrays, quote = bytearray(), [], ""
    rows = cells = 0
    for block in chain([Rows.of([], [])], blocks):
        arrays.append((block.edges + len(data), block.firsts + cells, block.counts, block.lines))
        data += block.data
        rows, cells, quote = rows + len(block), cells + len(block.edges), quote or block.quote
        check_shape(rows, int(block.counts.max(initial=0)))
        if len(data) > np.iinfo(np.int32).max:
            raise MemoryError
    edges, firsts, counts, lines = map(np.concatenate, zip(*arrays, strict=True))
    return Rows(data, edges, firsts, counts, lines, quote)


def in_blocks(numbered: Iterable[tuple[int, Sequence[str]]]) -> Iterator[Rows]:
    """From (line, cells) pairs."""
    rows, lines, cells = [], [], 0
    for line, row in numbered:
        rows.append(row)
        lines.append(line)
        cells += len(row) + 1
        if cells >= CELLS_AT_ONCE:
            yield Rows.of(rows, lines)
            rows, lines, cells = [], [], 0
    yield Rows.of(rows, lines)
