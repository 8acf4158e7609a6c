"""Several runs on the same points, side by side."""

from importlib import import_module

from explorer.document import edits
from explorer.model.numerals import cost_text, short
from explorer.model.recording import Recording
from explorer.training.frame import Frame
from explorer.ui.plots.cost_curve import LOG_STEPS
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.page import Block, Grid, Page, Words
from explorer.ui.views.view import DetailView
from explorer.ui.widgets.controls import button
from explorer.ui.widgets.layout import row

_ALONE = (
    "Race all five optimisers from one start. Or pin this run, then change α, λ, the degree or the "
    "mode: the pinned run is played beside the new one."
)
_COMPARING = (
    "Evals count how often J and ∇J were computed; Newton's method also computes a Hessian "
    "at each step. Time is the processor's."
)


def _totals(run: Recording) -> list[str]:
    if run.outcome is None:
        return [f"{run.steps:,}+", "…", "…", "…"]
    time = f"{1000 * run.seconds:.3g} ms" if run.seconds < 0.9995 else f"{run.seconds:.3g} s"
    return [f"{run.steps:,}", f"{run.evaluations:,}", time, cost_text(run.at(run.steps)[1])]


def race_blocks(frame: Frame) -> list[Block]:
    positions, look = frame.positions, theme.current()
    titles = frame.titles if frame.rivals else [frame.run.optimiser.title]
    colours = [look.series_colour(k) for k in range(len(positions))]
    now = [
        [title, (p.outcome or "").replace("_", " ") or f"step {p.step:,}", cost_text(p.cost)]
        for title, p in zip(titles, positions, strict=True)
    ]
    totals = [
        [short(title, 10), *_totals(p.run)] for title, p in zip(titles, positions, strict=True)
    ]
    return [
        Grid([["At the playhead", "", "J"], *now], colours),
        Words(""),
        Grid([["", "steps", "evals", "time", "final J"], *totals], colours),
    ]


class RaceView(DetailView):
    needs_a_fit = False

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.race = button(
            "Race all five", "Run every optimiser from the same start", self._race, "primary"
        )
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
        self.lay_out(self.control(row(self.race, self.pin, self.unpin)), self.page)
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
            notes.append(Words(self.hint("Pinned. Now change a setting." if pinned else _ALONE)))
        self.page.show_blocks(race_blocks(frame) + notes)

    def refresh(self) -> None:
        """The buttons stay when there is no run to show, so that the race can be cleared."""
        super().refresh()
        if self.isVisible() and self.state.frame is None:
            self.unpin.setEnabled(bool(self.state.document.rivals))
            self.page.show_blocks([Words(self.why_no_fit())])

    def _race(self) -> None:
        self.state.edit("Race the optimisers", edits.race_optimisers)
        self.state.set_option(LOG_STEPS, True)  # or the quick ones are a single dot
        self.state.restart()
        self.state.playback(self.state.player.play)

    def _watch_for_endings(self) -> None:
        """A run can end while the playhead stands still."""
        ended: list[object] = [run.outcome for run in self.state.player.race.runs]
        if ended != self._ended:
            self._ended = ended
            self.refresh()
