"""Which separator and quotes a text table uses."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from explorer.files.tables.dates import looks_like_date
from explorer.files.tables.numerals import is_number

SEPARATORS = "\t;|,"
COMMENT_MARKS = ("#", "%", "//")
HEAD_LINES = 200
SAMPLE_LINES = 30
SAMPLE_WIDTH = 400
# Excel's way of naming the separator, on a first line of its own.
DECLARED = re.compile(r'"?sep=([\t -/:-@|])"?[,;\t]*', re.IGNORECASE)
DOUBLE_QUOTED = re.compile(r'"[^"]*"')
ONE_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+"')
SINGLE_QUOTED = re.compile(r"(?:^|[\t;|, ])'[^']*'(?:$|[\t;|, ])")
NUMBERS_APART = re.compile(r"\d,\d+ +\S|\S +-?\d+,\d")
# A comma before a space is prose, and a space before a time of day is part of a date.
JOINED_CELLS = re.compile(r"[\t;|]|,\S|\d\S* [-+]?\d++(?!:)")
FRAMED = re.compile(r"\s*[|│].*[|│]\s*")
FRAME_RULE = re.compile(r"[\s|+:]*[-=─-╿][-=─-╿\s|+:]*+")
ANY_GAP = r"[ \t]+"
WIDE_GAP = r"[ \t]{2,}|\t"


@dataclass(frozen=True)
class Dialect:
    """How a line is cut into cells.

    gap      for aligned text, the pattern of the blanks that make one separator
    padding  another separator, which the lines end in and which is no part of the table. It is ""
             if the lines are only in quotes
    framed   bars stand round the rows too, as in Markdown
    """

    separator: str = ","
    quote: str = '"'
    gap: str | None = None
    padding: str | None = None
    framed: bool = False


def find_dialect(lines: Sequence[str]) -> Dialect:
    """The dialect of a file that begins with these lines."""
    if lines and (declared := DECLARED.fullmatch(lines[0])) and declared[1] != '"':
        return Dialect(declared[1])
    lines = lines[:HEAD_LINES]
    lines = [line for line in lines if not line.startswith(COMMENT_MARKS)] or lines
    return _framed(lines) or _padded(lines) or _quoted_whole(lines) or _unpadded(lines)


def without_frame(line: str) -> str:
    """A row's cells with bars only between them, and nothing for a rule."""
    if FRAME_RULE.fullmatch(line):
        return ""
    line = re.sub("[│┆]", "|", line.strip()).replace("\\|", "¦")
    return re.sub(r"(\*\*|`)([^|]+?)\1", r"\2", line.removeprefix("|").removesuffix("|"))


def without_padding(line: str, padding: str) -> str:
    """The spreadsheet took the whole line for one cell, and so may also have put it in quotes."""
    line = line.rstrip(padding + " \t")
    return line[1:-1].replace('""', '"') if ONE_QUOTED_CELL.fullmatch(line) else line


def _framed(lines: Sequence[str]) -> Dialect | None:
    """A rule shows the frame even where there is more prose than table."""
    framed = [line for line in lines if FRAMED.fullmatch(line)]
    ruled = any(FRAME_RULE.fullmatch(line) and len(line.strip("| \t")) > 1 for line in lines)
    in_a_cell = len(framed) < len(lines) / 2 and any(line.count('"') % 2 for line in lines)
    return Dialect("|", framed=True) if len(framed) > 2 and ruled and not in_a_cell else None


def _quoted_whole(lines: Sequence[str]) -> Dialect | None:
    if not _usual([bool(ONE_QUOTED_CELL.fullmatch(line.rstrip())) for line in lines]):
        return None
    rows = [without_padding(line, "") for line in lines]
    return (
        None if _usual([is_number(row) for row in rows]) else replace(_unpadded(rows), padding="")
    )


