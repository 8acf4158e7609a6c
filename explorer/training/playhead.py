"""Which step is on show, and how fast that moves."""

import math
from enum import Enum

# The playhead moves evenly in log(step + _EASE): single steps at first, thousands at the end.
_EASE = 5.0


class Pace(Enum):
    """The seconds that a whole run takes, and the fewest steps a second."""

    WATCH = (10.0, 2.5)
    QUICK = (1.5, 15.0)
    NEWEST = (0.0, math.inf)


class Playhead:
    """
    playing  it is moving
    paused   the user stopped it, so an edit does not set it moving again
    """

    def __init__(self) -> None:
        self.position = 0.0
        self.playing = False
        self.paused = False
        self.pace = Pace.WATCH
        self.speed = 1.0

    @property
    def step(self) -> int:
        return int(self.position)

    @property
    def hurrying(self) -> bool:
        """Whether it follows the newest step, however fast those come."""
        return self.playing and self.pace is Pace.NEWEST

    def advance(self, seconds: float, available: int, total: int) -> None:
        """Move on, but not past the steps that are `available`, in a run of `total` steps."""
        duration, least = self.pace.value
        ahead = math.inf
        if duration:
            seconds *= self.speed
            growth = math.log1p(total / _EASE) / duration
            ahead = max(least * seconds, (self.position + _EASE) * math.expm1(growth * seconds))
        self.position = max(self.position, min(self.position + ahead, available))


def timeline_share(step: int, total: int) -> float:
    """Where a step lies on the timeline, from 0 to 1. Playback crosses it at an even speed."""
    return math.log1p(step / _EASE) / math.log1p(total / _EASE) if total > 0 else 0.0


def timeline_step(share: float, total: int) -> int:
    return round(_EASE * math.expm1(share * math.log1p(total / _EASE)))
