"""The window on categories, dates and counts, and the controls of its slice."""

import html
import re
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from explorer.document import edits
from explorer.document.dataset import Dataset
from explorer.document.document import Document, Project
from explorer.document.table import Column, Roles, Table
from explorer.geometry.cloud import canvas_places
from explorer.geometry.nearness import Nearness
from explorer.geometry.slice import Slice
from explorer.geometry.slice_options import slice_of
from explorer.geometry.ticks import date_ticks
from explorer.model.analysis.resampling import resampled_fits
from explorer.model.limits import Refusal
from explorer.model.predictors import Predictor
from explorer.ui.dialogs.task import Task
from explorer.ui.offscreen.renderer import OffscreenRenderer, PictureSpec
from explorer.ui.offscreen.view_options import with_options
from explorer.ui.plots import switches
from explorer.ui.plots.hover_card import card_lines, point_heading, slice_lines
from explorer.ui.plots.scene_axes import axis_titles, tick_rules

PREDICTORS = (
    Predictor("rain"),
    Predictor("sown", date=True),
    Predictor("soil", ("clay", "loam", "<sand>")),
    Predictor("shade", ("no", "yes")),
)
RAIN, SOWN, SOIL, SHADE = range(4)
OUR_VIEWS = "sigmoid weights one-vs-rest line point-cost log-loss landscape surface table"


def garden(rows=150, classes=2, more=0, counted=False):
    rng = np.random.default_rng(0)
    points = np.column_stack(
        [
            rng.normal(50, 9, rows),
            *(rng.integers(*span, rows) for span in ((19_000, 19_900), (0, 3), (0, 2))),
            rng.normal(size=(rows, more)),
        ]
    )
    lean = points[:, :4] @ [0.15, 0.003, 0.8, -1] + rng.logistic(size=rows)
    labels = np.searchsorted(np.quantile(lean, np.arange(1, classes) / classes), lean)
    predictors = (*PREDICTORS, *(Predictor(f"gene {i}") for i in range(more)))
    data = Dataset.of(points, labels, "ABC"[:classes], [each.name for each in predictors])
    return replace(
        data, predictors=predictors, counts=rng.integers(1, 40, rows) if counted else None
    )


def design(points):
    rain, sown, soil, shade = points.T
    return np.column_stack([np.ones(len(points)), rain, sown - 19_000, soil == 1, soil == 2, shade])


def peer(data):
    family, y = sm.families.Binomial(), data.labels.astype(int)
    return sm.GLM(y, design(data.points), family, freq_weights=data.counts).fit(tol=1e-12)


def fitted(user, data, axes, **settings):
    user.state.player.ease_seconds = 0
    user.load(data)
    user.state.configure("Set up", optimizer="newton", **settings)
    user.state.show_axes(axes)
    user.finish()
    drawn(user)


def drawn(user):
    user.picture()
    user.rest()
    return user.picture()


def legend(user):
    return [entry.text for entry in user.canvas.legend.entries]


def exported_words(project):
    spec = PictureSpec("canvas", ".svg", 800, 600)
    with Task(None, "") as task, OffscreenRenderer(project, spec, task) as renderer:
        svg = renderer.content().decode()
    return [html.unescape(text.strip()) for text in re.findall(r">([^<]+)</text>", svg)]


@pytest.mark.parametrize("axes", [(SOIL, RAIN), (SOIL,)])
def test_each_level_has_the_band_that_statsmodels_gives(user, axes):
    data = garden(counted=True)
    fitted(user, data, axes)
    shown, bands = user.state.slice, user.canvas.uncertainty.shapes.value.bands
    assert len(bands) == 3
    for level, (outline,) in enumerate(bands):
        low, high = np.split(outline[:-1], 2)
        points = shown.points_at(low)
        points[:, SOIL] = level
        theirs = peer(data).get_prediction(design(points)).conf_int()
        assert np.column_stack([low[:, 1], high[::-1, 1]]) == pytest.approx(theirs, rel=1e-6)
    assert ("<sand>" in legend(user)) == (len(axes) == 2)
    assert user.canvas.ticks[0].labels[0] == ("clay" if len(axes) == 1 else "30")


