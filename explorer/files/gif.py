"""Pictures to a looping GIF."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from explorer.files.progress import Progress
from explorer.model.arrays import Integers

Pixels = NDArray[np.uint32]
"""(height, width) of 0xRRGGBB, with anything in the top byte."""

FRAME_MS, _FIRST_MS, _LAST_MS = 40, 500, 2000
_UNKNOWN = _CLEAR = 255
_FRAME_START = b"!\xf9\x04"  # the block that holds a frame's delay


class Gif:
    """All the frames share a palette, made from `samples`, or their colours would shimmer."""

    def __init__(self, samples: Sequence[Pixels]) -> None:
        colours, counts = np.unique(
            [each[::2, ::2] & 0xFFFFFF for each in samples], return_counts=True
        )
        # Weighted by the root of their area, so that both the shading and thin lines get colours.
        swatches = _channels(colours.repeat(np.sqrt(counts).astype(int)))
        palette = (
            Image.fromarray(swatches[None].astype(np.uint8)).quantize(_UNKNOWN - 8).getpalette()
        )
        commonest = _channels(colours[np.argsort(-counts)[:8]])
        self._palette = np.concatenate([commonest, np.reshape(palette or [], (-1, 3))])
        # Pillow's own matching is coarse enough to turn white grey, so each colour is matched here.
        self._indices = np.full(1 << 24, _UNKNOWN, dtype=np.uint8)
        self._last: NDArray[np.uint8] | int = _CLEAR
        self._frames: list[Image.Image] = []

    def add(self, pixels: Pixels) -> None:
        colours = pixels & 0xFFFFFF
        new = np.unique(colours[self._indices[colours] == _UNKNOWN])
        palette = self._palette.astype(np.float32)
        distances = (palette**2).sum(axis=1) - 2 * _channels(new).astype(np.float32) @ palette.T
        self._indices[new] = distances.argmin(axis=1)
        indices = self._indices[colours]
        # A pixel that has not changed is left transparent, which compresses far better.
        frame = Image.fromarray(np.where(indices == self._last, np.uint8(_CLEAR), indices))
        self._last = indices
        frame.putpalette(self._palette.astype(np.uint8).tobytes().ljust(768, b"\0"))
        self._frames.append(frame)

    def content(self, progress: Progress) -> bytes:
        begun, total = 0, len(self._frames)

        class Output(BytesIO):
            def write(self, data: Any, /) -> int:
                nonlocal begun
                begun += data.startswith(_FRAME_START)
                progress(min(begun / total, 1))
                return super().write(data)

        first, *rest = self._frames
        output, times = Output(), [FRAME_MS] * len(self._frames)
        times[0], times[-1] = _FIRST_MS, _LAST_MS
        first.save(
            output,
            "GIF",
            save_all=True,
            append_images=rest,
            duration=times,
            loop=0,
            optimize=False,
            transparency=_CLEAR,
            disposal=1,
        )
        return output.getvalue()


def _channels(colours: Integers) -> Integers:
    return np.column_stack([colours >> shift & 0xFF for shift in (16, 8, 0)])
