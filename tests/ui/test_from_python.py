"""`explorer.show` and a result's picture, from this process, a script and a real kernel."""

import base64
import io
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import explorer
from explorer.document.dataset import Dataset
from explorer.document.document import Document, Project
from explorer.files.messages import received, send
from explorer.files.project import decode_project, encode_project
from explorer.notebook import viewer as viewer_module
from explorer.ui.window.caller import Caller
from tests.model.students import descend

RANDOM = np.random.default_rng(1)
X = RANDOM.normal(1, 1.5, (40, 2))
Y = (X @ [1, -1] + RANDOM.logistic(0.8, size=40) > 0).astype(int)
ROOT = str(Path(explorer.__file__).parents[1])


@pytest.fixture
def scratch(home, tmp_path, monkeypatch):
    """The temporary folder, of this process and of those that it starts."""
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setenv("PYTHONPATH", ROOT)
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def line(user):
    """The test's own window, with the test as its caller."""
    hears, says, answers, tells = map(os.fdopen, [*os.pipe(), *os.pipe()], ["rb", "wb"] * 2)
    project = encode_project(Project(Document.of(Dataset.of(X, Y, ["0", "1"]))))
    Caller(user.window, project, received(hears), tells)
    user.rest()

    def ask(*words):
        for word in (*words, "get"):
            send(says, word)
        return next(received(answers))[1]

    yield ask, says
    for pipe in (says, hears, tells, answers):
        pipe.close()
    user.wait(lambda: all(thread.name != "caller" for thread in threading.enumerate()))


def test_points_that_are_drawn_go_back_and_a_waiting_caller_needs_no_saving(user, line):
    ask, _ = line
    assert ask() == b""
    user.click((0.5, 0.5))
    data = decode_project(ask("wait")).document.dataset
    np.testing.assert_array_equal(data.points, user.data.points)
    assert len(data) == 41
    assert user.window.close()


@pytest.mark.parametrize("ending", ["interrupted", "ended"])
def test_the_window_asks_to_save_once_nobody_waits(user, line, ending):
    ask, pipe = line
    user.click((0.5, 0.5))
    ask("wait")
    ask("go") if ending == "interrupted" else pipe.close()
    user.wait(user.window.recovery.copy.exists)
    said = user.will_answer("Cancel")
    assert not user.window.close()
    assert "Save the changes" in said[0]


def test_labels_keep_their_type_and_the_settings_reach_the_window(monkeypatch):
    sent = []
    monkeypatch.setattr(viewer_module, "Viewer", lambda *arguments: sent.append(arguments))
    explorer.show(pd.DataFrame(X, columns=["a", "b"]), pd.Series(Y, name="passed"), degree=2)
    explorer.show(X, Y, descend(X, Y, 0.3, 4, "no_sigmoid"), alpha=0.3)
    explorer.show(X, Y, start=[1, 2, 3], scaling=False, positive=0)
    explorer.show(degree=3)
    (framed, names, _), (checked, *_), (started, *_), (blank, *_) = sent
    data = framed.document.dataset
    assert (data.axis_names, data.label_name, names) == (("a", "b"), "passed", [0, 1])
    assert (framed.document.settings.degree, framed.document.settings.start) == (2, "guess")
    assert (checked.moment.step, checked.view.options) == (1, {"view": "check"})
    assert started.moment.start.tolist() == [[1, 2, 3]] and started.document.positive == 0
    assert (len(blank.document.dataset), blank.document.settings.degree) == (0, 3)
    assert X.flags.writeable
    with pytest.raises(TypeError, match="degre"):
        explorer.show(X, Y, degre=2)
    with pytest.raises(ValueError, match="both the points and their labels"):
        explorer.show(X)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere there is always a display")
def test_with_no_display_it_says_what_to_use_and_a_result_still_has_its_picture(
    scratch, monkeypatch
):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(RuntimeError, match=r"no display.*\nexplorer\.fit"):
        explorer.show(X, Y)
    table = pd.DataFrame(X, columns=["<script>a</script>", "b & c"])
    result = explorer.fit(table, np.where(Y, "<b>yes", "no"))
    html = result._repr_html_()
    assert "&lt;script&gt;a" in html and "<script" not in html and "<b>yes" not in html
    assert "Std. error" in html and f"{abs(result.theta[0, 1]):.5g}" in html
    picture = Image.open(io.BytesIO(base64.b64decode(re.search('base64,([^"]+)', html)[1])))
    assert picture.size == (1120, 840) and len(picture.getcolors(10**6)) > 100
    assert not list(scratch.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="it looks for the process with a signal")
