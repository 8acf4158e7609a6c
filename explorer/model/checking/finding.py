"""A verdict in words, with the arithmetic of both steps."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer.model.analysis.text_tables import aligned
from explorer.model.arrays import Floats
from explorer.model.checking.comparing import flattened, stacked
from explorer.model.checking.judging import Verdict, judge
from explorer.model.checking.reading import read_trace
from explorer.model.checking.rules import Exercise, Rule
from explorer.model.checking.textbook import plain
from explorer.model.checking.trace import Trace
from explorer.model.limits import Refusal
from explorer.model.numerals import counted, number
from explorer.model.problem import Problem
from explorer.model.sample import Sample
from explorer.model.settings import Settings
from explorer.model.terms import axis_symbol

_MOST_WEIGHTS = 12


class Cause(NamedTuple):
    title: str
    advice: str


CAUSES = {
    "sum_not_mean": Cause(
        "The gradient is a sum, not a mean",
        "Divide it by m = {m}. Some texts leave 1/m out, which is the same as α × m = {alpha_m}.",
    ),
    "wrong_sign": Cause(
        "The step goes uphill", "Subtract the gradient, and check that it has h − y, not y − h."
    ),
    "penalised_intercept": Cause(
        "The intercept is penalised too", "Add (λ/m) θ to the gradient of every weight but θ₀."
    ),
    "penalty_not_divided": Cause(
        "The penalty is not divided by m", "Its gradient is (λ/m) θ, with m = {m}, and not λθ."
    ),
    "no_sigmoid": Cause(
        "The sigmoid is missing", "The gradient needs the probability h = g(z), not the score z."
    ),
    "flipped_sigmoid": Cause(
        "The sigmoid has the wrong sign in its exponent",
        "It is 1 / (1 + exp(−z)), with a minus; softmax has exp(z), with none. If yours is right, "
        "your step goes uphill and takes the other class as positive, which comes to the same.",
    ),
    "rounded_predictions": Cause(
        "The predictions are rounded to 0 and 1",
        "The gradient needs the probability h itself. Round it only to classify.",
    ),
    "one_at_a_time": Cause(
        "The weights are updated one at a time",
        "Work out the whole gradient from the old θ, and only then change any weight.",
    ),
    "intercept_not_updated": Cause(
        "The intercept is never updated", "θ₀ takes a step like the others, with x₀ = 1."
    ),
    "other_alpha": Cause(
        "The learning rate is another", "Your steps are right for α = {theirs}, not {alpha}."
    ),
    "unknown": Cause(
        "No known slip gives this step",
        "Check that the points, their scaling, the positive class and λ are those that your code "
        "uses, and print θ at every step.",
    ),
}


class Working(NamedTuple):
    """One step's arithmetic. The first of the `rows` is a header."""

    title: str
    formulas: list[str]
    rows: list[list[str]]


@dataclass(frozen=True, eq=False, repr=False)
class Finding:
    """`step` is the first that differs, and `cause` a key of `CAUSES`. Both are None if none does.

    expected, got  θ after that step, done rightly and as it was given
    trace          their θs, in the model's order of weights
    """

    step: int | None
    cause: str | None
    headline: str
    explanation: str
    trace: Trace
    workings: tuple[Working, ...] = ()
    expected: Floats | None = None
    got: Floats | None = None

    @property
    def message(self) -> str:
        return f"{self.headline}. {self.explanation}"

    def __repr__(self) -> str:
        lines = [f"{self.headline}.", self.explanation]
        for title, formulas, rows in self.workings:
            lines += ["", title, *formulas, aligned(rows, right=True)]
        return "\n".join(lines)


@np.errstate(all="ignore")
def check_descent(sample: Sample, settings: Settings) -> Finding:
    """The settings hold the θs, as `descent`, and the α that they were meant to have."""
    if settings.alpha is None:
        raise Refusal("Give the learning rate α that your code uses.")
    on = Exercise(Problem(sample, plain(settings)))
    trace = read_trace(settings.descent, on.shape[0] * on.shape[1])
    verdict = judge(on, trace, settings.alpha)
    return _agreement(on, verdict) if verdict.right.fits else _difference(on, verdict)


def _agreement(on: Exercise, verdict: Verdict) -> Finding:
    right, notes = verdict.right, _notes(verdict)
    steps = counted(int(right.trace.steps[-1] - right.trace.steps[0]), "step")
    vague = right.vague.mean() > 0.5
    headline = f"No slip shows in {steps}" if vague or verdict.slips else f"Right, over {steps}"
    if right.vague.all():
        headline = "These θs are too rough to check"
    agree = f"No step differs from gradient descent with α = {number(right.rule.alpha)}"
    agree += f" and λ = {number(on.l2)}" * bool(on.l2) + ", to the digits that you gave."
    if vague:
        notes.append("Rounding could hide a slip in most steps. Print each one, with more digits.")
    return Finding(None, None, headline, " ".join([agree, *notes]), right.trace)


