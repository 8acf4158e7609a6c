"""The commands that take something away: pictures, a script, tables and the equation.

Each imports what it needs when it is first used, which keeps the window's start short.
"""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from explorer.model.notation import equation_text
from explorer.training.frame import Frame
from explorer.ui.dialogs.messages import refusals_shown
from explorer.ui.dialogs.picture import CLIPBOARD, KINDS, PictureDialog
from explorer.ui.dialogs.task import Progress, Task
from explorer.ui.filing import POINTS
from explorer.ui.studio import LARGEST, Order, Studio

if TYPE_CHECKING:
    from explorer.ui.window import Window

_TABLE = "CSV table (*.csv)"
_DIGITS = 7


def picture(window: "Window", animated: bool = False) -> None:
    dialog = PictureDialog(window, ".gif" if animated else ".png", window.canvas.size() * 2)
    if not dialog.confirmed():
        return
    order, kind = dialog.order(), dialog.kind.value()
    if kind == CLIPBOARD:
        _copy(window, order)
    elif path := window.filing.choose_target("Export", [f"{KINDS[kind]} (*{kind})"]):
        write_picture(window, order, path)


def write_picture(window: "Window", order: Order, path: Path) -> None:
    with refusals_shown(window):
        with Task(window, f"Drawing {path.name}…") as task, _studio(window, order, task) as studio:
            content = studio.content()
        window.filing.export(path, lambda _: content)


def copy_picture(window: "Window") -> None:
    sides = (min(2 * side, LARGEST) for side in (window.canvas.width(), window.canvas.height()))
    _copy(window, Order("canvas", ".png", *sides))


def copy_text(window: "Window") -> None:
    if frame := window.state.frame:
        _copy_equation(window, equation_text(frame.hypothesis, frame.dataset.class_names, _DIGITS))


def copy_latex(window: "Window") -> None:
    from explorer.files.latex import equation_latex

    if frame := window.state.frame:
        _copy_equation(window, equation_latex(frame.hypothesis, frame.dataset.class_names, _DIGITS))


def points(window: "Window") -> None:
    if path := window.filing.choose_target("Export the points", [POINTS], "-points"):
        window.filing.export_points(path)


def script(window: "Window") -> None:
    from explorer.files.script import python_script

    def content(frame: Frame, progress: Progress) -> bytes:
        _wait_for_the_run(frame, progress)
        threshold = frame.hypothesis.threshold
        return python_script(frame.dataset, frame.run, frame.step, threshold, progress).encode()

    _export(window, "fit", "Python script (*.py)", content)


def weights(window: "Window") -> None:
    from explorer.files.results import weights_csv

    _export(
        window, "weights", _TABLE, lambda frame, _: weights_csv(frame.dataset, frame.hypothesis)
    )


def history(window: "Window") -> None:
    from explorer.files.results import history_csv

    def content(frame: Frame, progress: Progress) -> bytes:
        _wait_for_the_run(frame, progress)
        return history_csv(frame.dataset, frame.run, progress)

    _export(window, "history", _TABLE, content)


def predictions(window: "Window") -> None:
    from explorer.files.results import predictions_csv

    _export(
        window,
        "predictions",
        _TABLE,
        lambda frame, go: predictions_csv(frame.dataset, frame.run, frame.hypothesis, go),
    )


def _export(
    window: "Window", what: str, kind: str, content: Callable[[Frame, Progress], bytes]
) -> None:
    """Write something about the frame that was on show when the command was given."""
    frame = window.state.frame
    if frame and (path := window.filing.choose_target(f"Export the {what}", [kind], f"-{what}")):
        window.filing.export(path, lambda progress: content(frame, progress))


def _wait_for_the_run(frame: Frame, progress: Progress) -> None:
    """After an undo or on opening, a saved θ is on show before its run has been computed again."""
    while frame.run.steps < frame.step and frame.run.outcome is None:
        progress(frame.run.steps / frame.step)
        time.sleep(0.01)


def _studio(window: "Window", order: Order, task: Task) -> Studio:
    player = window.state.player
    recorded = player.race.runs if player.settled and player.race.finished else []
    studio = Studio(window.state.project(), order, task, recorded)
    studio.state.pointer.probe = window.state.pointer.probe
    if order.subject != "canvas":
        studio.state.pointer.selection = window.state.pointer.selection
    if order.suffix != ".gif":
        studio.state.player.earlier.extend(player.earlier)
    return studio


def _copy(window: "Window", order: Order) -> None:
    with (
        refusals_shown(window),
        Task(window, "Drawing…") as task,
        _studio(window, order, task) as studio,
    ):
        QApplication.clipboard().setImage(studio.image())
        window.state.noticed.emit("The picture is on the clipboard.")


def _copy_equation(window: "Window", text: str) -> None:
    QApplication.clipboard().setText(text)
    window.state.noticed.emit("The equation is on the clipboard.")
