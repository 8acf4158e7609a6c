"""Keeps a document in training and turns its runs into frames. Nothing here waits for a thread."""

import math
from collections import deque
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from explorer.document.document import Document, Moment
from explorer.model.history import Curve
from explorer.model.hypothesis import Hypothesis
from explorer.model.run import Run
from explorer.training.frame import Frame, frame_is_cheap, make_frame
from explorer.training.lane import Lane
from explorer.training.playhead import Pace, Playhead
from explorer.training.race import Race

_EARLIER_SEGMENTS = 8


class _Launch(Enum):
    """How the document's run will begin, while the race is still an older document's."""

    FROM_THE_MOMENT = auto()
    CARRYING_ON = auto()


class _Request(NamedTuple):
    """What a frame depends on. A saved θ is `standing_in` until the run has caught up with it."""

    document: Document
    step: int
    standing_in: bool
    ended: tuple[bool, ...]


class Player:
    """
    frame    what to show. After an edit it stays until the new run has a step
    earlier  the cost curves of the runs that this one carries on from
    """

    def __init__(self, document: Document, wake: Callable[[], None] = lambda: None) -> None:
        self.document = document
        self.playhead = Playhead()
        self.frame: Frame | None = None
        self.earlier: deque[Curve] = deque(maxlen=_EARLIER_SEGMENTS)
        self.race = Race(wake)
        self._lane: Lane[Frame] = Lane(self._show)
        self._due: _Launch | None = None
        self._moment = Moment()  # where the document's run begins, and is first shown
        self._carried: Hypothesis | None = None  # the last one shown, which an edit goes on from
        self._asked: _Request | None = None

    def load(self, document: Document, moment: Moment, *, keep_frame: bool = True) -> None:
        """Train from the moment's start. It is held at its step, unless that is the very start."""
        if not keep_frame or document.dataset.dimensions != self.document.dataset.dimensions:
            self.frame = None
        self._lane.cancel()
        self.earlier.clear()
        if self.frame is None or (moment.start is None and not moment.step):
            self._carried = None
        self.playhead.position, self.playhead.pace = moment.step, Pace.WATCH
        self.playhead.playing = not (self.playhead.paused or moment.step) and moment.start is None
        self._replace(document, moment, _Launch.FROM_THE_MOMENT)

    def carry_on(self, document: Document, *, live: bool = False, segment: bool = True) -> None:
        """Train on from the boundary on show. During a `live` drag, show the newest step."""
        if segment and self.frame and self.settled:
            self.earlier.append(self.frame.run.history.curve(self.frame.step))
        self.playhead.playing = not self.playhead.paused
        self.playhead.pace = Pace.NEWEST if live else Pace.QUICK
        # A load that has not been launched is no run to carry on from, so it stays due.
        self._replace(document, Moment(self._carried), self._due or _Launch.CARRYING_ON)

    def restyle(self, document: Document) -> None:
        """Take a document that `trains_like` the present one."""
        self.document = document
        if not self._due:
            self.race.document = document

    def moment(self) -> Moment:
        frame = self.frame
        if frame is None or not self.settled:
            return self._moment
        start = frame.run.start if frame.run.start.any() or self.playhead.paused else None
        return Moment(start, frame.playhead, frame.hypothesis.theta)

    @property
    def settled(self) -> bool:
        """Whether the frame belongs to the document as it is now."""
        return not self._due and self._frame_is_ours()

    def frame_fits(self) -> bool:
        """Whether the frame's θ is in the coordinates of the document as it is now."""
        frame, data = self.frame, self.document.dataset
        if frame is None or frame.dataset.points is not data.points:
            return False
        trained = Document(frame.dataset, frame.problem.settings, self.document.rivals)
        return trained.trains_like(self.document)

    @property
    def busy(self) -> bool:
        """Whether another tick could change anything."""
        wanted = self._request()
        return (
            self._due is not None
            or self.playhead.playing
            or self.race.working
            or self._lane.busy
            or (wanted is not None and wanted != self._asked)
        )

    def play(self) -> None:
        """Play on, or from the run's start if it is over."""
        playhead = self.playhead
        if self.race.finished and playhead.step >= self.race.available:
            playhead.position = 0
        playhead.paused, playhead.playing, playhead.pace = False, True, Pace.WATCH

    def pause(self) -> None:
        self.seek(self.frame.playhead if self.frame and self.settled else self.playhead.step)

    def seek(self, step: int) -> None:
        self.playhead.paused, self.playhead.playing = True, False
        self.playhead.position = max(0, min(step, max(self.race.available, self._moment.step)))

    def step_by(self, steps: int) -> None:
        if self.playhead.playing:
            self.pause()
        self.seek(self.playhead.step + steps)

    def skip_to_end(self) -> None:
        self.playhead.paused, self.playhead.playing, self.playhead.pace = False, True, Pace.NEWEST

    def tick(self, seconds: float) -> None:
        """Move the playhead on by that much time, and bring the frame up to date."""
        playhead, race = self.playhead, self.race
        self._lane.collect()
        if race.failure or not (self._due or race.trainers):
            self.frame = None
            self._stop()
        elif race.runs and self._due is not _Launch.FROM_THE_MOMENT:
            finished, available = race.finished, race.available
            if playhead.playing:
                playhead.advance(seconds, available, race.expected)
            if finished and playhead.step >= available:
                playhead.position = available
                self._stop()
            race.want(math.inf if playhead.hurrying else playhead.step)
            self._make_frame(race.runs)
        self._launch_when_ready()

    def close(self) -> None:
        self._lane.close()
        self.race.close()

    def _stop(self) -> None:
        """There is no more of this run to play, but one that is due should play in its turn."""
        if not self._due:
            self.playhead.playing = False

    def _replace(self, document: Document, moment: Moment, launch: _Launch) -> None:
        self.document, self._moment, self._due = document, moment, launch
        if launch is _Launch.FROM_THE_MOMENT:
            self.playhead.position = moment.step
        if not document.trainable:
            self._lane.cancel()
            self.frame, self._carried, self._due = None, None, _Launch.FROM_THE_MOMENT
            self.earlier.clear()
        self._launch_when_ready()

    def _launch_when_ready(self) -> None:
        """Replace the run, but let it finish building first, and in a drag let it show a step.

        So rapid edits neither pile up threads nor leave the boundary standing still.
        """
        race, playhead = self.race, self.playhead
        if not self._due or race.building:
            return
        if self._due is _Launch.CARRYING_ON:
            shown = self.frame if self._frame_is_ours() else None
            if playhead.hurrying and race.runs and not (shown and (shown.step or race.finished)):
                return
            self._moment, playhead.position = Moment(self._carried), 0
        self._lane.cancel()
        self._due = self._asked = None
        race.launch(self.document, self._moment.start)

    def _request(self) -> _Request | None:
        """None while there can be no frame."""
        race, playhead, moment = self.race, self.playhead, self._moment
        if race.document is None or not race.runs:
            return None
        if moment.theta is not None and playhead.step == moment.step > race.available:
            return _Request(race.document, moment.step, standing_in=True, ended=())
        if playhead.step > race.available:
            return None
        step = playhead.step
        if playhead.playing:
            step = race.kept_step(step)
        ended = tuple(run.outcome is not None and step >= run.steps for run in race.runs)
        return _Request(race.document, step, standing_in=False, ended=ended)

    def _make_frame(self, runs: list[Run]) -> None:
        request = self._request()
        if request is None or request == self._asked:
            return
        self._asked = request
        theta = self._moment.theta if request.standing_in else None
        make = partial(make_frame, request.document, runs, request.step, theta)
        if frame_is_cheap(runs, request.step) and not self._lane.busy:
            self._show(make())
        else:
            self._lane.request(lambda: [make()])

    def _show(self, frame: Frame) -> None:
        if not (frame.run.continued or self._frame_is_ours()):
            self.earlier.clear()
            if self.playhead.pace is Pace.QUICK and not self.document.rivals:
                self.playhead.pace = Pace.WATCH
        self.frame = frame
        self._carried = frame.hypothesis

    def _frame_is_ours(self) -> bool:
        return self.frame is not None and self.frame.run is self.race.main_run
