"""What an optimiser is: a function of an objective, a starting θ, `visit` and α.

It shows its start and then each new θ, with J and ∇J there, to `visit`, and stops when that
returns True. It returns by itself only when it can make no more progress, and it never changes
an array that it has shown. It returns how many times it evaluated the cost.
"""

from collections.abc import Callable

from explorer.model.arrays import Floats
from explorer.model.objective import Objective

Visit = Callable[[Floats, float, Floats], bool]
Minimise = Callable[[Objective, Floats, Visit, float], int]
