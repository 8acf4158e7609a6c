"""From the set-up keys of a step to the project that the explorer opens."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_type_hints

import numpy as np

from explorer.document.document import Document, Moment, Project, View
from explorer.files.lesson.schema import (
    Playback,
    Setup,
    Snapshot,
    Table,
    Vocabulary,
    checked_table,
    known,
)
from explorer.files.wording import quoted, under
from explorer.model.arrays import Floats
from explorer.model.limits import MAX_TERMS, Refusal
from explorer.model.settings import SETTINGS, Settings
from explorer.model.terms import Term, term_name, term_of

# Where `Settings` has an index, a pair of powers or None, a teacher writes a word.
_AUTO = "auto"
_SETTINGS = {
    name: kind | Literal["auto"] if SETTINGS[name].default is None else kind
    for name, kind in get_type_hints(Settings).items()
    if name in SETTINGS
} | {"positive": str, "terms_off": list[str]}


@dataclass(frozen=True, eq=False)
class StepState:
    """`hiding` says, in order, which controls or groups are hidden (True) or shown again."""

    project: Project
    run: Playback | None
    view: str | None
    tool: str | None
    probe: Floats | None
    hiding: tuple[tuple[str, bool], ...]
    large: str
    fill: bool
    side: str
    selected: list[int]


def check_names(setup: Setup, data: Mapping[str, Project], words: Vocabulary) -> None:
    """Whatever can be judged in one table alone, so that a message names the right one."""
    for key, names, choices in (
        ("data", [setup.data], data),
        ("view", [setup.view or None], words.views),
        ("tool", [setup.tool], words.tools),
        ("hide", setup.hide or [], words.controls),
        ("show", setup.show or [], words.controls),
    ):
        with under(key):
            for name in names:
                if name is not None:
                    known(name, choices)
    with under("options"):
        checked_table(setup.options or {}, words.options)
    with under("settings"):
        checked_table(setup.settings or {}, _SETTINGS)


def state_of(layers: Sequence[Setup], data: Mapping[str, Project], saved: Snapshot) -> StepState:
    """Each layer overrides those before it; `settings` and `options` do so key by key."""
    setup = _merged(layers)
    base = data[setup.data or next(iter(data))]
    dataset = base.document.dataset
    with under("settings"):
        settings = _configured(base.document.settings, setup.settings or {}, dataset.class_names)
    rivals = base.document.rivals
    if setup.rivals is not None:
        with under("rivals"):
            rivals = tuple(_configured(settings, r, dataset.class_names) for r in setup.rivals)
    document = Document(dataset, settings, rivals)
    moment = base.moment if document.trains_like(base.document) else Moment()
    if saved.theta is not None:
        moment = Moment(_saved_theta(document, saved.theta))
    if setup.weights is not None:
        with under("weights"):
            moment = Moment(_starting_theta(document, setup.weights) if setup.weights else None)
    if setup.playhead is not None:
        moment = Moment(moment.start, setup.playhead)

    if setup.probe and len(setup.probe) != dataset.dimensions:
        raise Refusal(f"probe: it needs one number for each axis, so {dataset.dimensions}.")
    bounds = setup.bounds or base.view.bounds
    if bounds and not (bounds[0] < bounds[1] and bounds[2] < bounds[3]):
        raise Refusal("bounds: they are [left, right, bottom, top], and each pair must rise.")
    options = base.view.options | saved.options | (setup.options or {})
    return StepState(
        Project(document, moment, View(bounds, options)),
        setup.run or ("paused" if setup.weights or setup.playhead == 0 else None),
        setup.view,
        setup.tool,
        np.array(setup.probe) if setup.probe else None,
        tuple(_hiding(layers)),
        setup.large or "canvas",
        bool(setup.fill),
        setup.side or "usual",
        sorted(set(saved.selected)),
    )


def settings_table(settings: Settings, base: Settings, classes: list[str]) -> Table:
    """How a lesson says that `base` becomes `settings`: the reverse of `_configured`."""
    table: Table = {}
    for name in SETTINGS:
        if (value := getattr(settings, name)) == getattr(base, name):
            continue
        if value is None:
            table[name] = _AUTO
        elif name == "positive":
            table[name] = classes[value]
        else:
            table[name] = list(map(term_name, value)) if name == "terms_off" else value
    return table


def _hiding(layers: Sequence[Setup]) -> Iterator[tuple[str, bool]]:
    for layer in layers:
        yield from ((name, True) for name in layer.hide or ())
        yield from ((name, False) for name in layer.show or ())


def _merged(layers: Sequence[Setup]) -> Setup:
    keys: Table = {}
    for layer in layers:
        for key in Setup.__struct_fields__:
            if (value := getattr(layer, key)) is not None:
                keys[key] = keys.get(key, {}) | value if isinstance(value, dict) else value
    return Setup(**keys)


def _configured(settings: Settings, table: Table, classes: list[str]) -> Settings:
    """The settings with a lesson's changes, made one at a time so that a refusal names its key."""
    changes = checked_table(table, _SETTINGS)
    for key, value in changes.items():
        named = key == "positive" and value in classes
        if value == _AUTO and SETTINGS[key].default is None and not named:
            changes[key] = None
    if changes.get("positive") is not None:
        with under("positive"):
            changes["positive"] = classes.index(known(changes["positive"], classes))
    if "terms_off" in changes:
        with under("terms_off"):
            off = set(map(_term, changes["terms_off"]))
        changes["terms_off"] = tuple(sorted(off))
    for key, value in changes.items():
        with under(key):
            settings = replace(settings, **{key: value})
    return settings


def _term(name: str) -> Term:
    powers = [0] * MAX_TERMS
    for variable, power in re.findall(r"x([1-9]\d{0,2})(?:\^(\d{1,2}))?", name):
        powers[min(int(variable), MAX_TERMS) - 1] = int(power or 1)
    if term_name(term := term_of(powers)) != name:
        raise Refusal(f"there is no {quoted(name)}. A term is written as x1, x2^3 or x1^2*x2.")
    return term


def _saved_theta(document: Document, rows: list[list[float]]) -> Floats | None:
    """None if the step's model has been given another shape since."""
    return np.array(rows) if document.accepts_theta(rows) and np.isfinite(rows).all() else None


def _starting_theta(document: Document, weights: list[float | list[float]]) -> Floats:
    """The θ that the optimiser works with, from weights in the data's units."""
    problem = document.problem()
    height, width = problem.objective.shape
    flat = not any(isinstance(row, list) for row in weights)
    rows = [weights] if flat else weights
    if [len(row) if isinstance(row, list) else 0 for row in rows] != [width] * height:
        terms = ", ".join(map(term_name, problem.features.terms))
        lists = f"{height} lists, one for each class, of " if height > 1 else ""
        raise Refusal(f"this model needs {lists}{width} numbers, for the terms {terms}.")
    return problem.features.from_data_units(np.array(rows, dtype=np.float64))
