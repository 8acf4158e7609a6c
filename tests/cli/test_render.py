"""How `render` trains, what it refuses, and what a terminal sees of long work."""

import io
import json
import subprocess
import sys
import threading
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from explorer.cli import main, render, terminal
from explorer.document.document import Project, View
from explorer.document.examples import Recipe, generate
from explorer.files.project import decode_project, encode_project
from explorer.files.tables import points_csv
from explorer.model.limits import Refusal
from explorer.model.run import Run
from tests.cli.test_starting import ROOT, command

DOCUMENT = generate("overlapping", Recipe(40))


@pytest.fixture
def table(tmp_path):
    (tmp_path / "t.csv").write_bytes(points_csv(DOCUMENT.dataset))
    return tmp_path / "t.csv"


def saved(folder, **view):
    content = json.loads(encode_project(Project(DOCUMENT)))
    content["view"] |= view
    (folder / "p.logit").write_text(json.dumps(content))
    return folder / "p.logit"


@pytest.fixture
def drawn(monkeypatch):
    """The projects that reach the drawing, which is left out."""
    projects = []
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    monkeypatch.setattr("explorer.ui.window.application.make_application", lambda: None)
    monkeypatch.setattr("explorer.ui.style.styling.apply_theme", lambda _: None)
    monkeypatch.setattr(render, "_draw", lambda project, _: projects.append(project) or (b"", None))
    return projects


@pytest.mark.parametrize(
    ("words", "optimizer"),
    [
        ("", "newton"),
        ("--degree 3 --l1 1 --view quality", "newton"),
        ("--view surface", "newton"),
        ("--view arithmetic", "newton"),
        ("--optimizer gd", "gd"),
        ("--optimizer adam", "adam"),
        ("--alpha 0.1", "gd"),
        ("--steps 0", "gd"),
        ("--start zero", "gd"),
        ("--view cost", "gd"),
        ("--view landscape", "gd"),
        ("--view surface --option surface.picture=bowl", "gd"),
        ("--view arithmetic --option arithmetic.part=step", "gd"),
        ("--option canvas.trail=true", "gd"),
    ],
)
def test_a_still_descends_only_if_the_path_matters(table, drawn, words, optimizer):
    assert main(["render", str(table), "-o", str(table.with_name("a.png")), *words.split()]) == 0
    assert drawn[0].document.settings.optimizer == optimizer


def test_a_gif_and_a_project_keep_their_descent(table, drawn, tmp_path):
    main(["render", str(table), "-o", str(tmp_path / "a.gif")])
    main(["render", str(saved(tmp_path)), "-o", str(tmp_path / "a.png")])
    assert [project.document.settings.optimizer for project in drawn] == ["gd", "gd"]


def test_a_fast_still_shows_no_trail(table):
    assert command("render", table, "-o", table.with_name("a.svg")).returncode == 0
    words = "".join(ElementTree.parse(table.with_name("a.svg")).getroot().itertext())
    assert "wrong" in words and "earlier steps" not in words


@pytest.mark.parametrize("bounds", [[0, 5e-324, 0, 1], [0, 1, 0, 1e-305], [1, 1 + 3e-16, 0, 1]])
def test_bounds_too_small_to_draw_give_way_to_the_usual_ones(tmp_path, bounds):
    pictures = []
    for view in (bounds, None):
        finished = command("render", saved(tmp_path, bounds=view), "-o", tmp_path / "a.png")
        assert (finished.returncode, finished.stderr) == (0, "")
        pictures.append((tmp_path / "a.png").read_bytes())
    assert pictures[0] == pictures[1]


@pytest.mark.parametrize(
    ("view", "cause"),
    [
        ({"bounds": [1, 0, 0, 1]}, "rectangle"),
        ({"options": {"canvas.shading": "no"}}, "canvas.shading"),
        ({"options": {"canvas.shadin": False}}, "canvas.shadin"),
        ({"options": {"surface.picture": "cube"}}, "surface.picture"),
        ({"options": {"landscape.zoom": "far"}}, "landscape.zoom"),
        ({"options": {"view": "none such"}}, "none such"),
        ({"options": {"slice.across": "height"}}, "height"),
    ],
)
def test_a_damaged_view_is_refused_by_name(drawn, tmp_path, capsys, view, cause):
    assert main(["render", str(saved(tmp_path, **view)), "-o", str(tmp_path / "a.png")]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "a.png").exists()


def test_an_option_replaces_a_damaged_one(drawn, tmp_path):
    path = saved(tmp_path, options={"canvas.shading": "no", "landscape.zoom": 2})
    assert main(["render", str(path), "-o", f"{path}.png", "--option=canvas.shading=false"]) == 0
    assert repr(drawn[0].view.options) == repr({"landscape.zoom": 2.0, "canvas.shading": False})


def test_bounds_that_cannot_be_opened_are_not_saved():
    project = replace(Project(DOCUMENT), view=View((0, 1e-310, 0, 1), {"view": "table"}))
    assert decode_project(encode_project(project)).view == View(None, {"view": "table"})


@pytest.mark.parametrize(
    "broken",
    [
        "from explorer.ui.plots.scene import Scene; Scene.draw",
        "from explorer.ui.plots import legend; legend.paint_marker",
        "from pyqtgraph import PlotCurveItem; PlotCurveItem.getPath",
    ],
)
def test_a_fault_in_painting_is_no_success(table, broken):
    code = f"{broken} = lambda *_: 1 / 0; from explorer.cli import main; raise SystemExit(main())"
    words = [sys.executable, "-c", code, "render", table, "-o", table.with_name("a.png")]
    done = subprocess.run(words, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert (done.returncode, "ZeroDivisionError" in done.stderr) == (2, True)
    assert not table.with_name("a.png").exists()


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.told = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "step 7" in text:
            self.told.set()
        return super().write(text)

    def last_line(self):
        """As it stands once each carriage return has been obeyed."""
        line = ""
        for text in self.getvalue().split("\r"):
            line = text + line[len(text) :]
        return line.strip()


@pytest.mark.parametrize("refusal", ["", "No."])
def test_a_terminal_sees_the_steps_of_a_long_fit_and_then_only_the_result(
    table, monkeypatch, refusal
):
    screen, train = Terminal(), Run.train

    def slowly(run, *pause):
        train(run, *pause)
        screen.told.wait(30)
        if refusal:
            raise Refusal(refusal)
        return run

    monkeypatch.setattr(terminal, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(Run, "train", slowly)
    monkeypatch.setattr(sys, "stderr", screen)
    main(["fit", str(table), "--optimizer=gd", "--steps=7"])
    assert "Training: step 7 of at most 7 (" in screen.getvalue()
    assert screen.last_line() == (refusal and f"logit-explorer: {refusal}")


def test_a_pipe_sees_no_progress(table, monkeypatch, capsys):
    monkeypatch.setattr(terminal, "_QUIET_SECONDS", 0)
    assert main(["fit", str(table), "--optimizer=gd"]) == 0
    assert capsys.readouterr().err == ""
