"""Quoting a table's contents in messages, which must stay short whatever the table holds."""

from collections.abc import Sequence

LONGEST_QUOTE = 40


def quoted(text: str) -> str:
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:LONGEST_QUOTE])
    return f"“{shown}…”" if len(text) > LONGEST_QUOTE else f"“{shown}”"


def listed(items: Sequence[str], most: int = 30) -> str:
    """“a, b and c”, or “a, b and 7 more”."""
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def lines_named(lines: Sequence[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {listed([str(line) for line in lines], most=5)}"
