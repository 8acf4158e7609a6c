"""The model thread and the playhead, with no window."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from explorer.document import edits
from explorer.document.dataset import Dataset
from explorer.document.document import Document, Moment
from explorer.document.examples import Recipe, generate
from explorer.model.optimisers import OPTIMISERS
from explorer.model.run import Run
from explorer.training import trainer
from explorer.training.pacing import film, timeline_share, timeline_step
from explorer.training.player import Playback, Player
from explorer.training.scheduler import Scheduler
from explorer.training.worker import Worker


def until(condition, tick=lambda: None):
    for _ in range(30_000):
        tick()
        if condition():
            return
        threading.Event().wait(0.001)
    pytest.fail("it never got there")


@pytest.fixture
def player():
    player = Player(generate("overlapping", Recipe()))
    yield player
    player.close()


def recorded(example="overlapping", **settings):
    document = edits.configure(generate(example, Recipe()), start="guess", **settings)
    return document, Run(document.problem()).train()


def open_trained(player, example="overlapping", **settings):
    """The playhead is at the start of a run that is over. It gives another run just like it."""
    document, run = recorded(example, **settings)
    player.open(document, Moment())
    until(lambda: player.glide and player.race.finished, lambda: player.tick(0))
    return run


def decisions(hypothesis):
    places = np.random.default_rng(0).uniform(
        -4, 4, (5000, 1 if hypothesis.features.terms[-1] == (1, 0) else 2)
    )
    return hypothesis.decide(hypothesis.scores(places))


def watch(player):
    """Each picture at 60 a second, until it is at rest."""
    until(lambda: player.glide and player.race.finished, lambda: player.tick(0))
    glides = [player.glide]
    while player.busy:
        player.tick(1 / 60)
        glides.append(player.glide)
    return glides


def swept(glides):
    said = [decisions(glide.hypothesis) for glide in glides]
    return np.array([(a != b).mean() for a, b in pairwise(said)])


@pytest.mark.parametrize(
    ("example", "settings"),
    [
        ("overlapping", {}),
        ("overlapping", {"optimizer": "newton"}),
        ("three", {}),
        ("moons", {}),
        ("one", {}),
    ],
)
def test_the_boundary_sweeps_for_seconds_with_no_jump(player, example, settings):
    run = open_trained(player, example, **settings)
    glides = watch(player)
    moved = swept(glides)
    assert moved.sum() > 1 / 3
    assert moved.max() < 0.03
    assert 1 < np.searchsorted(moved.cumsum(), 0.75 * moved.sum()) / 60 < 6
    assert len(glides) / 60 < 11
    assert glides[-1].hypothesis is player.frame.hypothesis
    assert (player.playback, player.frame.step) == (Playback.WAITING, run.steps)


def test_the_flat_tail_takes_little_of_the_time():
    _, run = recorded(alpha=0.1)
    positions = np.array(film([run], 1 / 60, 10_000))
    assert run.steps > 5000
    assert (positions > run.steps / 10).mean() < 0.2


def test_a_run_that_never_settles_is_still_over_soon():
    assert len(film([recorded(alpha=300.0, steps=20_000)[1]], 1 / 60, 10_000)) / 60 < 16


def test_pictures_lie_between_two_steps_and_numbers_belong_to_one(player):
    run = open_trained(player)
    early = [glide for glide in watch(player) if glide.poses[0].step < 20]
    assert len(early) > 100
    for glide in early:
        k, t = divmod(glide.poses[0].step, 1)
        (before, _), (after, _) = run.at(int(k)), run.at(int(k) + 1)
        assert glide.hypothesis.theta == pytest.approx((1 - t) * before + t * after)
        assert abs(glide.frame.step - (k + t)) <= 0.5
        assert glide.frame.cost == run.at(glide.frame.step)[1]


def test_a_pause_glides_to_the_nearest_step(player):
    open_trained(player)
    until(lambda: player.glide and player.glide.poses[0].step > 0.6, lambda: player.tick(1 / 60))
    player.pause()
    assert swept(watch(player)).max() < 0.05
    assert (player.playback, player.frame.step) == (Playback.PAUSED, 1)
    assert player.glide.hypothesis is player.frame.hypothesis


def test_an_edit_glides_from_the_picture_on_show(player):
    document = edits.add_points(Document.blank(), np.array([[-2.0, 0.0]]), 0)
    document = edits.add_points(document, np.array([[2.0, 0.0]]), 1)
    player.open(document, Moment())
    shown = watch(player)[-1]
    document = edits.add_points(document, np.array([[-2.5, 3.0]]), 1)
    player.carry_on(document, Playback.CATCHING_UP)
    until(lambda: player.settled, lambda: player.tick(0))
    glides = watch(player)
    assert glides[0].hypothesis.weights == pytest.approx(shown.hypothesis.weights)
    assert swept(glides).sum() > 0.15
    assert swept(glides).max() < 0.03


def test_a_model_of_another_kind_fades_in(player):
    player.open(player.document, Moment())
    shown = watch(player)[-1]
    player.load(edits.configure(player.document, mode="softmax"), Moment())
    until(lambda: player.settled, lambda: player.tick(0))
    fading = [glide.fading for glide in watch(player) if glide.fading]
    assert fading[0].hypothesis is shown.hypothesis
    assert [each.opacity for each in fading] == pytest.approx(
        np.linspace(1, 0, len(fading)), abs=0.06
    )


def test_a_restart_goes_all_the_way_back_before_it_sets_off(player):
    document, run = recorded()
    player.open(document, Moment())
    watch(player)
    player.load(document, Moment())
    until(lambda: player.settled, lambda: player.tick(0))
    assert any(np.array_equal(glide.hypothesis.theta, run.start) for glide in watch(player))


def test_rivals_with_the_same_terms_share_one_matrix_of_features(player):
    document = edits.race_optimisers(player.document)
    cubic = replace(document.settings, degree=3, steps=50)
    player.open(replace(document, rivals=(*document.rivals, cubic)), Moment())
    watch(player)
    assert len(player.race.runs) == len(OPTIMISERS) + 1
    assert len({id(run.problem.objective.features) for run in player.race.runs}) == 2


def test_a_refused_rival_drops_out_and_the_others_go_on(player):
    document = Document.of(Dataset.of([(0, 0), (1e60, 1), (1, 1)], [0, 1, 1], "AB"))
    rivals = replace(document.settings, degree=5), replace(document.settings, l2=1.0)
    player.open(replace(document, rivals=rivals), Moment())
    watch(player)
    assert player.frame.titles == ["λ = 0", "λ = 1"]
    assert ["range of numbers" in reason for reason in player.race.rival_failures] == [True]


def test_runs_are_named_by_their_positive_class_and_their_terms(player):
    document = edits.pin_run(edits.configure(player.document, terms_off=((1, 0),)))
    player.open(edits.configure(document, positive=0, terms_off=((0, 1),)), Moment())
    watch(player)
    assert player.frame.titles == ["A positive, no x₂", "B positive, no x₁"]


def test_a_third_class_takes_the_rivals_to_softmax_too(player):
    document = edits.add_class(edits.race_optimisers(player.document))
    document = edits.add_points(document, np.zeros((1, 2)), 2)
    assert [each.mode for each in (document.settings, *document.rivals)] == ["softmax"] * len(
        OPTIMISERS
    )


def test_the_timeline_reaches_every_early_step_and_both_ends():
    for step in (0, 1, 2, 17, 200_000):
        assert timeline_step(timeline_share(step, 200_000), 200_000) == step


def test_only_the_last_of_many_quick_edits_is_left_on_show(player):
    document = player.document
    player.load(document, Moment())
    for k in range(200):
        document = edits.add_points(document, np.array([[k / 50, 1.0]]), k % 2)
        player.carry_on(document, Playback.CATCHING_UP)
        player.tick(0.01)
        assert threading.active_count() < 12
    until(lambda: not player.busy, lambda: player.tick(0.1))
    assert player.frame.dataset is document.dataset
    assert player.frame.outcome == "converged"


def test_a_paused_run_is_computed_only_a_little_ahead(player, monkeypatch):
    monkeypatch.setattr(trainer, "_LOOK_AHEAD_SECONDS", 0.01)
    player.pause()
    player.load(edits.configure(player.document, alpha=1e-6, steps=10**9), Moment())
    until(lambda: not player.busy, lambda: player.tick(0.1))
    resting_at = player.race.available
    assert not player.race.finished
    player.seek(resting_at)
    until(lambda: player.race.available > resting_at, lambda: player.tick(0.1))


def test_a_moment_is_shown_before_its_run_has_caught_up(player):
    theta = np.array([[0.5, 1.0, -1.0]])
    player.load(
        edits.configure(player.document, alpha=1e-9, steps=10**9), Moment(None, 10**8, theta)
    )
    until(lambda: player.settled, lambda: player.tick(0.1))
    assert (player.frame.step, player.frame.hypothesis.theta.tolist()) == (10**8, theta.tolist())


def test_stepping_waits_for_the_run_and_never_jumps_back_to_it(player):
    document = edits.configure(player.document, alpha=1e-9, steps=10**9)
    player.load(document, Moment(None, 10**8, np.array([[0.5, 1.0, -1.0]])))
    until(lambda: player.settled, lambda: player.tick(0.1))
    player.step_by(-1)
    player.tick(0.1)
    assert (player.step, player.frame.step) == (10**8 - 1, 10**8)


def test_an_edit_straight_after_an_undo_still_carries_on(player):
    document = player.document
    player.load(document, Moment())
    until(lambda: not player.busy, lambda: player.tick(1))
    player.load(document, player.moment())
    player.carry_on(edits.add_points(document, np.zeros((1, 2)), 0), Playback.CATCHING_UP)
    until(lambda: player.settled, lambda: player.tick(0))
    assert player.frame.run.continued


def test_a_worker_drops_what_was_cancelled_and_skips_to_the_newest():
    delivered, started, gate = [], threading.Event(), threading.Event()
    worker = Worker(delivered.append)
    worker.request(lambda: [started.set(), gate.wait(), "stale"][2:])
    started.wait()
    worker.cancel()
    worker.request(lambda: ["skipped"])
    worker.request(lambda: ["newest"])
    gate.set()
    until(lambda: not worker.busy, worker.collect)
    assert delivered == ["newest"]
    worker.close()


def test_what_a_job_raises_reaches_the_thread_that_collects():
    worker = Worker(pytest.fail)
    worker.request(lambda: [1 / 0])
    with pytest.raises(ZeroDivisionError):
        until(lambda: not worker.busy, worker.collect)
    worker.close()


def test_threads_that_take_turns_all_finish_and_never_outnumber_the_seats():
    turns, seated, crowds = Scheduler(seats=2), set(), []

    def work(name):
        for step in range(20):
            turns.wait(step)
            seated.add(name)
            threading.Event().wait(0.0005)
            crowds.append(len(seated))
            seated.remove(name)
        turns.leave()

    with ThreadPoolExecutor(5) as pool:
        list(pool.map(work, range(5)))
    assert len(crowds) == 100
    assert max(crowds) == 2
