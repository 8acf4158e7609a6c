"""Several runs on the same points, side by side."""

from dataclasses import replace
from functools import partial
from importlib import import_module

from PySide6.QtCore import QPoint
from PySide6.QtGui import QResizeEvent

from explorer.document import edits
from explorer.document.document import Document
from explorer.model.numerals import cost_text, short
from explorer.model.optimisers import OPTIMISERS
from explorer.model.recording import Recording
from explorer.training.frame import Frame, Position
from explorer.ui.plots.cost_curve import LOG_STEPS
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.page import Block, Grid, Page, Words
from explorer.ui.views.view import DetailView
from explorer.ui.widgets.controls import button, check_box, pop_up
from explorer.ui.widgets.layout import column, row

RUNNERS = "race.runners"
_ALONE = (
    "Race {} from one start. Or pin this run, then change α, λ, the degree or the mode: the pinned "
    "run is played beside the new one."
)
_COMPARING = (
    "Evals count how often J and ∇J of all the points were computed; Newton's method also "
    "computes a Hessian at each step. Time is the processor's."
)


def _totals(run: Recording) -> list[str]:
    if run.outcome is None:
        return [f"{run.steps:,}+", "…", "…", "…"]
    time = f"{1000 * run.seconds:.3g} ms" if run.seconds < 0.9995 else f"{run.seconds:.3g} s"
    return [f"{run.steps:,}", f"{run.evaluations:,}", time, cost_text(run.at(run.steps)[1])]


def _held_out(position: Position) -> str:
    test, history = position.problem.test, position.run.history
    if test is None:
        return ""
    if history.steps[index := history.index(position.step)] == position.step:
        return cost_text(history.curve().held_out[index])
    return cost_text(test(position.hypothesis.theta)[0])


def runners(state: State) -> list[str]:
    """The chosen optimisers that can train this model. The document's own always runs.

    Until there is a choice, those that can take batches race descent, and the others each other.
    """
    settings = state.document.settings
    usual = [
        name
        for name, each in OPTIMISERS.items()
        if (each.uses_alpha if settings.optimiser.takes_batches else not each.takes_batches)
    ]
    chosen = {settings.optimizer, *str(state.option(RUNNERS, ",".join(usual))).split(",")}
    return [name for name in _able(state) if name in chosen]


def _able(state: State) -> list[str]:
    lasso = state.document.settings.l1
    return [name for name, each in OPTIMISERS.items() if each.proximal_step or not lasso]


def race_blocks(frame: Frame, room: int) -> list[Block]:
    positions, look = frame.positions, theme.current()
    titles = frame.titles if frame.rivals else [frame.run.optimiser.title]
    colours = [look.series_colour(k) for k in range(len(positions))]
    now = [
        [title, (p.outcome or "").replace("_", " ") or f"step {p.step:,}", cost_text(p.cost)]
        for title, p in zip(titles, positions, strict=True)
    ]
    for longest in (60, 30, 22, 16, 10):  # names give way only where the figures need the room
        rows = [
            [short(t, longest), *_totals(p.run)] for t, p in zip(titles, positions, strict=True)
        ]
        totals = Grid([["", "steps", "evals", "time", "final J"], *rows], colours)
        if totals.size(room)[0] <= room:
            break
    head = ["At the playhead", "", "J"]
    if any(p.problem.test for p in positions):
        head = ["At the playhead", "J", "held out"]
        now = [[title, j, _held_out(p)] for (title, _, j), p in zip(now, positions, strict=True)]
    return [Grid([head, *now], colours), Words(""), totals]


class RaceView(DetailView):
    needs_a_fit = False

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.race = button(
            "Race", "Run the chosen optimisers from the same start", self._race, "primary"
        )
        self.who = button("Who runs…", "Choose the optimisers for the race", self._choose)
        self.pin = button(
            "Pin this run",
            "Keep these settings to compare with the next",
            lambda: state.edit("Pin the run", edits.pin_run),
        )
        self.unpin = button(
            "Clear",
            "Remove every pinned run",
            lambda: state.edit("Clear the race", edits.clear_rivals),
        )
        self.page = Page("The race")
        self.lay_out(
            self.control(row(self.race, self.who, self.pin, self.unpin, spacing=4)), self.page
        )
        # SciPy takes a quarter of a second to load, which would hold up the start of a race.
        self._loading: Deferred[object] = Deferred(self, state, lambda: None)
        self._loading.get("SciPy", lambda: [import_module("scipy.optimize")])
        self._ended: list[object] = []
        state.clock.beat.connect(self._watch_for_endings)

    def show_frame(self, frame: Frame) -> None:
        pinned, failures = bool(self.state.document.rivals), self.state.player.race.rival_failures
        self.unpin.setEnabled(pinned)
        notes = [Words(f"A pinned run is left out. {failure}") for failure in set(failures)]
        if frame.rivals:
            notes.append(Words(_COMPARING + self.hint(" Any change restarts every run.")))
        elif not failures:
            alone = _ALONE.format(", ".join(OPTIMISERS[name].title for name in runners(self.state)))
            notes.append(Words(self.hint("Pinned. Now change a setting." if pinned else alone)))
        self.page.show_blocks(race_blocks(frame, self.page.room()) + notes)

    def refresh(self) -> None:
        """The buttons stay when there is no run to show, so that the race can be cleared."""
        super().refresh()
        if self.isVisible() and self.state.frame is None:
            self.unpin.setEnabled(bool(self.state.document.rivals))
            self.page.show_blocks([Words(self.why_no_fit())])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _choose(self) -> None:
        boxes = []
        for name in _able(self.state):
            title = OPTIMISERS[name].title
            boxes.append(box := check_box(title, f"Race {title}", partial(self._enter, name)))
            box.setChecked(name in runners(self.state))
            box.setEnabled(name != self.state.document.settings.optimizer)
        pop_up(column(*boxes, margins=(12,) * 4), self.who, QPoint(0, self.who.height()))

    def _enter(self, name: str, runs: bool) -> None:
        others = [each for each in runners(self.state) if each != name]
        self.state.set_option(RUNNERS, ",".join(others + [name] * runs))

    def _race(self) -> None:
        chosen = runners(self.state)

        def line_up(document: Document) -> Document:
            rivals = edits.race_optimisers(document).rivals
            return replace(document, rivals=tuple(r for r in rivals if r.optimizer in chosen))

        self.state.edit("Race the optimisers", line_up)
        self.state.set_option(LOG_STEPS, True)  # or the quick ones are a single dot
        self.state.restart()
        self.state.playback(self.state.player.play)

    def _watch_for_endings(self) -> None:
        """A run can end while the playhead stands still."""
        ended: list[object] = [run.outcome for run in self.state.player.race.runs]
        if ended != self._ended:
            self._ended = ended
            self.refresh()