def test_each_levels_boundary_is_where_its_curve_meets_the_threshold(user):
    data = garden()
    fitted(user, data, (RAIN, SOIL), threshold=0.3)
    crossings = [[line[0, 0], level] for level, line in enumerate(user.canvas.shading.boundary)]
    points = user.state.slice.points_at(np.array(crossings))
    assert peer(data).predict(design(points)) == pytest.approx([0.3] * 3)


def test_many_levels_have_a_strip_each(user):
    data = garden(400)
    points = np.column_stack([data.points[:, RAIN], np.arange(400) % 8])
    towns = Predictor("town", tuple("abcdefgh"))
    fitted(user, replace(data, points=points, predictors=(PREDICTORS[RAIN], towns)), (0, 1))
    assert user.canvas.ticks[1].labels == towns.levels
    bands = user.canvas.uncertainty.shapes.value.bands
    assert [set(np.round(outline[:, 1])) for (outline,) in bands] == [{k} for k in range(8)]


def test_two_categories_have_a_probability_in_each_cell(user):
    data = garden()
    fitted(user, data, (SOIL, SHADE))
    cells = user.state.slice.points_at(np.array(list(np.ndindex(3, 2)), float))
    words = exported_words(user.state.project())
    assert {f"P(B) = {p:.3f}" for p in peer(data).predict(design(cells))} <= set(words)
    assert {"<sand>", "yes", f"held: rain = {np.median(data.points[:, RAIN]):.6g}"} <= set(words)


@pytest.mark.parametrize("axes", [(RAIN, SOIL), (SOIL, SHADE), (SOWN, SOIL), (SOIL,)])
@pytest.mark.parametrize("classes", [2, 3])
def test_clicks_and_drags_give_levels_and_whole_days(user, axes, classes):
    data = garden(21, classes)
    fitted(user, data, axes, l2=1.0)
    places = canvas_places(user.state.document, user.state.slice)
    source, target = (np.flatnonzero(data.points[:, SOIL] == level)[0] for level in (0, 2))
    user.drag(places[source], places[target])
    changed = user.data.points[(user.data.points != data.points).any(axis=1)]
    assert changed[:, SOIL].tolist() == [2]
    left, right, bottom, top = user.canvas.view.bounds
    user.click([0.99 * right + 0.01 * left, 0.99 * top + 0.01 * bottom])
    assert len(user.data) == 22 and user.data.points[-1, SOIL] == 2
    assert (user.data.points[:, 1:] % 1 == 0).all()


def test_the_slice_follows_its_controls_and_outlasts_edits_and_saving(user):
    panel, data = user.window.parts.slice, garden()
    assert panel.isHidden()
    fitted(user, data, (RAIN, SOWN))
    user.choose(panel.axes[1], "shade")
    user.choose(panel.controls[SOIL].field.choice, "loam")
    slider, before = panel.controls[SOWN].slider, drawn(user)
    user.drag_on(slider, [QPoint(20, 5), QPoint(slider.width() + 9, 5)], release=False)
    assert dict(user.state.slice.held) == {SOWN: data.points[:, SOWN].max(), SOIL: 1}
    assert (user.picture() != before).any()
    QTest.mouseRelease(slider, Qt.LeftButton)
    user.type(panel.controls[SOWN].field.typed, "1971-01-02")
    user.type(panel.controls[SOWN].field.typed, "soon")
    assert "not a date" in user.window.parts.notices.toast.text()

    user.state.edit("Erase", lambda d: edits.remove_points(d, data.numbers[:70]))
    user.state.edit("Rename", lambda d: edits.rename_axes(d, ["wet", "day", "ground", "roof"]))
    project = user.state.project()
    assert {"held: day = 1971-01-02", "ground = loam"} <= set(exported_words(project))
    user.load("moons")
    assert panel.isHidden() and not user.state.project().view.options
    user.state.open(project)
    assert (user.state.slice.axes, user.state.slice.held) == ((0, 3), ((SOWN, 366), (SOIL, 1)))


