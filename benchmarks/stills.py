"""`render` of a table on default settings, from the command's start to its end.

Arguments give other cases as ROWS,CLASSES,DEGREE, or name the views to time. With `--cpu` it
counts processor time in one run of each, which suits a busy machine.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.stage import clouds
from benchmarks.targets import report
from explorer.files.tables import points_csv
from explorer.ui.offscreen.renderer import SUBJECTS
from explorer.ui.offscreen.view_options import shows_the_path

TINY = (10, 2, 1)
CASES = [(2000, 20, 1), (1600, 6, 3), (100_000, 2, 1), (100_000, 2, 6), (100_000, 10, 2)]


def processor_time() -> float:
    times = os.times()
    return times.children_user + times.children_system


def seconds(folder: Path, view: str, cpu: bool, rows: int, classes: int, degree: int) -> float:
    """The least of three runs, or the processor time of one."""
    table, clock = folder / f"{rows}-{classes}.csv", processor_time if cpu else time.perf_counter
    if not table.exists():
        table.write_bytes(points_csv(clouds(rows, classes).dataset))
    command = [sys.executable, "-m", "explorer", "render", table, "-o", folder / "still.png"]

    def once() -> float:
        began = clock()
        subprocess.run([*command, f"--degree={degree}", f"--view={view}"], check=True)
        return clock() - began

    return min(once() for _ in range(1 if cpu else 3))


def main() -> None:
    words, cpu = sys.argv[1:], "--cpu" in sys.argv
    cases = [tuple(map(int, word.split(","))) for word in words if "," in word] or CASES
    views = [word for word in words if word in SUBJECTS]
    views = views or [view for view in SUBJECTS if not shows_the_path(view, {})]
    ratios = {}
    print(f"{'rows, classes, degree':21} {'ten rows':>8}", *(f"{case!s:>16}" for case in cases))
    with tempfile.TemporaryDirectory() as folder:
        for view in views:
            tiny, *others = (seconds(Path(folder), view, cpu, *case) for case in [TINY, *cases])
            print(f"{view:21} {tiny:6.1f} s", *(f"{t / tiny:15.1f}×" for t in others), flush=True)
            ratios[view] = max(others) / tiny
    worst = max(ratios, key=ratios.__getitem__)
    report(
        "A still picture of up to 100,000 rows, against one of ten rows",
        f"at most {ratios[worst]:.1f}× ({worst})",
        "within 3×",
        ratios[worst] <= 3,
    )


if __name__ == "__main__":
    main()
