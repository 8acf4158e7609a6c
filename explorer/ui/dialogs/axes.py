"""Give the axes other names."""

from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.document import edits
from explorer.model.terms import axis_symbol
from explorer.ui.dialogs.messages import Dialog
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.widgets.controls import described
from explorer.ui.widgets.layout import Scrolling, form


def rename_axes(parent: QWidget, state: State) -> None:
    fields: dict[str, QLineEdit] = {}
    sides = dict(zip(state.slice.axes, ("Horizontal axis", "Vertical axis"), strict=False))
    data = state.document.dataset
    for i, each in enumerate(data.predictors):
        symbol = axis_symbol(i)
        numbered = str(i + 1) if data.coding.has_categories else symbol  # x₂ may be a level's
        title = f"{sides.get(i, 'Predictor')} {numbered}"
        field = QLineEdit("" if each.name == symbol else each.name, placeholderText=symbol)
        field.setMinimumWidth(theme.current().px(220))
        fields[title] = described(field, title, "Left empty, the axis has its symbol")
    dialog = Dialog(parent, "Rename the axes", "Rename")
    listed = form(fields)
    scrolling = Scrolling(listed)
    scrolling.setMinimumSize(listed.sizeHint().width() + 16, min(listed.sizeHint().height(), 380))
    dialog.lay_out(scrolling)
    next(iter(fields.values())).setFocus()
    if dialog.confirmed():
        names = [field.text() for field in fields.values()]
        state.edit("Rename the axes", lambda document: edits.rename_axes(document, names))
