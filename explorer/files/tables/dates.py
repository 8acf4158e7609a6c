"""A column of dates to days since 1970-01-01, which may have a fraction for the time of day."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.files.progress import Progress, unwatched, watched
from explorer.files.tables.cells import ROWS_AT_ONCE, SPACE, WIDEST_GRID, Cells
from explorer.files.tables.numerals import is_missing
from explorer.model.arrays import Floats, Integers

MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
MONTHS = {
    name[:length].encode(): number
    for number, name in enumerate(MONTH_NAMES.split(), 1)
    for length in (3, 4, None)
}
# Dates are matched by their shape, in which every digit is 0, so a column needs only a few matches.
ZEROS = bytes.maketrans(b"123456789", b"000000000")
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?"
DAY, NAME = r"(?P<day>00?)(?:st|nd|rd|th)?", r"(?P<name>[a-z]{3,9})\.?"
YEAR = r"(?P<year>0000|00)"
TIME = (
    r"(?:(?:t|,? +|:)(?P<hour>00?):(?P<minute>00)(?::(?P<second>00)(?:[.,](?P<fraction>0{1,9}))?)?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|gmt)?"
    r"(?:(?P<sign>[+-])(?P<zone_hour>00?):?(?P<zone_minute>00)?)?)?"
)
DATES = (
    r"(?P<year>0000)(?:[-/.]|年)(?P<month>00?)(?:[-/.]|月)(?P<day>00?)(?:日)?",
    r"(?P<year>0000)(?P<month>00)(?P<day>00)",
    rf"(?P<year>0000)[-/ ]{NAME}[-/ ]{DAY}",
    rf"{DAY}\.?[-/ ]?{NAME},?[-/ ]?{YEAR}",
    rf"{NAME}[-/ ]{DAY}(?:, ?|[-/ ]){YEAR}",
    r"(?P<day>00?)\. ?(?P<month>00?)\. ?(?P<year>0000)",
    r"(?P<day>00)\.(?P<month>00)\.(?P<year>00)",
    # These leave the order of their parts open.
    r"(?P<part0>00)-(?P<part1>00)-(?P<part2>00)(?P<year_may_lead>)",
    r"(?P<part0>00?)[-/](?P<part1>00?)[-/](?P<part2>0000|00)",
)
FORMS = [f" *{WEEKDAY}{date}{TIME} *".encode() for date in DATES]
ORDERS = {"dmy": "day/month/year", "mdy": "month/day/year", "ymd": "year/month/day"}
_Y, _M, _D = r"(?P<y>(?:19|20)\d\d)", "(?P<m>0[1-9]|1[0-2])", r"(?P<d>0[1-9]|[12]\d|3[01])"
COMPACT = {"ymd": _Y + _M + _D, "dmy": _D + _M + _Y, "mdy": _M + _D + _Y}
# As in C and Python, 69 is 1969 and 68 is 2068.
FIRST_SHORT_YEAR = 1969

Fields = dict[str, Floats]


class Dates(NamedTuple):
    """`readings` has the days, or NaN, for each order of the parts that is not ruled out."""

    readings: dict[str, Floats]
    has_short_years: bool


def looks_like_date(text: str) -> bool:
    return _form(text.encode().translate(ZEROS)) is not None


def are_dates(texts: Sequence[str], order: str | None) -> bool:
    """Whether most of the different cells that are not missing are dates."""
    given = [text for text in set(texts) if not is_missing(text)]
    if sum(map(looks_like_date, given)) <= len(given) / 2:
        return False
    readings = (
        days for each in {None, order} for days in read_dates(given, each).readings.values()
    )
    return any(np.isfinite(days).mean() > 0.5 for days in readings)


def compact_order(texts: Sequence[str], preferred: str | None = None) -> str | None:
    """The order in which nearly all of these numbers would be dates, such as 20230521."""
    given = [text.strip().zfill(8) for text in texts if not is_missing(text)]
    for order in sorted(COMPACT, key=lambda each: each != preferred):
        if sum(bool(re.fullmatch(COMPACT[order], text)) for text in given) > 0.9 * len(given):
            return order
    return None


def with_hyphens(texts: Sequence[str], order: str) -> list[str]:
    """2023-05-21 for each compact date. As a number, 01052023 has lost its first digit."""
    found = (re.fullmatch(COMPACT[order], text.strip().zfill(8)) for text in texts)
    return ["-".join(match.group("y", "m", "d")) if match else "" for match in found]


def read_dates(
    texts: Sequence[str], order: str | None = None, progress: Progress = unwatched
) -> Dates:
    """`order` is one of ORDERS, if the file or the user gives it."""
    days = {each: np.full(len(texts), np.nan) for each in ([order] if order else ORDERS)}
    short = False
    for start in watched(range(0, len(texts), ROWS_AT_ONCE), progress):
        for rows, fields in _by_shape(texts[start : start + ROWS_AT_ONCE]):
            short |= bool((fields.get("part2", fields["year"]) < 100).any())
            if "part0" in fields:
                for each in days:
                    if each != "ymd" or "year_may_lead" in fields or order:
                        days[each][start + rows] = _days(_ordered(fields, each))
            else:
                found = _days(fields)
                for each in days:
                    days[each][start + rows] = found
    return Dates(_possible(days), short)


def _possible(days: dict[str, Floats]) -> dict[str, Floats]:
    """An order is ruled out by one that reads all the dates that it reads, and more."""
    read = [np.isfinite(values) for values in days.values()]
    possible: dict[str, Floats] = {}
    for (order, values), own in zip(days.items(), read, strict=True):
        beaten = any((other >= own).all() and (other > own).any() for other in read)
        known = any(np.array_equal(values, other, equal_nan=True) for other in possible.values())
        if not beaten and not known:
            possible[order] = values
    return possible


def _form(shape: bytes) -> re.Match[bytes] | None:
    if len(shape) >= WIDEST_GRID or shape.count(b"0") < 3:
        return None
    return next(filter(None, (re.fullmatch(form, shape, re.IGNORECASE) for form in FORMS)), None)


def _by_shape(texts: Sequence[str]) -> Iterator[tuple[Integers, Fields]]:
    """The rows of each shape that is a date's, and the numbers in their fields."""
    cells, shapes = Cells.of(texts), dict[str, int]()
    codes = replace(cells, data=cells.data.translate(ZEROS)).coded(shapes)
    for code, shape in enumerate(shapes):
        if match := _form(shape.encode()):
            rows = np.flatnonzero(codes == code)
            yield rows, _fields(match, cells.only(rows).grid(SPACE)[:, -match.end() :])


