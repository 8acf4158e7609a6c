"""Small tables in shapes that are easily misread give the right fit, or a refusal that helps.

The files in `cases` hold made-up numbers. Their answers come from statsmodels and scikit-learn.
"""

import json
from pathlib import Path

import pytest

from explorer.cli import main
from tests.conftest import REAL_DATA

CASES = Path(__file__).with_name("cases")
ENTRIES = json.loads((CASES / "expected.json").read_bytes())


def named(entries):
    return pytest.mark.parametrize("entry", entries, ids=[Path(e["file"]).name for e in entries])


def fitted(entry, capsys):
    real = entry["file"].startswith("../data/")
    path = REAL_DATA / Path(entry["file"]).name if real else CASES / entry["file"]
    if real and not path.exists():
        pytest.skip("the real data sets are absent")
    status = main(["fit", str(path), *entry["options"], "--json"])
    return status, *capsys.readouterr()


@named(ENTRIES)
def test_the_points_classes_and_cost(entry, capsys):
    status, out, err = fitted(entry, capsys)
    if status == 2 and "or_refusal_naming" in entry:
        assert entry["or_refusal_naming"] in err
        return
    assert status == 0, err
    found = json.loads(out)
    classes = found["classes"] if isinstance(entry["classes"], list) else len(found["classes"])
    assert (found["points"], classes) == (entry["points"], entry["classes"])
    assert found["cost"] == pytest.approx(entry["cost"], abs=1e-9)
    if "weights_sorted" in entry:
        assert sorted(found["theta"][0]) == pytest.approx(entry["weights_sorted"], rel=1e-6)


@named([entry for entry in ENTRIES if {"deviance", "likelihood_ratio_p"} & entry.keys()])
def test_the_summary(entry, capsys):
    summary = json.loads(fitted(entry, capsys)[1])["summary"]
    summary["standard_errors_sorted"] = sorted(summary["standard_errors"][0])
    for key in entry.keys() & summary.keys():
        assert summary[key] == pytest.approx(entry[key], rel=1e-6, abs=0), key
