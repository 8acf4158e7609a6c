#!/usr/bin/env python3
"""Set up this clone in its own environment, then run the program or its tests.

python3 run.py [ARGUMENTS]         the same as `logit-explorer [ARGUMENTS]`
python3 run.py test [ARGUMENTS]    pytest
python3 run.py benchmark [NAMES]   the benchmarks
python3 run.py bundle [FOLDER]     a program that needs no Python, in dist/

On Windows, write `py` for `python3`.
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

# Before any annotation, which an old Python would fail on.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"Logit Explorer needs Python 3.11 or later, and this is {sys.version.split()[0]}.")

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TASKS = {"test": "pytest", "benchmark": "benchmarks", "bundle": "bundle"}


def main() -> int:
    arguments = sys.argv[1:]
    command = arguments[0] if arguments else ""
    install_system_packages(command)
    if command in TASKS:
        install_environment(command)
        return subprocess.call([str(PYTHON), "-m", TASKS[command], *arguments[1:]], cwd=ROOT)
    install_environment("")
    return subprocess.call([str(PYTHON), "-m", "explorer", *arguments])


def install_system_packages(command: str) -> None:
    """Install what Debian or Ubuntu lacks if that needs no password. Otherwise say what to run."""
    from explorer.cli import SUBCOMMANDS
    from explorer.cli.system import advice, missing_packages

    draws = command == "render" or command not in SUBCOMMANDS
    packages = missing_packages(x11=command != "render") if draws else []
    if not shutil.which("apt-get"):
        return
    if not PYTHON.exists() and importlib.util.find_spec("ensurepip") is None:
        packages.append(f"python3.{sys.version_info.minor}-venv")
    if command == "bundle":
        packages += ["binutils"] * (not shutil.which("objdump"))
    elif command in TASKS:
        packages += [name.lower() for name in ("Xvfb", "xdotool") if not shutil.which(name)]
    if not packages:
        return

    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if os.geteuid() != 0:
        apt = ["sudo", "-n", *apt]
        if not shutil.which("sudo") or not quietly(["sudo", "-n", "true"]):
            say(advice(packages))
            return
    say("Installing system packages: " + " ".join(packages))
    quietly([*apt, "update"])
    if subprocess.call([*apt, "install", "-y", "--no-install-recommends", *packages], stdout=2):
        say(advice(packages))


def install_environment(extra: str) -> None:
    """Make `.venv` and install the project into it, unless that is already done."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(recipe).hexdigest()[:12]}"
    if PYTHON.exists() and stamp.exists() and extra in stamp.read_text().split(","):
        return
    say(f"Setting up {ENVIRONMENT}. This is done once, and takes a minute or two.")
    if not (PYTHON.exists() and quietly([str(PYTHON), "-m", "pip", "--version"])) and (
        subprocess.call([sys.executable, "-m", "venv", "--clear", str(ENVIRONMENT)], stdout=2)
    ):
        shutil.rmtree(ENVIRONMENT, ignore_errors=True)
        sys.exit("Python could not make a virtual environment. See the messages above.")
    target = f".[{extra}]" if extra else "."
    if subprocess.call(
        [str(PYTHON), "-m", "pip", "install", "-q", "-e", target], cwd=ROOT, stdout=2
    ):
        sys.exit("The Python packages could not be installed. See the messages above.")
    make_link_relative()
    quietly([str(PYTHON), "-m", "compileall", "-q", str(ROOT / "explorer")])
    with stamp.open("a") as file:
        file.write(f"{extra},")


def make_link_relative() -> None:
    """pip links to the clone by its full path, in UTF-8, and Python 3.11 reads that in the local
    code page. In a folder such as `Álvaro` it then cannot start.
    """
    for link in ENVIRONMENT.rglob("*logit_explorer.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent), encoding="ascii")


def quietly(command: list[str]) -> bool:
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
