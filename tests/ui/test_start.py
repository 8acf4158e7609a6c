"""The first screen loads only what it shows."""

import os
import subprocess
import sys

_START = """
import sys
from explorer.ui.window.application import make_application, open_window
window = open_window(make_application())
window.grab()
window.state.close()
print(*sys.modules)
"""
_LATER = (
    *("scipy", "msgspec", "tomlkit", "explorer.files.tables", "explorer.model.diagnoses"),
    *("explorer.ui.offscreen", "explorer.ui.filing.exporting", "explorer.ui.views.sigmoid"),
)


def test_the_first_screen_imports_no_reader_exporter_or_view(tmp_path):
    private = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path))
    environment = os.environ | private | {"QT_QPA_PLATFORM": "offscreen"}
    loaded = subprocess.check_output([sys.executable, "-c", _START], env=environment, text=True)
    assert "explorer.ui.plots.canvas" in loaded.split()
    assert not set(_LATER) & set(loaded.split())
