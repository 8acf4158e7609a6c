"""What a format's reader is given: the bytes, their text, and the user's choices."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from explorer.files.progress import Progress
from explorer.model.limits import Refusal

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
CHUNK_SIZE = 1_500_000
OPENING_SIZE = 65_536
LONGEST_LINE = 4_000_000


@dataclass(frozen=True)
class Source:
    """`sheet`, `decimal` and `header` are None unless the user chose them."""

    content: bytes
    sheet: str | None
    decimal: str | None
    header: bool | None
    progress: Progress

    @cached_property
    def opening_lines(self) -> list[str]:
        """The first whole lines that are not blank, from which the format is told."""
        with self._text() as text:
            lines = text.read(OPENING_SIZE).split("\n")
            if text.read(1) and len(lines) > 1:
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
        with self._text(newline="\n" if keep_returns else None) as text:
            while chunk := text.read(CHUNK_SIZE):
                self.progress(text.buffer.tell() / len(self.content))
                chunk += text.readline(LONGEST_LINE)
                if len(chunk) - chunk.rfind("\n", 0, -1) > LONGEST_LINE:
                    raise Refusal(
                        f"A line is longer than the limit of {LONGEST_LINE:,} characters."
                    )
                yield (chunk if chunk.endswith("\n") else chunk + "\n").encode()

    @contextmanager
    def _text(self, newline: str | None = None) -> Iterator["io.TextIOWrapper[io.BytesIO]"]:
        try:
            yield io.TextIOWrapper(io.BytesIO(self.content), self._encoding, newline=newline)
        except UnicodeError:
            raise Refusal(
                "The text is cut short or changes its encoding part of the way through. "
                "Save the table as CSV (UTF-8)."
            ) from None

    @cached_property
    def _encoding(self) -> str:
        from chardet import detect  # slow to load, and a workbook does not need it

        content = self.content.removesuffix(b"\x1a")  # MS-DOS's end of file
        found = detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)
        if found["encoding"] is None:
            raise Refusal(
                "This is neither a workbook nor text in UTF-8, UTF-16 or Windows-1252. "
                "Save the table as CSV (UTF-8)."
            )
        return found["encoding"]
