"""Give the axes other names."""

from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.document import edits
from explorer.document.dataset import AXIS_NAMES
from explorer.ui.dialogs.messages import Dialog
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.widgets.controls import described
from explorer.ui.widgets.layout import form


class AxesDialog(Dialog):
    def __init__(self, parent: QWidget, names: tuple[str, ...]) -> None:
        super().__init__(parent, "Rename the axes", "Rename")
        self.fields: dict[str, QLineEdit] = {}
        for side, symbol, name in zip(("Horizontal", "Vertical"), AXIS_NAMES, names, strict=False):
            title = f"{side} axis {symbol}"
            field = QLineEdit("" if name == symbol else name, placeholderText=symbol)
            field.setMinimumWidth(theme.current().px(220))
            self.fields[title] = described(field, title, "Left empty, the axis has its symbol")
        self.lay_out(form(self.fields))
        next(iter(self.fields.values())).setFocus()


def rename_axes(parent: QWidget, state: State) -> None:
    dialog = AxesDialog(parent, state.document.dataset.axis_names)
    if dialog.confirmed():
        names = [field.text() for field in dialog.fields.values()]
        state.edit("Rename the axes", lambda document: edits.rename_axes(document, names))
