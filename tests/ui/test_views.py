"""Each number in the detail views, against a calculation of its own."""

import re
from math import exp, log

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QSlider,
)
from scipy.special import expit, softmax
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression

from explorer import fit
from explorer.ui.views import VIEWS
from explorer.ui.views.page import Grid
from explorer.ui.views.point_cost import costliest

_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")


def value(text):
    return float(text.replace("×10", "e").translate(_PLAIN).replace(",", "").rstrip("%"))


def grids(view):
    return [block.rows for block in view.page.blocks if isinstance(block, Grid)]


def columns(rows):
    return np.array([[value(cell) for cell in row[1:]] for row in rows[1:]]).T


def scores(user):
    """z (m, rows) from the weights that are shown, for a straight model."""
    return np.c_[np.ones(len(user.data)), user.data.points] @ user.frame.hypothesis.weights.T


def at_step(user, example, step=3, **settings):
    user.load(example)
    user.state.configure("Set up", **settings)
    user.finish()
    user.state.playback(user.state.player.seek, step)
    user.rest()
    return user.frame


@pytest.mark.parametrize("example", ["overlapping", "three", "one"])
@pytest.mark.parametrize("mode", ["binary", "ovr", "softmax"])
def test_every_view_works_or_says_why_not(user, example, mode):
    at_step(user, example, mode=mode, held_out=0.2)
    user.state.pointer.select(np.array([5]))
    blocked = set()
    for name in VIEWS:
        view = user.view(name)
        assert len(np.unique(user.picture(view))) > 20
        if view.reason.isVisible():
            blocked.add(name)
    binary_only = {"line", "log-loss", "coefficients"}
    assert ("pairs" in blocked) == (example == "one")
    assert blocked - {"pairs"} == {"binary": {"one-vs-rest"}, "ovr": binary_only}.get(
        mode, {"one-vs-rest", "line", "log-loss"}
    )


def test_every_control_has_a_name_and_a_tip(user):
    at_step(user, "overlapping")
    for name in VIEWS:
        user.view(name)
    kinds = (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QSlider)
    for control in (each for kind in kinds for each in user.window.findChildren(kind)):
        parent = control.parent()
        if not (
            isinstance(parent, QAbstractSpinBox)
            or parent.inherits("QMenuBar")
            or parent.inherits("QTableView")
        ):
            assert control.accessibleName(), control
            assert re.sub("<.*?>", "", control.toolTip()), control.accessibleName()


def test_a_hidden_view_holds_nothing_and_does_nothing(user, monkeypatch):
    at_step(user, "overlapping")
    view = user.view("sigmoid")
    user.view("quality")
    monkeypatch.setattr(view, "show_frame", lambda _: pytest.fail("a hidden view was refreshed"))
    user.finish()
    assert (view.plot.frame, view.plot.shown.value) == (None, None)


def test_the_sigmoid_view_and_the_canvas_share_the_hovered_point(user):
    at_step(user, "overlapping")
    plot, z = user.view("sigmoid").plot, scores(user)[:, 0]
    assert plot.shown.value.values == pytest.approx(z)
    user.click((z.max(), expit(z.max())), plot=plot)
    assert z[user.state.pointer.selection[0] - 1] == pytest.approx(z.max(), abs=0.1)
    at_step(user, "three")
    values = user.view("sigmoid").plot.shown.value.values
    assert expit(values) == pytest.approx(softmax(scores(user), axis=1)[:, 0])


@pytest.mark.parametrize("example", ["overlapping", "three"])
def test_the_points_costs_are_minus_log_p_and_average_to_j(user, example):
    frame, z = at_step(user, example), scores(user)
    p = softmax(np.c_[0 * z, z] if z.shape[1] == 1 else z, axis=1)
    own = p[np.arange(200), user.data.labels]
    plain = user.picture()
    values = user.view("point-cost").plot.shown.value.values
    assert values == pytest.approx(p[:, 1] if z.shape[1] == 1 else own)
    _, rows, costs = costliest(frame)
    assert costs == pytest.approx(-np.log(own[rows]))
    assert costs.mean() == pytest.approx(frame.cost)
    assert (user.picture() != plain).any()


