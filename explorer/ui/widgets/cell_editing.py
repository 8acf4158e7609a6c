"""Typing in the cells of a table or a list, so that the text reaches only what it was typed for."""

from PySide6.QtCore import QAbstractItemModel, QEvent, QModelIndex, QObject, QPersistentModelIndex
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from explorer.ui.state.state import State
from explorer.ui.widgets.keys import give_keys_back

Index = QModelIndex | QPersistentModelIndex


class CellEditing(QStyledItemDelegate):
    """Becomes the delegate of a view, which must have its model.

    An open cell is abandoned when the points change or the rows move under it. A hidden view opens
    no cell and does not hold the keys, both of which Qt would allow.
    """

    def __init__(self, view: QAbstractItemView, state: State) -> None:
        super().__init__(view)
        self._view, self._state = view, state
        self._editor: QWidget | None = None
        self._opened_on: object = None
        view.setItemDelegate(self)
        view.installEventFilter(_KeysOnlyWhileVisible(view))
        view.model().layoutChanged.connect(self.abandon)
        state.document_changed.connect(self._abandon_if_stale)

    def abandon(self) -> None:
        """Close the open cell without entering its text."""
        editor, self._editor = self._editor, None
        if editor:
            self.closeEditor.emit(editor, QStyledItemDelegate.EndEditHint.NoHint)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        if not self._view.isVisible():
            return None  # type: ignore[return-value]
        self._editor, self._opened_on = super().createEditor(parent, option, index), self._subject()
        return self._editor

    def destroyEditor(self, editor: QWidget, index: Index) -> None:
        if editor is self._editor:
            self._editor = self._opened_on = None
        super().destroyEditor(editor, index)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        # Another listener to the same change may take the focus before the cell is abandoned.
        if editor is self._editor and self._opened_on == self._subject():
            self._editor = self._opened_on = None
            super().setModelData(editor, model, index)

    def _subject(self) -> object:
        return self._state.generation, self._state.document.dataset

    def _abandon_if_stale(self) -> None:
        if self._opened_on != self._subject():
            self.abandon()


class _KeysOnlyWhileVisible(QObject):
    def eventFilter(self, view: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.Hide) and isinstance(view, QWidget):
            focus = view.window().focusWidget()
            if focus and view.isAncestorOf(focus) and not view.isVisible():
                give_keys_back(view)
        return False
