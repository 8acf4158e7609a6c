"""The lines that are drawn are the lines that the model has."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.document.examples import Recipe, generate
from explorer.geometry.boundaries import boundary_lines
from explorer.geometry.polylines import cut_to, thinned
from explorer.geometry.slice import Slice, SlicedModel
from explorer.geometry.viewport import Viewport

VIEW = Viewport(-5, 5, -5, 5, 100, 100)


def test_a_line_is_cut_where_it_leaves_the_view():
    pixels = np.array([[10, 10], [20, 10], [200, 10], [200, 50], [50, 50.0]])
    cut, joined = cut_to(VIEW, pixels, np.array([True] * 4 + [False]))
    assert cut.tolist() == [[10, 10], [20, 10], [100.5, 10], [100.5, 50], [50, 50]]
    assert joined.tolist() == [True, True, False, True, False]
    assert not len(cut_to(VIEW, pixels + 500, np.array([True] * 4 + [False]))[0])


def test_a_thinned_circle_strays_by_a_small_part_of_a_pixel():
    angles = np.linspace(0, 2 * np.pi, 3000)
    kept, _ = thinned(200 * np.c_[np.cos(angles), np.sin(angles)], angles < 2 * np.pi)
    assert len(kept) < 200
    assert np.hypot(*((kept[1:] + kept[:-1]) / 2).T).min() > 199.8


@given(st.integers(0, 10**6))
def test_a_softmax_boundary_is_where_the_two_best_classes_tie(seed):
    problem = generate("four", Recipe(40)).problem()
    hypothesis = problem.hypothesis(np.random.default_rng(seed).normal(size=(4, 3)))
    lines = boundary_lines(SlicedModel(hypothesis, Slice((0, 1))), VIEW)
    for line in lines:
        scores = np.sort(hypothesis.scores(line), axis=0)
        assert scores[-1] == pytest.approx(scores[-2], abs=1e-9)
    walk = np.c_[np.linspace(-5, 5, 2000), np.linspace(-3, 4, 2000)]
    winners = hypothesis.decide(hypothesis.scores(walk))
    for before in walk[np.flatnonzero(np.diff(winners))]:
        drawn = np.concatenate([np.linspace(*line, 2000) for line in lines])
        assert np.hypot(*(drawn - before).T).min() < 0.02


@given(st.integers(0, 10**6))
def test_curved_boundaries_have_no_gaps_and_no_stray_joins(seed):
    problem = generate("four", Recipe(40)).problem().with_settings(degree=3)
    hypothesis = problem.hypothesis(np.random.default_rng(seed).normal(size=(4, 10)))
    lines, cell = boundary_lines(SlicedModel(hypothesis, Slice((0, 1))), VIEW), 10 / 140
    assert max(abs(np.diff(line, axis=0)).max() for line in lines) <= cell * 1.001
    walk = np.c_[np.linspace(-4.9, 4.9, 99), np.linspace(-3, 4, 99)]
    winners = hypothesis.decide(hypothesis.scores(walk))
    for before in walk[np.flatnonzero(np.diff(winners))]:
        assert np.hypot(*(np.concatenate(lines) - before).T).min() < 3.5 * cell


@pytest.mark.parametrize("count", [1, 2, 7, 1000])
def test_a_slice_holds_each_other_predictor_at_its_median(count):
    points = np.random.default_rng(count).normal(size=(count, 4)).round(1)
    assert dict(Slice.through(points).held) == {i: np.median(points[:, i]) for i in (2, 3)}
