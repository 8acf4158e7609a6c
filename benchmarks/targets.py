"""The table of targets. Each benchmark runs in its own process, and adds its rows to one file."""

import json
import os
from pathlib import Path

FILE_VARIABLE = "BENCHMARK_ROWS"


def report(what: str, measured: str, target: str, met: bool) -> None:
    row = [what, measured, target + ("" if met else " (missed)")]
    print("{}: {}. Target: {}".format(*row), flush=True)
    if path := os.environ.get(FILE_VARIABLE):
        with Path(path).open("a") as file:
            print(json.dumps(row), file=file)


def table(path: Path) -> str:
    """In Markdown."""
    rows = [["What", "Measured", "Target"], ["---"] * 3]
    rows += map(json.loads, path.read_text().splitlines())
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
