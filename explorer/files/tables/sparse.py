"""Blocks for ARFF and LIBSVM, whose rows may leave out their zeros."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from explorer.files.tables.blocks import Block
from explorer.files.tables.cells import Cells
from explorer.model.arrays import Integers


@dataclass(frozen=True, kw_only=True)
class SparseBlock(Block):
    """Rows that list only some of their cells.

    keys    (cells,), the column of each cell
    absent  for each column of the table, its key and the cell that stands in where a row has none
    """

    keys: Integers
    absent: tuple[tuple[int, str], ...] = ()

    def column(self, column: int) -> Cells:
        """Every row points at one filler, added after the data, unless it has its own cell."""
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


def sparse_block(rows: Sequence[Mapping[int, str]], lines: Sequence[int]) -> SparseBlock:
    packed = Block.of([list(row.values()) for row in rows], lines)
    return SparseBlock(**vars(packed), keys=np.fromiter(chain.from_iterable(rows), np.int16))
