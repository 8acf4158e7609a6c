"""Speed, as ratios within one run. docs/performance.md has the figures and the method."""

import os

# As the command does for the window. It counts only before NumPy is first imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