def test_the_window_outlives_a_script_with_no_main_guard(scratch, tmp_path):
    (tmp_path / "queue.py").write_text("raise SystemExit('the window read my folder')")
    (script := tmp_path / "code" / "mine.py").parent.mkdir()
    script.write_text(
        "import explorer\nv = explorer.show()\nprint(v._process.pid, v.points.shape, len(v.labels))"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, cwd=tmp_path)
    pid, rest = done.stdout.split(" ", 1)
    try:
        assert (rest, done.stderr, done.returncode) == ("(0, 2) 0\n", "", 0)
        time.sleep(0.2)
        os.kill(int(pid), 0)
    finally:
        os.kill(int(pid), signal.SIGTERM)
    assert not list(scratch.iterdir())


def test_a_kernel_goes_from_a_data_frame_to_the_window_and_back(scratch, tmp_path, monkeypatch):
    manager = pytest.importorskip("jupyter_client.manager")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    over = {} if sys.platform == "win32" else {"transport": "ipc", "ip": str(tmp_path / "k")}
    kernel = manager.KernelManager(connection_file=str(tmp_path / "kernel.json"), **over)
    kernel.start_kernel()
    client = kernel.client()

    def cell(code, on_output=lambda: None):
        shown = {}

        def hear(message):
            shown.update(message["content"].get("data", {}))
            if message["msg_type"] == "stream":
                on_output()

        reply = client.execute_interactive(code, output_hook=hear, timeout=120)["content"]
        return reply.get("ename") or shown

    try:
        client.start_channels()
        client.wait_for_ready(120)
        opened = cell(
            "import sys, explorer, pandas as pd\n"
            "table = pd.DataFrame({'a': [1.5, 2, 3, 4, 5, 6], 'b': [3, 1, 4, 1, 5, 9]})\n"
            "viewer = explorer.show(table, [7, 7, 9, 7, 9, 9], l2=1)\nviewer"
        )
        assert opened == {"text/plain": "Viewer(open)"}
        waiting = "print(flush=True); viewer.wait()"
        assert cell(waiting, kernel.interrupt_kernel) == "KeyboardInterrupt"
        assert cell("viewer.closed, viewer.labels.tolist()") == {
            "text/plain": "(False, [7, 7, 9, 7, 9, 9])"
        }
        shown = cell("viewer.close()\nexplorer.fit(viewer.points, viewer.labels, l2=1)")
        assert "<img" in shown["text/html"] and "<table" in shown["text/html"]
        facts = cell(
            "viewer.closed, bool((viewer.points == table).all().all()), 'PySide6' in sys.modules"
        )
        assert facts == {"text/plain": "(True, True, False)"}
    finally:
        client.execute("viewer.close()", reply=True, timeout=60)
        client.stop_channels()
        kernel.shutdown_kernel(now=True)
    assert not list(scratch.iterdir())


def test_a_data_frame_comes_back_from_the_window_as_the_same_model(scratch):
    frame = pd.DataFrame({"a": X[:, 0], "day": pd.Timestamp(2024, 1, 1, 8), 7: X[:, 1] > 1})
    frame["day"] += pd.to_timedelta(np.arange(40) % 9, "D")
    frame["rank"] = pd.Categorical(np.arange(40) % 3, [2, 0, 1])
    labels = pd.Series(pd.Categorical(np.where(Y, "high", "low"), ["low", "high"], ordered=True))
    viewer = explorer.show(frame, labels)
    viewer.close()
    assert viewer.points.to_dict("list") == frame.to_dict("list")
    before, after = explorer.fit(frame, labels), explorer.fit(viewer.points, viewer.labels)
    assert (after.term_names, after.positive) == (before.term_names, "high")
    assert after.theta == pytest.approx(before.theta)
