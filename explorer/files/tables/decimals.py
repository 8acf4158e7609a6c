"""Decimals such as -12.375 or 1.5e-07, a whole column at a time, rounded as `float` rounds them.

This is tuning: `numerals.number` gives the same values a cell at a time. The cells are laid out as
the rows of a grid of bytes, aligned at the right. Then, for -12.375:

1. the sign is set aside, and the mark is found k = 3 places from the end;
2. the digits before the mark move up over it, which leaves 00012375;
3. the row becomes one 64-bit integer, m = 12375;
4. the value is −m / 10ᵏ.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from explorer.files.tables.cells import Cells, tail_masks, whole_words
from explorer.model.arrays import Floats, Mask

LONGEST = 23
LOWER_CASE = 0x20
EXACT_INTEGERS = 2**53
# Indexed by k. Every one of these powers is exact as a float.
FIVES = 5 ** np.arange(LONGEST, dtype=np.uint64)
TWOS = 2.0 ** np.arange(LONGEST)
TENS = FIVES * TWOS


def decimals(cells: Cells, mark: str) -> tuple[Floats, Mask]:
    """The values, and which of them are right. The other cells need a more general reader."""
    text = np.frombuffer(cells.data, np.uint8)
    cells, exponents = _without_exponents(cells)
    lengths = cells.ends - cells.starts
    width = whole_words(min(int(lengths.max(initial=1)), LONGEST))
    digits = cells.last_bytes(width)
    opening = text.take(cells.starts)
    negative = opening == ord("-")
    lengths -= negative | (opening == ord("+"))

    digits ^= ord("0")  # "0" to "9" become 0 to 9, and every other byte more
    digits &= tail_masks(lengths, width)
    is_digit = digits < 10
    digits *= is_digit.view(np.uint8)
    others = _bits(~is_digit)
    marked = others != 0
    right = (np.bitwise_count(others) <= 1) & (lengths > marked) & (lengths <= LONGEST)
    # A lone mark makes `others` 2ᵏ, and 2ᵏ − 1 has k bits.
    places = (np.bitwise_count(others - marked) * right).astype(np.intp)
    right &= ~marked | (text.take(cells.ends - 1 - places) == ord(mark))

    _close_gaps(digits, np.where(marked & right, places, width))
    integers, fits = _integers(digits)
    if exponents is not None:
        places -= exponents
        right &= (places >= 0) & (places < LONGEST)
        places *= right
    values, sure = _quotients(integers, places)
    values *= _signs(negative)
    return values, right & fits & sure


def _without_exponents(cells: Cells) -> tuple[Cells, NDArray[np.int8] | None]:
    """Cut off each ending such as e-07, the form that C, Python, R and Excel all write."""
    text = np.frombuffer(cells.data, np.uint8)
    cut = cells.ends - 4
    # A rare exponent is not worth a look at every cell.
    if np.count_nonzero(text.take(cut[::64]) | LOWER_CASE == ord("e")) <= len(cells) // 3200:
        return cells, None
    letter, sign, tens, ones = (text[k:].take(cut) for k in range(4))
    tens, ones, negative = tens - ord("0"), ones - ord("0"), sign == ord("-")
    found = (letter | LOWER_CASE == ord("e")) & (negative | (sign == ord("+")))
    found &= (tens < 10) & (ones < 10) & (cut > cells.starts)
    exponents = ((10 * tens + ones) * found).view(np.int8) * _signs(negative)
    return replace(cells, ends=cells.ends - 4 * found), exponents


def _signs(negative: Mask) -> NDArray[np.int8]:
    return 1 - 2 * negative.view(np.int8)


def _bits(flags: Mask) -> NDArray[np.uint32]:
    """Each row of up to 32 flags as one integer, in which the last flag is the lowest bit."""
    rows, width = flags.shape
    packed = np.concatenate([np.packbits(flags), np.zeros(3, np.uint8)])
    windows = np.ndarray(rows, ">u4", packed, strides=(width // 8,))
    bits: NDArray[np.uint32] = windows >> (32 - width)
    return bits


def _close_gaps(digits: NDArray[np.uint8], places: NDArray[np.intp]) -> None:
    """In each row, move all but the last `places` digits one to the right, over the mark's 0."""
    fraction = digits & tail_masks(places, digits.shape[1])
    whole = digits ^ fraction
    np.bitwise_or(fraction.ravel()[1:], whole.ravel()[:-1], out=digits.ravel()[1:])
    digits[0, 0] = fraction[0, 0]


def _integers(digits: NDArray[np.uint8]) -> tuple[NDArray[np.uint64], Mask]:
    """The integer that each row of digits spells, and whether it has at most 19 digits."""
    # One multiplication joins neighbours: digits into pairs, pairs into fours, fours into eights.
    for size in (1, 2, 4):
        groups = digits.view(f"<u{2 * size}")
        groups *= (10**size << 8 * size) + 1
        groups >>= 8 * size
    integers, *eights = digits.view("<u8").T
    fits = integers < 10 ** (19 - 8 * len(eights))
    for eight in eights:
        integers = integers * 10**8 + eight
    return integers, fits


def _quotients(integers: NDArray[np.uint64], places: NDArray[np.intp]) -> tuple[Floats, Mask]:
    """m / 10ᵏ, and whether it is sure to be the nearest float."""
    if integers.max() <= EXACT_INTEGERS:
        return integers.view(np.int64) / TENS.take(places), np.ones(len(places), np.bool_)
    # m / 10ᵏ = (q + r / 5ᵏ) / 2ᵏ. That rounds twice, which can go wrong only if the first rounding
    # leaves the sum exactly half-way between two floats.
    fives = FIVES.take(places)
    q, r = np.divmod(integers, fives)
    whole = q.view(np.int64).astype(np.float64)
    fraction = r.view(np.int64) / fives.view(np.int64)
    total = whole + fraction
    step = 2 * (fraction - (total - whole))
    half_way = (step != 0) & (total + step - total == step)
    return total / TWOS.take(places), ~half_way & (q < EXACT_INTEGERS)
