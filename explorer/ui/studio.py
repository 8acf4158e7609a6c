"""Draws a project off the screen, as PNG, SVG or GIF, for the window and for `render` alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from types import TracebackType

from PySide6.QtCore import QBuffer, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from explorer.document.document import Project
from explorer.model.limits import Refusal
from explorer.model.run import Run
from explorer.training.playhead import timeline_step
from explorer.ui.controls import LiveText, column, row, with_role
from explorer.ui.dialogs.task import Task
from explorer.ui.panels.status import frame_summary
from explorer.ui.plots.cost_curve import CostCurve
from explorer.ui.plots.plot import Plot
from explorer.ui.plots.scene import Scene
from explorer.ui.state import State
from explorer.ui.views import OPEN_VIEW, VIEWS, make_view

SMALLEST, LARGEST, LARGEST_GIF = 200, 8000, 1920
SUBJECTS = {"canvas": "The canvas", "cost": "The cost curve"} | {
    name: entry.title for name, entry in VIEWS.items()
}
# Type keeps its proportion to the picture: each subject is laid out at this height, then scaled.
_LAYOUT_HEIGHTS = {"canvas": 520, "cost": 340}
_VIEW_LAYOUT_HEIGHT = 440
_GIF_FRAMES, _GIF_FRAME_MS, _GIF_LONGEST_FRAME_MS, _GIF_HOLD_MS = 70, 80, 600, 2000


@dataclass(frozen=True)
class Order:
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


class Studio:
    """A context that holds a private copy of the project, so the window's own run is untouched."""

    def __init__(
        self, project: Project, order: Order, task: Task, recorded: Sequence[Run] = ()
    ) -> None:
        self._order, self._task = order, task
        self.state = State()
        self.state.player.race.recorded = recorded
        self.state.open(project)
        self.state.player.playhead.playing = False
        self._caption = LiveText("Caption")
        self._stage = with_role(self._set_stage(), "paper")
        height = _LAYOUT_HEIGHTS.get(order.subject, _VIEW_LAYOUT_HEIGHT)
        self._ratio = min(order.height / height, order.width / (0.85 * height))
        self._size = QSize(*(math.ceil(side / self._ratio) for side in (order.width, order.height)))
        for plot in self._stage.findChildren(Plot):
            plot.prepare_export(self._ratio, order.suffix == ".svg")
        self._stage.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self._stage.setFixedSize(self._size)
        self._stage.show()

    def __enter__(self) -> "Studio":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self.state.close()
        self._stage.hide()
        self._stage.deleteLater()
        self.state.deleteLater()

    def content(self) -> bytes:
        """The file that was ordered."""
        if self._order.suffix == ".gif":
            return self._gif()
        image, buffer = self.image(), QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if self._order.suffix == ".png":
            self._task.run(lambda _: image.save(buffer, "PNG"))  # type: ignore[call-overload]
        else:
            generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # which can clip
            generator.setOutputDevice(buffer)
            generator.setSize(QSize(self._order.width, self._order.height))
            generator.setViewBox(QRect(QPoint(), self._size))
            generator.setResolution(96)
            generator.setTitle(SUBJECTS[self._order.subject])
            generator.setDescription("Drawn by Logit Explorer")
            with QPainter(generator) as painter:
                self._stage.render(painter, QPoint())
        return bytes(buffer.data().data())

    def image(self) -> QImage:
        """The picture, once every background job that it starts has finished."""
        image = QImage(self._order.width, self._order.height, QImage.Format.Format_RGB32)
        while True:
            self._settle()
            if frame := self.state.frame:
                self._caption.setText(frame_summary(frame, playing=True))
            with QPainter(image) as painter:
                painter.scale(self._ratio, self._ratio)
                self._stage.render(painter, QPoint())
            if not self.state.clock.busy:
                return image

    def finish_the_run(self) -> None:
        self._settle()
        self.state.playback(self.state.player.skip_to_end)
        self._settle()

    def _settle(self) -> None:
        self.state.clock.tick()
        while self.state.clock.busy:
            self._task.breathe()
            self.state.clock.tick()
        if failure := self.state.player.race.failure:
            raise Refusal(failure)

    def _gif(self) -> bytes:
        from PIL import Image

        self.finish_the_run()
        race = self.state.player.race
        shares = (k / (_GIF_FRAMES - 1) for k in range(_GIF_FRAMES))
        steps = sorted({race.kept_step(timeline_step(share, race.available)) for share in shares})

        def picture(step: int) -> Image.Image:
            self.state.playback(self.state.player.seek, step)
            image = self.image()
            return Image.frombytes("RGB", image.size().toTuple(), image.constBits(), "raw", "BGRX")

        # One palette for all the frames, or colours would shimmer from one to the next.
        width, height = self._order.width, self._order.height
        samples = Image.new("RGB", (width, 3 * height))
        for k, step in enumerate((steps[len(steps) // 8], steps[len(steps) // 2], steps[-1])):
            samples.paste(picture(step), (0, k * height))
        palette = self._task.run(
            lambda _: samples.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
        )
        frames: list[Image.Image] = []
        for step in steps:
            self._task.progress(len(frames) / len(steps))
            frames.append(picture(step).quantize(palette=palette, dither=Image.Dither.NONE))
        each = min(_GIF_FRAME_MS * _GIF_FRAMES // len(frames), _GIF_LONGEST_FRAME_MS) // 10 * 10
        times = [each] * (len(frames) - 1) + [_GIF_HOLD_MS]
        output = BytesIO()
        options = {"append_images": frames[1:], "duration": times, "loop": 0, "optimize": False}
        self._task.run(lambda _: frames[0].save(output, "GIF", save_all=True, **options))
        return output.getvalue()

    def _set_stage(self) -> QWidget:
        subject, state = self._order.subject, self.state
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
        if self._order.suffix == ".gif":
            if subject != "cost":
                both = row(main, CostCurve(state))
                layout = both.layout()
                assert isinstance(layout, QHBoxLayout)
                layout.setStretch(0, 3)
                layout.setStretch(1, 2)
                both.setSizePolicy(main.sizePolicy())
                main = both
            main = column(main, row(self._caption, margins=(14, 0, 0, 2)))
            main.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        stage = column(main, *unseen, margins=(4, 8, 4, 4))
        for widget in unseen:
            widget.hide()
        return stage
