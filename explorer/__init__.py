"""Logit Explorer: see logistic regression happen.

`fit` trains a model and `load` opens a project, with no window and no import of Qt.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.files.loading import load
    from explorer.model.fit import Result, fit
    from explorer.notebook.checking import check
    from explorer.notebook.viewer import show

__all__ = ["Result", "check", "fit", "load", "show"]
__version__ = "0.1.0"

_HOMES = {
    "Result": "explorer.model.fit",
    "fit": "explorer.model.fit",
    "load": "explorer.files.loading",
    "check": "explorer.notebook.checking",
    "show": "explorer.notebook.viewer",
}


def __getattr__(name: str) -> Any:
    # Imported on first use: the command must set NumPy's thread count before NumPy loads.
    if name in _HOMES:
        globals()[name] = getattr(import_module(_HOMES[name]), name)
        return globals()[name]
    raise AttributeError(f"module 'explorer' has no attribute {name!r}")
