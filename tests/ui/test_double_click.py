"""The window, when it is started from the desktop."""

import sys
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtGui import QFileOpenEvent

from explorer.document.document import Project
from explorer.document.examples import Recipe, generate
from explorer.files.project import save_project
from explorer.ui.filing.first_folder import first_folder
from explorer.ui.window.application import FinderFiles


def test_a_file_from_finder_opens(user, qapp, tmp_path):
    save_project(tmp_path / "mine.logit", Project(generate("blobs", Recipe(20))))
    qapp.installEventFilter(FinderFiles(user.window, user.window.open))
    qapp.sendEvent(qapp, QFileOpenEvent(str(tmp_path / "mine.logit")))
    user.wait(lambda: len(user.data) == 20)
    assert user.window.windowTitle().startswith("mine.logit")


def test_a_bundle_begins_in_documents_and_a_command_in_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda kind: str(tmp_path / kind.name))
    assert first_folder() == Path.cwd()
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert first_folder() == Path.home()
    (tmp_path / "DocumentsLocation").mkdir()
    assert first_folder() == tmp_path / "DocumentsLocation"
