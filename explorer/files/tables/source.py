"""What a format's reader is given: the bytes, their text, and the user's choices."""

import codecs
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from explorer.files.progress import Progress
from explorer.files.wording import listed, quoted
from explorer.model.limits import Cancelled, Refusal

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
}
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
DETECTED = (
    *UNICODE,
    "cp1252",
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "cp932",
    "euc_kr",
    "gb18030",
)
ASIDES = ("#", "//", "```")
CHUNK_SIZE = 1_500_000
OPENING_SIZE = 65_536
LONGEST_LINE = 4_000_000
OTHER_ENCODING = "Choose its encoding (--encoding), or save the table as CSV (UTF-8)."


@dataclass(frozen=True)
class Source:
    """`sheet`, `decimal`, `header` and `encoding` are None unless the user chose them.

    suffix  the ending of the file's name, in lower case
    depth   how many archives it was inside
    """

    content: bytes
    sheet: str | None
    decimal: str | None
    header: bool | None
    progress: Progress
    encoding: str | None = None
    suffix: str = ""
    depth: int = 0

    @cached_property
    def opening_lines(self) -> list[str]:
        """The first whole lines that are not blank, from which the format is told."""
        with self._text() as text:
            lines = text.read(OPENING_SIZE).split("\n")
            if text.read(1) and len(lines) > 1:
                lines.pop()
        return [line for line in lines if line.strip()]

    @cached_property
    def opening(self) -> str:
        """The first lines, without comments and the fence round a block of code."""
        return "\n".join(line for line in self.opening_lines if not line.startswith(ASIDES))

    def text(self) -> str:
        with self._text() as text:
            return text.read()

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

    @property
    def code_page(self) -> str | None:
        """The encoding that was chosen, or the old one that was detected, if any text was read."""
        codec = vars(self).get("_codec")
        return None if codec in UNICODE and not self.encoding else codec

    @contextmanager
    def _text(self, newline: str | None = None) -> Iterator["io.TextIOWrapper[io.BytesIO]"]:
        # A byte-order mark is no part of the first cell.
        codec = "utf-8-sig" if self._codec == "utf-8" else self._codec
        try:
            yield io.TextIOWrapper(io.BytesIO(self.content), codec, newline=newline)
        except UnicodeError:
            raise Refusal(
                f"The text is not {self._codec} throughout, or is cut short. {OTHER_ENCODING}"
            ) from None

    @cached_property
    def _codec(self) -> str:
        if self.encoding is not None:
            return codec_named(self.encoding)
        from chardet import detect_all  # slow to load, and a workbook does not need it

        content = self.content.removesuffix(b"\x1a")  # MS-DOS's end of file
        found = detect_all(
            content, ignore_threshold=True, max_bytes=len(content) + 1, include_encodings=DETECTED
        )
        scores = {codec_named(f["encoding"]): f["confidence"] for f in found if f["encoding"]}
        if not scores:
            raise Refusal(
                f"This is neither a workbook nor text in a common encoding. {OTHER_ENCODING}"
            )
        # A table has few words to go by, and Windows-1252 is by far the commonest code page.
        return max(scores, key=lambda c: 2 * scores[c] + 0.001 if c == "cp1252" else scores[c])


def chosen_sheet(names: Sequence[str], choice: str) -> str:
    """The sheet with this name, else this name in another case, else this number from 1."""
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    known = numbered | {name.casefold(): name for name in names}
    if choice not in names and choice.casefold() not in known:
        sheets = listed([quoted(name) for name in names])
        raise Refusal(f"There is no sheet {quoted(choice)}. The sheets are {sheets}.")
    return choice if choice in names else known[choice.casefold()]


@contextmanager
def refusing_damage(what: str) -> Iterator[None]:
    """A library that is given a damaged file may raise anything."""
    try:
        yield
    except (Refusal, Cancelled, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    # A panic in Rust code arrives as a BaseException whose class cannot be imported.
    except BaseException as error:
        raise Refusal(f"The {what} is damaged, or this is another kind of file.") from error


def codec_named(name: str) -> str:
    """Python's own name for an encoding: cp1251 for Windows-1251."""
    try:
        io.TextIOWrapper(io.BytesIO(), name)  # which refuses codecs that are not for text
        codec = codecs.lookup(name).name
    except (LookupError, ValueError):
        raise Refusal(
            f"There is no encoding {quoted(name)}. Common ones are {listed(list(ENCODINGS))}."
        ) from None
    return "cp949" if codec == "euc_kr" else codec  # Windows' form of it has more letters
