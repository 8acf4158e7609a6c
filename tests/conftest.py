import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# As the window does. Idle BLAS threads spin, and can starve its background threads.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def real_data():
    """The folder of real files. They belong to other people, so a plain clone lacks them."""
    if not REAL_DATA.is_dir():
        pytest.skip("the real data files are not beside this clone")
    return REAL_DATA


@pytest.fixture(scope="session")
def expected(real_data):
    """The right answers for each real file, by its name."""
    entries = json.loads((real_data / "expected.json").read_text(encoding="utf-8"))
    return {entry["file"]: entry for entry in entries}
