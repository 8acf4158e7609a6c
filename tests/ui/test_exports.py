"""What the window writes and copies."""

import shutil
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication, QFileDialog

from explorer.document import edits
from explorer.model.run import Run
from explorer.ui.dialogs.task import Task
from explorer.ui.filing import exporting
from explorer.ui.offscreen.renderer import SUBJECTS, PictureSpec
from explorer.ui.plots.scene import Scene
from explorer.ui.style import theme
from tests.ui.user import pixels_of

NAME = "<b>x</b> & y"


@pytest.fixture
def fitted(user):
    user.load("overlapping")
    user.state.edit("Rename", lambda d: edits.rename_class(d, 0, NAME))
    user.finish()
    return user


def export(user, path, kind, subject="The canvas", size=(640, 400)):
    def fill(dialog):
        user.choose(dialog.subject, subject)
        user.choose(dialog.kind, kind)
        for side, value in zip(dialog.sides, size, strict=True):
            side.setValue(value)
        user.press("Export", dialog)

    user.will_answer(fill)
    user.will_pick(path)
    user.command("picture")
    return path


def test_a_png_has_the_chosen_size_and_leaves_the_run_alone(fitted, tmp_path):
    frame = fitted.frame
    with Image.open(export(fitted, tmp_path / "a.png", "PNG image", size=(1501, 900))) as image:
        assert image.size == (1501, 900)
        assert (0x00, 0x72, 0xB2) in {colour for _, colour in image.convert("RGB").getcolors(10**6)}
    assert fitted.frame is frame


@pytest.mark.parametrize("subject", SUBJECTS.values())
def test_every_svg_is_shapes_and_text(fitted, tmp_path, subject):
    root = ElementTree.parse(export(fitted, tmp_path / "a.svg", "SVG drawing", subject)).getroot()
    tags = {element.tag.partition("}")[2] for element in root.iter()}
    assert "text" in tags
    assert not tags & {"image", "b"}
    if subject == "The canvas":
        assert NAME in [element.text for element in root.iter()]


def test_a_point_at_the_edge_of_the_canvas_is_in_a_picture_of_any_shape(user, tmp_path):
    view = user.canvas.view
    user.click([0.97 * view.right, 0])
    assert user.data.points[0, 0] > 5.5
    with Image.open(export(user, tmp_path / "a.png", "PNG image", size=(500, 900))) as image:
        below_the_legend = image.convert("RGB").crop((0, 200, 500, 900))
        assert (0x00, 0x72, 0xB2) in {colour for _, colour in below_the_legend.getcolors(10**6)}


def test_a_gif_loops_and_glides_between_the_steps(fitted, tmp_path):
    fitted.state.configure("Newton", optimizer="newton")
    steps = fitted.finish().step
    with Image.open(export(fitted, tmp_path / "a.gif", "GIF of the run, with its cost")) as image:
        assert (image.size, image.info["loop"]) == ((640, 400), 0)
        assert image.n_frames > 4 * steps


def test_the_picture_and_the_equation_go_to_the_clipboard(fitted):
    clipboard = QApplication.clipboard()
    fitted.keys("Ctrl+C")
    assert len(np.unique(pixels_of(clipboard.image()))) > 100
    fitted.command("copy_text")
    assert f"{fitted.frame.hypothesis.weights[0, 1]:.7g} x₁" in clipboard.text()
    fitted.command("copy_latex")
    assert "\\begin{align*}" in clipboard.text()


def part_way(user, monkeypatch, steps):
    """Paused at step 300 of a run that rests not far ahead. No other run can be trained."""
    monkeypatch.setattr("explorer.training.trainer._LOOK_AHEAD_SECONDS", 0.01)
    user.load("overlapping")
    user.state.configure("Slow", alpha=1e-4, steps=steps)
    user.wait(lambda: user.state.player.settled)
    player = user.state.player
    user.wait(lambda: user.state.playback(player.seek, 300) or user.frame.step == 300)
    user.rest()
    assert user.frame.run.outcome is None
    monkeypatch.setattr(Run, "train", lambda *_: pytest.fail("it was trained again"))
    return user.frame


def test_a_picture_of_an_unfinished_run_takes_no_step(user, monkeypatch, tmp_path):
    frame = part_way(user, monkeypatch, 10**9)
    recorded = frame.run.steps
    QApplication.clipboard().clear()
    svg = export(user, tmp_path / "a.svg", "SVG drawing").read_text(encoding="utf-8")
    assert "step 300" in svg.lower()
    user.keys("Ctrl+C")
    assert QApplication.clipboard().image().size() == user.canvas.size() * 2
    assert (user.frame, frame.run.steps) == (frame, recorded)


