"""A control for a setting, made from its description and kept in step with the document."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from explorer.model.setting import Between
from explorer.model.settings import SETTINGS
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.widgets.controls import check_box, label
from explorer.ui.widgets.fields import Choice, NumberField, Slider, WholeNumber
from explorer.ui.widgets.layout import STRETCH, column, row

_POWERS, _NOTCHES = 6, 60


class PowerSlider(Slider):
    """It spans six powers of ten, round `middle`. A penalty's has one more notch, for 0."""

    def __init__(self, state: State, name: str, title: str) -> None:
        described = SETTINGS[name]
        zero = int(bool(described.penalty))
        super().__init__(title, described.help, self._slide, state.release, zero + _NOTCHES)
        self._state, self._name, self._zero = state, name, zero
        self.middle = 0

    def share_of(self, value: float) -> float:
        return (math.log10(value) - self.middle) / _POWERS + 0.5

    def show_value(self, value: float) -> None:
        notch = self._zero + _NOTCHES * max(0, self.share_of(value)) if value else 0
        self.show_share(notch / self.maximum())

    def _slide(self, _: float) -> None:
        share = (self.value() - self._zero) / _NOTCHES
        value = 0.0 if share < 0 else 10 ** (self.middle + _POWERS * (share - 0.5))
        self._state.configure(drag=self, **{self._name: float(f"{value:.2g}")})


def control_for(state: State, name: str) -> Any:
    """A check box, a list or a field for a number."""
    described, change = SETTINGS[name], partial(_configure, state, name)
    words, allowed = (described.label, described.help), described.allowed
    if isinstance(described.default, bool):
        box = check_box(*words, change)
        _follow(state, name, box.setChecked)
        return box
    if not isinstance(allowed, Between):
        choice = Choice(*words, change)
        titles = {key: each.title for key, each in (allowed or {}).items()}
        _follow(state, name, partial(choice.show_choices, titles))
        return choice
    field: NumberField | WholeNumber
    if allowed.whole and described.default is not None:
        field = WholeNumber(*words, (int(allowed.low), int(min(allowed.high, 2**31 - 1))), change)
    else:
        field = NumberField(*words, change)
        field.refused.connect(state.noticed)
    _follow(state, name, field.show_value)
    return field


def row_for(state: State, name: str, control: QWidget) -> QWidget:
    """The control with its label, and for a penalty a slider."""
    described = SETTINGS[name]
    if isinstance(described.default, bool):
        return control
    if not described.penalty:
        return row(label(described.label), control)
    slider = PowerSlider(state, name, f"{described.label} slider")
    _follow(state, name, slider.show_value)
    return titled(described.label, beside_slider(state, control, slider))


def beside_slider(state: State, field: QWidget, slider: Slider) -> QWidget:
    state.options_changed.connect(lambda: field.setFixedWidth(theme.current().px(102)))
    return row(field, slider)


def titled(title: str, control: QWidget, *beside: QWidget) -> QWidget:
    name = label(title)
    name.setContentsMargins(0, 3, 0, 3)  # as tall as a link, so nothing moves when one appears
    return column(row(name, STRETCH, *beside), control, spacing=1)


def _configure(state: State, name: str, value: Any) -> None:
    allowed = SETTINGS[name].allowed
    whole = isinstance(allowed, Between) and allowed.whole and value is not None and not value % 1
    state.configure(**{name: int(value) if whole else value})


def _follow(state: State, name: str, show: Callable[[Any], object]) -> None:
    def refresh() -> None:
        show(getattr(state.document.settings, name))

    state.document_changed.connect(refresh)
    refresh()
