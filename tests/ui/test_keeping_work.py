"""Work is never lost to a save, nor altered by a view that has fallen behind."""

import os

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from explorer.document import edits
from explorer.document.dataset import Dataset
from explorer.document.document import Project
from explorer.document.examples import Recipe, generate
from explorer.files.assets import ASSETS
from explorer.files.project import load_project, save_project


@pytest.fixture
def project(tmp_path):
    save_project(tmp_path / "shared.logit", Project(generate("blobs", Recipe(20))))
    return tmp_path / "shared.logit"


def points_in(path):
    return len(load_project(path).document.dataset)


def add_point(user):
    user.state.edit("Add", lambda d: edits.add_points(d, np.zeros((1, 2)), 0))


@pytest.fixture
def overtaken(new_user, project):
    """A window with 21 points, whose file another window has since saved with 22."""
    other, user = new_user(), new_user()
    for each in (other, user, other):
        if not len(each.data):
            each.window.open(project)
        add_point(each)
    other.command("save")
    user.focus()
    return user


@pytest.mark.parametrize("closing", [False, True])
def test_save_asks_before_it_overwrites_what_another_window_saved(overtaken, project, closing):
    def save(answer):
        if closing:
            overtaken.will_answer("Save")
        said = overtaken.will_answer(answer)
        overtaken.command("quit" if closing else "save")
        return said

    for refuse in ("Cancel", lambda box: QTest.keyClick(box, Qt.Key_Escape)):
        assert "“shared.logit” has been changed" in save(refuse)[0]
        assert points_in(project) == 22
        assert overtaken.window.isVisible() and overtaken.window.filing.unsaved
    save("Overwrite")
    assert points_in(project) == 21
    assert overtaken.window.isVisible() != closing


def test_enter_keeps_both_versions_of_a_changed_project(overtaken, project):
    mine = project.with_name("mine.logit")
    overtaken.will_pick(mine)
    overtaken.will_answer(lambda box: QTest.keyClick(box, Qt.Key_Return))
    overtaken.keys("Ctrl+S")
    add_point(overtaken)
    add_point(overtaken)
    overtaken.keys("Ctrl+S")
    assert (points_in(project), points_in(mine)) == (22, 23)


def test_a_change_is_told_by_the_content_and_not_by_the_date(user, project):
    user.window.open(project)
    for harmless in (lambda: os.utime(project, (1, 1)), lambda: None, project.unlink):
        harmless()
        add_point(user)
        user.keys("Ctrl+S")
        assert points_in(project) == len(user.data)
    before = project.stat()
    project.write_bytes(project.read_bytes().replace(b'"A"', b'"Z"'))
    os.utime(project, ns=(before.st_atime_ns, before.st_mtime_ns))
    user.will_answer("Cancel")
    user.keys("Ctrl+S")
    assert load_project(project).document.dataset.class_names[0] == "Z"


def test_work_whose_model_is_refused_is_saved_and_recovered(user, tmp_path):
    times = 1.7e18 + 1e15 * np.arange(30)
    user.load(Dataset.of(np.c_[times, np.arange(30) % 7], np.arange(30) % 2, ["no", "yes"]))
    user.finish()
    user.state.configure("Set the degree", degree=10)
    user.wait(lambda: user.state.player.race.failure)
    user.will_pick(tmp_path / "refused.logit")
    user.wait(user.window.recovery.copy.exists)
    assert load_project(user.window.recovery.copy).document.settings.degree == 10
    user.keys("Ctrl+S", "Ctrl+N")
    user.window.open(tmp_path / "refused.logit")
    assert (user.data.points[:, 0].tolist(), user.settings.degree) == (times.tolist(), 10)
    user.state.configure("Set the degree", degree=1)
    assert user.finish().step > 0


@pytest.mark.parametrize("lesson", [False, True])
def test_a_hidden_points_table_takes_no_keys(user, project, lesson):
    user.load("moons")
    user.keys("T", "Down", "Right", "Esc")
    view = user.window.parts.details.view
    view.parentWidget().hide()
    user.window.open(ASSETS / "lessons" / "02-sigmoid.toml" if lesson else project)
    user.rest()
    data = user.data
    view.setFocus()
    assert QApplication.focusWidget().isVisible()
    user.keys("2", "Return")
    user.rest()
    assert user.data is data
    assert user.state.pointer.label == 1
    assert not view.model.setData(view.model.index(1, 1), "2")
    assert user.data is data


def points_cell(user):
    table = user.view("table").table
    table.setFocus()
    table.setCurrentIndex(table.model().index(0, 1))
    user.keys("F2")
    return table


def weights_cell(user):
    table = user.view("weights").table
    cell = table.visualRect(table.model().index(1, 0)).center()
    QTest.mouseClick(table.viewport(), Qt.LeftButton, pos=cell)
    return table


def class_name(user):
    user.keys("F2")
    return user.window.parts.settings.classes.list


def half_type(user, open_editor):
    user.load("blobs")
    user.finish()
    table = open_editor(user)
    editor = QApplication.focusWidget()
    assert isinstance(editor, QLineEdit)
    QTest.keyClicks(editor, "77")
    return table


@pytest.mark.parametrize("open_editor", [points_cell, weights_cell, class_name])
def test_a_half_typed_cell_stays_out_of_other_points(user, open_editor):
    table = half_type(user, open_editor)
    other = generate("overlapping", Recipe()).dataset
    user.state.edit("Choose columns", lambda d: edits.replace_data(d, other))
    user.finish()
    user.keys("Return")
    user.rest()
    assert (user.data, user.state.steps.count()) == (other, 1)
    assert table.state() != table.State.EditingState


def test_a_half_typed_weight_stays_out_of_another_term(user):
    half_type(user, weights_cell)
    user.state.configure("Drop x₁", terms_off=((1, 0),))
    user.finish()
    user.keys("Return")
    user.rest()
    assert user.state.steps.count() == 1


def test_a_half_typed_cell_stays_out_of_the_point_that_a_sort_puts_there(user):
    half_type(user, points_cell)
    user.press("Sort")
    user.keys("Return")
    user.rest()
    assert 77 not in user.data.points[1:]


@pytest.mark.parametrize("open_editor", [points_cell, weights_cell, class_name])
def test_hiding_a_cell_enters_it_and_frees_the_keys(user, open_editor):
    half_type(user, open_editor).parentWidget().hide()
    user.rest()
    assert user.state.steps.count() == 1
    user.keys("E")
    assert user.state.pointer.tool == "erase"


def test_a_hidden_list_of_classes_opens_no_cell(user):
    user.window.parts.settings.classes.hide()
    user.keys("F2", "E")
    assert user.state.pointer.tool == "erase"


def test_a_drag_of_a_weight_ends_with_its_document(user):
    user.load("blobs")
    user.finish()
    table = user.view("weights").table
    cell = table.visualRect(table.model().index(1, 0)).center()
    user.drag_on(table.viewport(), [cell, cell + QPoint(20, 0)], release=False)
    user.load("overlapping")
    user.finish()
    QTest.mouseMove(table.viewport(), cell + QPoint(40, 0))
    QTest.mouseRelease(table.viewport(), Qt.LeftButton, pos=cell + QPoint(40, 0))
    assert user.state.steps.count() == 0
