"""Polynomial terms. The term (a, b) is x₁ᵃx₂ᵇ."""

from functools import cache

Term = tuple[int, int]
INTERCEPT: Term = (0, 0)

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@cache
def terms_up_to(degree: int, dimensions: int = 2) -> tuple[Term, ...]:
    """Every term with a + b ≤ degree, ordered by total degree, then by falling a."""
    return tuple(
        (total - b, b)
        for total in range(degree + 1)
        for b in range(total + 1 if dimensions == 2 else 1)
    )


def can_centre(terms: tuple[Term, ...], axis: int) -> bool:
    """Whether shifting an axis leaves the possible boundaries as they are.

    It does if lowering that axis's power, in every term that holds it, gives another term.
    """
    chosen = set(terms)
    return all(
        ((a - 1, b) if axis == 0 else (a, b - 1)) in chosen for a, b in terms if (a, b)[axis]
    )


def term_name(term: Term) -> str:
    """The term in plain characters: x1^2*x2."""
    factors = [f"x{i}" + (f"^{p}" if p > 1 else "") for i, p in enumerate(term, 1) if p]
    return "*".join(factors) or "1"


@cache
def term_symbol(term: Term, letter: str = "x") -> str:
    """The term as a textbook prints it: x₁²x₂."""
    factors = [
        letter + index + (superscript(p) if p > 1 else "")
        for index, p in zip("₁₂", term, strict=True)
        if p
    ]
    return "".join(factors) or "1"


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)
