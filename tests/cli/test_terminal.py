"""What reaches a terminal, a pipe and a program with no console."""

import errno
import io
import json
import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from explorer.cli import main
from explorer.cli.terminal import Output
from explorer.document.dataset import Dataset
from explorer.document.document import Document, Project
from explorer.files.project import save_project

NAME = "a\x1b[2J\x07\r\n\t\x9b\x7f\u202eb"


def raw_controls(text):
    return {c for c in text if unicodedata.category(c) in ("Cc", "Cf")} - {"\n"}


@pytest.fixture
def project(tmp_path):
    points = [[1, 2], [2, 1], [3, 5], [4, 4], [2, 4], [3, 3], [3.5, 2]]
    data = Dataset.of(points, [0, 1, 0, 1, 0, 1, 0], [NAME, "é"], [NAME, "v"])
    save_project(tmp_path / "p.logit", Project(Document.of(data)))
    return str(tmp_path / "p.logit")


@pytest.mark.parametrize(
    "words",
    [
        ["fit", "FILE", "--predict=1,2"],
        ["fit", "FILE", "--positive", "none"],
        ["render", "FILE", "-o", NAME],
    ],
)
def test_control_characters_in_names_are_shown_and_not_obeyed(project, capsys, words):
    main([project if word == "FILE" else word for word in words])
    said = "".join(capsys.readouterr())
    assert r"a\u001b[2J\u0007\u000d\u000a\u0009\u009b\u007f\u202eb" in said
    assert not raw_controls(said)


def test_argparse_repeats_no_control_character(capsys):
    with pytest.raises(SystemExit):
        main(["fit", "t.csv", NAME])
    said = capsys.readouterr().err
    assert r"a\u001b[2J" in said
    assert not raw_controls(said)


def test_json_keeps_names_exact(project, capsys):
    main(["fit", project, "--json"])
    assert json.loads(capsys.readouterr().out)["classes"] == [NAME, "é"]


@pytest.mark.parametrize(("terminal", "wanted"), [(False, b"\x1b,1\r\n"), (True, b"\\u001b,1\n")])
def test_data_is_exact_except_on_a_terminal(terminal, wanted):
    stream = io.TextIOWrapper(io.BytesIO(), newline="")
    stream.isatty = lambda: terminal
    output = Output(stream)
    output.buffer.write(b"\x1b,1\r\n")
    output.flush()
    assert stream.buffer.getvalue() == wanted


def test_a_pipe_gets_utf8_whatever_the_code_page(project, monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr(sys, "stdout", pipe)
    assert main(["fit", project]) == 0
    assert "θ".encode() in pipe.buffer.getvalue()


@pytest.mark.parametrize(("options", "status"), [([], 0), (["--alpha=1000", "--l2=5"], 1)])
def test_a_closed_pipe_leaves_the_status_as_it_would_be(project, options, status):
    reader, writer = os.pipe()
    os.close(reader)
    words = [sys.executable, "-m", "explorer", "fit", project, *options]
    done = subprocess.run(words, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (status, b"")


@pytest.mark.parametrize(("error", "status"), [(errno.EINVAL, 0), (errno.ENOSPC, 2)])
def test_windows_closed_pipe_is_no_failure_but_a_full_disk_is(project, capsys, error, status):
    def fail():
        raise OSError(error, "No room")

    log = Path(project).with_suffix(".txt")
    with log.open("w", encoding="utf-8") as file, pytest.MonkeyPatch.context() as patch:
        patch.setattr(file, "flush", fail)
        patch.setattr(file, "reconfigure", lambda **_: None)
        patch.setattr(sys, "stdout", file)
        assert main(["fit", project]) == status
    assert ("Cannot write the output: No room" in capsys.readouterr().err) == bool(status)


def test_it_works_with_no_console(project, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["fit", project, "--save", str(tmp_path / "p.csv")]) == 0
    assert (tmp_path / "p.csv").exists()
    assert main(["fit", "absent.csv"]) == 2
