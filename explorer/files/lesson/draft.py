"""A lesson that is being written in the window. What a teacher typed in its file stays as it is."""

import re
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import tomlkit
from tomlkit.items import AoT, InlineTable

from explorer.document.document import Document, Project
from explorer.files.atomic import write_atomically
from explorer.files.lesson import Lesson, check_size, lesson_from, read_text
from explorer.files.lesson.schema import Table, Vocabulary
from explorer.files.lesson.staging import settings_table
from explorer.files.project import encode_project
from explorer.files.suffixes import PROJECT_SUFFIX
from explorer.files.wording import under
from explorer.model.hypothesis import Hypothesis
from explorer.model.limits import Refusal
from explorer.model.settings import Settings

WORDS = ("text", "formula", "ask", "answer", "number", "tolerance", "sentence", "goal", "done")
"""The keys of a step that are not its set-up."""

# Larger points get a file of their own. So 50 steps keep a lesson under its limit, and quick.
_EMBEDDED_BYTES = 30_000
_OWN_NAME = re.compile(r"points-[0-9a-f]{8}")


class Draft:
    """Nothing is written until `save`. `steps` is a list that the caller rearranges."""

    def __init__(self, text: str = "") -> None:
        self._text, self._file = text, tomlkit.parse(text)
        self.title = str(self._file.get("title", ""))
        self.steps: list[Any] = [
            tomlkit.item(step.unwrap()) if isinstance(step, InlineTable) else step
            for step in self._file.get("step", [])
        ]
        self._new_data: dict[str, bytes] = {}

    @classmethod
    def read(cls, path: Path, words: Vocabulary) -> "Draft":
        with under(f"Cannot open {path.name}"):
            lesson_from(text := read_text(path), path.parent, words)
        return cls(text)

    def words_of(self, index: int) -> Table:
        return {key: value for key, value in self.steps[index].unwrap().items() if key in WORDS}

    def add(self, words: Table, set_up: Table) -> None:
        self.steps.append(tomlkit.table())
        self.reword(-1, words)
        self.restage(-1, set_up)

    def reword(self, index: int, words: Table) -> None:
        step, before = self.steps[index], self.words_of(index)
        for key in before.keys() - words.keys():
            del step[key]
        step.update({key: _item(words[key]) for key in words if words[key] != before.get(key)})
        if not words.keys() & {"answer", "number", "sentence"}:
            step.pop("reveal", None)

    def restage(self, index: int, set_up: Table) -> None:
        step = self.steps[index]
        for key in step.keys() - {*WORDS, "reveal"}:
            del step[key]
        step.update({key: _item(value) for key, value in set_up.items()})

    def set_up_of(self, project: Project, selected: list[int]) -> Table:
        """The keys of a step that opens this project. Steps share the points that are equal."""
        document, start, view = project.document, project.moment.start, project.view
        content = encode_project(Project(Document(document.dataset)))
        name = f"points-{sha256(content).hexdigest()[:8]}"
        self._new_data[name] = content
        classes, settings = document.dataset.class_names, document.settings
        if isinstance(start, Hypothesis):
            start = document.problem().starting_theta(start)
        snapshot = {
            "options": {key: value for key, value in view.options.items() if key != "view"},
            "theta": None if start is None else np.asarray(start).tolist(),
            "selected": selected,
        }
        keys = {
            "data": name,
            "settings": settings_table(settings, Settings(), classes),
            "rivals": [settings_table(rival, settings, classes) for rival in document.rivals],
            "view": view.options.get("view"),
            "bounds": view.bounds and [float(side) for side in view.bounds],
        }
        return _filled(keys) | {"playhead": project.moment.step, "snapshot": _filled(snapshot)}

    def save(self, path: Path, words: Vocabulary) -> Lesson:
        """Only a lesson that opens again replaces the file, and only the text that was read."""
        with under(f"Cannot save {path.name}"):
            if self._text and path.exists() and read_text(path) != self._text:
                raise Refusal("another program has just changed it. Cancel, and open it again.")
            text = self._written(path)
            check_size(len(text.encode()))
            lesson = lesson_from(text, path.parent, words)
        write_atomically(path, text.encode())
        self._text = text
        return lesson

    def _written(self, path: Path) -> str:
        file = tomlkit.parse(self._file.as_string())
        file.pop("step", None)
        if file.get("title") != self.title:
            file["title"] = self.title
        data = file.setdefault("data", tomlkit.table(is_super_table=True))
        first = next(iter(data), None)  # which a step without the key `data` takes
        set_ups = [*self.steps, *(step.get("reveal", step) for step in self.steps)]
        used = {each.get("data", first) for each in set_ups} | {file.get("setup", {}).get("data")}
        for name in [name for name in data if _OWN_NAME.fullmatch(name) and name not in used]:
            del data[name]
        for name, content in self._new_data.items():
            if name in used and name not in data:
                stored = _stored(content, path.with_name(f"{path.stem}-{name}{PROJECT_SUFFIX}"))
                data[name] = _item(stored) if isinstance(data, InlineTable) else stored
        file["step"] = AoT(list(self.steps))
        return tomlkit.dumps(file)


def _stored(content: bytes, beside: Path) -> Table:
    if len(content) <= _EMBEDDED_BYTES:
        text = content.decode()
        plain = "'''" not in text and "\x7f" not in text  # JSON escapes the rest
        return {"project": tomlkit.string(text, literal=plain, multiline=True)}
    write_atomically(beside, content)
    return {"file": beside.name}


def _filled(table: Table) -> Table:
    return {key: value for key, value in table.items() if value}


def _item(value: Any) -> Any:
    """Tables are written inline, so that all of a step stands under its [[step]]."""
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _item(each) for key, each in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_item, value))
        return array
    return value.item() if isinstance(value, np.generic) else value
