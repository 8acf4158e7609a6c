"""Draws a project off the screen, as PNG, SVG or GIF, for the window and for `render` alike."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module

import numpy as np
from PySide6.QtCore import QBuffer, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QImageWriter, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.document.document import Project
from explorer.files.progress import part, watched
from explorer.model.limits import Refusal
from explorer.training.pacing import film
from explorer.training.race import Race
from explorer.training.reporting import training_share, training_text
from explorer.ui.dialogs.task import Task
from explorer.ui.offscreen.svg import mend_svg
from explorer.ui.panels.status import frame_summary
from explorer.ui.plots.cost_curve import CostCurve
from explorer.ui.plots.plot import Plot
from explorer.ui.plots.scene import Scene
from explorer.ui.state.state import State
from explorer.ui.views import OPEN_VIEW, VIEWS, make_view
from explorer.ui.widgets.controls import LiveText
from explorer.ui.widgets.layout import column, refill, row, with_role

SMALLEST, LARGEST, LARGEST_GIF = 200, 8000, 1920
SUBJECTS = {"canvas": "The canvas", "cost": "The cost curve"} | {
    name: entry.title for name, entry in VIEWS.items()
}
# Type keeps its proportion to the picture: each subject is laid out at this height, then scaled.
_LAYOUT_HEIGHTS = {"canvas": 520, "cost": 340}
_VIEW_LAYOUT_HEIGHT = 440
_MOST_GIF_FRAMES = 150
# The shares of a GIF's progress at which its training and its drawing are done.
_TRAINED, _DRAWN = 0.3, 0.9


@dataclass(frozen=True)
class PictureSpec:
    """`subject` is one of SUBJECTS, and `suffix` is .png, .svg or .gif. Sizes are in pixels."""

    subject: str
    suffix: str
    width: int
    height: int

    def __post_init__(self) -> None:
        if self.subject not in SUBJECTS:
            raise Refusal(f"There is no view “{self.subject}”. Choose from {', '.join(SUBJECTS)}.")
        largest = LARGEST_GIF if self.suffix == ".gif" else LARGEST
        if not all(SMALLEST <= side <= largest for side in (self.width, self.height)):
            raise Refusal(f"Each side must be from {SMALLEST} to {largest:,} pixels.")


class OffscreenRenderer:
    """A context that holds a private copy of the project, so the window's playhead is untouched.

    It plays the runs of a `lender`, where there is one, and so takes no step a second time.
    """

    def __init__(
        self, project: Project, spec: PictureSpec, task: Task, lender: Race | None = None
    ) -> None:
        self._spec, self._task, self._filming = spec, task, False
        self.state = State()
        self.state.player.ease_seconds = 0
        self.state.player.race.lender = lender
        self.state.open(project)
        self.state.player.wait()
        self._caption = LiveText("Caption")
        self._footer = row(self._caption, margins=(14, 0, 0, 2))
        self._stage = with_role(self._set_stage(), "paper")
        height = _LAYOUT_HEIGHTS.get(spec.subject, _VIEW_LAYOUT_HEIGHT)
        self._ratio = min(spec.height / height, spec.width / (0.85 * height))
        self._size = QSize(*(math.ceil(side / self._ratio) for side in (spec.width, spec.height)))
        for plot in self._stage.findChildren(Plot):
            plot.prepare_export(self._ratio, spec.suffix == ".svg")
        self._stage.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self._stage.setFixedSize(self._size)
        self._stage.setUpdatesEnabled(False)  # or Qt would paint it for nobody as well

    def __enter__(self) -> "OffscreenRenderer":
        return self

    def __exit__(self, *_: object) -> None:
        self.state.close()
        self._stage.hide()
        self._stage.deleteLater()
        self.state.deleteLater()

    def content(self) -> bytes:
        """The file that was asked for."""
        if self._spec.suffix == ".gif":
            return self._gif()
        buffer = QBuffer()
        if self._spec.suffix == ".png":
            image = self.image()
            self._task.run(lambda _: QImageWriter(buffer, b"png").write(image))
            return bytes(buffer.data().data())
        self._draw(partial(self._svg_into, buffer))
        return mend_svg(bytes(buffer.data().data()))

    def image(self) -> QImage:
        image = QImage(self._spec.width, self._spec.height, QImage.Format.Format_RGB32)
        self._draw(lambda: image)
        return image

    def finish_the_run(self) -> None:
        """The playhead waits meanwhile, so no work goes into the steps on the way."""
        self.state.player.race.hurried = True
        self._settle()
        self.state.playback(self.state.player.skip_to_end)
        self._settle()

    def _draw(self, device: Callable[[], QPaintDevice]) -> None:
        """Paint, and paint again until the background jobs that painting starts have finished."""
        if not self._stage.isVisible():  # hidden, it works out nothing for a passing frame
            self._settle()
            self._stage.show()
        while True:
            self._settle()
            frame, animated = self.state.frame, self._spec.suffix == ".gif"
            # A picture from the middle of a run could pass for its result, so it names its step.
            unfinished = frame and not all(each.outcome for each in frame.positions)
            self._footer.setVisible(animated or bool(unfinished))
            if frame:
                self._caption.setText(frame_summary(frame, playing=True))
            self._task.process_events()
            target = device()
            with QPainter(target) as painter:
                painter.scale(self._ratio, self._ratio)
                self._stage.setUpdatesEnabled(True)
                self._stage.render(painter, QPoint())
                self._stage.setUpdatesEnabled(False)
            if not self.state.clock.busy:
                return

    def _svg_into(self, buffer: QBuffer) -> QSvgGenerator:
        buffer.close()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly | QBuffer.OpenModeFlag.Truncate)
        generator = QSvgGenerator()
        generator.setOutputDevice(buffer)
        generator.setSize(QSize(self._spec.width, self._spec.height))
        generator.setViewBox(QRect(QPoint(), generator.size()))
        generator.setResolution(96)
        generator.setTitle(SUBJECTS[self._spec.subject])
        generator.setDescription("Drawn by Logit Explorer")
        return generator

    def _settle(self) -> None:
        self.state.clock.tick()
        while self.state.clock.busy:
            self._report_training()
            self._task.process_events()
            self.state.clock.tick()
        if failure := self.state.player.race.failure:
            raise Refusal(failure)

    def _report_training(self) -> None:
        race, task = self.state.player.race, self._task
        if race.working:
            going = (run for run in race.runs if not run.outcome)
            slowest = min(going, key=training_share, default=None)
            task.stage = training_text(slowest)
            if slowest and self._spec.suffix == ".gif":
                task.progress(_TRAINED * training_share(slowest))
        elif not self._filming:
            task.stage = "Drawing"

    def _gif(self) -> bytes:
        self._task.run(lambda _: import_module("explorer.files.gif"))  # Pillow is slow to load
        from explorer.files.gif import FRAME_MS, Gif, Pixels

        self.finish_the_run()
        runs = self.state.player.race.runs
        steps = film(runs, FRAME_MS / 1000, _MOST_GIF_FRAMES, self.state.slice) if runs else [0.0]

        def picture(step: float) -> Pixels:
            self.state.playback(self.state.player.seek, step)
            image = self.image()
            pixels = np.frombuffer(image.constBits(), np.uint32)
            return pixels.reshape(image.height(), image.width()).copy()

        task, self._filming = self._task, True
        task.stage = "Choosing the colours"
        task.progress(_TRAINED)
        samples = [picture(steps[k]) for k in (len(steps) // 8, len(steps) // 2, -1)]
        gif = task.run(lambda _: Gif(samples))
        for count, step in enumerate(watched(steps, part(task.progress, _TRAINED, _DRAWN)), 1):
            task.stage = f"Drawing picture {count} of {len(steps)}"
            task.run(partial(lambda pixels, _: gif.add(pixels), picture(step)))
        task.stage = "Compressing"
        return task.run(lambda progress: gif.content(part(progress, _DRAWN, 1)))

    def _set_stage(self) -> QWidget:
        subject, state = self._spec.subject, self.state
        main: QWidget
        unseen: list[QWidget] = []
        if subject == "canvas":
            main = scene = Scene(state)
            if (open_view := state.option(OPEN_VIEW, "")) in VIEWS:
                view = make_view(open_view, state)
                scene.set_overlay(view)
                unseen.append(view)
        elif subject == "cost":
            main = CostCurve(state)
        else:
            main = view = make_view(subject, state)
            view.hide_controls()
        main.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        if self._spec.suffix == ".gif" and subject != "cost":
            both = row()
            refill(both, {main: 3, CostCurve(state): 2})
            both.setSizePolicy(main.sizePolicy())
            main = both
        stage = column(main, self._footer, *unseen, margins=(4, 8, 4, 4))
        for widget in unseen:
            widget.hide()
        return stage
