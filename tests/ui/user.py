"""Works the real window with mouse and key events, and waits on conditions."""

import numpy as np
from PySide6.QtCore import QDeadlineTimer, QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QMessageBox

from explorer.document.document import Document, Project
from explorer.document.examples import Recipe, generate
from explorer.ui.filing.filing import Origin
from explorer.ui.window.commands import make_window

LEFT, RIGHT, MIDDLE = (Qt.LeftButton, Qt.RightButton, Qt.MiddleButton)
PATIENCE_MS = 30_000


class User:
    def __init__(self, qtbot, monkeypatch):
        self.qtbot, self._monkeypatch = qtbot, monkeypatch
        self.window = make_window()
        self.state, self.canvas = self.window.state, self.window.canvas
        self.unexpected = []
        self._expected = []
        # Dialogs run their own event loops, so a timer deals with them.
        self._watcher = QTimer(interval=10)
        self._watcher.timeout.connect(self._deal_with_dialog)
        self._watcher.start()
        self.window.show()
        QTest.qWaitForWindowExposed(self.window)
        self.focus()

    def leave(self):
        self._watcher.stop()
        self.state.close()
        self.window.recovery.close()
        self.window.hide()
        self.window.deleteLater()
        assert not self.unexpected
        assert not self._expected, "an expected dialog never came"

    @property
    def data(self):
        return self.state.document.dataset

    @property
    def settings(self):
        return self.state.document.settings

    @property
    def frame(self):
        return self.state.frame

    @property
    def status(self):
        return self.window.parts.status.line.text()

    def wait(self, condition):
        deadline = QDeadlineTimer(PATIENCE_MS)
        while not condition():
            assert not deadline.hasExpired(), "the window never got there"
            self.turn()

    def turn(self):
        """One short turn of the event loop. Unlike `QTest.qWait`, it lets other threads run."""
        loop = QEventLoop()
        QTimer.singleShot(2, loop.quit)
        loop.exec()

    def rest(self):
        """Until nothing moves and nothing is being worked out."""
        self.turn()
        self.wait(lambda: not self.state.clock.running)

    def finish(self):
        """Skip to the end of the run."""
        self.wait(lambda: self.state.player.settled)
        self.state.playback(self.state.player.skip_to_end)
        self.rest()
        return self.frame

    def focus(self):
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)

    def load(self, what, **recipe):
        """An example by its name, a data set or a document, with no questions asked."""
        if isinstance(what, str):
            what = generate(what, Recipe(**recipe))
        document = what if isinstance(what, Document) else Document.of(what)
        self.window.filing.adopt(Project(document), Origin())

    def view(self, name):
        self.state.set_option("view", name)
        self.rest()
        return self.window.parts.details.view

    def at(self, place, plot=None):
        return (plot or self.canvas).position_of(place).toPoint()

    def click(self, place, button=LEFT, keys=Qt.NoModifier, plot=None):
        QTest.mouseClick((plot or self.canvas).viewport(), button, keys, self.at(place, plot))

    def hover(self, place, plot=None):
        viewport = (plot or self.canvas).viewport()
        position = viewport.mapTo(self.window, self.at(place, plot))
        QTest.mouseMove(self.window.windowHandle(), position)

    def drag(self, *places, button=LEFT, release=True):
        self.drag_on(self.canvas.viewport(), [self.at(p) for p in places], button, release)

    def drag_on(self, widget, positions, button=LEFT, release=True):
        QTest.mousePress(widget, button, Qt.NoModifier, positions[0])
        for position in positions[1:]:
            QTest.mouseMove(widget, position)
        if release:
            QTest.mouseRelease(widget, button, Qt.NoModifier, positions[-1])

    def scroll(self, place, notches):
        at = QPointF(self.at(place))
        turn = QPoint(0, 120 * notches)
        event = QWheelEvent(
            at, at, QPoint(), turn, Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
        )
        QApplication.sendEvent(self.canvas.viewport(), event)

    def press(self, target, within=None):
        """A button, or the visible one with that text or accessible name."""
        if isinstance(target, str):
            target = next(
                button
                for button in (within or self.window).findChildren(QAbstractButton)
                if button.isVisible()
                and target in (button.text().replace("&", ""), button.accessibleName())
            )
        QTest.mouseClick(target, LEFT, pos=QPoint(9, target.height() // 2))

    def keys(self, *sequences):
        for sequence in sequences:
            if not QApplication.activeWindow():
                self.focus()
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(sequence))

    def type(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key_Delete)
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key_Return)
        self.canvas.setFocus()

    def choose(self, choice, text):
        choice.setCurrentIndex(choice.findText(text))
        assert choice.currentText() == text
        choice.activated.emit(choice.currentIndex())

    def command(self, name):
        action = self.window.menus.actions[name]
        assert action.isEnabled()
        action.trigger()

    def will_pick(self, path):
        """The answer that the system's file dialogs give from now on."""
        for name in ("getOpenFileName", "getSaveFileName"):
            self._monkeypatch.setattr(QFileDialog, name, lambda *_: (str(path), ""))

    def will_answer(self, answer):
        """For the next dialog: a button's text, or a function of it. Returns what it said."""
        said = []
        self._expected.append((answer, said))
        return said

    def answered(self):
        self.wait(lambda: not self._expected and QApplication.activeModalWidget() is None)

    def picture(self, plot=None):
        """What is drawn, as (height, width, RGB)."""
        return pixels_of((plot or self.canvas).grab().toImage())

    def colour_at(self, place):
        position = self.at(place)
        return self.picture()[position.y(), position.x()].astype(int)

    def _deal_with_dialog(self):
        dialog = QApplication.activeModalWidget()
        if not isinstance(dialog, QDialog) or dialog.parent() is not self.window:
            return
        if dialog.inherits("QProgressDialog") or dialog.property("seen"):
            return
        dialog.setProperty("seen", True)
        text = dialog.text() if isinstance(dialog, QMessageBox) else dialog.windowTitle()
        if not self._expected:
            self.unexpected.append(text)
            dialog.reject()
            return
        answer, said = self._expected.pop(0)
        said.append(text)

        def reply():
            try:
                answer(dialog) if callable(answer) else self.press(answer, dialog)
            except BaseException:
                dialog.reject()
                raise

        QTimer.singleShot(0, reply)


def pixels_of(image):
    image = image.convertToFormat(image.Format.Format_RGBX8888)
    flat = np.frombuffer(image.constBits(), np.uint8)
    return flat.reshape(image.height(), image.width(), 4)[..., :3].copy()
