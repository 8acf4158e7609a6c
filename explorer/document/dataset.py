"""Labelled points and their classes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from explorer.document.table import Inputs, Roles, Table
from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.limits import MAX_COUNT, Refusal, check_counts, check_magnitude
from explorer.model.predictors import Coding, Predictor
from explorer.model.sample import Sample

AXIS_NAMES = ("x₁", "x₂")


@dataclass(frozen=True)
class PointClass:
    """A class. `style` picks its shape and, unless `colour` (#rrggbb) is set, its colour."""

    name: str
    style: int
    colour: str | None = None


@dataclass(frozen=True, eq=False)
class Dataset:
    """m points with p predictors.

    points      (m, p), finite. A category stands as the index of its level
    labels      (m,), each an index into `classes`
    numbers     (m,), rising: a point keeps its number through every edit
    counts      (m,), how many equal points each stands for, unless that is always 1
    one_unit    both axes have one unit, as on drawn data, so they are scaled and drawn alike
    table       the table that the points came from, if any
    roles       which of the table's columns they came from, if it has any
    per_row     how many numbers each of its rows takes: 1, or with trials one for each class
    inputs      how other rows like the table's become points
    """

    points: Floats
    labels: Integers
    numbers: Integers
    classes: tuple[PointClass, ...]
    predictors: tuple[Predictor, ...]
    label_name: str = "class"
    one_unit: bool = False
    table: Table | None = None
    roles: Roles | None = None
    counts: Integers | None = None
    per_row: int = 1
    inputs: Inputs | None = None

    def __post_init__(self) -> None:
        check_counts(len(self.points), len(self.classes))
        if len(self.points):
            check_magnitude(self.points.min(), self.points.max())
        if self.counts is not None and self.counts.sum() > MAX_COUNT:
            raise Refusal(f"The counts add up to more than the limit of {MAX_COUNT:,}.")
        for array in self.arrays.values():
            array.flags.writeable = False

    @property
    def arrays(self) -> dict[str, Any]:
        """The fields that have a row for each point, by name."""
        names = "points", "labels", "numbers", "counts"
        return {name: array for name in names if (array := getattr(self, name)) is not None}

    def take(self, rows: Integers) -> "Dataset":
        return replace(self, **{name: a.take(rows, axis=0) for name, a in self.arrays.items()})

    @classmethod
    def of(
        cls,
        points: ArrayLike,
        labels: ArrayLike,
        class_names: Sequence[str],
        axis_names: Sequence[str] = AXIS_NAMES,
        label_name: str = "class",
        one_unit: bool = False,
    ) -> "Dataset":
        """A data set with one feature for each axis name, and its points numbered from 1."""
        coordinates = np.array(points, dtype=np.float64).reshape(-1, len(axis_names))
        return cls(
            coordinates,
            np.array(labels, dtype=np.uint8),
            np.arange(1, len(coordinates) + 1),
            tuple(PointClass(name, style) for style, name in enumerate(class_names)),
            tuple(map(Predictor, axis_names)),
            label_name,
            one_unit,
        )

    def __len__(self) -> int:
        return len(self.points)

    @property
    def dimensions(self) -> int:
        return len(self.predictors)

    @cached_property
    def axis_names(self) -> tuple[str, ...]:
        return tuple(predictor.name for predictor in self.predictors)

    @cached_property
    def coding(self) -> Coding:
        return Coding(self.predictors)

    def trains_like(self, other: "Dataset") -> bool:
        """Whether only names and colours differ. An edit makes new arrays, so this is quick."""
        return (
            self.points is other.points
            and self.labels is other.labels
            and self.counts is other.counts
            and self.coding.variables == other.coding.variables
        )

    def sample(self) -> Sample:
        return Sample(
            self.points, self.labels, self.numbers, self.one_unit, self.predictors, self.counts
        )

    @property
    def class_names(self) -> list[str]:
        return [point_class.name for point_class in self.classes]

    @cached_property
    def class_counts(self) -> list[int]:
        """How many points each class has."""
        return [self.sample().count(self.labels == k) for k in range(len(self.classes))]

    @property
    def present(self) -> tuple[int, ...]:
        """The classes that have points. Only these enter the model."""
        return tuple(k for k, count in enumerate(self.class_counts) if count)

    @property
    def table_rows(self) -> int:
        """A point with a higher number was added to the table's own."""
        return len(self.table) * self.per_row if self.table else 0

    @cached_property
    def row_numbers(self) -> Integers:
        """The number that users see: each point's row in the table, from 1. Added points follow."""
        if self.per_row == 1:
            return self.numbers
        own = np.minimum(self.numbers, self.table_rows)
        rows: Integers = (own - 1) // self.per_row + 1 + (self.numbers - own)
        return rows

    @property
    def added(self) -> int:
        """How many points, the last ones, were added to a table's own."""
        if not self.table_rows:
            return 0
        return len(self) - int(self.numbers.searchsorted(self.table_rows, "right"))

    def point_name(self, row: int) -> str:
        """What the window calls one of the points."""
        number = int(self.row_numbers[row])
        if not self.table_rows:
            return f"Point {number}"
        return f"Row {number}" if row < len(self) - self.added else f"Added point {number}"

    def mask_of(self, numbers: Integers) -> Mask:
        """Which points have one of these numbers."""
        mask = np.zeros(len(self), dtype=bool)
        mask[self.rows_of(numbers)] = True
        return mask

    def rows_of(self, numbers: Integers) -> Integers:
        """The rows of those points with the given numbers that exist."""
        rows = np.searchsorted(self.numbers, numbers)
        inside = rows < len(self)
        found: Integers = rows[inside][self.numbers[rows[inside]] == numbers[inside]]
        return found