def _difference(on: Exercise, verdict: Verdict) -> Finding:
    right = verdict.right
    trace, alpha = right.trace, right.rule.alpha
    pair = int(right.differs.argmax())
    start, end = right.pairs[pair]
    slip = verdict.slips[0] if verdict.slips else None
    cause = (slip and slip.rule.cause) or "unknown"
    title, advice = CAUSES[cause]
    if cause == "unknown" and not np.isfinite(trace.thetas[end]).all():
        advice = "Your θ is no longer a number. Look for an overflow in exp, log(0) or 0/0."
    theirs = number(slip.rule.alpha if slip else alpha)
    advice = advice.format(m=on.m, alpha=number(alpha), alpha_m=number(alpha * on.m), theirs=theirs)
    step, begun = int(trace.steps[end]), int(trace.steps[start])
    results = {"right": right.expected[pair], "yours": trace.thetas[end]}
    if slip:
        results["with the slip"] = slip.expected[0]
    # The weights that are most wrong, and enough digits to show it.
    worst = np.nan_to_num(right.misses[pair] / right.allowed[pair], nan=np.inf)
    shown = np.sort(np.argsort(-worst, kind="stable")[:_MOST_WEIGHTS])
    share = (right.misses[pair] / abs(right.expected[pair]))[worst.argmax()]
    digits = int(np.clip(np.nan_to_num(3 - np.log10(share)), 5, 15))

    def table(columns: dict[str, Floats]) -> list[list[str]]:
        rows = ([_name(on, j), *(number(c[j], digits) for c in columns.values())] for j in shown)
        return [["", *columns], *rows]

    workings = [Working(f"θ after step {step:,}", [], table(results))]
    for name, rule in [("The right", right.rule), *([("Your", slip.rule)] if slip else [])]:
        columns = _arithmetic(on, rule, trace.thetas[start])
        workings.append(Working(f"{name} step {begun + 1:,}", _formulas(on, rule), table(columns)))
    where = f"Step {step:,}" if step == begun + 1 else f"Steps {begun + 1:,} to {step:,}"
    headline = f"{where}: {title[0].lower()}{title[1:]}"
    expected, got = (results[name].reshape(on.shape) for name in ("right", "yours"))
    explanation = " ".join([advice, *_notes(verdict)])
    return Finding(step, cause, headline, explanation, trace, tuple(workings), expected, got)


def _notes(verdict: Verdict) -> list[str]:
    notes, steps = [], verdict.right.trace.steps
    if verdict.intercept_last:
        notes.append("Your θ has the intercept last. Here it is θ₀, and comes first.")
    if verdict.mirrored:
        notes.append("Your code takes the other class as positive. Here θ has its signs changed.")
    if verdict.spaced:
        k = int(steps[-1] - steps[-2])
        notes.append(
            f"That takes your θs to be {k:,} steps apart. If they are one step apart, "
            f"your α is about {k:,} times too large."
        )
    if verdict.unread:
        notes.append(f"The last {counted(verdict.unread, 'θ')} could not be checked.")
    causes = list(dict.fromkeys(slip.rule.cause or "" for slip in verdict.slips))
    if others := [CAUSES[cause].title.lower() for cause in causes[not verdict.right.fits :]]:
        notes.append(f"With so few digits, it could be that {', or '.join(others[:3])}.")
    return notes


def _name(on: Exercise, weight: int) -> str:
    row, term = divmod(int(weight), on.shape[1])
    return axis_symbol(term - 1, "θ") + f", class {row + 1}" * (on.shape[0] > 1)


def _arithmetic(on: Exercise, rule: Rule, theta: Floats) -> dict[str, Floats]:
    before = stacked(on, theta)
    after, _, slope, penalty = (
        flattened(each)[0] for each in rule.step(on, before, np.zeros_like(before), 0.0)
    )
    sign = np.sign(rule.slope)
    columns = {"before": theta, "slope": sign * slope, "penalty": sign * penalty, "after": after}
    if not on.l2:
        del columns["penalty"]
    return columns


def _formulas(on: Exercise, rule: Rule) -> list[str]:
    h = {"sigmoid": "h", "flipped": "g(−z)", "score": "z"}.get(rule.h, "round(h)")
    sign, joint = "−" if rule.slope > 0 else "+", "+" if rule.slope * rule.penalty > 0 else "−"
    change = f"(slope {joint} penalty)" if on.l2 else "slope"
    slope = "(1/m) " * (abs(rule.slope) == 1) + f"Σ ({h} − y) x"
    if rule.cause == "one_at_a_time":
        slope += ", with the weights changed so far"
    lines = [f"after = before {sign} {number(rule.alpha)} × {change}", f"slope = {slope}"]
    return lines + [f"penalty = {'(λ/m)' if abs(rule.penalty) == 1 else 'λ'} θ"] * bool(on.l2)
