"""Window tests run on a private X server where there is one, and otherwise off the screen."""

import os
import shutil
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings, QStandardPaths

from explorer.ui.filing import recovery
from explorer.ui.window.application import configure
from tests.ui.user import User


@pytest.fixture(scope="session")
def display():
    """The name of the X display, or None."""
    with pytest.MonkeyPatch.context() as environment:
        if not shutil.which("Xvfb"):
            environment.setenv("QT_QPA_PLATFORM", "offscreen")
            if sys.platform == "win32":  # where that platform finds no fonts by itself
                environment.setenv("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))
            yield None
            return
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp"]
        server = subprocess.Popen([*command, "-terminate"], stdout=-1, stderr=subprocess.DEVNULL)
        name = ":" + server.stdout.readline().decode().strip()
        environment.setenv("DISPLAY", name)
        environment.setenv("QT_QPA_PLATFORM", "xcb")
        yield name  # the server ends by itself when this process lets go of it


@pytest.fixture(scope="session")
def qapp_args(display):
    return ["logit-explorer"]


@pytest.fixture
def home(qapp, tmp_path_factory, monkeypatch):
    """Settings and recovery copies go to an empty folder, never to the user's."""
    folder = tmp_path_factory.mktemp("home")
    if qapp.applicationName() != qapp.organizationName():
        configure(qapp)
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    data = folder / "logit-explorer" / "logit-explorer"
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(data))
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(folder))
    assert recovery.data_folder() == data
    return folder


@pytest.fixture
def new_user(qtbot, home, monkeypatch):
    """Opens a window each time it is called. A thread that outlives the windows fails the test."""
    threads, users = set(threading.enumerate()), []

    def make():
        users.append(User(qtbot, monkeypatch))
        return users[-1]

    yield make
    for user in users:
        user.leave()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def user(new_user):
    return new_user()
