"""The window. The only home of Qt."""

# pyqtgraph uses whichever Qt binding is already loaded.
import PySide6.QtCore  # noqa: F401
