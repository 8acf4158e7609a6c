"""File ▸ Choose columns works from the document's table, wherever the document has been."""

import shutil

import pytest

from explorer.files import project
from explorer.files.assets import ASSETS

ROWS = [f"{k * 0.5};{k % 7 * 1.5};{k * k}.5;person {k};{'xy'[k % 2]}" for k in range(40)]


@pytest.fixture
def opened(user, tmp_path):
    (tmp_path / "wide.csv").write_text("\n".join(["a;b;c;who;kind", *ROWS]))
    user.will_answer("Open")
    user.window.open(tmp_path / "wide.csv")
    return user


def choose_c(user):
    """Take column c in place of b. Gives the reading options that the dialog offered."""
    offered = []

    def fill(dialog):
        assert dialog.roles[1].currentText() == "b"
        assert dialog.rows.item(3, 3).text() == "person 3"
        offered.extend(name for name, choice in dialog.options.items() if choice.isVisible())
        user.choose(dialog.roles[1], "c")
        user.wait(dialog.confirm.isEnabled)
        user.press(dialog.confirm)

    user.will_answer(fill)
    user.command("columns")
    assert (user.data.axis_names, user.data.points[3].tolist()) == (("a", "c"), [1.5, 9.5])
    return offered


def test_after_saving_and_reopening(opened, new_user, tmp_path):
    opened.will_pick(tmp_path / "work.logit")
    opened.command("save")
    (tmp_path / "wide.csv").unlink()
    assert choose_c(opened) == []
    later = new_user()
    later.window.open(tmp_path / "work.logit")
    assert choose_c(later) == []


def test_edits_outlast_the_same_columns_and_other_columns_say_that_they_went(opened):
    banner = opened.window.parts.banner
    choose_c(opened)
    assert not banner.isVisible()
    opened.keys("Ctrl+Z")
    opened.click((10.2, 5.2))
    opened.will_answer("Use these")
    opened.command("columns")
    assert opened.data.added == 1
    choose_c(opened)
    assert (opened.data.added, banner.isVisible()) == (0, True)
    assert "without your edits" in banner.text.text()


def test_after_a_lesson(opened):
    opened.window.open(min((ASSETS / "lessons").glob("*.toml")))
    assert opened.data.table is None
    opened.press("Leave")
    assert choose_c(opened) == ["header", "decimal"]


def test_after_recovery(opened, new_user):
    opened.keys("Ctrl+A", "Del")
    opened.click((3, 3))
    copy = opened.window.recovery.copy
    opened.wait(copy.exists)
    shutil.copy(copy, copy.with_name("orphan.logit"))
    later = new_user()
    later.press("Restore")
    assert len(later.data) < 2
    choose_c(later)


def test_reading_again_is_undone_with_its_options(opened):
    def read_without_names(dialog):
        opened.choose(dialog.options["header"], "Data")
        opened.wait(dialog.confirm.isEnabled)
        opened.press(dialog.confirm)

    def look(dialog):
        shown.append((dialog.options["header"].currentText(), dialog.roles[0].currentText()))
        opened.press("Cancel", dialog)

    shown = []
    opened.will_answer(read_without_names)
    opened.command("columns")
    for keys in ("Ctrl+Z", "Ctrl+Y"):
        opened.keys(keys)
        opened.will_answer(look)
        opened.command("columns")
    assert shown == [("Automatic", "a"), ("Data", "Column 1")]


def test_a_project_can_be_exported_without_its_table(opened, tmp_path):
    path, points = tmp_path / "shared.logit", opened.data.points
    opened.will_pick(path)
    opened.command("project_without_table")
    assert b"person" not in path.read_bytes()
    opened.window.open(path)
    assert opened.data.points.tobytes() == points.tobytes()
    said = opened.will_answer("OK")
    opened.command("columns")
    opened.answered()
    assert "There is no table behind these points" in said[0]


def test_the_user_is_told_when_the_table_is_too_large_to_save(opened, tmp_path, monkeypatch):
    monkeypatch.setattr(project, "MAX_VALUES", 250)
    opened.will_pick(tmp_path / "work.logit")
    opened.command("save")
    assert "table is too large" in opened.window.parts.banner.text.text()
    assert len(project.load_project(tmp_path / "work.logit").document.dataset) == 40
