"""A run's time, on a thread clock that ticks only 64 times a second."""

from types import SimpleNamespace

import pytest

from explorer.model import stopwatch


@pytest.mark.parametrize(
    ("work", "kept_waiting", "wanted"), [(0.0007, 0, 0.0007), (1, 5, 1 + 1 / 64)]
)
def test_short_work_is_timed_finely_and_waiting_is_left_out(
    monkeypatch, work, kept_waiting, wanted
):
    now = SimpleNamespace(wall=100.0, processor=0.0)
    clocks = SimpleNamespace(
        perf_counter=lambda: now.wall, thread_time=lambda: int(now.processor * 64) / 64
    )
    monkeypatch.setattr(stopwatch, "time", clocks)
    monkeypatch.setattr(stopwatch, "TICK", 1 / 64)

    def pause():
        now.wall += 3

    watch = stopwatch.Stopwatch()
    watch.stopped_during(pause)()
    now.wall += work + kept_waiting
    now.processor += work
    assert watch.seconds() == pytest.approx(wanted)
