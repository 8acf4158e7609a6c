"""Thousands of seeded, random actions on the real window while it trains."""

import random

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QSlider,
    QTableView,
)

from explorer.document.dataset import Dataset
from explorer.document.examples import EXAMPLES
from explorer.geometry.slice import SlicedModel
from explorer.ui.dialogs.messages import Answer
from explorer.ui.filing import filing
from explorer.ui.plots.plot import Plot
from explorer.ui.plots.shading import output_colours, shade
from explorer.ui.style.theme import current
from explorer.ui.views import VIEWS
from tests.ui.user import LEFT, MIDDLE, RIGHT

KEYS = ["A", "A", "S", "M", "E", "P", "L", "F", "R", "1", "2", "3", "4", "Space", "Left", "Right"]
KEYS += ["End", "Del", "Esc", "Ctrl+A", "+", "-", *["Ctrl+Z"] * 5, "Ctrl+Shift+Z", "Ctrl+Shift+Z"]
TYPED = ["0", "1", "3", "0.01", "0.5", "20", "1e9", "1e300", "-1", "", "x"]


class Monkey:
    def __init__(self, user, seed, folder):
        self.user, self.random, self.folder = user, random.Random(seed), folder

    def spot(self, widget):
        return QPoint(self.random.randrange(widget.width()), self.random.randrange(widget.height()))

    def some(self, kind):
        found = [w for w in self.user.window.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.random.choice(found) if found else None

    def click(self):
        viewport = self.user.canvas.viewport()
        QTest.mouseClick(viewport, self.random.choice([LEFT, RIGHT]), pos=self.spot(viewport))

    def drag(self):
        user = self.user
        viewport, button = user.canvas.viewport(), self.random.choice([LEFT, LEFT, RIGHT, MIDDLE])
        start = self.spot(viewport)
        if len(user.data) and user.data.dimensions == 2 and self.random.random() < 0.6:
            start = user.at(self.random.choice(user.data.points))
        QTest.mousePress(viewport, button, pos=start)
        for _ in range(3):
            QTest.mouseMove(viewport, self.spot(viewport))
            user.state.clock.tick()
            if self.random.random() < 0.1:
                self.key()
        QTest.mouseRelease(viewport, button, pos=self.spot(viewport))

    def key(self):
        self.user.canvas.setFocus()
        self.user.keys(self.random.choice(KEYS))

    def press(self):
        self.some(QAbstractButton).click()
        while popup := QApplication.activePopupWidget():
            if switches := popup.findChildren(QAbstractButton):
                self.random.choice(switches).click()
            popup.close()

    def choose(self):
        if (choice := self.some(QComboBox)) and choice.count():
            self.user.choose(choice, choice.itemText(self.random.randrange(choice.count())))

    def slide(self):
        if slider := self.some(QSlider):
            self.user.drag_on(slider, [self.spot(slider), self.spot(slider)])

    def type(self):
        if field := self.some(QLineEdit):
            self.user.type(field, self.random.choice(TYPED))

    def poke_a_plot(self):
        if plot := self.some(Plot):
            QTest.mouseClick(plot.viewport(), LEFT, pos=self.spot(plot.viewport()))

    def open_a_view(self):
        self.user.command(f"view.{self.random.choice(list(VIEWS))}")

    def classes(self):
        self.user.command(self.random.choice(["add_class", "remove_class"]))

    def start_afresh(self):
        self.user.command(self.random.choice(["new", *(f"example.{name}" for name in EXAMPLES)]))

    def awkward_table(self):
        """Perhaps dense, far from 0, tiny, constant, repeated or with one feature."""
        choice, noise = self.random.choice, np.random.default_rng(self.random.randrange(99))
        count, axes = choice([2, 5, 60, 3000]), ("u", "v")[: choice([1, 2, 2])]
        points = noise.normal(size=(count, len(axes))).round(choice([0, 3]))
        points = points * [choice([1, 1e-6, 1e7, 0]) for _ in axes] + [
            choice([0, 1.7e9]) for _ in axes
        ]
        classes = choice([2, 3, 7])
        self.user.load(Dataset.of(points, np.arange(count) % classes, "abcdefg"[:classes], axes))

    def edit_a_cell(self):
        if (table := self.some(QTableView)) and (model := table.model()).rowCount():
            cell = model.index(*map(self.random.randrange, (model.rowCount(), model.columnCount())))
            table.setCurrentIndex(cell)
            if cell.flags() & Qt.ItemIsEditable:
                model.setData(cell, self.random.choice(TYPED))

    def save_or_open(self):
        path = self.folder / f"{self.random.randrange(3)}.logit"
        self.user.will_pick(path)
        self.user.command("open" if path.exists() and self.random.random() < 0.6 else "save_as")

    def act(self):
        weights = {
            self.click: 20,
            self.key: 20,
            self.press: 14,
            self.drag: 10,
            self.choose: 6,
            self.slide: 5,
            self.type: 5,
            self.poke_a_plot: 4,
            self.open_a_view: 6,
            self.start_afresh: 2,
            self.save_or_open: 2,
            self.classes: 1,
            self.awkward_table: 2,
            self.edit_a_cell: 6,
        }
        self.random.choices(list(weights), list(weights.values()))[0]()
        if self.random.random() < 0.7:
            self.user.state.clock.tick()
        QApplication.processEvents()


def assert_nothing_is_stale(user):
    state = user.state
    user.window.arrangement.restore()  # a hidden canvas draws nothing
    state.release()
    state.playback(state.player.pause)
    user.wait(
        lambda: state.player.settled or state.player.race.failure or not state.document.trainable
    )
    user.wait(lambda: state.frame is state.player.frame)
    if not state.player.settled:
        user.wait(lambda: state.frame is None)
        return
    user.wait(lambda: state.frame.dataset is user.data)
    frame = state.frame
    assert state.player.frame_fits()
    assert frame.hypothesis.threshold == user.settings.threshold
    assert np.isfinite([frame.cost, *frame.hypothesis.weights.ravel()]).all()

    def shading_is_fresh():
        frame, shown = state.frame, user.canvas.shading
        colours = output_colours(frame.hypothesis, user.data)
        fresh = shade(
            SlicedModel(frame.hypothesis, state.slice), colours, user.canvas.view, current()
        )
        return shown and np.array_equal(shown.pixels, fresh.pixels)

    user.wait(shading_is_fresh)
    state.playback(state.player.play)


@pytest.mark.parametrize("seed", range(3))
def test_random_use_raises_nothing_and_leaves_nothing_stale(user, seed, tmp_path, monkeypatch):
    monkeypatch.setattr(filing, "ask", lambda *_: Answer.Discard)
    monkey = Monkey(user, seed, tmp_path)
    for action in range(800):
        monkey.act()
        if action % 50 == 49:
            assert_nothing_is_stale(user)
    monkey.start_afresh()
    user.command("quit")
    assert not user.window.isVisible()
