"""One column of text, held as bytes so that NumPy can work on all its cells at once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from explorer.files.progress import Progress, watched
from explorer.model.arrays import Integers
from explorer.model.limits import MAX_CLASSES

SPACE = ord(" ")
WIDEST_GRID = 128
ROWS_AT_ONCE = 80_000
# This byte ends each cell. UTF-8 never holds it, so it cannot be mistaken for a cell's own.
END = b"\xff"
# Room in front of the first cell, so that every cell has WIDEST_GRID bytes up to its end.
SLACK = bytes(WIDEST_GRID) + END


def edges_of(data: bytes | bytearray) -> Integers:
    """Where each cell starts, and where one more would."""
    return np.flatnonzero(np.frombuffer(data, np.uint8) == ord(END)).astype(np.int32) + 1


@dataclass(frozen=True)
class Cells:
    """Cell i is data[starts[i] : ends[i]]."""

    data: bytes | bytearray
    starts: Integers
    ends: Integers

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        return cls.within(SLACK + END.join([*map(str.encode, texts), b""]))

    @classmethod
    def within(cls, data: bytes | bytearray) -> Self:
        """From SLACK, then the cells with END after each."""
        edges = edges_of(data)
        return cls(data, edges[:-1], edges[1:] - 1)

    def __len__(self) -> int:
        return len(self.starts)

    def text(self, row: int) -> str:
        return self.data[self.starts[row] : self.ends[row]].decode()

    def texts(self, rows: Integers) -> list[str]:
        spans = zip(self.starts[rows].tolist(), self.ends[rows].tolist(), strict=True)
        return [self.data[start:end].decode() for start, end in spans]

    def only(self, rows: Integers | slice) -> Self:
        return replace(self, starts=self.starts[rows], ends=self.ends[rows])

    def blocks(self, progress: Progress) -> Iterator[Self]:
        """Some cells at a time, so that no call keeps other threads waiting."""
        for start in watched(range(0, len(self), ROWS_AT_ONCE), progress):
            yield self.only(slice(start, start + ROWS_AT_ONCE))

    def grid(self, fill: int, margin: int = 0) -> NDArray[np.uint8]:
        """A row of bytes for each cell: at least `margin` of `fill`, then the cell.

        The width is a multiple of eight. A cell too long for WIDEST_GRID loses its beginning.
        """
        lengths = self.ends - self.starts
        width = min((int(lengths.max(initial=1)) + margin + 7) // 8 * 8, WIDEST_GRID)
        # Item i of this view is data[i : i + width], so one index picks out a whole row.
        windows = np.ndarray(len(self.data) - width + 1, f"V{width}", self.data, strides=(1,))
        grid = windows[self.ends - width].view(np.uint8).reshape(-1, width)
        # Row n of this table has every bit set in what lies before a cell of n bytes.
        before = np.uint8(255) * (np.arange(width) < width - np.arange(width + 1)[:, None])
        grid ^= (grid ^ np.uint8(fill)) & before.take(lengths, axis=0, mode="clip")
        return grid

    def coded(self, known: dict[str, int]) -> Integers:
        """Each cell's place among the `known` texts, to which new ones are added."""
        codes = np.full(len(self), -1, np.int32)
        words = np.ascontiguousarray(self.grid(ord(END)).view(np.uint64).T)  # (words, cells)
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
