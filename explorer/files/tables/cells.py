"""One column of text, held as bytes so that NumPy can work on all its cells at once."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from explorer.model.arrays import Integers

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

    def text(self, row: int) -> str:
        return self.texts(slice(row, row + 1))[0]

    def texts(self, rows: Integers | slice = slice(None)) -> list[str]:
        spans = zip(self.starts[rows].tolist(), self.ends[rows].tolist(), strict=True)
        texts = [self.data[start:end].decode() for start, end in spans]
        return [text.replace(2 * self.quote, self.quote) for text in texts] if self.quote else texts

    def only(self, rows: Integers) -> Self:
        return replace(self, starts=self.starts[rows], ends=self.ends[rows])

    def last_bytes(self, width: int) -> NDArray[np.uint8]:
        """(cells, width): the bytes up to each cell's end, whether they are its own or not."""
        # Item i of this view is data[i : i + width], so one index picks out a whole row.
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
