"""Play, step and scrub."""

import math
from collections.abc import Mapping

from PySide6.QtCore import QLineF, QTimer
from PySide6.QtGui import QAction, QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.training.pacing import timeline_share, timeline_step
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.widgets.controls import LiveText, action_button, set_icon
from explorer.ui.widgets.faults import reporting_faults
from explorer.ui.widgets.fields import Choice, Slider
from explorer.ui.widgets.layout import holding, row

_SPEEDS = {0.1: "0.1×", 0.25: "¼×", 0.5: "½×", 1.0: "1×", 2.0: "2×", 4.0: "4×"}


class Timeline(Slider):
    """It has a tick where each epoch ends, for as long as those can be told apart."""

    _epochs = (0, 0)

    def show_epochs(self, steps_in_each: int, total: int) -> None:
        if (steps_in_each, total) != self._epochs:
            self._epochs = steps_in_each, total
            self.update()

    def ticks(self) -> list[float]:
        (each, total), handle = self._epochs, 14
        ticks: list[float] = []
        for step in range(each, total + 1, each) if each else ():
            x = handle / 2 + (self.width() - handle) * timeline_share(step, total)
            if ticks and x - ticks[-1] < 3:
                break
            ticks.append(x)
        return ticks

    @reporting_faults
    def paintEvent(self, event: QPaintEvent) -> None:
        middle = self.height() / 2
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.current().muted))
            painter.drawLines([QLineF(x, middle - 6, x, middle + 6) for x in self.ticks()])
        super().paintEvent(event)


class Transport(QWidget):
    def __init__(self, state: State, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._state, self._play = state, actions["play"]
        self._span = 0
        names = ("restart", "back", "play", "forward", "end")
        self.buttons = {name: action_button(actions[name]) for name in names}
        self.timeline = Timeline(
            "Timeline", "Drag to any step. Early steps get more room.", self._scrub, self._let_go
        )
        self.step = LiveText("Step", "step 200,000", muted=True)
        self.epoch = LiveText("Epoch", "epoch 2,000", muted=True)
        self.epoch.setToolTip("An epoch shows each point once. A tick on the timeline ends one.")
        self.epoch.hide()
        self.speed = Choice("Speed", "How fast the run is played", self._set_speed)
        self.speed.show_choices(_SPEEDS, 1.0)
        self.speed.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        buttons = row(*self.buttons.values(), spacing=0)
        holding(
            self,
            row(
                buttons,
                self.timeline,
                self.step,
                self.epoch,
                self.speed,
                margins=(10, 0, 12, 2),
                spacing=8,
            ),
        )
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        state.clock.beat.connect(self._refresh)
        state.options_changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Later, because showing a child can itself be what resizes this.
        QTimer.singleShot(0, self, self._make_room)

    def _make_room(self) -> None:
        """The timeline comes first. The status line has the step too."""
        frame = self._state.frame
        epochs = bool(frame and frame.run.batches) and self.width() > theme.current().px(440)
        self.epoch.setVisible(epochs)
        self.step.setVisible(self.width() > theme.current().px(520 if epochs else 440))
        self.speed.setVisible(self.width() > theme.current().px(300))

    def _scrub(self, share: float) -> None:
        player = self._state.player
        self._span = self._span or player.race.available  # fixed in a drag, though the run grows
        self._state.playback(player.seek, timeline_step(share, self._span))

    def _let_go(self) -> None:
        self._span = 0

    def _set_speed(self, speed: float) -> None:
        self._state.player.speed = speed

    def _refresh(self) -> None:
        frame, player = self._state.frame, self._state.player
        self.timeline.setEnabled(frame is not None)
        self.step.setText(f"step {frame.playhead:,}" if frame else "")
        each = frame.run.batches.per_epoch if frame and frame.run.batches else 0
        epoch = max(1, math.ceil(frame.step / each)) if frame and each else 0
        self.epoch.setText(f"epoch {epoch:,}" if epoch else "")
        self.timeline.show_epochs(each, player.race.available if each else 0)
        self._make_room()
        self.speed.setFixedWidth(theme.current().px(62))
        if frame is None or player.settled:
            step = max(pose.step for pose in player.glide.poses) if player.glide else 0
            self.timeline.show_share(timeline_share(step, player.race.available))
        wanted = "pause" if player.playing and frame else "play"
        if self._play.property("icon_name") != wanted:
            set_icon(self._play, wanted)
            self.buttons["play"].setProperty("icon_name", wanted)
