"""Words laid over the canvas: what to do first, passing news, and offers that wait."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QWidget

from explorer.ui.plots.canvas import Canvas
from explorer.ui.state.state import State
from explorer.ui.widgets.controls import button, icon_button, label
from explorer.ui.widgets.layout import column, replace_contents, row, with_role

_OFFERED = ("overlapping", "rings", "moons", "three")
_TOAST_MS = 4500


class Notices(QObject):
    """Clicks pass through the words, so nothing stands between the user and the first point."""

    def __init__(self, canvas: Canvas, state: State, actions: Mapping[str, QAction]) -> None:
        super().__init__(canvas)
        self._canvas, self._state = canvas, state
        self.title, self.hint = label(role="title"), label(wrap=True)
        self._guide = column(self.title, self.hint)
        offered = [actions[f"example.{name}"] for name in _OFFERED]
        buttons = (button(each.text(), "Open this example", each.trigger) for each in offered)
        self.examples = row(label("Or try", "note"), *buttons)
        self.toast = with_role(label(wrap=True), "toast")
        for words in (self.title, self.hint, self.toast):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for part in (self._guide, self.examples, self.toast):
            part.setParent(canvas)
            part.setAttribute(
                Qt.WidgetAttribute.WA_TransparentForMouseEvents, part is not self.examples
            )
        self.toast.hide()
        self._timer = QTimer(self, singleShot=True, interval=_TOAST_MS)
        self._timer.timeout.connect(self.toast.hide)
        state.noticed.connect(self._announce)
        state.opened.connect(self.toast.hide)
        state.document_changed.connect(self._refresh)
        state.pointer.tool_changed.connect(self._refresh)
        canvas.field.geometryChanged.connect(self._refresh)
        canvas.field.geometryChanged.connect(self._place_toast)

    def _announce(self, text: str) -> None:
        self.toast.setText(text)
        self.toast.setParent(self._canvas.window() if self._canvas.isHidden() else self._canvas)
        self._place_toast()
        self.toast.show()
        self._timer.start()

    def _place_toast(self) -> None:
        field, text = self._canvas.field.geometry().toRect(), self.toast.text()
        if self.toast.parent() is not self._canvas:  # another picture fills the window
            field = self._canvas.window().rect().adjusted(0, 80, 0, 0)
        width = min(self.toast.fontMetrics().horizontalAdvance(text) + 40, field.width() - 24)
        self.toast.setGeometry(
            field.center().x() - width // 2,
            field.top() + 12,
            width,
            self.toast.heightForWidth(width),
        )

    def _refresh(self) -> None:
        document, field = self._state.document, self._canvas.field.geometry().toRect()
        data = document.dataset
        self._guide.setVisible(not document.trainable)
        self.examples.setVisible(not len(data) and self.examples.sizeHint().width() < field.width())
        if document.trainable:
            return
        current = self._state.pointer.label
        names = [name[:24] for name in data.class_names]
        this, following = names[current], names[(current + 1) % len(names)]
        if len(names) == 1:
            title, hint = "A boundary needs two classes", "Add a class with the + beside Classes."
        elif not len(data):
            title = "Click to place points"
            hint = f"A left click adds {this}, and a right click adds {following}.\n"
            hint += "Or drop a table of your own here."
        else:
            click, name = ("right", following) if data.class_counts[current] else ("left", this)
            title, hint = "Now a point of another class", f"A {click} click adds {name}."
        self.title.setText(title)
        self.hint.setText(hint)
        height = self._guide.heightForWidth(field.width())
        top = field.top() + 56 if len(data) else field.center().y() - height
        self._guide.setGeometry(field.left(), top, field.width(), height)
        self.examples.adjustSize()
        self.examples.move(
            field.center().x() - self.examples.width() // 2,
            field.bottom() - self.examples.height() - 14,
        )


class Banner(QWidget):
    """A sentence with buttons, which stays until it is answered or closed."""

    def __init__(self) -> None:
        super().__init__()
        self.text = label(wrap=True)
        self._answers = row()
        layout = QHBoxLayout(with_role(self, "banner"))
        layout.setContentsMargins(14, 4, 8, 4)
        layout.addWidget(self.text, 1)
        layout.addWidget(self._answers)
        layout.addWidget(icon_button("close", "Close", "Close this message", self.hide))
        self.hide()

    def offer(self, text: str, answers: Mapping[str, Callable[[], object]]) -> None:
        self.text.setText(text)
        replace_contents(
            self._answers, *(button(title, title, do) for title, do in answers.items())
        )
        self.show()
