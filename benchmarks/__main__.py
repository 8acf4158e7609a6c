"""Run the named benchmarks, or all of them, each in a process of its own."""

import subprocess
import sys

NAMES = ("fitting", "descent", "reading", "frames", "actions", "start", "diagnoses")

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - {*NAMES, "endurance"}:
        sys.exit(f"No benchmark {', '.join(unknown)}. Choose from {', '.join(NAMES)}, endurance.")
    for name in sys.argv[1:] or NAMES:
        print(f"\n== {name} ==", flush=True)
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
