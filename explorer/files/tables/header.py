"""Which row holds the names of the columns, if any does."""

from collections.abc import Sequence

from explorer.files.tables.body import Body, Row, is_units
from explorer.files.tables.dates import looks_like_date
from explorer.files.tables.guessing import LABEL_NAMES
from explorer.files.wording import quoted

HEADER_CHOICE = "Say whether the table has a header (--header or --no-header)."


def find_header(
    above: Sequence[Row], first: Row | None, body: Body, header: bool | None, aligned: bool
) -> tuple[Row | None, str | None]:
    """The row of names, if there is one, and the question to ask if that is uncertain."""
    if header is False:
        return None, None
    if first is None:
        fitting = [row for row in above[:10] if row.extent <= body.cells] or above[:10]
        row = max(fitting, key=lambda row: len(row.filled))
        return (row if header or body.numeric or not _recurs(row, body) else None), None
    candidates = [row for row in above if _could_be_names(row, body, last=row is above[-1])]
    # A title may have more words than the table has columns.
    fitting = [row for row in candidates if row.extent <= body.cells]
    if aligned or any(len(row.filled) == body.cells for row in fitting):
        candidates = fitting
    candidates = [row for row in candidates if not is_units(row)] or candidates[:1]
    if candidates:
        return _likeliest_names(candidates, above, body, aligned), None
    if header:
        return first, None
    return _numbers_as_header(first, body)


def _likeliest_names(rows: Sequence[Row], above: Sequence[Row], body: Body, aligned: bool) -> Row:
    """Names all differ, unlike groups and types, and are terser than a title or a question.

    Of equals, the first after any blank line is taken; or the last, where any title may fit.
    """

    def merit(row: Row) -> tuple[int, ...]:
        blank_lines = row.line - above.index(row)
        place = row.line if aligned or body.extent < 3 else -row.line
        is_data = any(body.recurrences(row))
        return len(set(row.filled)), not is_data, blank_lines, not row.is_prose, place

    return max(rows, key=merit)


def _recurs(row: Row, body: Body) -> bool:
    """In a table with no numbers, a row of data shows itself by a date, or by its categories."""
    if any(
        looks_like_date(row[k]) and looks_like_date(body.rows[-1][k]) for k in range(row.extent)
    ):
        return True
    recurrences = body.recurrences(row)
    return sum(recurrences) > len(recurrences) / 2


def _could_be_names(row: Row, body: Body, last: bool) -> bool:
    """A title fills few cells, and a spoilt row of data has numbers as well as its words."""
    filled = len(row.filled)
    wide = filled >= min(2, body.extent) and (last or filled >= body.extent / 2)
    if not wide or not body.words_in(row):
        return False
    return not (body.numbers_in(row) and (any(body.recurrences(row)) or row.extent < body.extent))


def _numbers_as_header(row: Row, body: Body) -> tuple[Row | None, str | None]:
    """A header can look like data: pandas' 0,1,2, or 2019,2020,result."""
    numerals = [row[column] for column in body.numeric if row[column]]
    words = [cell for cell in row.filled if cell not in numerals]
    recurrences = body.recurrences(row)
    foreign = bool(recurrences) and not any(recurrences)  # it holds none of the classes
    if foreign and any(word.casefold() in LABEL_NAMES for word in words):
        return row, None
    if not all(cell.isdecimal() for cell in numerals):
        return None, None
    below = [other for other in body.rows if other.line > row.line]
    whole_above_fractions = len(below) > 3 and any(
        all("." in other[column] or "," in other[column] for other in below)
        for column in body.numeric
    )
    counting = len(numerals) > 1 and numerals == [str(k) for k in range(len(numerals))]
    if counting and whole_above_fractions and (foreign or (not words and len(numerals) > 2)):
        return row, None
    if (foreign and (counting or whole_above_fractions or len(below) > 20)) or (
        counting and whole_above_fractions and not words
    ):
        shown = quoted(", ".join(row.filled))
        return None, f"Line {row.line}, {shown}, could be names or data. {HEADER_CHOICE}"
    return None, None


def commented_header(comments: Sequence[Row], first: Row, body: Body) -> Row | None:
    """NumPy and gnuplot put the names in the last comment above the data."""
    above = [row for row in comments if row.line < first.line]
    if not above:
        return None
    opening, *rest = above[-1].cells
    opening = opening.lstrip("#%/ ")
    names = Row(above[-1].line, [opening, *rest] if opening else rest)
    return names if names.extent == body.extent and not body.numbers_in(names) else None


def titles_of(names: Row, below: Sequence[Row], body: Body) -> list[str]:
    """R leaves its column of row names out of the header."""
    row_names = [row[0] for row in below]
    distinct = len(set(row_names)) == len(row_names)
    if len(names.cells) == body.cells - 1 == body.extent - 1 and distinct:
        counted = all(name.isdecimal() for name in row_names) and row_names[:1] <= ["1"]
        even = all(len(row.cells) == body.cells for row in below)
        if 0 not in body.numeric or counted or (even and all(map(str.isdecimal, row_names))):
            return ["", *names.cells]
    return names.cells
