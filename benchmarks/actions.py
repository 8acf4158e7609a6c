"""How soon an edit shows, and the longest that any action holds up the GUI thread."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.orange import SIZES, orange
from benchmarks.stage import clouds, load, open_window, wait, wait_until
from benchmarks.targets import report

# isort: split
import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from explorer.document.document import Project
from explorer.files.tables import points_csv
from explorer.ui.filing import exporting
from explorer.ui.filing.filing import Origin
from explorer.ui.offscreen.renderer import PictureSpec
from explorer.ui.plots.layer import Layer
from explorer.ui.views import OPEN_VIEW, VIEWS
from explorer.ui.window.main_window import Window

FRAME_MS = 1000 / 60
_LEFT = Qt.MouseButton.LeftButton


def edit_latency(window: Window, points: int) -> tuple[float, float]:
    """Median ms from a click to the painted point, and to the painted boundary of the new run."""
    state, canvas = window.state, window.canvas
    load(window, clouds(points))
    paints: list[tuple[float, bool]] = []
    draw = canvas.draw

    def timed_draw(layer: Layer) -> None:
        draw(layer)
        fresh = bool(state.frame and state.frame.dataset is state.document.dataset)
        # The items are painted after their data is set, in the same turn of the event loop.
        QTimer.singleShot(0, lambda: paints.append((time.perf_counter(), fresh)))

    canvas.draw = timed_draw  # type: ignore[method-assign]
    timings = []
    for k in range(15):
        wait(0.15 + k / 900)
        paints.clear()
        began = time.perf_counter()
        QTest.mouseClick(canvas.viewport(), _LEFT, pos=QPoint(100 + 30 * k, 60))
        wait_until(lambda: any(fresh for _, fresh in paints))
        timings.append([paints[0][0] - began, next(at for at, fresh in paints if fresh) - began])
    del canvas.draw
    point, boundary = 1000 * np.median(timings, axis=0)
    return point, boundary


def longest_stall(action: Callable[[], object], afterwards: float = 0.4) -> float:
    """The longest gap, in ms, between ticks of a 1 ms timer during the action and just after."""
    ticks = [time.perf_counter()]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    action()
    wait(afterwards)
    timer.stop()
    return float(1000 * np.diff(ticks).max())


def stalls(window: Window, folder: Path) -> dict[str, float]:
    state, canvas, viewport = window.state, window.canvas, window.canvas.viewport()
    table, project = folder / "large.csv", folder / "large.logit"
    table.write_bytes(points_csv(clouds(100_000).dataset))
    load(window, clouds(10))

    def drag() -> None:
        start = canvas.position_of(state.document.dataset.points[0]).toPoint()
        QTest.mousePress(viewport, _LEFT, pos=start)
        for k in range(1, 20):
            QTest.mouseMove(viewport, start + QPoint(6 * k, 0))
            wait(0.01)
        QTest.mouseRelease(viewport, _LEFT, pos=start)

    def writing(name: str, command: Callable[[], object]) -> Callable[[], object]:
        def write() -> None:
            QFileDialog.getSaveFileName = lambda *_: (str(folder / name), "")  # type: ignore[method-assign, assignment]
            command()

        return write

    def picture(suffix: str) -> Callable[[], object]:
        order = PictureSpec("canvas", suffix, 1280, 720)
        return lambda: exporting.write_picture(window.filing, order, folder / f"out{suffix}")

    actions: dict[str, Callable[[], object]] = {
        "open a table": lambda: window.open(table),
        "drag a point": drag,
        "undo": state.undo,
        "autosave": lambda: (state.redo(), wait(1.5)),
        "zoom": lambda: canvas.zoom(1.3),
        "select all and delete": lambda: [
            window.menus.actions[n].trigger() for n in ("select_all", "delete")
        ],
        "undo that": state.undo,
        "change of mode": lambda: state.configure("Mode", mode="softmax"),
        "change of degree": lambda: state.configure("Degree", mode="binary", degree=2, steps=50),
        "save": writing(project.name, window.filing.save),
        "open a project": lambda: window.open(project),
        **{f"open {name}": lambda name=name: state.set_option(OPEN_VIEW, name) for name in VIEWS},  # type: ignore[misc]
        "export PNG": picture(".png"),
        "export SVG": picture(".svg"),
        "export GIF": picture(".gif"),
        "export script": writing("out.py", lambda: exporting.script(window.filing)),
        "export predictions": writing("out.csv", lambda: exporting.predictions(window.filing)),
    }
    return {name: longest_stall(action) for name, action in actions.items()}


def slice_stalls(window: Window) -> dict[str, float]:
    """With 50 predictors."""
    state, project = window.state, Project(clouds(100_000, predictors=50))
    load(window, clouds(10))
    actions: dict[str, Callable[[], object]] = {
        "open 50 predictors": lambda: window.filing.adopt(project, Origin()),
        "choose other axes": lambda: state.show_axes((2, 3)),
        "slice through a point": lambda: state.hold_at(0),
        "add a point to those": lambda: QTest.mouseClick(
            window.canvas.viewport(), _LEFT, pos=QPoint(100, 60)
        ),
    }
    return {name: longest_stall(action, 1.0) for name, action in actions.items()}


def floors(window: Window) -> dict[str, float]:
    """What such actions cost with none of this program's own work."""
    points = np.random.default_rng(0).normal(size=(100_000, 50))
    load(window, clouds(100_000))

    def stock_plot() -> None:
        plot = pg.PlotWidget(window, labels={"left": "y", "bottom": "x"})
        plot.plot(points[:100, 0])
        plot.setGeometry(window.parts.details.geometry())
        plot.show()
        QTimer.singleShot(200, plot.deleteLater)

    actions: dict[str, Callable[[], object]] = {
        "do nothing": lambda: None,
        "open a stock pyqtgraph plot": stock_plot,
        "copy 50 predictors": points.copy,
        "find their medians": lambda: np.median(points, axis=0),
    }
    return {name: longest_stall(action) for name, action in actions.items()}


