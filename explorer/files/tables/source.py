"""What a format's reader is given: the bytes, their text, and the user's choices."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import BinaryIO

import numpy as np

from explorer.files.progress import Progress
from explorer.model.limits import Refusal

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
CHUNK_BYTES = 1_500_000
OPENING_BYTES = 65_536
LONGEST_LINE = 4_000_000


@dataclass(frozen=True)
class Source:
    """`sheet`, `decimal` and `header` are None unless the user chose them."""

    stream: BinaryIO
    size: int
    sheet: str | None
    decimal: str | None
    header: bool | None
    progress: Progress

    def bytes_at(self, start: int, count: int) -> bytes:
        self.stream.seek(start)
        return self.stream.read(count)

    @cached_property
    def opening(self) -> str:
        """The beginning of the text, from which its format is told."""
        raw = self.bytes_at(0, OPENING_BYTES)
        return raw.decode("ascii" if _is_ascii(raw) else self._first_encoding, errors="ignore")

    @cached_property
    def opening_lines(self) -> list[str]:
        """The whole lines of `opening` that are not blank."""
        lines = self.opening.replace("\r", "\n").split("\n")
        if self.size > OPENING_BYTES and len(lines) > 1:
            lines.pop()
        return [line for line in lines if line.strip()]

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line that is not blank, stripped, with its number."""
        lines = (line for chunk in self.chunks() for line in chunk[:-1].decode().split("\n"))
        return ((number, line) for number, line in enumerate(map(str.strip, lines), 1) if line)

    def chunks(self, keep_returns: bool = False) -> Iterator[bytes]:
        """The text as UTF-8, some whole lines at a time, each ended by a line feed.

        With `keep_returns`, a carriage return is part of a cell and ends no line.
        """
        rest = b""
        for piece in self._pieces():
            end = piece.rfind(b"\n") + 1
            if not keep_returns:
                # A return at the very end may yet be followed by its line feed.
                end = max(end, piece.rfind(b"\r", end, -1) + 1)
            if end:
                chunk, rest = rest + memoryview(piece)[:end], piece[end:]
                yield chunk if keep_returns else _with_line_feeds(chunk)
            else:
                rest += piece
            if len(rest) > LONGEST_LINE:
                raise Refusal(f"A line is longer than the limit of {LONGEST_LINE:,} characters.")
        if rest:
            yield rest + b"\n" if keep_returns else _with_line_feeds(rest + b"\n")

    def _pieces(self) -> Iterator[bytes]:
        """The text as UTF-8. The encoding matters only from the first piece that is not ASCII."""
        decoder = None
        for start in range(0, self.size, CHUNK_BYTES):
            self.progress(start / self.size)
            raw = self.bytes_at(start, CHUNK_BYTES)
            if decoder is None and _is_ascii(raw):
                yield raw
                continue
            if decoder is None:
                encoding = self._encoding(start) if start else self._first_encoding
                decoder = codecs.getincrementaldecoder(encoding)()
            try:
                yield decoder.decode(raw, final=start + CHUNK_BYTES >= self.size).encode()
            except UnicodeError:
                raise Refusal(
                    "The text is cut short or changes its encoding part of the way through. "
                    "Save the table as CSV (UTF-8)."
                ) from None

    @cached_property
    def _first_encoding(self) -> str:
        return self._encoding(0)

    def _encoding(self, start: int) -> str:
        """The encoding of the piece that begins there."""
        # Imported here because that takes longer than reading and fitting a small table.
        from chardet import detect

        sample = self.bytes_at(start, CHUNK_BYTES + 3)  # to the end of its last character
        encoding = detect(sample, max_bytes=len(sample), include_encodings=ENCODINGS)["encoding"]
        if encoding is None:
            raise Refusal(
                "This is neither a workbook nor text in UTF-8, UTF-16 or Windows-1252. "
                "Save the table as CSV (UTF-8)."
            )
        return encoding


def _is_ascii(raw: bytes) -> bool:
    """Such bytes are UTF-8 as they stand. UTF-16 can pass for ASCII but for its zeros."""
    return raw.isascii() and b"\0" not in raw


def _with_line_feeds(data: bytes) -> bytes:
    """The same lines, with a line feed for each CR LF and each lone CR."""
    if b"\r" not in data:
        return data
    text = np.frombuffer(data, np.uint8)
    if data.endswith(b"\r") or ((text[:-1] == ord("\r")) & (text[1:] != ord("\n"))).any():
        return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Deleting one byte is several times as fast as replacing two.
    return data.replace(b"\r", b"")
