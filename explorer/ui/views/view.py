"""What every detail view is: it draws the frame and reports gestures, and holds no truth."""

from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from explorer.model.hypothesis import Hypothesis
from explorer.training.frame import Frame
from explorer.training.glide import Glide
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.plot import Plot
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.views.page import Page
from explorer.ui.widgets.controls import button, label
from explorer.ui.widgets.fields import Choice
from explorer.ui.widgets.layout import STRETCH, column, holding, row

FOCUS = "class_in_focus"
# Up to this many scores, a view's figures are worked out at once and not on a thread.
_FEW = 5000


class Obstacle(NamedTuple):
    """Why a view has nothing to show, and perhaps a button whose settings would mend that."""

    reason: str
    offer: str = ""
    changes: dict[str, Any] | None = None


NEEDS_BINARY = Obstacle(
    "This comparison is about yes-or-no labels, so it needs binary mode.",
    "Switch to binary",
    {"mode": "binary"},
)


def is_small(frame: Frame) -> bool:
    return frame.scores.size <= _FEW


class DetailView(QWidget):
    """A subclass calls `lay_out` once, and fills itself in `show_frame`."""

    overlay_changed = Signal()
    needs_a_fit = True

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._controls: list[QWidget] = []
        self._obstacle: Obstacle | None = None
        self._exported = False
        self.reason = label(wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.offer = self.control(button("Change", "Change the setting", self._accept_offer))
        self._blocked = column(
            STRETCH,
            self.reason,
            row(STRETCH, self.offer, STRETCH),
            STRETCH,
            margins=(20,) * 4,
            spacing=12,
        )
        self._body = QWidget()
        for signal in (
            state.document_changed,
            state.frame_changed,
            state.options_changed,
            state.sliced,
            state.pointer.moved,
        ):
            signal.connect(self.refresh)

    def obstacle(self, frame: Frame) -> Obstacle | None:
        return None

    def show_frame(self, frame: Frame) -> None:
        raise NotImplementedError

    def canvas_legend(self, frame: Frame) -> list[Entry]:
        return []

    def draw_under_points(self, layer: Layer, glide: Glide) -> None:
        """What this view adds to the canvas while it is open."""

    def draw_over_points(self, layer: Layer, glide: Glide) -> None:
        pass

    def shrinks_points(self) -> bool:
        """Whether the canvas should draw its points small, because this view sizes them."""
        return False

    def control(self, widget: Any) -> Any:
        """Mark a widget as one that an exported picture leaves out."""
        self._controls.append(widget)
        return widget

    def hint(self, text: str) -> str:
        """Words about the mouse or the buttons, which an exported picture leaves out."""
        return "" if self._exported else text

    def hide_controls(self) -> None:
        self._exported = True
        for page in self.findChildren(Page):
            page.prepare_export()
        unseen = QWidget(self)
        unseen.hide()
        for widget in self._controls:
            widget.setParent(unseen)

    def lay_out(self, *parts: QWidget | None) -> None:
        self._body = column(*parts, margins=(10, 8, 8, 6))
        holding(self, column(self._body, self._blocked))
        self._blocked.hide()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def share_height(self, part: QWidget, share: int) -> None:
        layout = self._body.layout()
        assert isinstance(layout, QBoxLayout)
        layout.setStretch(layout.indexOf(part), share)

    def refresh(self) -> None:
        if not self.isVisible():
            return
        frame, obstacle = self.state.frame, None
        if frame is not None:
            obstacle = self.obstacle(frame)
        elif self.needs_a_fit:
            obstacle = Obstacle(self.why_no_fit())
        if obstacle != self._obstacle:
            self._obstacle = obstacle
            self._body.setVisible(obstacle is None)
            self._blocked.setVisible(obstacle is not None)
            self.reason.setText(obstacle.reason if obstacle else "")
            self.offer.setText(obstacle.offer if obstacle else "")
            self.offer.setVisible(bool(obstacle and obstacle.offer))
        if frame is not None and obstacle is None:
            self.show_frame(frame)

    def why_no_fit(self) -> str:
        if not self.state.document.trainable:
            return "A fit needs points in two classes."
        return self.state.player.race.failure or "The fit is being prepared…"

    def refresh_with_overlay(self) -> None:
        """For when something arrives that the canvas shows as well."""
        self.refresh()
        self.overlay_changed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        for deferred in self.findChildren(Deferred):
            deferred.clear()
        for plot in self.findChildren(FramePlot):
            plot.frame = None
            plot.layer.forget()

    def _accept_offer(self) -> None:
        if self._obstacle and self._obstacle.changes:
            self.state.configure(self._obstacle.offer, **self._obstacle.changes)


class FramePlot(Plot):
    """A plot inside a view, which hands it each frame."""

    left_width = 48

    def __init__(self, state: State, name: str) -> None:
        super().__init__(state, name)
        self.frame: Frame | None = None
        state.glided.connect(self.refresh)

    def show_frame(self, frame: Frame) -> None:
        self.frame = frame
        self.refresh()

    def gliding(self, frame: Frame) -> Hypothesis:
        """The model to draw with that frame's points."""
        glide = self.state.glide
        return glide.hypothesis_for(frame) if glide else frame.hypothesis

    def prepare_frame(self, frame: Frame) -> None:
        raise NotImplementedError

    def draw_frame(self, layer: Layer, frame: Frame) -> None:
        raise NotImplementedError

    def prepare(self) -> None:
        if self.frame:
            self.prepare_frame(self.frame)

    def draw(self, layer: Layer) -> None:
        if self.frame:
            self.draw_frame(layer, self.frame)


def row_in_focus(state: State, frame: Frame) -> int:
    """The row of θ that views show when there are several."""
    return max(0, min(int(state.option(FOCUS, 0)), len(frame.hypothesis.theta) - 1))


def class_in_focus(state: State, frame: Frame) -> str:
    return frame.dataset.classes[frame.hypothesis.row_classes[row_in_focus(state, frame)]].name


class ClassChoice(Choice):
    """Chooses the row in focus. It is there only when θ has several rows."""

    def __init__(self, state: State) -> None:
        super().__init__("Class", "The class to look at", partial(state.set_option, FOCUS))
        self._state = state

    def show_frame(self, frame: Frame, wanted: bool = True) -> None:
        classes = frame.hypothesis.row_classes
        self.setVisible(wanted and len(classes) > 1)
        names = {k: f"Class {frame.dataset.classes[label].name}" for k, label in enumerate(classes)}
        self.show_choices(names, row_in_focus(self._state, frame))
