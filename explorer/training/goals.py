"""What a lesson can ask of the learner. A new measure is one line in `MEASURES`."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple

import msgspec
import numpy as np

from explorer.document.dataset import Dataset
from explorer.document.document import Option
from explorer.model.analysis.inference import Coefficients, coefficient_table
from explorer.model.analysis.least_squares import least_squares
from explorer.model.analysis.metrics import claims, roc
from explorer.model.arrays import Floats, Mask
from explorer.model.notation import output_names
from explorer.model.outcome import Outcome
from explorer.model.setting import Between
from explorer.model.settings import SETTINGS, Settings
from explorer.training.frame import Frame


class Span(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    at_least: float = -math.inf
    at_most: float = math.inf

    def __post_init__(self) -> None:
        if not self.at_least <= self.at_most:
            raise ValueError("at_least must be a number that is no larger than at_most")


Amount = float | Span
_coefficients = lru_cache(maxsize=1)(coefficient_table)


@dataclass(frozen=True, eq=False)
class Situation:
    """
    given  the points that the step began with
    place  the probe or the selected point, and `row` the row of that point
    """

    frame: Frame
    given: Dataset
    options: Mapping[str, Option]
    place: Floats | None = None
    row: int | None = None

    @property
    def settings(self) -> Settings:
        return self.frame.problem.settings

    @property
    def edited(self) -> bool:
        now, given = self.frame.dataset, self.given
        pairs = (now.points, given.points), (now.labels, given.labels)
        return not all(a is b or np.array_equal(a, b) for a, b in pairs)

    @cached_property
    def scores(self) -> Floats | None:
        """Those (rows, 1) at the place."""
        return None if self.place is None else self.frame.hypothesis.scores(self.place[None])

    @property
    def focus(self) -> int:
        """The row of θ that the views show."""
        row = self.options.get("class_in_focus")
        return max(0, min(row, len(self.frame.scores) - 1)) if isinstance(row, int) else 0

    @property
    def scored(self) -> Mask | slice:
        """The points that the view of quality counts."""
        problem = self.frame.problem
        tested = problem.test and self.options.get("quality.points") != "training"
        return problem.held_out if tested else problem.training


class Measure(NamedTuple):
    """`kind` is the type of what a lesson may want. `of` gives None where it has no meaning."""

    kind: Any
    of: Callable[[Situation], object]


def _of_quality(figure: Callable[[int, int, int, int], object]) -> Measure:
    """`figure` is given the true and false positives, and the false and true negatives."""

    def of(s: Situation) -> object:
        frame, problem = s.frame, s.frame.problem
        output = s.focus + frame.hypothesis.mode.two_sided
        said, true = frame.predicted == output, problem.truth == output
        cells = said & true, said & ~true, ~said & true, ~said & ~true
        return figure(*(problem.count(cell)[s.scored is problem.held_out] for cell in cells))

    return Measure(Amount, of)


def _share(part: float, rest: float) -> float | None:
    return part / (part + rest) if part + rest else None


def _accuracy(s: Situation) -> object:
    frame, test = s.frame, s.frame.problem.test
    tested = test and s.scored is frame.problem.held_out
    return (
        frame.right_held_out / test.m
        if test and tested
        else frame.right / frame.problem.objective.m
    )


def _auc(s: Situation) -> object:
    frame, mode = s.frame, s.frame.hypothesis.mode
    true = frame.problem.truth[s.scored] == s.focus + mode.two_sided
    found = roc(mode.log_odds(frame.scores, s.focus)[s.scored], true)
    return found and found.area


def _log_likelihood(s: Situation) -> float:
    frame, problem = s.frame, s.frame.problem
    costs = s.settings.classifier.loss.costs(frame.scores, problem.targets)
    counts = frame.dataset.counts
    return -float((costs if counts is None else costs * counts)[problem.training].sum())


def _of_the_optimum(figure: Callable[[Coefficients], Floats]) -> Measure:
    def of(s: Situation) -> object:
        table = _coefficients(s.frame.run)
        return None if isinstance(table, str) else figure(table).tolist()

    return Measure(list[Amount], of)


def _of_setting(name: str) -> Measure:
    allowed = SETTINGS[name].allowed
    kind = Amount if isinstance(allowed, Between) else Literal[tuple(allowed)] if allowed else bool
    return Measure(kind, lambda s: getattr(s.settings, name))


def _at_the_probe(read: Callable[[Frame, Floats], object]) -> Callable[[Situation], object]:
    """`read` is given the scores (rows, 1) there."""
    return lambda s: None if s.scores is None else read(s.frame, s.scores)


def _of_the_log_odds(figure: Callable[[float], object]) -> Measure:
    def of(s: Situation) -> object:
        mode = s.frame.hypothesis.mode
        return None if s.scores is None else figure(mode.log_odds(s.scores, s.focus)[0])

    return Measure(Amount, of)


def _coordinate(axis: int) -> Callable[[Situation], object]:
    return lambda s: None if s.place is None or axis >= len(s.place) else s.place[axis]


def _probability(frame: Frame, scores: Floats) -> object:
    chances = frame.hypothesis.probabilities(scores)
    return chances[1, 0] if frame.hypothesis.mode.two_sided else chances.max()


def _names(frame: Frame) -> list[str]:
    return output_names(frame.hypothesis.outputs, frame.dataset.class_names)


def _predicted(frame: Frame, scores: Floats) -> object:
    return _names(frame)[frame.hypothesis.decide(scores)[0]]


def _point_costs(frame: Frame) -> Floats:
    return frame.problem.loss.costs(frame.scores, frame.problem.targets)


def _held_out_cost(s: Situation) -> object:
    test = s.frame.problem.test
    return test(s.frame.hypothesis.theta)[0] if test else None


def _held_out_wrong(s: Situation) -> object:
    test = s.frame.problem.test
    return test.m - s.frame.right_held_out if test else None


def _line_wrong(s: Situation) -> object:
    problem = s.frame.problem
    binary = s.settings.classifier.two_sided
    return problem.objective.m - least_squares(problem).right if binary else None


# The cheap ones come first, since a goal is judged in this order and stops at its first miss.
MEASURES: dict[str, Measure] = {
    **{name: _of_setting(name) for name in SETTINGS if name != "terms_off"},
    "positive": Measure(
        str, lambda s: _names(s.frame)[1] if s.settings.classifier.two_sided else None
    ),
    "threshold": Measure(Amount, lambda s: s.frame.hypothesis.threshold),
    "terms": Measure(Amount, lambda s: len(s.frame.hypothesis.features.terms)),
    "alpha": Measure(Amount, lambda s: s.frame.run.alpha),
    "rivals": Measure(Amount, lambda s: len(s.frame.rivals)),
    "options": Measure(dict[str, Option | Span], lambda s: s.options),
    "step": Measure(Amount, lambda s: s.frame.step),
    "finished": Measure(bool, lambda s: all(p.outcome for p in (s.frame, *s.frame.rivals))),
    "outcome": Measure(Outcome, lambda s: s.frame.outcome),
    "rises": Measure(Amount, lambda s: s.frame.run.rises),
    "J": Measure(Amount, lambda s: s.frame.cost),
    "wrong": Measure(Amount, lambda s: s.frame.problem.objective.m - s.frame.right),
    "held_out_wrong": Measure(Amount, _held_out_wrong),
    "weights": Measure(list[Amount], lambda s: s.frame.hypothesis.weights.ravel().tolist()),
    "zero_weights": Measure(Amount, lambda s: (s.frame.hypothesis.theta[:, 1:] == 0).sum()),
    "added": Measure(Amount, lambda s: len(s.frame.dataset) - len(s.given)),
    "edited": Measure(bool, lambda s: s.edited),
    "x1": Measure(Amount, _coordinate(0)),
    "x2": Measure(Amount, _coordinate(1)),
    "probability": Measure(Amount, _at_the_probe(_probability)),
    "predicted": Measure(str, _at_the_probe(_predicted)),
    "log_odds": _of_the_log_odds(float),
    "odds": _of_the_log_odds(np.exp),
    "claims": Measure(Amount, _at_the_probe(lambda _, scores: claims(scores)[0])),
    "point_cost": Measure(
        Amount, lambda s: None if s.row is None else _point_costs(s.frame)[s.row]
    ),
    "largest_cost": Measure(Amount, lambda s: _point_costs(s.frame).max()),
    "held_out_J": Measure(Amount, _held_out_cost),
    "accuracy": Measure(Amount, _accuracy),
    "true_positives": _of_quality(lambda tp, fp, fn, tn: tp),
    "false_positives": _of_quality(lambda tp, fp, fn, tn: fp),
    "false_negatives": _of_quality(lambda tp, fp, fn, tn: fn),
    "true_negatives": _of_quality(lambda tp, fp, fn, tn: tn),
    "precision": _of_quality(lambda tp, fp, fn, tn: _share(tp, fp)),
    "recall": _of_quality(lambda tp, fp, fn, tn: _share(tp, fn)),
    "specificity": _of_quality(lambda tp, fp, fn, tn: _share(tn, fp)),
    "f1": _of_quality(lambda tp, fp, fn, tn: _share(2 * tp, fp + fn)),
    "auc": Measure(Amount, _auc),
    "log_likelihood": Measure(Amount, _log_likelihood),
    "likelihood": Measure(Amount, lambda s: np.exp(_log_likelihood(s))),
    "gradient": Measure(
        Amount, lambda s: np.linalg.norm(s.frame.problem.objective(s.frame.hypothesis.theta)[1])
    ),
    "line_wrong": Measure(Amount, _line_wrong),
    "standard_errors": _of_the_optimum(lambda table: table.standard_error),
    "z_values": _of_the_optimum(lambda table: table.z),
    "p_values": _of_the_optimum(lambda table: table.p),
    "odds_ratios": _of_the_optimum(lambda table: table.odds[0]),
}
NEED_A_FIT = frozenset({"standard_errors", "z_values", "p_values", "odds_ratios"})
ABOUT_THE_POINTS = frozenset({"added", "edited"})


def is_met(goal: Mapping[str, object], situation: Situation) -> bool:
    """Whether every measure that the goal names is as it wants."""
    with np.errstate(all="ignore"):
        return all(
            _satisfies(measure.of(situation), goal[name])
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
