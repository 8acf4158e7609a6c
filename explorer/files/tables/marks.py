"""Which decimal mark a column has: whether 1,234 is a little over one, or over a thousand."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.files.progress import Progress
from explorer.files.tables.cells import ROWS_AT_ONCE, SPACE, Cells
from explorer.files.tables.numerals import SHAPES, is_ambiguous, is_number, marks_shown, readings
from explorer.files.tables.parsing import has_letters
from explorer.files.wording import quoted
from explorer.model.arrays import Integers


class Verdict(NamedTuple):
    """A mark, with a note if it is assumed. Or none, if a cell needs one and nothing tells."""

    mark: str | None
    note: str = ""
    doubt: str = ""


@dataclass(frozen=True)
class Marks:
    """A table's evidence, from the surest to the weakest.

    settled  by the user or the format
    shown    the marks that some of its cells cannot be read without
    usual    the mark of such a file when none of its cells shows one
    likely   the same, but only for a column that has it in every number, and with a note
    """

    settled: str | None = None
    shown: frozenset[str] = frozenset()
    usual: str | None = None
    likely: str | None = None

    def find(
        self, cells: Cells, sample: list[str], lines: Integers, name: str, progress: Progress
    ) -> Verdict:
        shown = {self.settled} if self.settled else marks_shown(sample)
        if len(shown) == 1:
            return Verdict(shown.pop())
        # Where a point is expected, only a comma further down can raise a doubt.
        sought = b"," if self._mark_in(sample) == "." else b".,"
        examples = _examples(cells, sought, progress)
        texts = list(examples.values())
        mark = self._mark_in(texts)
        unclear = [row for row, text in examples.items() if is_ambiguous(text)]
        if mark or not unclear:
            return Verdict(mark or ".")

        line, text = lines[min(unclear)], examples[min(unclear)]
        values = readings(text)
        cell = f"Line {line}: {quoted(text.strip())} in column {quoted(name)}"
        # With the mark in every number, the other reading would change only the column's unit.
        likely, numerals = self.likely, filter(is_number, [*sample, *texts])
        if likely and all(likely in numeral and is_ambiguous(numeral) for numeral in numerals):
            other = "," if likely == "." else "."
            return Verdict(
                likely,
                note=f"{cell} is read as {values[likely]:g}. If it means {values[other]:g}, "
                f"change the decimal mark (--decimal {other}).",
            )
        return Verdict(
            None,
            doubt=f"{cell} could be {values['.']:g} or {values[',']:g}. Say whether the decimal "
            "mark is a point or a comma (--decimal . or --decimal ,).",
        )

    def _mark_in(self, cells: Sequence[str]) -> str | None:
        """The decimal mark by these cells, else by the other columns, else by the kind of file."""
        shown = marks_shown(cells) or self.shown
        if not shown and not any("," in cell for cell in cells):
            return self.usual
        return next(iter(shown)) if len(shown) == 1 else None


def _examples(cells: Cells, marks: bytes, progress: Progress) -> dict[int, str]:
    """The first cell of each shape, such as 11.111, by its row. They say all there is to say.

    Only blocks in which one of `marks` occurs are looked through.
    """
    firsts: dict[bytes, int] = {}
    for k, block in enumerate(cells.blocks(progress)):
        grid = block.grid(SPACE)
        data = grid.tobytes()
        if any(mark in data for mark in marks):
            places = np.flatnonzero(~has_letters(grid))[::-1]
            shapes = np.frombuffer(data.translate(SHAPES), f"S{grid.shape[1]}")[places]
            rows = k * ROWS_AT_ONCE + places
            for shape, row in dict(zip(shapes.tolist(), rows.tolist(), strict=True)).items():
                if b"." in shape or b"," in shape:
                    firsts.setdefault(shape, row)
    return {row: cells.text(row) for row in firsts.values()}
