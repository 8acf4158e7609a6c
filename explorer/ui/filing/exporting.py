"""The commands that take something away: pictures, a script, tables and the equation.

Each imports its writer when it is first used, so that a quick one waits for no other.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication

from explorer.files.project import encode_without_table
from explorer.model.limits import Refusal
from explorer.model.notation import equation_text
from explorer.model.run import Run
from explorer.training.frame import Frame
from explorer.ui.dialogs.messages import refusals_shown
from explorer.ui.dialogs.picture import CLIPBOARD, KINDS, PictureDialog
from explorer.ui.dialogs.task import Progress, Task
from explorer.ui.filing.filing import POINTS, PROJECTS, TABLE, Filing
from explorer.ui.offscreen.renderer import LARGEST, OffscreenRenderer, PictureSpec
from explorer.ui.widgets.faults import faults_raised

_DIGITS = 7


def picture(filing: Filing, subject: str, size: QSize) -> None:
    """That subject is offered first, at twice that size."""
    dialog = PictureDialog(filing.window, subject, size * 2)
    if not dialog.confirmed():
        return
    spec, kind = dialog.spec(), dialog.kind.value()
    if kind == CLIPBOARD:
        _copy(filing, spec)
    elif path := filing.choose_target("Export", [f"{KINDS[kind]} (*{kind})"]):
        write_picture(filing, spec, path)


def write_picture(filing: Filing, spec: PictureSpec, path: Path) -> None:
    with refusals_shown(filing.window):
        with _drawing(filing, spec, f"Exporting {path.name}…") as renderer:
            content = renderer.content()
        filing.export(path, lambda _: content)


def copy_picture(filing: Filing, canvas: QSize) -> None:
    sides = (min(2 * side, LARGEST) for side in (canvas.width(), canvas.height()))
    _copy(filing, PictureSpec("canvas", ".png", *sides))


def copy_equation(filing: Filing, latex: bool = False) -> None:
    from explorer.files.latex import equation_latex

    if frame := filing.state.frame:
        parts = frame.hypothesis, frame.dataset.class_names, _DIGITS
        text = equation_latex(*parts, frame.dataset.coding) if latex else equation_text(*parts)
        QApplication.clipboard().setText(text)
        filing.state.noticed.emit("The equation is on the clipboard.")


def points(filing: Filing) -> None:
    if path := filing.choose_target("Export the points", [POINTS], "-points"):
        filing.export_points(path)


def project_without_table(filing: Filing) -> None:
    if path := filing.choose_target("Export the project without its table", [PROJECTS], "-shared"):
        project = filing.state.project()
        filing.export(path, lambda _: encode_without_table(project))


def script(filing: Filing) -> None:
    from explorer.files.script import python_script

    def content(frame: Frame, progress: Progress) -> bytes:
        _wait_for_the_run(frame, progress)
        if not isinstance(frame.run, Run):
            raise Refusal("No optimiser made these steps, so a script cannot repeat them.")
        threshold = frame.hypothesis.threshold
        return python_script(frame.dataset, frame.run, frame.step, threshold, progress).encode()

    _export(filing, "fit", "Python script (*.py)", content)


def weights(filing: Filing) -> None:
    from explorer.files.results import weights_csv

    _export(filing, "weights", TABLE, lambda frame, _: weights_csv(frame.dataset, frame.hypothesis))


def history(filing: Filing) -> None:
    from explorer.files.results import history_csv

    def content(frame: Frame, progress: Progress) -> bytes:
        _wait_for_the_run(frame, progress)
        return history_csv(frame.dataset, frame.run, progress)

    _export(filing, "history", TABLE, content)


def predictions(filing: Filing) -> None:
    from explorer.files.results import predictions_csv

    _export(
        filing,
        "predictions",
        TABLE,
        lambda frame, go: predictions_csv(frame.dataset, frame.run, frame.hypothesis, go),
    )


def _export(
    filing: Filing, what: str, kind: str, content: Callable[[Frame, Progress], bytes]
) -> None:
    """Write something about the frame that was on show when the command was given."""
    frame = filing.state.frame
    if frame and (path := filing.choose_target(f"Export the {what}", [kind], f"-{what}")):
        filing.export(path, lambda progress: content(frame, progress))


def _wait_for_the_run(frame: Frame, progress: Progress) -> None:
    """After an undo or on opening, a saved θ is on show before its run has been computed again."""
    while frame.run.steps < frame.step and frame.run.outcome is None:
        progress(frame.run.steps / frame.step)
        time.sleep(0.01)


@contextmanager
def _drawing(filing: Filing, spec: PictureSpec, title: str) -> Iterator[OffscreenRenderer]:
    state, player = filing.state, filing.state.player
    lender = player.race if player.settled else None
    with (
        Task(filing.window, title) as task,
        faults_raised(),
        OffscreenRenderer(state.project(), spec, task, lender) as renderer,
    ):
        renderer.state.pointer.probe = state.pointer.probe
        if spec.subject != "canvas":
            renderer.state.pointer.selection = state.pointer.selection
        if spec.suffix != ".gif":
            renderer.state.player.earlier.extend(player.earlier)
        try:
            yield renderer
        finally:
            state.clock.start()  # the window's run may have gone further


def _copy(filing: Filing, spec: PictureSpec) -> None:
    with refusals_shown(filing.window):
        with _drawing(filing, spec, "Copying the picture…") as renderer:
            image = renderer.image()
        QApplication.clipboard().setImage(image)
        filing.state.noticed.emit("The picture is on the clipboard.")
