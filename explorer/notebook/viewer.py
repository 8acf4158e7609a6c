"""`explorer.show`: the window, in a process of its own, and a handle on its points."""

import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explorer.document.dataset import Dataset
from explorer.document.document import Document, Moment, Project, View
from explorer.files.messages import received, send
from explorer.files.project import decode_project, encode_project
from explorer.files.thetas import thetas_text
from explorer.model.checking.finding import check_descent
from explorer.model.checking.textbook import plain
from explorer.model.fit import as_theta
from explorer.model.inputs import as_sample
from explorer.model.keywords import settings_of
from explorer.model.limits import Refusal
from explorer.model.returned import returned_labels, returned_points
from explorer.notebook import process
from explorer.notebook.arguments import FrameNames, dataset_of, without_ones

_INSTEAD = (
    "explorer.fit(points, labels) shows its picture in a notebook with no display, and "
    "explorer.check and `logit-explorer render` need none either."
)
_GLANCE_SECONDS = 0.1  # Windows lets Ctrl+C through only between waits


class Viewer:
    """An open window. It outlives the script or kernel, and then asks to save like any other."""

    def __init__(self, project: Project, names: list[Any], frame: FrameNames | None = None) -> None:
        self._frame = frame
        self._data, self._names = project.document.dataset, {str(name): name for name in names}
        content = encode_project(project)
        self._news = threading.Condition()
        self._asked = self._answered = 0
        self._ready = self._ended = False
        self._failure: str | None = None
        self._unread = b""
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115  `_listen` closes it
        self._process = process.start(["show"], self._errors)
        threading.Thread(target=self._listen, name="viewer", daemon=True).start()
        try:
            self._say("open", content)
            self._wait_for(lambda: self._ready)
        except KeyboardInterrupt:
            self._process.kill()  # nothing has been drawn yet
            raise
        except RuntimeError:
            raise RuntimeError(f"The window cannot open. {self._failure}\n{_INSTEAD}") from None

    @property
    def points(self) -> Any:
        """As they are now: a pandas data frame if you gave one, and otherwise an array (m, p)."""
        data = self._now()
        if self._frame:
            return self._frame.filled(data)
        return returned_points(data.points, data.predictors, {})

    @property
    def labels(self) -> NDArray[Any]:
        """(m,): your own labels, and the name of any class that was added or renamed."""
        data = self._now()
        names = [self._names.get(data.classes[k].name, data.classes[k].name) for k in data.present]
        return returned_labels(names, np.searchsorted(data.present, data.labels))

    @property
    def counts(self) -> NDArray[Any] | None:
        """How many points each row stands for, unless that is always 1."""
        counts = self._now().counts
        return None if counts is None else counts.copy()

    @property
    def closed(self) -> bool:
        return self._ended

    def wait(self) -> "Viewer":
        """Until the window is closed. The points come back here, so it does not ask to save."""
        self._until_closed("wait")
        return self

    def close(self) -> None:
        """Close the window, and keep its points here."""
        self._until_closed("close")

    def __repr__(self) -> str:
        return f"Viewer({'closed' if self.closed else 'open'})"

    def _until_closed(self, word: str) -> None:
        try:
            self._say(word)
            self._wait_for(lambda: False)
        finally:
            self._say("go")  # if this was interrupted, the window must ask to save again

    def _now(self) -> Dataset:
        with self._news:
            self._asked += 1
            self._say("get")
            self._wait_for(lambda: self._answered >= self._asked)
            if self._unread:
                self._data, self._unread = decode_project(self._unread).document.dataset, b""
            return self._data

    def _say(self, word: str, content: bytes = b"") -> None:
        assert self._process.stdin
        send(self._process.stdin, word, content)

    def _wait_for(self, condition: Callable[[], bool]) -> None:
        """Or for the window's end."""
        with self._news:
            while not (condition() or self._ended):
                self._news.wait(_GLANCE_SECONDS)
        if self._failure:
            raise RuntimeError(
                f"The window stopped unexpectedly: {self._failure} "
                "The next one to open will offer any unsaved work."
            )

    def _listen(self) -> None:
        child, word = self._process, ""
        assert child.stdin and child.stdout
        with child.stdout, self._errors:
            for word, content in received(child.stdout):
                with self._news:
                    self._ready, self._unread = True, content or self._unread
                    self._answered += word == "data"
                    self._news.notify_all()
                if word == "closed":
                    break
            with suppress(OSError):
                child.stdin.close()
            child.wait()
            with self._news:
                self._failure = None if word == "closed" else process.last_words(self._errors)
                self._ended = True
                self._news.notify_all()


def show(
    points: ArrayLike | None = None,
    labels: ArrayLike | None = None,
    thetas: Any = None,
    **settings: Any,
) -> Viewer:
    """Open the window on points and their labels, or on nothing, to draw. It returns at once.

    The `settings` are those of `fit`. With `thetas` and `alpha`, it opens at the first wrong step
    of your own descent, as `check` finds it. With no display it raises a RuntimeError.
    """
    if (points is None) != (labels is None) or (points is None and thetas is not None):
        raise Refusal("Give both the points and their labels, or nothing at all to draw your own.")
    counts, start = settings.pop("counts", None), settings.pop("start", None)
    data, names, frame = Document.blank().dataset, list[Any](), None
    if points is not None:
        points = points if thetas is None else without_ones(points)
        sample, names, _ = as_sample(points, labels, counts)
        frame = FrameNames.of(points, sample)
        data = dataset_of(sample, names, str(getattr(labels, "name", None) or "class"))
    usual = "guess" if len(data) and start is None else "zero"
    settings["start"] = start if isinstance(start, str) else usual
    document = Document(data, settings_of("show", names or data.class_names, settings))
    if thetas is not None:
        return Viewer(_checking(document, thetas_text(thetas)), names, frame)
    if document.trainable:
        problem = document.problem()  # which refuses a model that is past the limits
        if start is not None and not isinstance(start, str):
            return Viewer(Project(document, Moment(as_theta(start, problem))), names, frame)
    return Viewer(Project(document), names, frame)


def _checking(document: Document, text: str) -> Project:
    settings = plain(replace(document.settings, descent=text))
    step = check_descent(document.dataset.sample(), settings).step if settings.alpha else None
    view = View(options={"view": "check"})
    return Project(replace(document, settings=settings), Moment(step=step or 0), view)
