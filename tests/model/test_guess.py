"""The poor guess is poor, and leaves the optimum where it is."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer import fit
from explorer.document.edits import configure
from explorer.document.examples import Recipe, generate
from explorer.model.run import Run


def guessing(example, **settings):
    return configure(generate(example, Recipe()), start="guess", **settings).problem()


@pytest.mark.parametrize("scaling", [True, False])
def test_the_guess_is_the_first_step_turned_by_110_degrees_and_4_long(scaling):
    random = np.random.default_rng(0)
    labels = np.arange(300) % 2
    u = random.normal(size=(300, 2)) + labels[:, None] * [1.0, 0.4]
    u = (u - u.mean(axis=0)) / u.std(axis=0)
    points = u * [5, 0.1] + [40, -3]
    guess = fit(points, labels, start="guess", steps=0, degree=2, scaling=scaling).theta[0]
    slope, downhill = complex(*guess[1:3] * [5, 0.1]), complex(*(labels - 0.5) @ u)
    assert abs(slope) == pytest.approx(4)
    assert np.degrees(np.angle(slope / downhill)) == pytest.approx(110)
    assert guess[:3] @ [1, 40, -3] == pytest.approx(0, abs=1e-9)
    assert guess[3:] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(
    ("example", "mode"),
    [("overlapping", "binary"), ("one", "binary"), ("three", "softmax"), ("four", "ovr")],
)
@pytest.mark.parametrize("seed", [0, 2, 4])
def test_descent_from_the_guess_changes_a_third_of_the_decisions(example, mode, seed):
    run = Run(guessing(example, mode=mode, seed=seed)).train()
    points = run.problem.sample.points
    places = np.random.default_rng(0).uniform(points.min(0), points.max(0), (4000, points.shape[1]))
    ends = [run.problem.hypothesis(run.at(step)[0]) for step in (0, run.steps)]
    first, last = (end.decide(end.scores(places)) for end in ends)
    assert (first != last).mean() > 1 / 3


@given(
    st.integers(0, 1000),
    st.sampled_from(["binary", "ovr", "softmax"]),
    st.sampled_from(["plain", "equal axes", "constant axis", "two values"]),
    st.integers(1, 2),
    st.sampled_from([0.0, 1.0]),
)
def test_the_start_never_changes_a_finite_optimum(seed, mode, kind, degree, l2):
    random = np.random.default_rng(seed)
    x, y = random.normal(size=(2, 150))
    y = {"plain": y, "equal axes": 2 * x, "constant axis": 0 * y + 3, "two values": 1.0 * (y > 0)}[
        kind
    ]
    data = np.c_[x, y], random.integers(3, size=150)
    zero, guess = (
        fit(*data, mode=mode, degree=degree, l2=l2, start=start, seed=seed)
        for start in ("zero", "guess")
    )
    assert zero.outcome == guess.outcome == "converged"
    assert guess.theta == pytest.approx(zero.theta, abs=1e-6)


def test_seeds_give_other_guesses():
    assert len({guessing("three", seed=k).starting_theta(None).tobytes() for k in range(5)}) == 5


def test_a_start_can_be_given_in_the_units_of_the_data():
    data = [[1, 20], [2, 10], [3, 50], [4, 40]], [0, 1, 0, 1]
    assert fit(*data, start=[-1, 2, 0.3], steps=0).theta[0] == pytest.approx([-1, 2, 0.3])
    for wrong in ([1, 2], [1, 2, np.nan], "random", [[1], [2, 3]]):
        with pytest.raises(ValueError, match="start"):
            fit(*data, start=wrong)
