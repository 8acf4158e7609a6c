"""Numbers, hypotheses and outcomes in words, the same in the window and in reports."""

from collections.abc import Sequence

from explorer.model.arrays import Floats
from explorer.model.hypothesis import Hypothesis
from explorer.model.modes import REST
from explorer.model.optimisers import OPTIMISERS
from explorer.model.outcome import Outcome
from explorer.model.settings import Settings, StartName
from explorer.model.terms import INTERCEPT, Term, superscript, term_symbol

START_TITLES: dict[StartName, str] = {"guess": "a poor guess", "zero": "θ = 0"}

_ENDINGS: dict[Outcome, str] = {
    "converged": "Converged after {}",
    "separable": "Separable, stopped after {}",
    "step_limit": "Stopped at {}, before the optimum",
    "diverged": "Diverged after {}",
}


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


def skipped_text(lines: Sequence[int], shown: int = 8) -> str:
    listed = ", ".join(map(str, lines[:shown])) + ", …" * (len(lines) > shown)
    where = f"line{'s' * (len(lines) > 1)} {listed}"
    return f"Skipped {counted(len(lines), 'row')} with a missing or unusable value ({where})."


def ending(outcome: Outcome, steps: int) -> str:
    return _ENDINGS[outcome].format(counted(steps, "step"))


def run_titles(runs: Sequence[Settings], positives: Sequence[str]) -> list[str]:
    """A name for each run, from what sets it apart. `positives` names each one's last output."""
    traits = [
        (
            OPTIMISERS[run.optimizer].title,
            run.classifier.title,
            f"{short(positive)} positive" * (run.classifier.two_sided and len(set(positives)) > 1),
            "squared error" if run.squared_error else "log loss",
            f"degree {run.degree}",
            f"no {' or '.join(map(term_symbol, run.terms_off))}" if run.terms_off else "all terms",
            "α auto" if run.alpha is None else f"α = {number(run.alpha)}",
            f"λ = {number(run.l2)}",
            "scaled" if run.scaling else "unscaled",
            f"{percent(run.held_out)} held out",
            f"seed {run.seed}",
            f"from {START_TITLES[run.start]}",
            "no step limit set" if run.steps is None else counted(run.steps, "step"),
        )
        for run, positive in zip(runs, positives, strict=True)
    ]
    differing = [i for i, values in enumerate(zip(*traits, strict=True)) if len(set(values)) > 1]
    titles = (", ".join(each[i] for i in differing if each[i]) for each in traits)
    return [title or f"Run {k}" for k, title in enumerate(titles, 1)]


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
) -> list[tuple[str, list[str], str]]:
    """For each row of θ, in the data's units: an opening, the summands and a closing.

    `most` limits how many rows, and how many summands of each, are written out.
    """
    (rows, count), terms = most, hypothesis.features.terms
    opening, closing = hypothesis.mode.equation
    return [
        (opening.format(names[label]), summands(row[:count], terms[:count], digits), closing)
        for label, row in zip(hypothesis.row_classes[:rows], hypothesis.weights, strict=False)
    ]


def equation_text(hypothesis: Hypothesis, names: Sequence[str], digits: int = 5) -> str:
    parts = equation_parts(hypothesis, names, digits)
    return "\n".join(opening + " ".join(pieces) + closing for opening, pieces, closing in parts)
