"""The cost curve, under its heading."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from explorer.ui.panels.enlarging import enlarging_buttons
from explorer.ui.plots.cost_curve import CostCurve
from explorer.ui.state.state import State
from explorer.ui.widgets.controls import label, menu_button
from explorer.ui.widgets.layout import STRETCH, column, holding, row, with_role


class CostPanel(QWidget):
    def __init__(self, state: State, actions: Mapping[str, QAction], menu: QMenu) -> None:
        super().__init__()
        self.curve = CostCurve(state, may_lag=True)
        axes = menu_button("more", "Cost curve's axes", "Linear or logarithmic axes", menu)
        parts = (
            label("Cost J by step", "heading"),
            STRETCH,
            axes,
            enlarging_buttons("cost", actions),
        )
        heading = row(*parts, margins=(14, 6, 8, 0), spacing=2)
        holding(
            with_role(self, "paper"), column(heading, self.curve, margins=(0, 0, 0, 3), spacing=0)
        )
