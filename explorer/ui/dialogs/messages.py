"""Message boxes. Their text is never read as markup, since it may quote a user's file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QWidget

from explorer.model.limits import Cancelled, Refusal
from explorer.ui.widgets.controls import described
from explorer.ui.widgets.layout import column, holding

Answer = QMessageBox.StandardButton
_CAPTIONS = {Answer.Save: "&Save", Answer.Discard: "&Discard", Answer.Cancel: "&Cancel"}


def message_box(parent: QWidget | None, text: str, details: str = "") -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Logit Explorer", text, Answer.Ok, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDetailedText(details)
    return box


def tell(parent: QWidget | None, text: str, details: str = "") -> None:
    box = message_box(parent, text, details)
    box.finished.connect(box.deleteLater)
    box.open()


def ask(
    parent: QWidget,
    text: str,
    answers: Answer,
    default: Answer,
    captions: Mapping[Answer, str] | None = None,
) -> Answer:
    box = message_box(parent, text)
    box.setStandardButtons(answers)
    box.setDefaultButton(default)
    for answer, caption in {**_CAPTIONS, **(captions or {})}.items():
        if answer in answers:
            box.button(answer).setText(caption)
    answer = Answer(box.exec())
    box.deleteLater()  # not sooner: a box that is deleted inside `exec` gives no answer
    return answer


@contextmanager
def refusals_shown(parent: QWidget) -> Iterator[None]:
    """Leave the block with a message on a refusal, and without one if the user cancels."""
    try:
        yield
    except Cancelled:
        pass
    except Refusal as refusal:
        tell(parent, str(refusal))


class Dialog(QDialog):
    """Content above a confirming button and Cancel."""

    def __init__(self, parent: QWidget, title: str, confirm: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._buttons = QDialogButtonBox()
        roles = QDialogButtonBox.ButtonRole
        self.confirm = described(self._buttons.addButton(confirm, roles.AcceptRole), confirm, title)
        described(self._buttons.addButton("Cancel", roles.RejectRole), "Cancel", "Change nothing")
        self.confirm.setDefault(True)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)

    def lay_out(self, *content: QWidget) -> None:
        holding(self, column(*content, self._buttons, margins=(16,) * 4, spacing=12))

    def confirmed(self) -> bool:
        accepted = self.exec() == QDialog.DialogCode.Accepted
        self.deleteLater()
        return accepted
