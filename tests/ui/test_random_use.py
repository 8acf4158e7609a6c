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
    QLabel,
    QLineEdit,
    QSlider,
    QTableView,
)

from explorer.document.dataset import Dataset
from explorer.document.examples import EXAMPLES
from explorer.files.project import decode_project, encode_project
from explorer.geometry.slice import SlicedModel
from explorer.model.optimisers import OPTIMISERS
from explorer.ui.dialogs.messages import Answer
from explorer.ui.filing import filing
from explorer.ui.lessons.menu import built_in_lessons
from explorer.ui.offscreen.view_options import with_options
from explorer.ui.plots.plot import Plot
from explorer.ui.plots.shading import output_colours, shade
from explorer.ui.plots.switches import SWITCHES
from explorer.ui.style.theme import current
from explorer.ui.views import VIEWS
from explorer.ui.views.view import FramePlot
from explorer.ui.widgets.controls import LiveText
from tests.ui.test_categories import garden
from tests.ui.user import LEFT, MIDDLE, RIGHT

KEYS = ["A", "A", "S", "M", "E", "P", "L", "F", "R", "1", "2", "3", "4", "Space", "Left", "Right"]
KEYS += ["End", "Del", "Esc", "Ctrl+A", "+", "-", *["Ctrl+Z"] * 5, "Ctrl+Shift+Z", "Ctrl+Shift+Z"]
TYPED = ["0", "1", "3", "0.01", "0.5", "20", "1e9", "1e300", "-1", "", "x"]
LAYOUTS = ["canvas_only", "keep_settings", "swap.details", "fill.details", "swap.cost", "fill.cost"]
LAYOUTS += ["canvas_back", "canvas_back", "presenter", "dark", "light"]
SETTINGS = {
    "optimizer": list(OPTIMISERS),
    "batch": [None, 1, 7, 10**6],
    "l1": [0.0, 0.0, 0.5, 1e4],
    "balanced": [False, True],
    "held_out": [0.0, 0.3, 0.9],
    "seed": [0, 1],
    "steps": [None, 0, 40],
}


def shown(parent, kind):
    return [each for each in parent.findChildren(kind) if each.isVisible()]