def test_the_landscape_is_j_and_a_click_starts_from_there(user):
    frame = at_step(user, "overlapping", scaling=False)
    view = user.view("landscape")
    land, intercept = view.plot.landscape, frame.run.at(frame.run.steps)[0][0, 0]
    for i, j in [(0, 0), (10, 30), (22, 22)]:
        h = expit(intercept + user.data.points @ [land.a[j], land.b[i]])
        assert land.costs[i, j] == pytest.approx(metrics.log_loss(user.data.labels, h))
    assert "Held fixed" in view.note.text()
    user.click((land.a[5], land.b[40]), plot=view.plot)
    assert user.finish().run.start[0] == pytest.approx([intercept, land.a[5], land.b[40]], abs=0.03)
    assert view.plot.landscape is land
    user.choose(view.surveyor.across, "The plane of the run")
    user.rest()
    assert view.plot.landscape.costs.min() == pytest.approx(user.frame.cost)


def test_squared_error_is_not_convex_and_stalls_where_log_loss_recovers(user):
    at_step(user, "overlapping", steps=3000)
    best = fit(user.data.points, user.data.labels)
    view = user.view("log-loss")
    log_loss, squared = (plot.landscape for plot in view.plots)
    assert np.diff(log_loss.costs, 2).min() > -1e-12
    assert np.diff(squared.costs, 2).min() < -1e-3
    weights = user.frame.problem.hypothesis(
        squared.plane.theta(squared.a[20], squared.b[30])
    ).weights
    h = expit(weights[0, 0] + user.data.points @ weights[0, 1:])
    assert squared.costs[30, 20] == pytest.approx(np.mean((h - user.data.labels) ** 2) / 2)
    user.press("Bad start")
    (stalled,) = user.finish().rivals
    assert user.frame.cost == pytest.approx(best.cost)
    assert (stalled.outcome, stalled.cost) == ("step_limit", pytest.approx(0.25, abs=1e-4))


def test_far_points_drag_the_line_and_leave_the_logistic_boundary(user):
    at_step(user, "overlapping")
    logistic = user.finish().hypothesis.weights
    view = user.view("line")
    original, rights = len(user.data), []
    for _ in range(2):
        line = view.plot.fit[0]
        fitted = (
            LinearRegression().fit(user.data.points, user.data.labels).predict(user.data.points)
        )
        assert line.fitted == pytest.approx(fitted)
        assert line.right == ((fitted >= 0.5) == user.data.labels).sum()
        assert line.outside == ((fitted < 0) | (fitted > 1)).sum()
        rights.append(((fitted >= 0.5) == user.data.labels)[:original].sum())
        user.press("Add far points")
        assert user.finish().hypothesis.weights == pytest.approx(logistic, abs=1e-4)
    assert rights[1] < rights[0] - 5


def test_typed_weights_draw_the_unit_circle_and_training_goes_on_from_them(user):
    at_step(user, "rings", terms_off=((1, 1),))
    table = user.view("weights").table
    for term, text in enumerate(["-1", "0", "0", "1", "1"]):
        table.scrollTo(table.model().index(term, 0))
        cell = table.visualRect(table.model().index(term, 0)).center()
        QTest.mouseClick(table.viewport(), Qt.LeftButton, pos=cell)
        user.type(QApplication.focusWidget(), text)
        user.rest()
    assert [table.item(term, 0).text() for term in range(5)] == ["−1", "0", "0", "1", "1"]
    (circle,) = user.canvas.shading.boundary
    assert np.hypot(*circle.T) == pytest.approx(1, abs=0.002)
    typed = user.frame.hypothesis.theta
    assert np.array_equal(user.finish().run.start, typed)


def test_a_weight_and_a_straight_boundary_can_be_dragged(user):
    before = at_step(user, "blobs").hypothesis.weights[0]
    table = user.view("weights").table
    cell = table.visualRect(table.model().index(1, 0)).center()
    user.drag_on(table.viewport(), [cell, cell + QPoint(10, 0), cell + QPoint(30, 0)])
    user.rest()
    after = user.frame.hypothesis.weights[0]
    assert after[1] > before[1] + 0.2
    assert after[[0, 2]] == pytest.approx(before[[0, 2]])
    on_line = (-after[0] / after[1], 0)
    user.drag(on_line, (0.5, 0), (1, 0))
    user.rest()
    slid = user.frame.hypothesis.weights[0]
    assert (-slid[0] / slid[1], *slid[1:]) == pytest.approx((1, *after[1:]), abs=0.03)
    assert len(user.data) == 200


def test_a_calculator_gets_the_digits_of_a_prediction(user):
    at_step(user, "moons", step=40)
    user.state.pointer.select(np.array([8]))
    view = user.view("arithmetic")
    terms, weights, products = columns(grids(view)[0])
    x1, x2 = user.data.points[7]
    assert terms[:5] == pytest.approx([1, x1, x2, x1**2, x1 * x2])
    assert terms * weights == pytest.approx(products, rel=6e-8)
    z = float(terms @ weights)
    h, text = 1 / (1 + exp(-z)), view.page.text().replace("−", "-")
    assert f"their sum = {z:.5f}" in text
    assert f" = {h:.5g}\n" in text
    assert text.count(f" = {-log(h):.5g}") == 2  # log loss, and cross-entropy


