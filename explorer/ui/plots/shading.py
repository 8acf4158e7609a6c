"""Probability as colour: the surer the model, the stronger the tint of the class."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from explorer.document.dataset import Dataset
from explorer.geometry.boundaries import boundary_lines, lattice, nested_regions
from explorer.geometry.slice import SlicedModel
from explorer.geometry.viewport import Bounds, Viewport
from explorer.model.arrays import Floats, Integers
from explorer.model.hypothesis import Hypothesis
from explorer.model.losses import sigmoid
from explorer.model.modes import REST
from explorer.model.pausing import pause
from explorer.ui.plots.layer import Layer
from explorer.ui.style import theme
from explorer.ui.style.theme import Theme, faded

# A picture at rest has this many cells. A moving one has fewer, and at most so many scores.
_CELLS, _MOVING_CELLS, _MOVING_SCORES = 160_000, 20_000, 45_000
# A binary image holds z, in 256 levels up to this size. Its colour table applies the sigmoid.
_SURE = 6.0
_BANDS = 14


@dataclass(frozen=True, eq=False)
class Shading:
    """`pixels` and `table` are as for `Layer.image`, and each pixel has one of the `decisions`."""

    pixels: np.ndarray
    table: np.ndarray | None
    bounds: Bounds
    decisions: Integers
    boundary: list[Floats]
    rough: bool

    def draw(self, layer: Layer) -> None:
        layer.image(self.pixels, self.bounds, self.table, self.rough)


def output_colours(hypothesis: Hypothesis, dataset: Dataset) -> tuple[str, ...]:
    look = theme.current()
    return tuple(
        look.muted if label == REST else look.colour_of(dataset.classes[label])
        for label in hypothesis.outputs
    )


def shade(
    model: SlicedModel, colours: tuple[str, ...], view: Viewport, look: Theme, rough: bool = False
) -> Shading:
    """A `rough` one takes about a millisecond, however many classes there are."""
    hypothesis, rows = model.hypothesis, len(model.hypothesis.theta)
    cells = min(_MOVING_CELLS, _MOVING_SCORES // rows) if rough else _CELLS
    across = math.ceil(math.sqrt(cells * view.width / view.height))
    x1, x2 = view.cell_centres(across, math.ceil(cells / across))
    table = _ramp(colours, look) if hypothesis.mode.two_sided else None
    strips, decisions = [], []
    for x2_strip in np.array_split(x2, 1 if rough else 2 + rows // 3):  # small temporary arrays
        pause()
        z: np.ndarray = model.grid_scores(x1, x2_strip, largest=1e30).astype(np.float32)
        decisions.append(hypothesis.decide(z))
        if table is not None:
            strips.append((z[0] * (128 / _SURE) + 128).clip(0, 255).astype(np.uint8))
        else:
            with np.errstate(under="ignore"):
                chances = hypothesis.probabilities(z.reshape(rows, -1))
                strips.append(tints(chances, colours, look).reshape(-1, across, 4))
    pixels, boundary = np.concatenate(strips), boundary_lines(model, view, rough)
    return Shading(pixels, table, view.bounds, np.concatenate(decisions), boundary, rough)


def draw_bands(layer: Layer, model: SlicedModel, colours: Sequence[str]) -> None:
    """The same shading as nested, translucent shapes, for an SVG."""
    x1, x2 = lattice(layer.view)
    excess = _excess(model.hypothesis.probabilities(model.grid_scores(x1, x2)))
    opacity = 1 - (1 - layer.theme.shading) ** (1 / _BANDS)
    for colour, sureness in zip(colours, excess / (1 - 1 / len(colours)), strict=True):
        for outlines in nested_regions(x1, x2, sureness, (np.arange(_BANDS) + 0.5) / _BANDS):
            layer.fill(outlines, faded(colour, opacity))


def tints(chances: Floats, colours: Sequence[str], look: Theme) -> np.ndarray:
    """Opaque RGBA bytes (n, 4) for probabilities (classes, n), which are overwritten."""
    paper, *classes = np.array([rgba(each) for each in (look.paper, *colours)], dtype=float)
    pulls = (np.array(classes) - paper) * (look.shading / (1 - 1 / len(colours)))
    channels = _excess(chances).T @ pulls.astype(chances.dtype)
    channels += (paper + 0.5).astype(chances.dtype)
    pixels: np.ndarray = channels.astype(np.uint8)
    return pixels


def rgba(colour: str) -> list[int]:
    return [*bytes.fromhex(colour[1:]), 255]


@lru_cache(maxsize=8)
def _ramp(colours: tuple[str, ...], look: Theme) -> np.ndarray:
    z = (np.arange(256) - 127.5) * (_SURE / 128)
    return tints(sigmoid(np.array([-z, z])), colours, look)


def _excess(chances: Floats) -> Floats:
    """How far each probability lies above an even share."""
    chances -= 1 / len(chances)
    return chances.clip(0, 1, out=chances)
