"""Starting with no display, rendering without one, and running from an installed wheel."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

from explorer.cli import desktop, main, system
from explorer.document.examples import Recipe, generate
from explorer.files.tables import points_csv

ROOT = Path(__file__).resolve().parents[2]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")


def command(*words, cwd=ROOT, **variables):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {k: v for k, v in os.environ.items() if k not in hidden} | variables
    words = [sys.executable, "-m", "explorer", *words]
    return subprocess.run(
        words, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", timeout=120
    )


@pytest.fixture
def table(tmp_path):
    (tmp_path / "three.csv").write_bytes(points_csv(generate("three", Recipe(60)).dataset))
    return tmp_path / "three.csv"


@linux_only
@pytest.mark.parametrize("variables", [{}, {"QT_QPA_PLATFORM": "no-such-platform"}])
def test_with_no_display_it_says_what_to_do(variables):
    done = command(**variables)
    assert done.returncode == 2
    assert "xvfb-run" in done.stderr


@linux_only
def test_a_missing_library_is_named_with_its_cure(monkeypatch, capsys):
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(system, "_loads", lambda library: "cursor" not in library)
    assert main([]) == 2
    assert "sudo apt-get install libxcb-cursor0" in capsys.readouterr().err


@linux_only
def test_the_desktop_entry_starts_this_python(tmp_path):
    assert command("--add-to-menu", XDG_DATA_HOME=str(tmp_path)).returncode == 0
    entry = (tmp_path / "applications/logit-explorer.desktop").read_text()
    assert f'Exec="{sys.executable}" -m explorer %f' in entry
    assert (tmp_path / "icons/hicolor/scalable/apps/logit-explorer.svg").exists()


@linux_only
def test_a_bundle_claims_projects_once_and_again_after_a_move(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", "/here/logit-explorer")
    desktop.claim_projects()
    entry = tmp_path / "applications/logit-explorer.desktop"
    kind = ElementTree.parse(tmp_path / "mime/packages/logit-explorer.xml").getroot()[0]
    assert kind.find("{*}glob").get("pattern") == "*.logit"
    assert f"MimeType={kind.get('type')};" in entry.read_text()
    entry.write_text(entry.read_text() + "NoDisplay=true\n")
    desktop.claim_projects()
    assert "NoDisplay" in entry.read_text()
    monkeypatch.setattr(sys, "executable", "/over there/logit-explorer")
    desktop.claim_projects()
    assert 'Exec="/over there/logit-explorer" %f' in entry.read_text()


def test_render_needs_no_display(table):
    for name, options in [
        ("a.png", ["--size", "900x500", "--view", "landscape", "--dark"]),
        ("a.svg", []),
        ("a.gif", ["--size", "480x270", "--steps", "6"]),
    ]:
        done = command("render", table, "-o", table.with_name(name), *options)
        assert (done.returncode, done.stderr) == (0, "")
    with Image.open(table.with_name("a.png")) as png, Image.open(table.with_name("a.gif")) as gif:
        assert (png.size, gif.size) == ((900, 500), (480, 270))
        assert gif.n_frames > 6 * 5  # it glides between its six steps
    assert "wrong" in "".join(ElementTree.parse(table.with_name("a.svg")).getroot().itertext())


def test_the_wheel_runs_outside_the_checkout_with_its_assets(table, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
        capture_output=True,
    )
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    ours = {path.relative_to(ROOT) for path in (ROOT / "assets").rglob("*.*")}
    assert {
        path.relative_to(site / "explorer") for path in (site / "explorer/assets").rglob("*.*")
    } == ours
    where = [sys.executable, "-c", "from explorer.files.assets import ASSETS; print(ASSETS)"]
    assert (
        Path(subprocess.check_output(where, cwd=site, text=True).strip())
        == site / "explorer/assets"
    )
    assert command("render", table, "-o", "a.png", cwd=site).returncode == 0
