"""`logit-explorer render`: draw a fit with no display."""

import argparse
import json
import os
import re
import sys
from dataclasses import replace
from pathlib import Path

from explorer.cli import DIVERGED, options
from explorer.cli.system import check_system
from explorer.document.document import Project
from explorer.files.atomic import write_atomically
from explorer.geometry.slice_options import ACROSS, UP, check_options, is_slice_option
from explorer.model.limits import Refusal
from explorer.model.notation import ending, skipped_text

_SIZES = {".png": "1600x1200", ".svg": "800x600", ".gif": "1280x720"}


def main(words: list[str]) -> int:
    arguments = _parser().parse_args(words)
    options.check_output(arguments.file, arguments.output, list(_SIZES))
    suffix = arguments.output.suffix.lower()
    width, height = _size(arguments.size or _SIZES[suffix])
    project, imported = options.load(arguments, "guess" if suffix == ".gif" else "zero")
    if imported and len(imported.skipped):
        print(skipped_text(imported.skipped), file=sys.stderr)

    if sys.platform == "linux":  # elsewhere the offscreen platform has no fonts, and none is needed
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    check_system()  # before Qt is imported
    from explorer.ui.dialogs.task import Task
    from explorer.ui.offscreen.renderer import OffscreenRenderer, PictureSpec
    from explorer.ui.style import theme
    from explorer.ui.style.styling import apply_theme
    from explorer.ui.window.application import make_application

    spec = PictureSpec(arguments.view, suffix, width, height)
    project = _with_options(project, arguments.option)
    make_application()
    look = theme.DARK if arguments.dark else theme.LIGHT
    apply_theme(look.for_a_room() if arguments.presenter else look)
    with Task(None, "") as task, OffscreenRenderer(project, spec, task) as renderer:
        if not project.moment.step and project.moment.start is None:
            renderer.finish_the_run()
        write_atomically(arguments.output, renderer.content())
        frame = renderer.state.frame
    if frame and frame.outcome == "diverged":
        print(f"{ending(frame.outcome, frame.step)}. Try a smaller α.", file=sys.stderr)
        return DIVERGED
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = options.parser_for(
        "render", "Draw a fit. It needs no display. A GIF of a table starts from a guess.", "gd"
    )
    picture = parser.add_argument_group("picture")
    picture.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help=".png, .svg or .gif"
    )
    defaults = ", ".join(f"{size} for {suffix}" for suffix, size in _SIZES.items())
    picture.add_argument("--size", metavar="WxH", help=f"in pixels (default: {defaults})")
    picture.add_argument("--view", default="canvas", help="canvas, cost, or a detail view's name")
    picture.add_argument(
        "--option",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="one of a view's options, as in surface.picture=lift, slice.across=COL, "
        "slice.up=COL or slice.hold.COL=VALUE; repeatable",
    )
    picture.add_argument("--dark", action="store_true", help="use the dark theme")
    picture.add_argument("--presenter", action="store_true", help="large type and thick lines")
    return parser


def _with_options(project: Project, words: list[str]) -> Project:
    """The options are those of a lesson, and the slice's."""
    from explorer.files.lesson.schema import checked_table
    from explorer.ui.lessons.vocabulary import VOCABULARY

    chosen, sliced = {}, {}
    for name, _, text in (word.partition("=") for word in words):
        if is_slice_option(name):
            sliced[name] = text
            continue
        try:
            chosen[name] = json.loads(text)
        except ValueError:
            chosen[name] = text
    check_options(sliced, project.view.options, project.document.dataset)
    view = project.view
    options = view.options | checked_table(chosen, VOCABULARY.options) | sliced
    bounds = None if sliced.keys() & {ACROSS, UP} else view.bounds
    return replace(project, view=replace(view, bounds=bounds, options=options))


def _size(text: str) -> tuple[int, int]:
    size = re.fullmatch(r"(\d{1,9})[x×X](\d{1,9})", text)
    if size is None:
        raise Refusal(f"--size needs a width and a height, as in 1280x720, not “{text}”.")
    return int(size[1]), int(size[2])
