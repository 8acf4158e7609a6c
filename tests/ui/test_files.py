"""Opening, saving and recovering, with nothing lost."""

import errno
import os
import subprocess
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QProgressDialog, QPushButton

from explorer.document import edits
from explorer.files import tables
from explorer.files.assets import ASSETS
from explorer.files.project import load_project
from explorer.ui.window.application import Mishaps
from tests.ui.user import RIGHT

PLAIN = "height,weight,kind\n1.5,2,no\n2.5,1,no\n3.5,5,yes\n4.5,4,yes\n"


@pytest.fixture
def worked(user):
    user.click((-2, 1))
    user.click((2, 1), RIGHT)
    return user


@pytest.fixture
def table(tmp_path):
    (tmp_path / "plain.csv").write_text(PLAIN)
    return tmp_path / "plain.csv"


def test_a_dropped_table_opens_at_once_and_is_listed_as_recent(user, table):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(table))])
    rest = (Qt.CopyAction, mime, Qt.LeftButton, Qt.NoModifier)
    for event in (QDragEnterEvent(QPoint(600, 300), *rest), QDropEvent(QPointF(600, 300), *rest)):
        QApplication.sendEvent(user.window, event)
    user.wait(lambda: user.frame)
    assert user.data.axis_names == ("height", "weight")
    user.keys("Ctrl+N")
    recent = user.window.menus.menus[">Open_&recent"]
    recent.aboutToShow.emit()
    recent.actions()[0].trigger()
    assert user.data.class_names == ["no", "yes"]


def test_save_never_overwrites_an_imported_table(user, table):
    user.window.open(table)
    user.click((3, 3))
    user.will_pick(table)
    said = user.will_answer("OK")
    user.keys("Ctrl+S")
    user.answered()
    assert "the table that you opened" in said[0]
    user.will_pick(table.with_name("work"))
    user.keys("Ctrl+S")
    user.click((2, 4))
    user.will_pick("")
    user.keys("Ctrl+S")
    assert len(load_project(table.with_name("work.logit")).document.dataset) == 6
    assert table.read_text() == PLAIN
    assert not user.window.filing.unsaved


def test_points_saved_as_csv_come_back_with_their_names(worked, tmp_path):
    worked.state.edit("Rename", lambda d: edits.rename_class(d, 0, "=1+1"))
    before = worked.data
    worked.will_pick(tmp_path / "points.csv")
    worked.command("save_as")
    assert worked.window.filing.unsaved
    worked.will_answer("Discard")
    worked.window.open(tmp_path / "points.csv")
    assert np.array_equal(worked.data.points, before.points)
    assert worked.data.class_names == ["=1+1", "B"]


@pytest.mark.parametrize("command", ["new", "quit", "example.xor"])
def test_unsaved_work_is_asked_about(worked, command, tmp_path):
    said = worked.will_answer("Cancel")
    worked.command(command)
    assert said == ["Save the changes to “Untitled”?"]
    worked.will_answer("Save")
    worked.will_pick("")
    worked.command(command)
    assert (len(worked.data), worked.window.isVisible()) == (2, True)
    worked.will_answer("Save")
    worked.will_pick(tmp_path / "kept.logit")
    worked.command(command)
    assert len(load_project(tmp_path / "kept.logit").document.dataset) == 2


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.csv", None, "gone.csv"),
        ("empty.csv", b"", "empty"),
        ("cut.logit", b'{"format": "logit-explorer", "ver', "damaged"),
        ("new.logit", b'{"format": "logit-explorer", "version": 99}', "newer version"),
    ],
)
def test_an_unreadable_file_names_the_cause_and_leaves_the_work(
    worked, tmp_path, name, content, cause
):
    document = worked.state.document
    if content is not None:
        (tmp_path / name).write_bytes(content)
    said = worked.will_answer("OK")
    worked.window.open(tmp_path / name)
    worked.answered()
    assert cause in said[0]
    assert worked.state.document is document


