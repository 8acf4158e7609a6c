"""Placing points and classes, and undoing it all."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QColorDialog

from explorer.document.dataset import Dataset
from explorer.document.examples import Recipe, generate
from explorer.ui.plots.hover_card import card_rows
from tests.ui.user import MIDDLE, RIGHT

SQUARE = [(-3, 1), (-3, -1), (3, 1), (3, -1)]


@pytest.fixture
def four(user):
    for place in SQUARE:
        user.click(place, RIGHT if place[0] > 0 else Qt.LeftButton)
    user.finish()
    return user


def test_a_click_is_drawn_at_once_and_the_view_stays_put(user):
    bounds = user.canvas.view
    user.click((1, 2))
    assert user.data.points == pytest.approx(np.array([[1, 2]]), abs=0.02)
    assert user.colour_at((1, 2)).tolist() == [0x00, 0x72, 0xB2]
    user.click((-1, -2), RIGHT)
    user.finish()
    user.wait(lambda: user.window.parts.advice.diagnoses)
    assert user.canvas.view == bounds


def test_the_right_button_wraps_round_to_the_first_class(user):
    user.keys("2")
    user.click((0, 0), RIGHT)
    assert user.data.labels.tolist() == [0]


def test_the_boundary_follows_a_drag_which_is_one_undo_step(four):
    before, shown, steps = four.data.points, four.frame.hypothesis, four.state.steps.count()
    four.drag((3, 1), (0, 2), (-2, 2), release=False)
    four.wait(lambda: four.frame.hypothesis.scores(np.array([[-2.0, 2.0]]))[0, 0] > 0)
    QTest.mouseRelease(four.canvas.viewport(), Qt.LeftButton, pos=four.at((-2, 2)))
    assert four.data.points[2] == pytest.approx([-2, 2], abs=0.05)
    assert four.state.steps.count() == steps + 1
    after = four.finish().hypothesis
    four.keys("Ctrl+Z")
    four.rest()
    assert np.array_equal(four.data.points, before)
    assert np.array_equal(four.frame.hypothesis.theta, shown.theta)
    four.keys("Ctrl+Shift+Z")
    four.rest()
    assert np.array_equal(four.frame.hypothesis.theta, after.theta)


def test_undo_in_the_middle_of_a_drag_ends_it(four):
    before = four.data.points
    four.drag((3, 1), (0, 2), release=False)
    four.keys("Ctrl+Z")
    QTest.mouseMove(four.canvas.viewport(), four.at((1, 4)))
    QTest.mouseRelease(four.canvas.viewport(), Qt.LeftButton, pos=four.at((1, 4)))
    assert np.array_equal(four.data.points, before)


def test_spray_and_erase_are_each_one_step(user):
    user.keys("S")
    user.drag(*[(x, 0) for x in np.linspace(-3, 3, 12)])
    sprayed = len(user.data)
    assert sprayed >= 20
    user.keys("E")
    user.drag((-5, 0), (0, 0))
    assert 0 < len(user.data) < sprayed
    assert not ((user.data.points[:, 0] < 0) & (abs(user.data.points[:, 1]) < 0.3)).any()
    user.keys("Ctrl+Z")
    assert len(user.data) == sprayed
    user.keys("Ctrl+Z")
    assert len(user.data) == 0


def test_select_move_relabel_delete_and_clear(four):
    four.keys("M")
    four.drag((-4, 2), (4, 0))
    assert four.state.pointer.selection.tolist() == [1, 3]
    four.drag((3, 1), (3, 3))
    assert four.data.points[:, 1] == pytest.approx([3, -1, 3, -1], abs=0.05)
    four.keys("2")
    four.press("Make B")
    assert four.data.labels.tolist() == [1, 0, 1, 1]
    four.click((3, -1), keys=Qt.ShiftModifier)
    four.keys("Del")
    assert four.data.numbers.tolist() == [2]
    assert four.frame is None
    four.command("clear")
    assert len(four.data) == 0
    four.keys(*["Ctrl+Z"] * 4)
    assert four.data.points == pytest.approx(np.array(SQUARE), abs=0.02)


def test_classes_are_added_renamed_recoloured_and_removed(four, monkeypatch):
    run = four.frame.run
    four.keys("2", "F2")
    four.type(QApplication.focusWidget(), "<b>aaa</b>")
    monkeypatch.setattr(QColorDialog, "getColor", lambda *_: QColor("#ff00ff"))
    four.command("recolour_class")
    four.rest()
    assert four.data.class_names == ["A", "<b>aaa</b>"]
    assert (four.frame.run, four.state.document.positive) == (run, 1)
    assert four.colour_at((3, 1)).tolist() == [255, 0, 255]
    four.press("Add a class")
    assert four.state.pointer.label == 2
    four.keys("1")
    four.command("remove_class")
    assert (four.data.class_names, four.data.class_counts) == (["<b>aaa</b>", "C"], [2, 0])
    four.keys(*["Ctrl+Z"] * 4)
    assert (four.data.class_names, four.data.class_counts) == (["A", "B"], [2, 2])


def test_zoom_pan_and_fit(four):
    position = four.at((3, 1))
    four.scroll((3, 1), 3)
    view = four.canvas.view
    assert view.top - view.bottom < 7
    assert (four.at((3, 1)) - position).manhattanLength() <= 2
    four.drag((3, 1), (1, 1), button=MIDDLE)
    assert four.canvas.view.left == pytest.approx(view.left + 2, abs=0.05)
    four.keys("F")
    view = four.canvas.view
    assert (view.left, view.right) == pytest.approx((-3.48, 3.48), abs=0.03)
    assert (view.right - view.left) / view.width == pytest.approx(
        (view.top - view.bottom) / view.height
    )
    assert len(four.data) == 4


def test_hovering_gives_each_class_probability(user):
    user.load("three")
    hypothesis, plain = user.finish().hypothesis, user.picture()
    user.hover((-4.2, 3.9))
    user.hover((-4, 4))
    place = user.state.pointer.place
    powers = np.exp(hypothesis.weights @ [1, *place])
    assert [row[1] for row in card_rows(user.frame, place)] == pytest.approx(powers / powers.sum())
    assert (user.picture() != plain).any(axis=2).sum() > 3000


def test_a_wrong_point_is_ringed(user):
    points = [(-3, 0), (-2, 1), (-2, -1), (3, 0), (2, 1), (2, -1), (-2.5, 0)]
    user.load(Dataset.of(points, [0, 0, 0, 1, 1, 1, 1], "AB", one_unit=True))
    assert user.finish().wrong.tolist() == [False] * 6 + [True]
    picture = user.picture()

    def ringed(place):
        x, y = user.at(place).toTuple()
        return (picture[y - 11 : y + 12, x - 11 : x + 12].max(axis=2) < 110).sum() > 15

    assert [ringed(place) for place in points] == user.frame.wrong.tolist()


def test_single_terms_can_be_switched_off(user):
    user.load("rings")
    user.press("6 terms")
    popup = QApplication.activePopupWidget()
    user.press("x₁x₂", popup)
    popup.close()
    assert user.finish().hypothesis.features.terms == ((0, 0), (1, 0), (0, 1), (2, 0), (0, 2))


def test_a_bad_number_is_refused_and_changes_nothing(four):
    four.press("More settings")
    for text, cause in [
        ("abc", "not a plain number"),
        ("-1", "λ must be"),
        ("1,000", "not a plain"),
    ]:
        four.type(four.window.parts.settings.training.controls["l2"], text)
        assert cause in four.window.parts.notices.toast.text()
        assert (four.settings.l2, four.window.parts.settings.training.controls["l2"].text()) == (
            0,
            "0",
        )
    four.type(four.window.parts.settings.training.controls["l2"], "0,5")
    assert four.settings.l2 == 0.5


def test_an_example_takes_a_count_a_noise_and_a_seed(user):
    def fill(dialog):
        user.choose(dialog.example, "Spiral")
        dialog.count.setValue(300)
        dialog.noise.setValue(0.5)
        dialog.seed.setValue(7)
        user.press("Generate", dialog)

    user.will_answer(fill)
    user.command("recipe")
    assert np.array_equal(user.data.points, generate("spiral", Recipe(300, 0.5, 7)).dataset.points)


def test_one_feature_is_drawn_as_an_s_curve_and_edited_the_same_way(user):
    user.load("one", count=20)
    weights = user.finish().hypothesis.weights[0]
    x = (np.log(3) - weights[0]) / weights[1]
    assert user.colour_at((x, 0.75)).max() < 120
    user.click((-1.234, 0.5), RIGHT)
    user.drag((user.data.points[-1, 0], 1), (-2, 0.3))
    assert user.data.points[-1] == pytest.approx([-2], abs=0.05)
    assert user.data.labels[-1] == 1


@pytest.mark.parametrize("count", [200, 20_000])
def test_timestamps_against_millionths_draw_as_tidy_data_does(user, count):
    tidy = generate("moons", Recipe(count)).dataset
    fields = []
    for points in (tidy.points, tidy.points * [100, 1e-6] + [1.7e9, 0]):
        user.load(Dataset.of(points, tidy.labels, "AB"))
        user.state.configure("Fit", degree=3, optimizer="newton")
        user.finish()
        field = user.canvas.field.geometry().toRect()
        fields.append(user.picture()[field.top() : field.bottom(), field.left() : field.right()])
    assert (abs(fields[0].astype(int) - fields[1]).max(axis=2) > 25).mean() < 0.001
    assert len(set(user.canvas.ticks[0].labels)) == len(user.canvas.ticks[0].labels) > 3
