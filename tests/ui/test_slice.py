"""The window on four predictors, of which the canvas shows a slice."""

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtWidgets import QLineEdit
from sklearn.preprocessing import PolynomialFeatures

from explorer.document import edits
from explorer.document.dataset import Dataset
from explorer.files.latex import equation_latex
from explorer.files.results import weights_csv
from explorer.geometry.cloud import Cloud
from explorer.geometry.viewport import Viewport
from explorer.ui.dialogs.axes import rename_axes
from explorer.ui.plots import switches
from explorer.ui.plots.points import Points
from explorer.ui.plots.stacks import Stacks
from explorer.ui.views import VIEWS

NAMES = ("age", "dose", "weight", "pulse")


def patients(classes=2, count=301):
    rng = np.random.default_rng(0)
    labels = np.arange(count) % classes
    points = rng.normal(size=(count, 4)) + np.outer(labels, [0.9, -0.7, 0.8, 0.6])
    return Dataset.of(points * [10, 1, 5, 8] + [50, 3, 70, 80], labels, "ABC"[:classes], NAMES)


def fitted(user, data, axes=(0, 1), **settings):
    user.load(data)
    user.state.configure("Set up", optimizer="newton", **settings)
    user.finish()
    user.state.show_axes(axes)
    user.canvas.look_at(None)
    user.rest()
    user.picture()


def on_slice(data, axes, places):
    points = np.tile(np.median(data.points, axis=0), (len(places), 1))
    points[:, axes] = np.asarray(places)[:, : len(axes)]
    return points


@pytest.mark.parametrize("axes", [(0, 1), (3, 1), (2,)])
@pytest.mark.parametrize("degree", [1, 2])
def test_the_boundary_is_where_statsmodels_gives_a_half(user, axes, degree):
    data, terms = patients(), PolynomialFeatures(degree).fit_transform
    fitted(user, data, axes, degree=degree)
    theirs = sm.Logit(data.labels.astype(int), terms(data.points)).fit(disp=False)
    drawn = np.concatenate(user.canvas.shading.boundary)
    assert len(drawn) > 50
    assert theirs.predict(terms(on_slice(data, axes, drawn))) == pytest.approx(0.5, abs=1e-3)


@pytest.mark.parametrize("degree", [1, 2])
def test_the_boundary_of_three_classes_is_where_the_best_two_tie(user, degree):
    data = patients(3)
    fitted(user, data, (2, 0), degree=degree)
    drawn = on_slice(data, (2, 0), np.concatenate(user.canvas.shading.boundary))
    scores = np.sort(
        PolynomialFeatures(degree).fit_transform(drawn) @ user.frame.hypothesis.weights.T
    )
    assert scores[:, -1] == pytest.approx(scores[:, -2], abs=1e-2)


@pytest.mark.parametrize(("mode", "classes"), [("binary", 2), ("ovr", 3), ("softmax", 3)])
def test_every_view_works_or_says_why_not(user, mode, classes):
    fitted(user, patients(classes), mode=mode, degree=2, held_out=0.2)
    user.state.set_option(switches.CONTOURS.option, True)
    user.state.set_option("arithmetic.part", "step" if classes == 2 else "point")
    user.state.pointer.pin(np.array([50.0, 3, 70, 80]))
    blocked = set()
    for name in VIEWS:
        view = user.view(name)
        assert len(np.unique(user.picture(view))) > 20
        assert len(np.unique(user.picture())) > 20
        if view.reason.isVisible():
            blocked.add(name)
    assert ("one-vs-rest" in blocked) == (mode != "ovr")
    assert blocked - {"one-vs-rest"} == (
        {"line", "log-loss", *["coefficients"] * (mode == "ovr")} if classes > 2 else set()
    )


def test_a_new_point_lies_on_the_slice_and_a_moved_one_keeps_its_other_values(user):
    data = patients(count=41)
    fitted(user, data, (3, 1))
    left, right, bottom, top = user.canvas.view.bounds
    place = [0.97 * left + 0.03 * right, 0.03 * bottom + 0.97 * top]
    user.click(place)
    assert user.data.points[-1] == pytest.approx(on_slice(data, (3, 1), [place])[0], rel=0.01)
    assert (user.data.points[-1, [0, 2]] == np.median(data.points[:, [0, 2]], axis=0)).all()

    user.drag(data.points[0, [3, 1]], data.points[0, [3, 1]] + [4, -0.5])
    moved = user.data.points[0] - data.points[0]
    assert moved == pytest.approx([0, -0.5, 0, 4], rel=0.1, abs=0)


