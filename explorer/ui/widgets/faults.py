"""Exceptions in code that Qt calls, which cannot travel back through Qt to any caller."""

import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec

P = ParamSpec("P")
_IGNORED = "Ignored exception"  # how the warning begins that pyqtgraph makes of one


def reporting_faults(paint: Callable[P, None]) -> Callable[P, None]:
    """For each method that Qt calls to paint. If one raises, PySide crashes the process."""

    @wraps(paint)
    def guarded(*arguments: P.args, **named: P.kwargs) -> None:
        try:
            paint(*arguments, **named)
        except Exception as error:
            traceback.clear_frames(error.__traceback__)  # they may hold a painter, which must end
            sys.excepthook(type(error), error, error.__traceback__)

    return guarded


@contextmanager
def faults_raised() -> Iterator[None]:
    """The block ends by raising the first exception that was only reported within it."""
    faults: list[BaseException] = []
    usual, sys.excepthook = sys.excepthook, lambda _, error, __: faults.append(error)
    show_warning = warnings.showwarning

    def hear(message: Warning | str, *rest: Any) -> None:
        if str(message).startswith(_IGNORED):
            faults.append(sys.exception() or RuntimeError(message))
        else:
            show_warning(message, *rest)

    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("always", _IGNORED)
            warnings.showwarning = hear  # type: ignore[assignment]
            yield
    finally:
        sys.excepthook = usual
    if faults:
        raise faults[0]
