"""`logit-explorer [FILE]`: open the window."""

import argparse
import builtins
import gc
import os
import sys
from importlib import import_module
from pathlib import Path

from explorer import __version__
from explorer.cli.desktop import claim_projects, install_desktop_entry
from explorer.cli.system import NO_DISPLAY, check_system
from explorer.cli.table_options import CHOOSING, READING, add_table_options, given

_MORE = """other commands:
  logit-explorer fit FILE            train with no window, and print a report
  logit-explorer predict FILE NEW    give the class and probabilities of NEW's rows
  logit-explorer render FILE -o OUT  draw a fit as .png, .svg or .gif
  logit-explorer check FILE THETAS   find where a descent of your own goes wrong

Add --help to one for its options."""


def main(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="logit-explorer",
        description="See logistic regression happen, on points that you place or bring.",
        epilog=_MORE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", type=Path, help="a .logit project, a table or a lesson")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    parser.add_argument(
        "--add-to-menu", action="store_true", help="put it in a Linux desktop's applications menu"
    )
    add_table_options(parser)
    arguments = parser.parse_args(words)
    chosen = given(arguments, CHOOSING | READING)
    if chosen and not (arguments.file and arguments.file.suffix.lower() != ".toml"):
        parser.error("the table options need a table or a project to open")
    if arguments.add_to_menu:
        print(f"Wrote {install_desktop_entry()}")
        return 0
    check_system()
    if getattr(sys, "frozen", False):  # a bundle has no installer to do it
        claim_projects()
    # Idle BLAS threads spin, and would take the core that the window draws on.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()  # as the window will; looking for garbage takes a tenth of the imports' time
    import_qt()

    from explorer.ui.window.application import run_window

    if not chosen:
        return run_window(arguments.file, NO_DISPLAY)
    from explorer.cli.options import read

    project, imported = read(arguments, "guess", "gd")
    path = arguments.file.absolute()
    return run_window(None, NO_DISPLAY, lambda w: w.importer.adopt(path, project, imported))


def import_qt() -> None:
    """Without PySide's hook, which reads the source of every later module for a `__feature__`."""
    plain = builtins.__import__
    import_module("PySide6.QtCore")
    builtins.__import__ = plain
