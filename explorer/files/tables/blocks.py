"""Rows of cells, kept as UTF-8 bytes and offsets so that a million cells are not a million objects.

A table is a list of blocks. Each is small enough that no call on it keeps other threads waiting.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from explorer.files.tables.cells import SLACK, Cells
from explorer.model.arrays import Integers, Mask

Row = TypeVar("Row", Sequence[str], Mapping[int, str])

CELLS_PER_BLOCK = 30_000


@dataclass(frozen=True)
class Block:
    """Rows that may differ in length.

    data    SLACK, then the cells, with one byte after each
    edges   (cells + 1,), where each cell starts
    firsts  (rows,), each row's first cell
    counts  (rows,), how many cells it has
    lines   (rows,), its line in the file, from 1
    quote   the mark that some cells still have round them, if any
    """

    data: bytes
    edges: Integers
    firsts: Integers
    counts: Integers
    lines: Integers
    quote: str = ""

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], lines: Sequence[int]) -> Self:
        cells = list(map(str.encode, chain.from_iterable(rows)))
        edges = np.cumsum([len(SLACK) - 1, *map(len, cells)], dtype=np.int32)
        edges += np.arange(1, len(edges) + 1, dtype=np.int32)
        counts = np.array([len(row) for row in rows], np.int32)
        firsts = np.cumsum(counts, dtype=np.int32) - counts
        data = SLACK + b"\n".join([*cells, b""])
        return cls(data, edges, firsts, counts, np.array(lines, np.int32))

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def initials(self) -> NDArray[np.uint8]:
        """Each row's first byte, inside any quotes."""
        text, starts = np.frombuffer(self.data, np.uint8), self.edges.take(self.firsts)
        initials: NDArray[np.uint8] = text.take(starts)
        return text.take(starts + (initials == ord(self.quote))) if self.quote else initials

    def only(self, rows: Mask | Integers | slice) -> Self:
        return replace(
            self, firsts=self.firsts[rows], counts=self.counts[rows], lines=self.lines[rows]
        )

    def column(self, column: int) -> Cells:
        """A row that is too short gives an empty cell."""
        if column < (step := self._regular_width):  # the usual case needs only a slice
            edges = self.edges[self.firsts[0] + column :]
            return self._cells(edges[::step][: len(self)], edges[1::step][: len(self)])
        present = column < self.counts
        cells = self.firsts + column * present
        starts = self.edges.take(cells)
        return self._cells(starts, np.where(present, self.edges.take(cells + 1), starts + 1))

    def rows(self) -> list[list[str]]:
        """Every cell as text. This is slow, so it is for a few rows."""
        bounds = np.concatenate([[0], np.cumsum(self.counts)])
        cells = np.repeat(self.firsts - bounds[:-1], self.counts) + np.arange(bounds[-1])
        texts = self._cells(self.edges[cells], self.edges[cells + 1]).texts()
        return [texts[start:end] for start, end in pairwise(bounds.tolist())]

    @cached_property
    def _regular_width(self) -> int:
        """The cells in each row, if all have the same number and none is left out. Else 0."""
        width = int(self.counts.max(initial=0))
        regular = width and self.firsts[-1] - self.firsts[0] == (len(self) - 1) * width
        return width if regular and self.counts.min() == width else 0

    def _cells(self, edges: Integers, next_edges: Integers) -> Cells:
        """The cells between these edges, without their quotes."""
        starts, ends = edges.astype(np.intp), np.subtract(next_edges, 1, dtype=np.intp)
        if self.quote:
            opening = np.frombuffer(self.data, np.uint8).take(starts)
            wrapped = (opening == ord(self.quote)) & (ends > starts)
            starts, ends = starts + wrapped, ends - wrapped
        return Cells(self.data, starts, ends, self.quote)


def batches(numbered: Iterable[tuple[int, Row]]) -> Iterator[tuple[list[Row], list[int]]]:
    """Gather (line, row) pairs into the rows and lines of one block at a time."""
    rows: list[Row] = []
    lines: list[int] = []
    cells = 0
    for line, row in numbered:
        rows.append(row)
        lines.append(line)
        cells += len(row) + 1
        if cells >= CELLS_PER_BLOCK:
            yield rows, lines
            rows, lines, cells = [], [], 0
    if rows:
        yield rows, lines


def first_rows(blocks: Iterable[Block], count: int) -> list[tuple[int, list[str]]]:
    """The line and the cells of up to `count` rows."""
    found: list[tuple[int, list[str]]] = []
    for block in blocks:
        if len(found) >= count:
            break
        top = block.only(slice(count - len(found)))
        found += zip(top.lines.tolist(), top.rows(), strict=True)
    return found
