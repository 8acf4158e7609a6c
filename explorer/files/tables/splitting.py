"""Delimited text to blocks of cells.

NumPy finds the separators of a whole chunk at once. A chunk with unusual quoting goes to `csv`.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from explorer.files.tables.cells import FILL, SLACK, SPACE
from explorer.files.tables.dialect import ANY_GAP, Dialect, without_padding
from explorer.files.tables.rows import Rows
from explorer.model.arrays import Mask
from explorer.model.limits import Refusal

if TYPE_CHECKING:
    from _csv import Reader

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
    """The lines without their padding."""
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
    padded = SLACK + data
    text = np.frombuffer(padded, np.uint8, offset=len(SLACK))
    feeds = text == LINE_FEED
    ends_cell = text == ord(dialect.separator)
    ends_cell |= feeds
    quote = dialect.quote if dialect.quote.encode() in data else ""
    if quote:
        quotes = text == ord(quote)
        inside = _odd_so_far(quotes)
        # A quote belongs at a cell's edge or beside another quote, never beside bare text.
        bare = ~(ends_cell | quotes | inside)
        if inside[-1] or (bare[1:] & quotes[:-1]).any() or (bare[:-1] & quotes[1:]).any():
            return None
        ends_cell &= ~inside
    places = np.flatnonzero(ends_cell)
    edges = np.empty(len(places) + 1, np.int32)
    edges[0] = len(SLACK)
    np.add(places, len(SLACK) + 1, out=edges[1:], casting="unsafe")
    lasts = np.flatnonzero(feeds.take(places))  # each row's last cell
    bounds = np.concatenate([[0], lasts + 1], dtype=np.int32)
    lines = np.arange(line, line + len(lasts) + 1, dtype=np.int32)
    if quote and (broken := feeds & inside).any():  # a quoted cell may take several lines
        lines[1:] += np.searchsorted(np.flatnonzero(broken), places[lasts])
    return Rows(padded, edges, bounds[:-1], np.diff(bounds), lines[:-1], quote), int(lines[-1])


def _odd_so_far(flags: Mask) -> Mask:
    """`np.logical_xor.accumulate`, but 64 flags at a time."""
    packed = np.packbits(flags, bitorder="little")
    words = np.concatenate([packed, np.zeros(-len(packed) % 8, np.uint8)]).view("<u8")
    for shift in (1, 2, 4, 8, 16, 32):
        words ^= words << shift
    words[1:] ^= -np.bitwise_xor.accumulate(words[:-1] >> 63)
    return np.unpackbits(words.view(np.uint8), count=len(flags), bitorder="little").view(np.bool_)


def _parse(data: bytes, dialect: Dialect, line: int) -> tuple[Rows, int, bytes]:
    """The block, the next line's number, and a last row whose quote is still open."""
    texts = [text + "\n" for text in data[:-1].decode().split("\n")]

    def records(texts: Iterable[str], strict: bool) -> "Reader":
        return csv.reader(
            texts,
            delimiter=dialect.separator,
            quotechar=dialect.quote,
            skipinitialspace=True,
            strict=strict,
        )

    # Only a row whose quote is still open reaches into the extra line.
    reader = records([*texts, "\n"], strict=False)
    rows, lines, done = [], [], 0
    try:
        for row in reader:
            if reader.line_num > len(texts):
                break
            if reader.line_num > done + 1:
                # A stray quote would swallow the rows below it, so hold this row to the rules.
                list(records(texts[done : reader.line_num], strict=True))
            rows.append([_requoted(cell, dialect.quote) for cell in row] or [""])
            lines.append(line + done)
            done = reader.line_num
    except csv.Error:
        raise _unclosed(line + done) from None
    return Rows.of(rows, lines, dialect.quote), line + done, "".join(texts[done:]).encode()


def _requoted(cell: str, quote: str) -> str:
    """As `_scan` leaves it, so that one rule reads every block's cells."""
    return quote + cell.replace(quote, 2 * quote) + quote if quote in cell else cell


def _unclosed(line: int) -> Refusal:
    return Refusal(f"Line {line} has a quotation mark that is not closed, or a very long cell.")


def _without_blank_rows(block: Rows, dialect: Dialect) -> Rows:
    """A blank row holds nothing but spaces, separators and quotes."""
    blanks = [FILL, *f" \t\n{dialect.separator}{block.quote}".encode()]
    suspects = np.flatnonzero(np.isin(block.initials(), blanks))
    if not len(suspects):
        return block
    firsts = block.firsts[suspects]
    ends = block.edges[firsts + block.counts[suspects]] - 1
    text = np.frombuffer(block.data, np.uint8)
    starts = block.edges[firsts]
    # Most rows that begin with an empty cell end in a filled one, which spares a look at the rest.
    if not (np.isin(text[ends - 1], blanks) | (starts == ends)).any():
        return block
    ink = ~np.isin(text, blanks, kind="sort")
    kept = np.ones(len(block), np.bool_)
    kept[suspects] = np.logical_or.reduceat(ink, np.column_stack([starts, ends]).ravel())[::2]
    return block.only(kept)
