"""`logit-explorer render`: draw a fit with no display."""

import argparse
import os
import re
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.cli import DIVERGED, options
from explorer.cli.system import check_system
from explorer.cli.table_options import given
from explorer.cli.terminal import status_line
from explorer.document.document import Project
from explorer.document.edits import configure
from explorer.files.atomic import write_atomically
from explorer.files.project import is_project
from explorer.model.limits import Refusal
from explorer.model.notation import ending

if TYPE_CHECKING:
    from explorer.training.frame import Frame
    from explorer.ui.offscreen.renderer import PictureSpec

_ABOUT_THE_PATH = ("optimizer", "alpha", "steps", "batch", "start")
_SIZES = {".png": "1600x1200", ".svg": "800x600", ".gif": "1280x720"}


def main(words: list[str]) -> int:
    arguments = _parser().parse_args(words)
    options.check_output(arguments.file, arguments.output, list(_SIZES))
    suffix = arguments.output.suffix.lower()
    width, height = _size(arguments.size or _SIZES[suffix])
    project, imported = options.load(arguments, "guess" if suffix == ".gif" else "zero")
    for remark in options.remarks(imported):
        print(remark, file=sys.stderr)

    if sys.platform == "linux":  # elsewhere the offscreen platform has no fonts, and none is needed
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    check_system()  # before Qt is imported
    from explorer.ui.offscreen.renderer import PictureSpec
    from explorer.ui.offscreen.view_options import shows_the_path, with_options
    from explorer.ui.style import theme
    from explorer.ui.style.styling import apply_theme
    from explorer.ui.window.application import make_application

    spec = PictureSpec(arguments.view, suffix, width, height)
    project = with_options(project, arguments.option)
    free = not is_project(arguments.file) and not given(arguments, _ABOUT_THE_PATH)
    if free and suffix != ".gif" and not shows_the_path(spec.subject, project.view.options):
        project = _the_fast_way(project)
    make_application()
    look = theme.DARK if arguments.dark else theme.LIGHT
    apply_theme(look.for_a_room() if arguments.presenter else look)
    try:
        content, frame = _draw(project, spec)
    except (Refusal, MemoryError):
        raise
    except Exception as error:
        raise Refusal(f"The picture could not be drawn, and is not written: {error!r}") from error
    write_atomically(arguments.output, content)
    if frame and frame.outcome == "diverged":
        print(f"{ending(frame.outcome, frame.step)}. Try a smaller α.", file=sys.stderr)
        return DIVERGED
    return 0


def _the_fast_way(project: Project) -> Project:
    """Newton's method, whose own few steps are left out of the picture."""
    from explorer.ui.plots.switches import TRAIL

    view = replace(project.view, options=project.view.options | {TRAIL.option: False})
    return Project(configure(project.document, optimizer="newton"), view=view)


def _draw(project: Project, spec: "PictureSpec") -> tuple[bytes, "Frame | None"]:
    from explorer.ui.dialogs.task import Task
    from explorer.ui.offscreen.renderer import OffscreenRenderer
    from explorer.ui.widgets.faults import faults_raised

    with (
        Task(None, "") as task,
        status_line(lambda: task.stage),
        faults_raised(),
        OffscreenRenderer(project, spec, task) as renderer,
    ):
        renderer.state.noticed.connect(lambda text: print(text, file=sys.stderr))
        if not project.moment.step and project.moment.start is None:
            renderer.finish_the_run()
        return renderer.content(), renderer.state.frame


def _parser() -> argparse.ArgumentParser:
    parser = options.parser_for(
        "render",
        "Draw a fit. It needs no display. A GIF of a table starts from a guess. A still picture "
        "of a table is fitted by Newton's method, unless it shows the path of training or you "
        f"give one of --{', --'.join(_ABOUT_THE_PATH)}.",
        "gd",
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


def _size(text: str) -> tuple[int, int]:
    size = re.fullmatch(r"(\d{1,9})[x×X](\d{1,9})", text)
    if size is None:
        raise Refusal(f"--size needs a width and a height, as in 1280x720, not “{text}”.")
    return int(size[1]), int(size[2])
