"""The product's main job, from the first click to a reopened project."""

import shutil
import subprocess

import numpy as np
import pytest
from PySide6.QtGui import QFontMetrics

from explorer.ui.plots.hover_card import card_rows
from tests.ui.user import RIGHT


def bluish(colour):
    return colour[2] > colour[0] + 20


def orangish(colour):
    return colour[0] > colour[2] + 20


def greenish(colour):
    return colour[1] > max(colour[0], colour[2]) + 5


def equation(user):
    return " ".join(user.window.parts.equation.lines(QFontMetrics(user.window.font()), 620, 3)[0])


def test_from_the_first_click_to_a_reopened_project(display, new_user, tmp_path):
    """The X server itself delivers these clicks and keys."""
    if not (display and shutil.which("xdotool")):
        pytest.skip("it needs Xvfb and xdotool")
    user = new_user()

    def x11(*words):
        subprocess.run(["xdotool", *map(str, words)], check=True)

    def click(place, button=1):
        count, at = len(user.data), user.canvas.mapToGlobal(user.at(place))
        x11("mousemove", at.x(), at.y(), "click", button, "mousemove", 0, 0)
        user.wait(lambda: len(user.data) == count + 1)

    click((-3, 0.1))
    assert user.frame is None
    assert user.window.parts.notices.title.text() == "Now a point of another class"
    click((3, -0.1), 3)
    user.wait(lambda: user.frame and user.frame.step > 2)
    (line,) = user.canvas.shading.boundary
    assert abs(line[:, 0]).max() < 0.25
    assert np.ptp(line[:, 1]) > 9
    assert bluish(user.colour_at((-4.5, 2.5)))
    assert orangish(user.colour_at((4.5, 2.5)))

    for x, y in [(-4, 2), (-2, 3), (-3.5, 1), (1, 2.5)]:
        click((x, y))
        click((-x, -y), 3)
    frames = []
    user.state.frame_changed.connect(lambda: frames.append(user.frame))
    user.rest()
    costs = [frame.cost for frame in frames if frame.run is user.frame.run]
    assert len(costs) > 5
    assert costs == sorted(costs, reverse=True)
    assert user.frame.outcome == "separable"
    assert "10 of 10 right" in user.status

    x11("key", "3")
    user.wait(lambda: len(user.data.classes) == 3)
    for place in [(4.5, 4), (5, 3)]:
        click(place)
    assert user.settings.mode == "softmax"
    user.wait(lambda: user.state.player.settled)
    x11("key", "End")
    user.wait(lambda: user.frame.outcome)
    user.rest()
    assert bluish(user.colour_at((-5.5, 2.5)))
    assert orangish(user.colour_at((2.5, -4.5)))
    assert greenish(user.colour_at((5.5, 4.5)))

    user.will_pick(tmp_path / "mine.logit")
    x11("key", "ctrl+s")
    user.wait(lambda: not user.window.filing.unsaved)
    user.window.parts.notices.toast.hide()
    saved, picture = user.frame, user.picture()
    x11("key", "ctrl+q")
    user.wait(lambda: not user.window.isVisible())

    again = new_user()
    again.window.setGeometry(user.window.geometry())
    again.window.open(tmp_path / "mine.logit")
    again.rest()
    assert np.array_equal(again.data.points, saved.dataset.points)
    assert again.settings == saved.problem.settings
    assert np.array_equal(again.frame.hypothesis.theta, saved.hypothesis.theta)
    assert (again.frame.step, again.frame.outcome) == (saved.step, saved.outcome)
    assert np.array_equal(again.picture(), picture)


def test_the_admissions_exercise_on_default_settings(user, real_data):
    user.will_pick(real_data / "ex2data1.txt")
    user.keys("Ctrl+O")
    user.wait(lambda: user.frame)
    assert user.frame.run.optimiser.title == "Gradient descent"
    assert user.frame.run.at(0)[1] > 2  # a poor guess
    user.keys("End")
    user.rest()
    assert user.status.endswith("J = 0.203498  ·  89 of 100 right (89%)")
    assert equation(user) == "h = P(1) = g(−25.161 + 0.20623 x₁ + 0.20147 x₂)"
    user.keys("P")
    for field, text in zip(user.window.parts.tools.probe, ("45", "85"), strict=True):
        user.type(field, text)
    assert card_rows(user.frame, user.state.pointer.probe)[1][::2] == ("1", "0.776")


def test_the_microchip_exercise_gets_a_closed_boundary(user, real_data):
    user.window.open(real_data / "ex2data2.txt")
    user.press("Polynomial")
    user.type(user.window.parts.settings.model.degree, "6")
    user.press("More settings")
    user.type(user.window.parts.settings.training.controls["l2"], "1")
    user.press("Scale the features")
    user.finish()
    assert user.status.startswith("Converged")
    assert user.status.endswith("J = 0.529003  ·  98 of 118 right (83.1%)")
    (line,) = user.canvas.shading.boundary
    assert np.array_equal(line[0], line[-1])


def test_the_first_screen_says_what_to_do_and_offers_examples(user):
    assert user.window.parts.notices.title.isVisible()
    middle = user.window.mapToGlobal(user.window.rect().center())
    assert user.canvas.rect().contains(user.canvas.mapFromGlobal(middle))
    assert user.window.size().toTuple() == (1280, 720) or user.window.screen().size().width() < 1280
    user.press("Rings")
    user.wait(lambda: user.frame)
    assert (len(user.data), user.settings.degree) == (200, 2)
    assert not user.window.parts.notices.title.isVisible()


def test_a_third_class_switches_to_softmax_says_so_and_undoes_as_one_step(user):
    user.click((-2, 0))
    user.click((2, 0), RIGHT)
    user.keys("3")
    user.click((0, 3))
    assert "softmax" in user.window.parts.notices.toast.text()
    user.keys("Ctrl+Z")
    assert (user.settings.mode, len(user.data)) == ("binary", 2)
