"""The view options of `render`: those that it is given, and those that a project brings."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

from explorer.document.document import Option, Project
from explorer.files.lesson.schema import checked_table
from explorer.files.wording import under
from explorer.geometry.slice_options import ACROSS, UP, check_options, is_slice_option
from explorer.ui.lessons.vocabulary import VOCABULARY
from explorer.ui.plots.switches import TRAIL
from explorer.ui.views import OPEN_VIEW, VIEWS
from explorer.ui.views.arithmetic import PART
from explorer.ui.views.race import RUNNERS
from explorer.ui.views.surface import PICTURE

# The window saves these beside the options that a lesson can set.
_SAVED: dict[str, Any] = {
    OPEN_VIEW: Literal["", *VIEWS],
    RUNNERS: str,
    **dict.fromkeys(("landscape.zoom", "landscape.x", "landscape.y"), float),
}
_VIEWS_OF_THE_PATH = {"cost", "weights", "landscape", "race", "log-loss", "check"}
_OPTIONS_OF_THE_PATH: dict[str, tuple[str, Option]] = {
    "canvas": (TRAIL.option, True),
    "surface": (PICTURE, "bowl"),
    "arithmetic": (PART, "step"),
}


def shows_the_path(subject: str, options: Mapping[str, Option]) -> bool:
    """Whether its picture is of the way to the fit, and not only of the fit."""
    if subject in _OPTIONS_OF_THE_PATH:
        return _OPTIONS_OF_THE_PATH[subject] in options.items()
    return subject in _VIEWS_OF_THE_PATH


def with_options(project: Project, words: list[str]) -> Project:
    """Each word is NAME=VALUE: one of a lesson's options, or of the slice's."""
    chosen, sliced = {}, {}
    for name, _, text in (word.partition("=") for word in words):
        if is_slice_option(name):
            sliced[name] = text
            continue
        try:
            chosen[name] = json.loads(text, parse_constant=str)
        except ValueError:
            chosen[name] = text
    view = project.view
    check_options(sliced, view.options, project.document.dataset)
    given = checked_table(chosen, VOCABULARY.options) | sliced
    with under("The project's view is damaged"):
        options = _saved_options(project, given) | given
    bounds = None if sliced.keys() & {ACROSS, UP} else view.bounds
    return replace(project, view=replace(view, bounds=bounds, options=options))


def _saved_options(project: Project, replaced: Mapping[str, Option]) -> dict[str, Option]:
    """The window passes over a damaged one, but there the user sees what is chosen instead."""
    saved, data = project.view.options, project.document.dataset
    kept = {name: value for name, value in saved.items() if name not in replaced}
    sliced = {name: str(value) for name, value in kept.items() if is_slice_option(name)}
    if len(set(data.axis_names)) == data.dimensions:  # or a name may stand for either of two
        check_options(sliced, saved, data)
    others = {name: value for name, value in kept.items() if name not in sliced}
    return kept | checked_table(others, {**VOCABULARY.options, **_SAVED})
