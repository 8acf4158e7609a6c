"""New pictures a second on the screen, in a run's first three seconds, beside a bare window.

Each data set arrives as an opened table does, and plays on default settings. Nothing is forced or
skipped: another process reads the X server's screen, and counts the pictures of the canvas that
differ. The seconds begin when the points first appear.
"""

import shutil
import sys
import time
from collections.abc import Callable

from benchmarks.screen import watching
from benchmarks.stage import clouds, load, open_window, wait, wait_until
from benchmarks.targets import report

# isort: split
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, QRect, Qt, QTimer

from explorer.document import edits
from explorer.document.document import Document, Project, View
from explorer.ui.filing.filing import Origin
from explorer.ui.views import OPEN_VIEW, VIEWS
from explorer.ui.window.main_window import Window

SECONDS = 3.0
# Points, classes, degree.
CASES = [(100, 2, 1), (2000, 3, 3), (100_000, 2, 1), (100, 10, 10), (100_000, 10, 1)]
_BINARY_ONLY = ("line", "log-loss", "coefficients")


def pictures(folder: str, area: QRect, begin: Callable[[], object]) -> tuple[float, float]:
    """New pictures a second, and the longest wait for one in ms."""
    with watching(folder, area.x(), area.y(), area.width(), area.height()) as times:
        began = time.monotonic()
        begin()
        wait(SECONDS + 0.5)
    first = next(at for at in times if at > began)
    seen = [at for at in times if first <= at < first + SECONDS]
    return len(seen) / SECONDS, 1000 * float(np.diff([*seen, first + SECONDS]).max())


def bare_rate(folder: str) -> float:
    """For one moving curve in a pyqtgraph window that is paced at 60 Hz."""
    plot = pg.PlotWidget()
    plot.setRange(xRange=(0, 100), yRange=(-1, 1))
    curve = plot.plot()
    timer = QTimer(interval=16, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: curve.setData(np.sin(np.arange(100) / 9 + 5 * time.monotonic())))
    plot.setGeometry(0, 0, 1280, 720)
    plot.show()
    wait(0.3)
    rate, _ = pictures(folder, plot.geometry(), timer.start)
    timer.stop()
    plot.close()
    return rate


def play(window: Window, folder: str, case: tuple[int, int, int], view: str) -> tuple[float, float]:
    points, classes, degree = case
    document = clouds(points, classes, degree=degree, start="guess")
    if view == "one-vs-rest":
        document = edits.configure(document, mode="ovr")
    elif view in _BINARY_ONLY:
        document = edits.configure(document, mode="binary")
    elif view == "race":
        document = edits.race_optimisers(document)
    options = View(options={OPEN_VIEW: view})
    window.filing.adopt(Project(Document.blank(), view=options), Origin())
    wait(0.2)
    wait_until(lambda: not window.state.clock.running)
    field = window.canvas.field.geometry().toRect()
    field.translate(window.canvas.mapToGlobal(QPoint()))
    return pictures(
        folder, field, lambda: window.filing.adopt(Project(document, view=options), Origin())
    )


def main() -> None:
    """Arguments name views, or give other cases as POINTS,CLASSES,DEGREE."""
    if not shutil.which("Xvfb"):
        sys.exit("This benchmark reads the screen of Xvfb, which is not installed.")
    cases = [tuple(map(int, word.split(","))) for word in sys.argv[1:] if "," in word] or CASES
    views = [word for word in sys.argv[1:] if "," not in word] or ["none", *VIEWS]
    with open_window() as (window, folder):
        bare = bare_rate(folder)
        load(window, clouds(10))
        print(f"A bare pyqtgraph window: {bare:.1f} new pictures a second")
        print("Each cell: new pictures a second (as a share of the bare window's, longest wait)")
        print(" " * 13 + "".join(f"{f'{m:,} × {k} classes, d{d}':>27}" for m, k, d in cases))
        shares: list[float] = []
        for view in views:
            cells = [play(window, folder, case, view) for case in cases]  # type: ignore[arg-type]
            texts = (f"{rate:.0f} ({rate / bare:.0%}, {gap:.0f} ms)" for rate, gap in cells)
            print(f"{view:13}" + "".join(f"{text:>27}" for text in texts), flush=True)
            shares += [rate / bare for rate, _ in cells]
    report(
        f"New pictures a second with each view, against a bare window's {bare:.0f}",
        f"90% or more in {sum(share >= 0.9 for share in shares)} of {len(shares)} cases; "
        f"{min(shares):.0%} at worst",
        "90%",
        min(shares) >= 0.9,
    )


if __name__ == "__main__":
    main()
