"""Points that lie on each other, as a pie of their classes with their count."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from explorer.document.dataset import Dataset
from explorer.geometry.cloud import MOST_COUNTS, Cloud
from explorer.geometry.nearness import OPACITIES
from explorer.geometry.viewport import Viewport
from explorer.model.arrays import Floats, Integers
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.markers import ARC, WEDGE, Marker, dot, marker_of, ring
from explorer.ui.style.theme import SMALL, Theme, mixed

_SLICES = 36
_MOST_COUNTED = 120
_LARGEST, _KEY_SIZE = 46, 15


def stack_sizes(totals: Integers, size: int, room: float) -> Integers:
    """Areas follow counts, up to a size at which neighbours would hide each other."""
    largest = np.clip(room, size + 4, _LARGEST)
    unit = min(0.8 * size, largest / totals.max(initial=1) ** 0.5)
    return np.asarray(np.maximum(size + 2, unit * np.sqrt(totals)).round(), dtype=int)


def stack_entries(cloud: Cloud, look: Theme) -> list[Entry]:
    """For a table of counts, a mark of the size that fills a line, and the count that it means."""
    if cloud.stacks is None:
        return []
    if cloud.dataset.counts is None:
        return [Entry("stacked", dot(look.muted)._replace(shape=WEDGE, share=0.75))]
    totals = cloud.stacks.counts.sum(axis=1)
    size = int(stack_sizes(totals, cloud.size, cloud.elbow_room).max())
    count = max(round(float(f"{totals.max() * min(_KEY_SIZE / size, 1) ** 2:.2g}")), 2)
    some = f" (the {MOST_COUNTS} largest)" * cloud.dense
    mark = dot(look.muted, size * (count / totals.max()) ** 0.5)
    return [Entry(f"{count:,} points, by area{some}", mark)]


class Stacks:
    """`counts` is (stacks, classes). A single point's marker has the given `size`."""

    def __init__(self, pixels: Floats, counts: Integers, size: int, room: float) -> None:
        self.pixels, self.counts = pixels, counts
        self.totals = totals = counts.sum(axis=1)
        # In a crowd of small markers, a count beside every pair would be clutter.
        self._least_counted = 2 if size > 9 or len(totals) < 40 else 4 if size > 7 else 10
        self.most_counted = _MOST_COUNTED
        self.sizes = stack_sizes(totals, size, room)

    def sizes_at(self, pixels: Floats, otherwise: int) -> Integers:
        """The size of the stack at each of these pixels, where there is one."""
        sizes = dict(zip(map(tuple, self.pixels.tolist()), self.sizes.tolist(), strict=True))
        return np.array([sizes.get(tuple(pixel), otherwise) for pixel in pixels.tolist()], int)

    def draw(self, layer: Layer, dataset: Dataset, grades: Integers) -> None:
        """A stack of one class keeps its shape. A mixed one is wedges laid over each other.

        `grades` says how far each is from the slice.
        """
        counts = self.counts
        ends = _slices(counts.cumsum(axis=1), self.totals[:, None])
        stacks, labels = np.nonzero(counts)
        order = np.lexsort((-labels, stacks, -self.totals[stacks]))
        stacks, labels = stacks[order], labels[order]
        pure = counts[stacks, labels] == self.totals[stacks]

        def wedge(label: int, size: int, end: int, grade: int) -> Marker:
            marker, paper = marker_of(dataset.classes[label], size), layer.theme.paper
            marker = marker._replace(
                fill=mixed(paper, marker.fill or paper, OPACITIES[grade] ** 0.6)
            )
            return marker._replace(shape=WEDGE, share=end / _SLICES) if end else marker

        traits = labels, self.sizes[stacks], ends[stacks, labels] * ~pure, grades[stacks]
        layer.stamp_each(self.pixels[stacks], wedge, *traits)
        layer.words(partial(self._write_counts, layer.theme, layer.view))

    def draw_rings(self, layer: Layer, right: Integers) -> None:
        """A ring goes round the share that is wrong, given the `right` part of the `counts`."""
        counts, missed = self.counts, self.totals - right.sum(axis=1)
        wrong, ringed = (right < counts) | (counts == 0), np.flatnonzero(missed)
        first = (wrong & ~np.roll(wrong, 1, axis=1)).argmax(axis=1)
        before = (counts.cumsum(axis=1) - counts)[np.arange(len(counts)), first]
        turns = _slices(before, self.totals) * (before > 0)
        traits = self.sizes[ringed], _slices(missed, self.totals)[ringed], turns[ringed]
        layer.stamp_each(self.pixels[ringed], partial(_arc, layer.theme), *traits)

    def _write_counts(self, look: Theme, view: Viewport, painter: QPainter) -> None:
        """Beside each stack, largest first, wherever that covers no other count."""
        painter.setFont(look.font(SMALL - 1))
        painter.setPen(QColor(look.ink))
        written: list[QRectF] = []
        for k in np.argsort(-self.totals, kind="stable")[: self.most_counted]:
            if self.totals[k] < self._least_counted:
                return
            text, reach = f"{self.totals[k]:,}", (self.sizes[k] / 2 + 2) * look.weight**0.6 * 0.75
            size = painter.fontMetrics().size(0, text).toSizeF()
            x, y = self.pixels[k].tolist()
            box = QRectF(x + reach + 1, y - reach - size.height() + 2, size.width(), size.height())
            box.translate(min(view.width - 2 - box.right(), 0), max(-box.top(), 0))
            if not any(map(box.intersects, written)):
                written.append(box)
                painter.drawText(box, Qt.TextFlag.TextDontClip, text)


def _arc(look: Theme, size: int, slices: int, turn: int) -> Marker:
    whole = ring(size + 6, look.ink, 1.2 if size > 9 else 0.8)
    return whole._replace(shape=ARC, share=slices / _SLICES, turn=turn / _SLICES)


def _slices(part: Integers, whole: Integers) -> Integers:
    """A share in slices of the pie. Some is never none, and not all is never all."""
    slices = np.rint(_SLICES * part / whole).astype(int).clip(1, _SLICES - 1)
    return np.where(part == whole, _SLICES, slices)
