"""A real window to measure, on a private display and with private settings."""

# ruff: noqa: E402

import gc
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from explorer.cli.open import import_qt

import_qt()

import numpy as np
from PySide6.QtCore import QEventLoop, QSettings, QTimer

from explorer.document.dataset import Dataset
from explorer.document.document import Document, Project
from explorer.document.edits import configure
from explorer.model.predictors import Predictor
from explorer.ui.filing.filing import Origin
from explorer.ui.window.application import make_application
from explorer.ui.window.commands import make_window
from explorer.ui.window.main_window import Window


@contextmanager
def private_desktop() -> Iterator[str]:
    """Yields a scratch folder. Without Xvfb the present display is used."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home)
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, home)
        if shutil.which("Xvfb"):
            command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-terminate"]
            command += ["-fbdir", home]  # so that another process can watch the screen
            server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            assert server.stdout
            os.environ["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
            os.environ["QT_QPA_PLATFORM"] = "xcb"
        yield home


@contextmanager
def open_window() -> Iterator[tuple[Window, str]]:
    with private_desktop() as home:
        make_application()
        window = make_window()
        window.show()
        gc.freeze()  # as the command does
        wait(0.3)
        try:
            yield window, home
        finally:
            window.state.close()
            window.recovery.close()


def wait(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def wait_until(condition: Callable[[], object], patience: float = 120) -> None:
    deadline = time.perf_counter() + patience
    while not condition() and time.perf_counter() < deadline:
        wait(0.005)


def clouds(
    points: int, classes: int = 2, seed: int = 0, predictors: int = 2, **settings: object
) -> Document:
    """Overlapping classes round a circle. Each further predictor tells them apart a little."""
    labels, random = np.arange(points) % classes, np.random.default_rng(seed)
    angles = 0.5 + 2 * np.pi * labels / classes
    centres = (0.8 + 0.25 * classes) * np.column_stack([np.cos(angles), np.sin(angles)])
    places = random.normal(size=(points, predictors))
    places[:, :2] += centres
    places[:, 2:] += random.normal(scale=0.1, size=(classes, predictors - 2))[labels]
    names = [f"c{k}" for k in range(classes)], [f"x{i + 1}" for i in range(predictors)]
    dataset = Dataset.of(places, labels, *names, one_unit=predictors == 2)
    return configure(Document.of(dataset), **settings)


def with_a_category(document: Document, levels: int = 5) -> Document:
    """Its second predictor is cut into levels."""
    data = document.dataset
    points = data.points.copy()
    edges = np.quantile(points[:, 1], np.arange(1, levels) / levels)
    points[:, 1] = edges.searchsorted(points[:, 1])
    predictors = list(data.predictors)
    predictors[1] = Predictor("group", levels=tuple(f"g{k}" for k in range(levels)))
    data = replace(data, points=points, predictors=tuple(predictors), one_unit=False)
    return replace(document, dataset=data)


def load(window: Window, document: Document) -> None:
    window.filing.adopt(Project(document), Origin())
    wait_until(lambda: window.state.player.settled and window.canvas.shading)
