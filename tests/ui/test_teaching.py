"""Giving a lecture, handing in a homework, and writing a lesson in the window."""

import csv
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from explorer.ui.lessons.formula import parse_formula
from explorer.ui.lessons.step_form import StepForm
from explorer.ui.views.typeset import Down, Over, Up
from tests.ui.learner import Learner
from tests.ui.user import pixels_of

HOMEWORK = """title = "=Homework"
data.d = { example = "overlapping", count = 60 }
[setup]
run = "finished"
[[step]]
text = "Read me."
[[step]]
text = "x"
ask = "How much?"
number = 0.3
tolerance = 0.1
reveal = { view = "sigmoid" }
[[step]]
text = "x"
ask = "Why?"
sentence = true
[[step]]
text = "x"
ask = "Reject nothing."
goal = { recall = 1, odds_ratios = [{}, {}, {}] }
"""


@pytest.fixture
def me(user):
    return Learner(user)


@pytest.fixture
def homework(me, tmp_path):
    path = tmp_path / "homework.toml"
    path.write_text(HOMEWORK, encoding="utf-8")
    me.window.open(path)
    me.settle()
    return path


def named(dialog, name):
    return next(each for each in dialog.findChildren(QWidget) if each.accessibleName() == name)


def is_black(window):
    return not pixels_of(window.grab().toImage())[..., :3].any()


def add_step(user, text, title=None, more=lambda form: None):
    def fill(dialog):
        if title:
            named(dialog, "Title").setText(title)
        named(dialog, "Text").setPlainText(text)
        more(dialog.findChild(StepForm))
        user.press("Add", dialog)
        assert dialog.problem.text() == ""

    user.will_answer(fill)
    user.keys("Ctrl+L")
    user.answered()


def test_a_clickers_keys_move_between_steps_and_never_leave_the_lesson(me, user, homework):
    seen = []
    for key in ("PgUp", "PgDown", "Down", "PgDown", "PgDown", "Up", "PgUp"):
        user.keys(key)
        seen.append(me.stepper.index)
    assert (seen, me.window.parts.lesson.active) == ([0, 1, 2, 3, 3, 2, 1], True)
    user.press("Polynomial")
    me.window.parts.settings.model.degree.setFocus()
    user.keys("Up")
    assert (me.stepper.index, user.settings.degree) == (1, 3)


def test_the_arrows_can_be_the_clickers_for_as_long_as_the_lesson_lasts(me, user, homework):
    user.keys("Right")
    assert me.stepper.index == 0
    user.command("clicker_arrows")
    user.keys("Right", "Right", "Left")
    assert me.stepper.index == 1
    user.command("leave_lesson")
    user.load("overlapping")
    last = user.finish().step
    user.keys("Left")
    user.rest()
    assert user.frame.step == last - 1


def test_in_a_room_the_clicker_shows_the_answer_first_and_gives_no_credit(me, user, homework):
    user.keys("F5", "PgDown", "PgDown")
    assert (me.stepper.index, me.card.number.text()) == (1, "0.3")
    assert (user.state.options["view"], me.stepper.record.at(1).done) == ("sigmoid", False)
    user.keys("PgDown")
    assert me.stepper.index == 2


def test_the_full_screen_and_the_blank_one_come_and_go(user):
    user.keys("F11")
    assert user.window.isFullScreen()
    for key in ("B", "Esc", "Tab"):
        user.keys("B")
        assert is_black(user.window)
        assert QApplication.activeWindow() is user.window
        user.keys(key)
        assert (is_black(user.window), user.window.isFullScreen()) == (False, True)
    user.keys("Esc")
    assert not user.window.isFullScreen()


@pytest.mark.parametrize("layout", ["keep_settings", "canvas_only", None])
def test_a_step_shows_the_parts_that_were_on_show_and_no_more(me, user, tmp_path, layout):
    def on_show():
        return [part.isVisible() for part in (parts.settings, parts.canvas, parts.cost)]

    parts = user.window.parts
    user.load("rare")
    view = user.view("quality")
    user.keys("F7")
    if layout:
        user.command(layout)
    before = on_show()
    user.will_pick(tmp_path / "mine.toml")
    add_step(user, "Look.", "Week 5: odds")
    user.command("keep_settings" if layout != "canvas_only" else layout)
    user.window.lessons.author.give()
    user.keys("F5")
    me.settle()
    assert on_show() == before
    if not layout:
        assert [plot.isVisible() and plot.height() > 200 for plot in view.plots.values()] == [
            True
        ] * 3


def test_a_lessons_title_is_offered_as_a_file_name_that_windows_allows(user, monkeypatch):
    offered = []
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *given: offered.append(given[2]) or ("", "")
    )
    user.window.filing.lend(user.state.project(), 'Week 5: "odds"/evens?')
    user.window.filing.choose_target("Export", ["CSV table (*.csv)"], "-answers")
    assert Path(offered[0]).name == "Week 5 odds evens-answers.csv"


