"""Logit Explorer: see logistic regression happen.

`fit` trains a model with no window and no import of Qt.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.model.fit import Result, fit

__all__ = ["Result", "fit"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    # Imported on first use: the command must set NumPy's thread count before NumPy loads.
    if name in __all__:
        from explorer.model import fit as module

        globals()[name] = getattr(module, name)
        return globals()[name]
    raise AttributeError(f"module 'explorer' has no attribute {name!r}")