def test_a_gif_finishes_the_windows_run_and_its_bar_only_advances(user, monkeypatch, tmp_path):
    frame, heard, progress = part_way(user, monkeypatch, 6000), [], Task.progress

    def hear(task, share):
        if task.stage:
            heard.append((task.stage.split()[0], share))
        progress(task, share)

    monkeypatch.setattr(Task, "progress", hear)
    monkeypatch.setattr("explorer.ui.offscreen.renderer._MOST_GIF_FRAMES", 12)
    exporting.write_picture(
        user.window.filing, PictureSpec("cost", ".gif", 300, 200), tmp_path / "a"
    )
    shares = [share for _, share in heard]
    assert (shares, shares[-1]) == (sorted(shares), pytest.approx(1))
    for stage in ("Training:", "Drawing", "Compressing"):
        assert len({share for said, share in heard if said == stage}) > 2
    user.rest()
    assert (frame.run.steps, user.frame.step) == (6000, 300)


def test_a_fault_in_painting_writes_no_file(fitted, monkeypatch, tmp_path):
    monkeypatch.setattr(Scene, "_draw_lines", lambda _, layer, __: 1 / (not layer.exported))
    spec = PictureSpec("canvas", ".png", 300, 300)
    with pytest.raises(ZeroDivisionError):
        exporting.write_picture(fitted.window.filing, spec, tmp_path / "a.png")
    assert not (tmp_path / "a.png").exists()


def test_the_script_and_the_tables_describe_the_step_on_show(fitted, tmp_path):
    fitted.state.playback(fitted.state.player.seek, 4)
    fitted.rest()
    for command in ("script", "weights_csv", "history_csv", "predictions_csv", "points_csv"):
        fitted.will_pick(tmp_path / command)
        fitted.command(command)
    printed = subprocess.check_output([sys.executable, tmp_path / "script.py"], encoding="utf-8")
    assert f"{fitted.frame.cost:.6f}"[:-1] in printed
    lines = {path.stem: path.read_text("utf-8-sig").splitlines() for path in tmp_path.glob("*.csv")}
    assert repr(float(fitted.frame.hypothesis.weights[0, 0])) in lines["weights_csv"][1]
    assert len(lines["history_csv"]) == fitted.frame.run.steps + 2
    assert len(lines["predictions_csv"]) == len(lines["points_csv"]) == 201


def test_the_script_waits_for_a_reopened_run_to_catch_up(fitted, tmp_path):
    fitted.state.configure("Slow", alpha=1e-4, steps=30_000)
    fitted.state.restart()
    fitted.finish()
    fitted.state.open(fitted.state.project())
    fitted.wait(lambda: fitted.frame)
    fitted.will_pick(tmp_path / "late.py")
    fitted.command("script")
    assert "STEPS = 30000" in (tmp_path / "late.py").read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="the offscreen platform is too narrow")
def test_the_theme_and_the_layout_are_remembered_and_a_room_gets_larger_type(new_user):
    user = new_user()
    user.command("dark")
    assert user.picture().mean() < 60
    height = user.window.parts.status.line.fontMetrics().height()
    user.keys("F5")
    assert user.window.parts.status.line.fontMetrics().height() > height
    user.keys("F5")
    user.keys("F6")
    user.wait(lambda: user.canvas.width() == user.window.width())
    user.keys("F6")
    user.window.showNormal()
    user.window.resize(1100, 600)
    user.command("quit")
    again = new_user()
    assert (theme.current().dark, again.window.size().toTuple()) == (True, (1100, 600))


def test_an_export_is_offered_in_the_folder_of_the_last_one(fitted, tmp_path, monkeypatch):
    offered, slides = [], tmp_path / "slides"
    slides.mkdir()

    def choose(window, title, name, kinds):
        offered.append(name)
        return str(slides / f"{len(offered)}.csv"), ""

    monkeypatch.setattr(QFileDialog, "getSaveFileName", choose)
    exporting.predictions(fitted.window.filing)
    exporting.predictions(fitted.window.filing)
    assert [name.startswith(str(slides)) for name in offered] == [False, True]


def test_the_large_picture_is_the_one_that_is_offered(fitted):
    offered = []

    def look(dialog):
        offered.append(dialog.spec().subject)
        dialog.reject()

    fitted.view("sigmoid")
    for large in ("canvas", "cost", "details"):
        fitted.window.arrangement.enlarge(large, False)
        fitted.will_answer(look)
        fitted.command("picture")
    assert offered == ["canvas", "cost", "sigmoid"]
