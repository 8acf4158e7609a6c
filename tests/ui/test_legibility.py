"""What a room must be able to read is named, whole, and clear of the curves."""

import numpy as np

from explorer.document.dataset import Dataset
from explorer.document.examples import Recipe, generate
from explorer.geometry.viewport import Viewport
from explorer.ui.plots.cost_curve import clear_label
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.plot import Plot
from explorer.ui.views.likelihood import LikelihoodPlot
from explorer.ui.views.page import Grid, Page, Words
from tests.ui.learner import Learner


def test_the_lassos_survivors_are_named_and_every_weight_is_in_sight(user):
    user.load("rings", count=60)
    user.state.configure(degree=4, l1=1.0)
    user.finish()
    weights = user.view("weights")
    user.keys("F7", "F5")
    user.rest()
    assert (weights.table.rowCount(), weights.table.verticalScrollBar().maximum()) == (15, 0)

    user.state.set_option("validation.along", "l1")
    view = user.view("validation")
    user.wait(lambda: view.curve and view.curve.finished)
    paths = view.path.paths(view.curve)[1]
    last_alive = [np.flatnonzero(path).max(initial=0) for path in paths]
    assert min(last_alive[:6]) >= max(last_alive[6:])
    user.rest()
    assert "scaled weights are 0" in view.note.text()


def test_the_label_of_a_level_keeps_off_the_curve(user):
    view, texts = Viewport(0, 10, 0, 2, 400, 200), ("J(θ = 0) = ln 2 = 0.693", "ln 2")

    def label(*corners):
        return clear_label(texts, 0.7, [np.array(corners, float)], view)

    assert label((0, 2), (1, 0.3), (10, 0.3)) == (texts[0], 1)
    assert label((0, 2), (1, 0.8), (10, 0.8)) == (texts[0], -1)
    assert label((0, 2), (7.5, 2), (8, 0.1)) == ("ln 2", 1)


def test_an_upright_title_stays_between_the_key_and_the_foot_of_a_short_plot(user, qtbot):
    qtbot.addWidget(plot := Plot(user.state, "Test"))
    plot.draw = lambda layer: None
    plot.show()
    plot.set_legend([Entry("a key")])
    title, name = plot.axes[1].label, "a name that is much too long for a short plot"
    for height, bottom, ending in ((600, 0, "short plot"), (110, 0, "…"), (200, 1e9, "000")):
        plot.resize(300, height)
        user.rest()
        plot.set_axes((0, 1, bottom, bottom + 1), ("x", name))
        box = title.sceneBoundingRect()
        assert plot.legend.geometry().bottom() <= box.top() + 0.01
        assert box.bottom() - title.document().documentMargin() <= height
        assert title.toPlainText().strip().endswith(ending)


def test_the_races_totals_have_whole_names_where_there_is_room(user):
    user.load("overlapping", count=40)
    user.state.configure(optimizer="sgd", steps=20)
    user.finish()
    view = user.view("race")
    user.keys("F7")
    user.rest()
    assert view.page.text().count(user.frame.run.optimiser.title + "\t") == 2


def test_the_columns_of_the_points_share_the_spare_width(user):
    user.load(Dataset.of(np.random.default_rng(0).random((9, 3)), np.arange(9) % 2, "AB", "uvw"))
    table = user.view("table").table
    user.keys("F7")
    user.rest()
    widths = [table.columnWidth(k) for k in range(table.model().columnCount())]
    assert max(widths) < 2 * min(widths)
    assert 0 <= table.viewport().width() - sum(widths) < len(widths)


def test_an_exported_page_is_whole(user, qtbot):
    qtbot.addWidget(page := Page("Page"))
    page.prepare_export()
    page.resize(300, 200)
    page.show()
    page.show_blocks([Words("Some words. " * 30), Grid([["a wide cell"] * 8] * 30)])
    assert (page.horizontalScrollBar().maximum(), page.verticalScrollBar().maximum()) == (0, 0)


def test_one_point_in_ten_is_of_the_rare_class():
    counts = [np.bincount(generate("rare", Recipe(m)).dataset.labels).tolist() for m in (4, 200)]
    assert counts == [[3, 1], [180, 20]]


def test_every_setting_fits_the_presenters_column(user):
    user.load("overlapping")
    user.state.configure(optimizer="sgd", start="guess")
    user.press("More settings")
    user.keys("Space", "F5")
    settings = user.window.parts.settings
    user.wait(lambda: user.window.arrangement.menu.isVisible())
    user.turn()
    assert settings.widget().minimumSizeHint().width() <= settings.viewport().width()


def test_a_fraction_answers_the_likelihood_lesson_and_its_deep_bars_are_whole(user):
    me = Learner(user)
    me.start("likelihood")
    me.give_number("1/0")
    assert not me.stepper.done
    me.give_number("1/16")
    assert me.stepper.done
    me.press("Next")
    me.complete()
    me.settle()
    assert user.window.findChild(LikelihoodPlot).ticks[1].labels[0] == "−6"  # log p is −5
