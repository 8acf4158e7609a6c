"""A slice as view options, which name predictors and levels so that people can write them."""

import math
from collections.abc import Mapping
from functools import lru_cache

from explorer.document.dataset import Dataset
from explorer.document.document import Option
from explorer.geometry.slice import Slice
from explorer.model.limits import Refusal
from explorer.model.notation import value_named, value_text
from explorer.model.numerals import short

ACROSS, UP, HOLD = "slice.across", "slice.up", "slice.hold."
_MOST_LISTED = 10


def is_slice_option(name: str) -> bool:
    return name in (ACROSS, UP) or name.startswith(HOLD)


def options_of(shown: Slice) -> dict[str, Option]:
    """None are needed while nothing is held and the axes are in their own order."""
    if not shown.held and (shown.axes != (1, 0) or shown.has_categories):
        return {}
    names = [shown.predictors[i].name for i in shown.axes]
    options: dict[str, Option] = {ACROSS: names[0], UP: "".join(names[1:])}
    for i, value in shown.held:
        each = shown.predictors[i]
        options[HOLD + each.name] = each.levels[int(value)] if each.levels else value
    return options


def slice_of(options: Mapping[str, Option], data: Dataset) -> Slice:
    """An option that does not suit the data is passed over. `UP` is empty for one axis."""
    axes: list[int] = []
    for option in (ACROSS, UP)[: 1 if options.get(UP) == "" else data.dimensions]:
        free = [i for i in range(data.dimensions) if i not in axes]
        named = [i for i in free if data.axis_names[i] == options.get(option)]
        unnamed = [i for i in free if data.axis_names[i] != options.get(UP)]
        axes.append((named or unnamed or free)[0])
    shown = Slice.through(data.points, tuple(axes), data.predictors)
    values = {
        i: value_named(each, str(options[HOLD + each.name]))
        for i, each in enumerate(data.predictors)
        if HOLD + each.name in options
    }
    return shown.holding({i: value for i, value in values.items() if not math.isnan(value)})


def slice_after(shown: Slice, old: Dataset, new: Dataset) -> Slice:
    """For other columns of the same table. Axes that the user chose stay while their columns do."""
    before, after = (data.inputs.names if data.inputs else data.axis_names for data in (old, new))
    options = {name: value for name, value in options_of(shown).items() if name.startswith(HOLD)}
    columns = [before[i] for i in shown.axes]
    chosen = shown.axes != (0, 1)[: old.dimensions] and set(columns) <= set(after)
    if (chosen or before[:2] == after[:2]) and (new.dimensions > 2 or new.coding.has_categories):
        # A logarithm gives the same column another name.
        names = [new.axis_names[after.index(each)] if each in after else each for each in columns]
        options |= {ACROSS: names[0], UP: "".join(names[1:])}
    return slice_of(options, new)


@lru_cache(maxsize=1)  # each picture of a film asks, and medians are slow
def held_phrases(shown: Slice, data: Dataset) -> list[str]:
    """Where the others are held, in words. Of many, only those that were moved are listed."""
    listed, rest = shown.held, []
    if len(listed) > _MOST_LISTED:
        usual = Slice.through(data.points, shown.axes, data.predictors).held
        listed = tuple(pair for pair in listed if pair not in usual)
        if count := len(usual) - len(listed):
            rest = [
                f"{count} {'more' if listed else 'predictors'} at the median or commonest level"
            ]
    phrases = [
        f"{short(each.name, 30)} = {short(value_text(each, value), 30)}"
        for i, value in listed
        for each in [shown.predictors[i]]
    ] + rest
    return [f"held: {first}" for first in phrases[:1]] + phrases[1:]


def check_options(options: Mapping[str, str], saved: Mapping[str, Option], data: Dataset) -> None:
    """Refuse what `slice_of` would pass over, of options that are to join the saved ones."""
    axes = [data.axis_names[i] for i in slice_of({**saved, **options}, data).axes]
    predictors = dict(zip(data.axis_names, data.predictors, strict=True))
    for option, text in options.items():
        name = text if option in (ACROSS, UP) else option.removeprefix(HOLD)
        if name not in predictors and (option, name) != (UP, ""):
            listed = ", ".join(predictors)
            raise Refusal(f"{option}: there is no predictor “{name}”. Choose from {listed}.")
        if option.startswith(HOLD) and math.isnan(value_named(each := predictors[name], text)):
            wanted = "a date, such as 2024-12-31" if each.date else "a number"
            wanted = f"one of {', '.join(each.levels)}" if each.levels else wanted
            raise Refusal(f"{option} must be {wanted}, not “{text}”.")
        if option.startswith(HOLD) and name in axes:
            raise Refusal(f"{option}: “{name}” is on an axis, so it cannot be held.")
    if ACROSS in options and options[ACROSS] == options.get(UP):
        raise Refusal(f"{ACROSS} and {UP} must name different predictors.")
