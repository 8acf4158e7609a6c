"""Delimited text to blocks of cells.

NumPy finds the separators of a whole chunk at once. A chunk with unusual quoting goes to `csv`.
"""

import csv
import re
from collections.abc import Iterable, Iterator

import numpy as np

from explorer.files.tables.blocks import SLACK, SPACE, Block
from explorer.files.tables.dialect import ANY_GAP, Dialect
from explorer.model.limits import Refusal

LINE_FEED = ord("\n")


def split(chunks: Iterable[bytes], dialect: Dialect) -> Iterator[Block]:
    """The rows that are not blank."""
    line, unfinished = 1, b""
    for chunk in chunks:
        data = unfinished + _closed_up(chunk, dialect)
        if scanned := _scan(data, dialect, line):
            (block, line), unfinished = scanned, b""
        else:
            block, line, unfinished = _parse(data, dialect, line)
        yield _without_blank_rows(block, dialect)
    if unfinished:
        raise _unclosed(line)


def _closed_up(chunk: bytes, dialect: Dialect) -> bytes:
    """Aligned text with one separator for each gap, and none at the ends of its lines."""
    if dialect.gap is None:
        return chunk
    if dialect.gap != ANY_GAP:
        gap, separator = re.compile(dialect.gap.encode()), dialect.separator.encode()
        return b"\n".join([gap.sub(separator, line.strip()) for line in chunk.split(b"\n")])
    text = np.frombuffer(b"\n" + chunk.replace(b"\t", b" "), np.uint8)
    after_blank = (text[:-1] == SPACE) | (text[:-1] == LINE_FEED)
    return bytes(text[1:][(text[1:] != SPACE) | ~after_blank]).replace(b" \n", b"\n")


def _scan(data: bytes, dialect: Dialect, line: int) -> tuple[Block, int] | None:
    """The block and the next line's number, unless a quote is where RFC 4180 has none."""
    text = np.frombuffer(data, np.uint8)
    marked = (text == ord(dialect.separator)) | (text == LINE_FEED)
    quote = dialect.quote if dialect.quote.encode() in data else ""
    if quote:
        marked |= text == ord(quote)
    places = np.flatnonzero(marked)
    marks = text.take(places)
    breaks = marks == LINE_FEED
    line_count = int(np.count_nonzero(breaks))
    last_lines = np.arange(line_count, dtype=np.int32)
    if quote:
        is_quote = marks == ord(quote)
        quotes = places.compress(is_quote)
        if len(quotes) % 2 or not (
            marked[quotes[::2] - 1].all() and marked[quotes[1::2] + 1].all()
        ):
            return None
        outside = ~(np.logical_xor.accumulate(is_quote) | is_quote)
        last_lines = last_lines.compress(outside.compress(breaks))
        places, breaks = places.compress(outside), breaks.compress(outside)
    edges = np.zeros(len(places) + 1, np.int32)
    edges[1:] = places + 1
    bounds = np.concatenate([[0], np.flatnonzero(breaks) + 1], dtype=np.int32)
    lines = np.concatenate([[line], last_lines[:-1] + (line + 1)], dtype=np.int32)
    return Block(data + SLACK, edges, bounds[:-1], np.diff(bounds), lines, quote), line + line_count


def _parse(data: bytes, dialect: Dialect, line: int) -> tuple[Block, int, bytes]:
    """The block, the next line's number, and a last row whose quote is still open."""
    texts = [text + "\n" for text in data[:-1].decode().split("\n")]

    def records(texts: Iterable[str], strict: bool) -> "csv._reader":  # type: ignore[name-defined]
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
            rows.append(row or [""])
            lines.append(line + done)
            done = reader.line_num
    except csv.Error:
        raise _unclosed(line + done) from None
    return Block.of(rows, lines), line + done, "".join(texts[done:]).encode()


def _unclosed(line: int) -> Refusal:
    return Refusal(f"Line {line} has a quotation mark that is not closed, or a very long cell.")


def _without_blank_rows(block: Block, dialect: Dialect) -> Block:
    blanks = f" \t\n{dialect.separator}{block.quote}".encode()
    is_blank = np.zeros(256, np.bool_)
    is_blank[list(blanks)] = True
    text = np.frombuffer(block.data, np.uint8)
    starts = block.edges.take(block.firsts)
    suspects = np.flatnonzero(is_blank.take(text.take(starts)))
    starts = starts[suspects]
    ends = block.edges.take(block.firsts[suspects] + block.counts[suspects])
    if not len(suspects):
        return block
    inked = np.logical_or.reduceat(~is_blank.take(text), np.column_stack([starts, ends]).ravel())
    kept = np.ones(len(block), np.bool_)
    kept[suspects] = inked[::2]
    return block.only(kept)
