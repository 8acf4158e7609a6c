"""Delimited text to blocks of cells.

NumPy finds the separators of a whole chunk at once. A chunk with unusual quoting goes to `csv`.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from explorer.files.tables.cells import END, SLACK, SPACE, edges_of
from explorer.files.tables.dialect import ANY_GAP, Dialect, without_frame, without_padding
from explorer.files.tables.rows import Rows
from explorer.model.limits import Refusal

LINE_FEED = ord("\n")


def split(chunks: Iterable[bytes], dialect: Dialect) -> Iterator[Rows]:
    """The rows that are not blank."""
    line, unfinished = 1, b""
    for chunk in chunks:
        data = unfinished + _closed_up(_trimmed(chunk, dialect), dialect)
        if scanned := _scan(data, dialect, line):
            (block, line), unfinished = scanned, b""
        else:
            block, line, unfinished = _parse(data, dialect, line)
        yield _without_blank_rows(block, dialect)
    if unfinished:
        raise _unclosed(line)


def _trimmed(chunk: bytes, dialect: Dialect) -> bytes:
    """The lines without their frame or padding."""
    if dialect.framed:
        return "\n".join(map(without_frame, chunk.decode().split("\n"))).encode()
    if dialect.padding is None:
        return chunk
    lines = chunk.decode().split("\n")
    return "\n".join([without_padding(line, dialect.padding) for line in lines]).encode()


def _closed_up(chunk: bytes, dialect: Dialect) -> bytes:
    """Aligned text with one separator for each gap, and none at the ends of its lines."""
    if dialect.gap is None:
        return chunk
    if dialect.gap != ANY_GAP:
        gap, separator = re.compile(dialect.gap.encode()), dialect.separator.encode()
        return b"\n".join([gap.sub(separator, line.strip()) for line in chunk.split(b"\n")])
    # Drop each space that follows another, or that begins a line.
    text = np.frombuffer(b"\n" + chunk.replace(b"\t", b" "), np.uint8)
    after_blank = (text[:-1] == SPACE) | (text[:-1] == LINE_FEED)
    return bytes(text[1:][(text[1:] != SPACE) | ~after_blank]).replace(b" \n", b"\n")


def _scan(data: bytes, dialect: Dialect, line: int) -> tuple[Rows, int] | None:
    """The block and the next line's number, unless a quote is where RFC 4180 has none."""
    text = np.frombuffer(data, np.uint8)
    feeds = text == LINE_FEED
    ends_cell = feeds | (text == ord(dialect.separator))
    ends_row = np.ones(np.count_nonzero(feeds), np.bool_)
    kept = None
    if dialect.quote.encode() in data:
        quotes = text == ord(dialect.quote)
        inside = np.logical_xor.accumulate(quotes)
        # A quote belongs at a cell's edge or beside another quote, never beside bare text.
        bare = ~(ends_cell | quotes | inside)
        if inside[-1] or (bare[1:] & quotes[:-1]).any() or (bare[:-1] & quotes[1:]).any():
            return None
        ends_cell &= ~inside
        ends_row = ~inside.take(np.flatnonzero(feeds))  # a quoted cell may take several lines
        kept = ~quotes | (inside & np.roll(quotes, 1))  # of two quotes in a cell, the second
    ended, ends = text | ends_cell * np.uint8(ord(END)), np.flatnonzero(ends_cell)
    cells = b"".join([SLACK, (ended if kept is None else ended[kept]).data])
    if kept is not None:
        edges = edges_of(cells)
    else:  # the cells are where they were found
        edges = np.append(-1, ends).astype(np.int32) + (len(SLACK) + 1)
    bounds = np.flatnonzero(np.append(True, feeds.take(ends))).astype(np.int32)
    lines = line + np.flatnonzero(np.append(True, ends_row)).astype(np.int32)
    return Rows(cells, edges, bounds[:-1], np.diff(bounds), lines[:-1]), int(lines[-1])


def _parse(data: bytes, dialect: Dialect, line: int) -> tuple[Rows, int, bytes]:
    """The block, the next line's number, and a last row whose quote is still open."""
    texts = [text + "\n" for text in data[:-1].decode().split("\n")]
    records = partial(
        csv.reader, delimiter=dialect.separator, quotechar=dialect.quote, skipinitialspace=True
    )
    # Only a row whose quote is still open reaches into the extra line.
    reader = records([*texts, "\n"])
    rows, done = [], 0
    try:
        for row in reader:
            if reader.line_num > len(texts):
                break
            if reader.line_num > done + 1:
                # A stray quote would swallow the rows below it, so hold this row to the rules.
                list(records(texts[done : reader.line_num], strict=True))
            rows.append((line + done, row or [""]))
            done = reader.line_num
    except csv.Error:
        raise _unclosed(line + done) from None
    return Rows.of(rows), line + done, "".join(texts[done:]).encode()


def _unclosed(line: int) -> Refusal:
    return Refusal(f"Line {line} has a quotation mark that is not closed, or a very long cell.")


def _without_blank_rows(block: Rows, dialect: Dialect) -> Rows:
    """A blank row holds nothing but spaces, separators and quotes."""
    blanks = END + f" \t\n{dialect.separator}{dialect.quote}".encode()
    suspects = block.only(np.isin(block.initials(), list(blanks)))
    if not np.isin(suspects.finals(), list(blanks)).any():
        return block
    ink = block.data.translate(bytes(byte not in blanks for byte in range(256)))
    starts = block.edges[block.firsts]
    return block.only(np.logical_or.reduceat(np.frombuffer(ink, np.bool_), starts))
