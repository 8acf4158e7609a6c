"""A date is its days since 1970-01-01, with a fraction for the time of day."""

from datetime import UTC, datetime, time, timedelta
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.model.arrays import Floats

_EPOCH = datetime(1970, 1, 1)
CALENDAR = (datetime.min - _EPOCH).days, (datetime.max - _EPOCH).days
"""The first and the last day that a date can be."""


def moments(days: Floats) -> NDArray[np.datetime64]:
    """To the millisecond, in the coarsest unit that holds them all."""
    exact = np.round(days * 86_400_000).astype("datetime64[ms]")
    known = exact[~np.isnat(exact)]
    unit = next(u for u in ("D", "s", "ms") if (known.astype(f"datetime64[{u}]") == known).all())
    return exact.astype(f"datetime64[{unit}]")


def moment_texts(values: NDArray[np.datetime64]) -> list[str]:
    """2024-05-21, or 2024-05-21 14:30:00. NaT is empty."""
    texts = np.datetime_as_string(values).tolist()
    return ["" if text == "NaT" else text.replace("T", " ") for text in texts]


def date_texts(days: Floats) -> list[str]:
    """With the time of day if any of them has one."""
    return moment_texts(moments(days))


def days_of(value: Any) -> float:
    """Of a date, or of its text. A time with a zone counts as its time in UTC."""
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]").item()
    moment = datetime.fromisoformat(value.strip()) if isinstance(value, str) else value
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    if moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return float((moment - _EPOCH) / timedelta(days=1))
