"""`logit-explorer check` reads a pipe as it reads a file."""

import io
import json

import numpy as np
import pytest

from explorer.cli import main
from tests.model.students import descend

RANDOM = np.random.default_rng(1)
X = RANDOM.normal(size=(40, 2))
Y = (X @ [1, -1] + RANDOM.logistic(size=40) > 0).astype(int)
UPHILL = descend(X, Y, 0.3, 6, "wrong_sign")
PRINTED = "\n".join(f"θ = {theta}" for theta in UPHILL)


def as_npy(thetas):
    np.save(file := io.BytesIO(), thetas)
    return file.getvalue()


@pytest.fixture
def piped(tmp_path, monkeypatch):
    table = tmp_path / "points.csv"
    np.savetxt(table, np.column_stack([X, Y]), delimiter=",")

    def run(content):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
        return main(["check", str(table), "-", "--alpha", "0.3", "--json"])

    return run


@pytest.mark.parametrize("form", ["utf-8", "utf-8-sig", "utf-16", "npy"])
def test_piped_thetas_may_be_text_or_an_array(piped, capsys, form):
    assert piped(as_npy(UPHILL) if form == "npy" else PRINTED.encode(form)) == 1
    found = json.loads(capsys.readouterr().out)
    assert (found["step"], found["cause"]) == (1, "wrong_sign")


def test_a_pipe_that_holds_neither_is_refused(piped, capsys):
    assert piped(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR") == 2
    assert "pipe: it is neither text nor a .npy file" in capsys.readouterr().err
    assert piped(as_npy(UPHILL)[:-9]) == 2
    assert "Cannot read the pipe" in capsys.readouterr().err


def test_what_was_assumed_of_the_points_is_told(piped, tmp_path, capsys):
    names = [[["No", "N"], ["Yes", "Y"]][y][k % 2] for k, y in enumerate(Y)]
    rows = (f"{a},{b},{name}\n" for (a, b), name in zip(X, names, strict=True))
    (tmp_path / "points.csv").write_text("".join(rows))
    assert piped(PRINTED.encode()) == 1
    out, err = capsys.readouterr()
    assert json.loads(out)["cause"] == "wrong_sign"
    assert "“Yes” and “Y” are one class." in err
