"""The controls for the model and its training."""

import math

from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QWidget

from explorer.model.limits import MAX_DEGREE
from explorer.model.notation import MODE_TITLES
from explorer.model.optimisers import OPTIMISERS
from explorer.model.terms import INTERCEPT, Term, term_symbol, terms_up_to
from explorer.ui import theme
from explorer.ui.controls import Popup, button, check_box, label
from explorer.ui.fields import Choice, NumberField, Segments, Slider, WholeNumber
from explorer.ui.layout import column, holding, row
from explorer.ui.state import State

_MODE_TIPS = {
    "binary": "One sigmoid: the positive class or not",
    "softmax": "One model for all the classes, whose probabilities sum to 1",
    "ovr": "One binary model for each class against the rest; the largest h wins",
}
# The powers of ten that the sliders span. Their far left is automatic α, and λ = 0.
_ALPHAS, _LAMBDAS = (-3.0, 3.0), (-3.0, 3.0)
_NOTCHES = 61


class ModelPanel(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._last_degree = 2
        titles = {str(mode): title for mode, title in MODE_TITLES.items()}
        self.mode = Segments(
            {mode: (titles[mode], tip) for mode, tip in _MODE_TIPS.items()},
            lambda mode: state.configure("Change the mode", mode=mode),
        )
        self.positive = Choice(
            "Positive class",
            "The class whose probability is h",
            lambda k: state.configure("Change the positive class", positive=k),
        )
        self.kind = Segments(
            {
                False: ("Linear", "A straight boundary, from 1, x₁ and x₂"),
                True: ("Polynomial", "A curved boundary, from powers and products of x₁ and x₂"),
            },
            lambda curved: self._set_degree(self._last_degree if curved else 1),
        )
        self.degree = WholeNumber(
            "Degree", "The highest total power of a term", (1, MAX_DEGREE), self._set_degree
        )
        self.terms = button("Terms", "Switch single terms on and off", self._show_terms)
        self._positive_row = row(label("Positive"), self.positive)
        mode = column(self.mode, self._positive_row)
        features = column(self.kind, row(label("Degree"), self.degree, self.terms))
        mode.setObjectName("mode")
        features.setObjectName("features")
        holding(self, column(label("Model", "heading"), mode, features, spacing=8))
        state.document_changed.connect(self._refresh)
        state.opened.connect(self._forget_degree)
        self._refresh()

    def _forget_degree(self) -> None:
        self._last_degree = max(2, self._state.document.settings.degree)

    def _set_degree(self, degree: int) -> None:
        settings = self._state.document.settings
        off = tuple(term for term in settings.terms_off if sum(term) <= degree)
        self._state.configure("Change the degree", degree=degree, terms_off=off)

    def _show_terms(self) -> None:
        """A triangle of switches: each row holds the terms of one total degree."""
        document = self._state.document
        switches = QWidget()
        grid = QGridLayout(switches)
        grid.setSpacing(4)
        grid.setContentsMargins(0, 0, 0, 0)
        for term in terms_up_to(document.settings.degree, document.dataset.dimensions):
            grid.addWidget(self._switch(term), sum(term), term[1])
        Popup(self.terms).show_page(
            column(
                label("Click a term to switch it on or off.", "note"), switches, margins=(10,) * 4
            ),
            self.terms.rect().bottomLeft(),
        )

    def _switch(self, term: Term) -> QPushButton:
        def toggle() -> None:
            off = set(self._state.document.settings.terms_off) ^ {term}
            self._state.configure("Switch a term", terms_off=tuple(sorted(off)))

        fixed = term == INTERCEPT
        tip = "The intercept is always on" if fixed else "Switch this term on or off"
        switch = button(term_symbol(term), tip, toggle)
        switch.setCheckable(True)
        switch.setChecked(term not in self._state.document.settings.terms_off)
        switch.setEnabled(not fixed)
        return switch

    def _refresh(self) -> None:
        document = self._state.document
        data, settings = document.dataset, document.settings
        self.mode.show_value(settings.mode)
        self._positive_row.setVisible(settings.mode == "binary")
        self.positive.setEnabled(document.trainable)
        shown = data.present if document.trainable else (len(data.classes) - 1,)
        self.positive.show_choices({k: data.classes[k].name for k in shown}, document.positive)
        self.kind.show_value(settings.degree > 1)
        self.degree.show_value(settings.degree)
        if settings.degree > 1:
            self._last_degree = settings.degree
        on = len(settings.terms(data.dimensions))
        every = terms_up_to(settings.degree, data.dimensions)
        self.terms.setText(f"{on} terms" if on == len(every) else f"{on} of {len(every)}")


class TrainingPanel(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.optimiser = Choice(
            "Optimiser",
            "How the weights are improved at each step",
            lambda name: state.configure("Change the optimiser", optimizer=name),
        )
        tip = "The learning rate α. Left empty it is 1/L, with which the cost cannot rise."
        self.alpha = NumberField(
            "Learning rate α", tip, lambda a: state.configure("Set α", alpha=a)
        )
        self.alpha_slider = Slider("α slider", tip, self._slide_alpha, state.release, _NOTCHES)
        self.no_alpha = label("No α: a line search sets each step.", "note", wrap=True)
        tip = "The penalty λ on large weights. It is 1/C in scikit-learn."
        self.l2 = NumberField("Penalty λ", tip, lambda l2: state.configure("Set λ", l2=l2))
        self.l2_slider = Slider("λ slider", tip, self._slide_l2, state.release, _NOTCHES)
        self.limit = NumberField("Step limit", "Stop after this many steps", self._set_limit)
        self.scaling = check_box(
            "Scale the features",
            "Standardise the axes and the terms. θ is still shown in the data's units.",
            lambda on: state.configure("Switch scaling", scaling=on),
        )
        self._symbols: list[QLabel] = [label("α"), label("λ")]
        parts = {
            "optimizer": self.optimiser,
            "alpha": column(row(self._symbols[0], self.alpha, self.alpha_slider), self.no_alpha),
            "l2": row(self._symbols[1], self.l2, self.l2_slider),
            "steps": row(label("Step limit"), self.limit),
            "scaling": self.scaling,
        }
        for name, part in parts.items():
            part.setObjectName(name)
        holding(self, column(label("Training", "heading"), *parts.values(), spacing=8))
        for field in (self.alpha, self.l2, self.limit):
            field.refused.connect(state.noticed)
        state.document_changed.connect(self._refresh)
        state.options_changed.connect(self._refresh)
        state.frame_changed.connect(self._show_automatic_alpha)
        self._refresh()

    def _slide_alpha(self, share: float) -> None:
        self._state.configure("Set α", dragging=True, alpha=_from_share(share, _ALPHAS))

    def _slide_l2(self, share: float) -> None:
        self._state.configure("Set λ", dragging=True, l2=_from_share(share, _LAMBDAS) or 0.0)

    def _set_limit(self, steps: float | None) -> None:
        whole = steps if steps is None or steps % 1 else int(steps)
        self._state.configure("Set the step limit", steps=whole)

    def _refresh(self) -> None:
        settings, look = self._state.document.settings, theme.current()
        optimiser = OPTIMISERS[settings.optimizer]
        titles = {name: each.title for name, each in OPTIMISERS.items()}
        self.optimiser.show_choices(titles, settings.optimizer)
        for control in (self.alpha, self.alpha_slider):
            control.setEnabled(optimiser.uses_alpha)
        self.no_alpha.setVisible(not optimiser.uses_alpha)
        self.alpha.show_value(settings.alpha)
        self.alpha_slider.show_share(_to_share(settings.alpha, _ALPHAS))
        self.l2.show_value(settings.l2)
        self.l2_slider.show_share(_to_share(settings.l2, _LAMBDAS))
        self.limit.show_value(settings.steps)
        self.limit.setPlaceholderText(f"{optimiser.step_limit:,}")
        self.scaling.setChecked(settings.scaling)
        for symbol, field in zip(self._symbols, (self.alpha, self.l2), strict=True):
            symbol.setFixedWidth(look.px(12))
            field.setFixedWidth(look.px(102))
        self._show_automatic_alpha()

    def _show_automatic_alpha(self) -> None:
        frame = self._state.frame
        known = frame and frame.problem.settings.alpha is None and frame.run.optimiser.uses_alpha
        text = f"auto {_brief(frame.run.alpha)}" if frame and known else "auto"
        if text != self.alpha.placeholderText():
            self.alpha.setPlaceholderText(text)


def _brief(value: float) -> str:
    """Short enough that the field never cuts off its power of ten."""
    return f"{value:.3g}" if 0.01 <= value < 1000 else f"{value:.1e}".replace("e-0", "e-")


def _from_share(share: float, powers: tuple[float, float]) -> float | None:
    notch = round(share * _NOTCHES)
    if not notch:
        return None
    power = powers[0] + (powers[1] - powers[0]) * (notch - 1) / (_NOTCHES - 1)
    return float(f"{10**power:.2g}")


def _to_share(value: float | None, powers: tuple[float, float]) -> float:
    if not value:
        return 0.0
    along = max(0.0, (math.log10(value) - powers[0]) / (powers[1] - powers[0]))
    return (1 + along * (_NOTCHES - 1)) / _NOTCHES
