"""One column of text, held as bytes so that NumPy can work on all its cells at once."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from explorer.model.arrays import Integers
from explorer.model.limits import MAX_CLASSES

SPACE = ord(" ")
WIDEST_GRID = 128
# Room in front of a block's first cell, so that every cell has WIDEST_GRID bytes up to its end.
SLACK = bytes(WIDEST_GRID)
# UTF-8 never holds this byte, so it cannot be mistaken for a cell's own.
FILL = 0xFF


@dataclass(frozen=True)
class Cells:
    """One column of one block: cell i is data[starts[i] : ends[i]]."""

    data: bytes | bytearray
    starts: Integers
    ends: Integers
    quote: str = ""

    def __len__(self) -> int:
        return len(self.starts)

    def text(self, row: int) -> str:
        return self.texts(slice(row, row + 1))[0]

    def texts(self, rows: Integers | slice = slice(None)) -> list[str]:
        spans = zip(self.starts[rows].tolist(), self.ends[rows].tolist(), strict=True)
        texts = [self.data[start:end].decode() for start, end in spans]
        return [text.replace(2 * self.quote, self.quote) for text in texts] if self.quote else texts

    def only(self, rows: Integers) -> Self:
        return replace(self, starts=self.starts[rows], ends=self.ends[rows])

    def grid(self, fill: int, margin: int = 0) -> NDArray[np.uint8]:
        """A row of bytes for each cell: at least `margin` of `fill`, then the cell.

        The width is a multiple of eight. A cell too long for WIDEST_GRID loses its beginning.
        """
        lengths = self.ends - self.starts
        width = min((int(lengths.max(initial=1)) + margin + 7) // 8 * 8, WIDEST_GRID)
        # Item i of this view is data[i : i + width], so one index picks out a whole row.
        windows = np.ndarray(len(self.data) - width + 1, f"V{width}", self.data, strides=(1,))
        grid = windows[self.ends - width].view(np.uint8).reshape(-1, width)
        # Row n of this table marks what lies before a cell of n bytes.
        before = np.arange(width) < width - np.arange(width + 1)[:, None]
        np.putmask(grid, before.take(lengths, axis=0, mode="clip"), fill)
        return grid

    def coded(self, known: dict[str, int]) -> Integers:
        """Each cell's place among the `known` texts, to which new ones are added."""
        codes = np.full(len(self), -1, np.int32)
        words = np.ascontiguousarray(self.grid(FILL).view(np.uint64).T)  # (words, cells)
        waiting = self.ends - self.starts < WIDEST_GRID
        # A few texts often fill a whole column, and each is found in all its rows at once.
        for _ in range(min(MAX_CLASSES, len(self) // 100)):
            if not waiting[row := int(waiting.argmax())]:
                break
            same = (words == words[:, row, None]).all(axis=0)
            codes += same * np.int32(known.setdefault(self.text(row), len(known)) + 1)
            waiting &= ~same
        rest = np.flatnonzero(codes < 0)
        codes[rest] = [known.setdefault(text, len(known)) for text in self.texts(rest)]
        return codes
