"""A whole θ from the clipboard, as the start of a run."""

import numpy as np
from PySide6.QtWidgets import QApplication, QPushButton

from explorer.model.limits import MAX_MAGNITUDE, Refusal
from explorer.ui.state.state import State
from explorer.ui.widgets.controls import button


def paste_button(state: State) -> QPushButton:
    tip = "Start from a θ that you copied, in the data's units and with the intercept first"
    return button("Paste θ", tip, lambda: _paste(state))


def _paste(state: State) -> None:
    from explorer.files.thetas import tidied
    from explorer.model.checking.reading import read_trace

    if (frame := state.frame) is None:
        return
    hypothesis = frame.hypothesis
    try:
        thetas = read_trace(tidied(QApplication.clipboard().text()), hypothesis.theta.size).thetas
        if len(thetas) > 1:
            raise Refusal(f"That is {len(thetas):,} θs. Copy one, or open Check my descent.")
        if not abs(thetas).max() <= MAX_MAGNITUDE:
            raise Refusal(f"Every weight must be a number within ±{MAX_MAGNITUDE:g}.")
    except Refusal as refusal:
        state.noticed.emit(str(refusal))
        return
    theta = hypothesis.features.from_data_units(np.reshape(thetas, hypothesis.theta.shape))
    state.start_from("Paste θ", theta)
