"""The controls for the model: its mode and its terms."""

from collections.abc import Set
from itertools import groupby

from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from explorer.model.limits import MAX_DEGREE
from explorer.model.modes import MODES
from explorer.model.notation import term_title
from explorer.model.settings import SETTINGS
from explorer.model.terms import INTERCEPT, Term, term_symbol
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.widgets.controls import button, label, pop_up
from explorer.ui.widgets.fields import Choice, Segments, WholeNumber
from explorer.ui.widgets.layout import Scrolling, column, holding, keeping_its_room, row

_ACROSS, _TALLEST = MAX_DEGREE + 1, 420


def _terms_width() -> int:
    """Room for "66 terms". Its padding does not grow with the type."""
    return theme.current().px(50) + 30


class ModelPanel(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._last_degree = 2
        self._in_full: Set[str] = set()
        self.mode = Segments(
            {name: (mode.title, mode.summary) for name, mode in MODES.items()},
            lambda mode: state.configure(mode=mode),
        )
        positive, degree = SETTINGS["positive"], SETTINGS["degree"]
        self.positive = Choice(positive.label, positive.help, lambda k: state.configure(positive=k))
        self.kind = Segments(
            {
                False: ("Linear", "A straight boundary, from 1, x₁ and x₂"),
                True: ("Polynomial", "A curved boundary, from powers and products of x₁ and x₂"),
            },
            lambda curved: self._set_degree(self._last_degree if curved else 1),
        )
        self.degree = WholeNumber(degree.label, degree.help, (1, MAX_DEGREE), self._set_degree)
        self.terms = button("Terms", "Switch single terms on and off", self._show_terms)
        keeping_its_room(self.terms)  # or the degree's arrows would move from under the hand
        state.options_changed.connect(lambda: self.terms.setMinimumWidth(_terms_width()))
        self._positive_row = row(label(positive.label), self.positive)
        self.degree.setSizePolicy(self.positive.sizePolicy())
        self.rows = {
            "mode": column(self.mode, self._positive_row),
            "features": column(self.kind, row(label(degree.label), self.degree, self.terms)),
        }
        self.heading = label("Model", "heading")
        holding(self, column(self.heading, *self.rows.values()))
        state.document_changed.connect(self._refresh)
        state.opened.connect(self._forget_degree)
        self._refresh()

    def show_in_full(self, rows: Set[str]) -> None:
        """These rows also show their lesser controls: the positive class, and the terms."""
        self._in_full = rows
        self._refresh()

    def _forget_degree(self) -> None:
        self._last_degree = max(2, self._state.document.settings.degree)

    def _set_degree(self, degree: int) -> None:
        settings = self._state.document.settings
        off = tuple(term for term in settings.terms_off if sum(term) <= degree)
        self._state.configure("Change the degree", degree=degree, terms_off=off)

    def _show_terms(self) -> None:
        """A triangle of switches: the terms of one total degree fill a row, or several."""
        document = self._state.document
        switches = QWidget()
        grid = QGridLayout(switches)
        grid.setSpacing(4)
        grid.setContentsMargins(0, 0, 0, 0)
        every = document.dataset.coding.terms(document.settings.degree)
        for _, terms in groupby(every, sum):
            first = grid.rowCount()
            for place, term in enumerate(terms):
                grid.addWidget(self._switch(term), first + place // _ACROSS, place % _ACROSS)
        scrolling = Scrolling(switches)
        size = switches.sizeHint()
        bar = scrolling.verticalScrollBar().sizeHint().width() * (size.height() > _TALLEST)
        scrolling.setMinimumWidth(size.width() + bar)
        scrolling.setFixedHeight(min(size.height(), _TALLEST))
        hint = label("Click a term to switch it on or off.", "note")
        page = column(hint, scrolling, margins=(10,) * 4)
        pop_up(page, self.terms, self.terms.rect().bottomLeft())

    def _switch(self, term: Term) -> QPushButton:
        def toggle() -> None:
            off = set(self._state.document.settings.terms_off) ^ {term}
            self._state.configure(terms_off=tuple(sorted(off)))

        fixed = term == INTERCEPT
        title = term_title(term, self._state.document.dataset.coding)
        tip = "The intercept is always on" if fixed else f"Switch {title} on or off"
        switch = button(term_symbol(term), tip, toggle)
        switch.setCheckable(True)
        switch.setChecked(term not in self._state.document.settings.terms_off)
        switch.setEnabled(not fixed)
        return switch

    def _refresh(self) -> None:
        document = self._state.document
        data, settings = document.dataset, document.settings
        self.mode.show_value(settings.mode)
        matters = "mode" in self._in_full or len(data.present) > 2
        self._positive_row.setVisible(document.positive is not None and matters)
        names = {k: data.classes[k].name for k in data.present}
        self.positive.show_choices(names, document.positive)
        self.kind.show_value(settings.degree > 1)
        self.degree.show_value(settings.degree)
        if settings.degree > 1:
            self._last_degree = settings.degree
        on = len(settings.terms(data.coding))
        every = data.coding.terms(settings.degree)
        self.terms.setText(f"{on} terms" if on == len(every) else f"{on} of {len(every)}")
        self.terms.setVisible("features" in self._in_full or settings.degree > 1 or on < len(every))