def _padded(lines: Sequence[str]) -> Dialect | None:
    """A spreadsheet that expects semicolons saves the line 1,2,a again as 1,2,a;;;"""
    for mark in ";|,":
        if not _ends_the_lines(mark, lines):
            continue
        rows = [row for line in lines if (row := without_padding(line, mark))]
        # Within the rows, a comma may be a decimal mark. The others can only be separators.
        if mark != "," and _usual([mark in DOUBLE_QUOTED.sub("q", row) for row in rows]):
            continue
        dialect = _unpadded(rows)
        if dialect.separator != mark and _usual([dialect.separator in row for row in rows]):
            return replace(dialect, padding=mark)
    return None


def _ends_the_lines(mark: str, lines: Sequence[str]) -> bool:
    """Most lines end in it, and no other holds it: beside 2,5;a the line 1,5; only lacks a class.

    A title above the header may hold it. That is often why the other lines were padded.
    """
    ending = [line.rstrip().endswith(mark) for line in lines]
    if not _usual(ending):
        return False
    first = ending.index(True)
    start = first if lines[first].lstrip('"')[:1].isalpha() else 0
    others = [line for line in lines[start:] if not line.rstrip().endswith(mark)]
    return not any(mark in DOUBLE_QUOTED.sub("q", line) for line in others)


def _unpadded(lines: Sequence[str]) -> Dialect:
    # Titles come first, so the last of these lines are the surest to be the table's own.
    sample = lines[-SAMPLE_LINES:]
    quote = _quote(sample)
    bare = [re.sub(f"{quote}[^{quote}]*{quote}", "q", line) for line in sample]
    candidates = [mark for mark in SEPARATORS if _usual([mark in line.strip() for line in bare])]
    commas_are_decimal = [bool(NUMBERS_APART.search(line)) and ", " not in line for line in bare]
    if candidates == [","] and _usual(commas_are_decimal):
        candidates.insert(0, " ")
    separator = _best_separator(bare, candidates)
    if separator not in " \t":
        return Dialect(separator, quote)
    return _aligned([DOUBLE_QUOTED.sub("q", line) for line in lines], separator, quote)


def _usual(found: Sequence[bool]) -> bool:
    return any(found) and sum(found) >= len(found) / 2


def _quote(lines: Sequence[str]) -> str:
    single = sum(bool(SINGLE_QUOTED.search(line)) for line in lines)
    return "'" if single > len(lines) / 2 and not any('"' in line for line in lines) else '"'


def _best_separator(lines: Sequence[str], candidates: Sequence[str]) -> str:
    """The one that gives many cells, as many in each row, and leaves no other inside them."""
    if len(candidates) < 2:
        return candidates[0] if candidates else " "
    lines = [re.sub("[ \0]+", " ", line[:SAMPLE_WIDTH]).strip(" ") for line in lines]

    def is_whole(cell: str) -> bool:
        return not JOINED_CELLS.search(cell) or is_number(cell) or looks_like_date(cell)

    def merit(separator: str) -> float:
        rows = [line.split(separator) for line in lines]
        gaps = sum(1 - 1 / len(row) for row in rows)
        widths = {len(row) for row in rows}
        return gaps / len(widths) * fmean(is_whole(cell) for row in rows for cell in row)

    return max(candidates, key=merit)


def _aligned(lines: Sequence[str], separator: str, quote: str) -> Dialect:
    """Tell tabs from padding, and the spaces between columns from those within a name."""

    # pandas leaves the name of its index blank, and may put only one space after the index.
    if len(lines) > 1 and lines[0].startswith("  ") and re.match(r"\d+ ", lines[1]):
        one_short = len(lines[0].split()) == len(lines[1].split()) - 1
        lines = lines[1:] if one_short else lines

    def agreement(dialect: Dialect) -> int:
        widths = Counter(
            len(re.split(dialect.gap, line.strip()) if dialect.gap else line.split("\t"))
            for line in lines
        )
        return max((count for width, count in widths.items() if width > 1), default=0)

    options = [Dialect(" ", quote, ANY_GAP), Dialect("\t", quote, WIDE_GAP)]
    if separator == "\t":
        tabs = Dialect("\t", quote)
        # Padding is assumed only if it explains every line: an empty cell looks just the same.
        padded = [option for option in options if agreement(option) == len(lines)]
        options = [tabs, *padded]
    return max(options, key=agreement)
