"""Every choice that decides a fit."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, get_args

from explorer.model.limits import MAX_DEGREE, MAX_MAGNITUDE, Refusal
from explorer.model.modes import MODES, Mode, ModeName
from explorer.model.optimisers import OPTIMISERS
from explorer.model.penalties import PENALTIES
from explorer.model.penalties.penalty import Penalty
from explorer.model.terms import INTERCEPT, Term, terms_up_to

Cost = Literal["log", "squared"]
StartName = Literal["zero", "guess"]
STARTS: tuple[StartName, ...] = get_args(StartName)
_COSTS: tuple[Cost, ...] = get_args(Cost)
MAX_HELD_OUT = 0.9


@dataclass(frozen=True)
class Settings:
    """
    terms_off  terms up to `degree` that are left out
    l2         λ
    alpha      α, or None for 1/L, with which the cost cannot rise
    steps      the step limit, or None for the optimiser's own
    positive   the index of the positive class in binary mode, or None for the last class
    threshold  binary mode says "positive" where h is at least this
    cost       "squared" swaps log loss for squared error, in binary mode only
    held_out   the share of each class that is kept out of training, drawn with `seed`
    start      where a run begins: at θ = 0, or at a poor guess, which `seed` varies
    """

    mode: ModeName = "binary"
    degree: int = 1
    terms_off: tuple[Term, ...] = ()
    l2: float = 0.0
    scaling: bool = True
    optimizer: str = "gd"
    alpha: float | None = None
    steps: int | None = None
    positive: int | None = None
    threshold: float = 0.5
    cost: Cost = "log"
    held_out: float = 0.0
    seed: int = 0
    start: StartName = "zero"

    def __post_init__(self) -> None:
        _check_choice("mode", self.mode, tuple(MODES))
        _check_choice("optimizer", self.optimizer, tuple(OPTIMISERS))
        _check_choice("cost", self.cost, _COSTS)
        _check_choice("start", self.start, STARTS)
        _check_whole("The degree", self.degree, 1, MAX_DEGREE)
        _check_whole("The seed", self.seed, 0, 2**32 - 1)
        if self.steps is not None:
            _check_whole("The step limit", self.steps, 0, 2_000_000_000)
        if not 0 <= _real(self.l2) <= MAX_MAGNITUDE:
            raise Refusal(f"λ must be a number from 0 to {MAX_MAGNITUDE:g}, not {self.l2}.")
        if self.alpha is not None and not 0 < _real(self.alpha) < math.inf:
            raise Refusal(f"α must be a number above 0, not {self.alpha}.")
        if not 0 < _real(self.threshold) < 1:
            raise Refusal(f"The threshold must lie between 0 and 1, not {self.threshold}.")
        if not 0 <= _real(self.held_out) <= MAX_HELD_OUT:
            raise Refusal(
                f"The held-out share must be from 0 to {MAX_HELD_OUT}, not {self.held_out}."
            )
        if INTERCEPT in self.terms_off:
            raise Refusal("The intercept cannot be switched off.")

    def terms(self, dimensions: int) -> tuple[Term, ...]:
        every = terms_up_to(self.degree, dimensions)
        return tuple(t for t in every if t not in self.terms_off) if self.terms_off else every

    @property
    def classifier(self) -> Mode:
        """The object that `mode` names."""
        return MODES[self.mode]

    @property
    def squared_error(self) -> bool:
        return self.cost == "squared" and self.classifier.two_sided

    @property
    def lambdas(self) -> dict[str, float]:
        """The λ of each penalty that is in use, by the name of its setting."""
        return {name: value for name in PENALTIES if (value := getattr(self, name))}

    def penalties(self, m: float) -> list[Penalty]:
        """Those penalties, for m training points."""
        return [PENALTIES[name](value / m) for name, value in self.lambdas.items()]


def default_mode(classes: int) -> ModeName:
    return "softmax" if classes > 2 else "binary"


def _real(value: object) -> float:
    return float(value) if isinstance(value, (float, int, Real)) else math.nan


def _check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise Refusal(f"The {name} must be one of {', '.join(choices)}, not {value!r}.")


def _check_whole(name: str, value: object, lowest: int, highest: int) -> None:
    if not (isinstance(value, (int, Integral)) and lowest <= int(value) <= highest):
        raise Refusal(f"{name} must be a whole number from {lowest} to {highest:,}, not {value}.")
