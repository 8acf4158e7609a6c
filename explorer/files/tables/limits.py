"""The limits on a table, checked while it is read so that a refusal comes early."""

from explorer.files.wording import quoted
from explorer.model.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_POINTS, MAX_ROWS, Refusal

# As many as the largest file could spell out. Short rows under a wide header could ask for more.
MAX_TABLE_CELLS = MAX_FILE_BYTES // 2
# For formats whose library loads every cell at once, as an object of its own.
MAX_LOADED_CELLS = 25_000_000
LONGEST_NAME = 10_000


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise Refusal(f"The table has too many rows; the limit is {MAX_POINTS:,} points.")
    if columns > MAX_COLUMNS:
        raise Refusal(f"The table has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")


def check_cells(rows: int, columns: int) -> None:
    check_shape(rows, columns)
    if rows * columns > MAX_TABLE_CELLS:
        raise Refusal(f"The table has too many cells; the limit is {MAX_TABLE_CELLS:,}.")


def check_unpacked(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal(f"The file unpacks to more than the limit of {MAX_FILE_BYTES / 1e6:,.0f} MB.")


def check_name(name: str) -> None:
    if len(name) > LONGEST_NAME:
        raise Refusal(
            f"The name {quoted(name)} has {len(name):,} characters; the limit is {LONGEST_NAME:,}."
        )
