"""Lines in pixels: vertices (m, 2), and a mask (m,) of those that are joined to the next."""

import numpy as np

from explorer.geometry.viewport import Viewport
from explorer.model.arrays import Floats, Mask


def thinned(pixels: Floats, joined: Mask) -> tuple[Floats, Mask]:
    """Drop the vertices whose loss moves a line by no more than a small part of a pixel."""
    places = pixels.view(np.complex128)[:, 0]
    distinct = ~joined
    distinct[:-1] |= abs(places[1:] - places[:-1]) > 1e-3
    places, joined = places[distinct], joined[distinct]
    moves = places[1:] - places[:-1]
    lengths, turns = abs(moves), abs(np.angle(moves[1:] * moves[:-1].conj()))
    # A chord strays from a curve by about its length times the angle turned, over 8.
    strayed = np.zeros(len(places))
    strayed[1:-1] = np.cumsum(np.sqrt(turns * (lengths[:-1] + lengths[1:]) / 2)) // 0.8
    kept = ~joined
    kept[1:] |= (strayed[1:] > strayed[:-1]) | ~joined[:-1]
    kept[0] = True
    return places[kept].view(np.float64).reshape(-1, 2), joined[kept]


def cut_to(view: Viewport, pixels: Floats, joined: Mask) -> tuple[Floats, Mask]:
    """The parts of the lines that are in view. Qt's SVG writer misplaces a widget's clipping."""
    starts, moves = pixels[:-1][joined[:-1]], np.diff(pixels, axis=0)[joined[:-1]]
    edges = np.array([[-0.5, -0.5], [view.width + 0.5, view.height + 0.5]])
    crossings = (edges[:, None] - starts) / np.where(moves == 0, 1e-12, moves)
    enter = crossings.min(axis=0).max(axis=1).clip(min=0)
    leave = crossings.max(axis=0).min(axis=1).clip(max=1)
    ends = np.stack([starts + share[:, None] * moves for share in (enter, leave)], axis=1)[
        enter < leave
    ]
    # A segment that begins where the last one ended goes on with the same line.
    kept, goes_on = np.ones((2, len(ends), 2), dtype=bool)
    kept[1:, 0] = abs(ends[1:, 0] - ends[:-1, 1]).max(axis=1, initial=0) > 1e-6
    goes_on[:, 1] = ~np.append(kept[1:, 0], True)[: len(ends)]
    return ends[kept], goes_on[kept]


def dashes(pixels: Floats, joined: Mask, length: float) -> tuple[Floats, Mask]:
    """Short lines along the others, with gaps between them."""
    stops, moves = pixels[1:][joined[:-1]], np.diff(pixels, axis=0)[joined[:-1]]
    lengths = np.hypot(*moves.T) + 1e-9
    ends = np.cumsum(lengths)
    total = lengths.sum()
    starts = np.arange(0, total, max(2 * length, total / 4000))
    on = ends.searchsorted(starts).clip(max=len(ends) - 1)
    directions = moves[on] / lengths[on, None]
    begins = stops[on] - directions * (ends[on] - starts)[:, None]
    pairs = np.hstack([begins, begins + 0.9 * length * directions]).reshape(-1, 2)
    return pairs, np.arange(len(pairs)) % 2 == 0
