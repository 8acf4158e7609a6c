"""Batches, the lasso, the gradient and the race, as the window shows them."""

import re

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication
from scipy.special import expit
from sklearn.metrics import log_loss

from explorer.document.document import Project
from explorer.files.project import decode_project, encode_project
from explorer.ui.plots.gradient import batch_mark, pulls_of
from tests.ui.test_views import columns, grids, value


def at_step(user, name, step, **settings):
    user.load(name)
    user.state.configure(steps=step + 40, **settings)
    user.finish()
    user.state.playback(user.state.player.seek, step)
    user.rest()
    return user.frame


def scaled_terms(user):
    return user.frame.problem.features.matrix(user.data.points).T


def test_a_setting_is_offered_only_where_it_means_something_and_is_saved(user):
    user.load("overlapping")
    user.press("More settings")
    controls = user.window.parts.settings.training.controls
    offered = {
        "Gradient descent": {"alpha", "l1"},
        "Newton's method": {"l1"},
        "BFGS": set(),
        "Adam": {"alpha", "batch"},
        "Stochastic descent": {"alpha", "batch", "l1"},
    }
    for title, names in offered.items():
        user.choose(controls["optimizer"], title)
        assert {name for name in ("alpha", "batch", "l1") if controls[name].isVisible()} == names
    user.type(controls["batch"], "20")
    user.type(controls["l1"], "1.5")
    user.press("Balance the classes")
    saved = decode_project(encode_project(Project(user.state.document))).document.settings
    assert (saved.optimizer, saved.batch, saved.l1, saved.balanced) == ("sgd", 20, 1.5, True)


def test_the_steps_batch_is_lit_and_its_epoch_is_named(user):
    at_step(user, "overlapping", 27, optimizer="sgd", seed=2)
    rng = np.random.default_rng(2)
    batch = [rng.permutation(200) for _ in range(2)][1][16:24]
    picture = user.canvas.viewport().grab().toImage()

    def is_lit(row):
        x, y = user.at(user.data.points[row]).toTuple()
        corners = [(x + dx, y + dy) for dx in (-7, 7) for dy in (-7, 7)]
        return any(picture.pixelColor(*at).name() == batch_mark(10).fill for at in corners)

    places = np.array([user.at(point).toTuple() for point in user.data.points])
    apart = abs(places[:, None] - places[batch]).max(axis=2).min(axis=1) > 20
    assert all(map(is_lit, batch))
    assert not any(map(is_lit, np.flatnonzero(apart)))
    transport = user.window.parts.transport
    assert (transport.epoch.isVisible(), transport.epoch.text()) == (True, "epoch 2")
    assert len(transport.timeline.ticks()) == 67 // 25


def test_each_point_pulls_across_the_boundary_by_its_error(user):
    frame = at_step(user, "overlapping", 5)
    before = user.picture()
    user.state.set_option("canvas.pulls", True)
    user.rest()
    rows, weights = np.arange(200), frame.hypothesis.weights[0]
    errors = expit(weights[0] + user.data.points @ weights[1:]) - user.data.labels
    uphill = weights[1:] * [1, -1] / np.hypot(*weights[1:])  # the screen's y runs down
    arrows = pulls_of(user.state.glide, user.canvas.cloud(), rows, rows)
    assert arrows == pytest.approx(np.outer(errors, uphill), abs=1e-3)
    assert (user.picture() != before).any()


def test_terms_that_the_lasso_has_removed_leave_the_equation(user):
    at_step(user, "rings", 300, degree=4, l1=6.0)
    user.press("More settings")
    equation = user.window.parts.equation
    text = " ".join(equation.lines(equation.fontMetrics(), 900, 3)[0])
    assert re.findall(r"x\S*[^\s)]", text) == ["x₁", "x₂", "x₁²", "x₂²"]
    assert user.window.parts.settings.training.zeros.text() == "Scaled weights at 0: 12 of 14"


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
def test_a_calculator_gets_the_digits_of_a_step_on_a_batch(user, optimizer):
    frame = at_step(
        user, "overlapping", 3, optimizer=optimizer, batch=5, l1=9 * (optimizer == "sgd")
    )
    view = user.view("arithmetic")
    user.press("One step")
    text, tables = view.page.text(), list(map(columns, grids(view)))
    (theta, gradient, following), alpha = tables[0], value(re.search("α = .* = (.*)", text)[1])
    rows = np.array(re.search(r"points: ([\d, ]+)\.", text)[1].split(","), int) - 1
    x, y = scaled_terms(user)[rows], user.data.labels[rows]
    assert gradient == pytest.approx(x.T @ (expit(x @ theta) - y) / 5, abs=1e-7)
    raw = np.c_[np.ones(5), user.data.points[rows]]
    assert tables[-1][1] == pytest.approx(raw.T @ (expit(x @ theta) - y) / 5, rel=1e-4)
    if optimizer == "sgd":
        right = theta - alpha * gradient
        right[1:] -= np.clip(right[1:], -alpha * 9 / 200, alpha * 9 / 200)
    elif optimizer == "momentum":
        right = theta - alpha * tables[1][0]
    else:
        v, s = tables[1]
        right = theta - alpha * v / (1 - 0.9**4) / (np.sqrt(s / (1 - 0.999**4)) + 1e-8)
    assert following == pytest.approx(right, rel=1e-5)
    assert following == pytest.approx(frame.run.at(4)[0][0], rel=1e-5)


def test_one_click_matches_a_textbook(user):
    at_step(user, "overlapping", 1, start="guess")
    view = user.view("arithmetic")
    user.press("One step")
    user.press("Textbook: θ = 0, no scaling")
    user.finish()
    user.state.playback(user.state.player.seek, 0)
    user.rest()
    ((theta, gradient, _),) = map(columns, grids(view))
    x = np.c_[np.ones(200), user.data.points]
    assert not theta.any()
    assert gradient == pytest.approx(x.T @ (0.5 - user.data.labels) / 200, abs=1e-7)


def test_the_chosen_optimisers_race_and_each_has_its_held_out_cost(user):
    at_step(user, "overlapping", 1, held_out=0.3)
    view = user.view("race")
    user.press("Who runs…")
    popup = QApplication.activePopupWidget()
    for title in ("Conjugate gradient", "BFGS", "L-BFGS", "Adam"):
        user.press(title, within=popup)
    popup.close()
    user.press("Race")
    frame, table = user.finish(), grids(view)[0]
    assert [row[0] for row in table[1:]] == ["Gradient descent", "Adam", "Newton's method"]
    out = frame.problem.held_out
    for row, position in zip(table[1:], frame.positions, strict=True):
        h = expit(position.hypothesis.scores(user.data.points[out])[0])
        assert value(row[2]) == pytest.approx(log_loss(user.data.labels[out], h), abs=1e-6)


def test_only_those_that_can_train_the_lasso_race_with_it(user):
    at_step(user, "overlapping", 1, l1=2.0)
    user.view("race")
    user.press("Race")
    assert [each.run.optimiser.title for each in user.finish().rivals] == ["Newton's method"]