def test_a_homework_is_resumed_in_another_window_and_handed_in(me, homework, new_user, tmp_path):
    me.press("Next")
    for wrong in ("lots", "0.41"):
        me.give_number(wrong)
        assert not me.stepper.done
    me.give_number("0,4")
    assert me.stepper.done
    me.press("Next")
    me.card.sentence.setFocus()
    QTest.keyClicks(me.card.sentence, '=1+1, "a b" f.')

    again = Learner(user := new_user())
    again.window.open(homework)
    assert (again.stepper.index, again.card.sentence.toPlainText()) == (2, '=1+1, "a b" f.')
    again.press("Skip")
    again.fails()
    user.state.configure(threshold=0.001)
    user.wait(lambda: again.stepper.done)
    again.press("Finish")

    user.will_pick(tmp_path / "answers.csv")
    user.will_answer(lambda d: (named(d, "Your name").setText("Zoë"), user.press("Export…", d)))
    user.command("answers_csv")
    with (tmp_path / "answers.csv").open(encoding="utf-8-sig", newline="") as file:
        _, *rows = csv.reader(file)
    assert {tuple(row[:2]) for row in rows} == {("Zoë", "'=Homework")}
    assert [row[2:] for row in rows] == [
        ["2", "How much?", "0.4", "right", "2", "0.41"],
        ["3", "Why?", '\'=1+1, "a b" f.', "written", "—", "—"],
        ["4", "Reject nothing.", "—", "done", "—", "—"],
    ]
    again.window.open(homework)
    assert again.stepper.index == 0


def test_set_ups_become_a_lesson_that_opens_them_exactly(me, user, tmp_path):
    def on_show():
        frame, state = user.frame, user.state
        models = state.document.settings, state.document.rivals, user.data.points.tolist()
        room = me.window.arrangement.main, state.pointer.selection.tolist()
        return *models, *room, frame.step, frame.hypothesis.theta.tolist(), dict(state.options)

    user.will_pick(tmp_path / "lecture.toml")
    user.command("example.rings")
    user.state.configure(l2=0.5, positive=0, terms_off=((1, 1),), steps=40)
    user.state.edit("Pin", lambda d: replace(d, rivals=(replace(d.settings, steps=None),)))
    user.finish()
    user.state.playback(user.state.player.seek, 7)
    user.view("surface")
    user.state.set_option("surface.picture", "lift")
    user.state.set_option("an.option of the future", 0.25)
    user.keys("F7")
    first = on_show()
    add_step(user, "<b>One</b> '''", "My lecture")

    user.keys("Esc")
    user.view("sigmoid")
    user.state.start_from("Type", np.array([[0.1, 1 / 3, -2, 1e-7, 5]]))
    user.state.pointer.select(user.data.numbers[3:4])
    user.rest()
    second = on_show()

    def ask(form):
        user.choose(form.kind, "A number")
        form.number.setText("2.5")

    add_step(user, "Two", more=ask)
    assert len(tomllib.loads((tmp_path / "lecture.toml").read_text("utf-8"))["data"]) == 1
    assert [path.name for path in tmp_path.iterdir()] == ["lecture.toml"]

    user.command("give_lesson")
    user.rest()
    assert on_show() == first
    assert "My lecture 1 of 2 <b>One</b> '''" in me.words
    user.keys("PgDown")
    user.rest()
    assert (on_show(), me.stepper.step.number) == (second, 2.5)


def test_steps_are_changed_reordered_and_removed_unless_that_is_cancelled(user, tmp_path):
    path = tmp_path / "homework.toml"
    path.write_text(HOMEWORK, encoding="utf-8")
    user.will_pick(path)

    def reword():
        dialog = QApplication.activeModalWidget()
        named(dialog, "Text").setPlainText("New words")
        user.press("OK", dialog)

    def edit(dialog, then):
        user.press("Remove", dialog)
        dialog.steps.setCurrentRow(2)
        user.press("Move up", dialog)
        QTimer.singleShot(0, reword)
        user.press("Change the words…", dialog)
        user.press(then, dialog)

    for then in ("Cancel", "Save"):
        assert path.read_text("utf-8") == HOMEWORK
        user.will_answer(lambda dialog, then=then: edit(dialog, then))
        user.command("edit_lesson")
    _, number, sentence, goal = tomllib.loads(HOMEWORK)["step"]
    steps = tomllib.loads(path.read_text("utf-8"))["step"]
    assert steps == [number, goal | {"text": "New words"}, sentence]


def test_a_step_that_cannot_be_added_keeps_its_words_in_the_form(user, tmp_path):
    def fill(dialog):
        named(dialog, "Text").setPlainText("Hard-won words")
        user.press("Add", dialog)
        assert dialog.problem.text() == "The lesson needs a title."
        named(dialog, "Title").setText("T")
        user.will_pick(tmp_path / "gone" / "t.toml")
        user.press("Add", dialog)
        assert "Cannot write" in dialog.problem.text()
        user.will_pick(tmp_path / "t.toml")
        user.press("Add", dialog)

    user.will_answer(fill)
    user.command("add_step")
    assert "Hard-won words" in (tmp_path / "t.toml").read_text("utf-8")


def test_a_formula_is_typeset_and_what_is_not_known_stays_as_typed():
    assert parse_formula(r"h = \frac{1}{1 + e^{-\theta^T x_1}} \le y_i") == [
        *("h = ", Over(["1"], ["1 + e", Up("−θᵀ x₁")]), " ≤ y", Down("i"))
    ]
    assert parse_formula(r"<b>\input x} y") == [r"<b>\input x} y"]
    assert parse_formula("{" * 200 + "}" * 200) == []