@pytest.mark.parametrize("mode", ["softmax", "ovr"])
def test_the_arithmetic_of_several_classes(user, mode):
    at_step(user, "three", mode=mode)
    view, z = user.view("arithmetic"), scores(user)[0]
    shown_z, middle, p = columns(grids(view)[1])
    assert shown_z == pytest.approx(z)
    assert middle == pytest.approx(np.exp(z) if mode == "softmax" else expit(z))
    assert p == pytest.approx(middle / middle.sum(), rel=1e-4)
    cost = -log(p[0]) if mode == "softmax" else -np.log([middle[0], *(1 - middle[1:])]).sum()
    assert value(re.search(r"cost = .* = (.*)", view.page.text())[1]) == pytest.approx(
        cost, abs=1e-4
    )


def test_a_calculator_gets_the_digits_of_a_step(user, real_data):
    user.window.open(real_data / "ex2data1.txt")
    user.state.configure("λ", l2=2.0)
    user.finish()
    user.state.playback(user.state.player.seek, 5)
    view = user.view("arithmetic")
    user.press("One step")
    (theta, gradient, following), (_, _, following_weights) = map(columns, grids(view))
    x = np.c_[np.ones(100), (user.data.points - user.data.points.mean(0)) / user.data.points.std(0)]
    penalty = 2.0 * theta * [0, 1, 1]
    assert gradient == pytest.approx(
        (x.T @ (expit(x @ theta) - user.data.labels) + penalty) / 100, abs=1e-7
    )
    alpha = value(re.search("α = (.*)", view.page.text())[1])
    assert alpha == pytest.approx(1 / (np.linalg.eigvalsh(x.T @ x / 100)[-1] / 4 + 0.02))
    assert [float(f"{t:.6g}") for t in theta - alpha * gradient] == following.tolist()
    user.keys("Right")
    user.rest()
    assert user.frame.hypothesis.weights[0] == pytest.approx(following_weights, rel=1e-5)


def test_quality_agrees_with_scikit_learn_as_the_threshold_and_the_split_change(user):
    at_step(user, "overlapping")
    view = user.view("quality")
    user.type(view.share, "30")
    run = user.finish().run
    user.type(view.threshold, "0.8")
    user.rest()
    assert user.frame.run is run
    for line in user.canvas.shading.boundary:
        assert expit(user.frame.hypothesis.scores(line)) == pytest.approx(0.8)
    out = user.frame.problem.held_out
    y, h = user.data.labels[out], expit(scores(user)[out, 0])
    confusion, (precision, recall, accuracy, cost) = map(columns, grids(view))
    assert np.bincount(y).tolist() == [30, 30]
    assert confusion.T.tolist() == metrics.confusion_matrix(y, h >= 0.8).tolist()
    assert precision == pytest.approx(100 * metrics.precision_score(y, h >= 0.8), abs=0.05)
    assert recall == pytest.approx(100 * metrics.recall_score(y, h >= 0.8), abs=0.05)
    assert accuracy == pytest.approx(100 * metrics.accuracy_score(y, h >= 0.8), abs=0.05)
    assert cost == pytest.approx(metrics.log_loss(y, h), abs=1e-6)
    assert run.history.curve().held_out[-1] == pytest.approx(metrics.log_loss(y, h))
    roc = view.plot.quality.roc
    assert roc.area == pytest.approx(metrics.roc_auc_score(y, h))
    assert roc.curve == pytest.approx(np.c_[metrics.roc_curve(y, h, drop_intermediate=False)[:2]])


def test_five_optimisers_race_to_one_optimum_on_one_playhead(user):
    at_step(user, "overlapping")
    view = user.view("race")
    user.press("Race")
    user.finish()
    totals = grids(view)[1]
    for row, name in zip(totals[1:], ["gd", "cg", "bfgs", "lbfgs", "newton"], strict=True):
        alone = fit(user.data.points, user.data.labels, optimizer=name)
        assert value(row[4]) == pytest.approx(alone.cost, abs=1e-6)
        assert 0 < value(row[1]) < value(row[2])
    user.state.playback(user.state.player.seek, 2)
    user.rest()
    assert [position.step for position in (user.frame, *user.frame.rivals)] == [2] * 5


