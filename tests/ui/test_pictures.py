"""What the plots show: motion, the marks on points, and pictures that explain themselves."""

from xml.etree import ElementTree

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

from explorer import fit
from explorer.document import edits
from explorer.document.dataset import Dataset
from explorer.ui.filing import exporting
from explorer.ui.offscreen.renderer import PictureSpec
from explorer.ui.plots import switches
from explorer.ui.plots.hover_card import point_heading
from explorer.ui.plots.plot import Plot
from explorer.ui.style.theme import LIGHT

BLUE, ORANGE = LIGHT.classes[:2]


def pixels_in(picture, colour):
    return (abs(picture.astype(int) - QColor(colour).getRgb()[:3]).max(axis=-1) < 12).sum()


def around(user, place, radius=30):
    at = user.at(place)
    return user.picture()[at.y() - radius : at.y() + radius, at.x() - radius : at.x() + radius]


def go_to(user, position):
    user.state.playback(user.state.player.seek, position)
    user.rest()


def from_a_guess(user, example="overlapping", **settings):
    user.command(f"example.{example}")
    user.state.configure("Set up", **settings)
    user.state.restart()
    return user.finish()


def svg_words(user, folder, subject):
    exporting.write_picture(
        user.window.filing, PictureSpec(subject, ".svg", 640, 480), folder / "a.svg"
    )
    return " ".join(" ".join(ElementTree.parse(folder / "a.svg").getroot().itertext()).split())


@pytest.fixture
def table(user, tmp_path):
    (tmp_path / "t.csv").write_text("u,v,y\n0,0,a\n4,0,b\n1,3,b\n3,4,a\n2,?,a\n")
    user.window.open(tmp_path / "t.csv")
    user.finish()
    return user


def test_an_example_sweeps_a_third_of_the_canvas_and_ends_at_the_optimum(user):
    glides = []
    user.state.glided.connect(lambda: glides.append(user.state.glide))
    user.press("Overlapping")
    user.rest()
    view = user.canvas.view
    places = view.to_data(np.random.default_rng(0).random((3000, 2)) * [view.width, view.height])
    first, last = (
        g.hypothesis.decide(g.hypothesis.scores(places)) for g in (glides[0], glides[-1])
    )
    assert (first != last).mean() > 1 / 3
    assert sum(0 < glide.poses[0].step < 5 for glide in glides) > 20
    best = fit(user.data.points, user.data.labels)
    assert user.frame.hypothesis.weights == pytest.approx(best.theta, abs=1e-6)


def test_the_boundary_and_the_cost_curve_are_pyqtgraph_items_in_a_view_box(user):
    frame = from_a_guess(user)

    def shown(plot, kind):
        user.picture(plot)
        return [
            item for item in plot.field.allChildren() if isinstance(item, kind) and item.isVisible()
        ]

    assert isinstance(user.canvas.field, pg.ViewBox)
    assert len(shown(user.canvas, pg.ImageItem)) == 1
    assert 200 in [len(item.data) for item in shown(user.canvas, pg.ScatterPlotItem)]
    (boundary,) = [c for c in shown(user.canvas, pg.PlotCurveItem) if c.opts["pen"].widthF() > 2]
    places = user.canvas.view.to_data(np.column_stack(boundary.getData()))
    assert frame.hypothesis.scores(places) == pytest.approx(0, abs=1e-9)
    plot = user.window.parts.cost.curve
    (curve,) = [c for c in shown(plot, pg.PlotCurveItem) if c.opts["pen"].widthF() == 2]
    costs = plot.view.to_data(np.column_stack(curve.getData()))[:, 1]
    assert costs[[0, -1]] == pytest.approx([frame.run.at(0)[1], frame.cost])


@pytest.mark.parametrize(
    "name", ["", "sigmoid", "point-cost", "landscape", "weights", "quality", "log-loss"]
)
def test_each_plot_glides_while_the_numbers_stay_with_the_step(user, name):
    from_a_guess(user)
    view = user.view(name)
    plots = view.findChildren(Plot)[:1] if view else [user.canvas, user.window.parts.cost.curve]
    seen = []
    for position in (1, 1.2, 1.4):
        go_to(user, position)
        seen.append((user.status, *(user.picture(plot).tobytes() for plot in plots)))
    numbers, *pictures = (set(each) for each in zip(*seen, strict=True))
    assert len(numbers) == 1
    assert [len(each) for each in pictures] == [3] * len(plots)


@pytest.mark.parametrize("example", ["overlapping", "three", "one"])
def test_each_part_of_the_canvas_switches_on_and_off(user, example):
    from_a_guess(user, example)
    go_to(user, 4)
    field = user.canvas.field.geometry().toRect()

    def picture():
        user.rest()
        return user.picture()[field.top() : field.bottom(), field.left() : field.right()]

    plain = picture()
    for switch in switches.SWITCHES:
        user.state.set_option(switch.option, not switch.default)
        assert (picture() != plain).any(axis=-1).sum() > 100, switch.title
        user.state.set_option(switch.option, switch.default)
        assert np.array_equal(picture(), plain), switch.title


