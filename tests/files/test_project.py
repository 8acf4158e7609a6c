"""Projects come back bit for bit, and anything else is refused with the reason."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.document.dataset import Dataset
from explorer.document.document import Document, Moment, Project, View
from explorer.document.examples import Recipe, generate
from explorer.document.table import Roles
from explorer.files.atomic import write_atomically
from explorer.files.project import decode_project, encode_project, load_project
from explorer.model.limits import Refusal
from explorer.model.run import Run
from explorer.model.settings import Settings

VERSION_1 = Path(__file__).with_name("version-1.logit")
VERSION_2 = Path(__file__).with_name("version-2.logit")
numbers = st.floats(-1e100, 1e100)


@given(
    st.lists(st.tuples(numbers, numbers, st.integers(0, 2)), max_size=30),
    st.lists(st.text(), min_size=6, max_size=6),
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=3, max_size=3),
)
def test_a_project_comes_back_bit_for_bit(rows, names, start):
    points, labels = [row[:2] for row in rows], [row[2] for row in rows]
    dataset = Dataset.of(points, labels, names[:3], names[3:5], names[5])
    document = Document(dataset, Settings(l2=0.1, alpha=1 / 3, positive=1), (Settings(degree=4),))
    view = View((0.1, 0.2, -3.0, 4.0), {"view": "],[", "n": 2, "on": True})
    again = decode_project(encode_project(Project(document, Moment(np.array([start]), 7), view)))
    data = again.document.dataset
    assert data.points.tobytes() == dataset.points.tobytes()
    assert (data.labels.tolist(), data.classes) == (labels, dataset.classes)
    assert (*data.axis_names, data.label_name) == tuple(names[3:])
    assert (again.document.settings, again.document.rivals) == (document.settings, document.rivals)
    assert (again.moment.start.tolist(), again.moment.step, again.view) == ([start], 7, view)


@pytest.mark.parametrize("indent", [None, 1])
def test_a_large_project_comes_back_however_its_json_is_laid_out(indent):
    document = generate("four", Recipe(30_000))
    content = json.dumps(json.loads(encode_project(Project(document))), indent=indent)
    again = decode_project(content.encode()).document.dataset
    assert again.points.tobytes() == document.dataset.points.tobytes()


def test_a_project_of_format_1_opens_whole():
    project = load_project(VERSION_1)
    data, settings = project.document.dataset, project.document.settings
    assert data.class_names == ["fail", "pass", "=1+1"]
    assert (data.classes[1].colour, data.axis_names, data.one_unit) == ("#aa00ff", ("a", "b"), True)
    assert (data.numbers.tolist(), data.points[2].tolist()) == ([1, 2, 4, 5, 6, 9], [0.1, 1e-7])
    assert (settings.degree, settings.terms_off, settings.threshold) == (2, ((1, 1),), 0.6)
    assert project.document.rivals[0].optimizer == "bfgs"
    assert (data.table, data.roles, data.added) == (None, None, 0)
    assert (settings.start, project.document.rivals[0].start) == ("zero", "zero")
    assert project.view == View((-4.0, 4.0, -3.0, 3.0), {"view": "race", "cost.log_cost": True})
    run = Run(project.document.problem(), project.moment.start).train()
    assert run.at(project.moment.step)[0] == pytest.approx(project.moment.theta, rel=1e-9)


def test_a_project_of_format_2_opens_whole():
    project = load_project(VERSION_2)
    data, settings = project.document.dataset, project.document.settings
    assert (data.axis_names, data.class_names) == (("hours", "sleep"), ["fail", "pass"])
    assert (data.numbers.tolist(), data.points[-1].tolist()) == ([1, 2, 4, 5, 7], [2.5, 8.0])
    assert (data.table_rows, data.added) == (6, 1)
    assert data.points[2:4].tolist() == [[4, 7], [5, 6.5]]
    assert (data.roles, data.table.lines.tolist()) == (Roles((1, 2), 4), [2, 3, 4, 6, 7, 8])
    assert data.table.names == ("name", "hours", "sleep", "fee", "result")
    assert data.table.preview(3)[2] == ("Cy", "3", "NA", "", "pass")
    assert (data.table.columns[3].kind, data.table.columns[3].numbers[1]) == ("number", 2.25)
    assert (settings.start, settings.seed, settings.l2) == ("guess", 3, 0.5)
    assert project.document.rivals[0].start == "zero"
    assert project.view == View((0.0, 6.0, 4.0, 9.0), {"view": "table"})
    run = Run(project.document.problem(), project.moment.start).train()
    assert run.at(project.moment.step)[0] == pytest.approx(project.moment.theta, rel=1e-9)


def test_saving_a_project_of_format_1_loses_nothing_that_it_held():
    def holds(new, old):
        if isinstance(old, dict):
            return all(holds(new[key], value) for key, value in old.items())
        if isinstance(old, list):
            return all(holds(*pair) for pair in zip(new, old, strict=True))
        return new == old

    saved = json.loads(encode_project(load_project(VERSION_1)))
    assert holds(saved, json.loads(changed(version=2)))


def changed(**changes):
    return json.dumps(json.loads(VERSION_1.read_bytes()) | changes).encode()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (b"x,y,class\n1,2,a", "not a project"),
        (VERSION_1.read_bytes()[:-40], "damaged"),
        (changed(version=3, later="anything"), "newer version"),
        (changed(format="other"), "not a Logit Explorer project"),
        (changed(points=[[1, 0, 0, 7]]), "class does not exist"),
        (changed(points=[[1, 0, 0]]), "4 values"),
        (changed(points=[[2, 0, 0, 0], [1, 0, 0, 0]]), "do not rise"),
        (changed(points=[[1, None, 0, 0]]), "points"),
        (changed(settings={"degree": 11}), "degree"),
        (changed(run={"start": [[1.0]]}), "weights do not match"),
        (changed(view={"bounds": [1, 1, 0, 1]}), "rectangle"),
        (changed(points=[[]] * 10).replace(b"[]", b"[" + b"0," * 500_000 + b"0]"), "1,000,000"),
    ],
    ids=range(13),
)
def test_a_bad_project_is_refused_with_the_reason(content, cause):
    with pytest.raises(Refusal, match=cause):
        decode_project(content)


@pytest.mark.parametrize("sample", [VERSION_1, VERSION_2], ids=["1", "2"])
@given(st.integers(0, 10**4), st.binary(max_size=4), st.sampled_from([b"", b"-1", b"1e99", b"[]"]))
def test_any_damage_gives_a_project_or_a_refusal(sample, place, noise, word):
    content = sample.read_bytes()
    place %= len(content)
    for patch in (noise, word):
        try:
            project = decode_project(content[:place] + patch + content[place + 1 :])
        except Refusal as refusal:
            assert len(str(refusal)) > 10
        else:
            assert decode_project(encode_project(project)).view == project.view


@pytest.mark.skipif(os.name != "posix", reason="it uses signals")
def test_a_kill_during_a_save_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "work.logit"
    path.write_bytes(b"old")
    code = (
        "import os, sys, pathlib; from explorer.files.atomic import write_atomically;"
        "os.fsync = lambda _: os.kill(os.getpid(), 9);"
        "write_atomically(pathlib.Path(sys.argv[1]), b'new')"
    )
    assert subprocess.run([sys.executable, "-c", code, path], check=False).returncode == -9
    assert path.read_bytes() == b"old"


@pytest.mark.skipif(os.name != "posix", reason="it uses POSIX permissions")
def test_a_read_only_folder_is_refused_and_the_old_file_stays(tmp_path):
    folder = tmp_path / "locked"
    folder.mkdir()
    (folder / "work.logit").write_bytes(b"old")
    (folder / "work.logit").chmod(0o666)
    folder.chmod(0o555)
    code = (
        "import os, sys, pathlib; from explorer.files.atomic import write_atomically;"
        "os.chdir(sys.argv[1]); os.path.realpath = str;"
        "os.geteuid() or os.setuid(65534);"  # root may write anywhere
        "write_atomically(pathlib.Path('work.logit'), b'new')"
    )
    done = subprocess.run([sys.executable, "-c", code, folder], capture_output=True, check=False)
    assert b"Refusal: Cannot write work.logit: Permission denied" in done.stderr
    assert (folder / "work.logit").read_bytes() == b"old"


@pytest.mark.skipif(os.name != "posix", reason="it uses POSIX permissions")
def test_a_save_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o600)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o600,
    )
