"""Hides the controls that a step does not need."""

from collections.abc import Iterable

from explorer.model.settings import SETTINGS
from explorer.ui.window.arrangement import Arrangement

_ROWS = {
    "model": ("mode", "features"),
    "training": tuple(name for name, each in SETTINGS.items() if each.row),
}
_PARTS = ("classes", "tools", "equation", "transport", "advice", "cost", "details", "status")
_ALL_ROWS = tuple(row for rows in _ROWS.values() for row in rows)

CONTROLS: dict[str, tuple[str, ...]] = {
    **{name: (name,) for name in (*_ALL_ROWS, *_PARTS)},
    **_ROWS,
    "all": (*_ALL_ROWS, *_PARTS),
}
"""Each name that a lesson can hide, with the rows and parts that it stands for."""


def hide_controls(arrangement: Arrangement, hiding: Iterable[tuple[str, bool]]) -> None:
    """Show everything but what these hide. A later entry overrides an earlier one."""
    hidden = {each: hide for name, hide in hiding for each in CONTROLS[name]}
    arrangement.hide_parts(
        hidden={name for name, hide in hidden.items() if hide},
        asked_for={name for name, hide in hidden.items() if not hide},
    )
