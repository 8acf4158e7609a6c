"""Which separator and quotes a text table uses."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

SEPARATORS = "\t;|,"
COMMENT_MARKS = ("#", "%", "//")
SAMPLE_LINES = 30
SAMPLE_WIDTH = 400
DECLARED = re.compile(r'"?sep=([\t -/:-@|])"?[,;\t]*', re.IGNORECASE)
DOUBLE_QUOTED = re.compile(r'"[^"]*"')
SINGLE_QUOTED = re.compile(r"(?:^|[\t;|, ])'[^']*'(?:$|[\t;|, ])")
NUMBERS_APART = re.compile(r"\d,\d+ +\S|\S +-?\d+,\d")
ANY_GAP = r"[ \t]+"
WIDE_GAP = r"[ \t]{2,}|\t"


@dataclass(frozen=True)
class Dialect:
    """`gap`, for aligned text, is the pattern of the blanks that make one separator."""

    separator: str = ","
    quote: str = '"'
    gap: str | None = None


def find_dialect(lines: Sequence[str]) -> Dialect:
    """The dialect of a file that begins with these lines."""
    if lines and (declared := DECLARED.fullmatch(lines[0])) and declared[1] != '"':
        return Dialect(declared[1])
    lines = [line for line in lines[:200] if not line.startswith(COMMENT_MARKS)] or lines[:200]
    # Titles come first, so the last of these lines are the surest to be the table's own.
    sample = lines[-SAMPLE_LINES:]
    single = sum(bool(SINGLE_QUOTED.search(line)) for line in sample)
    quote = "'" if single > len(sample) / 2 and not any('"' in line for line in sample) else '"'
    bare = [re.sub(f"{quote}[^{quote}]*{quote}", "q", line) for line in sample]

    def usual(found: Sequence[object]) -> bool:
        return sum(map(bool, found)) >= max(len(found) / 2, 1)

    candidates = [mark for mark in SEPARATORS if usual([mark in line.strip() for line in bare])]
    if candidates == [","] and usual(
        [NUMBERS_APART.search(line) and ", " not in line for line in bare]
    ):
        candidates.insert(0, " ")
    separator = _best_separator(bare, candidates)
    if separator not in " \t":
        return Dialect(separator, quote)
    return _aligned([DOUBLE_QUOTED.sub("q", line) for line in lines], separator, quote)


def _best_separator(lines: Sequence[str], candidates: Sequence[str]) -> str:
    if len(candidates) < 2:
        return candidates[0] if candidates else " "
    # Imported here because that takes longer than reading and fitting a small table.
    from clevercsv import Detector

    # It raises an error at a zero byte, and takes a run of spaces for empty cells.
    sample = "\n".join(re.sub("[ \0]+", " ", line[:SAMPLE_WIDTH]).strip(" ") for line in lines)
    found = Detector().detect(sample, delimiters=candidates, method="consistency")
    return str(found.delimiter) if found and found.delimiter in candidates else candidates[0]


def _aligned(lines: Sequence[str], separator: str, quote: str) -> Dialect:
    """Tell tabs from padding, and the spaces between columns from those within a name."""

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
