"""What an optimiser is: a function of an objective, a starting θ, `visit` and α.

It shows its start and then each new θ, with J and ∇J there, to `visit`, and stops when that
returns True. It returns by itself only when it can make no more progress, and it never changes
an array that it has shown. It returns how many times it evaluated the cost.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from explorer.model.arrays import Floats
from explorer.model.objective import Objective

if TYPE_CHECKING:
    from explorer.model.optimisers.newton import Iterate

Visit = Callable[[Floats, float, Floats], bool]
Minimise = Callable[[Objective, Floats, Visit, float], int]


class Watch(NamedTuple):
    """What a run offers an optimiser besides `visit`. It is free to ignore both.

    pause   to be called during a long step; it may wait, or raise `Cancelled`
    follow  to be shown each of Newton's iterates just before `visit` is
    """

    pause: Callable[[], None] = lambda: None
    follow: Callable[["Iterate"], None] = lambda here: None
