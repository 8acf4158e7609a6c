"""Saving where a scanner holds files open, and on a share with no permissions."""

import errno
import os
import threading
from pathlib import Path

import pytest

from explorer.files import atomic
from explorer.model.limits import Refusal


@pytest.fixture
def path(tmp_path):
    (tmp_path / "work.logit").write_bytes(b"old")
    return tmp_path / "work.logit"


def deny(monkeypatch, method, times):
    real, left = getattr(Path, method), iter(range(times))

    def held(*arguments, **options):
        if next(left, None) is not None:
            raise PermissionError(errno.EACCES, "Access is denied")
        return real(*arguments, **options)

    monkeypatch.setattr(Path, method, held)


def test_saving_and_removing_outwait_a_scanner(path, monkeypatch):
    deny(monkeypatch, "replace", 3)
    atomic.write_atomically(path, b"new")
    assert path.read_bytes() == b"new"
    deny(monkeypatch, "unlink", 3)
    atomic.remove(path)
    assert not list(path.parent.iterdir())


def test_a_file_that_is_really_open_for_a_moment_is_replaced(path):
    closing = threading.Timer(0.1, path.open("rb").close)
    closing.start()
    atomic.write_atomically(path, b"new")
    closing.join()
    assert path.read_bytes() == b"new"


def test_a_file_that_stays_open_is_refused_and_nothing_is_left_behind(path, monkeypatch):
    monkeypatch.setattr(atomic, "_WAITS", (0, 0))
    deny(monkeypatch, "replace", 99)
    deny(monkeypatch, "unlink", 1)
    with pytest.raises(Refusal, match="Another program may have it open"):
        atomic.write_atomically(path, b"new")
    assert [each.read_bytes() for each in path.parent.iterdir()] == [b"old"]


def test_a_share_with_no_chmod_can_be_overwritten(path, monkeypatch):
    def unsupported(*_, **__):
        raise OSError(errno.ENOTSUP, "Operation not supported")

    monkeypatch.setattr(os, "chmod", unsupported)
    atomic.write_atomically(path, b"new")
    assert path.read_bytes() == b"new"
