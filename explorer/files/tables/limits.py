"""The limits on a table, checked while it is read so that a refusal comes early."""

from collections.abc import Iterable
from typing import TypeVar

from explorer.files.tables.blocks import Block
from explorer.files.wording import quoted
from explorer.model.limits import MAX_COLUMNS, MAX_POINTS, Refusal

B = TypeVar("B", bound=Block)

# Titles, comments and incomplete rows are not points. The data set checks the exact limit.
MAX_ROWS = MAX_POINTS + 10_000
LONGEST_NAME = 10_000


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise Refusal(f"The table has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")


def check_name(name: str) -> None:
    if len(name) > LONGEST_NAME:
        raise Refusal(
            f"The name {quoted(name)} has {len(name):,} characters; the limit is {LONGEST_NAME:,}."
        )


def within_limits(blocks: Iterable[B]) -> list[B]:
    """Collect the blocks that have rows, and stop reading as soon as a limit is passed."""
    kept, rows = [], 0
    for block in blocks:
        rows += len(block)
        if rows > MAX_ROWS:
            raise Refusal(f"The table has too many rows; the limit is {MAX_POINTS:,} points.")
        check_width(int(block.counts.max(initial=0)))
        if len(block):
            kept.append(block)
    return kept
