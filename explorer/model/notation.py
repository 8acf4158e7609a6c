"""Hypotheses, runs and outcomes in words, the same in the window and in reports."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from explorer.model.arrays import Floats
from explorer.model.dates import CALENDAR, date_texts, days_of
from explorer.model.hypothesis import Hypothesis
from explorer.model.limits import MAX_MAGNITUDE
from explorer.model.modes import REST
from explorer.model.numerals import counted, number, short
from explorer.model.outcome import Outcome
from explorer.model.predictors import Coding, Predictor
from explorer.model.settings import SETTINGS, Settings
from explorer.model.terms import INTERCEPT, Term, axis_symbol, term_name, term_symbol

_ENDINGS: dict[Outcome, str] = {
    "converged": "Converged after {}",
    "separable": "Separable, stopped after {}",
    "step_limit": "Stopped at {}, before the optimum",
    "diverged": "Diverged after {}",
}


def skipped_text(lines: Sequence[int], shown: int = 8) -> str:
    listed = ", ".join(map(str, lines[:shown])) + ", …" * (len(lines) > shown)
    where = f"line{'s' * (len(lines) > 1)} {listed}"
    return f"Skipped {counted(len(lines), 'row')} with a missing or unusable value ({where})."


def ending(outcome: Outcome, steps: int) -> str:
    return _ENDINGS[outcome].format(counted(steps, "step"))


def run_titles(runs: Sequence[Settings], positives: Sequence[str]) -> list[str]:
    """A name for each run, from what sets it apart. `positives` names each one's last output."""
    traits = [
        [described.phrase(getattr(run, name)) for run in runs]
        for name, described in SETTINGS.items()
        if described.phrase
    ]
    if len(set(positives)) > 1:
        pairs = zip(runs, positives, strict=True)
        traits.insert(
            1, [f"{short(name)} positive" * run.classifier.two_sided for run, name in pairs]
        )
    differing = [phrases for phrases in traits if len(set(phrases)) > 1]
    titles = (", ".join(each[k] for each in differing if each[k]) for k in range(len(runs)))
    return [title or f"Run {k}" for k, title in enumerate(titles, 1)]


def date_text(days: float) -> str:
    """2024-12-31, with the time of day if it has one."""
    if not CALENDAR[0] <= days <= CALENDAR[1]:
        return f"day {number(days)}"
    return date_texts(np.round([days * 86_400]) / 86_400)[0].removesuffix(":00")


def value_text(predictor: Predictor, value: float, digits: int = 6) -> str:
    """A level's name, a date or a number."""
    if predictor.levels:
        return predictor.levels[min(max(round(value), 0), len(predictor.levels) - 1)]
    return date_text(value) if predictor.date else number(value, digits)


def value_named(predictor: Predictor, text: str) -> float:
    """The value that `value_text` writes so, or that Python does. NaN if there is none."""
    try:
        if predictor.levels:
            return float(predictor.levels.index(text))
        if predictor.date and "-" in text[4:5]:
            return days_of(text)
        return float(text) if abs(float(text)) <= MAX_MAGNITUDE else math.nan
    except (ValueError, OverflowError):
        return math.nan


def needs_a_key(coding: Coding) -> bool:
    """Whether the canvas's axes are not enough to say what x₁, x₂, … are."""
    return len(coding.predictors) > 2 or any(each.levels or each.date for each in coding.predictors)


def variable_key(coding: Coding) -> list[str]:
    """What x₁, x₂, … stand for, if that needs saying: "x₂: student = Yes"."""
    dates = [coding.predictors[each.predictor].date for each in coding.variables]
    return [
        f"{axis_symbol(j)}: {short(name, 40)}" + " (days since 1970)" * dates[j]
        for j, name in enumerate(coding.names)
        if name != axis_symbol(j) and needs_a_key(coding)
    ]


@lru_cache(maxsize=2048)
def term_title(term: Term, coding: Coding, longest: int = 200) -> str:
    """Its symbol, and where that needs a key, what it stands for: "x₂ (student = Yes)"."""
    symbol = term_symbol(term)
    words = term_name(term, coding.names, " × ") if needs_a_key(coding) else symbol
    return symbol if words == symbol else f"{symbol} ({short(words, longest)})"


def summands(weights: Floats, terms: Sequence[Term], digits: int = 5) -> list[str]:
    """A score as the pieces of its sum: ["−1", "+ 2 x₁", "− 3 x₂"]."""
    return [
        number(weight, digits)
        if term == INTERCEPT
        else f"{'−' if weight < 0 else '+'} {number(abs(weight), digits)} {term_symbol(term)}"
        for weight, term in zip(weights.tolist(), terms, strict=True)
    ]


def output_names(outputs: Sequence[int], names: Sequence[str]) -> list[str]:
    """What each of a hypothesis's probabilities is the probability of."""
    return [f"not {names[outputs[1]]}" if label == REST else names[label] for label in outputs]


def equation_parts(
    hypothesis: Hypothesis,
    names: Sequence[str],
    digits: int = 5,
    most: tuple[int | None, int | None] = (None, None),
    zeros: bool = True,
) -> list[tuple[str, list[str], str]]:
    """For each row of θ, in the data's units: an opening, the summands and a closing.

    `most` limits how many rows, and how many summands of each, are written out. Without
    `zeros`, terms whose weight is exactly 0 are left out.
    """
    (rows, count), terms = most, hypothesis.features.terms
    opening, closing = hypothesis.mode.equation
    parts = []
    for label, row in zip(hypothesis.row_classes[:rows], hypothesis.weights, strict=False):
        kept = [j for j, weight in enumerate(row.tolist()) if zeros or weight or not j][:count]
        pieces = summands(row[kept], [terms[j] for j in kept], digits)
        parts.append((opening.format(names[label]), pieces, closing))
    return parts


def equation_text(hypothesis: Hypothesis, names: Sequence[str], digits: int = 5) -> str:
    parts = equation_parts(hypothesis, names, digits)
    return "\n".join(opening + " ".join(pieces) + closing for opening, pieces, closing in parts)
