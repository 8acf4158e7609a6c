"""Rows of cells, kept as UTF-8 bytes and offsets so that a million cells are not a million objects.

A table is a list of blocks. Each is small enough that no call on it keeps other threads waiting.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from explorer.model.arrays import Integers, Mask
from explorer.model.limits import MAX_COLUMNS, MAX_POINTS, Refusal

Row = TypeVar("Row", Sequence[str], Mapping[int, str])

CELLS_PER_BLOCK = 30_000
# Titles, comments and incomplete rows are not points. The data set checks the exact limit.
MAX_ROWS = MAX_POINTS + 10_000
# UTF-8 never holds this byte, so it cannot be mistaken for a cell's own.
FILL = 0xFF
SPACE = ord(" ")
WIDEST_GRID = 128
SLACK = bytes(WIDEST_GRID)


@dataclass(frozen=True)
class Cells:
    """One column of one block: cell i is data[starts[i] : ends[i]]."""

    data: bytes
    starts: Integers
    ends: Integers
    quote: str = ""

    def __len__(self) -> int:
        return len(self.starts)

    def texts(self, rows: Integers | slice = slice(None)) -> list[str]:
        spans = zip(self.starts[rows].tolist(), self.ends[rows].tolist(), strict=True)
        texts = [self.data[start:end].decode() for start, end in spans]
        return [text.replace(2 * self.quote, self.quote) for text in texts] if self.quote else texts

    def grid(self, fill: int = FILL) -> NDArray[np.uint8]:
        """A row of bytes for each cell, padded with `fill` to a multiple of eight.

        A cell of WIDEST_GRID bytes or more is cut short, and has no padding.
        """
        lengths = np.minimum(self.ends - self.starts, WIDEST_GRID)
        width = min(int(lengths.max(initial=0)) // 8 * 8 + 8, WIDEST_GRID)
        windows = np.ndarray(len(self.data) - width + 1, f"V{width}", self.data, strides=(1,))
        paddings = np.triu(np.full((width + 1, width), FILL, np.uint8))
        grid: NDArray[np.uint8] = windows[self.starts].view(np.uint8).reshape(-1, width)
        padding = paddings.take(lengths, axis=0)
        grid |= padding
        padding &= FILL ^ fill
        grid ^= padding
        return grid


@dataclass(frozen=True)
class Block:
    """Rows that may differ in length.

    data    the cells, with one byte after each, then SLACK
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
        edges = np.cumsum([-1, *map(len, cells)], dtype=np.int32)
        edges += np.arange(1, len(edges) + 1, dtype=np.int32)
        counts = np.array([len(row) for row in rows], np.int32)
        firsts = np.cumsum(counts, dtype=np.int32) - counts
        return cls(b"\n".join([*cells, SLACK]), edges, firsts, counts, np.array(lines, np.int32))

    def __len__(self) -> int:
        return len(self.lines)

    def only(self, rows: Mask | Integers | slice) -> Self:
        return replace(
            self, firsts=self.firsts[rows], counts=self.counts[rows], lines=self.lines[rows]
        )

    def column(self, column: int) -> Cells:
        """A row that is too short gives an empty cell."""
        present = column < self.counts
        cells = self.firsts.astype(np.intp) + column
        starts = self.edges.take(cells, mode="clip").astype(np.intp)
        return self._cells(
            starts, np.where(present, self.edges.take(cells + 1, mode="clip") - 1, starts)
        )

    def rows(self) -> list[list[str]]:
        bounds = np.concatenate([[0], np.cumsum(self.counts)])
        cells = np.repeat(self.firsts - bounds[:-1], self.counts) + np.arange(bounds[-1])
        texts = self._cells(self.edges[cells], self.edges[cells + 1] - 1).texts()
        return [texts[start:end] for start, end in pairwise(bounds.tolist())]

    def _cells(self, starts: Integers, ends: Integers) -> Cells:
        if self.quote:
            opening = np.frombuffer(self.data, np.uint8).take(starts)
            wrapped = (opening == ord(self.quote)) & (ends > starts)
            starts, ends = starts + wrapped, ends - wrapped
        return Cells(self.data, starts, ends, self.quote)


@dataclass(frozen=True, kw_only=True)
class SparseBlock(Block):
    """Rows that list only some of their cells.

    keys    (cells,), the column of each cell
    absent  for each column of the table, its key and the cell that stands in where a row has none
    """

    keys: Integers
    absent: tuple[tuple[int, str], ...] = ()

    def column(self, column: int) -> Cells:
        key, text = self.absent[column]
        filler = text.encode()
        starts = np.full(len(self), len(self.data))
        ends = starts + len(filler)
        cells = np.flatnonzero(self.keys == key)
        rows = np.searchsorted(self.firsts, cells, side="right") - 1
        own = (rows >= 0) & (cells < (self.firsts + self.counts)[rows])
        starts[rows[own]], ends[rows[own]] = self.edges[cells[own]], self.edges[cells[own] + 1] - 1
        return Cells(self.data + filler + SLACK, starts, ends)

    def rows(self) -> list[list[str]]:
        rows = []
        for first, texts in zip(self.firsts.tolist(), super().rows(), strict=True):
            given = dict(zip(self.keys[first : first + len(texts)].tolist(), texts, strict=True))
            rows.append([given.get(key, text) for key, text in self.absent])
        return rows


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


def sparse_block(rows: Sequence[Mapping[int, str]], lines: Sequence[int]) -> SparseBlock:
    packed = Block.of([list(row.values()) for row in rows], lines)
    return SparseBlock(**vars(packed), keys=np.fromiter(chain.from_iterable(rows), np.int16))


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise Refusal(f"The table has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")


def check_height(rows: int) -> None:
    if rows > MAX_ROWS:
        raise Refusal(f"The table has too many rows; the limit is {MAX_POINTS:,} points.")


B = TypeVar("B", bound=Block)


def within_limits(blocks: Iterable[B]) -> list[B]:
    """Collect the blocks that have rows, and stop reading as soon as a limit is passed."""
    kept, rows = [], 0
    for block in blocks:
        rows += len(block)
        check_height(rows)
        check_width(int(block.counts.max(initial=0)))
        if len(block):
            kept.append(block)
    return kept


def first_rows(blocks: Iterable[Block], count: int) -> list[tuple[int, list[str]]]:
    """The line and the cells of up to `count` rows."""
    found: list[tuple[int, list[str]]] = []
    for block in blocks:
        if len(found) >= count:
            break
        top = block.only(slice(count - len(found)))
        found += zip(top.lines.tolist(), top.rows(), strict=True)
    return found
