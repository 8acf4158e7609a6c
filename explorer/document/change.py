"""The difference between two documents, so that an undo step costs only what it touched."""

from dataclasses import dataclass, replace

import numpy as np

from explorer.document.dataset import Dataset
from explorer.document.document import Document
from explorer.model.arrays import Integers, Mask


@dataclass(frozen=True, eq=False)
class Change:
    """`target` is the next document, holding only those of its points that are new or altered.

    `dropped` numbers the points that go or are altered. None means that all of them go.
    """

    target: Document
    dropped: Integers | None

    @classmethod
    def between(cls, before: Document, after: Document) -> tuple["Change", "Change"]:
        """The change from `before` to `after`, and its inverse."""
        old, new = before.dataset, after.dataset
        alike = old.dimensions == new.dimensions and old.arrays.keys() == new.arrays.keys()
        if not (alike and len(old) and len(new)):
            return cls(after, None), cls(before, None)
        gone, come = (
            data.take(np.flatnonzero(differs)) for data, differs in _differences(old, new)
        )
        return (
            cls(replace(after, dataset=come), gone.numbers),
            cls(replace(before, dataset=gone), come.numbers),
        )

    def apply(self, document: Document) -> Document:
        if self.dropped is None:
            return self.target
        data, come = document.dataset, self.target.dataset
        if len(self.dropped):
            data = data.take(np.flatnonzero(~data.mask_of(self.dropped)))
        arrays, places = data.arrays, np.searchsorted(data.numbers, come.numbers)
        if len(come):
            arrays = {k: np.insert(arrays[k], places, a, axis=0) for k, a in come.arrays.items()}
        return replace(self.target, dataset=replace(come, **arrays))


def _differences(old: Dataset, new: Dataset) -> list[tuple[Dataset, Mask]]:
    """Each data set, with a mask of the points that the other lacks or holds differently."""
    shared = min(len(old), len(new))
    in_old: Integers | slice = slice(shared)
    in_new: Integers | slice = slice(shared)
    if not np.array_equal(old.numbers[:shared], new.numbers[:shared]):
        in_old, in_new = old.rows_of(new.numbers), new.rows_of(old.numbers)
    altered = old.labels[in_old] != new.labels[in_new]
    if old.counts is not None and new.counts is not None:
        altered |= old.counts[in_old] != new.counts[in_new]
    altered[np.flatnonzero(old.points[in_old] != new.points[in_new]) // old.dimensions] = True
    masks = np.ones(len(old), dtype=bool), np.ones(len(new), dtype=bool)
    masks[0][in_old] = masks[1][in_new] = altered
    return [(old, masks[0]), (new, masks[1])]
