"""Choose what to draw, as what, and how large."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from explorer.ui.dialogs.messages import Dialog
from explorer.ui.offscreen.renderer import LARGEST, LARGEST_GIF, SMALLEST, SUBJECTS, PictureSpec
from explorer.ui.widgets.controls import label
from explorer.ui.widgets.fields import Choice, WholeNumber
from explorer.ui.widgets.layout import form, row

CLIPBOARD = "clipboard"
KINDS = {
    ".png": "PNG image",
    ".svg": "SVG drawing",
    ".gif": "GIF of the run, with its cost",
    CLIPBOARD: "Image on the clipboard",
}
_GIF_SIZE = QSize(1280, 720)


class PictureDialog(Dialog):
    def __init__(self, parent: QWidget, subject: str, still_size: QSize) -> None:
        super().__init__(parent, "Export a picture", "Export")
        self._still_size, self._animated = still_size, False
        self.subject = Choice("Picture of", "What to draw", lambda _: None)
        self.subject.show_choices(SUBJECTS, subject)
        self.kind = Choice("Format", "A GIF has the cost curve beside the picture", self._fit_sizes)
        self.kind.show_choices(KINDS, ".png")
        self.sides = [
            WholeNumber(name, f"{name} in pixels", (SMALLEST, LARGEST), lambda _: None)
            for name in ("Width", "Height")
        ]
        size = row(self.sides[0], label("×"), self.sides[1], label("pixels"))
        self.lay_out(form({"Picture of": self.subject, "Format": self.kind, "Size": size}))
        self._show_size(still_size, LARGEST)

    def spec(self) -> PictureSpec:
        kind = self.kind.value()
        sides = (side.value() for side in self.sides)
        return PictureSpec(self.subject.value(), ".png" if kind == CLIPBOARD else kind, *sides)

    def _fit_sizes(self, kind: str) -> None:
        if self._animated != (kind == ".gif"):
            self._animated = kind == ".gif"
            if self._animated:
                self._show_size(_GIF_SIZE, LARGEST_GIF)
            else:
                self._show_size(self._still_size, LARGEST)

    def _show_size(self, size: QSize, largest: int) -> None:
        for side, value in zip(self.sides, (size.width(), size.height()), strict=True):
            side.setMaximum(largest)
            side.setValue(value)
