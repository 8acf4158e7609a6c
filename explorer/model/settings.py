"""Every choice that decides a fit. A new one is one more field here."""

import math
from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import Any

from explorer.model.limits import MAX_DEGREE, MAX_MAGNITUDE, Refusal
from explorer.model.modes import MODES, Mode, ModeName
from explorer.model.numerals import counted, number, percent
from explorer.model.optimisers import OPTIMISERS
from explorer.model.optimisers.optimiser import Optimiser
from explorer.model.penalties.l1 import L1
from explorer.model.penalties.l2 import L2
from explorer.model.penalties.penalty import Penalty
from explorer.model.predictors import Coding
from explorer.model.setting import Between, Effect, Named, Setting, setting
from explorer.model.terms import INTERCEPT, Term, term_symbol

KEEPS, CARRIES_ON, RESTARTS = Effect
COSTS = {
    "log": Named("log loss", "Train with log loss"),
    "squared": Named("squared error", "Train with squared error"),
}
STARTS = {
    "guess": Named(
        "a poor guess", "Start from a boundary that is plainly wrong, and watch it swing"
    ),
    "zero": Named("θ = 0", "Start with every weight at 0, as the textbooks do"),
}
MAX_HELD_OUT = 0.9


@dataclass(frozen=True)
class Settings:
    """A change that `CARRIES_ON` still restarts if the new model cannot draw the old boundary."""

    # fmt: off
    mode: ModeName = setting(
        "binary", "Mode", "Unless it is chosen, binary for two classes and else softmax.",
        CARRIES_ON, MODES, lambda name: MODES[name].title, shapes=True,
    )
    _: KW_ONLY
    positive: int | None = setting(
        None, "Positive class", "The class whose probability is h; unless it is chosen, the last.",
        CARRIES_ON, shapes=True,
    )
    cost: str = setting(
        "log", "Cost", "Squared error is for comparison, in binary mode only.",
        RESTARTS, COSTS, lambda name: COSTS[name].title, option=False,
    )
    degree: int = setting(
        1, "Degree", "The highest total power of a term.",
        CARRIES_ON, Between(1, MAX_DEGREE, whole=True), "degree {}".format, shapes=True,
    )
    terms_off: tuple[Term, ...] = setting(
        (), "Terms", "Single terms can be switched off.",
        CARRIES_ON, shapes=True, option=False,
        phrase=lambda off: f"no {' or '.join(map(term_symbol, off))}" if off else "all terms",
    )
    optimizer: str = setting(
        "gd", "Optimiser", "How the weights are improved at each step.",
        RESTARTS, OPTIMISERS, lambda name: OPTIMISERS[name].title, row=True,
    )
    alpha: float | None = setting(
        None, "Learning rate α", "Unless it is given, a safe one is worked out from the points.",
        CARRIES_ON, Between(0, math.inf, strictly=True),
        lambda alpha: "α auto" if alpha is None else f"α = {number(alpha)}", row=True,
    )
    batch: int | None = setting(
        None, "Batch size", "The points in a step: 8 for sgd, and all for momentum and adam.",
        CARRIES_ON, Between(1, 2_000_000_000, whole=True),
        lambda size: "usual batches" if size is None else f"batches of {size:,}", row=True,
    )
    start: str = setting(
        "zero", "Start", "Where a run begins: at θ = 0, or at a poor guess.",
        RESTARTS, STARTS, lambda name: f"from {STARTS[name].title}", row=True,
    )
    l2: float = setting(
        0.0, "Regularisation λ", "The L2 penalty on large weights. It is 1/C in scikit-learn.",
        CARRIES_ON, Between(0, MAX_MAGNITUDE), lambda l2: f"λ = {number(l2)}", row=True, penalty=L2,
    )
    l1: float = setting(
        0.0, "Lasso λ₁", "The L1 penalty, which sets weak weights to 0. With λ, the elastic net.",
        CARRIES_ON, Between(0, MAX_MAGNITUDE), lambda l1: f"λ₁ = {number(l1)}",
        row=True, penalty=L1,
    )
    balanced: bool = setting(
        False, "Balance the classes", "Each class weighs the same in J, however few its points.",
        CARRIES_ON, None, lambda on: "balanced" if on else "not balanced", row=True,
    )
    steps: int | None = setting(
        None, "Step limit", "Stop after this many steps; unless it is given, the optimiser's own.",
        CARRIES_ON, Between(0, 2_000_000_000, whole=True),
        lambda steps: "no step limit set" if steps is None else f"at most {counted(steps, 'step')}",
        row=True,
    )
    scaling: bool = setting(
        True, "Scale the features", "Standardise axes and terms. θ stays in the data's units.",
        RESTARTS, None, lambda on: "scaled" if on else "not scaled", shapes=True, row=True,
    )
    threshold: float = setting(
        0.5, "Threshold", "Binary mode says “positive” where h is at least this.",
        KEEPS, Between(0, 1, strictly=True),
    )
    held_out: float = setting(
        0.0, "Held-out share", "Keep this share of each class out of training, to test on.",
        RESTARTS, Between(0, MAX_HELD_OUT), lambda share: f"{percent(share)} held out",
        shapes=True, option=False,
    )
    seed: int = setting(
        0, "Seed", "It draws the poor guess, the batches and the held-out points.",
        RESTARTS, Between(0, 2**32 - 1, whole=True), "seed {}".format, shapes=True,
    )
    descent: str = setting(
        "", "Your θs", "The steps of the user's own descent as text, to be checked.",
        RESTARTS, option=False,
    )
    # fmt: on

    def __post_init__(self) -> None:
        for name, described in SETTINGS.items():
            if (value := getattr(self, name)) is not described.default:
                described.check(value)
        if INTERCEPT in self.terms_off:
            raise Refusal("The intercept cannot be switched off.")

    def changes(self, other: "Settings") -> list[Setting]:
        return [
            described
            for name, described in SETTINGS.items()
            if getattr(self, name) != getattr(other, name)
        ]

    def effect_of(self, other: "Settings") -> Effect:
        """What changing these settings to those does to the run."""
        return max((each.effect for each in self.changes(other)), default=KEEPS)

    def same_weights(self, other: "Settings") -> bool:
        """Whether one θ means the same boundary under both."""
        return not any(each.shapes for each in self.changes(other))

    def terms(self, coding: Coding) -> tuple[Term, ...]:
        every = coding.terms(self.degree)
        return tuple(t for t in every if t not in self.terms_off) if self.terms_off else every

    @property
    def classifier(self) -> Mode:
        """The object that `mode` names."""
        return MODES[self.mode]

    @property
    def optimiser(self) -> Optimiser:
        """The object that `optimizer` names."""
        return OPTIMISERS[self.optimizer]

    @property
    def batch_size(self) -> int | None:
        """How many points a step sees, or None for all of them."""
        return (self.batch or self.optimiser.batch) if self.optimiser.takes_batches else None

    @property
    def idle(self) -> set[str]:
        """The settings that mean nothing to the optimiser."""
        optimiser = self.optimiser
        used = {
            "alpha": optimiser.uses_alpha,
            "batch": optimiser.takes_batches,
            "l1": optimiser.proximal_step or self.l1,
        }
        return {name for name, needed in used.items() if not needed}

    @property
    def squared_error(self) -> bool:
        return self.cost == "squared" and self.classifier.two_sided

    @property
    def lambdas(self) -> dict[str, float]:
        """The λ of each penalty that is in use, by the name of its setting."""
        return {name: value for name in PENALTIES if (value := getattr(self, name))}

    def for_share(self, share: float) -> "Settings":
        """For that share of the points: each λ shrinks with them, to keep its weight in J."""
        shrunk: dict[str, Any] = {name: value * share for name, value in self.lambdas.items()}
        return replace(self, **shrunk)

    def penalties(self, m: float) -> list[Penalty]:
        """Those penalties, for m training points."""
        return [PENALTIES[name](value / m) for name, value in self.lambdas.items()]


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Settings)}
PENALTIES = {name: each.penalty for name, each in SETTINGS.items() if each.penalty}


def default_mode(classes: int) -> ModeName:
    return "softmax" if classes > 2 else "binary"
