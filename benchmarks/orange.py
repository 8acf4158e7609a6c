"""Orange's Polynomial Classification widget, to set beside the window.

Orange needs another Qt, so it runs in an environment of its own, whose Python is named by the
variable ORANGE_PYTHON. That needs Orange3, Orange3-Educational, PyQt5, PyQtWebEngine and psutil.
"""

import json
import os
import subprocess
import sys
import time
from typing import NamedTuple

import numpy as np

SIZES = (200, 2_000, 20_000, 100_000)


class Orange(NamedTuple):
    """The least ms from new data to a redrawn boundary at each size, and its MB at the first."""

    source: str
    milliseconds: list[float]
    megabytes: float


RECORDED = Orange("Orange (recorded)", [118, 174, 920, 4363], 369)


def orange(sizes: tuple[int, ...] = SIZES) -> Orange:
    """Measured now on the present display, if it is installed."""
    if not (python := os.environ.get("ORANGE_PYTHON")):
        return RECORDED
    command = [python, "-P", "-Wignore", __file__, *map(str, sizes)]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return Orange("Orange", *json.loads(output))


def _measure(sizes: list[int]) -> None:
    import psutil
    from AnyQt.QtWidgets import QApplication
    from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
    from orangecontrib.educational.widgets.owpolynomialclassification import (
        OWPolynomialClassification,
    )

    application = QApplication([])
    widget = OWPolynomialClassification()
    widget.resize(1280, 720)
    widget.show()
    domain = Domain([*map(ContinuousVariable, "xy")], DiscreteVariable("class", ("a", "b")))

    def redraw(size: int) -> float:
        labels = np.arange(size) % 2
        points = 2.0 * labels[:, None] + np.random.default_rng(0).normal(size=(size, 2))
        table = Table.from_numpy(domain, points, labels)
        began = time.perf_counter()
        widget.set_data(table)
        widget.handleNewSignals()
        application.processEvents()
        return 1000 * (time.perf_counter() - began)

    redraw(sizes[0])
    megabytes = psutil.Process().memory_info().rss / 1e6
    print(json.dumps([[min(redraw(size) for _ in range(3)) for size in sizes], megabytes]))


if __name__ == "__main__":
    _measure([*map(int, sys.argv[1:])])
