"""The card that names a point, and gives each class's probability at a place."""

from functools import partial
from operator import itemgetter

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from explorer.document.dataset import Dataset
from explorer.document.other_columns import cell_texts, other_columns
from explorer.geometry.slice import Slice
from explorer.geometry.viewport import Viewport
from explorer.model.arrays import Floats, Integers
from explorer.model.losses import sigmoid
from explorer.model.modes import ONE_VS_REST
from explorer.model.notation import needs_a_key, output_names, value_text
from explorer.model.numerals import short
from explorer.training.frame import Frame
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.shading import output_colours
from explorer.ui.state.state import State
from explorer.ui.style.theme import Theme, faded

_MOST_VALUES, _MOST_OTHERS = 7, 4

Row = tuple[str, float, str, str]
"""A class's name, its probability, that in figures, and its colour."""


def card_rows(frame: Frame, place: Floats) -> list[Row]:
    hypothesis = frame.hypothesis
    with np.errstate(all="ignore"):
        scores = np.nan_to_num(hypothesis.scores(place[None]), posinf=1e300, neginf=-1e300)
        chances = hypothesis.probabilities(scores)[:, 0].tolist()
    figures = [f"{chance:.3f}" for chance in chances]
    if hypothesis.mode is ONE_VS_REST:
        raw = sigmoid(scores)[:, 0]
        figures = [f"h {h:.3f}   h/Σh {p}" for p, h in zip(figures, raw, strict=True)]
    names = output_names(hypothesis.outputs, frame.dataset.class_names)
    colours = output_colours(hypothesis, frame.dataset)
    return list(zip(names, chances, figures, colours, strict=True))


def value_texts(place: Floats, shown: Slice, view: Viewport) -> list[str]:
    """A point's values. Those on the axes have as many digits as tell neighbouring pixels apart."""
    spans = dict(zip(shown.axes, (view.right - view.left, view.top - view.bottom), strict=False))
    pixels = [1000 * abs(x) / spans[i] if i in spans else 1e5 for i, x in enumerate(place.tolist())]
    digits = (np.log10(np.maximum(pixels, 1)).clip(3, 14) + 1).astype(int).tolist()
    return list(map(value_text, shown.predictors, place.tolist(), digits))


def point_heading(dataset: Dataset, row: int, counts: Integers | None) -> str:
    """A point's name and class, or given the `counts` of a stack, its mix."""
    names = [short(name) for name in dataset.class_names]
    count = 1 if dataset.counts is None else int(dataset.counts[row])
    several = f"{count:,} of class " * (count > 1)
    own = f"{dataset.point_name(row)}: {several}{names[dataset.labels[row]]}"
    if counts is None or counts.sum() == count:
        return own
    mix = [f"{counts[k]:,} {names[k]}" for k in np.argsort(-counts, kind="stable") if counts[k]]
    listed = ", ".join(mix if len(mix) <= 4 else [*mix[:3], "…"])
    if dataset.counts is not None:
        return f"{own}; here in all: {listed}"
    return f"{dataset.point_name(row)} and {counts.sum() - 1:,} more: {listed}"


def card_lines(state: State, place: Floats, view: Viewport, row: int | None) -> list[str]:
    """Where a place is. The point in a `row` also has its held values and its other columns."""
    data, shown = state.document.dataset, state.slice
    values = value_texts(place, shown, view)
    listed = [*shown.axes, *(i for i, _ in shown.held if row is not None)]
    named = [(data.axis_names[i], values[i]) for i in listed[:_MOST_VALUES]]
    lines, left = [], len(listed) - len(named)
    if not needs_a_key(data.coding):
        lines, named = [f"{'P at ' * bool(state.frame)}({', '.join(values)})"], []
    if row is not None and row < len(data) - data.added:
        others, rows = other_columns(data), np.array([row])
        named += [(each.name, cell_texts(data, each, rows)[0]) for each in others[:_MOST_OTHERS]]
        left += len(others[_MOST_OTHERS:])
    lines = [f"{short(name, 22)}: {short(text, 26)}" for name, text in named] + lines
    return lines + [f"and {left:,} more, in the Points view"] * bool(left)


def slice_lines(frame: Frame, shown: Slice, place: Floats) -> list[str]:
    """For a point that is off the slice: what the picture under it shows."""
    under = shown.points_at(place[None, shown.axes])[0]
    if np.array_equal(under, place):
        return []
    rows = card_rows(frame, under)
    name, chance, *_ = rows[1] if frame.hypothesis.mode.two_sided else max(rows, key=itemgetter(1))
    return [
        f"On the slice here, P({short(name)}) = {chance:.3f}",
        "Double-click to slice through it",
    ]


def draw_card(
    layer: Layer,
    state: State,
    place: Floats,
    pixel: Floats,
    heading: str = "",
    row: int | None = None,
) -> None:
    frame, look = state.frame, layer.theme
    titles = [(heading, look.ink)] * bool(heading)
    titles += [(text, look.muted) for text in card_lines(state, place, layer.view, row)]
    if frame or heading:
        rows = card_rows(frame, place) if frame else []
        notes = slice_lines(frame, state.slice, place) if frame and row is not None else []
        layer.words(partial(_write_card, layer, pixel, titles, rows, notes))


def paint_card(painter: QPainter, card: QRectF, look: Theme) -> None:
    painter.setPen(QColor(look.border))
    painter.setBrush(faded(look.paper, 0.93))
    painter.drawRoundedRect(card, 6, 6)


def _write_card(
    layer: Layer,
    pixel: Floats,
    titles: list[tuple[str, str]],
    rows: list[Row],
    notes: list[str],
    painter: QPainter,
) -> None:
    look, view = layer.theme, layer.view
    metrics, line, pad, bar = painter.fontMetrics(), look.px(16), look.px(8), look.px(34)
    names = [metrics.elidedText(row[0], Qt.TextElideMode.ElideRight, look.px(110)) for row in rows]
    name_width = max(map(metrics.horizontalAdvance, names), default=0) + pad
    inner = name_width + bar + pad + metrics.horizontalAdvance(rows[0][2]) if rows else 0
    texts = [text for text, _ in titles] + notes
    width = max(inner, *map(metrics.horizontalAdvance, texts)) + 2 * pad
    height = line * (len(rows) + len(texts)) + pad
    x = pixel[0] + 18 if pixel[0] + 20 + width < view.width else pixel[0] - 18 - width
    y = min(pixel[1] + 18, view.height - height - 2)
    card = QRectF(round(max(x, 2)) + 0.5, round(max(y, 2)) + 0.5, width, height)
    paint_card(painter, card, look)

    left, baseline = card.left() + pad, card.top()
    for text, colour in titles:
        baseline += line
        painter.setPen(QColor(colour))
        painter.drawText(QPointF(left, baseline), text)
    painter.setPen(QColor(look.ink))
    for name, (_, chance, figures, colour) in zip(names, rows, strict=True):
        baseline += line
        track = QRectF(left + name_width, baseline - look.px(7), bar, look.px(6))
        painter.fillRect(track, QColor(look.control))
        painter.fillRect(track.adjusted(0, 0, -bar * (1 - chance), 0), QColor(colour))
        painter.drawText(QPointF(left, baseline), name)
        painter.drawText(QPointF(track.right() + pad, baseline), figures)
    for text, colour in zip(notes, (look.ink, look.muted), strict=False):
        baseline += line
        painter.setPen(QColor(colour))
        painter.drawText(QPointF(left, baseline), text)
