"""Points, taken a block at a time so that the temporary arrays stay in the processor's cache."""

from typing import NamedTuple

import numpy as np

from explorer.model.arrays import Floats, Mask
from explorer.model.losses import Code, Loss

_SCORES = 32_000
_FEWEST_POINTS = 2_000
# Signs multiply faster as floats, but with more scores than this, making those takes longer.
_FLOAT_SIGNS = 500_000


class Block(NamedTuple):
    features: Floats
    targets: Mask
    code: Code


def split_into_blocks(loss: Loss, features: Floats, targets: Mask) -> list[Block]:
    rows, m = targets.shape
    count = -(-m // max(_SCORES // rows, _FEWEST_POINTS))
    blocks = []
    for i in range(count):
        columns = slice(i * m // count, (i + 1) * m // count)
        y = targets[:, columns]
        code = loss.encode(y)
        if not loss.coupled and targets.size < _FLOAT_SIGNS:
            code = code.astype(np.float64)
        blocks.append(Block(features[:, columns], y, code))
    return blocks


def room_for_scores(blocks: list[Block]) -> list[Floats]:
    """An empty array for each block. Fresh memory is slow to touch, and least so in one piece."""
    memory, end, room = np.empty(sum(block.targets.size for block in blocks)), 0, []
    for block in blocks:
        start, end = end, end + block.targets.size
        room.append(memory[start:end].reshape(block.targets.shape))
    return room
