#!/usr/bin/env python3
"""Set up this clone in its own environment, then run the program or its tests.

python3 run.py [ARGUMENTS]         the same as `logit-explorer [ARGUMENTS]`
python3 run.py test [ARGUMENTS]    pytest
python3 run.py benchmark [NAMES]   the benchmarks
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TASKS = {"test": "pytest", "benchmark": "benchmarks"}


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is run by whatever Python there is
        sys.exit("Logit Explorer needs Python 3.11 or later.")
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
    from explorer.cli.system import advice, missing_packages

    packages = [] if command == "fit" else missing_packages(x11=command != "render")
    if not shutil.which("apt-get"):
        return
    if not PYTHON.exists() and importlib.util.find_spec("ensurepip") is None:
        packages.append(f"python3.{sys.version_info.minor}-venv")
    if command in TASKS:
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
    quietly([str(PYTHON), "-m", "compileall", "-q", str(ROOT / "explorer")])
    with stamp.open("a") as file:
        file.write(f"{extra},")


def quietly(command: list[str]) -> bool:
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
