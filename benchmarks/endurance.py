"""Memory over half an hour of training and editing. An argument gives other minutes."""

import random
import sys
import time

from benchmarks.stage import clouds, load, open_window, wait

# isort: split
import psutil
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from explorer.ui.views import OPEN_VIEW, VIEWS


def main() -> None:
    minutes = float(sys.argv[1]) if sys.argv[1:] else 30.0
    choose = random.Random(0)
    with open_window() as (window, _):
        state = window.state
        load(window, clouds(300, degree=3))
        began, edits = time.perf_counter(), 0
        for tenth in range(1, 11):
            while time.perf_counter() - began < 6 * minutes * tenth:
                state.set_option(OPEN_VIEW, choose.choice(list(VIEWS)))
                for _ in range(3):
                    spot = QPoint(choose.randrange(100, 600), choose.randrange(50, 400))
                    QTest.mouseClick(window.canvas.viewport(), Qt.MouseButton.LeftButton, pos=spot)
                    wait(0.3)
                state.configure("Mode", mode=choose.choice(["binary", "softmax", "ovr"]))
                wait(0.5)
                while state.history.canUndo():
                    state.undo()
                edits += 4
            megabytes = psutil.Process().memory_info().rss / 1e6
            print(
                f"{minutes * tenth / 10:5.1f} min {edits:6,} edits {megabytes:7.1f} MB", flush=True
            )


if __name__ == "__main__":
    main()
