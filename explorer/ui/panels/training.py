"""The controls for the training."""

import math

from PySide6.QtWidgets import QPushButton, QWidget

from explorer.model.batches import DECAY_STEPS
from explorer.model.settings import SETTINGS, STARTS, Settings
from explorer.ui.panels.setting_controls import (
    PowerSlider,
    beside_slider,
    control_for,
    row_for,
    titled,
)
from explorer.ui.state.state import State
from explorer.ui.widgets.controls import LiveText, button, label
from explorer.ui.widgets.fields import NumberField, Segments
from explorer.ui.widgets.layout import column, holding


def another_guess(state: State) -> None:
    seed = (state.document.settings.seed + 1) % 2**32
    state.configure("Start from another guess", start="guess", seed=seed)


def is_textbook(settings: Settings) -> bool:
    return settings.start == "zero" and not settings.scaling


def textbook_button(state: State) -> QPushButton:
    return button(
        "Textbook: θ = 0, no scaling",
        "Start at θ = 0 and leave the features unscaled, so that each step matches a course's",
        lambda: state.configure("Match a textbook", start="zero", scaling=False),
        "link",
    )


class TrainingPanel(QWidget):
    """Each setting that has a row gets the usual one, but for α, the start and the lasso."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        names = [name for name, each in SETTINGS.items() if each.row]
        self.controls = {name: control_for(state, name) for name in names if name != "start"}
        self.alpha: NumberField = self.controls["alpha"]
        self.alpha_slider = PowerSlider(state, "alpha", "α slider")
        tip = "Go back to the automatic α, which is worked out from the points"
        self.automatic = button("Back to auto", tip, lambda: state.configure(alpha=None), "link")
        self.start = Segments(STARTS, self._set_start)
        tip = "Start from a different poor guess. Any held-out points are drawn again too."
        self.another = button("Another guess", tip, lambda: another_guess(state), "link")
        slid = beside_slider(state, self.alpha, self.alpha_slider)
        self.decay, self.zeros = LiveText("Decay of α", muted=True), LiveText("Zeros", muted=True)
        self.decay.set_wrapping(True)
        self.zeros.set_wrapping(True)
        self.textbook = textbook_button(state)
        own = {
            "alpha": column(
                titled(SETTINGS["alpha"].label, slid, self.automatic), self.decay, spacing=1
            ),
            "start": column(
                titled("Start from", self.start, self.another), self.textbook, spacing=1
            ),
            "l1": column(row_for(state, "l1", self.controls["l1"]), self.zeros, spacing=1),
        }
        self.rows: dict[str, QWidget] = {"alpha": own["alpha"]} | {
            name: own.get(name) or row_for(state, name, self.controls[name]) for name in names
        }
        self.heading = label("Training", "heading")
        holding(self, column(self.heading, *self.rows.values()))
        state.document_changed.connect(self._refresh)
        state.frame_changed.connect(self._show_alpha)
        state.frame_changed.connect(self._count_zeros)
        self._refresh()

    def _set_start(self, start: str) -> None:
        if start == self._state.document.settings.start:
            self._state.restart()  # the run may have begun elsewhere, as from typed weights
        else:
            self._state.configure(start=start)

    def _refresh(self) -> None:
        settings = self._state.document.settings
        self.automatic.setVisible(settings.alpha is not None)
        self.start.show_value(settings.start)
        self.textbook.setHidden(is_textbook(settings))
        self.another.setVisible(settings.start == "guess")
        self.controls["steps"].setPlaceholderText(f"{settings.optimiser.step_limit:,}")
        self.controls["batch"].setPlaceholderText(str(settings.optimiser.batch or "all"))
        self._show_alpha()
        self._count_zeros()

    def _count_zeros(self) -> None:
        frame = self._state.frame
        self.zeros.setVisible(bool(frame and self._state.document.settings.l1))
        if frame:
            weights = frame.hypothesis.theta[:, 1:]
            kind = "Scaled weights" if frame.problem.settings.scaling else "Weights"
            self.zeros.setText(f"{kind} at 0: {(weights == 0).sum()} of {weights.size}")

    def _show_alpha(self) -> None:
        frame = self._state.frame
        known = frame and frame.problem.settings.alpha is None and frame.run.optimiser.uses_alpha
        automatic = frame.run.alpha if frame and known else 0.0
        self.alpha.setPlaceholderText(f"auto {_brief(automatic)}" if automatic else "auto")
        self.decay.setVisible(bool(automatic and frame and frame.run.batches))
        self.decay.setText(f"It decays: {_brief(automatic)} / (1 + step/{DECAY_STEPS})")
        # Unscaled features can need an α far outside the usual span, which then moves to it.
        alpha, slider = self._state.document.settings.alpha or automatic or 1.0, self.alpha_slider
        if not 0 <= slider.share_of(alpha) <= 1 or alpha == automatic:
            usual = 0.001 < alpha < 1000
            slider.middle = 0 if usual else round(min(max(math.log10(alpha), -300), 300))
        slider.show_value(alpha)


def _brief(value: float) -> str:
    """Short enough that the field never cuts off its power of ten."""
    return f"{value:.3g}" if 0.01 <= value < 1000 else f"{value:.1e}".replace("e-0", "e-")
