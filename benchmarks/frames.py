"""The gap between repaints while training, with each view open in turn.

The run is a long descent, played from far enough in that it has a new step for every frame
wherever the model can supply one. The canvas and the view are repainted on every beat even when
it cannot, so a heavy model does not flatter the window.
"""

import sys
import time
from itertools import pairwise

from benchmarks.stage import clouds, load, open_window, wait, wait_until

# isort: split
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, QTimer

from explorer.document import edits
from explorer.ui.plots.plot import Plot
from explorer.ui.views import OPEN_VIEW, VIEWS
from explorer.ui.window import Window

SECONDS = 1.5
# Points, classes, degree.
CASES = [(100, 2, 1), (2000, 3, 3), (100_000, 2, 1), (100, 10, 10), (100_000, 10, 10)]
_BINARY_ONLY = ("line", "log-loss", "coefficients")


def bare_gap() -> float:
    """The 95th percentile, in ms, for one moving curve in a pyqtgraph window paced at 60 Hz."""
    times: list[float] = []

    class Bare(pg.PlotWidget):  # type: ignore[misc]
        def paintEvent(self, event: object) -> None:
            super().paintEvent(event)
            times.append(time.perf_counter())

    plot = Bare()
    plot.setRange(xRange=(0, 100), yRange=(-1, 1))
    curve = plot.plot()
    timer = QTimer(interval=16, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: curve.setData(np.sin(np.arange(100) / 9 + len(times))))
    plot.resize(1280, 720)
    plot.show()
    timer.start()
    wait(2 * SECONDS)
    timer.stop()
    plot.close()
    return float(np.percentile(np.diff(times[10:]), 95) * 1000)


def measure(window: Window) -> tuple[float, float, float]:
    """The 95th percentile gap and the median work of a beat, in ms, and new shadings a second."""
    state, beats, steps = window.state, [], set()
    clock, tick = state.clock, state.clock.player.tick
    plots = [plot for plot in window.findChildren(Plot) if plot.isVisible()]
    work = []

    def timed_tick(seconds: float) -> None:
        beats.append(time.perf_counter())
        tick(seconds)
        steps.add(window.canvas.shading.value)
        for plot in plots:
            plot.redraw()
        QTimer.singleShot(0, lambda began=beats[-1]: work.append(time.perf_counter() - began))

    clock.player.tick = timed_tick  # type: ignore[method-assign]
    wait(SECONDS)
    del clock.player.tick
    gaps = [after - before for before, after in pairwise(beats)]
    return 1000 * np.percentile(gaps, 95), 1000 * np.median(work), len(steps) / SECONDS


def play(window: Window, case: tuple[int, int, int], view: str) -> tuple[float, float, float]:
    points, classes, degree = case
    document = clouds(points, classes, degree=degree, alpha=0.002, steps=10**6)
    if view == "one-vs-rest":
        document = edits.configure(document, mode="ovr")
    elif view in _BINARY_ONLY:
        document = edits.configure(document, mode="binary")
    elif view == "race":
        document = edits.race_optimisers(document)
    state = window.state
    load(window, document)
    state.set_option(OPEN_VIEW, view)
    state.pointer.select(document.dataset.numbers[:1])
    wait_until(lambda: state.player.race.available > 60, patience=0.5)
    state.player.playhead.position = min(60, state.player.race.available)
    state.player.playhead.speed = 1.0
    wait(0.3)
    return measure(window)


def main() -> None:
    with open_window() as (window, _):
        bare = bare_gap()
        print(f"A bare pyqtgraph window: 95th percentile gap {bare:.1f} ms")
        print("Each cell: gap ÷ bare gap (ms of work in a frame, new shadings drawn a second)")
        print(" " * 13 + "".join(f"{f'{m:,} × {k} classes, d{d}':>28}" for m, k, d in CASES))
        for view in sys.argv[1:] or ("none", *VIEWS):
            cells = [play(window, case, view) for case in CASES]
            texts = (f"{gap / bare:.2f} ({work:.1f} ms, {rate:.0f}/s)" for gap, work, rate in cells)
            print(f"{view:13}" + "".join(f"{text:>28}" for text in texts), flush=True)
        small, large = (play(window, (points, 2, 1), "none")[1] for points in (100, 1_000_000))
        print(
            f"A frame's work: {small:.1f} ms at 100 points, {large:.1f} ms at 1,000,000: "
            f"{large / small:.2f}×"
        )


if __name__ == "__main__":
    main()
