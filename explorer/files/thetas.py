"""Somebody's θs as text, from a file or from the lists and arrays of their program."""

import io
import json
import os
from collections.abc import Iterable, Iterator
from numbers import Real
from pathlib import Path
from typing import IO, Any

import numpy as np

from explorer.model.checking.reading import MAX_CHARACTERS
from explorer.model.limits import Refusal


def read_thetas(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return thetas_in(file)
    except OSError as error:
        raise Refusal(f"Cannot open {path.name}: {error.strerror}.") from error
    except ValueError as error:
        raise Refusal(f"Cannot open {path.name}: {str(error).rstrip('.')}.") from error


def thetas_in(stream: IO[bytes]) -> str:
    """Text, which PowerShell's > writes as UTF-16, or an array from `numpy.save`."""
    content = stream.read(MAX_CHARACTERS + 1)
    if len(content) > MAX_CHARACTERS:
        raise Refusal(f"it is larger than the limit of {MAX_CHARACTERS // 10**6} MB.")
    if content.startswith(b"\x93NUMPY"):
        try:
            return thetas_text(np.load(io.BytesIO(content), allow_pickle=False))
        except (ValueError, EOFError) as error:
            raise Refusal(f"{str(error).rstrip('.')}.") from error
    text = content.decode(json.detect_encoding(content), "replace")
    if "\0" in text:
        raise Refusal("it is neither text nor a .npy file.")
    return tidied(text)


def tidied(text: str) -> str:
    """A table as plain CSV, and anything else as it is."""
    from explorer.files.tables.theta_table import plain_csv  # slow to load

    return (plain_csv(text) if len(text) <= MAX_CHARACTERS else None) or text


def thetas_text(thetas: Any) -> str:
    """From printed text, a file's name, a data frame, or a θ for each step in any nesting."""
    if isinstance(thetas, os.PathLike) or (isinstance(thetas, str) and _names_a_file(thetas)):
        return read_thetas(Path(thetas))
    if isinstance(thetas, str):
        return tidied(thetas)
    if hasattr(thetas, "columns") and hasattr(thetas, "to_csv"):
        return tidied(thetas.to_csv(na_rep="nan"))
    if isinstance(thetas, dict):
        return "\n".join(f"step {step}: {_line(theta)}" for step, theta in thetas.items())
    if not isinstance(thetas, Iterable):
        raise Refusal("The θs must be a list with a θ for each step, an array, a file or text.")
    steps = list(thetas)
    if len(steps) > 1 and isinstance(steps[0], np.ndarray | list) and _one_array(steps):
        raise Refusal(
            "Every θ in the list is the same array, which your loop changes in place. "
            "Append theta.copy() instead."
        )
    return tidied("\n".join(map(_line, steps)))


def _one_array(steps: list[Any]) -> bool:
    return steps[-1] is steps[-2] and all(each is steps[-1] for each in steps[1:])


def _names_a_file(text: str) -> bool:
    suffix = Path(text).suffix[1:]
    return "\n" not in text and (suffix.isalpha() or os.path.isfile(text))  # noqa: PTH113


def _line(theta: Any) -> str:
    return theta.rstrip("\n") if isinstance(theta, str) else f"[{' '.join(_numerals(theta))}]"


def _numerals(value: Any) -> Iterator[str]:
    """Each number with the fewest digits that give it back, which shows how it was rounded."""
    if isinstance(value, Real):
        yield str(value)
    elif isinstance(value, list | tuple):
        for each in value:
            yield from _numerals(each)
    else:
        array = np.asarray(value)
        if array.dtype.kind not in "fiu":
            raise Refusal(f"Each θ must hold numbers only, not {type(value).__name__}.")
        yield from map(str, array.ravel())
