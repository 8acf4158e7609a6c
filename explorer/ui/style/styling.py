"""Dresses Qt's widgets and the icons in a theme."""

from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from explorer.files.assets import ASSETS
from explorer.ui.style import theme
from explorer.ui.style.theme import BODY, LARGE, SMALL, Theme, mixed

ICONS = ASSETS / "icons"
_DRAWN_IN = "#858d9b"  # the colour in the icon files


def apply_theme(chosen: Theme) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    theme.make_current(chosen)
    if application.styleSheet() != (sheet := _style_sheet(chosen)):
        application.setPalette(_palette(chosen))
        application.setFont(chosen.font(BODY))
        application.setStyleSheet(sheet)


def icon(name: str, colour: str | None = None) -> QIcon:
    return _icon(name, colour or theme.current().ink, theme.current().border)


@cache
def _icon(name: str, colour: str, disabled: str) -> QIcon:
    drawing = (ICONS / f"{name}.svg").read_text(encoding="utf-8")
    result = QIcon()
    for mode, tint in ((QIcon.Mode.Normal, colour), (QIcon.Mode.Disabled, disabled)):
        renderer = QSvgRenderer(QByteArray(drawing.replace(_DRAWN_IN, tint).encode()))
        for size in (18, 54):
            pixmap = QPixmap(size, size)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                renderer.render(painter)
            result.addPixmap(pixmap, mode)
    return result


def _palette(t: Theme) -> QPalette:
    role, palette = QPalette.ColorRole, QPalette(QColor(t.control), QColor(t.panel))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    colours = {
        **dict.fromkeys(texts, t.ink),
        role.Base: t.paper,
        role.AlternateBase: t.panel,
        role.ToolTipBase: t.paper,
        role.PlaceholderText: t.muted,
        role.Highlight: t.accent,
        role.HighlightedText: t.paper,
        role.Accent: t.accent,
        role.Link: t.accent,
    }
    for which, colour in colours.items():
        palette.setColor(which, QColor(colour))
    for which in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, which, QColor(mixed(t.muted, t.panel, 0.35)))
    return palette


