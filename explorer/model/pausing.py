"""How long work lets its caller hold it up or cancel it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Pause = Callable[[], None]
"""A function of the caller's, which may wait or raise `Cancelled`."""


def never() -> None:
    """The pause of a caller that wants none."""


_CURRENT: ContextVar[Pause] = ContextVar("pause", default=never)


@contextmanager
def pausing(callback: Pause) -> Iterator[None]:
    """Within this block, and on this thread, `pause` calls the callback."""
    token = _CURRENT.set(callback)
    try:
        yield
    finally:
        _CURRENT.reset(token)


def pause() -> None:
    """For a long loop to call on each round."""
    _CURRENT.get()()
