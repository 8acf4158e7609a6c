"""The user's own descent beside the right one: the first step that differs, and the slip."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QApplication, QFileDialog

from explorer.document.document import Document
from explorer.files.thetas import read_thetas, tidied
from explorer.model.checking.finding import Finding
from explorer.model.checking.playing import Checked
from explorer.model.checking.reading import read_trace
from explorer.model.checking.textbook import is_checking, plain
from explorer.training.frame import Frame
from explorer.ui.dialogs.messages import refusals_shown
from explorer.ui.dialogs.task import run_task
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.page import Block, Grid, Page, Words
from explorer.ui.views.view import DetailView
from explorer.ui.widgets.controls import button, label
from explorer.ui.widgets.fields import NumberField
from explorer.ui.widgets.layout import STRETCH, row

_INVITATION = (
    "Have your own code print θ after each step, with the intercept first. Copy all that it "
    "prints, or save it in a file. Rows, columns, lists and log lines are all read."
)
_SAME_MODEL = (
    "The points here must be those that your code trains on, after any scaling. Set the same "
    "degree and λ, too."
)
_NEEDS_ALPHA = "Now type the learning rate α that your code uses."
_NOT_PLAIN = (
    "Your θs are checked against plain gradient descent on all the points, with no scaling."
)


def finding_blocks(found: Finding) -> list[Block]:
    look = theme.current()
    where, _, what = found.headline.partition(": ")
    blocks: list[Block] = [
        Words(f"{where} went wrong" if found.cause else where, True, found.cause and look.alert),
        Words(f"{what[:1].upper()}{what[1:]}. " * bool(what) + found.explanation, colour=look.ink),
    ]
    for title, formulas, rows in found.workings:
        blocks += [Words(title, heading=True), *map(Words, formulas), Grid(rows)]
    return blocks


class CheckView(DetailView):
    needs_a_fit = False

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.alpha = NumberField("Your α", "The learning rate in your code", self._set_alpha)
        self.alpha.setPlaceholderText("yours")
        self.alpha.refused.connect(state.noticed)
        self.paste = button("Paste θs", "Check the text that you copied", self._paste, "primary")
        self.open = button("Open…", "Check a text, CSV or .npy file", self._open)
        self.go = button("Go to that step", "Pause at the first wrong step", self._go)
        self.resume = button("Check again", "Use plain descent again", self._resume)
        self.clear = button("Clear", "Forget your θs, and train as usual", self._clear)
        self.page = Page("What was found")
        self._going = False
        self._actions = row(self.go, self.resume, STRETCH, self.clear)
        controls = row(self.paste, self.open, STRETCH, label("Your α"), self.alpha)
        self.lay_out(self.control(controls), self.page, self.control(self._actions))
        state.clock.beat.connect(self._watch)

    @property
    def finding(self) -> Finding | None:
        frame = self.state.frame
        return frame.run.finding if frame and isinstance(frame.run, Checked) else None

    def show_frame(self, frame: Frame) -> None:
        """There is something to say with no frame too, so `refresh` does it all."""

    def refresh(self) -> None:
        super().refresh()
        if not self.isVisible():
            return
        settings, found = self.state.document.settings, self.finding
        self.alpha.show_value(settings.alpha)
        self._actions.setVisible(bool(settings.descent))
        self.go.setVisible(bool(found and found.cause))
        self.resume.setVisible(settings != plain(settings))
        if (blocks := self._blocks()) != self.page.blocks:
            self.page.show_blocks(blocks)

    def _blocks(self) -> list[Block]:
        settings, ink = self.state.document.settings, theme.current().ink
        if not settings.descent:
            heading = Words("Why does my code not work?", heading=True)
            return [heading, Words(_INVITATION, colour=ink), Words(_SAME_MODEL)]
        if not is_checking(settings):
            return [Words(_NOT_PLAIN if settings.alpha else _NEEDS_ALPHA, colour=ink)]
        return finding_blocks(self.finding) if self.finding else [Words(self.why_no_fit())]

    def _watch(self) -> None:
        """A failure brings no frame, and the first wrong step is known only once there is one."""
        player = self.state.player
        if self.state.frame is None:
            self.refresh()
        elif self._going and player.settled and player.race.finished:
            self._going = False
            self._go()

    def _go(self) -> None:
        if (found := self.finding) and found.step:
            self.state.playback(self.state.player.seek, found.step)

    def _paste(self) -> None:
        with refusals_shown(self.window()):
            text = QApplication.clipboard().text()
            self._take(run_task(self.window(), "Reading your θs…", lambda _: tidied(text), False))

    def _open(self) -> None:
        kinds = "θ at each step (*.txt *.csv *.log *.npy);;All files (*)"
        if name := QFileDialog.getOpenFileName(self.window(), "Open your θs", "", kinds)[0]:
            with refusals_shown(self.window()):
                self._take(run_task(self.window(), "Opening…", lambda _: read_thetas(Path(name))))

    def _take(self, text: str) -> None:
        """Text that cannot be read is refused here, and replaces nothing."""
        document = self.state.document
        data, settings = document.dataset, document.settings
        if document.trainable:
            rows = 1 if settings.classifier.two_sided else len(data.present)
            size = rows * len(settings.terms(data.coding))
            run_task(self.window(), "Reading your θs…", lambda _: read_trace(text, size), False)
        self._check("Check my descent", text)

    def _check(self, title: str, text: str) -> None:
        def edit(document: Document) -> Document:
            settings = plain(replace(document.settings, descent=text))
            return replace(document, settings=settings, rivals=())

        self._going = True
        self.state.edit(title, edit)

    def _resume(self) -> None:
        self._check("Check again", self.state.document.settings.descent)

    def _set_alpha(self, alpha: float | None) -> None:
        self._going = True
        self.state.configure(alpha=alpha)

    def _clear(self) -> None:
        """Their α and their unscaled points would spoil the usual training."""
        self.state.configure("Clear my θs", descent="", alpha=None, scaling=True)
        self.state.playback(self.state.player.play)