def test_a_point_off_the_slice_has_two_probabilities_until_it_is_double_clicked(user):
    data = garden(31)
    fitted(user, data, (RAIN, SOWN))
    row = int((data.points[:, SOIL] != dict(user.state.slice.held)[SOIL]).argmax())
    point = data.points[row]
    under = peer(data).predict(design(user.state.slice.points_at(point[None, :2]))).item()
    assert slice_lines(user.frame, user.state.slice, point)[0].endswith(f"P(B) = {under:.3f}")
    assert user.canvas.grades()[row] == 2
    QTest.mouseDClick(user.canvas.viewport(), Qt.LeftButton, pos=user.at(point[:2]))
    assert user.canvas.grades()[row] == 0
    assert slice_lines(user.frame, user.state.slice, point) == []


def test_nearness_does_not_depend_on_the_way_that_the_slice_came():
    data, rng = garden(5000, more=1), np.random.default_rng(1)
    shown = Slice.through(data.points, (SOIL, SHADE), data.predictors)
    nearness = Nearness(data)
    nearness.grades(shown.holding({RAIN: 1e100}))
    for row in rng.integers(5000, size=20):
        shown = shown.holding({i: data.points[row, i] for i in rng.choice([RAIN, SOWN, 4], 2)})
        assert (nearness.grades(shown) == Nearness(data).grades(shown)).all()


def test_the_band_in_the_plane_ends_where_the_interval_reaches_the_threshold(user):
    data = garden()
    fitted(user, data, (RAIN, SOWN))
    assert user.canvas.uncertainty.shapes.value is None
    user.command(switches.UNCERTAINTY.option)
    drawn(user)
    rim, view = np.concatenate(user.canvas.uncertainty.shapes.value.bands[0]), user.canvas.view
    pixels = view.to_pixels(rim)
    rim = rim[((pixels > 1) & (pixels < np.array(view[4:]) - 1)).all(axis=1)]
    ends = peer(data).get_prediction(design(user.state.slice.points_at(rim))).conf_int()
    assert len(rim) > 50 and abs(ends - 0.5).min(axis=1).max() < 2e-3
    user.state.configure(mode="softmax")
    user.finish()
    drawn(user)
    assert "20 resampled fits" in legend(user)
    assert len(user.canvas.uncertainty.shapes.value.fits) == 20


def test_resampled_weights_scatter_as_their_standard_errors_say():
    data = garden(counted=True)
    fits = resampled_fits(Document.of(data).problem(), tries=150)
    spread = np.std([fit.weights[0] for fit in fits], axis=0)
    assert spread[1:] == pytest.approx(peer(data).bse[1:], rel=0.25)


@pytest.mark.parametrize("rows", [40, 4000])
def test_marks_grow_with_their_counts(user, rows):
    data = garden(rows, counted=True)
    fitted(user, data, (RAIN, SOWN))
    cloud = user.canvas.cloud()
    totals = cloud.stacks.counts.sum(axis=1)
    assert sorted(totals) == sorted(data.counts[data.counts > 1])[-300:]
    assert any("points, by area" in text for text in legend(user))
    assert f"of {data.counts.sum():,} right" in user.status
    assert point_heading(data, 0, cloud.counts_at(0)) == (
        f"Point 1: {data.counts[0]} of class {'AB'[data.labels[0]]}"
    )


