"""Quoting, listing and wrapping text, which must stay short whatever a file holds."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from explorer.model.limits import Refusal

LONGEST_QUOTE = 40


def quoted(text: str) -> str:
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:LONGEST_QUOTE])
    return f"“{shown}…”" if len(text) > LONGEST_QUOTE else f"“{shown}”"


def tidy_name(text: str) -> str:
    """On one line, with single spaces, and with each accent joined to its letter."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def listed(items: Sequence[str], most: int = 30) -> str:
    """“a, b and c”, or “a, b and 7 more”."""
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def lines_named(lines: Sequence[int]) -> str:
    noun = "lines" if len(lines) > 1 else "line"
    return f"{noun} {listed([str(line) for line in lines], most=5)}"


def wrapped(pieces: Sequence[str], width: int) -> list[str]:
    """Lines of whole pieces, with spaces between them."""
    lines = [pieces[0]]
    for piece in pieces[1:]:
        if len(lines[-1]) + len(piece) < width:
            lines[-1] += " " + piece
        else:
            lines.append(piece)
    return lines


@contextmanager
def under(key: str) -> Iterator[None]:
    """Put a key or a file's name before the message of any refusal. Nested, they make a path."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{key}: {refusal}") from refusal
