"""Play, step and scrub."""

from collections.abc import Mapping

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from explorer.training.pacing import timeline_share, timeline_step
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.widgets.controls import LiveText, action_button, set_icon
from explorer.ui.widgets.fields import Choice, Slider
from explorer.ui.widgets.layout import holding, row

_SPEEDS = {0.1: "0.1×", 0.25: "¼×", 0.5: "½×", 1.0: "1×", 2.0: "2×", 4.0: "4×"}


class Transport(QWidget):
    def __init__(self, state: State, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._state, self._play = state, actions["play"]
        self._span = 0
        names = ("restart", "back", "play", "forward", "end")
        self.buttons = {name: action_button(actions[name]) for name in names}
        self.timeline = Slider(
            "Timeline", "Drag to any step. Early steps get more room.", self._scrub, self._let_go
        )
        self.step = LiveText("Step", "step 200,000", muted=True)
        self.speed = Choice("Speed", "How fast the run is played", self._set_speed)
        self.speed.show_choices(_SPEEDS, 1.0)
        self.speed.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        buttons = row(*self.buttons.values(), spacing=0)
        holding(
            self,
            row(buttons, self.timeline, self.step, self.speed, margins=(10, 0, 12, 2), spacing=8),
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
        self.step.setVisible(self.width() > theme.current().px(440))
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
        self.speed.setFixedWidth(theme.current().px(62))
        if frame is None or player.settled:
            step = max(pose.step for pose in player.glide.poses) if player.glide else 0
            self.timeline.show_share(timeline_share(step, player.race.available))
        wanted = "pause" if player.playing and frame else "play"
        if self._play.property("icon_name") != wanted:
            set_icon(self._play, wanted)
            self.buttons["play"].setProperty("icon_name", wanted)
