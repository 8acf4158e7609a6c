"""Leaves out Qt's translations and unused plug-ins, before they bring GTK, QML and more along."""

import re

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

_UNUSED = re.compile(
    r"egl|glx|generic|gtk3|linuxfb|vnc|vkkhr|direct2d|virtualkeyboard|graphics-integration"
    r"|imageformats.(?!(lib)?qsvg)"
)

hiddenimports, _binaries, _ = add_qt6_dependencies(__file__)
binaries = [each for each in _binaries if not _UNUSED.search(each[0].rpartition("plugins")[2])]
