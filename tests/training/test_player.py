"""The model thread and the playhead, with no window."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from explorer.document import edits
from explorer.document.document import Moment
from explorer.document.examples import Recipe, generate
from explorer.training import trainer
from explorer.training.lane import Lane
from explorer.training.player import Player
from explorer.training.playhead import Pace, Playhead, timeline_share, timeline_step
from explorer.training.turns import Turns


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


def playback(total, pace):
    playhead, steps = Playhead(), []
    playhead.pace = pace
    while playhead.step < total:
        playhead.advance(1 / 60, total, total)
        steps.append(playhead.step)
    return steps


@pytest.mark.parametrize("total", [20, 300, 200_000])
def test_any_run_starts_with_single_steps_and_is_over_in_about_ten_seconds(total):
    steps = playback(total, Pace.WATCH)
    assert 6 < len(steps) / 60 < 10.1
    assert steps[30] <= 4
    assert len(playback(total, Pace.QUICK)) / 60 < 2


def test_the_timeline_reaches_every_early_step_and_both_ends():
    for step in (0, 1, 2, 17, 200_000):
        assert timeline_step(timeline_share(step, 200_000), 200_000) == step


def test_only_the_last_of_many_quick_edits_is_left_on_show(player):
    document = player.document
    player.load(document, Moment())
    for k in range(200):
        document = edits.add_points(document, np.array([[k / 50, 1.0]]), k % 2)
        player.carry_on(document)
        player.tick(0.01)
        assert threading.active_count() < 12
    until(lambda: not player.busy, lambda: player.tick(0.1))
    assert player.frame.dataset is document.dataset
    assert player.frame.outcome == "converged"


def test_a_paused_run_is_computed_only_a_little_ahead(player, monkeypatch):
    monkeypatch.setattr(trainer, "_LOOK_AHEAD_SECONDS", 0.01)
    player.playhead.paused = True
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
    assert (player.playhead.step, player.frame.step) == (10**8 - 1, 10**8)


def test_an_edit_straight_after_an_undo_still_carries_on(player):
    document = player.document
    player.load(document, Moment())
    until(lambda: not player.busy, lambda: player.tick(1))
    player.load(document, player.moment())
    player.carry_on(edits.add_points(document, np.zeros((1, 2)), 0))
    until(lambda: player.settled, lambda: player.tick(0))
    assert player.frame.run.continued


def test_a_lane_drops_what_was_cancelled_and_skips_to_the_newest():
    delivered, started, gate = [], threading.Event(), threading.Event()
    lane = Lane(delivered.append)
    lane.request(lambda: [started.set(), gate.wait(), "stale"][2:])
    started.wait()
    lane.cancel()
    lane.request(lambda: ["skipped"])
    lane.request(lambda: ["newest"])
    gate.set()
    until(lambda: not lane.busy, lane.collect)
    assert delivered == ["newest"]
    lane.close()


def test_what_a_job_raises_reaches_the_thread_that_collects():
    lane = Lane(pytest.fail)
    lane.request(lambda: [1 / 0])
    with pytest.raises(ZeroDivisionError):
        until(lambda: not lane.busy, lane.collect)
    lane.close()


def test_threads_that_take_turns_all_finish_and_never_outnumber_the_seats():
    turns, seated, crowds = Turns(seats=2), set(), []

    def work(name):
        for _ in range(20):
            turns.wait()
            seated.add(name)
            threading.Event().wait(0.0005)
            crowds.append(len(seated))
            seated.remove(name)
        turns.leave()

    with ThreadPoolExecutor(5) as pool:
        list(pool.map(work, range(5)))
    assert len(crowds) == 100
    assert max(crowds) == 2
