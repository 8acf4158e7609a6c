"""Rows of cells, kept as UTF-8 bytes and offsets so that a million cells are not a million objects.

A table is a list of blocks. Each is small enough that no call on it keeps other threads waiting.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, pairwise
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from explorer.files.tables.wording import quoted
from explorer.model.arrays import Integers, Mask
from explorer.model.limits import MAX_COLUMNS, MAX_POINTS, Refusal

Row = TypeVar("Row", Sequence[str], Mapping[int, str])

CELLS_PER_BLOCK = 30_000
# Titles, comments and incomplete rows are not points. The data set checks the exact limit.
MAX_ROWS = MAX_POINTS + 10_000
LONGEST_NAME = 10_000
SPACE = ord(" ")
WIDEST_GRID = 128
# Room in front of a block's first cell, so that every cell has WIDEST_GRID bytes up to its end.
SLACK = bytes(WIDEST_GRID)


def whole_words(size: int) -> int:
    """`size` bytes, rounded up so that they can be taken as 64-bit words."""
    return (size + 7) // 8 * 8


def tail_masks(lengths: Integers, width: int) -> NDArray[np.uint8]:
    """(rows, width): under `&`, row i keeps the last lengths[i] bytes and clears the others."""
    return _every_tail_mask(width).take(lengths, axis=0, mode="clip")


@cache
def _every_tail_mask(width: int) -> NDArray[np.uint8]:
    return np.tril(np.full((width + 1, width), 0xFF, np.uint8), -1)[:, ::-1].copy()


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

    def only(self, rows: Integers) -> Self:
        return replace(self, starts=self.starts[rows], ends=self.ends[rows])

    def last_bytes(self, width: int) -> NDArray[np.uint8]:
        """(cells, width): the bytes up to each cell's end, whether they are its own or not."""
        windows = np.ndarray(len(self.data) - width + 1, f"V{width}", self.data, strides=(1,))
        return windows[self.ends - width].view(np.uint8).reshape(-1, width)

    def grid(self, fill: int, margin: int = 0) -> NDArray[np.uint8]:
        """A row of bytes for each cell: at least `margin` of `fill`, then the cell.

        The width is a multiple of eight. A cell too long for WIDEST_GRID loses its beginning.
        """
        lengths = self.ends - self.starts
        width = min(whole_words(int(lengths.max(initial=1)) + margin), WIDEST_GRID)
        grid = self.last_bytes(width)
        # Done twice, ^ restores the cell's own bytes, and turns the cleared ones into `fill`.
        grid ^= fill
        grid &= tail_masks(lengths, width)
        grid ^= fill
        return grid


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
        if column < (step := self._regular_width):
            edges = self.edges[self.firsts[0] + column :]
            return self._cells(edges[::step][: len(self)], edges[1::step][: len(self)])
        present = column < self.counts
        cells = self.firsts + column * present
        starts = self.edges.take(cells)
        return self._cells(starts, np.where(present, self.edges.take(cells + 1), starts + 1))

    def rows(self) -> list[list[str]]:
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
        starts, ends = edges.astype(np.intp), np.subtract(next_edges, 1, dtype=np.intp)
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
        return Cells(self.data + filler + b"\n", starts, ends)

    def rows(self) -> list[list[str]]:
        rows = []
        for first, texts in zip(self.firsts.tolist(), super().rows(), strict=True):
            given = dict(zip(self.keys[first : first + len(texts)].tolist(), texts, strict=True))
            rows.append([given.get(key, text) for key, text in self.absent])
        return rows


def among(text: NDArray[np.uint8], choices: bytes) -> Mask:
    """`np.isin`, which is slow for a few bytes."""
    found = np.zeros(len(text), np.bool_)
    for choice in choices:
        found |= text == choice
    return found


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


def check_name(name: str) -> None:
    if len(name) > LONGEST_NAME:
        raise Refusal(
            f"The name {quoted(name)} has {len(name):,} characters; the limit is {LONGEST_NAME:,}."
        )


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
