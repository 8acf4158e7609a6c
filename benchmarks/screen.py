"""Watches a rectangle of an Xvfb screen from another process, and notes each new picture."""

import struct
import subprocess
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

_GLANCE_SECONDS = 0.003


@contextmanager
def watching(folder: str, left: int, top: int, width: int, height: int) -> Iterator[list[float]]:
    """The list is filled at the end, with the `time.monotonic` of each new picture."""
    arguments = map(str, (Path(folder) / "Xvfb_screen0", left, top, width, height))
    command = [sys.executable, __file__, *arguments]
    watcher = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    assert watcher.stdout
    watcher.stdout.readline()
    times: list[float] = []
    try:
        yield times
    finally:
        watcher.terminate()
        times += map(float, watcher.communicate()[0].split())


def _watch(path: str, left: int, top: int, width: int, height: int) -> None:
    """A picture counts once two glances agree on it, so a half-copied one never does."""
    memory = np.memmap(path, np.uint8, "r")
    header = struct.unpack(">25I", memory[:100].tobytes())  # that of an XWD file
    screen_height, line_bytes = header[5], header[12]
    screen = memory[-screen_height * line_bytes :].reshape(screen_height, line_bytes)
    rows = screen[top : top + height : 6, 4 * left : 4 * (left + width)]
    shown = last = zlib.crc32(rows.tobytes())
    print("ready", flush=True)
    while True:
        time.sleep(_GLANCE_SECONDS)
        last, before = zlib.crc32(rows.tobytes()), last
        if last == before != shown:
            shown = last
            print(time.monotonic(), flush=True)


if __name__ == "__main__":
    _watch(sys.argv[1], *map(int, sys.argv[2:]))
