"""Keeps a document in training and plays its runs. Nothing here waits for a thread."""

import math
from collections import deque
from collections.abc import Callable
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from explorer.document.document import Document, Moment
from explorer.geometry.slice import Slice
from explorer.model.history import Curve
from explorer.model.hypothesis import Hypothesis
from explorer.model.recording import Recording
from explorer.training.frame import Frame, frame_is_cheap, make_frame
from explorer.training.glide import Glide, eased, poses_at
from explorer.training.pacing import Pacer
from explorer.training.race import Race
from explorer.training.worker import Worker

_EARLIER_SEGMENTS = 8
_CATCHING_UP_SPEED = 4.0


class Playback(Enum):
    PAUSED = "the user stopped it, and an edit leaves it so"
    WAITING = "at a run's end or at chosen weights, until an edit sets it going"
    PLAYING = "at the pace for watching"
    CATCHING_UP = "faster, after an edit"
    FOLLOWING = "at the newest step, however fast those come"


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
    """The only owner of the playhead.

    frame         the whole step that the numbers are of. It stays until a new run has a step
    glide         the picture, which moves on between frames
    earlier       the cost curves of the runs that this one carries on from
    speed         how many times as fast as usual to play
    ease_seconds  how long the picture takes to follow a jump, such as an edit
    """

    def __init__(self, document: Document, wake: Callable[[], None] = lambda: None) -> None:
        self.document = document
        self.frame: Frame | None = None
        self.glide: Glide | None = None
        self.earlier: deque[Curve] = deque(maxlen=_EARLIER_SEGMENTS)
        self.speed, self.ease_seconds = 1.0, 0.35
        self.slice: Slice | None = None  # the one on show, whose changes set the pace
        self.race = Race(wake)
        self.playback, self._position, self._pacer = Playback.WAITING, 0.0, Pacer()
        self._worker: Worker[Frame] = Worker(self._show)
        self._due: _Launch | None = None
        self._moment = Moment()  # where the document's run begins, and is first shown
        self._carried: Hypothesis | None = None  # the last one shown, which an edit goes on from
        self._asked: _Request | None = None
        self._origin: Glide | None = None  # the picture that the present one is easing away from
        self._eased_seconds = 0.0
        self._by_hand = False

    @property
    def playing(self) -> bool:
        return self.playback not in (Playback.PAUSED, Playback.WAITING)

    @property
    def step(self) -> int:
        """The whole step that is nearest to the picture."""
        return round(self._position)

    @property
    def settled(self) -> bool:
        """Whether the frame belongs to the document as it is now."""
        return not self._due and self._frame_is_ours()

    @property
    def busy(self) -> bool:
        """Whether another tick could change anything."""
        wanted = self._request()
        return (
            self._due is not None
            or self.playing
            or self.race.working
            or self._worker.busy
            or (wanted is not None and wanted != self._asked)
            or (self.glide is not None and self.glide.moving)
        )

    def open(self, document: Document, moment: Moment) -> None:
        """Forget everything."""
        self._forget()
        self.playback = Playback.WAITING
        self.load(document, moment)

    def load(
        self,
        document: Document,
        moment: Moment,
        playback: Playback = Playback.PLAYING,
        by_hand: bool = False,
    ) -> None:
        """Train from the moment's start. It waits at its step, unless that is the very start.

        Weights that are being dragged `by_hand` are followed at once.
        """
        if document.dataset.dimensions != self.document.dataset.dimensions:
            self._forget()
        self._worker.cancel()
        self.earlier.clear()
        from_the_start = moment.start is None and not moment.step
        if from_the_start:
            self._carried = None
        self._resume(playback if from_the_start else Playback.WAITING)
        self._replace(document, moment, _Launch.FROM_THE_MOMENT)
        self._by_hand = by_hand

    def carry_on(self, document: Document, playback: Playback, segment: bool = True) -> None:
        """Train on from the boundary on show, and keep the cost curve so far as a `segment`."""
        if segment and self.frame and self.settled:
            self.earlier.append(self.frame.run.history.curve(self.frame.step))
        self._resume(playback)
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
        chosen = self._moment.start is not None or self.playback is Playback.PAUSED
        return Moment(frame.run.start if chosen else None, frame.playhead, frame.hypothesis.theta)

    def frame_fits(self) -> bool:
        """Whether the frame's θ is in the coordinates of the document as it is now."""
        frame, data = self.frame, self.document.dataset
        if frame is None or frame.dataset.points is not data.points:
            return False
        trained = Document(frame.dataset, frame.problem.settings, self.document.rivals)
        return trained.trains_like(self.document)

    def play(self) -> None:
        """Play on, or from the run's start if it is over."""
        if self.settled and self.race.finished and self._position >= self.race.available:
            self.seek(0)
        self.playback, self._pacer = Playback.PLAYING, Pacer()

    def pause(self) -> None:
        self.seek(self.step)

    def wait(self) -> None:
        """Stay at this step until an edit, or `play`."""
        self.pause()
        self.playback = Playback.WAITING

    def seek(self, position: float) -> None:
        """Pause at a step. Only a film has a use for one that is not whole."""
        self.playback = Playback.PAUSED
        position = max(0, min(position, max(self.race.available, self._moment.step)))
        if position != self._position:
            self._position = position
            self._ease()

    def step_by(self, steps: int) -> None:
        self.seek(self.step + steps)

    def skip_to_end(self) -> None:
        self.playback = Playback.FOLLOWING
        self._ease()

    def let_go(self) -> None:
        """A drag is over, so there is time to watch the rest of its run."""
        if self.playback is Playback.FOLLOWING:
            self.playback = Playback.CATCHING_UP

    def tick(self, seconds: float) -> None:
        """Move the playhead on by that much time, and bring frame and glide up to date."""
        race = self.race
        self._worker.collect()
        if race.failure or not (self._due or race.trainers):
            self.frame = self.glide = self._origin = None
            self._stop()
        elif (runs := race.runs) and self._due is not _Launch.FROM_THE_MOMENT:
            self._advance(runs, seconds)
            race.want(math.inf if self.playback is Playback.FOLLOWING else self._position)
            self._make_frame(runs)
        self._make_glide(seconds)
        self._launch_when_ready()

    def close(self) -> None:
        self._worker.close()
        self.race.close()

    def _advance(self, runs: list[Recording], seconds: float) -> None:
        finished, available, here = self.race.finished, self.race.available, self._position
        # A run that is there to be watched sets off once the picture is back at its start.
        returning = self.playback is Playback.PLAYING and self._origin and not here
        if self.playback is Playback.FOLLOWING:
            self._position = max(here, available)
        elif self.playing and self._frame_is_ours() and not returning:
            haste = _CATCHING_UP_SPEED if self.playback is Playback.CATCHING_UP else 1.0
            self._position = self._pacer.advance(
                runs, here, seconds * self.speed, available, haste, self.slice
            )
            if not finished:
                self._position = min(self._position, self._pacer.reach(here, seconds, available))
        if finished and self._position >= available:
            self._position = available
            self._stop()

    def _resume(self, playback: Playback) -> None:
        if self.playback is not Playback.PAUSED:
            self.playback = playback

    def _stop(self) -> None:
        """There is no more of this run to play, but one that is due should play in its turn."""
        if not self._due:
            self._resume(Playback.WAITING)

    def _forget(self) -> None:
        self._worker.cancel()
        self.frame = self.glide = self._origin = self._carried = None
        self.earlier.clear()

    def _replace(self, document: Document, moment: Moment, launch: _Launch) -> None:
        self.document, self._moment, self._due, self._by_hand = document, moment, launch, False
        if launch is _Launch.FROM_THE_MOMENT:
            self._position = moment.step
        if not document.trainable:
            self._forget()
            self._due = _Launch.FROM_THE_MOMENT
        self._launch_when_ready()

    def _launch_when_ready(self) -> None:
        """Replace the run, but let it finish building first, and in a drag let it show a step.

        So rapid edits neither pile up threads nor leave the boundary standing still.
        """
        race = self.race
        if not self._due or race.building:
            return
        if self._due is _Launch.CARRYING_ON:
            shown = self.frame if self._frame_is_ours() else None
            following = self.playback is Playback.FOLLOWING
            if following and race.runs and not (shown and (shown.step or race.finished)):
                return
            self._moment, self._position = Moment(self._carried), 0
        self._worker.cancel()
        self._due = self._asked = None
        self._pacer = Pacer()
        race.launch(self.document, self._moment.start)

    def _request(self) -> _Request | None:
        """None while there can be no frame."""
        race, step, moment = self.race, self.step, self._moment
        if race.document is None or not race.runs:
            return None
        if moment.theta is not None and step == moment.step > race.available:
            return _Request(race.document, step, standing_in=True, ended=())
        if step > race.available:
            return None
        if self.playing or step != self._position:
            step = race.kept_step(step)
        ended = tuple(run.outcome is not None and step >= run.steps for run in race.runs)
        return _Request(race.document, step, standing_in=False, ended=ended)

    def _make_frame(self, runs: list[Recording]) -> None:
        request = self._request()
        if request is None or request == self._asked:
            return
        self._asked = request
        theta = self._moment.theta if request.standing_in else None
        make = partial(make_frame, request.document, runs, request.step, theta)
        if frame_is_cheap(runs, request.step) and not self._worker.busy:
            self._show(make())
        else:
            self._worker.request(lambda: [make()])

    def _show(self, frame: Frame) -> None:
        if not self._frame_is_ours():
            self._ease()
            if not frame.run.continued:
                self.earlier.clear()
                if self.playback is Playback.CATCHING_UP and not self.document.rivals:
                    self.playback = Playback.PLAYING
        self.frame = frame

    def _ease(self) -> None:
        """The picture is about to jump, so let it glide from where it is."""
        self._origin, self._eased_seconds = None if self._by_hand else self.glide, 0.0

    def _make_glide(self, seconds: float) -> None:
        frame, before = self.frame, self.glide
        if frame is None or not self._frame_is_ours() or self._due is _Launch.FROM_THE_MOMENT:
            return
        position = self._position if self._position <= self.race.available else frame.playhead
        glide = Glide(frame, poses_at(frame, position), self.playing)
        self._carried, self._by_hand = glide.hypothesis, False
        self._eased_seconds += seconds
        if self._origin and self._eased_seconds < self.ease_seconds:
            glide = eased(self._origin, glide, self._eased_seconds / self.ease_seconds)
        else:
            self._origin = None
        if before is None or not glide.is_like(before):
            self.glide = glide

    def _frame_is_ours(self) -> bool:
        return self.frame is not None and self.frame.run is self.race.main_run