def first_pairs(window: Window) -> float:
    """Seconds from opening the view to its first pictures, while the run plays."""
    load(window, clouds(100_000, predictors=50))
    began = time.perf_counter()
    window.state.set_option(OPEN_VIEW, "pairs")
    view: Any = window.parts.details.view  # importing its class would spare it that work
    wait_until(lambda: view.ranking and view.ranking.pairs, 20)
    return time.perf_counter() - began


def table_stalls(window: Window) -> dict[str, float]:
    state = window.state
    load(window, clouds(1_000_000, steps=30))
    found = {"open the table": longest_stall(lambda: state.set_option(OPEN_VIEW, "table"))}
    table = window.parts.details.view.focusProxy()
    model = table.model()
    actions: dict[str, Callable[[], object]] = {
        "scroll to its end": table.scrollToBottom,
        "sort": lambda: table.sortByColumn(1, Qt.SortOrder.AscendingOrder),
        "select a row": lambda: table.setCurrentIndex(model.index(500_000, 1)),
        "edit a cell": lambda: model.setData(model.index(500_000, 1), "0.5"),
        "undo": state.undo,
    }
    return found | {name: longest_stall(action, 1.0) for name, action in actions.items()}


def edits(window: Window) -> None:
    peer, ours, ratios = orange(), [], []
    print(f"points   click to point   click to boundary   {peer.source} ÷ ours")
    for points, theirs in zip(SIZES, peer.milliseconds, strict=True):
        point, boundary = edit_latency(window, points)
        ours.append(boundary)
        ratios.append(theirs / boundary)
        print(f"{points:7,} {point:12.1f} ms {boundary:16.1f} ms {ratios[-1]:12.0f}×")
    report(
        "A click to the redrawn boundary, 200 to 100,000 points",
        f"{min(ours):.0f}–{max(ours):.0f} ms",
        "one frame, 17 ms",
        max(ours) <= FRAME_MS,
    )
    measured = f"{min(ratios):.0f}–{max(ratios):.0f}× as fast"
    report(f"The same, against {peer.source}", measured, "20×", min(ratios) >= 20)


def main() -> None:
    with open_window() as (window, home):
        edits(window)
        print("\nLongest stall of the GUI thread at 100,000 points")
        found = stalls(window, Path(home)) | slice_stalls(window)
        for name, stall in found.items():
            print(f"{name:24}{stall:6.0f} ms")
        short = sum(stall <= 2 * FRAME_MS for stall in found.values())
        worst = max(found, key=found.__getitem__)
        report(
            "The longest stall in an action, at 100,000 points",
            f"two frames or less in {short} of {len(found)}; "
            f"{found[worst]:.0f} ms at worst ({worst})",
            "two frames, 33 ms",
            short == len(found),
        )
        print("\nThe floors, while a run of 100,000 points plays")
        for name, stall in floors(window).items():
            print(f"{name:28}{stall:6.0f} ms")
        print(f"\nThe first pictures of pairs, at 100,000 × 50: {first_pairs(window):.1f} s")
        print("\nLongest stall in the table of points at 1,000,000")
        for name, stall in table_stalls(window).items():
            print(f"{name:24}{stall:6.0f} ms")


if __name__ == "__main__":
    main()
