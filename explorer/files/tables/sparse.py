"""Rows that list only some of their cells, as in LIBSVM and ARFF. The zeros take no memory."""

from array import array
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from explorer.files.progress import Progress
from explorer.files.tables.cells import Cells
from explorer.files.tables.rows import Rows, in_blocks, joined
from explorer.model.arrays import Integers


@dataclass(frozen=True)
class SparseRows:
    """Cells are filed under keys, because a LIBSVM file's columns are known only at its end.

    listed  the cells that each row lists
    keys    for each of those cells in turn, the key of its column
    absent  each column's key, in the table's order, with the cell of a row that lists none
    """

    listed: Rows
    keys: Integers
    absent: Mapping[int, str]

    def __len__(self) -> int:
        return len(self.listed)

    @property
    def lines(self) -> Integers:
        return self.listed.lines

    def texts(self, rows: Integers | slice) -> list[list[str]]:
        """These rows in full."""
        whole = []
        for start, texts in zip(self._starts[rows], self.listed.texts(rows), strict=True):
            own = dict(zip(self.keys[start : start + len(texts)].tolist(), texts, strict=True))
            whole.append([own.get(key, text) for key, text in self.absent.items()])
        return whole

    def column(self, column: int, progress: Progress) -> tuple[Iterator[Cells], Integers]:
        """The listed cells and then the one for all other rows; and the rows that list one."""
        key, order, keys = self._column_keys[column], *self._by_key
        cells = order[keys.searchsorted(key) : keys.searchsorted(key, "right")]
        rows = self._starts.searchsorted(cells, "right") - 1
        own = self.listed.only(rows)
        own = replace(own, firsts=own.firsts + cells - self._starts[rows])
        others = [Rows.of([[self.absent[int(key)]]], [0])] if len(rows) < len(self) else []
        return (block.column(0) for block in chain(own.blocks(progress), others)), rows

    @cached_property
    def _starts(self) -> Integers:
        """Where each row's cells begin among the keys."""
        return np.cumsum(self.listed.counts) - self.listed.counts

    @cached_property
    def _column_keys(self) -> Integers:
        return np.fromiter(self.absent, self.keys.dtype)

    @cached_property
    def _by_key(self) -> tuple[Integers, Integers]:
        order = self.keys.argsort(kind="stable")
        return order, self.keys[order]


def gathered(numbered: Iterable[tuple[int, Mapping[int, str]]]) -> tuple[Rows, Integers]:
    """`listed` and `keys`, from (line, cells by key) pairs."""
    keys = array("h")

    def rows() -> Iterator[tuple[int, list[str]]]:
        for line, cells in numbered:
            keys.extend(cells)
            yield line, list(cells.values())

    return joined(in_blocks(rows())), np.array(keys, np.int16)
