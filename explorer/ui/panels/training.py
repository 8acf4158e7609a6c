"""The controls for the training."""

import math

from PySide6.QtWidgets import QWidget

from explorer.model.notation import START_TITLES
from explorer.model.optimisers import OPTIMISERS
from explorer.model.settings import StartName
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.widgets.controls import button, check_box, label
from explorer.ui.widgets.fields import Choice, NumberField, Segments, Slider
from explorer.ui.widgets.layout import STRETCH, column, holding, row

_START_TIPS: dict[StartName, str] = {
    "guess": "Start from a boundary that is plainly wrong, and watch it swing into place",
    "zero": "Start with every weight at 0, as the textbooks do",
}
# The powers of ten that the sliders span. λ's has one more notch at its far left, for 0.
_POWERS, _NOTCHES = (-3, 3), 60


def another_guess(state: State) -> None:
    seed = (state.document.settings.seed + 1) % 2**32
    state.configure("Start from another guess", start="guess", seed=seed)


class TrainingPanel(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._alpha_powers, self._automatic = _POWERS, 0.0
        self.optimiser = Choice(
            "Optimiser",
            "How the weights are improved at each step",
            lambda name: state.configure("Change the optimiser", optimizer=name),
        )
        tip = "The learning rate α. Left empty it is 1/L, with which the cost cannot rise."
        self.alpha = NumberField("Learning rate α", tip, self._set_alpha)
        self.alpha_slider = Slider("α slider", tip, self._slide_alpha, state.release, _NOTCHES)
        tip = "Go back to the automatic α, with which the cost cannot rise"
        self.automatic = button("Back to auto", tip, lambda: self._set_alpha(None), "link")
        self.start = Segments(
            {name: (START_TITLES[name], tip) for name, tip in _START_TIPS.items()}, self._set_start
        )
        tip = "Start from a different poor guess. Any held-out points are drawn again too."
        self.another = button("Another guess", tip, lambda: another_guess(state), "link")
        tip = "The L2 penalty λ on large weights. It is 1/C in scikit-learn."
        self.l2 = NumberField("Regularisation λ", tip, lambda l2: state.configure("Set λ", l2=l2))
        self.l2_slider = Slider("λ slider", tip, self._slide_l2, state.release, _NOTCHES + 1)
        self.limit = NumberField("Step limit", "Stop after this many steps", self._set_limit)
        self.scaling = check_box(
            "Scale the features",
            "Standardise the axes and the terms. θ is still shown in the data's units.",
            lambda on: state.configure("Switch scaling", scaling=on),
        )
        self.rows: dict[str, QWidget] = {
            "alpha": _titled("Learning rate α", row(self.alpha, self.alpha_slider), self.automatic),
            "optimizer": row(label("Optimiser"), self.optimiser),
            "start": _titled("Start from", self.start, self.another),
            "l2": _titled("Regularisation λ", row(self.l2, self.l2_slider)),
            "steps": row(label("Step limit"), self.limit),
            "scaling": self.scaling,
        }
        self.heading = label("Training", "heading")
        holding(self, column(self.heading, *self.rows.values()))
        for field in (self.alpha, self.l2, self.limit):
            field.refused.connect(state.noticed)
        state.document_changed.connect(self._refresh)
        state.options_changed.connect(self._refresh)
        state.frame_changed.connect(self._show_automatic_alpha)
        self._refresh()

    def _set_alpha(self, alpha: float | None) -> None:
        self._state.configure("Set α", alpha=alpha)

    def _slide_alpha(self, share: float) -> None:
        self._state.configure("Set α", dragging=True, alpha=_value_at(share, self._alpha_powers))

    def _slide_l2(self, share: float) -> None:
        notch = round(share * (_NOTCHES + 1))
        l2 = _value_at((notch - 1) / _NOTCHES, _POWERS) if notch else 0.0
        self._state.configure("Set λ", dragging=True, l2=l2)

    def _set_start(self, start: StartName) -> None:
        if start == self._state.document.settings.start:
            self._state.restart()  # the run may have begun elsewhere, as from typed weights
        else:
            self._state.configure("Change the start", start=start)

    def _set_limit(self, steps: float | None) -> None:
        whole = steps if steps is None or steps % 1 else int(steps)
        self._state.configure("Set the step limit", steps=whole)

    def _refresh(self) -> None:
        settings = self._state.document.settings
        titles = {name: each.title for name, each in OPTIMISERS.items()}
        self.optimiser.show_choices(titles, settings.optimizer)
        self.alpha.show_value(settings.alpha)
        self.automatic.setVisible(settings.alpha is not None)
        self.start.show_value(settings.start)
        self.another.setVisible(settings.start == "guess")
        self.l2.show_value(settings.l2)
        notch = 1 + _NOTCHES * max(0, _share_of(settings.l2, _POWERS)) if settings.l2 else 0
        self.l2_slider.show_share(notch / (_NOTCHES + 1))
        self.limit.show_value(settings.steps)
        self.limit.setPlaceholderText(f"{OPTIMISERS[settings.optimizer].step_limit:,}")
        self.scaling.setChecked(settings.scaling)
        for field in (self.alpha, self.l2):
            field.setFixedWidth(theme.current().px(102))
        self._show_automatic_alpha()
        self._place_alpha()

    def _show_automatic_alpha(self) -> None:
        frame = self._state.frame
        known = frame and frame.problem.settings.alpha is None and frame.run.optimiser.uses_alpha
        automatic = frame.run.alpha if frame and known else 0.0
        text = f"auto {_brief(automatic)}" if automatic else "auto"
        if text != self.alpha.placeholderText():
            self.alpha.setPlaceholderText(text)
            self._automatic = automatic
            self._place_alpha()

    def _place_alpha(self) -> None:
        """Unscaled features can need an α far outside the usual span, which then moves to it."""
        alpha = self._state.document.settings.alpha or self._automatic or 1.0
        if not 0 <= _share_of(alpha, self._alpha_powers) <= 1 or alpha == self._automatic:
            usual = 0 < _share_of(alpha, _POWERS) < 1
            middle = 0 if usual else round(min(max(math.log10(alpha), -300), 300))
            self._alpha_powers = middle + _POWERS[0], middle + _POWERS[1]
        self.alpha_slider.show_share(_share_of(alpha, self._alpha_powers))


def _titled(title: str, control: QWidget, *beside: QWidget) -> QWidget:
    name = label(title)
    name.setContentsMargins(0, 3, 0, 3)  # as tall as a link, so nothing moves when one appears
    return column(row(name, STRETCH, *beside), control, spacing=1)


def _brief(value: float) -> str:
    """Short enough that the field never cuts off its power of ten."""
    return f"{value:.3g}" if 0.01 <= value < 1000 else f"{value:.1e}".replace("e-0", "e-")


def _value_at(share: float, powers: tuple[int, int]) -> float:
    return float(f"{10 ** (powers[0] + (powers[1] - powers[0]) * share):.2g}")


def _share_of(value: float, powers: tuple[int, int]) -> float:
    return (math.log10(value) - powers[0]) / (powers[1] - powers[0])
