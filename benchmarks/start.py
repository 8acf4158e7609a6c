"""Start-up, memory and rest, each in a fresh process."""

import compileall
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import psutil

import explorer
from benchmarks.orange import SIZES, orange
from benchmarks.stage import clouds, private_desktop
from benchmarks.targets import report
from explorer.document.document import Project
from explorer.document.edits import race_optimisers
from explorer.document.examples import Recipe, generate
from explorer.files.project import save_project
from explorer.files.tables import points_csv

_REPEATS = 9

_TELL_FIRST_PAINT = """
def telling(paint):
    def painted(self, event):
        paint(self, event)
        print(flush=True) if not told else None
        told.append(1)
    return painted
told = []
"""
BARE = f"""{_TELL_FIRST_PAINT}
from PySide6.QtWidgets import QApplication
import pyqtgraph as pg
pg.PlotWidget.paintEvent = telling(pg.GraphicsView.paintEvent)
application = QApplication([])
plot = pg.PlotWidget()
plot.resize(1280, 720)
plot.show()
application.exec()
"""
OURS = f"""{_TELL_FIRST_PAINT}
import gc, sys
from explorer.cli import main
def built(freeze=gc.freeze):  # called once there is a window, so the command does its own imports
    from explorer.ui.plots.canvas import Canvas
    Canvas.paintEvent = telling(Canvas.paintEvent)
    freeze()
gc.freeze = built
main(sys.argv[1:])
"""
SCIKIT_LEARN = """
import sys
import numpy as np
from sklearn.linear_model import LogisticRegression
table = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, dtype=str, encoding="utf-8-sig")
x, y = table[:, :2].astype(float), table[:, 2]
model = LogisticRegression(C=np.inf, solver="newton-cholesky").fit(x, y)
print(model.intercept_, model.coef_, model.score(x, y))
"""


def to_first_line(*arguments: object) -> float:
    """Seconds until a fresh Python prints something. It is then stopped."""
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE) as child:
        assert child.stdout and child.stdout.readline()
        seconds = time.perf_counter() - began
        child.kill()
    return seconds


def compare(ours: tuple[object, ...], theirs: tuple[object, ...]) -> tuple[float, float]:
    pairs = [(to_first_line(*ours), to_first_line(*theirs)) for _ in range(_REPEATS)]
    return median(pair[0] for pair in pairs), median(pair[1] for pair in pairs)


def memory_and_rest(file: Path) -> tuple[float, float]:
    """The window's most megabytes while it trains, and its processor seconds afterwards."""
    with subprocess.Popen([sys.executable, "-m", "explorer", str(file)]) as child:
        process, peak = psutil.Process(child.pid), 0
        for _ in range(130):
            time.sleep(0.1)
            peak = max(peak, process.memory_info().rss)
        before = sum(process.cpu_times()[:2])
        time.sleep(5)
        rest = sum(process.cpu_times()[:2]) - before
        child.kill()
    return peak / 1e6, rest


def memory(project: Path) -> None:
    save_project(project, Project(generate("three", Recipe())))
    (ours, rest), peer = memory_and_rest(project), orange(SIZES[:1])
    print(f"Processor time in 5 s at rest: {rest:.2f} s")
    share = ours / peer.megabytes
    measured = f"{share:.2f} ({ours:.0f} MB)"
    report(f"Memory with an example, against {peer.source}", measured, "under half", share < 0.5)

    alone, peaks = clouds(100_000, 3, degree=6), []
    for document in alone, race_optimisers(alone):
        save_project(project, Project(document))
        peaks.append(memory_and_rest(project)[0])
    ratio = peaks[1] / peaks[0]
    measured = f"{ratio:.2f}× ({peaks[1]:.0f} MB at 100,000 points)"
    report("Memory in a race, against one run", measured, "within 1.5×", ratio <= 1.5)


def main() -> None:
    compileall.compile_dir(Path(explorer.__file__).parent, quiet=1)  # as installing it does
    with private_desktop() as home:
        from PySide6.QtGui import QGuiApplication

        _keeps_the_display_open = QGuiApplication([])
        table = Path(home) / "small.csv"
        table.write_bytes(points_csv(clouds(200, 3).dataset))
        ours, bare = compare(("-c", OURS), ("-c", BARE))
        measured = f"{ours / bare:.2f}× ({ours:.2f} s)"
        report("Start, against a bare window", measured, "within 1.3×", ours / bare <= 1.3)
        ours, theirs = compare(("-m", "explorer", "fit", table), ("-c", SCIKIT_LEARN, table))
        print(
            f"fit on 200 rows: {ours:.2f} s, a scikit-learn script {theirs:.2f} s: "
            f"{theirs / ours:.1f}× faster"
        )

        memory(Path(home) / "project.logit")


if __name__ == "__main__":
    main()
