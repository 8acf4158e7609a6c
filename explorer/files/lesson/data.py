"""A lesson's points: an example, a list in the lesson itself, or a file beside it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from types import GenericAlias

import numpy as np
from msgspec.structs import asdict

from explorer.document.dataset import Dataset
from explorer.document.document import Document, Project
from explorer.document.examples import EXAMPLES, Recipe, generate
from explorer.files import tables
from explorer.files.lesson.schema import (
    ExampleData,
    FileData,
    InlineData,
    Name,
    Number,
    ProjectData,
    Table,
    checked,
    known,
)
from explorer.files.project import decode_project, is_project, load_project
from explorer.files.wording import quoted, under
from explorer.model.limits import Refusal, check_counts
from explorer.model.notation import skipped_text
from explorer.model.predictors import Predictor


def read_data(table: Table, folder: Path, note: Callable[[str], None]) -> Project:
    """`note` is told of rows that had to be left out."""
    if "example" in table:
        return Project(Document.of(_example(checked(table, ExampleData))))
    if "points" in table:
        return Project(Document.of(_inline(checked(table, InlineData))))
    if "project" in table:
        with under("project"):
            return decode_project(checked(table, ProjectData).project.encode())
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
    width, cell = len(data.axes), Number | Name
    kind = cell if width == 1 else GenericAlias(tuple, (cell,) * width)
    groups = {}
    with under("points"):
        check_counts(0, len(data.points))
        for name, points in data.points.items():
            with under(name):
                groups[name] = checked(points, GenericAlias(list, kind))
        rows = [row if width > 1 else [row] for group in groups.values() for row in group]
        columns = [_column(name, [row[i] for row in rows]) for i, name in enumerate(data.axes)]
    predictors, values = zip(*columns, strict=True)
    sizes = {name: len(group) for name, group in groups.items()}
    labels = np.repeat(np.arange(len(groups)), list(sizes.values()))
    dataset = Dataset.of(
        np.transpose(values), labels, list(groups), data.axes, one_unit=data.one_unit
    )
    counts = None
    if data.counts is not None:
        if {name: len(each) for name, each in data.counts.items()} != sizes:
            raise Refusal("counts: each class needs one count for each of its points.")
        counts = np.array([count for name in groups for count in data.counts[name]], np.int64)
    return replace(dataset, predictors=predictors, counts=counts)


def _column(name: str, cells: list[float | str]) -> tuple[Predictor, list[float | str]]:
    """Text makes a category, whose levels are in the order in which they first occur."""
    words = [cell for cell in cells if isinstance(cell, str)]
    if not words:
        return Predictor(name), cells
    if len(words) < len(cells):
        raise Refusal(f"{quoted(name)} has both numbers and text, such as {quoted(words[0])}.")
    predictor = Predictor(name, tuple(dict.fromkeys(words)))
    return predictor, [predictor.levels.index(word) for word in words]


def _from_file(data: FileData, folder: Path, note: Callable[[str], None]) -> Project:
    path = file_in(folder, data.file)
    if is_project(path):
        return load_project(path)
    table = tables.read_table(path)
    choices = {key: value for key, value in asdict(data).items() if key != "file"}
    imported = tables.to_dataset(table, tables.choose_columns(table, **choices))
    if len(imported.skipped):
        note(f"{path.name}: {skipped_text(imported.skipped)}")
    return Project(Document.of(imported.dataset))
