"""`python3 run.py bundle [FOLDER]`: freeze the program, try it, and pack it for download."""

import argparse
import gzip
import platform
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bundle import ROOT
from explorer import __version__
from explorer.cli.desktop import WINDOWED

_MOST_BYTES = 100_000_000
# The system's name, the command inside the folder, and an archive that a double click unpacks.
_SYSTEM, _COMMAND, _FORMAT = {
    "win32": ("windows", "logit-explorer.exe", "zip"),
    "darwin": ("macos", f"{WINDOWED}.app/Contents/MacOS/logit-explorer", "xztar"),
    "linux": ("linux", "logit-explorer", "xztar"),
}[sys.platform]


def main() -> None:
    parser = argparse.ArgumentParser(prog="run.py bundle", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist")
    name = f"logit-explorer-{__version__}-{_SYSTEM}-{platform.machine().lower()}"
    target = parser.parse_args().folder.absolute() / name
    with TemporaryDirectory() as scratch:
        folder = freeze(Path(scratch))
        try_out(folder / _COMMAND, Path(scratch))
        archive = Path(shutil.make_archive(str(target), _FORMAT, folder.parent, folder.name))
    size = archive.stat().st_size
    print(f"Wrote {archive}, {size / 1e6:.1f} MB.")
    if size > _MOST_BYTES:
        sys.exit(f"That is over the limit of {_MOST_BYTES / 1e6:.0f} MB.")


def freeze(scratch: Path) -> Path:
    """The folder that a user unpacks."""
    made = scratch / "made"
    places = ["--distpath", str(made), "--workpath", str(scratch / "work")]
    _run(sys.executable, "-m", "PyInstaller", "--log-level=WARN", *places, "bundle/program.spec")
    folder = made / WINDOWED
    if sys.platform == "darwin":  # the app holds a copy of all that is in the folder
        shutil.rmtree(folder)
        folder.mkdir()
        shutil.move(made / f"{WINDOWED}.app", folder)
    shutil.move(made / "Licences.txt", folder)
    return folder


def try_out(command: Path, scratch: Path) -> None:
    """Use the parts that are loaded late: SciPy, the source, the readers, Qt, a view and Pillow."""
    table, script = scratch / "table.csv.gz", scratch / "script.py"
    rows = (f"{k},{k * k % 7},{'sí' if k % 3 else 'no'}\n" for k in range(20))
    table.write_bytes(gzip.compress("".join(["año,tamaño,aprobó\n", *rows]).encode("cp1252")))
    _run(command, "fit", table, "--optimizer=bfgs", "--save", script)
    _run(sys.executable, script)
    _run(command, "render", table, "--view=landscape", "-o", scratch / "view.svg")
    _run(command, "render", table, "--steps=2", "--size=480x270", "-o", scratch / "run.gif")


def _run(*words: str | Path) -> None:
    if subprocess.call(words, cwd=ROOT, stdout=subprocess.DEVNULL):
        sys.exit(f"No bundle was made, because this failed: {' '.join(map(str, words))}")


if __name__ == "__main__":
    main()
