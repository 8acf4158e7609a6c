"""Another Python that runs this very package, so that Qt stays out of the caller's."""

import os
import subprocess
import sys
from pathlib import Path
from typing import IO

# -P keeps the caller's folder off the path, where a random.py of theirs would hide Python's own.
_PROGRAM = """
import importlib, sys
sys.path.insert(0, sys.argv[1])
import explorer
del sys.path[0]
from explorer.model.limits import Refusal
try:
    sys.exit(importlib.import_module("explorer.cli." + sys.argv[2]).main(sys.argv[3:]))
except Refusal as refusal:
    sys.exit(str(refusal))
"""


def start(words: list[str], errors: IO[bytes]) -> "subprocess.Popen[bytes]":
    """A module of `explorer.cli`, with its arguments. Ctrl+C in the caller does not reach it."""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONIOENCODING": "utf-8"}
    environment.pop("QT_QPA_PLATFORM_PLUGIN_PATH", None)  # OpenCV points it at a Qt of its own
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _PROGRAM, str(Path(__file__).parents[2]), *words],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=errors,
        env=environment,
        start_new_session=True,
        creationflags=flags,
    )


def last_words(errors: IO[bytes]) -> str:
    """Why a process that has ended failed."""
    errors.seek(0)
    lines = errors.read().decode(errors="replace").strip().splitlines() or ["It gave no reason."]
    return lines[-1].removeprefix("logit-explorer: ")