def test_dragging_the_boundary_leaves_the_held_weights(user):
    data = patients(count=21)
    fitted(user, data, l2=1.0)
    before, (line,) = user.frame.hypothesis.weights[0], user.canvas.shading.boundary
    grabbed = line[len(line) // 10]
    dropped = grabbed + np.array([0, 0.4])
    user.drag(grabbed, dropped)
    user.rest()
    after = user.frame.hypothesis.weights[0]
    assert after[3:] == pytest.approx(before[3:])
    score = np.r_[1, on_slice(data, (0, 1), [dropped])[0]]
    assert abs(after @ score) < 0.1 * abs(before @ score)


def test_points_at_one_place_are_each_judged_by_their_own_values(user, monkeypatch):
    ringed = []
    monkeypatch.setattr(Stacks, "draw_rings", lambda _, layer, right: ringed.append(right))
    data = patients()
    points = data.points.copy()
    points[:, :2] = np.arange(len(points))[:, None] % 3 == [0, 1]
    fitted(user, Dataset.of(points, data.labels, "AB", NAMES))
    right = (
        sm.Logit(data.labels.astype(int), sm.add_constant(points))
        .fit(disp=False)
        .pred_table()
        .diagonal()
    )
    assert ringed[-1].shape == (3, 2)
    assert ringed[-1].sum(axis=0).tolist() == right.tolist()


def test_a_moving_crowd_is_judged_by_its_own_values(user, monkeypatch):
    judged, draw = [], Points._wrong

    def watched(points, glide, rows):
        judged.append((glide, rows, draw(points, glide, rows)))
        return judged[-1][2]

    monkeypatch.setattr(Points, "_wrong", watched)
    data = patients(count=6000)
    user.load(data)
    user.wait(lambda: any(glide.moving and len(rows) > 3000 for glide, rows, _ in judged))
    glide, rows, wrong = next(each for each in judged if each[0].moving and len(each[1]) > 3000)
    scores = sm.add_constant(data.points[rows]) @ glide.hypothesis.weights[0]
    assert (wrong == ((scores >= 0) != data.labels[rows])).all()


def test_every_predictor_is_named(user):
    fitted(user, patients(), degree=2)
    assert b'"x3*x4","weight * pulse",' in weights_csv(user.data, user.frame.hypothesis)
    assert r"\,x_3x_4" in equation_latex(user.frame.hypothesis, user.data.class_names)

    def rename(dialog):
        dialog.findChildren(QLineEdit)[3].setText("beats")
        dialog.accept()

    user.will_answer(rename)
    rename_axes(user.window, user.state)
    assert user.data.axis_names == (*NAMES[:3], "beats")


def test_every_one_of_many_predictors_gets_a_control_that_shows_its_median(user):
    points = np.random.default_rng(0).normal(size=(101, 24))
    user.load(Dataset.of(points, np.arange(101) % 2, "AB", [f"v{i}" for i in range(24)]))
    panel = user.window.parts.slice
    user.wait(lambda: len(panel.controls) == 24)
    assert [each.isVisible() for each in panel.controls] == [False] * 2 + [True] * 22
    shown = [float(each.field.typed.text()) for each in panel.controls[2:]]
    assert shown == pytest.approx(np.median(points, axis=0)[2:], rel=1e-2)


def test_a_crowd_is_judged_rightly_while_the_run_of_an_edit_is_on_its_way(user, monkeypatch):
    monkeypatch.setattr("explorer.ui.plots.points._MOST_JUDGED", 0)
    fitted(user, patients())
    glide, added = user.state.glide, np.array([[90.0, 0, 90, 99], [10, 6, 50, 60]])
    edited = edits.remove_points(edits.add_points(user.state.document, added, 0), np.array([1, 9]))
    cloud = Cloud(edited, user.state.slice, Viewport(0, 100, -9, 9, 100, 100))
    said = Points(cloud, user.canvas.layer, None, None)._decisions(glide, cloud.rows)
    expected = glide.hypothesis.decide(glide.hypothesis.scores(edited.dataset.points))
    assert said.tolist() == expected.tolist()
    assert said[-2:].tolist() == [1, 0]
