"""File ▸ Choose columns works from the document's table, wherever the document has been."""

import shutil

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit

import explorer
from explorer.document import edits
from explorer.document.document import Moment
from explorer.document.rechoosing import with_columns
from explorer.document.table import Roles
from explorer.files import project
from explorer.files.assets import ASSETS
from explorer.files.tables import to_dataset
from tests.cli.test_cases import CASES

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


def work(user, path, *steps):
    """Open a table, and in its chooser take each step: a control, and the text that it gets."""

    def fill(dialog):
        for control, text in steps:
            target = control(dialog)
            if target is dialog:
                user.press(text, dialog)
            elif isinstance(target, QLineEdit):
                target.selectAll()
                QTest.keyClicks(target, text)
            else:
                assert target.isVisible()
                user.choose(target, text)
            user.wait(lambda: dialog.message.text() != "Reading…")
        user.press(dialog.confirm)
        assert not dialog.isVisible(), dialog.message.text()

    user.will_answer(fill)
    user.window.open(path) if path else user.command("columns")


def test_uclas_model_is_made_in_the_window(user, real_data):
    work(
        user,
        real_data / "binary.csv",
        (lambda d: d.details.add, "rank"),
        (lambda d: d.details.predictors[3].form, "Category"),
    )
    user.state.configure(optimizer="newton")
    published = [-3.990, 0.002, 0.804, -0.675, -1.340, -1.551]
    assert user.finish().hypothesis.weights[0] == pytest.approx(published, abs=6e-4)
    work(user, None, (lambda d: d.details.predictors[3].reference, "4"))
    assert user.finish().hypothesis.weights[0, 3] == pytest.approx(1.551, abs=6e-4)
    user.keys("Ctrl+Z")
    assert user.data.predictors[2].reference == 0


def test_a_logarithm_and_a_cut_after_reopening(opened, tmp_path):
    opened.will_pick(tmp_path / "work.logit")
    opened.command("save")
    opened.window.open(tmp_path / "work.logit")
    work(
        opened,
        None,
        (lambda d: d.roles[1], "c"),
        (lambda d: d.details.predictors[2].form, "Logarithm"),
        (lambda d: d.roles[2], "b"),
        (lambda d: d.details.holds, "A number to cut"),
        (lambda d: d.details.cut, "7.50"),
        (lambda d: d.details.missing, "a=1, 99"),
    )
    assert (opened.data.axis_names, opened.data.class_names) == (("a", "ln(c)"), ["< 7.5", "≥ 7.5"])
    assert opened.data.class_counts == [29, 10]


def test_all_the_likely_columns_are_added_at_once(opened):
    work(opened, None, (lambda d: d.details.add, "All the likely columns"))
    assert opened.data.axis_names == ("a", "b", "c")


def test_classes_are_merged(opened):
    joins = [(lambda d, k=k: d.details.joins[k], f"With {to}") for k, to in (("0", 3), ("3", 9))]
    work(opened, None, (lambda d: d.roles[1], "None"), (lambda d: d.roles[2], "b"), *joins)
    assert opened.data.class_names == ["0 or 3 or 9", "1.5", "4.5", "6", "7.5"]


def test_another_column_keeps_the_positive_class_and_the_relabelling(opened):
    opened.state.edit("Relabel", lambda d: edits.relabel_points(d, np.array([1]), 1))
    opened.state.configure(positive=0)
    choose_c(opened)
    assert (opened.state.document.positive, opened.data.labels[:3].tolist()) == (0, [1, 1, 0])
    assert not opened.window.parts.banner.isVisible()


@pytest.mark.parametrize(
    ("name", "answer", "points"),
    [
        ("missing_code_feature.csv", "-999 is missing", 37),
        ("class_named_na.csv", "NA is data", 40),
        ("successes_trials.csv", "Successes of trials", 60),
    ],
)
def test_a_doubt_is_settled_with_one_click(user, name, answer, points):
    work(user, CASES / name, (lambda dialog: dialog, answer))
    assert sum(user.data.class_counts) == points


def test_the_encoding_is_named_and_another_can_be_chosen(user):
    user.window.open(CASES / "cyrillic_cp1251.csv")
    assert "Cyrillic (Windows-1251)" in user.window.parts.banner.text.text()
    work(user, None, (lambda d: d.options["encoding"], "Western European (Windows-1252)"))
    assert user.data.class_names == ["äà", "íåò"]


def test_new_rows_are_predicted_with_the_model_on_show(opened, tmp_path, monkeypatch):
    (tmp_path / "new.csv").write_text("who,b,a\n=me,1.5,2\nyou,,3\n")
    hypothesis = opened.finish().hypothesis
    opened.will_pick(tmp_path / "out.csv")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "new.csv"), ""))
    opened.command("predict")
    first = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[1].split(",")
    chances = hypothesis.probabilities(hypothesis.scores(np.array([[2, 1.5]])))[:, 0]
    assert (first[0], list(map(float, first[4:]))) == ("'=me", pytest.approx(chances))
    assert "no prediction for line 3" in opened.window.parts.banner.text.text()


def test_earlier_predictions_give_up_their_names(opened, tmp_path, monkeypatch):
    (tmp_path / "new.csv").write_text("a,b,predicted\n2,1.5,stale\n")
    opened.finish()
    opened.will_pick(tmp_path / "out.csv")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "new.csv"), ""))
    opened.command("predict")
    header = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[0].split(",")
    assert header[2:4] == ['"earlier predicted"', '"predicted"']


