"""The list of classes: choose, add, rename, recolour, remove."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import (
    QColorDialog,
    QHeaderView,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from explorer.document import edits
from explorer.ui.plots.markers import marker_of, sprites
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.widgets.cell_editing import CellEditing
from explorer.ui.widgets.controls import described, icon_button, label, menu_button
from explorer.ui.widgets.layout import STRETCH, column, holding, row

_MOST_ROWS = 4


def add_class(state: State) -> None:
    state.edit("Add a class", edits.add_class)
    state.pointer.choose_label(len(state.document.dataset.classes) - 1)


def choose_class(state: State, label: int) -> None:
    """The first number past the last class makes a new one."""
    count = len(state.document.dataset.classes)
    if label < count:
        state.pointer.choose_label(label)
    elif label == count:
        add_class(state)


class ClassesPanel(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._shown: tuple[object, ...] = ()
        tip = "A left click adds a point of the chosen class, and a right click one of the next."
        self.list = described(QTreeWidget(), "Classes", tip + " Double-click to rename.")
        self.list.setColumnCount(2)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        CellEditing(self.list, state)
        header = self.list.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)

        add = icon_button("plus", "Add a class", "Add a class", lambda: add_class(state))
        menu = QMenu(self)
        menu.addAction("Rename", self.rename)
        menu.addAction("Colour…", self.recolour)
        menu.addAction("Remove, with its points", self.remove)
        tip = "Rename, recolour or remove the chosen class"
        more = menu_button("more", "Change the class", tip, menu)
        heading = row(label("Classes", "heading"), STRETCH, more, add, spacing=0)
        holding(self, column(heading, self.list, spacing=2))

        self.list.currentItemChanged.connect(self._chosen)
        self.list.itemDoubleClicked.connect(self.rename)
        self.list.itemChanged.connect(self._renamed)
        self.list.customContextMenuRequested.connect(
            lambda at: menu.popup(self.list.mapToGlobal(at))
        )
        state.document_changed.connect(self._refresh)
        state.options_changed.connect(self._refresh)
        state.pointer.tool_changed.connect(self._refresh)
        self._refresh()

    def rename(self) -> None:
        self.list.edit(self.list.currentIndex().siblingAtColumn(0))

    def recolour(self) -> None:
        label = self._state.pointer.label
        before = theme.current().colour_of(self._state.document.dataset.classes[label])
        colour = QColorDialog.getColor(QColor(before), self, "Class colour")
        if colour.isValid():
            self._state.edit("Recolour", lambda d: edits.recolour_class(d, label, colour.name()))

    def remove(self) -> None:
        label = self._state.pointer.label
        self._state.edit("Remove a class", lambda d: edits.remove_class(d, label))

    def _chosen(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            self._state.pointer.choose_label(self.list.indexOfTopLevelItem(item))

    def _renamed(self, item: QTreeWidgetItem) -> None:
        label, name = self.list.indexOfTopLevelItem(item), item.text(0)
        self._shown = ()
        self._state.edit("Rename a class", lambda d: edits.rename_class(d, label, name))
        self._refresh()

    def _refresh(self) -> None:
        data, look = self._state.document.dataset, theme.current()
        restyle, self._shown = self._shown != (data.classes, look), (data.classes, look)
        with QSignalBlocker(self.list):
            while self.list.topLevelItemCount() > len(data.classes):
                self.list.takeTopLevelItem(self.list.topLevelItemCount() - 1)
            for k, point_class in enumerate(data.classes):
                item = self.list.topLevelItem(k) or QTreeWidgetItem(self.list)
                item.setText(1, f"{data.class_counts[k]:,} ")
                if restyle:
                    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                    item.setText(0, point_class.name)
                    picture = sprites((marker_of(point_class, 11),), 3)
                    swatch = QIcon(picture)
                    swatch.addPixmap(picture, QIcon.Mode.Selected)
                    item.setIcon(0, swatch)
                    item.setTextAlignment(
                        1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                    )
                    item.setForeground(1, QColor(look.muted))
                if k == self._state.pointer.label:
                    self.list.setCurrentItem(item)
        if restyle:
            self.list.setIconSize(QSize(look.px(20), look.px(20)))
            self.list.setFixedHeight(look.px(25) * min(len(data.classes), _MOST_ROWS) + 2)
