"""Which cells are missing: the usual words, the user's own codes, and codes that need asking."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.document.table import Cell, Column, Roles, spelled
from explorer.files.tables.doubt import Doubt
from explorer.files.tables.labels import MAX_SPELLINGS, identity
from explorer.files.tables.numerals import is_missing
from explorer.files.wording import quoted
from explorer.model.arrays import Floats, Mask

# What surveys and instruments write for "no value": 99, 998, -7777, 999.9, a type's last number.
_CODES = {float(digit * length) for digit in "789" for length in range(2, 11)}
_CODES |= {float("9" * length + end) for length in range(1, 10) for end in ("7", "8", ".9", ".99")}
_CODES -= {9.9, 9.99}
_CODES |= {9.0, 999.25, 32767.0, 32768.0, 65535.0, 2147483647.0, 2147483648.0}
CODES = frozenset({*_CODES, *(-code for code in _CODES), -1.0})
_ABBREVIATION = re.compile(r"[A-Z]{2,5}")
_ANSWERS = {"yes", "no", "true", "false", "pos", "neg", "pass", "fail", "high", "low"}


@dataclass(frozen=True)
class Gaps:
    """One column with the values that the user calls missing, and those to keep as data."""

    column: Column
    missing: frozenset[Cell]
    kept: frozenset[Cell]
    verbatim: bool

    @classmethod
    def of(
        cls, column: Column, missing: Sequence[str], keep: Sequence[str], verbatim: bool
    ) -> "Gaps":
        def values(codes: Sequence[str]) -> frozenset[Cell]:
            texts = [code.removeprefix(f"{column.name}=") for code in codes]
            return frozenset(_day(t) if column.kind == "date" else identity(t) for t in texts)

        return cls(column, values(missing) - values(keep), values(keep), verbatim)

    def numbers(self) -> Floats:
        """The column's numbers, with NaN where they are missing."""
        numbers, codes = self.column.numbers, [c for c in self.missing if isinstance(c, float)]
        return np.where(np.isin(numbers, codes), np.nan, numbers) if codes else numbers

    def filled(self) -> Mask:
        """The rows that hold a number or a word."""
        column = self.column
        # A column with more words than that is refused as soon as it is grouped.
        absent = np.zeros(len(column.texts), np.bool_)
        absent[:MAX_SPELLINGS] = list(map(self._is_absent, column.texts[:MAX_SPELLINGS]))
        worded = np.isnan(column.numbers)
        return np.where(worded, ~absent[column.codes], ~np.isnan(self.numbers()))

    def suspects(self, numbers: Floats) -> list[float]:
        """The usual codes among these numbers that lie far from all the others."""
        ends = np.fmin.reduce(numbers, initial=np.inf), np.fmax.reduce(numbers, initial=-np.inf)
        if self.verbatim or self.column.kind == "date" or CODES.isdisjoint(ends):
            return []
        values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
        coded = np.isin(values, list(CODES - self.kept))
        others = values[~coded]
        if self.column.kind == "text" and not len(others) and len(self.column.texts) > 2:
            return [code for code in values.tolist() if abs(code) >= 99]
        pairs = zip(values[coded].tolist(), counts[coded].tolist(), strict=True)
        return [code for code, n in pairs if _stands_apart(code, n, int(counts.sum()), others)]

    def check(self, roles: Roles, usable: Mask, *, grouped: bool) -> None:
        """Ask about a value that may or may not be missing. A `grouped` column names groups."""
        name = quoted(self.column.name)
        numbers = self.numbers()
        if codes := self.suspects(numbers if usable.all() else numbers[usable]):
            code = spelled(codes[0])
            raise self._doubt(
                roles,
                code,
                f"In column {name}, {code} is unlike the other values. Does it mean “missing”?",
            )
        if grouped and self._drops_na() and self._is_abbreviated():
            raise self._doubt(
                roles, "NA", f"In column {name}, is NA a name like the others, or “missing”?"
            )

    def notes(self) -> list[str]:
        if self.column.kind != "text" or not self._drops_na():
            return []
        name = quoted(self.column.name)
        return [f"In column {name}, NA counts as missing. If it is a name, keep it (--keep NA)."]

    def _is_absent(self, text: str) -> bool:
        if not text or identity(text) in self.missing:
            return True
        exact = self.verbatim or text in self.column.levels or identity(text) in self.kept
        return not exact and is_missing(text)

    def _drops_na(self) -> bool:
        """Whether NA is taken as missing, without the user or the file having said so."""
        said = "na" in self.missing or self.column.levels
        return not said and "NA" in self.column.texts and self._is_absent("NA")

    def _is_abbreviated(self) -> bool:
        """Whether the other names are such as EU and APAC."""
        words = [text for text in self.column.texts[:MAX_SPELLINGS] if not self._is_absent(text)]
        short = all(_ABBREVIATION.fullmatch(w) and w.lower() not in _ANSWERS for w in words)
        return bool(words) and short

    def _doubt(self, roles: Roles, value: str, question: str) -> Doubt:
        code = f"{self.column.name}={value}"
        return Doubt(
            question,
            f"Say --missing={value} or --keep={value}.",
            {
                f"{value} is missing": replace(roles, missing=(*roles.missing, code)),
                f"{value} is data": replace(roles, keep=(*roles.keep, code)),
            },
        )


def _stands_apart(code: float, count: int, rows: int, others: Floats) -> bool:
    """`others` are the column's other values, rising. The code occurs in `count` of the `rows`."""
    if len(others) < 2:
        return False
    gap, span = max(others[0] - code, code - others[-1]), others[-1] - others[0]
    if gap <= 3 or (abs(code) < 10 and not (rows >= 20 and 1 < count < rows / 4)):
        return False
    if code < 0 <= others[0]:
        return True
    return bool(gap > (span / 2 if count > 1 else 3 * span))


def _day(text: str) -> Cell:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        try:
            return float(np.datetime64(text).astype(np.int64))
        except ValueError:
            pass
    return identity(text)
