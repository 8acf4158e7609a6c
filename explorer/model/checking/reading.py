"""θs as people print them: NumPy's rows and columns, lists, log lines, Octave's, or a table."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from explorer.model.checking.trace import Trace
from explorer.model.limits import Refusal
from explorer.model.numerals import counted

MAX_CHARACTERS = 50_000_000
_LAST_STEP = 2_000_000_000

NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|(?:nan|inf|infinity)\b)"
_TOKEN = re.compile(rf"({NUMBER})|([^\W\d]\w*)|([][\n])", re.IGNORECASE)
_NOISE = re.compile(
    r"""\b(?:np\.)?(?:float\d+|int\d+|array|tensor|matrix)(?=\()
    | \b(?:dtype|device|grad_fn|requires_grad)=[^,)\n]+ | \bshape=\([^)\n]*\)
    | ^\ *Columns?\ \d+.* | ^\#\ (?:Created|name:|type:|rows:|columns:).*  # Octave's
    | ^\ *\[\d+,?\](?=\ +-?\d)  # R's
    | ^(?:In|Out)\ ?\[\d+\]: | ^\[\d+\ rows\ x.*
    | (?<=\w)[(\[]\d+[)\]](?=\ *[=:,]) | (?<=\d)\ ?(?:/|of)\ ?\d+""",
    re.VERBOSE | re.MULTILINE,
)
_ABRIDGED = re.compile(r"(?:^|[\d\]],?\s)\s*(?:\.\.\.|…),?\s+[-\d[.]", re.MULTILINE)
_FACTOR = re.compile(r"^ *1\.0+e([-+]\d+) \*\s*\n((?:[-\d. ]+(?:\n|\Z))+)", re.MULTILINE)
_NUMBERED = re.compile(r"(?:theta|θ|beta|w)_?(\d{1,4})", re.IGNORECASE)
_KINDS = {
    "step": r"(n_?|num_?)?(iter\w*|steps?|epochs?)|it|itr|i|k|t|index",
    "gradient": r"\w*grad\w*|d_?(j\w*|w|b|theta)\d*|delta\w*",
    "figure": r"\w*(cost|loss|acc|err|norm|time|likelihood)\w*|j|ll|lr|alpha|α|lambda|λ|rate",
    "theta": r"\w*(theta|θ|weight|beta|coef|param|bias|intercept)\w*|[wb]_?\d*",
}


class _Number(NamedTuple):
    """`kind` is that of the word before it.

    `array` counts its outermost brackets from 1, or is 0. `group` is its innermost, or its line.
    """

    text: str
    kind: str
    array: int
    line: int
    group: int


def read_trace(text: str, size: int) -> Trace:
    """Every θ in the text, where each has `size` weights."""
    if len(text) > MAX_CHARACTERS:
        raise Refusal(f"The θs are longer than the limit of {MAX_CHARACTERS:,} characters.")
    text = _tidied(text)
    if _ABRIDGED.search(text):
        raise Refusal("Some θs are left out, where the text has “...”. Print each one in a loop.")
    numerals, steps = _from_table(text, size) or _from_log(text, size)
    return _numbered(numerals, steps, size)


def _tidied(text: str) -> str:
    text = "\n".join(text.replace("−", "-").splitlines()).strip("\n\ufeff")
    # MATLAB writes a common factor above the numbers.
    text = _FACTOR.sub(lambda found: re.sub(r"[\d.]+", rf"\g<0>e{found[1]}", found[2]), text)
    return _NOISE.sub("", text)


def kind_of(name: str) -> str:
    """One of `_KINDS`, or "": what a word says of the numbers after it or below it."""
    word = re.sub(r"\W+", "_", name).strip("_").lower()
    return next((kind for kind, words in _KINDS.items() if re.fullmatch(words, word)), "")


def _from_table(text: str, size: int) -> tuple[list[str], list[str]] | None:
    """Numbers under a header, with commas between them, as `files/thetas.py` gives any table."""
    names, *rows = (line.split(",") for line in text.split("\n"))
    is_number = re.compile(NUMBER, re.IGNORECASE).fullmatch
    numeric = all(len(row) == len(names) and all(map(is_number, row)) for row in rows)
    if not (rows and numeric and all(re.fullmatch(r"(?!\d+$)\w*", name) for name in names)):
        return None
    kinds = list(map(kind_of, names))
    counter = kinds.index("step") if "step" in kinds else None
    if (
        counter is None and size > len(names) and size % len(names) == 0
    ):  # one θ may take several rows
        return None
    weights = [k for k, kind in enumerate(kinds) if kind in ("", "theta")]
    first = [row[0] for row in rows]
    # A weight that happens to rise through whole numbers is still written with a point.
    is_index = not kinds[0] and len(rows) > 2 and all(map(str.isdecimal, first))
    if (len(weights) > size or is_index) and weights[:1] == [0] and _count_up(first):
        counter = counter or 0
        weights.pop(0)
    if len(weights) > size:
        weights = [k for k in weights if kinds[k]] or weights
    if len(weights) != size:
        raise _wrong_size(len(weights), size, [names[k] for k in weights])
    # Columns called theta2, theta1 and theta0 go by their names, and not by their places.
    numbered = {int(m[1]): k for k in weights if (m := _NUMBERED.fullmatch(names[k]))}
    if sorted(numbered) == list(range(size)):
        weights = [numbered[j] for j in range(size)]
    numerals = [row[k] for row in rows for k in weights]
    return numerals, ["" if counter is None else row[counter] for row in rows]


def _numbers(text: str) -> Iterator[_Number]:
    """A word such as “theta” names the numbers after it. “Step” and “cost” name only the next."""
    kind, counting, used, words = "", False, False, {}
    depth = array = line = group = named_on = 0
    for number, word, mark in (found.groups() for found in _TOKEN.finditer(text)):
        if number and counting:
            counting = False
            yield _Number(number, "step", 0, line, group)
        elif number:
            yield _Number(number, kind, array * (depth > 0), line, group)
            kind, used = "" if kind == "figure" else kind, True
        elif word:
            if word not in words:
                words[word] = kind_of(word)
            if used or named_on != line:
                kind = ""
            if words[word] == "step":
                counting = True
            elif words[word]:
                kind, counting = words[word], False
            used, named_on, group = False, line, group + 1
        elif mark == "\n":
            if not depth:
                kind, group = "" if used and named_on == line else kind, group + 1
            line, counting = line + 1, False
        else:
            array += not depth
            depth, group = max(0, depth + (1 if mark == "[" else -1)), group + 1
            counting = False
            if mark == "]" and not depth and kind == "gradient":
                kind = ""


def _from_log(text: str, size: int) -> tuple[list[str], list[str]]:
    """The numbers that are called θ, or else those in brackets, or else all that have no name."""
    numbers = list(_numbers(text))
    named = [each for each in numbers if each.kind == "theta"]
    nameless = [each for each in numbers if each.kind in ("", "theta")]
    bracketed = [each for each in nameless if each.array]
    choices = [named] if len(named) > size else [bracketed or nameless, named]
    if bracketed and not named:  # as from print(w, b)
        choices.append(nameless)
    # Each θ ends where an array does, or else a row of the only array, or a line.
    several = len({each.array for each in bracketed}) > 1

    def piece(each: _Number) -> int:
        return -each.array if several and each.array else each.group

    for weights in choices:
        ends = range(size, len(weights), size)
        whole = all(piece(weights[k - 1]) != piece(weights[k]) for k in ends)
        if weights and whole and len(weights) % size == 0:
            return [each.text for each in weights], _steps(numbers, weights, size)
    if not choices[0]:
        raise Refusal("There is no θ in this. Print θ after each step, and give all of that text.")
    lengths = Counter(Counter(map(piece, choices[0])).values())
    usual = lengths.most_common(1)[0][0]
    if usual in (1, size):
        raise Refusal(f"Some θ is incomplete: each needs {counted(size, 'number')}.")
    raise _wrong_size(usual, size)


def _steps(numbers: list[_Number], weights: list[_Number], size: int) -> list[str]:
    """Each θ's step: the one named on its line or before it, or a count that begins its line."""
    firsts, taken = {id(each) for each in weights[::size]}, set(map(id, weights))
    steps: list[str] = []
    counts, step, count, line, begun = [], "", "", -1, -1
    for each in numbers:
        if id(each) in firsts:
            steps.append(step)
            counts.append(count)
            step, count, begun = "", "", each.line
        elif each.kind == "step" and each.line == begun and not steps[-1]:
            steps[-1] = each.text
        elif each.kind == "step":
            step = each.text
        elif each.line != line and id(each) not in taken:
            count = each.text
        line = each.line
    return counts if not any(steps) and _count_up(counts) else steps


def _count_up(numerals: list[str]) -> bool:
    values = [float(each or "nan") for each in numerals]
    whole = all(value.is_integer() and 0 <= value <= _LAST_STEP for value in values)
    return whole and all(a < b for a, b in pairwise(values))


def _numbered(numerals: list[str], steps: list[str], size: int) -> Trace:
    """The start is often printed with no step, and so is the final θ, which is then left out."""
    if len(steps) > 2 and not steps[-1] and steps[-2]:
        steps, numerals = steps[:-1], numerals[:-size]
    if _count_up(steps):
        return Trace.of([int(float(step)) for step in steps], numerals, size)
    if len(steps) > 1 and _count_up(steps[1:]):
        later = [int(float(step)) for step in steps[1:]]
        return Trace.of([0, *(step + (later[0] == 0) for step in later)], numerals, size)
    if len(steps) > 2 and all(steps) and len(set(steps)) > 1:
        raise Refusal("The step numbers do not count up. Give the θs of one run only.")
    return Trace.of(range(len(steps)), numerals, size)


def _wrong_size(found: int, size: int, columns: Sequence[str] = ()) -> Refusal:
    named = f" ({', '.join(columns)})" if 0 < len(columns) < 9 and all(columns) else ""
    return Refusal(
        f"Each θ has {counted(found, 'number')}{named}, but this model has "
        f"{counted(size, 'weight')}, with the intercept. Check the degree and the columns."
    )
