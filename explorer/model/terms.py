"""Polynomial terms. The term (a, b, c) is x₁ᵃx₂ᵇx₃ᶜ.

A term has at least two powers, and no zeros at its end beyond those. So x₁² is (2, 0), however
many variables there are.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement

Term = tuple[int, ...]
INTERCEPT: Term = (0, 0)

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def term_of(powers: Iterable[int]) -> Term:
    term = [*powers, 0, 0]
    while len(term) > 2 and term[-1] == 0:
        term.pop()
    return tuple(term)


@cache
def terms_up_to(degree: int, dimensions: int = 2) -> tuple[Term, ...]:
    """Every product of up to `degree` variables, in the order of `PolynomialFeatures`."""
    return tuple(
        term_of(map(factors.count, range(dimensions)))
        for total in range(degree + 1)
        for factors in combinations_with_replacement(range(dimensions), total)
    )


def term_order(term: Term) -> tuple[int, list[int]]:
    """The key that sorts terms in that order."""
    return sum(term), [-power for power in term]


def lowered(term: Term, axis: int) -> Term:
    """The term with one factor of that axis taken out."""
    return term_of(power - (i == axis) for i, power in enumerate(term))


@lru_cache(maxsize=256)
def can_centre(terms: tuple[Term, ...], axis: int) -> bool:
    """Whether shifting an axis leaves the possible boundaries as they are.

    It does if lowering that axis's power, in every term that holds it, gives another term.
    """
    return {lowered(term, axis) for term in terms if axis < len(term) and term[axis]} <= set(terms)


def term_name(term: Term, names: Sequence[str] = (), times: str = "*") -> str:
    """The term in plain characters: x1^2*x2, or with the variables' own `names`."""
    names = names or [f"x{i + 1}" for i in range(len(term))]
    return times.join(names[i] + f"^{p}" * (p > 1) for i, p in enumerate(term) if p) or "1"


@cache
def term_symbol(term: Term, letter: str = "x") -> str:
    """The term as a textbook prints it: x₁²x₂."""
    factors = [axis_symbol(i, letter) + superscript(p) * (p > 1) for i, p in enumerate(term) if p]
    return "".join(factors) or "1"


def axis_symbol(axis: int, letter: str = "x") -> str:
    """x₁ for the first variable."""
    return letter + str(axis + 1).translate(_SUBSCRIPTS)


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)
