"""The card that names a point, and gives each class's probability at a place."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from explorer.document.dataset import Dataset
from explorer.geometry.viewport import Viewport
from explorer.model.arrays import Floats, Integers
from explorer.model.losses import sigmoid
from explorer.model.modes import ONE_VS_REST
from explorer.model.notation import output_names
from explorer.model.numerals import number, short
from explorer.training.frame import Frame
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.shading import output_colours
from explorer.ui.state.state import State
from explorer.ui.style.theme import Theme, faded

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


def place_text(place: Floats, axes: tuple[int, ...], view: Viewport) -> str:
    """A point's values. Those on the axes have as many digits as tell neighbouring pixels apart."""
    spans = dict(zip(axes, (view.right - view.left, view.top - view.bottom), strict=False))
    pixels = [1000 * abs(x) / spans.get(i, np.inf) for i, x in enumerate(place.tolist())]
    digits = np.log10(np.maximum(pixels, 1)).clip(3, 14) + 1
    return ", ".join(number(x, int(d)) for x, d in zip(place, digits, strict=True))


def point_heading(dataset: Dataset, row: int, counts: Integers | None) -> str:
    """A point's name and class, or given the `counts` of a stack, its mix."""
    names = [short(name) for name in dataset.class_names]
    if counts is None or counts.sum() == 1:
        return f"{dataset.point_name(row)}: {names[dataset.labels[row]]}"
    mix = [f"{counts[k]:,} {names[k]}" for k in np.argsort(-counts, kind="stable") if counts[k]]
    mix = mix if len(mix) <= 4 else [*mix[:3], "…"]
    return f"{dataset.point_name(row)} and {counts.sum() - 1:,} more: {', '.join(mix)}"


def draw_card(layer: Layer, state: State, place: Floats, pixel: Floats, heading: str = "") -> None:
    frame, look = state.frame, layer.theme
    title = f"{'P at ' * bool(frame)}({place_text(place, state.slice.axes, layer.view)})"
    titles = [(heading, look.ink)] * bool(heading) + [(title, look.muted)]
    if frame or heading:
        rows = card_rows(frame, place) if frame else []
        layer.words(partial(_write_card, layer, pixel, titles, rows))


def paint_card(painter: QPainter, card: QRectF, look: Theme) -> None:
    painter.setPen(QColor(look.border))
    painter.setBrush(faded(look.paper, 0.93))
    painter.drawRoundedRect(card, 6, 6)


def _write_card(
    layer: Layer, pixel: Floats, titles: list[tuple[str, str]], rows: list[Row], painter: QPainter
) -> None:
    look, view = layer.theme, layer.view
    metrics, line, pad, bar = painter.fontMetrics(), look.px(16), look.px(8), look.px(34)
    names = [metrics.elidedText(row[0], Qt.TextElideMode.ElideRight, look.px(110)) for row in rows]
    name_width = max(map(metrics.horizontalAdvance, names), default=0) + pad
    inner = name_width + bar + pad + metrics.horizontalAdvance(rows[0][2]) if rows else 0
    width = max(inner, *(metrics.horizontalAdvance(text) for text, _ in titles)) + 2 * pad
    height = line * (len(rows) + len(titles)) + pad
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
