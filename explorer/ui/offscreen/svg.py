"""Mends the SVG that Qt writes, so that any browser opens it and finds a font."""

import html
import re

from PySide6.QtGui import QFont, QFontInfo

_FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Qt escapes the quotation marks in text, so this finds only attributes.
_FAMILY = re.compile('font-family="([^"]*)"')


def mend_svg(svg: bytes) -> bytes:
    text = _FORBIDDEN_IN_XML.sub("\N{REPLACEMENT CHARACTER}", svg.decode(errors="replace"))
    return _FAMILY.sub(_known_families, text).encode()


def _known_families(attribute: re.Match[str]) -> str:
    """Qt names an alias of its own, such as "Sans Serif". The text was laid out in a real font."""
    family = QFontInfo(QFont(html.unescape(attribute[1]))).family()
    return f"font-family=\"'{html.escape(family)}', sans-serif\""