def test_a_full_disk_leaves_the_old_file_whole_and_the_work_open(worked, tmp_path, monkeypatch):
    path = tmp_path / "work.logit"
    worked.will_pick(path)
    worked.keys("Ctrl+S")
    saved = path.read_bytes()
    worked.click((0, 3))

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    said = worked.will_answer("OK")
    worked.keys("Ctrl+S")
    worked.answered()
    assert "No space left" in said[0]
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (saved, [path])
    assert worked.window.filing.unsaved


def test_a_project_saved_in_mid_run_reopens_there_with_its_view(user, tmp_path):
    user.load("moons")
    user.finish()
    user.state.playback(user.state.player.seek, 777)
    user.view("landscape")
    user.scroll((0, 0), 2)
    frame, view = user.frame, user.canvas.view
    user.will_pick(tmp_path / "mid.logit")
    user.keys("Ctrl+S", "Ctrl+N")
    user.window.open(tmp_path / "mid.logit")
    user.rest()
    assert (user.frame.step, user.frame.cost, user.canvas.view) == (777, frame.cost, view)
    assert user.window.parts.details.view.accessibleName() == "Cost landscape"


def test_columns_are_chosen_in_a_dialog_and_can_be_changed_later(user, real_data):
    def choose(x2):
        def fill(dialog):
            for role, name in zip(dialog.roles, ("bill_length_mm", x2, "species"), strict=True):
                user.choose(role, name)
            user.wait(dialog.confirm.isEnabled)
            assert len(dialog.scatter.cloud().rows) == 342
            user.press(dialog.confirm)

        user.will_answer(fill)

    choose("bill_depth_mm")
    user.window.open(real_data / "penguins.csv")
    assert (len(user.data), user.settings.mode) == (342, "softmax")
    assert "Skipped 2 rows" in user.window.parts.banner.text.text()
    assert "lines 5, 273" in user.window.parts.banner.text.text()
    user.state.configure("Newton", optimizer="newton")
    choose("body_mass_g")
    user.command("columns")
    assert not user.finish().run.continued
    assert user.finish().dataset.axis_names == ("bill_length_mm", "body_mass_g")
    assert len(user.canvas.cloud().rows) == 342
    user.keys("Ctrl+Z")
    assert user.data.axis_names[1] == "bill_depth_mm"

    def look(dialog):
        assert dialog.roles[1].currentText() == "bill_depth_mm"
        user.press("Cancel", dialog)

    user.will_answer(look)
    user.command("columns")
    assert len(user.canvas.cloud().rows) == 342


def test_a_continuous_label_is_explained_in_the_dialog(user, tmp_path):
    rows = [f"{k},{k * 0.37:.2f},{k % 7 * 1.5},{'ab'[k % 2]}" for k in range(60)]
    (tmp_path / "wide.csv").write_text("id,u,v,kind\n" + "\n".join(rows))

    def try_it(dialog):
        assert [role.currentText() for role in dialog.roles] == ["u", "v", "kind"]
        user.choose(dialog.roles[0], "id")
        user.choose(dialog.roles[2], "u")
        user.wait(lambda: "continuous" in dialog.message.text())
        assert not dialog.confirm.isEnabled()
        user.press("Cancel", dialog)

    user.will_answer(try_it)
    user.window.open(tmp_path / "wide.csv")
    assert len(user.data) == 0


def test_a_pasted_table_is_unsaved_work(user):
    QApplication.clipboard().setText(PLAIN.replace(",", "\t"))
    user.keys("Ctrl+V")
    assert (len(user.data), user.window.filing.unsaved) == (4, True)


def test_a_slow_file_shows_progress_and_can_be_cancelled(worked, table, monkeypatch):
    def endless(path, progress):
        while True:
            progress(0.5)
            threading.Event().wait(0.005)

    def cancel():
        if dialog := worked.window.findChild(QProgressDialog):
            dialog.findChild(QPushButton).click()

    monkeypatch.setattr(tables, "read_table", endless)
    worked._watcher.timeout.connect(cancel)
    worked.window.open(table)
    assert len(worked.data) == 2


