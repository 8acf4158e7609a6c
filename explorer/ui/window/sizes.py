"""How wide the window's columns are, and how much room each part needs in one."""

import math
from collections.abc import Callable, Collection

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.widgets.layout import measure_afresh
from explorer.ui.window.parts import Parts

SIDE_WIDTH, SLICE_WIDTH = 340, 212
_LESSON_WIDTH, _SETTINGS_WIDTH = 290, 250
_PRESENTER_WIDTH, _PRESENTER_VIEW_WIDTH = 281, 312
_PICTURE_HEIGHT, _SQUEEZED_PICTURE_HEIGHT = 195, 150
_VIEW_HEIGHT, _PRESENTER_VIEW_HEIGHT = 365, 420  # any less, and its axes' titles are cut
_FEW_SETTINGS_HEIGHT = 130


class Sizes:
    """Of the columns in `room`. `shows` tells whether a lesson lets a part be seen."""

    def __init__(
        self, room: QWidget, state: State, parts: Parts, shows: Callable[[str], bool]
    ) -> None:
        self._room, self._state, self._parts, self._shows = room, state, parts, shows
        dragged = str(QSettings().value("side"))
        self._dragged = int(dragged) if dragged.isdecimal() else 0

    def settings_width(self) -> int:
        return _PRESENTER_WIDTH if theme.current().is_for_a_room else _SETTINGS_WIDTH

    def widest_side(self) -> int:
        """The large picture keeps the window's centre."""
        return self._room.width() // 2 - 24

    def side_width(self, viewing: bool) -> int:
        """It grows with a large window, and at a desk it stays where it was dragged to."""
        look, shows = theme.current(), self._shows
        growth = math.sqrt(max(1.0, self._room.width() / 1280))
        if look.is_for_a_room:
            wide = viewing or (shows("details") and self._parts.details.browsing)
            scaled = look.px(_PRESENTER_VIEW_WIDTH) if wide else _PRESENTER_WIDTH
            if not (wide or shows("transport") or shows("tools")) and shows("cost"):
                scaled += 40  # which the canvas makes up for in height
            return round(growth * scaled)
        if not shows("details"):
            return round(growth * _LESSON_WIDTH)
        return self._dragged or round(growth * SIDE_WIDTH)

    def remember(self, side: QWidget) -> None:
        """The side column has been dragged."""
        if not (theme.current().is_for_a_room or side.isHidden()):
            self._dragged = side.width()
            QSettings().setValue("side", self._dragged)

    def few_settings(self) -> bool:
        settings = self._parts.settings
        measure_afresh(settings)
        return settings.height_at(SIDE_WIDTH) < theme.current().px(_FEW_SETTINGS_HEIGHT)

    def fit_card(
        self, beneath: Collection[QWidget], least: int, view_place: QWidget | None
    ) -> int | None:
        """The narrowest column that holds the lesson's card and all that is beneath it, if any.

        `view_place` is the open view, or the canvas that has changed places with it.
        When presenting, the card's type comes down one size before any picture gives up room.
        """
        p, look = self._parts, theme.current()
        status_lines = (3 if view_place else 4) + bool(self._state.document.settings.held_out)
        heights: dict[QWidget, int] = {
            p.status: look.px(9 + 15 * status_lines),
            p.settings: p.settings.height_at(least),
            p.equation: p.equation.height_at(least),
            **dict.fromkeys((p.cost, p.canvas), least_height(crowded=True)),
        }
        if view_place:
            heights[view_place] = _PRESENTER_VIEW_HEIGHT if look.is_for_a_room else _VIEW_HEIGHT
        taken = sum(heights.get(part, max(1, part.sizeHint().height())) for part in beneath)
        if self._shows("status") and p.status not in beneath:
            taken += p.status.sizeHint().height()
        wider = range(least, min(least + 110, self.widest_side()), 10)
        at_full_size = () if p.cost in beneath else wider[:1]
        for small, widths in ((False, at_full_size), (look.is_for_a_room, wider)):
            p.lesson.set_shape(wide=False, small=small)
            for width in widths:
                if p.lesson.height_at(width) + taken < self._room.height():
                    return width
        return None


def least_height(crowded: bool) -> int:
    """Of the picture in the side column. Only its heading and axes grow with the type."""
    look = theme.current()
    return _SQUEEZED_PICTURE_HEIGHT + look.px(110) - 110 if crowded else look.px(_PICTURE_HEIGHT)
