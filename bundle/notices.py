"""Which packages go into a bundle, and their licences."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from collections.abc import Iterator
from importlib import metadata, resources
from pathlib import Path

from packaging.requirements import Requirement

from bundle import ROOT

_QT = """\
Logit Explorer uses Qt and Qt for Python (PySide6 and Shiboken6), copyright The Qt Company Ltd.
and other contributors, under the GNU Lesser General Public License, version 3. They are unchanged
and in separate files, which you may replace. Their source is at https://download.qt.io, and the
notices of the code that Qt includes are at https://doc.qt.io/qt-6/licenses-used-in-qt.html."""


def dependencies() -> dict[str, metadata.Distribution]:
    """What pyproject.toml asks for, and all that those need in turn."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    found: dict[str, metadata.Distribution] = {}
    wanted = project["dependencies"]
    while wanted:
        need = Requirement(wanted.pop())
        if need.marker is None or need.marker.evaluate({"extra": ""}):
            package = metadata.distribution(need.name)
            if package.name not in found:
                found[package.name] = package
                wanted += package.requires or []
    return found


def unneeded_modules() -> list[str]:
    """All else that is installed. An optional import would otherwise bring in pandas, say."""
    needed = {*dependencies(), "logit-explorer"}
    return [
        module
        for module, packages in metadata.packages_distributions().items()
        if needed.isdisjoint(packages) and module not in sys.stdlib_module_names
    ]


def notices(libraries: list[str]) -> str:
    """`libraries` are the paths that the bundle's compiled files are copied from."""
    texts = resources.files("spdx") / "data"  # Qt's own packages come without these
    gnu = [(texts / f"{name}-3.0.txt").read_text("utf-8") for name in ("LGPL", "GPL")]
    sections = [("Qt", "\n\n".join([_QT, *gnu])), _python(), *_packages(), *_system(libraries)]
    return "\n\n".join(f"{'=' * 79}\n{title}\n{'=' * 79}\n{text}" for title, text in sections)


def _python() -> tuple[str, str]:
    folders = (sysconfig.get_path("stdlib"), sys.base_prefix)
    paths = [path for folder in folders for path in Path(folder).glob("LICENSE*.txt")]
    return f"Python {sys.version.split()[0]}", paths[0].read_text("utf-8", "replace")


def _packages() -> Iterator[tuple[str, str]]:
    for name, package in sorted(dependencies().items()):
        texts = [
            Path(file.locate()).read_text("utf-8", "replace")
            for file in package.files or []
            if re.search(r"(?i)dist-info/.*(licen[cs]e|copying|notice)", file.as_posix())
        ]
        stated = package.metadata.get_all("License-Expression") or package.metadata.get_all(
            "License"
        )
        yield f"{name} {package.version}", "\n\n".join(texts or stated or [])


def _system(libraries: list[str]) -> Iterator[tuple[str, str]]:
    """A Linux bundle carries some of the system's libraries. Debian keeps a notice for each."""
    names = [f"*/{Path(path).name}" for path in libraries if re.match("(/usr)?/lib", path)]
    if not (names and shutil.which("dpkg-query")):
        return
    owners = subprocess.run(["dpkg-query", "-S", *names], capture_output=True, text=True).stdout
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        if (notice := Path("/usr/share/doc", package, "copyright")).exists():
            yield package, notice.read_text("utf-8", "replace")
