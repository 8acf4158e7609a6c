"""Probability as colour: the surer the model, the stronger the tint of the class."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtGui import QImage

from explorer.document.dataset import Dataset
from explorer.model.arrays import Floats
from explorer.model.hypothesis import REST, Hypothesis
from explorer.model.losses import sigmoid
from explorer.ui import theme
from explorer.ui.plots.boundaries import boundary_lines, grid_scores, lattice, nested_regions
from explorer.ui.plots.sketch import Sketch
from explorer.ui.plots.viewport import Bounds, Viewport
from explorer.ui.theme import Theme, faded

CELLS = 400
# A binary image holds z, in 256 levels up to this size. Its colour table applies the sigmoid.
_SURE = 6.0
_BANDS = 14


@dataclass(frozen=True, eq=False)
class Shading:
    image: QImage
    bounds: Bounds
    boundary: list[Floats]


def output_colours(hypothesis: Hypothesis, dataset: Dataset) -> tuple[str, ...]:
    look = theme.current()
    return tuple(
        look.muted if label == REST else look.colour_of(dataset.classes[label])
        for label in hypothesis.outputs
    )


def shade(
    hypothesis: Hypothesis,
    colours: tuple[str, ...],
    view: Viewport,
    look: Theme,
    pause: Callable[[], None] = lambda: None,
) -> Shading:
    x1, x2 = view.cell_centres(CELLS, CELLS)

    def strips() -> Iterator[Floats]:
        """The scores a strip at a time, so that the temporary arrays stay small."""
        for x2_strip in np.array_split(x2, 2 + len(hypothesis.theta) // 3):
            pause()
            yield grid_scores(hypothesis, x1, x2_strip, largest=1e30).astype(np.float32)

    if hypothesis.mode == "binary":
        levels = [(z[0] * (128 / _SURE) + 128).clip(0, 255).astype(np.uint8) for z in strips()]
        image = quick_to_paint(indexed_image(np.concatenate(levels), _ramp(colours, look)))
    else:
        with np.errstate(under="ignore"):
            chances = (hypothesis.probabilities(z.reshape(len(z), -1)) for z in strips())
            pixels = np.concatenate([_tints(each, colours, look) for each in chances])
        image = QImage(pixels.data, CELLS, CELLS, QImage.Format.Format_RGB32).copy()
    return Shading(image, view.bounds, boundary_lines(hypothesis, view, pause))


def draw_bands(sketch: Sketch, hypothesis: Hypothesis, colours: Sequence[str]) -> None:
    """The same shading as nested, translucent shapes, for an SVG."""
    x1, x2 = lattice(sketch.view)
    excess = _excess(hypothesis.probabilities(grid_scores(hypothesis, x1, x2)))
    opacity = 1 - (1 - sketch.theme.shading) ** (1 / _BANDS)
    for colour, sureness in zip(colours, excess / (1 - 1 / len(colours)), strict=True):
        for outlines in nested_regions(x1, x2, sureness, (np.arange(_BANDS) + 0.5) / _BANDS):
            sketch.fill(outlines, faded(colour, opacity))


def indexed_image(codes: np.ndarray, table: Sequence[int]) -> QImage:
    """An image of bytes (height, width) and their ARGB colours. It is quick to write to a file."""
    height, width = codes.shape
    image = QImage(codes.data, width, height, width, QImage.Format.Format_Indexed8).copy()
    image.setColorTable(table)
    return image


def quick_to_paint(image: QImage) -> QImage:
    formats = QImage.Format
    clear = image.hasAlphaChannel()
    return image.convertToFormat(
        formats.Format_ARGB32_Premultiplied if clear else formats.Format_RGB32
    )


@lru_cache(maxsize=8)
def _ramp(colours: tuple[str, ...], look: Theme) -> list[int]:
    z = (np.arange(256) - 127.5) * (_SURE / 128)
    table: list[int] = _tints(sigmoid(np.array([-z, z])), colours, look).tolist()
    return table


def _excess(chances: Floats) -> Floats:
    """How far each probability lies above an even share."""
    chances -= 1 / len(chances)
    return chances.clip(0, 1, out=chances)


def _tints(chances: Floats, colours: Sequence[str], look: Theme) -> np.ndarray:
    """Opaque ARGB colours (n,) for probabilities (classes, n)."""
    paper, *classes = (np.array([*bytes.fromhex(c[1:])], float) for c in (look.paper, *colours))
    pulls = (np.array(classes) - paper) * (look.shading / (1 - 1 / len(colours)))
    channels = pulls.T.astype(chances.dtype) @ _excess(chances)
    channels += (paper[:, None] + 0.5).astype(chances.dtype)
    red, green, blue = channels.astype(np.int32).view(np.uint32)
    pixels: np.ndarray = red << 16 | green << 8 | blue | 0xFF000000
    return pixels
