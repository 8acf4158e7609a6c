"""`render` of a table on default settings, from the command's start to its end.

Arguments give other cases as ROWS,CLASSES,DEGREE.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.stage import clouds
from benchmarks.targets import report
from explorer.files.tables import points_csv

TINY = (10, 2, 1)
CASES = [(2000, 20, 1), (1600, 6, 3), (100_000, 2, 1), (100_000, 2, 6), (100_000, 10, 2)]


def seconds(folder: Path, rows: int, classes: int, degree: int) -> float:
    """The least of three runs."""
    table = folder / "table.csv"
    table.write_bytes(points_csv(clouds(rows, classes).dataset))
    command = [sys.executable, "-m", "explorer", "render", table, "-o", folder / "still.png"]

    def once() -> float:
        began = time.perf_counter()
        subprocess.run([*command, f"--degree={degree}"], check=True)
        return time.perf_counter() - began

    return min(once() for _ in range(3))


def main() -> None:
    cases = [tuple(map(int, word.split(","))) for word in sys.argv[1:]] or CASES
    with tempfile.TemporaryDirectory() as folder:
        tiny, ratios = seconds(Path(folder), *TINY), []
        for case in cases:
            ratios.append(seconds(Path(folder), *case) / tiny)
            print("{:7,} rows, {:2} classes, degree {:2}: {:.1f}×".format(*case, ratios[-1]))
    report(
        "A still picture of up to 100,000 rows, against one of ten rows",
        f"{min(ratios):.1f}–{max(ratios):.1f}× ({tiny:.1f} s for ten rows)",
        "within 3×",
        max(ratios) <= 3,
    )


if __name__ == "__main__":
    main()