def _style_sheet(t: Theme) -> str:
    icons, hover = ICONS.as_posix(), mixed(t.control, t.ink, 0.08)
    off, edge = mixed(t.muted, t.panel, 0.35), mixed(t.border, t.muted, 0.5)
    return f"""
QWidget {{ font-size: {t.px(BODY)}px; }}
QToolTip {{ color: {t.ink}; background: {t.paper}; border: 1px solid {t.border}; padding: 4px; }}
QMenuBar {{ background: {t.panel}; border-bottom: 1px solid {t.border}; padding: 1px 4px; }}
QMenuBar::item {{ padding: 4px 9px; border-radius: 4px; }}
QMenuBar::item:selected {{ background: {t.control}; }}
QMenu {{ background: {t.panel}; border: 1px solid {edge}; padding: 3px; }}
QMenu::item {{ padding: 4px 22px 4px 10px; border-radius: 4px; }}
QMenu::item:selected {{ background: {t.accent_soft}; color: {t.ink}; }}
QMenu::item:disabled {{ background: transparent; color: {off}; }}
QMenu::separator {{ height: 1px; background: {t.border}; margin: 3px 6px; }}
QComboBox QAbstractItemView {{ border: 1px solid {edge}; }}
QSplitter::handle {{ background: {t.border}; }}
QScrollArea {{ border: none; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 10px; }}
QScrollBar:horizontal {{ height: 10px; }}
QScrollBar::handle {{ background: {off}; border-radius: 3px; margin: 2px; }}
QScrollBar::handle:vertical {{ min-height: 28px; }}
QScrollBar::handle:horizontal {{ min-width: 28px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}

[role="paper"] {{ background: {t.paper}; }}
[role="rule"] {{ background: {t.border}; }}
[role="heading"] {{ font-weight: bold; }}
[role="title"] {{ font-size: {t.px(LARGE)}px; font-weight: bold; }}
[role="note"] {{ color: {t.muted}; font-size: {t.px(SMALL)}px; }}
[role="alert"] {{ color: {t.alert}; }}
[role="good"] {{ color: {t.good}; }}
[role="card"] {{ background: {t.panel}; }}
[role="popup"] {{ background: {t.paper}; border: 1px solid {t.muted}; }}
[role="advice"] {{ background: {t.panel}; border-radius: 7px; }}
[role="banner"] {{ background: {t.accent_soft}; }}
[role="banner"] QPushButton {{ background: {t.paper}; }}
[role="toast"] {{ background: {t.ink}; color: {t.paper}; border-radius: 6px; padding: 7px 12px; }}

QPushButton, QToolButton {{
    background: {t.control}; border: 1px solid transparent; border-radius: 6px; padding: 4px 10px;
}}
QToolButton {{ background: transparent; padding: 4px; }}
QToolButton::menu-indicator {{ image: none; }}
QPushButton::menu-indicator {{ image: none; width: 0; }}
QPushButton:hover, QToolButton:hover {{ background: {hover}; }}
QPushButton:checked, QToolButton:checked {{ background: {t.accent_soft}; color: {t.ink}; }}
QPushButton:checked {{ border-color: {mixed(t.accent_soft, t.accent, 0.5)}; }}
QPushButton:disabled {{ color: {off}; }}
QPushButton:default, [role="primary"] {{ background: {t.accent}; color: {t.paper}; }}
QPushButton:default:hover, [role="primary"]:hover {{ background: {mixed(t.accent, t.ink, 0.2)}; }}
QPushButton:default:disabled, [role="primary"]:disabled {{ background: {t.control}; color: {off}; }}
[role="tile"] {{ background: {t.paper}; text-align: left; padding: 5px 8px; }}
[role="link"] {{ background: transparent; color: {t.accent}; padding: 2px 0; text-align: left; }}
[role="link"]:hover {{ background: transparent; color: {t.ink}; }}
[role="tabs"] {{ border-bottom: 1px solid {t.border}; }}
[role="tabs"] QPushButton {{
    background: transparent; color: {t.muted}; padding: 7px 2px 5px; font-weight: bold;
    border: none; border-bottom: 2px solid transparent; border-radius: 0;
}}
[role="tabs"] QPushButton:hover, [role="tabs"] QPushButton:focus {{ color: {t.accent}; }}
[role="tabs"] QPushButton:checked {{ color: {t.ink}; border-color: {t.accent}; }}
[role="segments"] {{ background: {t.control}; border-radius: 7px; }}
[role="segments"] QPushButton {{ background: transparent; padding: 3px 4px; color: {t.muted}; }}
[role="segments"] QPushButton:checked {{
    background: {mixed(t.control, t.ink, 0.14) if t.dark else t.paper};
    color: {t.ink}; border-color: {t.border};
}}
QPushButton:focus, QToolButton:focus, [role="segments"] QPushButton:focus {{
    border-color: {t.ink};
}}

QLineEdit, QPlainTextEdit, QSpinBox, QDoubleSpinBox, QComboBox {{
    background: {t.paper}; border: 1px solid {t.border}; border-radius: 6px; padding: 3px 5px;
    min-height: {t.px(17)}px;
}}
QLineEdit:focus, QPlainTextEdit:focus, QSpinBox:focus, QDoubleSpinBox:focus, QComboBox:focus {{
    border-color: {t.accent};
}}
QLineEdit:disabled, QSpinBox:disabled, QComboBox:disabled {{ background: {t.panel}; color: {off}; }}
QComboBox {{ combobox-popup: 0; padding-left: 7px; }}
QComboBox::drop-down {{ border: none; width: 20px; }}
QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {{ border: none; width: 20px; }}
QComboBox::down-arrow, QAbstractSpinBox::down-arrow {{
    image: url("{icons}/down.svg"); width: 11px; height: 11px;
}}
QAbstractSpinBox::up-arrow {{ image: url("{icons}/up.svg"); width: 11px; height: 11px; }}
QCheckBox {{ spacing: 7px; }}
QCheckBox:focus {{ color: {t.accent}; }}
QCheckBox::indicator {{
    width: {t.px(13)}px; height: {t.px(13)}px; border-radius: 4px;
    background: {t.paper}; border: 1px solid {edge};
}}
QCheckBox::indicator:checked {{
    background: {t.accent}; border-color: {t.accent}; image: url("{icons}/tick.svg");
}}
QSlider {{ min-height: 18px; }}
QSlider::groove:horizontal {{ height: 4px; background: {t.border}; border-radius: 2px; }}
QSlider::sub-page:horizontal {{ background: {t.accent}; border-radius: 2px; }}
QSlider::handle:horizontal {{
    background: {t.accent}; width: 14px; margin: -5px 0; border-radius: 7px;
}}
QSlider::handle:horizontal:focus {{ background: {t.ink}; }}
QSlider::handle:horizontal:disabled, QSlider::sub-page:horizontal:disabled {{
    background: {t.border};
}}

QListWidget {{ border: 1px solid {t.border}; border-radius: 6px; outline: none; }}
QListWidget::item {{ padding: 4px; }}
QListWidget::item:selected {{ background: {t.accent_soft}; color: {t.ink}; }}
QTreeView {{ background: transparent; border: none; outline: none; }}
QTreeView::item {{ height: {t.px(25)}px; border: none; }}
QTreeView::item:selected {{ background: {t.accent_soft}; color: {t.ink}; }}
QTreeView QLineEdit, QTableView QLineEdit {{ padding: 0 2px; border-radius: 0; }}
QTableView {{
    border: 1px solid {t.border}; gridline-color: {t.control};
    selection-background-color: {t.accent_soft}; selection-color: {t.ink};
}}
QTableView::item:focus {{ border: 2px solid {t.accent}; background: {t.accent_soft}; }}
QHeaderView::section, QTableCornerButton::section {{
    background: {t.panel}; color: {t.muted}; border: none; padding: 3px 5px;
    border-bottom: 1px solid {t.border};
}}
"""
