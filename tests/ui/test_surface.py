"""The pictures in 3D."""

import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from scipy.special import expit, softmax
from sklearn.metrics import log_loss
from sklearn.preprocessing import PolynomialFeatures

from explorer.document.dataset import Dataset
from explorer.geometry.camera import CORNERS, Camera
from explorer.geometry.relief import GRID, Relief
from explorer.model.predictors import Predictor
from explorer.ui.plots.box import Exhibit
from explorer.ui.plots.markers import CIRCLE, Marker

SIZE = np.array([400.0, 300.0])
A, B = np.meshgrid(GRID, GRID)


def opened(user, what, picture, **settings):
    user.load(what)
    user.state.configure("Set up", **{"optimizer": "newton", **settings})
    user.finish()
    user.state.set_option("surface.picture", picture)
    view = user.view("surface")
    user.rest()
    return view


def on_show(user, view):
    shown = view.plot.exhibit(user.frame)
    return shown, in_units(shown, shown.spots), shown.relief.heights(shown.spots)


def in_units(shown, spots):
    low, high = np.reshape(shown.bounds, (2, 2)).T
    return low + (spots[:, :2] + 1) / 2 * (high - low)


def area(polygon):
    x, y = polygon.T
    return abs(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


@pytest.mark.parametrize("tilt", [4, 30, 90])
def test_the_box_fits_at_every_turn_and_the_eye_looks_along_a_pixel(tilt):
    box = [[*corner, height] for corner in CORNERS for height in (0, 1)]
    for turn in range(0, 360, 15):
        camera = Camera(turn, tilt, SIZE, (0, 0), 1, 1)
        assert (abs(camera.pixels(box) - SIZE / 2) <= SIZE / 2 + 1e-9).all()
        assert camera.pixels(100 * camera.eye) == pytest.approx(camera.pixels([0, 0, 0]))


def test_the_patches_cover_the_square_once():
    field = np.random.default_rng(0).normal(size=A.shape)
    patches = Relief(field, np.array([-9, -1, 0, 0.5, 9])).patches
    polygons = patches.polygons(patches.spots[:, :2])
    assert sum(area(polygon) for _, polygon in polygons) == pytest.approx(4)


def test_a_paraboloid_seen_from_the_side_has_both_its_walls():
    patches = Relief(A**2 + B**2, np.linspace(0, 0.9, 16)).patches
    polygons = patches.polygons(patches.spots[:, [0, 2]])
    assert sum(area(each) for _, each in polygons) == pytest.approx(2 * 4 / 3 * 0.9**1.5, rel=0.02)


def test_split_lines_keep_their_length_and_each_piece_lies_in_its_slab():
    relief = Relief(A, np.array([-1, -0.2, 0, 1.0]))
    ends = np.random.default_rng(1).uniform(-1, 1, (50, 2, 3))
    ends[:4, :, 2] = relief.levels[:, None]
    pieces, slabs = relief.split(ends)
    lengths = [np.linalg.norm(each[:, 1] - each[:, 0], axis=1).sum() for each in (pieces, ends)]
    assert lengths[0] == pytest.approx(lengths[1])
    assert (pieces[..., 2].T >= relief.levels[slabs] - 1e-12).all()
    assert (pieces[..., 2].T <= relief.levels[slabs + 1] + 1e-12).all()


def test_a_point_behind_the_plane_is_veiled_and_one_in_front_is_not(user):
    plot = opened(user, "overlapping", "probability").plot
    relief = Relief(0 * A - 9, np.array([-1, 0, 1.0]), plane=(0, -0.5, 0))
    markers = [Marker(CIRCLE, 12, "#ff0000", "#ff0000")]

    def is_clear(level, turn):
        spots, titles = np.array([[0, 0, level]]), ("a", "b", "c")
        shown = Exhibit(
            relief, (0, 1, 0, 1), titles, ["#000000"] * 2, spots, markers, np.array([0]),
            cut=0, span=(-0.5, 0.5),
        )  # fmt: skip
        user.state.options.update({"surface.turn": turn, "surface.tilt": 10})
        plot.exhibit = lambda _: shown
        plot.redraw()
        return (user.picture(plot) == (255, 0, 0)).all(axis=2).any()

    # The plane falls away from a viewer at turn 0, who sees its underside.
    assert [is_clear(level, 180) for level in (-0.1, 0.1)] == [False, True]
    assert [is_clear(level, 0) for level in (-0.1, 0.1)] == [True, False]


@pytest.mark.parametrize(
    ("example", "mode"), [("rings", "binary"), ("three", "ovr"), ("three", "softmax")]
)
def test_the_surface_is_the_probability_and_the_points_are_at_0_and_1(user, example, mode):
    shown, _, heights = on_show(user, opened(user, example, "probability", mode=mode, degree=2))
    spots = shown.relief.patches.spots
    z = (
        PolynomialFeatures(2).fit_transform(in_units(shown, spots))
        @ user.frame.hypothesis.weights.T
    )
    expected = (softmax(z, axis=1) if mode == "softmax" else expit(z))[:, 0]
    assert shown.relief.heights(spots) == pytest.approx(expected, abs=0.025)
    assert heights == pytest.approx(1.0 * (shown.choices // 2 == (mode == "binary")), abs=1e-12)


@pytest.mark.parametrize(("example", "mode"), [("moons", "binary"), ("three", "softmax")])
def test_points_rise_by_their_polynomial_terms_and_the_plane_is_the_rest(user, example, mode):
    view = opened(user, example, "lift", mode=mode, degree=3, l2=0.1, threshold=0.8)
    shown, places, heights = on_show(user, view)
    weights, terms = user.frame.hypothesis.weights, PolynomialFeatures(3).fit_transform(places)
    theta, cut = (weights[0], np.log(4)) if mode == "binary" else (weights[0] - weights[1], 0)
    assert heights == pytest.approx(terms[:, 3:] @ theta[3:], abs=1e-6)
    plane = shown.relief.heights(np.insert(shown.spots[:, :2], 2, shown.cut, axis=1))
    assert plane == pytest.approx(cut - terms[:, :3] @ theta[:3], abs=1e-6)


def test_with_held_predictors_a_point_is_above_the_plane_if_it_is_called_positive(user):
    labels = np.arange(200) % 2
    points = np.random.default_rng(0).normal(size=(200, 3)) + labels[:, None] + 50
    view = opened(user, Dataset.of(points, labels, "AB", "uvw"), "lift", degree=2)
    shown, places, _ = on_show(user, view)
    called = user.frame.predicted[np.argsort(points[:, 0])]
    assert ((shown.spots[:, 2] > shown.cut)[np.argsort(places[:, 0])] == called).all()


def test_a_category_on_an_axis_gives_steps_and_no_lift(user):
    rng = np.random.default_rng(0)
    points = np.column_stack([rng.normal(size=90), np.arange(90) % 3])
    data = Dataset.of(points, points @ [1, 1] + rng.normal(size=90) > 1, "AB")
    predictors = (Predictor("age"), Predictor("town", ("Ayr", "Ely", "Rye")))
    view = opened(user, replace(data, predictors=predictors), "probability", degree=2)
    shown, _, _ = on_show(user, view)
    assert len(np.unique(shown.relief.field[:, 5].round(9))) == 3
    assert shown.floor[1].levels == ("Ayr", "Ely", "Rye")
    assert len(np.unique(user.picture(view))) > 20
    user.press("Lift")
    assert "category" in view.reason.text()


def test_the_ball_is_at_the_cost_of_the_weights_between_two_steps(user):
    view = opened(user, "one", "bowl", optimizer="gd")
    user.state.playback(user.state.player.seek, 1.5)
    user.rest()
    _, places, heights = on_show(user, view)
    model = user.state.glide.hypothesis
    assert places[-1] == pytest.approx(model.theta[0])
    h = expit(model.weights[0, 0] + model.weights[0, 1] * user.data.points[:, 0])
    assert heights[-1] == pytest.approx(log_loss(user.data.labels, h), rel=0.01)


def test_a_linear_model_is_offered_squares_and_then_its_points_rise(user):
    view = opened(user, "rings", "lift", degree=1)
    assert view.reason.isVisible()
    assert view.pictures.isVisible()
    user.press("Add squared terms")
    user.wait(lambda: view.plot.isVisible() and 0 < view.plot.rise < 1)
    user.wait(lambda: view.plot.rise == 1)


def test_the_mouse_and_the_keys_turn_it_and_the_angle_is_saved(user):
    plot = opened(user, "overlapping", "probability").plot
    (turn, tilt), before, step = plot.angles, user.picture(plot), user.frame.step
    user.drag_on(plot.viewport(), [QPoint(150, 100), QPoint(130, 110), QPoint(110, 120)])
    assert (user.picture(plot) != before).any()
    user.focus()
    plot.setFocus(Qt.TabFocusReason)
    user.keys("Left")
    options = user.state.project().view.options
    assert (options["surface.turn"], options["surface.tilt"]) == (turn + 25, tilt + 10)
    assert user.frame.step == step
    QTest.mouseDClick(plot.viewport(), Qt.LeftButton)
    assert plot.angles == (turn, tilt)


def test_a_rare_class_stays_in_the_sample(user):
    points, labels = np.random.default_rng(0).normal(size=(20_000, 2)), np.arange(20_000) < 3
    view = opened(user, Dataset.of(points, labels, "AB"), "probability")
    shown, _, _ = on_show(user, view)
    assert np.bincount(shown.choices // 2).tolist() == [399, 3]
    assert "A sample of the 20,000 points" in view.note.text()


def test_render_takes_the_picture_and_the_angle(tmp_path):
    table = tmp_path / "a.csv"
    table.write_text("a<b,y\n-2,1\n-1,0\n0,0\n0.2,1\n1,0\n2,1\n")

    def render(*options):
        words = [sys.executable, "-m", "explorer", "render", table, "--degree", "2", "--l2", "1"]
        words += ["--view", "surface", "-o", tmp_path / "a.svg"]
        words += [f"--option=surface.{each}" for each in options]
        return subprocess.run(words, capture_output=True, text=True, check=False)

    assert render("picture=lift", "tilt=90").returncode == 0
    words = {each.text for each in ElementTree.parse(tmp_path / "a.svg").iter()}
    assert "a<b" in words
    assert any(text.startswith("Height: the terms") for text in words if text)
    assert "polynomial part of z" not in words  # from straight above, there is no height to see
    assert "surface.picture" in render("picture=cube").stderr


def test_the_bowl_holds_a_rival_that_overshoots(user):
    user.load("overlapping")
    user.state.configure(start="guess")
    momentum = replace(user.settings, optimizer="momentum")
    user.state.edit("Race", lambda document: replace(document, rivals=(momentum,)))
    frame = user.finish()
    user.state.set_option("surface.picture", "bowl")
    cut = user.view("surface").surveyor.cut(frame)
    places = cut.plane.project(np.array(frame.positions[1].run.history.thetas))
    low, high = np.reshape(cut.bounds, (2, 2)).T
    assert ((low < places) & (places < high)).all()
