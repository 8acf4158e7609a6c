"""The cost curve, with its choice of axes."""

from functools import partial

from PySide6.QtWidgets import QWidget

from explorer.ui.controls import check_box, label
from explorer.ui.layout import STRETCH, column, holding, row
from explorer.ui.plots.cost_curve import LOG_COST, LOG_STEPS, CostCurve, is_logarithmic
from explorer.ui.state import State


class CostPanel(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.curve = CostCurve(state, beside_view=True)
        self.switches = {
            option: check_box(text, tip, partial(state.set_option, option))
            for option, text, tip in (
                (LOG_COST, "log J", "A logarithmic axis for the cost"),
                (LOG_STEPS, "log steps", "A logarithmic axis for the steps"),
            )
        }
        title = label("Cost J by step", "heading")
        heading = row(title, STRETCH, *self.switches.values(), margins=(14, 11, 12, 0), spacing=10)
        holding(self, column(heading, self.curve, spacing=0))
        state.options_changed.connect(self._refresh)
        state.document_changed.connect(self._refresh)

    def _refresh(self) -> None:
        for option, switch in self.switches.items():
            switch.setChecked(is_logarithmic(self._state, option))
