"""The place for a lesson's card, which is made only when the first lesson starts."""

from typing import TYPE_CHECKING

from explorer.ui.widgets.layout import Scrolling

if TYPE_CHECKING:
    from explorer.ui.lessons.card import Card


class LessonPanel(Scrolling):
    active = False
    card: "Card | None" = None

    def set_shape(self, wide: bool, small: bool) -> None:
        if self.card:
            self.card.set_shape(wide, small)
