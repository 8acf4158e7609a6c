"""The model summary at the optimum, or the reason why there are none."""

import re

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication

from explorer.files.results import coefficients_csv, summary_text
from explorer.model.analysis.inference import Coefficients
from explorer.model.analysis.summary import FIGURES, Summary, summarise
from explorer.model.numerals import cost_text, counted, number, short
from explorer.model.terms import superscript
from explorer.training.frame import Frame
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.page import Block, Grid, Page, Words, figures, grid_of
from explorer.ui.views.view import DetailView, Obstacle
from explorer.ui.widgets.controls import button
from explorer.ui.widgets.layout import STRETCH, row

_LONGEST_NAME = 22
_MARGINS = 32  # the view's, and a scroll bar


def summary_blocks(summary: Summary, class_names: list[str], room: int) -> list[Block]:
    cost = cost_text(summary.deviance / (2 * summary.points))
    points = counted(summary.points, "point")
    blocks: list[Block] = [
        Words(f"At the optimum, wherever the playhead is: J = {cost} on {points}.")
    ]
    if (table := summary.coefficients) and table.positive < len(class_names):
        blocks += _wald_blocks(table, summary.terms, class_names[table.positive], room)
    else:
        blocks.append(Words("Standard errors and odds ratios are for binary mode."))
    tests = {
        "without": [short(test.predictor, _LONGEST_NAME) for test in summary.tests],
        "df": [str(test.df) for test in summary.tests],
        "χ²": ["none" if t.chi_square is None else number(t.chi_square) for t in summary.tests],
        "p": [_p_text(test.p) for test in summary.tests],
    }
    values = [number(getattr(summary, name), 6) for name in FIGURES]
    return [
        *blocks,
        Words("Likelihood-ratio tests: χ² is how far the deviance rises without a predictor."),
        *_grids(tests, room),
        Words(""),
        grid_of({"the whole model": list(FIGURES.values()), "": values}),
    ]


def _wald_blocks(table: Coefficients, terms: list[str], positive: str, room: int) -> list[Block]:
    names = [_short_term(term) for term in terms]
    tests = {
        "term": names,
        "θ": figures(table.estimate, 6),
        "std. error": figures(table.standard_error, 5),
        "z": figures(table.z, 4),
        "p": [_p_text(p) for p in table.p],
    }
    # An odds ratio near 1 needs more digits, or a small unit would read as no effect at all.
    digits = 4 + np.clip(-np.log10(abs(table.estimate) + 1e-300), 1, 7).astype(int)
    ratios, lows, highs = (
        [text.replace("inf", "∞") for text in map(number, values, digits)] for values in table.odds
    )
    return [
        *_grids(tests, room),
        Words(f"One more unit of a term multiplies the odds of {short(positive)} by exp(θ):"),
        *_grids({"term": names, "odds ratio": ratios, "95% from": lows, "to": highs}, room),
    ]


def _grids(columns: dict[str, list[str]], room: int) -> list[Grid]:
    """One table, or where that is too wide, another for its last two columns."""
    whole, (names, *others) = grid_of(columns), columns.items()
    if whole.size(room)[0] <= room:
        return [whole]
    return [grid_of(dict([names, *part])) for part in (others[:-2], others[-2:])]


def _short_term(term: str) -> str:
    """Long names are cut, but never the power or the level that tells two terms apart."""
    parts = re.split(r"( \* | = |\^\d+)", term)
    text = "".join(part if i % 2 else short(part, _LONGEST_NAME) for i, part in enumerate(parts))
    return re.sub(r"\^(\d+)", lambda power: superscript(int(power[1])), text).replace(" * ", " × ")


def _p_text(p: float | None) -> str:
    return "none" if p is None else "<0.0001" if p < 1e-4 else f"{p:.4f}"


class CoefficientsView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.page = Page("Coefficients")
        self._summary: Deferred[Summary | str] = Deferred(self, state, self.refresh)
        self._shown: tuple[object, ...] = ()
        self.copy = button(
            "Copy as a table", "Copy the whole summary, to paste into a spreadsheet", self._copy
        )
        self.copy_csv = button(
            "Copy as CSV", "Copy the coefficients with all their digits", self._copy_csv
        )
        self.lay_out(self.page, self.control(row(self.copy, self.copy_csv, STRETCH)))

    def obstacle(self, frame: Frame) -> Obstacle | None:
        mode = frame.hypothesis.mode
        if not (mode.two_sided or mode.competing):
            reason = "One-vs-rest is several models, with no likelihood in common to summarise."
            return Obstacle(reason, "Switch to softmax", {"mode": "softmax"})
        run, pause, coding = frame.run, self._summary.pause, frame.dataset.coding
        summary = self._summary.get(
            (frame.problem, coding),
            lambda: [summarise(run, pause, coding)],
            family=(frame.problem.settings, coding.variables),
        )
        return Obstacle(summary) if isinstance(summary, str) else None

    def show_frame(self, frame: Frame) -> None:
        summary, names = self._summary.value, frame.dataset.class_names
        self.copy.setEnabled(summary is not None)
        self.copy_csv.setEnabled(summary is not None)
        self.copy_csv.setVisible(frame.hypothesis.mode.two_sided)
        room = self.width() - _MARGINS
        if (shown := (summary, names, room, theme.current())) != self._shown:
            self._shown = shown
            waiting = [Words("Working it out…")]
            self.page.show_blocks(
                summary_blocks(summary, names, room) if isinstance(summary, Summary) else waiting
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _copy(self) -> None:
        if isinstance(summary := self._summary.value, Summary):
            self._put(summary_text(summary))

    def _copy_csv(self) -> None:
        summary, frame = self._summary.value, self.state.frame
        if isinstance(summary, Summary) and summary.coefficients and frame:
            self._put(coefficients_csv(frame.dataset, summary.coefficients).decode("utf-8-sig"))

    def _put(self, text: str) -> None:
        QApplication.clipboard().setText(text)
        self.state.noticed.emit("The table is on the clipboard.")
