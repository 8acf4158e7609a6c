"""Names from a user's table are never read as markup, or as marking a shortcut."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QLabel, QWidget

from explorer.ui.views import VIEW_GROUPS

MARK = "<i>&"


def misread(root):
    """Each text under `root` in which Qt would act on the mark."""
    texts = []
    for widget in root.findChildren(QWidget):
        texts.append(widget.toolTip())
        if isinstance(widget, QLabel) and widget.textFormat() != Qt.PlainText:
            texts.append(widget.text())
        elif isinstance(widget, QAbstractButton):
            texts.append(widget.text().replace("&&", ""))
    return [text for text in texts if MARK in text]


def test_in_the_column_chooser_and_in_every_view(user, tmp_path):
    rows = [
        f"{k * 7 % 31}.5,{k % 11}.5,{MARK}{'uv'[k % 2]},{MARK}{'pqr'[k % 3]}" for k in range(40)
    ]
    (tmp_path / "a.csv").write_text("\n".join([",".join(MARK + name for name in "abcd"), *rows]))
    found = []

    def use_the_category(dialog):
        user.choose(dialog.details.add, MARK + "c")
        user.wait(dialog.confirm.isEnabled)
        found.extend(misread(dialog))
        user.press(dialog.confirm)

    user.will_answer(use_the_category)
    user.window.open(tmp_path / "a.csv")
    assert user.data.predictors[2].levels == (MARK + "u", MARK + "v")
    user.finish()
    for group in VIEW_GROUPS.values():
        for name in group:
            user.view(name)
            found += misread(user.window)
    assert found == []
