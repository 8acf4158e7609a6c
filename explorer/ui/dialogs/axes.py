"""Give the axes other names."""

from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.document import edits
from explorer.model.terms import axis_symbol
from explorer.ui.dialogs.messages import Dialog
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.widgets.controls import described
from explorer.ui.widgets.layout import form


class AxesDialog(Dialog):
    def __init__(self, parent: QWidget, names: tuple[str, ...], axes: tuple[int, ...]) -> None:
        super().__init__(parent, "Rename the axes", "Rename")
        self.fields: dict[str, QLineEdit] = {}
        sides = dict(zip(axes, ("Horizontal axis", "Vertical axis"), strict=False))
        for i, name in enumerate(names):
            symbol = axis_symbol(i)
            title = f"{sides.get(i, 'Predictor')} {symbol}"
            field = QLineEdit("" if name == symbol else name, placeholderText=symbol)
            field.setMinimumWidth(theme.current().px(220))
            self.fields[title] = described(field, title, "Left empty, the axis has its symbol")
        self.lay_out(form(self.fields))
        next(iter(self.fields.values())).setFocus()


def rename_axes(parent: QWidget, state: State) -> None:
    dialog = AxesDialog(parent, state.document.dataset.axis_names, state.slice.axes)
    if dialog.confirmed():
        names = [field.text() for field in dialog.fields.values()]
        state.edit("Rename the axes", lambda document: edits.rename_axes(document, names))
