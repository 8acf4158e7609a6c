"""The recovery copy, while a virus scanner holds it open. Only Windows minds that."""

import threading

from explorer.files import atomic
from explorer.files.project import load_project
from tests.files.test_atomic import deny


def test_the_copy_is_renewed_once_a_scanner_lets_go(user):
    user.click((1, 1))
    copy, notices = user.window.recovery.copy, []
    user.state.noticed.connect(notices.append)
    user.wait(copy.exists)
    closing = threading.Timer(1, copy.open("rb").close)
    closing.start()
    user.click((2, 2))
    user.wait(lambda: not closing.is_alive())
    user.wait(lambda: len(load_project(copy).document.dataset) == 2)
    assert not notices


def test_a_copy_that_cannot_be_removed_stops_neither_quitting_nor_discarding(new_user, monkeypatch):
    first = new_user()
    first.click((1, 1))
    first.wait(first.window.recovery.copy.exists)
    monkeypatch.setattr(atomic, "_WAITS", ())
    deny(monkeypatch, "unlink", 2)
    first.will_answer("Discard")
    first.command("quit")
    assert not first.window.isVisible()
    second = new_user()
    assert second.window.parts.recovery_banner.isVisible()
    second.press("Discard")
    assert not second.window.parts.recovery_banner.isVisible()
