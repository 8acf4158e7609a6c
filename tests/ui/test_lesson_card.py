"""Moving through lessons, leaving them, and lessons that a teacher wrote."""

import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QLabel, QWidget

from explorer.ui.lessons.vocabulary import CONTROLS
from explorer.ui.widgets.controls import wrapped_height
from tests.ui.learner import Learner
from tests.ui.user import RIGHT


@pytest.fixture
def me(user):
    return Learner(user)


@pytest.fixture
def teach(me, tmp_path):
    """Opens a lesson of these steps, on the two blobs."""

    def teach(*steps, title="Mine"):
        path = tmp_path / "mine.toml"
        head = f'title = "{title}"\n[data.d]\nexample = "blobs"\ncount = 20\n'
        path.write_text(head + "".join(f"[[step]]\n{step}\n" for step in steps), encoding="utf-8")
        me.window.open(path)
        if me.window.parts.lesson.active:
            me.settle()

    return teach


def on_show(window):
    parts = (
        window.findChild(QWidget, name)
        or getattr(window.parts, name, None)
        or getattr(window.parts.settings, name)
        for name in CONTROLS
        if name != "all"
    )
    return [name for name, part in zip(CONTROLS, parts, strict=False) if part.isVisible()]


def menu_of(window):
    menu = window.menus.menus["&Lessons"]
    menu.aboutToShow.emit()
    parts = [action.menu() for action in menu.actions() if action.menu()]
    actions = [action for each in (*parts, menu) for action in each.actions()]
    return {action.text().replace("&", ""): action for action in actions if action.text()}


