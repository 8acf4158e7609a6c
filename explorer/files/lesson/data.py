"""A lesson's points: an example, a list in the lesson itself, or a file beside it."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from explorer.document.dataset import Dataset
from explorer.document.document import Document, Project
from explorer.document.examples import EXAMPLES, Recipe, generate
from explorer.files import tables
from explorer.files.lesson.schema import (
    ExampleData,
    FileData,
    InlineData,
    Number,
    Table,
    checked,
    known,
    under,
)
from explorer.files.project import is_project, load_project
from explorer.files.wording import quoted
from explorer.model.limits import Refusal, check_counts
from explorer.model.notation import skipped_text


def read_data(table: Table, folder: Path, note: Callable[[str], None]) -> Project:
    """`note` is told of rows that had to be left out."""
    if "example" in table:
        return Project(Document.of(_example(checked(table, ExampleData))))
    if "points" in table:
        return Project(Document.of(_inline(checked(table, InlineData))))
    if "file" in table:
        data = checked(table, FileData)
        with under("file"):
            return _from_file(data, folder, note)
    raise Refusal("it needs one of the keys example, points and file.")


def file_in(folder: Path, name: str) -> Path:
    """Lessons are passed around, so one may not reach into the rest of the learner's disk."""
    try:
        path = (folder / name).resolve()
        if not path.is_relative_to(folder.resolve()):
            raise Refusal(f"{quoted(name)} is outside the lesson's own folder.")
        if path.is_file():
            return path
    except Refusal:  # itself a ValueError
        raise
    except (OSError, ValueError, RuntimeError):
        pass  # a name that no file can have
    raise Refusal(f"there is no file {quoted(name)} in the lesson's folder.")


def _example(data: ExampleData) -> Dataset:
    """Only its points: a lesson's numbers must not hang on the settings that it opens with."""
    with under("example"):
        known(data.example, EXAMPLES)
    with under("count"):
        return generate(data.example, Recipe(data.count, data.noise, data.seed)).dataset


def _inline(data: InlineData) -> Dataset:
    kind = list[Number] if len(data.axes) == 1 else list[tuple[Number, Number]]
    groups = []
    with under("points"):
        check_counts(0, len(data.points))
        for name, points in data.points.items():
            with under(name):
                groups.append(np.reshape(checked(points, kind), (-1, len(data.axes))))
    labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    return Dataset.of(
        np.concatenate(groups), labels, list(data.points), data.axes, one_unit=data.one_unit
    )


def _from_file(data: FileData, folder: Path, note: Callable[[str], None]) -> Project:
    path = file_in(folder, data.file)
    if is_project(path):
        return load_project(path)
    table = tables.read_table(path)
    imported = tables.to_dataset(table, tables.choose_columns(table, data.x1, data.x2, data.label))
    if len(imported.skipped):
        note(f"{path.name}: {skipped_text(imported.skipped)}")
    return Project(Document.of(imported.dataset))
