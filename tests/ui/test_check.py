"""Check my descent, and a pasted start."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from explorer import fit
from explorer.document.dataset import Dataset
from explorer.files.project import load_project
from explorer.ui.dialogs.task import Task
from explorer.ui.offscreen.renderer import OffscreenRenderer, PictureSpec
from explorer.ui.views import VIEWS
from tests.model.students import descend

RANDOM = np.random.default_rng(1)
X = RANDOM.normal(1, 1.5, (40, 2))
Y = (X @ [1, -1] + RANDOM.logistic(0.8, size=40) > 0).astype(int)
RIGHT = descend(X, Y, 0.3, 12)
SLIPPED = RIGHT[:3] + descend(X, Y, 0.3, 10, "rounded_predictions", start=RIGHT[2])[1:]


def printed(thetas):
    return "\n".join(f"iter {k}: cost 0.6 theta {theta}" for k, theta in enumerate(thetas))


@pytest.fixture
def view(user):
    user.load(Dataset.of(X, Y, ["no", "yes"]))
    user.finish()
    view = user.view("check")
    QApplication.clipboard().setText(printed(SLIPPED))
    user.press("Paste θs")
    assert "type the learning rate" in view.page.text()
    user.type(view.alpha, "0.3")
    user.wait(lambda: view.finding)
    user.rest()
    return view


def test_pasted_thetas_play_beside_the_right_ones_from_the_first_slip(user, view):
    assert user.frame.step == 3
    assert user.frame.titles == ["Your descent", "Right descent"]
    assert "The predictions are rounded" in view.page.text()
    assert "Your step 3" in view.page.text() and "The right step 3" in view.page.text()
    yours, right = user.finish().positions
    np.testing.assert_allclose(yours.hypothesis.weights[0], SLIPPED[-1], atol=1e-8)
    np.testing.assert_allclose(right.hypothesis.weights[0], RIGHT[-1], atol=1e-8)
    user.press("Go to that step")
    user.rest()
    assert user.frame.step == 3

    user.press("Clear", view)
    assert user.state.player.playing
    assert user.finish().outcome == "converged"
    assert user.frame.cost == pytest.approx(fit(X, Y).cost)
    assert user.frame.run.alpha == user.frame.run.automatic_alpha
    user.command("undo")
    user.rest()
    assert view.finding.step == 3


def test_advice_on_an_earlier_run_goes_when_a_descent_is_checked(user):
    user.load(Dataset.of(X, Y, ["no", "yes"]))
    user.state.configure(alpha=1e3, steps=50)
    user.wait(lambda: user.window.parts.advice.diagnoses)
    view = user.view("check")
    QApplication.clipboard().setText(printed(SLIPPED))
    user.press("Paste θs")
    user.wait(lambda: view.finding)
    assert user.window.parts.advice.diagnoses == []


def test_it_is_saved_and_exported(user, view, tmp_path):
    path = tmp_path / "mine.logit"
    assert user.window.filing.unsaved
    user.will_pick(path)
    user.command("save")
    assert load_project(path).document.settings.descent == printed(SLIPPED)
    user.load("moons")
    user.window.open(path)
    user.rest()
    assert user.frame.step == 3 and user.window.parts.details.view.finding.step == 3
    with Task(None, "") as task:
        spec = PictureSpec("check", ".svg", 800, 600)
        with OffscreenRenderer(load_project(path), spec, task) as renderer:
            picture = renderer.content().decode()
    assert "Step 3 went wrong" in picture and "Paste" not in picture


def test_text_that_is_no_thetas_replaces_nothing(user, view, tmp_path):
    QApplication.clipboard().setText("[1 2]\n[3 4]")
    said = user.will_answer("OK")
    user.press("Paste θs")
    user.answered()
    assert "2 numbers, but this model has 3" in said[0]
    assert view.finding.step == 3

    np.save(tmp_path / "thetas.npy", RIGHT)
    user.will_pick(tmp_path / "thetas.npy")
    user.press("Open…", view)
    user.wait(lambda: "Right, over 12 steps" in view.page.text())


def test_settings_that_do_not_suit_the_thetas_say_so(user, view):
    user.state.configure(degree=2)
    user.wait(lambda: "this model has 6 weights" in view.page.text())
    user.state.configure(degree=1, optimizer="newton")
    assert user.finish().outcome == "converged"
    user.press("Check again")
    user.wait(lambda: view.finding and user.frame.step == 3)


def test_every_view_shows_a_checked_descent(user, view):
    for name in VIEWS:
        assert user.view(name).isVisible()
        assert user.frame.titles == ["Your descent", "Right descent"]


def test_a_whole_theta_is_pasted_as_the_start(user):
    user.load(Dataset.of(X, Y, ["no", "yes"]))
    user.finish()
    user.view("weights")
    QApplication.clipboard().setText("array([[-2.5 ],\n       [ 0.25],\n       [ 1.  ]])")
    user.press("Paste θ")
    user.rest()
    assert user.frame.step == 0
    np.testing.assert_allclose(user.frame.hypothesis.weights, [[-2.5, 0.25, 1]])
    notices = []
    user.state.noticed.connect(notices.append)
    QApplication.clipboard().setText("1, 2")
    user.press("Paste θ")
    assert "this model has 3 weights" in notices[0]