def test_new_rows_are_called_by_the_threshold_on_show(opened, tmp_path, monkeypatch):
    (tmp_path / "new.csv").write_text("a,b\n2,1.5\n")
    opened.finish()
    opened.will_pick(tmp_path / "out.csv")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "new.csv"), ""))
    chance = explorer.fit(opened.data.points, opened.data.labels).predict_proba([2, 1.5])[0, 1]
    called = []
    for threshold in (min(chance + 0.01, 0.99), max(chance - 0.01, 0.01)):
        opened.state.configure(threshold=threshold)
        opened.command("predict")
        called.append((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[1].split(",")[2])
    assert called == opened.data.class_names


@pytest.mark.parametrize("paused", [False, True])
def test_predictions_are_of_the_finished_run_unless_it_is_paused(
    opened, tmp_path, monkeypatch, paused
):
    (tmp_path / "new.csv").write_text("a,b\n2,1.5\n")
    opened.finish()
    state, player = opened.state, opened.state.player
    player.speed = 1e-6
    state.playback(player.load, state.document, Moment())
    opened.wait(lambda: player.settled and state.frame.step == 0)
    if paused:
        state.playback(player.pause)
    shown = state.frame.hypothesis
    opened.will_pick(tmp_path / "out.csv")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(tmp_path / "new.csv"), ""))
    opened.command("predict")

    chance = float((tmp_path / "out.csv").read_text("utf-8-sig").split(",")[-1])
    at_first = shown.probabilities(shown.scores(np.array([[2, 1.5]])))[1, 0]
    at_last = explorer.fit(opened.data.points, opened.data.labels).predict_proba([2, 1.5])[0, 1]
    assert abs(at_first - at_last) > 0.001
    assert chance == pytest.approx(at_first if paused else at_last, abs=1e-5)
    assert ("of step 0" in opened.window.parts.banner.text.text()) == paused


def test_numbers_that_look_like_dates_are_settled_with_one_click(user, tmp_path):
    rows = [f"2023{k % 12 + 1:02}15,{k * 0.7:.1f},{k % 2}" for k in range(30)]
    (tmp_path / "visits.csv").write_text("\n".join(["visit,bmi,y", *rows]))
    work(user, tmp_path / "visits.csv", (lambda dialog: dialog, "They are dates"))
    assert user.data.predictors[0].date
    assert user.data.points[:2, 0].tolist() == [19372, 19403]


def test_the_axes_stay_while_their_columns_do(user, tmp_path):
    rows = [f"{k + 1.5},{k % 7 + 1.5},{k * k % 11 + 1.5},{'xy'[k % 2]}" for k in range(30)]
    (tmp_path / "three.csv").write_text("\n".join(["a,b,c,kind", *rows]))
    user.will_answer("Open")
    user.window.open(tmp_path / "three.csv")

    def axes_with(features, logged=()):
        data = to_dataset(user.data.table, Roles(features, 3, logged=logged)).dataset
        user.state.edit("Choose columns", lambda document: with_columns(document, data))
        return [data.axis_names[i] for i in user.state.slice.axes]

    assert axes_with((1, 2, 0)) == ["b", "c"]
    user.state.show_axes((2, 1))
    assert axes_with((1, 2, 0), logged=(1,)) == ["a", "c"]
    assert axes_with((2, 1, 0), logged=(0,)) == ["ln(a)", "c"]
    assert axes_with((1, 0)) == ["b", "a"]


def test_no_reading_of_counts_is_shown_until_the_question_is_answered(user):
    def look(dialog):
        assert "hold counts?" in dialog.message.text()
        assert dialog.details.holds.currentText() == "Classes"
        assert not any(each.isEnabled() for each in (*dialog.roles, dialog.details.holds))
        user.press("Successes of trials", dialog)
        user.wait(dialog.confirm.isEnabled)
        assert dialog.details.holds.currentText() == "Successes of trials"
        assert all(each.isEnabled() for each in (*dialog.roles, dialog.details.holds))
        user.press(dialog.confirm)

    user.will_answer(look)
    user.window.open(CASES / "successes_trials.csv")
    assert sum(user.data.class_counts) == 60


def test_columns_of_counts_are_chosen_as_the_classes_without_being_asked(user, tmp_path):
    rows = [f"{k * 0.7:.1f},{k % 5},{k % 3},{k % 4 + 1},{'xy'[k % 2]}" for k in range(30)]
    (tmp_path / "poll.csv").write_text("\n".join(["age,yes,maybe,no,kind", *rows]))
    work(
        user,
        tmp_path / "poll.csv",
        (lambda d: d.roles[2], "yes"),
        (lambda d: d.details.holds, "A column for each class"),
    )
    assert (user.data.class_names, user.data.class_counts) == (["no", "yes"], [73, 60])
    work(user, None, (lambda d: d.details.add_class, "maybe"))
    assert (user.data.axis_names, user.data.class_counts) == (("age",), [30, 73, 60])
    work(user, None, (lambda d: d, "Remove yes"))
    assert (user.data.class_names, user.data.class_counts) == (["maybe", "no"], [30, 73])
    work(user, None, (lambda d: d.details.holds, "Classes"))
    assert user.data.class_names == ["1", "2", "3", "4"]
