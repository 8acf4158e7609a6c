"""Which points are held out of training."""

import numpy as np

from explorer.model.arrays import Integers, Mask


def held_out_mask(labels: Integers, numbers: Integers, share: float, seed: int) -> Mask:
    """That share of each class, leaving at least one of its points to train on.

    A point's lot is a hash of its number and the seed, so an edit elsewhere hardly changes the
    split, and neither does the version of NumPy.
    """
    lots = numbers.astype(np.uint64) + np.uint64(seed << 32)
    for multiplier in (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93, 0xD6E8FEB86659FD93):
        lots *= np.uint64(multiplier)
        lots ^= lots >> np.uint64(32)
    mask = np.zeros(len(labels), dtype=bool)
    for label in np.flatnonzero(np.bincount(labels)):
        rows = np.flatnonzero(labels == label)
        count = min(int(share * len(rows) + 0.5), len(rows) - 1)
        mask[rows[np.argpartition(lots[rows], count)[:count]]] = True
    return mask