class Monkey:
    def __init__(self, user, seed, folder):
        self.user, self.random, self.folder = user, random.Random(seed), folder

    def spot(self, widget):
        return QPoint(self.random.randrange(widget.width()), self.random.randrange(widget.height()))

    def some(self, kind, within=None):
        found = [w for w in shown(within or self.user.window, kind) if w.isEnabled()]
        return self.random.choice(found) if found else None

    def command(self, names):
        actions = self.user.window.menus.actions
        if possible := [name for name in names if actions[name].isEnabled()]:
            self.user.command(self.random.choice(possible))

    def dismiss_refusals(self):
        """For an action whose input may rightly be refused."""
        self.user.answered()
        self.user.unexpected.clear()

    def click(self):
        viewport = self.user.canvas.viewport()
        QTest.mouseClick(viewport, self.random.choice([LEFT, RIGHT]), pos=self.spot(viewport))

    def drag(self):
        user = self.user
        viewport, button = user.canvas.viewport(), self.random.choice([LEFT, LEFT, RIGHT, MIDDLE])
        start = self.spot(viewport)
        if (
            len(user.data)
            and len(axes := user.state.slice.axes) == 2
            and self.random.random() < 0.6
        ):
            start = user.at(self.random.choice(user.data.points)[list(axes)])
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
        if not (button := self.some(QAbstractButton)):
            return
        reads = button.text().startswith(("Paste", "Open…"))
        if reads:
            self.copy_thetas()
        button.click()
        if reads:
            self.dismiss_refusals()
        while popup := QApplication.activePopupWidget():
            if switches := popup.findChildren(QAbstractButton):
                self.random.choice(switches).click()
            popup.close()

    def choose(self, within=None):
        if (choice := self.some(QComboBox, within)) and choice.count():
            item = choice.model().item(self.random.randrange(choice.count()))
            if item.isEnabled():  # not a heading
                self.user.choose(choice, item.text())

    def slide(self):
        if slider := self.some(QSlider):
            self.user.drag_on(slider, [self.spot(slider), self.spot(slider)])

    def type(self):
        if field := self.some(QLineEdit):
            self.user.type(field, self.random.choice(TYPED))

    def poke_a_plot(self):
        if plot := self.some(Plot):
            viewport = plot.viewport()
            spots = [self.spot(viewport) for _ in range(self.random.choice([1, 1, 3]))]
            QTest.mouseMove(viewport, spots[0])
            self.user.drag_on(viewport, spots)

    def open_a_view(self):
        self.command([f"view.{name}" for name in VIEWS])

    def switch(self):
        self.command([*(each.option for each in SWITCHES), "log_cost", "log_steps"])

    def rearrange(self):
        self.command(LAYOUTS)

    def configure(self):
        name = self.random.choice(["optimizer", *SETTINGS])
        self.user.state.configure(**{name: self.random.choice(SETTINGS[name])})

    def turn_the_slice(self):
        data, state = self.user.data, self.user.state
        if len(data) and self.random.random() < 0.4:
            state.hold_at(self.random.randrange(len(data)))
        elif data.dimensions > 2:
            count = self.random.choice([1, 2, 2])
            state.show_axes(tuple(self.random.sample(range(min(data.dimensions, 5)), count)))

    def mixed_table(self):
        """Categories and a date, and perhaps counts and many predictors."""
        choice = self.random.choice
        self.user.load(
            garden(choice([6, 80, 2500]), choice([2, 2, 3]), choice([0, 0, 12]), choice([0, 1]))
        )

    def choose_columns(self):
        """Of a new file, or again of the open table."""
        self.user.will_answer(self.work_the_chooser)
        if self.user.data.roles and self.random.random() < 0.7:
            self.user.command("columns")
        else:
            self.user.window.open(self.write_table())
        self.user.answered()

    def write_table(self):
        choice, number = self.random.choice, self.random.randrange
        lines = ["dose,day,site,grade,same,cases,trials,result"] + [
            f"{choice([number(90) / 7] * 9 + ['NA'])},2024-0{number(1, 9)}-1{number(9)},"
            f"{choice(['north', 'south', '<i>'])},{number(3)},1,{number(6)},{number(6, 9)},"
            f"{choice('abc')}"
            for _ in range(choice([8, 50]))
        ]
        (path := self.folder / "survey.csv").write_text("\n".join(lines))
        return path

    def work_the_chooser(self, dialog):
        for _ in range(self.random.randrange(6)):
            luck, leaving = self.random.random(), ("Cancel", dialog.confirm.text())
            if luck < 0.7:
                self.choose(dialog)
            elif luck < 0.85 and (field := self.some(QLineEdit, dialog)):
                QTest.keyClicks(field, self.random.choice(TYPED))
            elif (button := self.some(QAbstractButton, dialog)).text() not in leaving:
                button.click()
            if self.random.random() < 0.7:
                self.user.wait(lambda: dialog.message.text() != "Reading…")
        self.user.wait(lambda: dialog.message.text() != "Reading…")
        dialog.confirm.click() if dialog.confirm.isEnabled() else dialog.reject()

    def copy_thetas(self):
        """As text and as a file. They may be of the wrong size for the model."""
        frame, noise = self.user.frame, np.random.default_rng(self.random.randrange(99))
        size = frame.hypothesis.theta.size if frame and self.random.random() < 0.9 else 4
        thetas = noise.normal(size=(self.random.choice([1, 5, 5]), size)).cumsum(axis=0)
        text = "\n".join(map(str, (thetas * self.random.choice([0.1, 0.1, 1e9])).tolist()))
        QApplication.clipboard().setText(text)
        (self.folder / "thetas.txt").write_text(text)
        self.user.will_pick(self.folder / "thetas.txt")

    def check_a_descent(self):
        self.user.state.set_option("view", "check")
        self.user.state.configure(alpha=0.1)
        if (view := self.user.window.parts.details.view) and view.isVisible():
            self.copy_thetas()
            view.paste.click()
            self.dismiss_refusals()

    def take_a_lesson(self):
        lessons = self.user.window.lessons
        if not self.user.window.parts.lesson.active:
            lessons.start(self.random.choice(built_in_lessons()))
        for _ in range(self.random.randrange(4)):
            if self.user.window.parts.lesson.active:
                lessons.stepper.card.onward.clicked.emit()

    def copy_the_picture(self):
        self.user.command("copy_picture")
        if self.user.state.player.race.failure or not self.user.state.player.settled:
            self.dismiss_refusals()

    def classes(self):
        self.command(["add_class", "remove_class"])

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
            self.start_afresh: 1,
            self.save_or_open: 2,
            self.classes: 1,
            self.awkward_table: 1.5,
            self.edit_a_cell: 6,
            self.switch: 3,
            self.rearrange: 3,
            self.configure: 5,
            self.turn_the_slice: 4,
            self.mixed_table: 3,
            self.choose_columns: 1.5,
            self.check_a_descent: 1,
            self.take_a_lesson: 1,
            self.copy_the_picture: 0.3,
        }
        self.random.choices(list(weights), list(weights.values()))[0]()
        if self.random.random() < 0.7:
            self.user.state.clock.tick()
        QApplication.processEvents()


def assert_the_words_are_fresh(user):
    """Telling every panel that everything has changed makes no difference to what it says."""
    state, parts = user.state, user.window.parts

    def words():
        panels = (parts.settings, parts.equation, parts.status)
        kinds = (QLabel, LiveText, QLineEdit)
        return [each.text() for panel in panels for kind in kinds for each in shown(panel, kind)]

    before = words()
    for signal in (state.document_changed, state.frame_changed, state.options_changed):
        signal.emit()
    assert words() == before


def assert_nothing_is_stale(user):
    state = user.state
    user.window.arrangement.restore()  # a hidden canvas draws nothing
    if user.window.arrangement.sides_hidden:
        user.command("canvas_only")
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
    assert_the_words_are_fresh(user)
    plots = shown(user.window, FramePlot)
    assert all(plot.frame is state.frame for plot in plots if plot.frame)
    with_options(decode_project(encode_project(state.project())), [])  # `render` would take it
    state.playback(state.player.play)


def use_at_random(users, seed, folder, actions):
    """The windows take turns. They share their files, their theme and the clipboard."""
    monkeys = [Monkey(user, f"{seed} {k}", folder) for k, user in enumerate(users)]
    for turn in range(actions // 40):
        monkey = monkeys[turn % len(monkeys)]
        monkey.user.focus()
        for _ in range(40):
            monkey.act()
        assert_nothing_is_stale(monkey.user)
    for monkey in monkeys:
        monkey.start_afresh()
        monkey.user.command("quit")
        assert not monkey.user.window.isVisible()


@pytest.mark.parametrize(("seed", "windows"), [(0, 1), (1, 1), (2, 2)])
def test_random_use_raises_nothing_and_leaves_nothing_stale(
    new_user, seed, windows, tmp_path, monkeypatch
):
    monkeypatch.setattr(filing, "ask", lambda *_: Answer.Discard)
    use_at_random([new_user() for _ in range(windows)], seed, tmp_path, 440)
