"""How the window's room is shared out, and the controls that wait out of the way."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from pyqtgraph import AxisItem
from PySide6.QtCore import QPoint, QRect
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QSlider

from explorer.document.dataset import Dataset
from explorer.document.table import Table
from explorer.ui.plots.plot import Plot
from explorer.ui.plots.switches import SWITCHES
from explorer.ui.views import VIEW_GROUPS, VIEWS
from explorer.ui.widgets.layout import Scrolling
from tests.ui.learner import Learner

PARTS = ("canvas", "cost", "details", "settings", "lesson", "tools", "transport", "equation")
PARTS += ("advice", "status")


def laid_out(user):
    for _ in range(6):  # a change climbs one layout in each turn
        user.turn()


def sized(user, width, height):
    user.window.showNormal()
    user.window.resize(width, height)
    user.wait(lambda: user.window.size().toTuple() == (width, height))
    laid_out(user)


def share(user):
    laid_out(user)
    field = user.canvas.field.geometry()
    return field.width() * field.height() / (user.window.width() * user.window.height())


def place(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def assert_tidy(user):
    """No parts overlap, and no control or plot is cut off, unless its panel scrolls."""
    laid_out(user)
    window = user.window
    parts = {name: part for name in PARTS if (part := getattr(window.parts, name)).isVisible()}
    for one, other in combinations(parts, 2):
        assert not place(parts[one]).intersects(place(parts[other])), (one, other)
    assert place(parts[window.arrangement.main]).contains(window.rect().center())
    for name, part in parts.items():
        assert window.rect().contains(place(part)), name
        kinds = QAbstractButton, QComboBox, QLineEdit, QSlider, Plot
        inside = [w for kind in kinds for w in part.findChildren(kind) if w.isVisible()]
        for widget in inside:
            box, around = place(widget), place(part)
            assert around.left() <= box.left() <= box.right() <= around.right(), widget
            scrolls = any(area.isAncestorOf(widget) for area in window.findChildren(Scrolling))
            assert scrolls or around.contains(box), (name, widget.accessibleName())
            if widget.inherits("QToolButton"):
                assert widget.width() >= widget.iconSize().width(), widget.accessibleName()
        for one, other in combinations(inside, 2):
            nested = one.isAncestorOf(other) or other.isAncestorOf(one)
            assert nested or not place(one).intersects(place(other)), (name, one, other)


def each_step(me):
    """Every step of every lesson, as it begins and when it is done."""
    me.start(1)
    while me.window.parts.lesson.active:
        yield
        me.complete()
        yield
        me.user.press(me.card.onward)


@pytest.mark.parametrize(("keys", "least"), [((), 0.4), (("F5",), 0.6)])
def test_the_field_has_its_share_and_keeps_it_through_a_run_and_its_advice(user, keys, least):
    sized(user, 1280, 720)
    user.keys(*keys)
    empty = share(user)
    assert empty >= least
    user.load("blobs")
    user.wait(lambda: user.frame and user.frame.step)
    assert share(user) == empty
    user.finish()
    user.wait(user.window.parts.advice.fix.isVisible)
    assert share(user) == empty
    cost = user.window.parts.cost.curve
    assert cost.isVisible()
    assert min(cost.field.width(), cost.field.height()) > 120


@pytest.mark.parametrize(("keys", "plain", "with_a_view"), [((), 0.5, 0.39), (("F5",), 0.58, 0.35)])
def test_the_field_has_its_share_in_every_lesson(user, keys, plain, with_a_view):
    sized(user, 1280, 720)
    user.keys(*keys)
    me = Learner(user)
    for _ in each_step(me):
        me.look()
        least = with_a_view if user.window.parts.details.isVisible() else plain
        swapped = user.window.arrangement.main != "canvas"
        assert swapped or share(user) >= least, (me.stepper.lesson.title, me.stepper.index)


@pytest.mark.parametrize("keys", [(), ("F5",)])
def test_nothing_overlaps_in_a_small_window(user, keys):
    sized(user, 1024, 640)
    user.keys(*keys)
    assert_tidy(user)
    user.load("overlapping")
    user.finish()
    user.keys("P")
    for button in ("More settings", "Look closer"):
        user.press(button)
        assert_tidy(user)
    for name in VIEWS:
        user.view(name)
        assert_tidy(user)
    for key in ("F7", "F6", "F6", "F8", "Shift+F7", "Shift+F8", "Esc"):
        user.keys(key)
        assert_tidy(user)
    user.press("Keep the settings beside a view")
    assert_tidy(user)


@pytest.mark.parametrize("keys", [(), ("F5",)])
def test_nothing_overlaps_in_any_lesson_in_a_small_window(user, keys):
    sized(user, 1024, 640)
    user.keys(*keys)
    me = Learner(user)
    for _ in each_step(me):
        assert_tidy(user)
        me.look()


def test_a_wrong_answer_does_not_move_the_canvas(user):
    me = Learner(user)
    me.start("squared-error")
    laid_out(user)
    before = place(user.canvas)
    me.answer([answer.right for answer in me.stepper.step.answers].index(False))
    laid_out(user)
    assert place(user.canvas) == before


@pytest.mark.parametrize("keys", [(), ("F5",)])
@pytest.mark.parametrize("lesson", [None, "gradient-descent"])
@pytest.mark.parametrize(("picture", "noun"), [("cost", "cost curve"), ("details", "view")])
def test_a_picture_swaps_with_the_canvas_or_fills_the_window(user, picture, noun, lesson, keys):
    window, part = user.window, getattr(user.window.parts, picture)
    user.keys(*keys)
    if lesson:
        Learner(user).start(lesson)
    else:
        user.load("overlapping")
        user.view("landscape")
    laid_out(user)
    large, small = place(user.canvas), place(part)

    user.press(f"Swap the {noun} with the canvas")
    assert_tidy(user)
    assert (part.width(), user.canvas.width()) == (large.width(), small.width())
    user.keys("F6")
    assert_tidy(user)
    assert (part.width(), user.canvas.isVisible()) == (window.width(), False)
    user.keys("F6", "Esc")
    laid_out(user)
    assert (place(user.canvas), place(part)) == (large, small)

    user.press(f"Fill the window with the {noun}")
    assert_tidy(user)
    assert (part.width(), user.canvas.isVisible()) == (window.width(), False)
    assert window.parts.transport.isVisible()
    assert window.parts.lesson.isVisible() == bool(lesson)
    user.press("Back (Esc)")
    laid_out(user)
    assert (place(user.canvas), place(part)) == (large, small)
    assert user.canvas.hasFocus()


def test_keys_and_notices_work_while_the_canvas_is_out_of_sight(user):
    user.load("overlapping")
    view = user.view("quality")
    user.keys("F8")
    field = next(field for field in view.findChildren(QLineEdit) if field.isVisible())
    field.setFocus()
    user.canvas.setFocus()
    assert not view.isAncestorOf(QApplication.focusWidget())
    user.state.noticed.emit("News")
    assert user.window.parts.notices.toast.isVisible()
    user.press("Close the view")
    assert user.canvas.isVisible()


def test_opening_a_view_brings_it_into_sight(user):
    user.keys("F6", "T")
    assert user.window.parts.details.view.isVisible()


def test_the_views_are_one_click_away_in_the_same_groups_as_in_the_menu(user):
    user.load("overlapping")
    user.press("Look closer")
    user.press("Cost landscape")
    assert user.window.parts.details.view.accessibleName() == "Cost landscape"
    listed = [a.text() for a in user.window.menus.menus[">&Look_closer"].actions() if a.text()]
    assert listed == [
        text
        for title, views in VIEW_GROUPS.items()
        for text in (title, *(view.title for view in views.values()))
    ]


def test_the_first_screen_is_quiet_but_hides_no_unusual_setting(user):
    user.load("overlapping")
    model, training, settings = (
        user.window.parts.settings.model,
        user.window.parts.settings.training,
        user.window.parts.settings,
    )
    usual = (
        user.window.parts.settings.classes,
        model.mode,
        model.degree,
        training.alpha,
        user.window.parts.cost,
    )
    tucked = (
        training.controls["optimizer"],
        training.start,
        training.controls["l2"],
        training.controls["steps"],
        training.controls["scaling"],
    )
    tucked += model.terms, model.positive
    assert all(part.isVisible() for part in usual)
    assert not any(part.isVisible() for part in (*tucked, settings.unusual))
    user.press("More settings")
    assert all(part.isVisible() for part in tucked)
    user.type(training.controls["l2"], "0.1")
    user.press("Scale the features")
    user.choose(model.positive, "A")
    user.press("Fewer settings")
    assert settings.unusual.isVisible()
    assert settings.unusual.text() == "λ = 0.1  ·  not scaled  ·  A is positive"


def test_a_lesson_shows_a_tucked_away_control_without_a_click(user, tmp_path):
    (tmp_path / "start.toml").write_text(
        'title = "Start"\ndata.d = { example = "blobs" }\n'
        '[[step]]\ntext = "x"\nhide = ["all"]\nshow = ["start"]\n'
    )
    user.window.open(tmp_path / "start.toml")
    training = user.window.parts.settings.training
    assert training.start.isVisible()
    assert not any(part.isVisible() for part in (training.alpha, user.window.parts.settings.more))


def test_choosing_a_start_restarts_from_it_even_after_typed_weights(user):
    def start_after(button):
        user.finish()
        user.state.start_from("Type", np.array([[1.0, 2.0, 3.0]]))
        user.rest()
        user.press(button)
        return user.finish().run.start.ravel().tolist()

    user.load("overlapping")
    user.press("More settings")
    assert start_after("θ = 0") == start_after("θ = 0") == [0, 0, 0]
    guess = start_after("a poor guess")
    assert guess == start_after("a poor guess")
    assert guess not in ([0, 0, 0], [1, 2, 3])
    assert start_after("Another guess") not in (guess, [1, 2, 3])
    assert user.settings.seed == 1


@pytest.mark.parametrize("unit", [1, 1e5])
def test_the_alpha_slider_stands_at_the_automatic_alpha_and_leads_back_to_it(user, unit):
    user.load(Dataset.of(unit * np.array([(0, 1), (1, 0), (2, 2), (3, 1)]), [0, 1, 0, 1], "AB"))
    user.state.configure("Unscaled", scaling=False, steps=20)
    automatic, training = user.finish().run.alpha, user.window.parts.settings.training
    notch = training.alpha_slider.value()
    assert not training.automatic.isVisible()
    training.alpha_slider.setFocus()
    user.keys("Right")
    assert 1.05 < user.settings.alpha / automatic < 1.5
    user.press("Back to auto")
    assert (user.finish().run.alpha, user.settings.alpha) == (automatic, None)
    assert training.alpha_slider.value() == notch


def test_each_part_of_the_canvas_is_switched_from_the_show_button(user):
    user.press("Show")
    menu = QApplication.activePopupWidget()
    actions = {action.text(): action for action in menu.actions()}
    menu.close()
    for switch in SWITCHES:
        assert actions[switch.title].isChecked() == switch.default
        actions[switch.title].trigger()
        assert switch.is_on(user.state) != switch.default


def test_the_axes_are_renamed_in_one_undo_step(user):
    def fill(dialog):
        fields = {field.accessibleName(): field for field in dialog.findChildren(QLineEdit)}
        fields["Horizontal axis x₁"].setText("hours")
        user.press("Rename", dialog)

    user.load("overlapping")
    user.will_answer(fill)
    user.command("rename_axes")
    assert user.data.axis_names == ("hours", "x₂")
    user.keys("Ctrl+Z")
    assert user.data.axis_names == ("x₁", "x₂")


def test_the_status_line_counts_points_added_to_a_table(user):
    user.load(
        replace(
            Dataset.of([(0, 0), (4, 4), (4, 0)], [0, 1, 0], "AB"), table=Table.without_columns(3)
        )
    )
    user.finish()
    assert "added" not in user.status
    user.click((1, 3))
    assert user.status.endswith("1 added to the table's 3")


@pytest.mark.parametrize(("lesson", "skips"), [("likelihood", 1), ("squared-error", 3)])
def test_a_presenters_card_leaves_a_view_the_room_for_its_titles(user, lesson, skips):
    sized(user, 1280, 720)
    user.keys("F5")
    me = Learner(user)
    me.start(lesson)
    for _ in range(skips):
        me.press("Skip")
    laid_out(user)
    user.rest()
    plots = [plot for plot in user.window.parts.details.findChildren(Plot) if plot.isVisible()]
    items = [item for plot in plots for item in plot.scene().items()]
    titles = {item.labelText for item in items if isinstance(item, AxisItem)}
    assert titles & {"log p below, p above", "steepness"}


def test_advice_in_a_room_does_not_move_the_setting_under_the_hand(user):
    user.load("overlapping")
    user.command("presenter")
    user.finish()
    user.state.configure(alpha=1e3, steps=50)  # which does no harm at the optimum
    user.finish()
    settings, advice = user.window.parts.settings, user.window.parts.advice
    control = settings.training.alpha
    settings.ensureWidgetVisible(control, 0, 0)
    QTest.mouseMove(control)
    user.wait(settings.underMouse)
    before, height = control.mapToGlobal(QPoint()), settings.height()
    user.state.restart()
    user.finish()
    user.wait(lambda: advice.diagnoses)
    assert settings.height() < height
    assert control.mapToGlobal(QPoint()) == before
