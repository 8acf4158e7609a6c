"""What a setting is. The panel, the command, `fit`, projects and lessons all read this."""

import dataclasses
import math
from collections.abc import Callable, Mapping
from enum import IntEnum
from numbers import Integral, Real
from typing import Any, NamedTuple

from explorer.model.limits import Refusal
from explorer.model.penalties.penalty import Penalty


class Effect(IntEnum):
    """What a change of a setting does to the run, from least to most."""

    KEEPS = 0
    CARRIES_ON = 1
    RESTARTS = 2


class Between(NamedTuple):
    """Numbers from `low` to `high`, or if `strictly` only those between them."""

    low: float
    high: float
    whole: bool = False
    strictly: bool = False

    def __contains__(self, value: Any) -> bool:
        if not isinstance(value, (int, Integral) if self.whole else (float, int, Real)):
            return False
        number: Any = value
        return bool(
            self.low < number < self.high if self.strictly else self.low <= number <= self.high
        )

    def __str__(self) -> str:
        if self.whole:
            return f"a whole number from {self.low:,} to {self.high:,}"
        if self.high == math.inf:
            return f"a number above {self.low:g}"
        return f"a number {'between' if self.strictly else 'from'} {self.low:g} " + (
            f"{'and' if self.strictly else 'to'} {self.high:g}"
        )


@dataclasses.dataclass(frozen=True)
class Setting:
    """
    label    beside its control. A symbol at its end names it in messages
    allowed  its range, or its choices, which have a `title` and a `summary`
    phrase   a value in words, to tell runs apart. None, where that is the default, means automatic
    shapes   it decides which boundary a θ stands for
    option   the command and `explorer.fit` take it
    row      it has a row of its own under Training, which a lesson can hide
    penalty  it is that penalty's λ
    """

    default: Any
    label: str
    help: str
    effect: Effect
    allowed: Between | Mapping[Any, Any] | None = None
    phrase: Callable[[Any], str] | None = None
    shapes: bool = False
    option: bool = True
    row: bool = False
    penalty: type[Penalty] | None = None

    def check(self, value: Any) -> None:
        allowed = self.allowed
        if allowed is None or (value is None and self.default is None):
            return
        if isinstance(allowed, Between):
            if value not in allowed:
                raise Refusal(f"{self._subject} must be {allowed}, not {value}.")
        elif value not in tuple(allowed):
            raise Refusal(f"{self._subject} must be one of {', '.join(allowed)}, not {value!r}.")

    @property
    def _subject(self) -> str:
        last = self.label.split()[-1]
        return f"The {self.label.lower()}" if last.isascii() else last


class Named(NamedTuple):
    """One of a setting's choices."""

    title: str
    summary: str


def setting(*description: Any, **traits: Any) -> Any:
    """A field of `Settings`, from the arguments of a `Setting`."""
    described = Setting(*description, **traits)
    return dataclasses.field(default=described.default, metadata={"setting": described})