def test_a_pinned_run_is_compared_with_the_next(user):
    first = at_step(user, "moons", optimizer="newton").run
    view = user.view("race")
    user.press("Pin this run")
    user.press("Keep the settings beside a view")
    user.press("Linear")
    (pinned,) = user.finish().rivals
    assert pinned.cost == first.at(first.steps)[1]
    assert [row[0] for row in grids(view)[0][1:]] == ["degree 1", "degree 3"]
    user.press("Clear")
    assert not user.finish().rivals


def test_one_vs_rest_counts_claims_and_disagreements(user):
    at_step(user, "four")
    view = user.view("one-vs-rest")
    user.press("Switch to one-vs-rest")
    user.finish()
    x, y = user.data.points, user.data.labels
    model = LogisticRegression(C=np.inf, tol=1e-10)
    z = np.column_stack([model.fit(x, y == k).decision_function(x) for k in range(4)])
    claims = np.bincount(np.minimum((z >= 0).sum(axis=1), 2)).tolist()
    differing = (model.fit(x, y).predict(x) != z.argmax(axis=1)).sum()
    counts, first_point = map(columns, grids(view))
    assert counts[0].tolist() == [*claims, differing]
    h = expit(z[0])
    assert first_point == pytest.approx(
        np.array([h, h / h.sum(), model.predict_proba(x)[0]]), abs=1e-4
    )
    pictures = [user.picture()]
    for change in (
        lambda: user.choose(view.alone, "B or not"),
        lambda: user.press("Against softmax"),
    ):
        change()
        user.rest()
        assert (user.picture() != pictures[-1]).any()
        pictures.append(user.picture())


def test_the_coefficients_are_those_of_statsmodels(user):
    at_step(user, "overlapping")
    view = user.view("coefficients")
    result = sm.Logit(1.0 * user.data.labels, sm.add_constant(user.data.points)).fit(disp=0)
    tests, odds, *_ = grids(view)
    assert columns([row[:4] for row in tests]) == pytest.approx(
        np.array([result.params, result.bse, result.tvalues]), rel=1e-3
    )
    assert columns(odds)[1:].T == pytest.approx(np.exp(result.conf_int()), rel=1e-4)
    user.type(user.window.parts.settings.training.controls["l2"], "1")
    user.rest()
    assert "λ" in view.reason.text()


def test_the_table_builds_a_data_set_from_the_keyboard(user):
    user.keys("T")
    view = user.window.parts.details.view
    for cells in (["-1", "2", "a"], ["3", "0.5", "new one"]):
        view.add.setFocus()
        user.keys("Space")
        for text in cells:
            for letter in text:
                QTest.keyClicks(QApplication.focusWidget(), letter)
            user.keys("Return")
            user.wait(view.table.hasFocus)
            user.keys("Right")
    assert user.data.points.tolist() == [[-1, 2], [3, 0.5]]
    assert [user.data.class_names[k] for k in user.data.labels] == ["A", "new one"]
    user.keys("Del")
    assert len(user.data) == 1
    user.keys("Ctrl+Z")
    assert len(user.data) == 2


def test_the_table_sorts_shows_probabilities_and_shares_the_selection(user):
    at_step(user, "overlapping")
    view = user.view("table")
    model, h = view.model, expit(scores(user)[:, 0])
    view.table.sortByColumn(4, Qt.DescendingOrder)
    shown = [model.index(line, 4).data().rstrip(" ✗") for line in range(200)]
    assert shown == [f"{p:.4f}" for p in sorted(h, reverse=True)]
    view.table.setFocus()
    view.table.setCurrentIndex(model.index(0, 1))
    user.keys("Shift+Down")
    assert set(user.state.pointer.selection - 1) == set(np.argsort(h)[-2:])
    user.keys("Del")
    user.canvas.setFocus()
    user.keys("M")
    user.click(user.data.points[user.data.rows_of(np.array([h.argmin() + 1]))[0]])
    assert view.table.currentIndex().row() == 197


@pytest.mark.parametrize("size", [(1280, 720), (1024, 640)])
def test_the_list_of_views_needs_no_scrolling(user, size):
    user.window.resize(*size)
    at_step(user, "overlapping")
    user.press("Look closer")
    user.rest()
    details = user.window.parts.details
    tiles = [
        each for each in details.findChildren(QAbstractButton) if each.property("role") == "tile"
    ]
    assert [each.visibleRegion().boundingRect() for each in tiles] == [t.rect() for t in tiles]
    assert len(tiles) == len(VIEWS)
