"""The playhead, and what an edit does to the run."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QSlider

from explorer.document.dataset import Dataset
from explorer.ui.plots.cost_curve import LOG_COST


@pytest.fixture
def playing(user):
    user.load("overlapping")
    user.wait(lambda: user.frame and user.frame.step)
    return user


def test_pause_step_scrub_skip_and_restart(playing):
    user = playing
    user.keys("Space")
    user.rest()
    step = user.frame.step
    assert user.status.startswith(f"Paused at step {step}")
    user.keys("Right", "Right", "Left")
    user.rest()
    assert user.frame.step == step + 1
    timeline = user.window.parts.transport.timeline
    user.drag_on(timeline, [QPoint(timeline.width() // 2, 8), QPoint(timeline.width(), 8)])
    user.rest()
    assert user.frame.outcome == "converged"
    user.press("Restart")
    user.rest()
    assert (user.frame.step, user.frame.cost) == (0, pytest.approx(np.log(2)))
    user.press("Skip to the end")
    user.rest()
    assert user.status.startswith("Converged after")


def test_an_edit_carries_on_in_a_new_segment_and_paused_stays_paused(playing):
    user = playing
    before = user.finish()
    user.keys("Left")
    user.rest()
    shown = user.frame.hypothesis.weights
    user.click((-4, 3))
    user.type(user.window.parts.settings.training.alpha, "0.5")
    user.rest()
    assert (user.frame.step, user.frame.run.alpha) == (0, 0.5)
    assert user.frame.hypothesis.weights == pytest.approx(shown)
    assert user.frame.run is not before.run
    assert len(user.state.player.earlier) >= 1
    user.press("Restart")
    assert not user.state.player.earlier


def test_a_slider_drag_is_one_step_and_one_segment(playing):
    user = playing
    user.finish()
    user.press("More settings")
    user.turn()
    slider = user.window.parts.settings.training.rows["l2"].findChild(QSlider)
    user.drag_on(slider, [QPoint(x, 8) for x in range(20, 80, 10)])
    assert user.settings.l2 > 0
    assert (user.state.steps.count(), len(user.state.player.earlier)) == (1, 1)


def test_the_cost_axis_can_be_logarithmic(playing):
    frame = playing.finish()
    playing.command("log_cost")
    curve = playing.window.parts.cost.curve
    x, y = playing.at((frame.step, np.log10(frame.cost)), curve).toTuple()
    assert playing.state.options[LOG_COST]
    assert playing.picture(curve)[y, x].tolist() == [0x43, 0x53, 0xD0]


def test_at_rest_no_timer_beats_and_no_thread_runs(playing):
    playing.finish()
    playing.wait(lambda: not playing.window.parts.advice.pending)
    playing.rest()
    playing.wait(
        lambda: not {"model", "worker"} & {thread.name for thread in threading.enumerate()}
    )
    assert not playing.state.clock.running


def test_alpha_is_absent_and_the_optimiser_in_sight_for_other_optimisers(playing):
    training = playing.window.parts.settings.training
    playing.choose(training.controls["optimizer"], "L-BFGS")
    assert not training.alpha.isVisible()
    assert training.controls["optimizer"].isVisible()
    assert playing.finish().outcome == "converged"


def test_a_model_that_cannot_be_computed_says_why(user):
    user.load(Dataset.of([(0, 0), (1e60, 1)], [0, 1], "AB"))
    user.state.configure("Degree", degree=5)
    user.rest()
    assert "range of numbers" in user.status
    user.keys("Ctrl+Z")
    assert user.finish().outcome == "separable"


@pytest.mark.parametrize(
    ("example", "changes", "code"),
    [
        ("blobs", {}, "separable"),
        ("overlapping", {"alpha": 300.0, "steps": 2000}, "alpha_too_large"),
        ("rings", {"degree": 1}, "underfit"),
    ],
)
def test_a_diagnosis_appears_and_its_fix_cures_it_in_one_undo_step(user, example, changes, code):
    advice = user.window.parts.advice
    user.load(example)
    user.state.configure("Spoil", **changes)
    sick = user.finish().problem.settings
    user.wait(lambda: advice.diagnoses)
    assert advice.diagnoses[0].code == code
    user.press(advice.fix)
    user.finish()
    user.wait(lambda: not advice.pending)
    user.rest()
    assert user.frame.outcome == "converged"
    assert not advice.fix.isVisible()
    user.keys("Ctrl+Z")
    assert user.settings == sick


def test_undo_goes_on_with_a_run_that_was_on_its_way(user):
    user.load("overlapping")
    user.state.player.speed = 0.05
    user.wait(lambda: user.state.frame and user.frame.step > 0)
    user.state.configure(degree=2)
    user.state.player.speed = 20.0
    user.finish()
    user.window.parts.banner.offer("Of degree 2.", {})
    user.command("undo")
    user.rest()
    assert (user.frame.hypothesis.features.degree, user.frame.outcome) == (1, "converged")
    assert user.window.parts.banner.isHidden()