def _fields(match: re.Match[bytes], grid: NDArray[np.uint8]) -> Fields:
    """A field that the form lacks is 0."""
    fields: Fields = defaultdict(lambda: np.zeros(len(grid)))
    words = {name: text.lower() for name, text in match.groupdict().items() if text is not None}
    for name, text in words.items():
        if not text.strip(b"0"):
            digits = grid[:, slice(*match.span(name))] - ord("0")
            fields[name] = digits @ 10.0 ** np.arange(len(text))[::-1]
    fields["month"] += MONTHS.get(words.get("name", b""), 0)
    fields["second"] += fields["fraction"] / 10 ** len(words.get("fraction", b""))
    if "half" in words:
        fields["hour"] = fields["hour"] % 12 + (12 if words["half"] == b"pm" else 0)
    sign = -1 if words.get("sign") == b"-" else 1
    fields["zone"] = sign * (60 * fields["zone_hour"] + fields["zone_minute"])
    return fields


def _ordered(fields: Fields, order: str) -> Fields:
    names = ORDERS[order].split("/")
    return fields | {name: fields[f"part{k}"] for k, name in enumerate(names)}


def _days(fields: Fields) -> Floats:
    """NaN where the calendar or the clock has no such value. A time with a zone becomes UTC."""
    year, month, day = fields["year"], fields["month"], fields["day"]
    hour, minute, second = fields["hour"], fields["minute"], fields["second"]
    year = np.where(year < 100, FIRST_SHORT_YEAR + (year - FIRST_SHORT_YEAR) % 100, year)
    months = (12 * (year - 1970) + month - 1).astype(np.int64).astype("datetime64[M]")
    first, following = (m.astype("datetime64[D]").astype(np.int64) for m in (months, months + 1))
    exists = (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
    exists &= (hour <= 24) & (minute < 60) & (second < 61)
    seconds = 86_400 * (first + day - 1) + 3600 * hour + 60 * (minute - fields["zone"]) + second
    return np.where(exists, seconds / 86_400, np.nan)