def test_a_half_typed_value_is_saved_and_stays_out_of_the_next_document(worked, tmp_path):
    field = worked.window.parts.settings.training.controls["l2"]
    worked.will_pick(tmp_path / "typed.logit")
    for text, command in (("5", "save"), ("7", "new")):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        if command == "new":
            worked.will_answer("Discard")
        worked.command(command)
    worked.canvas.setFocus()
    assert load_project(tmp_path / "typed.logit").document.settings.l2 == 5
    assert worked.settings.l2 == 0


def test_a_half_typed_cell_is_saved(worked, tmp_path):
    table = worked.view("table").table
    table.setFocus()
    table.setCurrentIndex(table.model().index(0, 1))
    for digit in "99":
        QTest.keyClicks(QApplication.focusWidget(), digit)
    worked.will_pick(tmp_path / "cell.logit")
    worked.keys("Ctrl+S")
    assert load_project(tmp_path / "cell.logit").document.dataset.points[0, 0] == 99


def test_a_save_that_outlasts_its_document_is_not_attached_to_the_next(worked, tmp_path):
    worked.will_pick(tmp_path / "slow.logit")
    QTimer.singleShot(0, lambda: worked.load("xor"))
    worked.command("save")
    assert len(load_project(tmp_path / "slow.logit").document.dataset) == 2
    assert worked.window.filing.origin.path is None


def test_saving_in_a_lesson_makes_a_copy(user, tmp_path):
    user.window.open(ASSETS / "lessons" / "04-circle.toml")
    user.will_pick(tmp_path / "copy.logit")
    user.command("save")
    assert len(load_project(tmp_path / "copy.logit").document.dataset) == len(user.data)
    assert user.window.filing.origin.path is None


KILLED = """
import os, signal
from PySide6.QtCore import QTimer
import numpy as np
from explorer.document import edits
from explorer.ui.window.application import make_application
from explorer.ui.window.commands import make_window
from explorer.ui.window.main_window import Window

application = make_application()
window = make_window()
window.state.edit("Add", lambda d: edits.add_points(d, np.array([[1.25, 2.5]]), 1))
watch = QTimer(interval=20)
copy = window.recovery.copy
watch.timeout.connect(lambda: copy.exists() and os.kill(os.getpid(), signal.SIGKILL))
watch.start()
application.exec()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it redirects the data folder as Linux does")
def test_unsaved_work_survives_a_kill_and_only_one_window_is_offered_it(new_user):
    assert subprocess.run([sys.executable, "-c", KILLED], timeout=60).returncode == -9
    first, second = new_user(), new_user()
    assert first.window.parts.recovery_banner.isVisible()
    assert not second.window.parts.recovery_banner.isVisible()
    first.press("Restore")
    assert first.data.points.tolist() == [[1.25, 2.5]]
    assert first.window.filing.unsaved
    assert not new_user().window.parts.recovery_banner.isVisible()


def test_a_living_windows_copy_is_left_alone_and_goes_when_it_closes(new_user):
    first = new_user()
    first.click((1, 1))
    first.wait(first.window.recovery.copy.exists)
    assert not new_user().window.parts.recovery_banner.isVisible()
    first.will_answer("Discard")
    first.command("quit")
    assert not first.window.isVisible()
    assert not first.window.recovery.copy.exists()


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_is_shown_and_logged_and_the_work_stays(worked, monkeypatch):
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    mishaps = Mishaps(worked.window)
    mishaps.install()
    said = worked.will_answer("OK")
    thread = threading.Thread(target=lambda: 1 / 0)
    thread.start()
    thread.join()
    worked.answered()
    assert "ZeroDivisionError" in said[0]
    assert "ZeroDivisionError" in mishaps.log.read_text()
    assert len(worked.data) == 2
