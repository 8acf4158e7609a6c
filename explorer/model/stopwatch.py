"""The processor time that one thread spends on some work."""

import sys
import time

from explorer.model.pausing import Pause

# Windows counts a thread's time in ticks, and a whole run is often shorter than one.
TICK = 1 / 64 if sys.platform == "win32" else 0.0


class Stopwatch:
    """Within a tick of the thread's own clock, the wall clock decides, less the pauses."""

    def __init__(self) -> None:
        self._wall, self._processor = time.perf_counter(), time.thread_time()

    def stopped_during(self, pause: Pause) -> Pause:
        def uncounted() -> None:
            began = time.perf_counter()
            pause()
            self._wall += time.perf_counter() - began

        return uncounted

    def seconds(self) -> float:
        return min(time.perf_counter() - self._wall, time.thread_time() - self._processor + TICK)
