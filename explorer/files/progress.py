"""How long work reports on itself."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[float], None]
"""Called often with the share that is done, from 0 to 1. It may raise `Cancelled`."""


def unwatched(share: float) -> None:
    """The progress of work that nobody watches."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one stage, which takes the whole from `start` to `end`."""
    return lambda share: progress(start + share * (end - start))


def watched(items: Sequence[T], progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items):
        progress(done / len(items))
        yield item
