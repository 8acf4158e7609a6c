"""Every colour and size."""

from dataclasses import dataclass, replace
from functools import lru_cache

from PySide6.QtGui import QColor, QFont

from explorer.document.dataset import PointClass


@dataclass(frozen=True)
class Theme:
    """`scale` enlarges type and spacing, and `weight` lines and points, for a room."""

    dark: bool
    paper: str
    panel: str
    control: str
    border: str
    ink: str
    muted: str
    accent: str
    accent_soft: str
    alert: str
    good: str
    classes: tuple[str, ...]
    series: tuple[str, ...]
    shading: float
    scale: float = 1.0
    weight: float = 1.0

    def for_a_room(self, small_window: bool = False) -> "Theme":
        return replace(self, scale=1.15 if small_window else 1.3, weight=1.7)

    @property
    def is_for_a_room(self) -> bool:
        return self.scale > 1

    def px(self, size: float) -> int:
        return round(size * self.scale)

    def font(self, size: int, bold: bool = False) -> QFont:
        return font_of(self.px(size), bold)

    def colour_of(self, point_class: PointClass) -> str:
        return point_class.colour or self.classes[point_class.style % len(self.classes)]

    def series_colour(self, index: int) -> str:
        return self.series[index % len(self.series)]


SMALL, BODY, READING, LARGE = 11, 12, 14, 16
"""The type scale, in pixels."""

# The first six class colours follow Okabe and Ito's palette, which is safe for colour blindness.
LIGHT = Theme(
    dark=False,
    paper="#ffffff",
    panel="#f5f6f8",
    control="#e7e9ee",
    border="#d8dce3",
    ink="#1d2433",
    muted="#626b7b",
    accent="#4353d0",
    accent_soft="#e4e7fb",
    alert="#c2302b",
    good="#0b7a55",
    classes=(
        *("#0072b2", "#e68a00", "#009e73", "#cc79a7", "#56b4e9"),
        *("#d55e00", "#b5a300", "#6a51c7", "#8c564b", "#5f7385"),
    ),
    series=("#4353d0", "#c2306f", "#0b8a63", "#b86e00", "#0f9bc0", "#8a49c9", "#75662b", "#d2412c"),
    shading=0.3,
)
DARK = Theme(
    dark=True,
    paper="#14171d",
    panel="#1d2129",
    control="#2c323e",
    border="#373e4c",
    ink="#e8ebf1",
    muted="#9ba4b4",
    accent="#7f8cf5",
    accent_soft="#2d3359",
    alert="#ff8078",
    good="#4fd1a1",
    classes=(
        *("#4aa8ec", "#f5a33b", "#2fc79b", "#e392c0", "#a5dcfa"),
        *("#f57a45", "#e6d84f", "#a08cf0", "#c29182", "#a2b3c2"),
    ),
    series=("#8f9bff", "#f577ae", "#4fd1a1", "#f0b34d", "#6fdcf5", "#c495f5", "#c9bd87", "#ff8a70"),
    shading=0.32,
)

_current = LIGHT


def current() -> Theme:
    return _current


def make_current(theme: Theme) -> None:
    global _current
    _current = theme


def font_of(pixels: int, bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(pixels)
    font.setBold(bold)
    return font


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


@lru_cache(maxsize=1024)
def mixed(first: str, second: str, share: float) -> str:
    """`first`, moved that share of the way to `second`."""
    a, b = (bytes.fromhex(colour[1:]) for colour in (first, second))
    return "#" + bytes(round(x + share * (y - x)) for x, y in zip(a, b, strict=True)).hex()
