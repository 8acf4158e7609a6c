"""Give the axes other names."""

from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.document import edits
from explorer.model.terms import axis_symbol
from explorer.ui.dialogs.messages import Dialog
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.widgets.controls import described
from explorer.ui.widgets.layout import form


def rename_axes(parent: QWidget, state: State) -> None:
    fields: dict[str, QLineEdit] = {}
    sides = dict(zip(state.slice.axes, ("Horizontal axis", "Vertical axis"), strict=False))
    for i, name in enumerate(state.document.dataset.axis_names):
        symbol = axis_symbol(i)
        title = f"{sides.get(i, 'Predictor')} {symbol}"
        field = QLineEdit("" if name == symbol else name, placeholderText=symbol)
        field.setMinimumWidth(theme.current().px(220))
        fields[title] = described(field, title, "Left empty, the axis has its symbol")
    dialog = Dialog(parent, "Rename the axes", "Rename")
    dialog.lay_out(form(fields))
    next(iter(fields.values())).setFocus()
    if dialog.confirmed():
        names = [field.text() for field in fields.values()]
        state.edit("Rename the axes", lambda document: edits.rename_axes(document, names))
