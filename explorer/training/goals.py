"""What a lesson can ask of the learner. A new figure is one line in `MEASURES`."""

import math
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

import msgspec
import numpy as np

from explorer.document.document import Option
from explorer.model.analysis import metrics
from explorer.model.outcome import Outcome
from explorer.model.setting import Between
from explorer.model.settings import SETTINGS
from explorer.training.situation import Meaningless, Situation, needed


class Span(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    at_least: float = -math.inf
    at_most: float = math.inf

    def __post_init__(self) -> None:
        if not self.at_least <= self.at_most:
            raise ValueError("at_least must be a number that is no larger than at_most")


Amount = float | Span
Amounts = list[Amount]


class Measure(NamedTuple):
    """`kind` is the type of what a lesson may want. A `slow` one needs a fit of its own."""

    of: Callable[[Situation], object]
    kind: Any = Amount
    slow: bool = False

    def value(self, situation: Situation) -> object:
        """None where it has no meaning."""
        try:
            return self.of(situation)
        except Meaningless:
            return None


def _of_setting(name: str) -> Measure:
    allowed = SETTINGS[name].allowed
    kind = Amount if isinstance(allowed, Between) else Literal[tuple(allowed)] if allowed else bool
    return Measure(lambda s: getattr(s.settings, name), kind)


def _of_summary(name: str) -> Measure:
    return Measure(lambda s: getattr(s.summary, name), slow=True)


# The cheap ones come first, since a goal is judged in this order and stops at its first miss.
MEASURES: dict[str, Measure] = {
    **{name: _of_setting(name) for name in SETTINGS if name != "terms_off"},
    "positive": Measure(lambda s: s.names[1] if s.settings.classifier.two_sided else None, str),
    "descent": Measure(lambda s: bool(s.settings.descent), bool),
    "threshold": Measure(lambda s: s.frame.hypothesis.threshold),
    "terms": Measure(lambda s: len(s.frame.hypothesis.features.terms)),
    "alpha": Measure(lambda s: s.frame.run.alpha),
    "rivals": Measure(lambda s: len(s.frame.rivals)),
    "options": Measure(lambda s: s.options, dict[str, Option | Span]),
    "step": Measure(lambda s: s.frame.step),
    "finished": Measure(lambda s: all(p.outcome for p in s.frame.positions), bool),
    "outcome": Measure(lambda s: s.frame.outcome, Outcome),
    "rises": Measure(lambda s: s.frame.run.rises),
    "J": Measure(lambda s: s.frame.cost),
    "wrong": Measure(lambda s: s.frame.problem.objective.m - s.frame.right),
    "held_out_wrong": Measure(lambda s: needed(s.frame.problem.test).m - s.frame.right_held_out),
    "weights": Measure(lambda s: s.frame.hypothesis.weights.ravel(), Amounts),
    "zero_weights": Measure(lambda s: (s.frame.hypothesis.theta[:, 1:] == 0).sum()),
    "added": Measure(lambda s: len(s.frame.dataset) - len(s.given)),
    "edited": Measure(lambda s: s.edited, bool),
    "x1": Measure(lambda s: s.coordinate(0)),
    "x2": Measure(lambda s: s.coordinate(1)),
    "probability": Measure(lambda s: s.probability),
    "predicted": Measure(lambda s: s.names[s.frame.hypothesis.decide(s.scores)[0]], str),
    "log_odds": Measure(lambda s: s.log_odds),
    "odds": Measure(lambda s: np.exp(s.log_odds)),
    "claims": Measure(lambda s: metrics.claims(s.scores)[0]),
    "point_cost": Measure(lambda s: s.costs[needed(s.row)]),
    "largest_cost": Measure(lambda s: s.costs.max()),
    "held_out_J": Measure(lambda s: needed(s.frame.problem.test)(s.frame.hypothesis.theta)[0]),
    "gradient": Measure(
        lambda s: np.linalg.norm(s.frame.problem.objective(s.frame.hypothesis.theta)[1])
    ),
    "log_likelihood": Measure(lambda s: s.log_likelihood),
    "likelihood": Measure(lambda s: np.exp(s.log_likelihood)),
    "true_positives": Measure(lambda s: s.cell(true=True, said=True)),
    "false_positives": Measure(lambda s: s.cell(true=False, said=True)),
    "false_negatives": Measure(lambda s: s.cell(true=True, said=False)),
    "true_negatives": Measure(lambda s: s.cell(true=False, said=False)),
    "accuracy": Measure(lambda s: s.confusion.trace() / s.confusion.sum()),
    "precision": Measure(lambda s: metrics.precision_and_recall(s.confusion, s.output)[0]),
    "recall": Measure(lambda s: metrics.precision_and_recall(s.confusion, s.output)[1]),
    "specificity": Measure(lambda s: metrics.specificity(s.confusion, s.output)),
    "f1": Measure(lambda s: metrics.f1(s.confusion, s.output)),
    "auc": Measure(lambda s: needed(s.ranking.roc()).area),
    "average_precision": Measure(lambda s: needed(s.ranking.precision_recall()).area),
    "brier": Measure(lambda s: s.brier),
    "line_wrong": Measure(lambda s: s.line_wrong),
    **{name: _of_summary(name) for name in ("deviance", "null_deviance", "aic", "bic", "mcfadden")},
    "validation_J": Measure(lambda s: s.validation_cost, slow=True),
    "likelihood_ratio_p": _of_summary("likelihood_ratio_p"),
    "standard_errors": Measure(lambda s: needed(s.summary.standard_errors)[0], Amounts, slow=True),
    "z_values": Measure(lambda s: needed(s.summary.z)[0], Amounts, slow=True),
    "p_values": Measure(lambda s: needed(s.summary.p)[0], Amounts, slow=True),
    "odds_ratios": Measure(lambda s: needed(s.summary.coefficients).odds[0], Amounts, slow=True),
}
ABOUT_THE_POINTS = frozenset({"added", "edited"})


def is_met(goal: Mapping[str, object], situation: Situation) -> bool:
    """Whether every measure that the goal names is as it wants."""
    with np.errstate(all="ignore"):
        return all(
            _satisfies(measure.value(situation), goal[name])
            for name, measure in MEASURES.items()
            if name in goal
        )


def _satisfies(value: Any, wanted: object) -> bool:
    if value is None:
        return False
    match wanted:
        case Span():
            return not isinstance(value, str) and bool(wanted.at_least <= value <= wanted.at_most)
        case float():
            # Typed weights come back from the scaled coordinates a little rounded.
            return math.isclose(value, wanted, rel_tol=1e-6, abs_tol=1e-9)
        case list():
            return len(value) == len(wanted) and all(map(_satisfies, value, wanted))
        case dict():
            return all(_satisfies(value.get(key), each) for key, each in wanted.items())
    return bool(value == wanted)
