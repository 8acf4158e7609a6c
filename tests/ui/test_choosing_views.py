"""The odds, validation and pairs views, worked with the mouse."""

import re
import threading

import numpy as np
import pytest
from scipy.special import expit

from explorer.document.dataset import Dataset
from explorer.files import tables
from explorer.model.analysis import pairs, validation
from explorer.model.pausing import pause
from tests.ui.test_views import at_step, scores, value


def rulers(view):
    """For log-odds, odds and probability: before, after and the change."""
    lines = (re.split(" → |, ", line.partition(": ")[2]) for line in view.rulers.text().split("\n"))
    return [[value(re.sub("^[+×]| ", "", cell)) for cell in line] for line in lines]


def table_of(user):
    """Of its columns, b and kind tell the classes apart. The model has a and c."""
    random = np.random.default_rng(0)
    (a, b, c), kind = random.normal(size=(3, 120)), random.integers(2, size=120)
    labels = np.where(2 * b + 3 * kind + random.logistic(size=120) > 1.5, "yes", "no")
    rows = zip(a, b, c, np.array(["old", "new"])[kind], labels, strict=True)
    table = tables.parse_table(
        "a,b,c,kind,class\n" + "\n".join(",".join(map(str, r)) for r in rows)
    )
    user.load(tables.to_dataset(table, tables.choose_columns(table, "a", "c")).dataset)
    user.state.configure("Set up", optimizer="newton", positive=0)
    user.finish()


@pytest.fixture
def held_up(monkeypatch):
    """Every trial after the first waits, until it is cancelled or `go` is set."""
    go, tried, real = threading.Event(), [], validation.try_model

    def try_model(sample, settings, m):
        tried.append(settings)
        while len(tried) > 1 and not go.wait(0.002):
            pause()
        return real(sample, settings, m)

    for module in (validation, pairs):
        monkeypatch.setattr(module, "try_model", try_model)
    yield go, tried
    go.set()


def test_the_odds_follow_the_playhead_and_the_selected_point(user):
    at_step(user, "overlapping")
    user.state.pointer.select(np.array([8]))
    view = user.view("odds")
    user.choose(view.predictor, "x₂")
    for _ in range(2):
        theta = user.frame.hypothesis.weights[0, 2]
        z = scores(user)[7, 0] + np.array([0, theta])
        expected = [*z, theta], [*np.exp(z), np.exp(theta)], [*expit(z), *np.diff(expit(z))]
        assert rulers(view) == pytest.approx(np.array(expected), rel=6e-4)
        user.keys("Right")
        user.rest()
    user.press("Likelihood")
    product, total, cost = view.page.text().split("\n")
    own = expit(scores(user)[:, 0] * np.where(user.data.labels, 1, -1))
    assert product.startswith(f"L = {own[7]:.2g} × ")
    assert value(product.split(" = ")[-1]) / own.prod() == pytest.approx(1, rel=6e-4)
    assert value(total.split(" = ")[-1]) == pytest.approx(np.log(own).sum(), rel=1e-5)
    assert cost == f"J = −log L / 200 = {user.frame.cost:.6f}"


def test_a_click_on_the_validation_curve_uses_that_model_in_one_undo_step(user):
    at_step(user, "rings", degree=1, optimizer="newton", l2=0.1)
    view = user.view("validation")
    curve = view.curve
    assert (curve.simplest, curve.values) == (2, tuple(range(1, 11)))
    user.click((3.2, 0.3), plot=view.plot)
    user.finish()
    assert (user.settings.degree, view.curve) == (3, curve)
    user.keys("Ctrl+Z")
    assert user.settings.degree == 1
    user.press("λ₁")
    user.rest()
    user.click((1, 0), plot=view.path)
    assert (user.settings.l1, user.settings.l2) == (10, 0.1)
    user.press("Use the best")
    assert user.settings.l1 == view.curve.best


def test_the_curve_arrives_in_parts_and_stale_work_is_dropped(user, held_up):
    go, tried = held_up
    at_step(user, "overlapping")
    user.state.set_option("view", "validation")
    view = user.window.parts.details.view
    user.wait(lambda: view.curve and len(tried) == 2)
    assert (list(view.curve.trials), view.use_best.isEnabled()) == ([1], False)
    user.state.configure(l2=5.0)
    user.wait(lambda: len(tried) == 3)
    go.set()
    user.finish()
    assert [each.l2 for each in tried] == [0] * 2 + [5] * 10


def test_a_click_on_a_pair_chooses_its_columns_and_keeps_the_positive_class(user):
    table_of(user)
    tiles = user.view("pairs").tiles.tiles
    assert [tile.accessibleName() for tile in tiles if tile.current] == ["a and c"]
    user.press(tiles[0])
    user.finish()
    assert (user.data.axis_names, user.settings.positive) == (("b", "kind"), 0)
    assert [tile.current for tile in tiles] == [True] + [False] * 5

    view = user.view("odds")
    user.choose(view.predictor, "kind")
    assert abs(rulers(view)[0][2]) == pytest.approx(abs(user.frame.hypothesis.weights[0, 2]), 1e-3)
    user.keys("Ctrl+Z")
    assert user.data.axis_names == ("a", "c")


def test_a_click_on_two_predictors_only_turns_the_slice(user):
    points = np.random.default_rng(0).normal(size=(80, 4))
    user.load(Dataset.of(points, points[:, 1] + points[:, 3] > 0, "AB", "abcd"))
    user.state.configure("Set up", optimizer="newton", l2=1.0)
    run = user.finish().run
    user.press(user.view("pairs").tiles.tiles[0])
    assert (user.state.slice.axes, user.finish().run) == ((1, 3), run)


def test_ranking_can_be_stopped_and_started_again(user, held_up):
    table_of(user)
    user.state.set_option("view", "pairs")
    view = user.window.parts.details.view
    user.wait(lambda: view.ranking)
    user.press("Stop")
    user.rest()
    assert view.note.text() == "Stopped after 1 of 6 pairs."
    held_up[0].set()
    user.press("Start again")
    user.rest()
    assert (len(view.ranking.pairs), view.stop.isVisible()) == (6, False)