def test_starting_the_window_imports_nothing_that_only_lessons_need():
    code = (
        "import sys, explorer.ui.window.main_window\n"
        "print([name for name in sys.modules if name.endswith(('lesson', 'goals', 'stepper'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_the_menu_lists_the_lessons_in_order_and_starts_them(me):
    titles = list(menu_of(me.window))
    assert titles == list(menu_of(me.window))
    assert [title.partition(".")[0] for title in titles[:20]] == [str(k) for k in range(1, 21)]
    assert titles[20:26] == [
        *("The model", "The cost", "Training", "Trusting a model", "More classes"),
        "Next step of the lesson",
    ]
    leave = menu_of(me.window)["Leave the lesson"]
    assert not leave.isEnabled()
    menu_of(me.window)["12. Scaling the features"].trigger()
    assert "Scaling the features 1 of 4" in me.words
    leave.trigger()
    assert not me.window.parts.lesson.isVisible()


def test_a_lesson_is_ticked_once_every_step_is_done_until_that_is_forgotten(me, user):
    me.start("gradient")
    me.press("Skip")
    for _ in range(2):
        me.complete()
        me.press("Next")
    user.keys("End")
    me.succeeds()
    assert not [title for title in menu_of(me.window) if "✓" in title]
    user.keys("PgUp", "PgUp", "PgUp")
    me.complete()
    assert "10. Where the gradient comes from  ✓" in menu_of(me.window)
    user.will_answer("Forget")
    user.command("forget_progress")
    assert not [title for title in menu_of(me.window) if "✓" in title]


def test_the_users_work_undo_history_and_controls_come_back(me, user):
    user.click((-2, 0))
    user.click((2, 0), RIGHT)
    user.click((3, 1), RIGHT)
    before, theta = on_show(me.window), user.finish().hypothesis.theta
    canvas = user.canvas.size()
    me.start("gradient-descent")
    me.press("Skip")
    me.press("Skip")
    assert on_show(me.window) == [
        *("alpha", "equation", "transport", "cost", "details", "status", "training")
    ]
    me.start("linear-boundary")
    me.press("Leave")
    user.rest()
    assert (on_show(me.window), user.canvas.size()) == (before, canvas)
    assert np.array_equal(user.frame.hypothesis.theta, theta)
    assert me.window.filing.unsaved
    user.keys("Ctrl+Z")
    assert len(user.data) == 2


def test_opening_something_else_ends_the_lesson(me, user):
    before = on_show(me.window)
    me.start("sigmoid")
    user.command("example.rings")
    assert (me.window.parts.lesson.active, on_show(me.window)) == (False, before)


def test_in_a_room_every_step_fits_and_each_lesson_leads_to_the_next(me, user):
    user.keys("F5")
    me.start("straight-line")
    titles = []
    while me.window.parts.lesson.active:
        titles.append(me.stepper.lesson.title)
        me.complete()
        me.look()
        user.press(me.card.onward)
    assert len(set(titles)) == 20


def test_back_and_reset_undo_any_amount_of_messing_about(me, user):
    me.start("circle")
    me.press("Skip")
    assert me.card.back.isEnabled()
    user.press("Polynomial")
    me.succeeds()
    me.press("Next")
    me.press("Back")
    assert (me.stepper.done, user.settings.degree) == (False, 1)
    user.keys("A")
    user.click((0, 0), RIGHT)
    me.settle()
    assert "Reset puts them back" in me.words
    user.command("clear")
    me.press("Reset")
    assert (len(user.data), me.stepper.done, user.state.pointer.tool) == (80, False, "probe")
    assert "Reset puts them back" not in me.words
    user.press("Polynomial")
    me.succeeds()


def test_a_number_left_half_typed_does_not_do_the_next_step(me, user, qtbot):
    me.start("gradient-descent")
    me.press("Skip")
    me.press("Skip")
    me.window.parts.settings.training.alpha.setFocus()
    qtbot.keyClicks(me.window.parts.settings.training.alpha, "0")
    me.press("Skip")
    assert (
        me.stepper.done,
        user.settings.alpha,
        me.window.parts.settings.training.alpha.text(),
    ) == (
        False,
        1,
        "1",
    )


def test_a_lesson_can_be_taken_with_the_keyboard_and_its_controls_are_named(me, user):
    me.start("straight-line")
    for control in me.card.findChildren(QAbstractButton):
        assert control.accessibleName()
        assert control.toolTip()
    me.card.leave.setFocus()
    user.keys("Tab", "Tab", "Tab", "Space")
    assert me.stepper.done
    user.keys("Tab", "Tab", "Space")
    assert me.stepper.index == 1


def test_after_next_by_keyboard_space_plays_as_the_step_says(me, user):
    me.start("cost-of-a-point")
    for _ in range(4):
        me.card.onward.setFocus()
        user.keys("Space")
    me.settle()
    user.keys("Space")
    me.succeeds()


def test_a_goal_that_the_set_up_meets_waits_for_the_learner(me, user, teach):
    teach('text = "x"\nrun = "finished"\ngoal = { wrong = 0 }')
    assert not user.frame.wrong.any()
    assert not me.stepper.done
    user.press("Polynomial")
    me.settle()
    assert me.stepper.done
    me.press("Finish")
    assert not me.window.parts.lesson.active


def test_a_lesson_can_begin_with_no_points(me, user, tmp_path):
    (tmp_path / "draw.toml").write_text(
        'title = "Draw"\ndata.d = { axes = ["a", "b"], points = { Cat = [], Dog = [] } }\n'
        '[[step]]\ntext = "Place two."\nrun = "finished"\ngoal = { added = { at_least = 2 } }'
    )
    me.window.open(tmp_path / "draw.toml")
    user.rest()
    user.click((-2, 2))
    user.click((2, 2), RIGHT)
    me.succeeds()


def test_a_teachers_words_stay_plain_text_and_inside_the_card(me, teach):
    words = "<b>bold</b> & <img src='x.png'> " + "w" * 90
    teach(
        f'text = "{words}"\nanswer = [{{ text = "{words}", reply = "{words}", right = true }}, '
        '{ text = "b", reply = "c" }]\nhide = ["all"]',
        title="<h1>Big</h1>",
    )
    me.answer(0)
    me.look()
    assert me.words.count(words) == 3
    assert {label.textFormat().name for label in me.card.findChildren(QLabel)} == {"PlainText"}


def test_a_wrong_file_is_explained_and_the_open_work_stays(me, user, teach):
    user.click((1, 1))
    document = user.state.document
    said = user.will_answer("OK")
    teach('text = "x"\nsettings = { degre = 2 }')
    user.answered()
    assert "step 1: settings: there is no “degre”" in said[0]
    assert user.state.document is document
    assert not me.window.parts.lesson.active


def test_a_room_sees_neither_the_menu_bar_nor_what_is_said_of_the_last_step(me, user, teach):
    teach('text = "x"', 'text = "y"\nlarge = "cost"')
    user.keys("F5", "PgDown")
    me.look()
    assert (me.window.arrangement.main, me.card.onward.text()) == ("cost", "Finish")
    assert me.window.menuBar().height() == 0
    assert me.window.arrangement.menu.isVisible()
    assert "last step" not in me.words
    user.keys("F5")
    assert "That was the last step" in me.words


def test_a_long_title_is_whole_above_the_canvas(me, user, teach):
    teach('text = "x"', title="The quick brown fox jumps over the lazy dog, " + "and back " * 3)
    user.keys("F5", "F6")
    me.look()
    title = me.card.title
    user.wait(lambda: wrapped_height(title, title.text(), title.width()) <= title.height())
