"""Where each part of the window goes: one large picture, and one column beside it."""

from collections.abc import Container, Mapping, Set

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QSizePolicy, QSplitter, QWidget

from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.style.appearance import Appearance
from explorer.ui.widgets.controls import menu_button
from explorer.ui.widgets.layout import column, holding, refill, row, rule, with_role
from explorer.ui.window.parts import Parts
from explorer.ui.window.sizes import SIDE_WIDTH, SLICE_WIDTH, Sizes, least_height

_ANY = 16_777_215


class Arrangement(QWidget):
    """Only `arrange` places, shows and hides the parts, and a run never makes it do so.

    main    the large picture: "canvas", or the "cost" or "details" that has taken its place
    filled  whether that one also has the room of the side column and the canvas's own bars
    """

    changed = Signal()

    def __init__(
        self, window: QMainWindow, state: State, parts: Parts, appearance: Appearance, menu: QMenu
    ) -> None:
        super().__init__()
        self.parts, self._window, self._state, self._appearance = parts, window, state, appearance
        self.main: str = "canvas"
        self.filled: bool = False
        self.sides_hidden: bool = False
        self.keeps_settings: bool = _prefers_settings()
        self._hidden: Set[str] = set()
        self._brief_equation = self._settings_picked = False
        self._sizes = Sizes(self, state, parts, self.shows)

        self._left, self._centre, self._side = (column(spacing=0) for _ in range(3))
        self._strip, self._spare = row(spacing=0), QWidget()
        self._rules = [rule() for _ in range(2)]
        self._centre.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        # PySide makes a widget own its focus proxy, and hangs if that is one of its own parents.
        self._keys = QWidget(self)
        self._keys.setFixedSize(0, 0)
        self._across = QSplitter(childrenCollapsible=False, handleWidth=1)
        for part in (self._left, with_role(self._centre, "paper"), self._side):
            self._across.addWidget(part)
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._across.setStretchFactor(1, 1)
        self._centre.setMinimumWidth(300)
        self._whole = column(self._across, spacing=0)
        holding(self, self._whole)
        self.menu = menu_button("menu", "Menu", "Every command", menu)
        self.menu.setParent(parts.canvas)
        for part in (parts.equation, parts.status, parts.advice, self._spare):
            with_role(part, "paper")

        self._across.splitterMoved.connect(lambda: self._sizes.remember(self._side))
        parts.details.switched.connect(self.arrange)
        parts.slice.wanted_changed.connect(self.arrange)
        parts.details.tab_chosen.connect(self.arrange)

    def shows(self, name: str) -> bool:
        """Whether the lesson, if there is one, lets this part be seen."""
        return name not in self._hidden

    def hide_parts(self, hiding: Mapping[str, bool], side: str = "usual") -> None:
        """Set up for a lesson's step, whose words say where things are, or for its end."""
        parts, document = self.parts, self._state.document
        hidden = {name for name, hide in hiding.items() if hide}
        self._hidden, self.main, self.filled = hidden, "canvas", False
        self.sides_hidden = side == "hidden"
        # A step that picks out some of the settings means them to be used, view or no view.
        rows = {"classes", *parts.settings.model.rows, *parts.settings.training.rows}
        self._settings_picked = not rows.isdisjoint(hiding)
        self.keeps_settings = side == "settings" if parts.lesson.active else _prefers_settings()
        settings = document.settings
        few = len(settings.terms(document.dataset.coding)) <= 3
        one_row = settings.classifier.two_sided and not {"mode", "features"} - hidden
        self._brief_equation = few and one_row
        parts.settings.stage(hidden, asked_for=hiding.keys() - hidden)
        parts.details.browse(parts.settings.empty or side == "views")

    def step_keys(self) -> dict[str, str | bool]:
        """The keys with which a lesson's step is laid out as the window is now."""
        keys: dict[str, str | bool] = {}
        if self.main != "canvas":
            keys |= {"large": self.main, "fill": self.filled}
        viewing = self.parts.details.view is not None
        if self.sides_hidden:
            keys["side"] = "hidden"
        elif viewing and self.keeps_settings:
            keys["side"] = "settings"
        elif not viewing and self.parts.details.browsing:
            keys["side"] = "views"
        return keys

    def can_enlarge(self, picture: str) -> bool:
        return self.shows(picture) and (picture == "cost" or self.parts.details.view is not None)

    def enlarge(self, picture: str, fill: bool) -> None:
        """Doing it a second time leads back."""
        again = (self.main, self.filled) == (picture, fill)
        self.main, self.filled = ("canvas", False) if again else (picture, fill)
        self.arrange()

    def restore(self) -> None:
        self.enlarge(self.main, self.filled)
        self.parts.canvas.setFocus()

    def uncover_view(self) -> None:
        if self.main != "details":
            self.main, self.filled, self.sides_hidden = "canvas", False, False
            self.arrange()

    def toggle_sides(self) -> None:
        self.sides_hidden = not self.sides_hidden
        self.arrange()

    def toggle_settings(self) -> None:
        self.keeps_settings = not self.keeps_settings
        QSettings().setValue("keep_settings", self.keeps_settings)
        self.arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def arrange(self) -> None:
        p, focus = self.parts, self._window.focusWidget()
        if self.main != "canvas" and not self.can_enlarge(self.main):
            self.main, self.filled = "canvas", False
        presenting, lesson = self._appearance.presenting, p.lesson.active
        viewing = self.shows("details") and p.details.view is not None
        alone = self.filled or self.sides_hidden
        # When presenting, the canvas has the full height, and the figures go under the cost curve.
        narrow = presenting and not alone
        p.status.set_narrow(narrow)
        p.advice.set_narrow(narrow and not viewing)  # a view cannot spare the room
        p.equation.set_shape(narrow, self._brief_equation)
        # Folded rather than hidden, so that its keys still work.
        self._window.menuBar().setMaximumHeight(0 if presenting else _ANY)
        self.menu.setVisible(presenting)
        self.menu.setGeometry(4, 2, 32, 26)

        p.details.keep_settings.setHidden(alone or self._settings_picked)

        left, side = ({}, {}) if alone else self._columns(viewing, narrow)
        left_width = self._sizes.settings_width() * bool(left)
        if p.slice.wanted and self.shows("slice") and not self.filled:
            left = {p.slice: 1} | left
            left_width = max(left_width, theme.current().px(SLICE_WIDTH))
        width, band = self._sizes.side_width(viewing), lesson
        view_place = (p.canvas if self.main == "details" else p.details) if viewing else None
        if lesson and not alone and (fitting := self._sizes.fit_card(side, width, view_place)):
            width, band, side = fitting, False, {p.lesson: 0, self._rules[0]: 0} | side
        if side and not any(side.values()):
            side[self._spare] = 1
        beside = width * bool(side) + left_width
        one_strip = presenting and self.width() - beside > theme.current().px(640)
        p.tools.set_compact(one_strip)
        strip = self._shown(transport=1, tools=int(not self.shows("transport"))) * one_strip
        foot = self._shown(status=0) * (not narrow)
        boxes = {
            self._whole: {self._across: 1} | dict(foot),
            self._left: left,
            self._centre: self._centre_column(band, bool(strip), side),
            self._strip: dict(strip),
            self._side: side,
        }
        self._place(boxes)
        self._size_parts(width if side else 0, left_width, band, viewing)

        # Whoever hands the keys back to the canvas need not know that it is out of sight.
        p.canvas.setFocusProxy(self._keys if p.canvas.isHidden() else None)
        if not (focus and focus.isVisible()) or focus in (self._centre, self._keys):
            focus = p.canvas
        focus.setFocus()
        self.changed.emit()

    def _shown(self, **stretches: int) -> list[tuple[QWidget, int]]:
        """Those that are on show, with the canvas in the place of a picture that has its place."""
        return [
            (getattr(self.parts, "canvas" if name == self.main else name), stretch)
            for name, stretch in stretches.items()
            if self.shows(name) and not (self.filled and name in ("tools", "equation", "advice"))
        ]

    def _columns(
        self, viewing: bool, narrow: bool
    ) -> tuple[dict[QWidget, int], dict[QWidget, int]]:
        """What stands to the left of the large picture, which is seldom anything, and right."""
        p = self.parts
        upper = self._shown(cost=1) + self._shown(status=0, equation=0) * narrow
        upper += self._shown(advice=0) * (narrow and not viewing)
        browsing = self.shows("details") and not viewing and p.details.browsing
        lower = self._shown(details=(3 if self.main == "canvas" else 2) * viewing)
        if upper and lower:
            upper.append((self._rules[1], 0))
        left: list[tuple[QWidget, int]] = []
        if not (p.settings.empty or browsing):
            if p.lesson.active and (self._sizes.few_settings() or not lower):
                upper.insert(0, (p.settings, 0))
            elif not viewing:
                lower.append((p.settings, 0))
            elif self.keeps_settings or self._settings_picked:
                left.append((p.settings, 1))
        return dict(left), dict(upper + lower)

    def _centre_column(
        self, band: bool, strip: bool, side: Container[QWidget]
    ) -> dict[QWidget, int]:
        p = self.parts
        parts: list[tuple[QWidget, int]] = [(p.recovery_banner, 0), (p.banner, 0)]
        parts += [(p.lesson, 0), (self._rules[0], 0)] * band
        parts += self._shown(tools=0) * (not strip)
        parts += [(getattr(p, self.main), 1)]
        parts += self._shown(equation=0)
        parts += [(self._strip, 0)] if strip else self._shown(transport=0)
        parts += self._shown(advice=0)
        return {part: stretch for part, stretch in parts if part not in side}

    def _place(self, boxes: dict[QWidget, dict[QWidget, int]]) -> None:
        p = self.parts
        placed = {part for parts in boxes.values() for part in parts}
        every: set[QWidget] = {
            *(p.canvas, p.cost, p.details, p.settings, p.slice, p.lesson, p.tools, p.transport),
            *(p.equation, p.advice, p.status, self._strip, self._spare, *self._rules),
        }
        for part in every - placed:
            if part.parent() is None:
                part.setParent(self)
            part.hide()
        for box, parts in boxes.items():
            refill(box, parts)
        for part in every & placed:
            part.show()

    def _size_parts(self, side: int, left: int, band: bool, viewing: bool) -> None:
        p, presenting = self.parts, self._appearance.presenting
        side = min(side, self._sizes.widest_side())
        centre = self.width() - side - left - bool(side) - bool(left)
        self._left.setVisible(left > 0)
        self._left.setFixedWidth(left)
        self._side.setVisible(side > 0)
        self._side.setMinimumWidth(min(side, SIDE_WIDTH))
        self._across.setSizes([left, centre, side])

        shared = p.settings.parent() is self._left and not p.settings.isHidden()
        p.slice.setMaximumHeight(self.height() // 2 if shared else _ANY)
        p.lesson.setMinimumHeight(0)
        p.lesson.setMaximumHeight(_ANY)
        if band:
            p.lesson.set_shape(wide=True, small=presenting)
            p.lesson.setFixedHeight(min(p.lesson.height_at(centre), self.height() * 2 // 5))
        crowded = p.lesson.active or (viewing and self.height() < theme.current().px(640))
        for picture in (p.cost, p.canvas):
            picture.setMinimumHeight(least_height(crowded))


def _prefers_settings() -> bool:
    return bool(QSettings().value("keep_settings", False, bool))
