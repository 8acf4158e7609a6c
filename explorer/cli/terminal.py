"""Standard output and error, as every subcommand gets them.

A name in a file may hold control characters, which a terminal would obey. Here they become text.
"""

import errno
import io
import os
import re
import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import TextIO

from explorer.model.limits import Refusal

# With the marks that break a line, or reverse the direction of the rest of it.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_QUIET_SECONDS, _REWRITE_SECONDS = 1.0, 0.2


def escaped(text: str) -> str:
    """One line, with each control character written as JSON writes it."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


class Output(io.TextIOBase):
    """Text is escaped line by line. Data for another program goes to `buffer`, as UTF-8."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._status, self._lock = "", threading.RLock()
        self.buffer = _Data(self, stream)
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write to a pipe or a file in the local code page, which has no θ.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")

    def write(self, text: str) -> int:
        with self._lock, _writing(self._stream):
            self.show_status("")
            self._stream.write("\n".join(map(escaped, re.split(r"\r?\n", text))))
        return len(text)

    def show_status(self, text: str) -> None:
        """A line that the next one replaces, and that other text erases. Only a terminal has it."""
        with self._lock, _writing(self._stream):
            if (text or self._status) and self._stream.isatty():
                line = escaped(text)[: shutil.get_terminal_size().columns - 1]
                self._stream.write(f"\r{line.ljust(len(self._status))}\r")
                self._stream.flush()
                self._status = line

    def flush(self) -> None:
        with _writing(self._stream):
            self._stream.flush()

    def close(self) -> None:
        """The stream is only borrowed."""


class _Data:
    """Exact in a pipe or a file, and escaped like any other text on a terminal."""

    def __init__(self, text: Output, stream: TextIO) -> None:
        self._text, self._stream = text, stream

    def write(self, content: bytes) -> None:
        if self._stream.isatty():
            self._text.write(content.decode("utf-8-sig", "backslashreplace"))
            return
        with _writing(self._stream):
            self._stream.flush()
            self._stream.buffer.write(content)

    def flush(self) -> None:
        self._text.flush()


@contextmanager
def _writing(stream: TextIO) -> Iterator[None]:
    """A reader such as `head` may leave early. That is no failure, and Windows calls it EINVAL."""
    try:
        yield
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or it fails again on exit
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise Refusal(f"Cannot write the output: {error.strerror}.") from error


@contextmanager
def status_line(describe: Callable[[], str]) -> Iterator[None]:
    """Once the block has proved slow, keep saying on standard error what it is doing.

    A thread asks `describe`, so the seconds count on even within one long step.
    """
    output, began, done = sys.stderr, time.monotonic(), threading.Event()

    def report() -> None:
        wait = _QUIET_SECONDS
        while isinstance(output, Output) and not done.wait(wait):
            with suppress(Refusal):  # a terminal that has gone is no reason to stop the work
                output.show_status(f"{describe()} ({time.monotonic() - began:.0f} s)")
            wait = _REWRITE_SECONDS

    reporter = threading.Thread(target=report, name="status")
    reporter.start()
    try:
        yield
    finally:
        done.set()
        reporter.join()
        if isinstance(output, Output):
            output.show_status("")


@contextmanager
def safe_output() -> Iterator[None]:
    """A program with no console has neither stream."""
    os.environ["PYTHON_COLORS"] = "0"  # argparse's colours would be escaped too
    with (
        open(os.devnull, "w") as nowhere,  # noqa: PTH123
        redirect_stdout(Output(sys.stdout or nowhere)),
        redirect_stderr(Output(sys.stderr or nowhere)),
    ):
        yield
