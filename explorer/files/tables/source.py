"""What a format's reader is given: the bytes, their text, and the user's choices."""

import codecs
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import BinaryIO

import numpy as np

from explorer.files.tables.progress import Progress
from explorer.model.limits import Refusal

# The likely encodings; among those that fit the bytes, the lowest rank wins.
ENCODINGS = {"utf_8": 0, "utf_16": 0, "cp1252": 1, "utf_16_le": 2, "utf_16_be": 2}
CHUNK_BYTES = 3 << 18
LONGEST_LINE = 4_000_000
OPENING_BYTES = 1 << 16
CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
# No encoding above has a character that straddles the middle of four such bytes.
PLAIN_BYTES = re.compile(rb"[\x00-\x7f]{4}")
NOT_TEXT = (
    "This is neither a workbook nor text in UTF-8, UTF-16 or Windows-1252. "
    "Save the table as CSV (UTF-8)."
)


@dataclass(frozen=True)
class Source:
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
        """The beginning of the text, as it stands, from which its format is told."""
        raw = self.bytes_at(0, OPENING_BYTES)
        text = raw.decode("ascii" if _is_ascii(raw) else self._encoding, errors="ignore")
        if _is_binary(text):
            raise Refusal(NOT_TEXT)
        return text

    @cached_property
    def opening_lines(self) -> list[str]:
        """The whole lines of `opening` that are not blank."""
        lines = self.opening.removeprefix("\ufeff").replace("\r", "\n").split("\n")
        if self.size > OPENING_BYTES and len(lines) > 1:
            lines.pop()
        return [line for line in lines if line.strip()]

    def chunks(self, keep_returns: bool = False) -> Iterator[bytes]:
        """The text as UTF-8, some whole lines at a time, each ended by a line feed."""
        rest, mark = b"", codecs.BOM_UTF8
        for piece in self._pieces():
            data, mark = (rest + piece).removeprefix(mark), b""
            # A return at the very end may yet be followed by its line feed.
            end = max(data.rfind(b"\n"), -1 if keep_returns else data.rfind(b"\r", 0, -1)) + 1
            rest = data[end:]
            if len(rest) > LONGEST_LINE:
                raise Refusal(f"A line is longer than the limit of {LONGEST_LINE:,} characters.")
            if end:
                yield data[:end] if keep_returns else _with_line_feeds(data[:end])
        if rest:
            yield rest + b"\n" if keep_returns else _with_line_feeds(rest + b"\n")

    def _pieces(self) -> Iterator[bytes]:
        """The text as UTF-8."""
        decoder = None
        for start in range(0, self.size, CHUNK_BYTES):
            self.progress(start / self.size)
            raw = self.bytes_at(start, CHUNK_BYTES)
            if decoder is None and _is_ascii(raw):
                yield raw
                continue
            decoder = decoder or codecs.getincrementaldecoder(self._encoding)()
            try:
                text = decoder.decode(raw, final=start + CHUNK_BYTES >= self.size)
            except UnicodeError:
                raise Refusal(
                    "The text is cut short or changes its encoding part of the way through. "
                    "Save the table as CSV (UTF-8)."
                ) from None
            yield raw if self._encoding == "utf_8" else text.encode()

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line that is not blank, stripped, with its number."""
        lines = (line for chunk in self.chunks() for line in chunk[:-1].decode().split("\n"))
        return ((number, line) for number, line in enumerate(map(str.strip, lines), 1) if line)

    @cached_property
    def _encoding(self) -> str:
        from charset_normalizer import from_bytes

        # Its own judgement is made for prose: it finds symbols messy, may prefer “âˆ’2” to “−2”,
        # and believes a cell that names an encoding.
        matches = from_bytes(
            self._telling_bytes(),
            cp_isolation=list(ENCODINGS),
            threshold=math.inf,
            preemptive_behaviour=False,
        )
        if not matches:
            raise Refusal(NOT_TEXT)
        # It files one match under another if their texts hash alike, as Latin-1 and UTF-16 can.
        fitting = [each for match in matches for each in (match, *match.submatch)]
        return min(fitting, key=lambda match: _unlikeliness(match.encoding, str(match))).encoding

    def _telling_bytes(self) -> bytes:
        """The first stretch that is not ASCII, since a large file's first accent may come late."""
        starts = range(0, self.size, OPENING_BYTES)
        start = next((k for k in starts if not self.bytes_at(k, OPENING_BYTES).isascii()), 0)
        stretch, more = self.bytes_at(start, OPENING_BYTES), self.stream.read(OPENING_BYTES)
        plain = PLAIN_BYTES.search(more)
        return stretch + (more[: (plain.start() + 2) & ~1] if plain else more)


def _is_ascii(raw: bytes) -> bool:
    """Such bytes are UTF-8 as they stand. UTF-16 can pass for ASCII but for its zeros."""
    return raw.isascii() and b"\0" not in raw


def _with_line_feeds(data: bytes) -> bytes:
    if b"\r" not in data:
        return data
    text = np.frombuffer(data, np.uint8)
    if data.endswith(b"\r") or ((text[:-1] == ord("\r")) & (text[1:] != ord("\n"))).any():
        return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Deleting one byte is several times as fast as replacing two.
    return data.replace(b"\r", b"")


def _unlikeliness(encoding: str, text: str) -> tuple[bool, int, int]:
    """UTF-16 in the wrong byte order still gives letters, but no digits or separators."""
    return _is_binary(text), ENCODINGS[encoding], -len(text.encode("ascii", errors="ignore"))


def _is_binary(text: str) -> bool:
    start = text[:4000]
    return len(CONTROLS.findall(start)) > 2 + len(start) / 20
