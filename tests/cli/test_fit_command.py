"""`logit-explorer fit`, on real files against their published and computed answers."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from explorer import fit, load
from explorer.cli import fit as command
from explorer.cli import main
from explorer.document.dataset import Dataset
from explorer.document.document import Document, Project
from explorer.document.edits import configure, forget_columns
from explorer.files import tables
from explorer.files.project import load_project, save_project
from explorer.model.predictors import Predictor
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


def test_the_json_has_the_confusion_matrix_the_area_and_the_summary(run, table):
    found = run(table, "--positive", "no", "--x2", "none", "--threshold", 0.6, "--json")
    points, labels = [row[0] for row in ROWS], [row[2] for row in ROWS]
    result = fit(pd.DataFrame({"u": points}), labels, positive="no", threshold=0.6)
    confusion = metrics.confusion_matrix(labels, result.predict(points), labels=["no", "Yes"])
    assert (found["rows"], found["confusion"]) == (7, confusion.tolist())
    area = metrics.roc_auc_score(np.equal(labels, "no"), result.predict_proba(points)[:, 0])
    assert found["auc"] == pytest.approx(area)
    assert found["summary"] == result.summary.as_dict()
    assert np.shape(found["summary"]["standard_errors"]) == np.shape(found["theta"])
    assert run(table, "--l2", 1, "--json")["summary"] is None


def test_the_report_says_what_was_used_and_what_was_not(run, table):
    table.write_text("\n".join(",".join(map(str, row)) for row in ROWS))
    lines = run(table, "--x1", 2, "--x2", "none", "--threshold", 0.25).splitlines()
    assert lines[0].endswith("7 points; x1 = column 2, label = column 3")
    assert lines[1].split() == ["Left", "out", "Column", "1"]
    assert any(line.endswith("threshold 0.25") for line in lines)
    assert "No summary. λ pulls" in run(table, "--l2", 1)
    assert "did not reach" in run(table, "--x2", "none", "--optimizer", "gd", "--steps", 1)


@pytest.fixture
def counted(monkeypatch):
    """The command's file is a project with a category, a date and counts."""
    rng = np.random.default_rng(0)
    points = np.c_[rng.integers(2, size=40), 19_783 + rng.integers(30, size=40), rng.random(40)]
    predictors = Predictor("soil", ("clay, wet", "Sand")), Predictor("sown", date=True)
    data = Dataset.of(points, rng.integers(2, size=40), "ab", "xyz")
    data = replace(data, predictors=(*predictors, Predictor("rain")), counts=np.arange(1, 41))
    document = configure(Document.of(data), optimizer="newton", held_out=0.25)
    monkeypatch.setattr(command.options, "load", lambda _: (Project(document), None))
    return document


def test_counts_are_honoured_and_levels_and_dates_can_be_predicted(run, counted):
    words = ["p.logit", "--predict=sand,2024-03-02,0.5", '--predict="clay, wet", 2024-03-01,-1']
    found = run(*words, "--json")
    assert (found["points"], found["rows"], np.sum(found["confusion"])) == (820, 40, 615)
    assert found["prediction_points"][0] == ["Sand", "2024-03-02", 0.5]
    z = np.array([[1, 1, 19_784, 0.5], [1, 0, 19_783, -1]]) @ found["theta"][0]
    assert np.array(found["predictions"])[:, 1] == pytest.approx(1 / (1 + np.exp(-z)))
    tested = counted.problem().design.tested
    right = (np.c_[np.ones(len(tested.points)), tested.points] @ found["theta"][0] >= 0) == (
        tested.labels
    )
    assert found["held_out"]["accuracy"] == np.average(right, weights=tested.counts)
    report = run(*words)
    for text in ("820 points in 40 rows", "soil = Sand", "soil = clay, wet", "Sand, 2024-03-02"):
        assert text in report


@pytest.mark.parametrize(
    ("place", "cause"),
    [("sand,1", "3 values"), ("peat,2024-03-02,1", "Sand"), ("sand,2024,1", "a date"), ("", "3")],
)
def test_a_place_that_does_not_suit_the_predictors_is_refused(run, counted, place, cause):
    assert cause in run("p.logit", f"--predict={place}", status=2)


def test_load_gives_the_fit_and_the_points_of_a_project_with_no_qt(run, table, tmp_path):
    found = run(table, "--l2", 0.5, "--save", tmp_path / "mine.logit", "--json")
    result = load(tmp_path / "mine.logit")
    assert result.theta.tolist() == found["theta"]
    assert result.points.tolist() == [list(row[:2]) for row in ROWS]
    assert result.labels.tolist() == [row[2] for row in ROWS]
    assert result.predict_proba({"v": 2, "u": -1}) == pytest.approx(result.predict_proba([-1, 2]))
    code = "import explorer, sys; explorer.load(sys.argv[1]); assert 'PySide6' not in sys.modules"
    subprocess.run([sys.executable, "-c", code, tmp_path / "mine.logit"], check=True)
    with pytest.raises(ValueError, match="Cannot open"):
        load(tmp_path / "absent.logit")


def test_trials_count_as_points_and_a_logarithm_is_predicted_from_its_column(run, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("dose,wilted,trays,note\n1,1,9,a\n2,3,9,b\n4,5,9,c\n8,9,9,d\n")
    words = "--x1 dose --x2 none --label wilted --trials trays --log dose --predict=4 --json"
    found = run(table, *words.split(), "--save", tmp_path / "p.logit")
    assert (found["points"], found["rows"], found["unused_columns"]) == (36, 4, ["note"])
    h = 1 / (1 + np.exp(-np.dot(found["theta"][0], [1, np.log(4)])))
    assert found["predictions"][0][1] == pytest.approx(h)
    assert load(tmp_path / "p.logit").predict_proba({"dose": 4})[0, 1] == pytest.approx(h)
