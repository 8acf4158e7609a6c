"""The classes, the model and the training. What few people need waits behind one link."""

from collections.abc import Set

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent

from explorer.document.document import Document
from explorer.model.numerals import short
from explorer.model.settings import SETTINGS
from explorer.ui.panels.classes import ClassesPanel
from explorer.ui.panels.model import ModelPanel
from explorer.ui.panels.training import TrainingPanel
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.widgets.controls import button, label
from explorer.ui.widgets.layout import STRETCH, Scrolling, column

_TUCKED_AWAY = frozenset(name for name, each in SETTINGS.items() if each.row) - {"alpha"}


class SettingsPanel(Scrolling):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._hidden: Set[str] = set()
        self._asked_for: Set[str] = set()
        self._unfolded = False
        self.classes = ClassesPanel(state)
        self.model, self.training = ModelPanel(state), TrainingPanel(state)
        self._rows = self.model.rows | self.training.rows
        for name, part in self._rows.items():
            part.setObjectName(name)
        tip = "The optimiser, the start, regularisation, class weights, the step limit and scaling"
        self.more = button("More settings", tip, self._toggle, "link")
        self.unusual = label(role="note", wrap=True)
        self._fold = column(self.more, self.unusual, spacing=0)
        parts = self.classes, self.model, self.training, self._fold
        self.setWidget(column(*parts, STRETCH, margins=(14, 6, 10, 6), spacing=8))
        state.document_changed.connect(self._refresh)
        state.options_changed.connect(self._refresh)
        self._refresh()

    @property
    def empty(self) -> bool:
        return self._hidden >= {"classes", *self._rows}

    def stage(self, hidden: Set[str], asked_for: Set[str]) -> None:
        """A lesson hides some rows, and asks for others, which are then never tucked away."""
        self._hidden, self._asked_for = hidden, asked_for
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where advice takes room from above, the control under the hand stays where it is."""
        bar, old, new = self.verticalScrollBar(), event.oldSize(), event.size()
        scrolled = bar.value()
        super().resizeEvent(event)
        if self.underMouse() and old.isValid() and theme.current().is_for_a_room:
            bar.setValue(scrolled + old.height() - new.height())

    def _toggle(self) -> None:
        self._unfolded = not self._unfolded
        self._refresh()
        # Once the column has been laid out again.
        QTimer.singleShot(30, self, lambda: self.ensureWidgetVisible(self.more, 0, 12))

    def _refresh(self) -> None:
        document, hidden = self._state.document, self._hidden
        in_full = self._rows.keys() if self._unfolded else self._asked_for
        shown = self._rows.keys() - hidden - (_TUCKED_AWAY - in_full)
        idle = document.settings.idle
        shown -= idle
        if "alpha" in idle:
            shown |= {"optimizer"} - hidden
        for name, part in self._rows.items():
            part.setVisible(name in shown)
        self.classes.setHidden("classes" in hidden)
        self.model.show_in_full(in_full)
        for panel in (self.model, self.training):
            panel.setVisible(bool(shown & panel.rows.keys()))
            # For a room the headings give way, so that α is in sight.
            panel.heading.setHidden(
                bool(hidden & panel.rows.keys()) or theme.current().is_for_a_room
            )

        self._fold.setVisible(bool(_TUCKED_AWAY - hidden - self._asked_for))
        self.more.setText("Fewer settings" if self._unfolded else "More settings")
        in_sight = (shown - {"mode"}) | in_full | hidden | idle
        words = [text for name, text in _unusual(document).items() if name not in in_sight]
        self.unusual.setText("  ·  ".join(words))
        self.unusual.setVisible(bool(words))


def _unusual(document: Document) -> dict[str, str]:
    """In words, each row's setting that is not the default."""
    data, unusual = document.dataset, {}
    for name, described in SETTINGS.items():
        value = getattr(document.settings, name)
        if name in _TUCKED_AWAY and described.phrase and value != described.default:
            unusual[name] = described.phrase(value)
    if len(data.present) == 2 and document.positive == data.present[0]:
        unusual["mode"] = f"{short(data.class_names[data.present[0]], 16)} is positive"
    return unusual