def test_the_trail_is_where_the_boundary_was(user):
    run = from_a_guess(user).run
    user.state.set_option(switches.SHADING.option, False)
    go_to(user, 0)
    (line,) = user.canvas.shading.boundary
    place = line[len(line) // 12]
    go_to(user, 3)
    early = around(user, place, 2).min()
    go_to(user, run.steps)
    assert early < 215
    assert around(user, place, 2).min() > early + 15


@pytest.mark.parametrize(
    ("example", "mode", "words"),
    [
        ("overlapping", "binary", "J(θ = 0) = ln 2 = 0.693"),
        ("three", "softmax", "J(θ = 0) = ln 3 = 1.099"),
        ("three", "ovr", "J(θ = 0) = 3 ln 2 = 2.079"),
    ],
)
def test_the_cost_curve_marks_the_cost_at_zero(user, tmp_path, example, mode, words):
    problem = from_a_guess(user, example, mode=mode).problem
    assert words.replace(" ", "") in svg_words(user, tmp_path, "cost").replace(" ", "")
    assert words.endswith(f"{problem.objective(np.zeros(problem.objective.shape))[0]:.3f}")


def test_a_click_on_a_point_selects_it_and_one_elsewhere_adds_a_marked_point(table):
    table.click((4, 0))
    assert (len(table.data), table.state.pointer.selection.tolist()) == (4, [2])
    assert point_heading(table.data, 1, table.canvas.cloud().counts_at(1)) == "Row 2: b"
    table.click((2, 1))
    assert (table.data.added, table.data.point_name(4)) == (1, "Added point 6")
    assert "added" in [entry.text for entry in table.canvas.legend.entries]


def test_hovered_selected_and_wrong_look_different(table):
    table.state.set_option(switches.RINGS.option, False)
    pointer = table.state.pointer
    row = int(table.frame.wrong.argmax())
    place = table.data.points[row]
    seen = [around(table, place, 14)]
    for mark, clear in (
        (lambda: pointer.hover(None, row + 1), lambda: pointer.hover(None, None)),
        (lambda: pointer.select(np.array([row + 1])), lambda: pointer.pin(None)),
        (lambda: table.state.set_option(switches.RINGS.option, True), lambda: None),
    ):
        mark()
        seen.append(around(table, place, 14))
        clear()
    hovered, selected, wrong = ((each != seen[0]).any(axis=-1) for each in seen[1:])
    assert hovered[14, 14] and not selected[14, 14] and not wrong[14, 14]
    assert (selected & wrong).sum() < 0.2 * wrong.sum()


@pytest.mark.parametrize("copies", [1, 200])
def test_stacked_points_show_their_mix_and_their_count(user, tmp_path, copies):
    points = [(0, 0)] * 493 + [(1, 1), (-1, -1), (1, -1), (-1, 1)]
    labels = [0] * 418 + [1] * 75 + [1, 0, 1, 0]
    user.load(Dataset.of(points * copies, labels * copies, ["no", "yes"]))
    user.finish()
    user.state.set_option(switches.SHADING.option, False)
    no, yes = (pixels_in(around(user, (0, 0)), colour) for colour in (BLUE, ORANGE))
    assert yes / (no + yes) == pytest.approx(75 / 493, abs=0.04)
    assert f"{493 * copies:,}" in svg_words(user, tmp_path, "canvas")
    heading = point_heading(user.data, 0, user.canvas.cloud().counts_at(0))
    assert heading.endswith(f"{418 * copies:,} no, {75 * copies:,} yes")


def test_a_rare_class_is_seen_on_top_of_a_crowd(user):
    points = np.random.default_rng(0).normal(size=(60_000, 2))
    user.load(Dataset.of(points, np.arange(60_000) < 30, ["no", "yes"]))
    user.state.configure("Quick", optimizer="newton")
    user.finish()
    assert all(pixels_in(around(user, place, 3), ORANGE) > 4 for place in points[:10])


def test_wrong_dots_follow_a_moving_boundary(user):
    user.load("overlapping", count=20_000)
    user.state.configure("Start", start="guess")
    user.finish()
    go_to(user, 1)
    exact, dark = user.picture(), "#0e4b72"
    go_to(user, 1.001)
    assert pixels_in(exact, dark) > 5000
    assert pixels_in(user.picture(), dark) == pytest.approx(pixels_in(exact, dark), rel=0.03)


def test_with_one_feature_the_probe_rides_on_the_curve(user):
    hypothesis = from_a_guess(user, "one").hypothesis
    user.state.pointer.pin(np.array([0.6]))
    h = hypothesis.probabilities(hypothesis.scores(np.array([[0.6]])))[1, 0]
    assert pixels_in(around(user, (0.6, h), 2), LIGHT.ink) == 16
    assert pixels_in(around(user, (0.6, 0.5), 2), LIGHT.ink) < 8


def test_the_landscape_stays_with_the_optimum_whatever_the_run_does(user):
    best = from_a_guess(user)
    view = user.view("landscape")
    user.state.configure("Spoil", alpha=50.0, steps=300)
    user.state.restart()
    user.finish()
    land = view.plot.landscape
    assert user.frame.cost > best.cost + 0.01
    assert view.plot.minimum == pytest.approx(best.hypothesis.theta, abs=1e-6)
    assert land.costs.min() == pytest.approx(best.cost)


def test_the_landscape_zooms_and_has_equal_scales(user):
    from_a_guess(user)
    view = user.view("landscape")
    plot, before = view.plot, view.plot.view

    def stretch():
        left, right, bottom, top, width, height = plot.view
        return (right - left) / width / ((top - bottom) / height)

    assert stretch() == pytest.approx(1)
    scroll(plot, QPoint(0, 480))
    user.rest()
    assert plot.view.right - plot.view.left < (before.right - before.left) / 2
    assert (plot.landscape.a[0], plot.landscape.a[-1]) == pytest.approx(plot.view.bounds[:2])
    user.press("Fit the landscape")
    user.rest()
    assert plot.view == pytest.approx(before)
    user.press("Equal scales")
    assert stretch() != pytest.approx(1, abs=0.01)


def scroll(plot, angle, pixels=QPoint(), phase=Qt.NoScrollPhase, keys=Qt.NoModifier):  # noqa: B008
    at = QPointF(plot.rect().center())
    event = QWheelEvent(at, at, pixels, angle, Qt.NoButton, keys, phase, False)
    QApplication.sendEvent(plot.viewport(), event)


def test_two_fingers_pan_and_a_pinch_zooms(table):
    canvas, before = table.canvas, table.at((1, 3))
    scroll(canvas, QPoint(0, 40), QPoint(0, 20), Qt.ScrollUpdate)
    scroll(canvas, QPoint(-60, 0), QPoint(-30, 0), Qt.ScrollUpdate)
    assert table.at((1, 3)) - before == QPoint(-30, 20)

    at, width = QPointF(table.at((1, 3))), canvas.view.right - canvas.view.left
    device = QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(Qt.ZoomNativeGesture, device, 2, at, at, at, 0.25, QPointF())
    QApplication.sendEvent(canvas.viewport(), pinch)
    assert canvas.view.right - canvas.view.left == pytest.approx(width / 1.25)
    assert (QPointF(table.at((1, 3))) - at).manhattanLength() <= 1
    scroll(canvas, QPoint(0, 40), QPoint(0, 20), Qt.ScrollUpdate, Qt.ControlModifier)
    assert canvas.view.right - canvas.view.left < width / 1.3


def test_renaming_an_axis_keeps_the_view_and_the_run(table):
    table.canvas.zoom(2)
    view, run = table.canvas.view, table.frame.run
    table.state.edit("Rename", lambda d: edits.rename_axes(d, ["height", ""]))
    table.rest()
    assert (table.canvas.view, table.frame.run) == (view, run)
    assert table.data.axis_names == ("height", "x₂")


def test_exports_keep_their_key_and_lose_their_hints(user, tmp_path):
    from_a_guess(user, "four", held_out=0.2)
    user.state.edit("Race", edits.race_optimisers)
    user.finish()
    for subject in ("canvas", "cost", "landscape"):
        words = svg_words(user, tmp_path, subject)
        assert "Gradient descent" in words and "Newton's method" in words, subject
    for subject in ("canvas", "cost", "quality"):
        assert "held out" in svg_words(user, tmp_path, subject), subject
    for subject in ("landscape", "sigmoid", "arithmetic", "weights", "race"):
        words = svg_words(user, tmp_path, subject)
        assert not any(hint in words for hint in ("Click", "Hover", "Class A", "Pin")), subject


def test_a_picture_names_an_unusual_threshold(user, tmp_path):
    from_a_guess(user)
    assert "threshold" not in svg_words(user, tmp_path, "canvas")
    user.state.configure(threshold=0.1)
    user.rest()
    assert "threshold 0.1" in svg_words(user, tmp_path, "canvas")


def test_a_picture_of_an_unfinished_run_says_which_step_it_shows(user, tmp_path):
    from_a_guess(user)
    assert "J = " not in svg_words(user, tmp_path, "canvas")
    go_to(user, 4)
    assert "step 4" in svg_words(user, tmp_path, "canvas")


def test_a_refused_rival_is_named_and_can_be_cleared(user):
    user.load(Dataset.of([(0, 0), (1e60, 1), (1, 1)], [0, 1, 1], "AB"))
    user.state.configure("Degree", degree=5)
    view = user.view("race")
    user.press("Pin this run")
    user.state.configure("Degree", degree=1)
    assert user.finish().outcome
    assert "A pinned run is left out" in view.page.text()
    user.press("Clear")
    assert not user.state.document.rivals
