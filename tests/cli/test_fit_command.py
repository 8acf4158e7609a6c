"""`logit-explorer fit`, on real files against their published and computed answers."""

import json
import subprocess
import sys

import numpy as np
import pytest

from explorer import fit
from explorer.cli import main
from explorer.document.document import Document, Project
from explorer.document.edits import configure, forget_columns
from explorer.files import tables
from explorer.files.project import load_project, save_project
from tests.conftest import REAL_DATA

_ANSWERS = REAL_DATA / "expected.json"
REAL_FILES = (
    [entry["file"] for entry in json.loads(_ANSWERS.read_bytes())]
    if _ANSWERS.exists()
    else ["absent"]
)
ROWS = [
    (1, 2, "no"),
    (2, 1, "Yes"),
    (3, 5, "no"),
    (4, 4, "Yes"),
    (2, 4, "no"),
    (3, 3, "Yes"),
    (3.5, 2, "no"),
]


@pytest.fixture
def table(tmp_path):
    lines = ["u,v,kind", *(",".join(map(str, row)) for row in ROWS), "NA,1,no"]
    (tmp_path / "t.csv").write_text("\n".join(lines))
    return tmp_path / "t.csv"


@pytest.fixture
def run(capsys):
    def run(*words, status=0):
        assert main(["fit", *map(str, words)]) == status
        out, err = capsys.readouterr()
        if status == 2:
            assert not out
            return err
        return json.loads(out, parse_constant=pytest.fail) if "--json" in words else out

    return run


@pytest.mark.parametrize("name", REAL_FILES)
def test_every_real_file_gives_its_rows_classes_and_coefficients(run, real_data, expected, name):
    entry = expected[name]
    for wanted in entry["fits"] or [{"options": []}]:
        found = run(real_data / name, *entry["columns"], *wanted["options"], "--json")
        assert (found["points"], len(found["classes"])) == (entry["points"], entry["classes"])
        assert found["outcome"] == wanted.get("outcome", found["outcome"])
        for key, ours, tolerance in [
            ("theta", found["theta"][0], 2e-9),
            ("cost", found["cost"], 2e-9),
            ("accuracy", found["accuracy"], 1e-6),
            ("prediction", found["predictions"] and found["predictions"][0], 1e-4),
        ]:
            if key in wanted:
                assert ours == pytest.approx(wanted[key], rel=tolerance)


def test_the_report_gives_the_textbook_numbers(run, real_data):
    report = run(real_data / "ex2data1.txt", "--optimizer", "gd", "--predict=45,85")
    for figure in ("0.203498", "89 of 100", "-25.161", "0.20623", "0.20147", "0.776291"):
        assert figure in report


def test_the_command_and_the_function_agree(run, table):
    found = run(table, "--degree", 2, "--l2", 1, "--positive", "NO", "--predict=-1,2", "--json")
    points, labels = [row[:2] for row in ROWS], [row[2] for row in ROWS]
    result = fit(points, labels, degree=2, l2=1, positive="no")
    assert (found["theta"], found["cost"]) == (result.theta.tolist(), result.cost)
    assert found["predictions"] == result.predict_proba([[-1, 2]]).tolist()
    assert (found["classes"], found["positive"]) == (["no", "Yes"], "no")
    assert found["columns"] == {"x1": "u", "x2": "v", "label": "kind"}
    assert (found["points"], found["skipped_rows"], found["skipped_lines"]) == (7, 1, [9])


def test_what_is_saved_repeats_the_fit(run, table, tmp_path):
    first = run(table, "--l2", 0.5, "--json")
    for suffix in (".logit", ".csv", ".py"):
        run(table, "--l2", 0.5, "--save", tmp_path / f"out{suffix}")
    assert load_project(tmp_path / "out.logit").moment.step == 0
    assert run(tmp_path / "out.logit", "--json")["theta"] == first["theta"]
    assert run(tmp_path / "out.csv", "--l2", 0.5, "--json")["theta"] == first["theta"]
    printed = subprocess.check_output([sys.executable, tmp_path / "out.py"], encoding="utf-8")
    assert f"{first['cost']:.6f}"[:-1] in printed


def test_a_diverged_run_has_status_1_strict_json_and_a_diagnosis(run, table):
    found = run(table, "--optimizer", "gd", "--alpha", 1000, "--l2", 5, "--json", status=1)
    assert (found["outcome"], found["diagnoses"][0]) == ("diverged", "alpha_too_large")
    assert np.isfinite(found["theta"]).all()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--x1", "w"], "kind"),
        (["--positive", "maybe"], "no, Yes"),
        (["--degree", 11], "degree"),
        (["--l2", "nan"], "λ"),
        (["--predict=1"], "two numbers"),
        (["--predict=nan,1"], "number"),
        (["--save", "out.txt"], ".logit"),
    ],
)
def test_bad_options_are_refused_with_the_cause(run, table, words, cause):
    assert cause in run(table, *words, status=2)


def test_save_never_overwrites_the_table(run, table):
    before = table.read_bytes()
    assert "overwrite" in run(table, "--save", table, status=2)
    assert table.read_bytes() == before


def test_fit_imports_no_qt(table):
    command = [sys.executable, "-X", "importtime", "-m", "explorer", "fit", table]
    imports = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    assert "numpy" in imports
    assert "PySide6" not in imports


def test_other_columns_can_be_chosen_from_a_projects_table(run, table, tmp_path):
    read = tables.read_table(table)
    data = tables.to_dataset(read, tables.choose_columns(read, "v", "none")).dataset
    document, path = configure(Document.of(data), optimizer="newton"), tmp_path / "p.logit"
    save_project(path, Project(document))
    assert run(path, "--x2", "u", "--json") == run(table, "--x1", "v", "--x2", "u", "--json")
    assert "no sheet, header or decimal mark" in run(path, "--no-header", status=2)
    save_project(path, Project(forget_columns(document)))
    assert "no columns to choose" in run(path, "--x2", "u", status=2)


def test_a_table_too_large_for_a_project_is_left_out_with_a_warning(tmp_path, capsys, monkeypatch):
    rows = (f"{k}.5,{k % 7}.5,{'1,' * 20}{'ab'[k % 2]}" for k in range(50))
    (tmp_path / "wide.csv").write_text("\n".join(rows))
    monkeypatch.setattr("explorer.files.project.MAX_VALUES", 500)
    assert main(["fit", str(tmp_path / "wide.csv"), "--save", str(tmp_path / "p.logit")]) == 0
    assert "table is too large" in capsys.readouterr().err
    assert len(load_project(tmp_path / "p.logit").document.dataset) == 50
