"""With more busy threads than cores, the one that draws should not wait its turn."""

import os
import sys
import threading
from contextlib import suppress


def yield_to_the_window() -> None:
    """Lower the calling thread's priority. Only Linux gives each thread its own."""
    if sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 6)
