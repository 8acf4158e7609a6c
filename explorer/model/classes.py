"""The order of classes, which decides the rows of θ and the positive class."""

import math


def natural_key(name: object) -> tuple[int, float, str, str]:
    """Sort numbers by value, then text without regard to case."""
    text = str(name)
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    return (0, value, "", text) if math.isfinite(value) else (1, 0.0, text.casefold(), text)
