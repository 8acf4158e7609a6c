"""Keys, the wheel and the clipboard go where the user means them to, and cells tell the truth."""

import csv
import io
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QScrollArea, QWidget

from explorer.document import edits
from explorer.document.dataset import Dataset
from explorer.document.table import Table
from explorer.ui.filing.exporting import write_picture
from explorer.ui.offscreen.renderer import PictureSpec
from explorer.ui.widgets.fields import Choice, NumberField, WholeNumber
from explorer.ui.widgets.layout import column, holding


def enter(user, field, text):
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    user.keys("Return")


@pytest.mark.parametrize("canvas_shown", [True, False])
def test_after_enter_a_field_gives_the_keys_back(user, canvas_shown):
    user.load("blobs")
    user.canvas.setVisible(canvas_shown)
    enter(user, user.window.parts.settings.model.degree, "2")
    user.keys("E")
    enter(user, user.window.parts.settings.training.alpha, "0.01")
    user.wait(lambda: user.state.player.settled)
    user.state.playback(user.state.player.seek, 1)
    user.wait(lambda: user.frame.step == 1)
    user.keys("R")
    user.wait(lambda: user.frame.step == 0)
    assert (user.settings.degree, user.state.pointer.tool) == (2, "erase")
    assert (user.settings.alpha, user.window.parts.settings.training.alpha.text()) == (0.01, "0.01")


def test_after_enter_a_weight_that_was_clicked_gives_the_keys_back(user):
    user.load("blobs")
    user.finish()
    table = user.view("weights").table
    cell = table.visualRect(table.model().index(1, 0)).center()
    QTest.mouseClick(table.viewport(), Qt.LeftButton, pos=cell)
    enter(user, QApplication.focusWidget(), "3")
    user.wait(lambda: user.frame.hypothesis.weights[0, 1] == pytest.approx(3))
    user.keys("E")
    assert user.state.pointer.tool == "erase"


def test_in_a_dialog_a_field_keeps_the_keys(user):
    fields = [NumberField("a", "", lambda _: None), WholeNumber("b", "", (0, 9), lambda _: None)]
    dialog = holding(QDialog(user.window), column(*fields))
    dialog.show()
    dialog.activateWindow()
    user.wait(dialog.isActiveWindow)
    for field in fields:
        enter(user, field, "5")
        assert field.hasFocus()
    dialog.close()


@pytest.mark.parametrize("kind", [Choice, WholeNumber])
def test_the_wheel_scrolls_the_panel_and_not_the_field_that_it_passes(user, qtbot, kind):
    heard = []
    if kind is Choice:
        field = Choice("List", "", heard.append)
        field.show_choices({0: "first", 1: "second"}, 0)
    else:
        field = WholeNumber("Number", "", (-9, 9), heard.append)
    panel = QScrollArea()
    qtbot.addWidget(panel)
    panel.setWidget(column(field, QWidget(minimumHeight=2000, minimumWidth=100)))
    panel.show()
    panel.activateWindow()
    user.wait(panel.isActiveWindow)
    panel.setFocus()
    QTest.wheelEvent(panel.windowHandle(), field.mapTo(panel, QPoint(9, 9)), QPoint(0, -120))
    user.wait(lambda: heard or panel.verticalScrollBar().value())
    assert (heard, field.value(), field.hasFocus()) == ([], 0, False)


NAMES = ["=1+1", 'tab\t"quote"', "NA"]


@pytest.fixture
def extended(user):
    """A table of six rows, with one point added."""
    points = np.random.default_rng(0).normal(size=(6, 2))
    data = Dataset.of(points, [0, 1, 2] * 2, NAMES, ["@age", "pay"], "kind")
    user.load(replace(data, table=Table.without_columns(6)))
    user.state.configure("Newton", optimizer="newton", l2=1.0)
    user.state.edit("Add", lambda d: edits.add_points(d, np.array([[0.5, 1e-9]]), 0))
    user.finish()
    return user


def test_selected_rows_are_copied_as_shown_and_paste_back_as_the_same_points(extended):
    user, data = extended, extended.data
    user.keys("T")
    view = user.window.parts.details.view
    view.table.sortByColumn(0, Qt.DescendingOrder)
    user.state.pointer.select(np.array([2, 3, 7]))
    user.keys("Ctrl+C")
    header, *rows = csv.reader(io.StringIO(QApplication.clipboard().text()), delimiter="\t")
    assert header == ["#", "'@age", "pay", "kind", "P(own)", "added"]
    assert [(row[0], row[3], row[5]) for row in rows] == [
        ("7", "'=1+1", "yes"),
        ("3", "NA", "no"),
        ("2", NAMES[1], "no"),
    ]
    assert np.array([row[1:3] for row in rows], float).tolist() == data.points[[6, 2, 1]].tolist()
    assert f"{float(rows[0][4]):.4f}" == view.model.index(0, 4).data().rstrip(" ✗")
    user.will_answer("Discard")
    user.keys("Ctrl+V")
    assert user.data.points.tolist() == data.points[[6, 2, 1]].tolist()
    assert [user.data.class_names[k] for k in user.data.labels] == [NAMES[k] for k in (0, 2, 1)]
    assert user.data.axis_names == data.axis_names


