"""`run.py`, and what goes into a bundle. `run.py bundle` tries out the bundle itself."""

import re
import site
import sys

import run
from bundle import notices


def test_the_link_to_a_clone_in_any_folder_is_plain_ascii(tmp_path, monkeypatch):
    clone = tmp_path / "Álvaro"
    packages = clone / ".venv/Lib/site-packages"
    packages.mkdir(parents=True)
    link = packages / "_editable_impl_logit_explorer.pth"
    link.write_text(str(clone), encoding="utf-8")
    monkeypatch.setattr(run, "ROOT", clone)
    monkeypatch.setattr(run, "ENVIRONMENT", clone / ".venv")
    run.make_link_relative()
    monkeypatch.setattr(sys, "path", [])
    site.addsitedir(str(packages))
    assert link.read_bytes().isascii()
    assert str(clone) in sys.path


def test_a_bundle_takes_the_dependencies_and_not_what_the_tests_need():
    unneeded = set(notices.unneeded_modules())
    assert {"sklearn", "pytest"} <= unneeded
    assert not unneeded & {"explorer", "numpy", "PIL", "shiboken6", "python_calamine"}


def test_the_notices_cover_python_qt_and_every_dependency():
    text = notices.notices([])
    for words in ("GNU LESSER GENERAL PUBLIC", "PYTHON SOFTWARE FOUNDATION", "NumPy Developers"):
        assert words in text
    for name, package in notices.dependencies().items():
        assert re.search(rf"\n{name} {package.version}\n=+\n\s*[^=\s]", text), name
