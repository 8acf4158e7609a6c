"""Qt prints an exception in painting or in a slot, and goes on. A file must not come of that."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def faults_raised() -> Iterator[None]:
    """The block ends by raising the first exception that Qt or pyqtgraph swallowed within it."""
    faults: list[BaseException] = []
    usual, sys.excepthook = sys.excepthook, lambda _, error, __: faults.append(error)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "Ignored exception")  # pyqtgraph's words
            yield
    finally:
        sys.excepthook = usual
    if faults:
        raise faults[0]
