"""Run the named benchmarks, or all of them, and end with the table of targets."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import targets

NAMES = ("frames", "actions", "fitting", "stills", "start", "descent", "reading", "diagnoses")

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - {*NAMES, "endurance"}:
        sys.exit(f"No benchmark {', '.join(unknown)}. Choose from {', '.join(NAMES)}, endurance.")
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(folder) / "rows"
        rows.touch()
        os.environ[targets.FILE_VARIABLE] = str(rows)
        for name in sys.argv[1:] or NAMES:
            print(f"\n== {name} ==", flush=True)
            subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
        print(f"\n{targets.table(rows)}")
