"""Which decimal mark a column has: whether 1,234 is a little over one, or over a thousand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.files.progress import Progress, watched
from explorer.files.tables.blocks import Block
from explorer.files.tables.cells import SPACE, Cells
from explorer.files.tables.columns import Profile
from explorer.files.tables.numerals import SHAPES, is_ambiguous, is_number, marks_shown, readings
from explorer.files.wording import quoted
from explorer.model.limits import Refusal


@dataclass(frozen=True)
class MarkFinder:
    """A table's evidence. `Table` describes the three marks, which run from surest to weakest."""

    blocks: Sequence[Block]
    profiles: Sequence[Profile]
    settled: str | None
    usual: str | None
    likely: str | None

    def in_doubt(self, cells: Sequence[str]) -> bool:
        return self._mark_in(cells) is None and any(map(is_ambiguous, cells))

    def find(self, column: int, name: str, progress: Progress) -> tuple[str, str | None]:
        """The mark, with a note if it is assumed. Refuse if a cell needs one and nothing tells."""
        sample = self.profiles[column].cells
        expected = self._mark_in(sample)
        if expected and (self.settled or marks_shown(sample)):
            return expected, None
        # Where a point is expected, only a comma further down can raise a doubt.
        examples = self._examples(column, b"," if expected == "." else b".,", progress)
        texts = [text for _, text in examples]
        mark = self._mark_in(texts)
        unclear = [(line, text) for line, text in examples if is_ambiguous(text)]
        if mark or not unclear:
            return mark or ".", None

        line, text = min(unclear)
        values = readings(text)
        cell = f"Line {line}: {quoted(text.strip())} in column {quoted(name)}"
        # With the mark in every number, the other reading would change only the column's unit.
        likely, numerals = self.likely, filter(is_number, [*sample, *texts])
        if likely and all(likely in numeral and is_ambiguous(numeral) for numeral in numerals):
            other = "," if likely == "." else "."
            return likely, (
                f"{cell} is read as {values[likely]:g}. If it means {values[other]:g}, "
                f"change the decimal mark (--decimal {other})."
            )
        raise Refusal(
            f"{cell} could be {values['.']:g} or {values[',']:g}. Say whether the decimal mark is "
            "a point or a comma (--decimal . or --decimal ,)."
        )

    def _mark_in(self, cells: Sequence[str]) -> str | None:
        """The decimal mark by these cells, else by the other columns, else by the kind of file."""
        if self.settled:
            return self.settled
        shown = marks_shown(cells) or self._shown_anywhere
        if not shown and not any("," in cell for cell in cells):
            return self.usual
        return next(iter(shown)) if len(shown) == 1 else None

    @cached_property
    def _shown_anywhere(self) -> set[str]:
        numeric = [profile for profile in self.profiles if profile.is_numeric]
        return marks_shown(cell for profile in numeric for cell in profile.cells)

    def _examples(self, column: int, marks: bytes, progress: Progress) -> list[tuple[int, str]]:
        """One cell of each shape, with its line. They say all that the column has to say."""
        examples: dict[bytes, tuple[int, str]] = {}
        for block in watched(self.blocks, progress):
            cells = block.column(column)
            for shape, row in _marked_shapes(cells, marks).items():
                if shape not in examples:
                    examples[shape] = int(block.lines[row]), cells.text(row)
        return list(examples.values())


def _marked_shapes(cells: Cells, marks: bytes) -> dict[bytes, int]:
    """For each pattern of digits and marks, such as 11.111, the first row that has it.

    It is empty unless one of `marks` occurs somewhere in these cells.
    """
    grid = cells.grid(SPACE)
    data = grid.tobytes()
    if not any(mark in data for mark in marks):
        return {}
    shapes = np.frombuffer(data.translate(SHAPES), f"S{grid.shape[1]}").tolist()
    rows = dict(zip(reversed(shapes), reversed(range(len(shapes))), strict=True))
    return {shape: row for shape, row in rows.items() if b"." in shape or b"," in shape}
