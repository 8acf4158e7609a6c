"""Numbers and names as they are written, the same in the window and in reports."""

from explorer.model.terms import superscript


def number(value: float, digits: int = 5) -> str:
    """To that many significant digits, with a true minus sign and a power of ten if needed."""
    text = f"{value + 0.0:.{digits}g}"
    mantissa, _, exponent = text.partition("e")
    if exponent:
        text = f"{mantissa}×10{superscript(int(exponent))}"
    return text.replace("-", "−")


def cost_text(cost: float) -> str:
    return f"{cost:.6f}" if 1e-4 <= cost < 1e4 else number(cost, 4)


def percent(share: float) -> str:
    """To one decimal, but never 100% for less than all."""
    return f"{min(100 * share, 100 if share == 1 else 99.9):.1f}".removesuffix(".0") + "%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def short(name: str, longest: int = 14) -> str:
    """A user's name for something, on one line and cut to fit."""
    name = " ".join(name.split())
    return name if len(name) <= longest else name[: longest - 1] + "…"