def test_with_no_rows_selected_the_picture_is_copied(extended):
    QApplication.clipboard().clear()
    extended.keys("T", "Ctrl+C")
    assert not QApplication.clipboard().image().isNull()


def test_an_added_point_is_marked_wherever_it_is_listed(extended, tmp_path):
    user, data = extended, extended.data
    model = user.view("table").model
    assert [model.index(line, 0).data() for line in (5, 6)] == ["6", "added 7"]
    assert model.index(6, 0).data(Qt.ToolTipRole) == "Added point 7"
    sheet = user.view("arithmetic").page
    for number, name in ((6, "Row 6:"), (7, "Added point 7:")):
        user.state.pointer.select(np.array([number]))
        assert sheet.text().startswith(name)
    for command in ("predictions_csv", "points_csv"):
        user.will_pick(tmp_path / f"{command}.csv")
        user.command(command)
    rows = csv.DictReader(io.StringIO((tmp_path / "predictions_csv.csv").read_text("utf-8-sig")))
    assert [row["added"] for row in rows] == ["no"] * 6 + ["yes"]
    user.will_answer("Discard")
    user.window.open(tmp_path / "points_csv.csv")
    assert user.data.points.tolist() == data.points.tolist()


@pytest.mark.parametrize("height", [720, 1200])
def test_no_weight_in_view_is_blank(user, height):
    user.window.showNormal()
    user.window.resize(1280, height)
    user.load("blobs")
    user.finish()
    user.keys("Left")
    table = user.view("weights").table

    def blank():
        user.rest()
        cells = (table.item(term, 0) for term in range(table.rowCount()))
        room = table.viewport().rect()
        return [c.row() for c in cells if table.visualItemRect(c).intersects(room) and not c.text()]

    for degree in (1, 5, 2, 1, 3, 4):
        user.state.configure("Set the degree", degree=degree)
        assert blank() == []
        user.keys("F5")
        assert blank() == []
        table.scrollToBottom()
        assert blank() == []


def test_an_svg_is_well_formed_whatever_the_names_and_any_browser_has_its_font(user, tmp_path):
    user.load("blobs")
    for label, name in enumerate(["a\x01\x1b\uffffb", 'font-family="x"']):
        user.state.edit("Rename", lambda d, k=label, n=name: edits.rename_class(d, k, n))
    user.finish()
    write_picture(user.window.filing, PictureSpec("canvas", ".svg", 640, 400), tmp_path / "a.svg")
    texts = ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text")
    assert {"a\ufffd\ufffd\ufffdb", 'font-family="x"'} <= {text.text for text in texts}
    assert all(text.get("font-family").endswith(", sans-serif") for text in texts)


@pytest.mark.parametrize("header", ["a,b,c,d,kind\n", ""])
def test_choose_columns_shows_the_columns_in_use_whatever_the_axes_are_called(
    user, tmp_path, header
):
    rows = [f"{k * 0.5},{k % 7 * 1.5},{k % 9 * 2.5},{k * k}.5,{'xy'[k % 2]}" for k in range(40)]
    (tmp_path / "wide.csv").write_text(header + "\n".join(rows))

    def columns(change_to=None):
        """The column that the dialog shows as x₂ when it opens."""
        shown = []

        def fill(dialog):
            shown.append(dialog.roles[1].value())
            if change_to is not None:
                user.choose(dialog.roles[1], dialog.trial.table.names[change_to])
                user.wait(dialog.confirm.isEnabled)
            user.press("Cancel" if change_to is None else dialog.confirm, dialog)

        user.will_answer(fill)
        user.command("columns")
        return shown[0]

    user.will_answer("Open")
    user.window.open(tmp_path / "wide.csv")
    assert columns(change_to=2) == 1
    user.state.edit("Rename", lambda d: edits.rename_axes(d, ["a", "b"]))
    assert columns(change_to=3) == 2
    assert user.data.points[3].tolist() == [1.5, 9.5]
    for keys, column_shown in (("Ctrl+Z", 2), ("Ctrl+Z", 2), ("Ctrl+Z", 1), ("Ctrl+Y", 2)):
        user.keys(keys)
        assert columns() == column_shown
    user.keys("Ctrl+Z")
    user.state.configure("Set λ", l2=1.0)
    assert columns() == 1
