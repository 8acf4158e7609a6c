"""`logit-explorer predict`, against statsmodels."""

import csv
import io

import numpy as np
import pytest
import statsmodels.api as sm

from explorer.cli import main
from explorer.files.project import encode_without_table, load_project

OPTIONS = "--x1 dose --x2 soil --label grew --log dose --missing=-5"
NEW = 'who,Soil,dose\n=1+1,SAND,2.5\n"b, c",clay,-5\nd,,1\ne,clay,0.5\n'


@pytest.fixture
def run(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)

    def run(words, new=NEW, status=0):
        (tmp_path / "new.csv").write_text(new, "utf-8")
        assert main(words.split()) == status
        out, err = (text.decode("utf-8-sig") for text in capsysbinary.readouterr())
        return list(csv.reader(io.StringIO(out))), err

    return run


@pytest.fixture
def chances(tmp_path):
    """Writes old.csv, and gives P(yes) for the first and the last new row."""
    random = np.random.default_rng(1)
    dose, sand = random.uniform(0.2, 5, 80).round(2), random.integers(2, size=80)
    grew = random.logistic(size=80) < np.log(dose) - sand
    rows = [
        f"{d},{['clay', 'sand'][s]},{['no', 'yes'][int(g)]}\n"
        for d, s, g in zip(dose, sand, grew, strict=True)
    ]
    (tmp_path / "old.csv").write_text("".join(["dose,soil,grew\n", *rows]))
    model = sm.Logit(grew, np.column_stack([np.ones(80), np.log(dose), sand])).fit(disp=0)
    return model.predict([[1, np.log(2.5), 1], [1, np.log(0.5), 0]])


def test_new_rows_are_matched_by_name_and_keep_their_text(run, chances):
    (header, *rows), notes = run(f"predict old.csv new.csv {OPTIONS}")
    assert header == ["who", "Soil", "dose", "predicted", "P(no)", "P(yes)"]
    assert [float(rows[k][5]) for k in (0, 3)] == pytest.approx(chances, rel=1e-7)
    assert rows[0][:4] == ["'=1+1", "SAND", "2.5", "yes" if chances[0] >= 0.5 else "no"]
    assert rows[1:3] == [["b, c", "clay", "-5", "", "", ""], ["d", "", "1", "", "", ""]]
    assert "no prediction for lines 3 and 4" in notes


def test_a_project_predicts_the_same_with_or_without_its_table(run, chances, tmp_path):
    wanted = run(f"predict old.csv new.csv {OPTIONS}")
    run(f"fit old.csv {OPTIONS} --save p.logit")
    (tmp_path / "bare.logit").write_bytes(encode_without_table(load_project(tmp_path / "p.logit")))
    assert run("predict p.logit new.csv") == run("predict bare.logit new.csv") == wanted
    assert "overwrite" in run("predict p.logit new.csv -o new.csv", status=2)[1]


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ("dose,soil\n1,clay\n2,peat\n", "Line 3 has “peat” in column “soil”"),
        ("dose,earth\n1,clay\n", "no column “soil”"),
        ("1.5,clay\n2.5,clay\n", "names their columns"),
        ("dose,soil\n0,clay\n", "no logarithm on line 2"),
        ("dose,soil\nNA,clay\n", "No row has a value"),
        ("dose,soil\n1,\n2,\n", "None has one for “soil”"),
    ],
)
def test_new_rows_that_do_not_suit_are_refused(run, chances, new, cause):
    rows, message = run(f"predict old.csv new.csv {OPTIONS}", new, status=2)
    assert (rows, cause in message) == ([], True), message


def test_an_answer_may_be_abbreviated_in_the_new_rows(run, chances, tmp_path):
    old = tmp_path / "old.csv"
    old.write_text(old.read_text().replace("sand", "Yes").replace("clay", "No"))
    (_, *rows), _ = run(f"predict old.csv new.csv {OPTIONS}", "dose,soil\n2.5,Y\n0.5,n\n")
    assert [float(row[-1]) for row in rows] == pytest.approx(chances, rel=1e-7)


def test_a_code_that_only_the_new_rows_have_is_not_predicted_unless_it_is_kept(run, chances):
    new = "dose,soil\n9999,clay\n2,sand\n"
    rows, notes = run(f"predict old.csv new.csv {OPTIONS}", new)
    assert (rows[1][2], "--keep=9999" in notes) == ("", True)
    assert run(f"predict old.csv new.csv {OPTIONS} --keep 9999", new)[0][1][2] == "yes"


@pytest.mark.parametrize(("new", "width"), [("1.5,7.5\n", 2), ("0,1.5,7.5\n", 3)])
def test_with_no_names_columns_are_matched_by_place(run, tmp_path, new, width):
    rows = "0,1.5,2.5\n1,2.5,1.5\n0,3.5,4.5\n1,1.5,3.5\n0,2.5,2.5\n1,3.5,3.5\n"
    (tmp_path / "old.csv").write_text(rows)
    plain = run("predict old.csv new.csv", new)[0][1][width + 2]
    swapped = run("predict old.csv new.csv --x1 3 --x2 2", new)[0][1][width + 2]
    old = np.loadtxt(io.StringIO(rows), delimiter=",")
    wanted = sm.Logit(old[:, 0], sm.add_constant(old[:, 1:])).fit(disp=0).predict([1, 1.5, 7.5])
    assert [float(plain), float(swapped)] == pytest.approx([wanted[0]] * 2, rel=1e-7)


def test_the_encoding_applies_to_the_new_rows_too(run, chances):
    new = "who,soil,dose\né,sand,2.5\n"
    (_, row), _ = run(f"predict old.csv new.csv {OPTIONS} --encoding cp1251", new)
    assert row[0] == "é".encode().decode("cp1251")


@pytest.mark.parametrize("new", ["", "dose,soil\n"])
def test_new_rows_that_cannot_be_read_are_refused_by_their_file(run, chances, new):
    assert "new.csv: " in run(f"predict old.csv new.csv {OPTIONS}", new, status=2)[1]
