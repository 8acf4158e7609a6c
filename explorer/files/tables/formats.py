"""The formats that can be read, and the two ways in: a file and pasted text."""

import stat
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from explorer.document.table import Table
from explorer.files.progress import Progress, part, unwatched
from explorer.files.tables import (
    archives,
    arff,
    arrays,
    delimited,
    foreign,
    json_text,
    libsvm,
    printed,
    workbook,
)
from explorer.files.tables.dates import ORDERS
from explorer.files.tables.limits import check_name
from explorer.files.tables.source import Source
from explorer.files.tables.text_table import TextTable
from explorer.files.wording import listed, quoted
from explorer.model.limits import MAX_FILE_BYTES, Refusal


@dataclass(frozen=True)
class Format:
    suffixes: tuple[str, ...]
    recognises: Callable[[Source], bool]
    read: Callable[[Source], TextTable]


# Tried in order, by content: files are often given the wrong ending.
FORMATS = (
    Format((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), workbook.recognises, workbook.read),
    Format((".npy", ".npz"), arrays.is_numpy, arrays.read_numpy),
    Format((".mat",), arrays.is_matlab, arrays.read_matlab),
    Format((), foreign.recognises, foreign.refuse),
    Format((".zip", ".gz", ".bz2", ".xz"), archives.recognises, lambda source: _unpacked(source)),
    Format((".arff",), arff.recognises, arff.read),
    Format((), printed.recognises, printed.read),
    Format((".json", ".jsonl", ".ndjson"), json_text.recognises, json_text.read),
    Format((".libsvm", ".svm"), libsvm.recognises, libsvm.read),
    Format(
        (".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".md"), lambda _: True, delimited.read
    ),
)
SUFFIXES = tuple(suffix for known in reversed(FORMATS) for suffix in known.suffixes)
_NO_MEMORY = "There is not enough memory to read this table."


def read_table(
    path: Path,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    encoding: str | None = None,
    dates: str | None = None,
    progress: Progress = unwatched,
) -> Table:
    """`decimal` ("." or ","), `dates` (such as "dmy") and the rest settle what is left open."""
    name = quoted(path.name or str(path))
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
            raise Refusal(f"{name} is {kind}, not a file.")
        with path.open("rb") as stream:
            _check_size(status.st_size)
            content, suffix = stream.read(), path.suffix.casefold()
        return _read(Source(content, sheet, decimal, header, progress, encoding, suffix), dates)
    except FileNotFoundError:
        raise Refusal(f"The file {name} does not exist.") from None
    except OSError as error:
        raise Refusal(f"The file {name} cannot be read: {error.strerror or error}.") from None
    except MemoryError:
        raise Refusal(_NO_MEMORY) from None


def parse_table(
    text: str, *, decimal: str | None = None, header: bool | None = None, dates: str | None = None
) -> Table:
    """The table in text from the clipboard."""
    data = text.encode(errors="replace")
    _check_size(len(data))
    return _read(Source(data, None, decimal, header, unwatched), dates)


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(f"The file has {size:,} bytes; the limit is {MAX_FILE_BYTES / 1e6:,.0f} MB.")


def _read(source: Source, dates: str | None) -> Table:
    if dates not in (None, *ORDERS):
        raise Refusal(f"The order of a date's parts must be one of {listed(list(ORDERS))}.")
    if source.decimal not in (None, ".", ","):
        raise Refusal("The decimal mark must be a point or a comma.")
    try:
        text = _rows_of(replace(source, progress=part(source.progress, 0, 0.5)))
        table = text.typed(source.header, source.decimal, dates, part(source.progress, 0.5, 1))
    except MemoryError:
        raise Refusal(_NO_MEMORY) from None
    source.progress(1.0)
    return table


def _rows_of(source: Source) -> TextTable:
    text = next(known for known in FORMATS if known.recognises(source)).read(source)
    if source.sheet is not None and not text.reading.sheets:
        raise Refusal(f"There is no sheet {quoted(source.sheet)}: this is not a workbook.")
    if not len(text.rows):
        raise Refusal("The table has no rows of data.")
    check_name(max(text.titles, key=len))
    encoding = text.reading.encoding or source.code_page
    return replace(text, reading=replace(text.reading, encoding=encoding))


def _unpacked(source: Source) -> TextTable:
    return archives.read(source, _rows_of, SUFFIXES)
