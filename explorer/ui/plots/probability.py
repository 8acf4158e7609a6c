"""Two ways to read the shading in figures: its contours, and its colour scale."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from explorer.document.dataset import Dataset
from explorer.geometry.boundaries import contours, lattice
from explorer.geometry.cloud import Cloud
from explorer.geometry.slice import SlicedModel
from explorer.model.hypothesis import Hypothesis
from explorer.model.notation import output_names
from explorer.model.numerals import short
from explorer.ui.plots.hover_card import paint_card
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.shading import output_colours, tints
from explorer.ui.style.theme import Theme

_BINARY_LEVELS, _WINNER_LEVELS = (0.1, 0.25, 0.75, 0.9), (0.75, 0.95)
Bar = tuple[str, list[tuple[float, QColor]]]


def contour_title(hypothesis: Hypothesis, dataset: Dataset) -> str:
    if not hypothesis.mode.two_sided:
        return "contours of the largest P"
    return f"contours of P({short(dataset.classes[hypothesis.outputs[1]].name)})"


def draw_contours(layer: Layer, model: SlicedModel, rough: bool) -> None:
    """Of h, or with several rows of θ of the largest probability."""
    view, binary = layer.view, model.hypothesis.mode.two_sided
    x1, x2 = lattice(view, rough)
    chances = model.hypothesis.probabilities(model.grid_scores(x1, x2))
    chance = (chances[1] if binary else chances.max(axis=0)).clip(1e-12, 1 - 1e-12)
    odds = np.log(chance / (1 - chance))  # nearly straight between cells, unlike the probability
    levels = _BINARY_LEVELS if binary else _WINNER_LEVELS
    found = [contours(x1, x2, odds, np.log(level / (1 - level))) for level in levels]
    layer.lines([line for lines in found for line in lines], layer.theme.muted, 1, dashed=True)
    for k, (level, lines) in enumerate(zip(levels, found, strict=True)):
        if lines:
            # Each label goes near its own place, so that labels of close contours stay apart.
            vertices = np.concatenate(lines)
            share = 0.15 + 0.7 * k / (len(levels) - 1)
            wanted = np.array([share * view.width, share * view.height])
            nearest = np.hypot(*(view.to_pixels(vertices) - wanted).T).argmin()
            layer.label(vertices[nearest], f"{level:g}", layer.theme.muted, 0, 0)


def draw_scale(layer: Layer, hypothesis: Hypothesis, dataset: Dataset, cloud: Cloud) -> None:
    """A bar of tints for each row of θ, for probabilities from 0 to 1, in the emptiest corner."""
    colours = output_colours(hypothesis, dataset)
    names, count = output_names(hypothesis.outputs, dataset.class_names), len(colours)
    bars = []
    for k in range(count - len(hypothesis.theta), count):
        stops = np.array([0, 1 / count, 1])
        chances = np.where(np.arange(count)[:, None] == k, stops, (1 - stops) / (count - 1))
        if count > 2:  # below an even share, the tint is some other class's
            chances[:, 0] = 1 / count
        shades = [QColor(*rgba) for rgba in tints(chances, colours, layer.theme).tolist()]
        bars.append((f"P({short(names[k], 12)})", list(zip(stops.tolist(), shades, strict=True))))
    layer.words(partial(_write_scale, cloud, layer.theme, bars))


def _write_scale(cloud: Cloud, look: Theme, bars: list[Bar], painter: QPainter) -> None:
    line, pad, length = look.px(15), look.px(8), look.px(110)
    indent = max(painter.fontMetrics().horizontalAdvance(name) for name, _ in bars) + pad
    card = QRectF(0, 0, indent + length + 2.5 * pad, line * (len(bars) + 1) + pad)
    size = np.array(card.size().toTuple())
    far = np.array([cloud.view.width, cloud.view.height]) - size - 8.5
    corners = np.array([far, [8.5, far[1]], [far[0], 8.5], [8.5, 8.5]])
    card.moveTo(*min(corners, key=lambda corner: len(cloud.within(corner, corner + size))))
    paint_card(painter, card, look)
    left = card.left() + pad + indent
    for k, (name, stops) in enumerate(bars):
        bar = QRectF(left, card.top() + pad + k * line, length, line - 4)
        gradient = QLinearGradient(bar.topLeft(), bar.topRight())
        gradient.setStops(stops)
        painter.setPen(QColor(look.border))
        painter.setBrush(gradient)
        painter.drawRect(bar)
        painter.setPen(QColor(look.ink))
        painter.drawText(QPointF(card.left() + pad, bar.bottom() - 1), name)
    painter.setPen(QColor(look.muted))
    for share in (0, 0.5, 1):
        place = QRectF(left + share * length - 20, card.bottom() - line - 3, 40, line)
        painter.drawText(place, Qt.AlignmentFlag.AlignCenter, f"{share:g}")