def test_a_point_shows_its_levels_its_date_and_its_other_columns(user):
    data, nothing = garden(30), np.zeros(30, int)
    names = tuple(f"plot {k}" for k in range(30, 0, -1))
    plain = [Column(name, name, "number", np.zeros(30), ("",), nothing) for name in "abcde"]
    plot = Column("plot", "", "text", np.full(30, np.nan), ("", *names), np.arange(1, 31))
    cut = Column("cut", "", "date", np.arange(30.0), ("",), nothing)
    table = Table((*plain, plot, cut), np.arange(30), nothing.astype(bool))
    data = replace(data, table=table, roles=Roles((0, 1, 2, 3), 4)).take(np.arange(2, 30))
    fitted(user, data, (RAIN, SOWN), l2=1.0)
    sown = date.fromordinal(719_163 + int(data.points[0, SOWN])).isoformat()
    soil = PREDICTORS[SOIL].levels[int(data.points[0, SOIL])]
    lines = set(card_lines(user.state, data.points[0], user.canvas.view, 0))
    assert {f"sown: {sown}", f"soil: {soil}", "plot: plot 28", "cut: 1970-01-03"} <= lines

    model = user.view("table").model
    cells = [model.index(0, k).data() for k in (0, 2, 3, 7, 8)]
    assert cells == ["3", sown, soil, "plot 28", "1970-01-03"]
    assert f"\t{sown}\t{soil}\t" in model.as_copied(data.numbers[:1])()[0]
    for text in ("LOAM", "peat", "0"):
        model.setData(model.index(0, 3), text)
        assert user.data.points[0, SOIL] == 1
    model.sort(7)
    assert model.index(0, 7).data() == "plot 1"


@pytest.mark.parametrize(
    ("mode", "axes", "more"), [("binary", (RAIN, SOIL), 46), ("ovr", (SOIL, SHADE), 0)]
)
def test_the_views_draw_categories_and_counts(user, mode, axes, more):
    data = garden(200, 2 if mode == "binary" else 3, more, counted=True)
    fitted(user, data, axes, mode=mode)
    assert user.window.parts.equation.key[3] == "x₄: soil = <sand>"
    for name in OUR_VIEWS.split():
        view = user.view(name)
        blocked = name in (("one-vs-rest",) if mode == "binary" else ("line", "log-loss"))
        assert view.reason.isVisible() == blocked
        assert len(np.unique(user.picture(view))) > 20
    assert user.view("weights").table.verticalHeaderItem(5).text() == "x₅ (shade = yes)"


def test_too_many_terms_are_refused_and_the_degree_stays(user):
    fitted(user, garden(more=46), (RAIN, SOWN), l2=1.0)
    user.press("Polynomial")
    assert "1,374 terms; the limit is 500" in user.window.parts.notices.toast.text()
    assert user.settings.degree == 1


def test_render_takes_a_slice_by_its_names_and_refuses_others(qapp):
    project = Project(Document.of(garden()))
    words = ["slice.across=sown", "slice.up=", "slice.hold.soil=loam", "slice.hold.rain=-2"]
    shown = slice_of(with_options(project, words).view.options, project.document.dataset)
    assert (shown.axes, shown.held[:2]) == ((SOWN,), ((RAIN, -2), (SOIL, 1)))
    for word, reason in [
        ("slice.up=sun", "no predictor “sun”"),
        ("slice.hold.soil=1", "one of clay, loam"),
        ("slice.hold.rain=nan", "a number"),
        ("slice.hold.rain=3", "on an axis"),
    ]:
        with pytest.raises(Refusal, match=reason):
            with_options(project, [word])


@pytest.mark.parametrize(
    ("span", "labels"),
    [
        ((-4000, 20_000), ("1960", "1970", "1980", "1990", "2000", "2010", "2020")),
        ((19_700, 19_850), ("2024-01", "2024-02", "2024-03", "2024-04", "2024-05")),
        ((-0.5, 2.5), ("1970-01-01", "1970-01-02", "1970-01-03")),
        ((0.2, 0.4), ("01-01 06:00", "01-01 09:00")),
    ],
)
def test_dates_are_ticked_on_the_calendar(span, labels):
    assert date_ticks(*span, 10).labels == labels


def test_rows_of_points_are_not_taken_for_classes_or_probabilities():
    predictors = Predictor("balance"), Predictor("student", ("No", "Yes"))
    points = np.array([[1.0, 0], [2, 1], [3, 0]])
    data = replace(Dataset.of(points, [0, 1, 2], list("ABC")), predictors=predictors)
    shown = Slice.through(data.points, (0, 1), predictors)
    assert axis_titles(Document.of(data), shown)[1].endswith("points: by class")
    ticks = tick_rules(replace(shown, overlaid=True), 40)[1](-0.2, 1.2, 6)
    assert ticks[1][-2:] == ("student No", "student Yes")
