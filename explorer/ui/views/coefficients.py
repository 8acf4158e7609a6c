"""Standard errors, z, p and odds ratios at the optimum, or the reason why there are none."""

import numpy as np
from PySide6.QtWidgets import QApplication

from explorer.files.results import coefficients_csv
from explorer.model.analysis.inference import Coefficients, coefficient_table
from explorer.model.numerals import cost_text, counted, number, short
from explorer.model.terms import axis_symbol, term_symbol
from explorer.training.frame import Frame
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.views.page import Block, Page, Words, figures, grid_of
from explorer.ui.views.view import NEEDS_BINARY, DetailView, Obstacle
from explorer.ui.widgets.controls import button
from explorer.ui.widgets.layout import STRETCH, row


def coefficient_blocks(
    table: Coefficients, positive: str, axis_names: tuple[str, ...]
) -> list[Block]:
    symbols = [term_symbol(term) for term in table.terms]
    tests = {
        "term": symbols,
        "θ": figures(table.estimate, 6),
        "std. error": figures(table.standard_error, 5),
        "z": figures(table.z, 4),
        "p": ["<0.0001" if value < 1e-4 else f"{value:.4f}" for value in table.p],
    }
    # An odds ratio near 1 needs more digits, or a small unit would read as no effect at all.
    digits = 4 + np.clip(-np.log10(abs(table.estimate) + 1e-300), 1, 7).astype(int)
    ratios, lows, highs = (
        [text.replace("inf", "∞") for text in map(number, values, digits)] for values in table.odds
    )
    named = [f"{x} is {name}" for i, name in enumerate(axis_names) if (x := axis_symbol(i)) != name]
    return [
        Words(
            f"At the optimum, wherever the playhead is: J = {cost_text(table.cost)} "
            f"on {counted(table.points, 'point')}."
        ),
        grid_of(tests),
        Words(f"One more unit of a term multiplies the odds of {short(positive)} by exp(θ):"),
        grid_of({"term": symbols, "odds ratio": ratios, "95% from": lows, "to": highs}),
        Words(", and ".join(named) + "." * bool(named)),
    ]


class CoefficientsView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.page = Page("Coefficients")
        copy = button("Copy as CSV", "Copy the table with all its digits", self._copy)
        self._table: Deferred[Coefficients | str] = Deferred(self, state, self.refresh)
        self.lay_out(self.page, self.control(row(copy, STRETCH)))

    def obstacle(self, frame: Frame) -> Obstacle | None:
        if not frame.hypothesis.mode.two_sided:
            reason = "The table is for one class against another, or against all the others."
            return NEEDS_BINARY._replace(reason=reason)
        run, pause = frame.run, self._table.pause
        table = self._table.get(
            frame.problem, lambda: [coefficient_table(run, pause)], family=frame.problem.settings
        )
        return Obstacle(table) if isinstance(table, str) else None

    def show_frame(self, frame: Frame) -> None:
        table, names = self._table.value, frame.dataset.class_names
        blocks: list[Block] = [Words("Working it out…")]
        if isinstance(table, Coefficients) and table.positive < len(names):
            blocks = coefficient_blocks(table, names[table.positive], frame.dataset.axis_names)
        if blocks != self.page.blocks:
            self.page.show_blocks(blocks)

    def _copy(self) -> None:
        if isinstance(table := self._table.value, Coefficients) and self.state.frame:
            content = coefficients_csv(self.state.frame.dataset, table)
            QApplication.clipboard().setText(content.decode("utf-8-sig"))
            self.state.noticed.emit("The table is on the clipboard.")
