"""What the user is holding and pointing at. None of it is saved or undone."""

from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from explorer.document.dataset import Dataset
from explorer.document.document import Document
from explorer.model.arrays import Floats, Integers

Tool = Literal["add", "spray", "move", "erase", "probe"]
NOTHING: Integers = np.empty(0, dtype=np.int64)


class Subject(NamedTuple):
    """The place that the views explain, and its row if it is one of the points."""

    place: Floats
    row: int | None

    @classmethod
    def first(cls, dataset: Dataset) -> "Subject":
        """What a view explains until something is pointed at."""
        return cls(dataset.points[0], 0)


class Pointer(QObject):
    """
    label      the class of the next point
    selection  point numbers, rising
    hovered    the number of the point under the mouse, in any plot
    place      where the mouse is on the canvas, in the data's units
    probe      the place that was pinned with the Probe tool
    """

    tool_changed = Signal()
    selection_changed = Signal()
    moved = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._dataset = document.dataset
        self.reset()

    def reset(self) -> None:
        self.tool: Tool = "add"
        self.label = 0
        self.selection = NOTHING
        self.hovered: int | None = None
        self.place: Floats | None = None
        self.probe: Floats | None = None

    def follow(self, document: Document) -> None:
        """Forget whatever the new document no longer has."""
        old, self._dataset = self._dataset, document.dataset
        if old.predictors != self._dataset.predictors:
            self.place = self.probe = None
        self.label = min(self.label, len(self._dataset.classes) - 1)
        if len(self.selection) and old.numbers is not self._dataset.numbers:
            self.selection = self._dataset.numbers[self._dataset.rows_of(self.selection)]

    def choose_tool(self, tool: Tool) -> None:
        self.tool = tool
        self.tool_changed.emit()

    def choose_label(self, label: int) -> None:
        self.label = label
        self.tool_changed.emit()

    def select(self, numbers: Integers) -> None:
        if not np.array_equal(numbers, self.selection):
            self.selection = numbers
            self.selection_changed.emit()
            self.moved.emit()

    def hover(self, place: Floats | None, number: int | None) -> None:
        if place is not None or self.place is not None or number != self.hovered:
            self.place, self.hovered = place, number
            self.moved.emit()

    def pin(self, place: Floats | None) -> None:
        self.probe = place
        self.select(NOTHING)
        self.moved.emit()

    def subject(self, dataset: Dataset) -> Subject | None:
        """The hovered point, else the first selected one, else the probe."""
        for numbers in ([self.hovered] if self.hovered is not None else [], self.selection[:1]):
            if len(numbers) and len(rows := dataset.rows_of(np.asarray(numbers))):
                return Subject(dataset.points[rows[0]], int(rows[0]))
        if self.probe is not None and len(self.probe) == dataset.dimensions:
            return Subject(self.probe, None)
        return None
