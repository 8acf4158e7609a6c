"""New pictures a second on the screen, in a run's first three seconds, beside a bare window.

Each data set arrives as an opened table does, and plays on default settings. Nothing is forced or
skipped: another process reads the X server's screen, and counts the pictures of the canvas that
differ. The seconds begin when the points first appear.
"""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from benchmarks.screen import watching
from benchmarks.stage import clouds, load, open_window, wait, wait_until, with_a_category
from benchmarks.targets import report

# isort: split
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, QRect, Qt, QTimer
from PySide6.QtTest import QTest

from explorer.document import edits
from explorer.document.document import Document, Option, Project, View
from explorer.ui.filing.filing import Origin
from explorer.ui.views import OPEN_VIEW, VIEWS
from explorer.ui.window.main_window import Window

SECONDS = 3.0
_BINARY_ONLY = ("line", "log-loss")


class Case(NamedTuple):
    points: int
    classes: int
    degree: int
    predictors: int = 2

    def __str__(self) -> str:
        return f"{self.points:,} × {self.predictors}, {self.classes} classes, d{self.degree}"

    def document(self, **settings: object) -> Document:
        shape = {"predictors": self.predictors, "degree": self.degree}
        return clouds(self.points, self.classes, start="guess", **shape, **settings)  # type: ignore[arg-type]


class Seen(NamedTuple):
    """New pictures a second, and the longest wait for one in ms."""

    rate: float
    gap: float

    def against(self, bare: float) -> str:
        return f"{self.rate:.0f} ({self.rate / bare:.0%}, {self.gap:.0f} ms)"


WIDE = Case(100_000, 2, 1, 50)
CASES = [Case(2000, 3, 3), Case(100, 10, 10), Case(100_000, 10, 1), WIDE]


def other_pictures() -> Iterator[tuple[str, Document, dict[str, Option]]]:
    """What no view shows at first, at 100,000 points."""
    plain, curved = Case(100_000, 2, 1), Case(100_000, 2, 2)
    yield "the lift", curved.document(), {OPEN_VIEW: "surface", "surface.picture": "lift"}
    yield "the bowl", plain.document(), {OPEN_VIEW: "surface", "surface.picture": "bowl"}
    yield "likelihood", plain.document(), {OPEN_VIEW: "odds", "odds.part": "likelihood"}
    yield "calibration", plain.document(), {OPEN_VIEW: "quality", "quality.curve": "calibration"}
    yield "uncertainty", curved.document(), {"canvas.uncertainty": True}
    yield "batches, pulls", plain.document(optimizer="sgd"), {"canvas.pulls": True}
    yield "a category", with_a_category(plain.document()), {}


def pictures(folder: str, area: QRect, begin: Callable[[], object]) -> Seen:
    with watching(folder, area.x(), area.y(), area.width(), area.height()) as times:
        began = time.monotonic()
        begin()
        wait(SECONDS + 0.3)
    first = next(at for at in times if at > began)
    seen = [at for at in times if first <= at < first + SECONDS]
    return Seen(len(seen) / SECONDS, 1000 * float(np.diff([*seen, first + SECONDS]).max()))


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
    rate = pictures(folder, plot.geometry(), timer.start).rate
    timer.stop()
    plot.close()
    return rate


def canvas_area(window: Window) -> QRect:
    field: QRect = window.canvas.field.geometry().toRect()
    return field.translated(window.canvas.mapToGlobal(QPoint()))


def document_for(case: Case, view: str) -> Document:
    if view == "one-vs-rest":
        return case.document(mode="ovr")
    if view in _BINARY_ONLY:
        return case.document(mode="binary")
    return edits.race_optimisers(case.document()) if view == "race" else case.document()


def play(window: Window, folder: str, document: Document, options: dict[str, Option]) -> Seen:
    """The window is first laid out for it, with no points, so that the right area is watched."""
    view, data = View(options=options), document.dataset
    empty = edits.remove_points(document, data.numbers)
    window.filing.adopt(Project(empty, view=view), Origin())
    wait(0.1)
    wait_until(lambda: not window.state.clock.running)
    project = Project(document, view=view)
    return pictures(folder, canvas_area(window), lambda: window.filing.adopt(project, Origin()))


def slide(window: Window, folder: str) -> Seen:
    """A held predictor's slider is dragged to and fro by a mouse with 125 reports a second."""
    load(window, WIDE.document())
    window.state.playback(window.state.player.skip_to_end)
    wait_until(lambda: not window.state.player.playing, 10)
    slider, button = window.parts.slice.controls[2].slider, Qt.MouseButton.LeftButton
    assert slider.isVisible()

    def place() -> QPoint:
        share = 0.1 + 0.8 * abs(time.monotonic() % 1 * 2 - 1)
        return QPoint(round(share * slider.width()), slider.height() // 2)

    mouse = QTimer(interval=8, timerType=Qt.TimerType.PreciseTimer)
    mouse.timeout.connect(lambda: QTest.mouseMove(slider, place()))
    QTest.mousePress(slider, button, pos=place())
    seen = pictures(folder, canvas_area(window), mouse.start)
    mouse.stop()
    QTest.mouseRelease(slider, button, pos=place())
    return seen


def main() -> None:
    """Arguments name views, or give other cases as POINTS,CLASSES,DEGREE[,PREDICTORS]."""
    if not shutil.which("Xvfb"):
        sys.exit("This benchmark reads the screen of Xvfb, which is not installed.")
    words = sys.argv[1:]
    cases = [Case(*map(int, word.split(","))) for word in words if "," in word] or CASES
    views = [word for word in words if "," not in word] or ["none", *VIEWS]
    with open_window() as (window, folder):
        bare = bare_rate(folder)
        load(window, clouds(10))
        print(f"A bare pyqtgraph window: {bare:.1f} new pictures a second")
        print("Each cell: new pictures a second (as a share of the bare window's, longest wait)")
        print(" " * 14 + "".join(f"{case!s:>30}" for case in cases))
        found: list[Seen] = []
        for view in views:
            row = [play(window, folder, document_for(c, view), {OPEN_VIEW: view}) for c in cases]
            print(f"{view:14}" + "".join(f"{seen.against(bare):>30}" for seen in row), flush=True)
            found += row
        for name, document, options in () if words else other_pictures():
            found.append(play(window, folder, document, options))
            print(f"{name:14}{found[-1].against(bare):>30}", flush=True)
        slid = slide(window, folder)
    shares = [seen.rate / bare for seen in found]
    report(
        f"New pictures a second with each view, against a bare window's {bare:.0f}",
        f"90% or more in {sum(share >= 0.9 for share in shares)} of {len(shares)} cases; "
        f"{min(shares):.0%} at worst",
        "90%",
        min(shares) >= 0.9,
    )
    report(
        "The same while a slice's slider is dragged, at 100,000 rows of 50 predictors",
        f"{slid.rate / bare:.0%} ({slid.rate:.0f})",
        "90%",
        slid.rate / bare >= 0.9,
    )


if __name__ == "__main__":
    main()
