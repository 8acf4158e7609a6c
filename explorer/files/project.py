"""The `.logit` file: readable UTF-8 JSON that holds data only. `_File` lists its keys.

axes, label   the names of the predictors, and of the label
one_unit      whether both axes share one spread when they are scaled
classes       a `style` picks the shape, and the colour if `colour` is null
settings      the fields of `Settings`; `rivals` has those of the pinned runs
run           `start` is the first θ, or null for the one that the settings name; `step` is the
              playhead, and `theta` the θ there. Both θ are in the optimised coordinates
view          the canvas's bounds, and the plots' options
points        see project_points.py. `counted` says whether each ends with a count. A point's
              number decides whether it is held out. Each row of the table takes `per_row`
              numbers in turn, and a higher number is an added point's
categories    for these axes, counted from 0, a point holds the index of a level
dates         for these axes, a point holds days since 1970
roles, table  the chosen columns (`Roles`), and the imported table (project_table.py); or null
inputs        what it takes to predict new rows (`Inputs`), or null

Version 1 has only the keys of `_Version1`. Every later release opens every earlier version.
"""

import codecs
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from explorer.document.dataset import Dataset, PointClass
from explorer.document.document import MAX_RIVALS, Document, Moment, Project, View
from explorer.document.edits import forget_columns
from explorer.document.table import Inputs, Roles
from explorer.files.atomic import write_atomically
from explorer.files.project_points import decode_points, encode_points, require
from explorer.files.project_table import SavedTable, decode_table, encode_table
from explorer.files.suffixes import PROJECT_SUFFIX
from explorer.model.arrays import Floats
from explorer.model.hypothesis import Hypothesis
from explorer.model.limits import (
    MAX_CLASSES,
    MAX_FILE_BYTES,
    MAX_MAGNITUDE,
    MAX_POINTS,
    MAX_PREDICTORS,
    Refusal,
)
from explorer.model.predictors import Predictor
from explorer.model.settings import Settings

FORMAT = "logit-explorer"
VERSION = 2

# Each value takes a comma. Counting them refuses a huge file in little memory.
MAX_VALUES = 30_000_000
_TABLE_LEFT_OUT = (
    "The points and the model are saved, but the table is too large for a project. "
    "Keep its file, to choose other columns later."
)


Warn = Callable[[str], object]


class _Header(msgspec.Struct):
    format: str
    version: Annotated[int, msgspec.Meta(ge=1)]


class _Class(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    style: Annotated[int, msgspec.Meta(ge=0, le=999)]
    colour: Annotated[str, msgspec.Meta(pattern=r"^#[0-9a-fA-F]{6}\Z")] | None = None


class _Category(msgspec.Struct, forbid_unknown_fields=True):
    axis: int
    levels: Annotated[tuple[str, ...], msgspec.Meta(min_length=2)]
    reference: int = 0


class _Run(msgspec.Struct, forbid_unknown_fields=True):
    start: list[list[float]] | None = None
    step: Annotated[int, msgspec.Meta(ge=0, le=2_000_000_000)] = 0
    theta: list[list[float]] | None = None


class _Version1(_Header, forbid_unknown_fields=True, kw_only=True):
    axes: Annotated[list[str], msgspec.Meta(min_length=1, max_length=MAX_PREDICTORS)]
    label: str
    one_unit: bool
    classes: Annotated[list[_Class], msgspec.Meta(min_length=1)]
    settings: Settings
    rivals: Annotated[list[Settings], msgspec.Meta(max_length=MAX_RIVALS)]
    run: _Run
    view: View
    points: msgspec.Raw


class _File(_Version1, kw_only=True):
    categories: tuple[_Category, ...] = ()
    dates: tuple[int, ...] = ()
    counted: bool = False
    per_row: Annotated[int, msgspec.Meta(ge=1, le=MAX_CLASSES)] = 1
    inputs: Inputs | None = None
    roles: Roles | None
    table: SavedTable | None


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def save_project(path: Path, project: Project, warn: Warn = lambda _: None) -> bytes:
    """Gives the digest of what was written, for `has_changed`."""
    content = encode_project(project, warn)
    write_atomically(path, content)
    return sha256(content).digest()


def load_project(path: Path) -> Project:
    return load_with_digest(path)[0]


def load_with_digest(path: Path) -> tuple[Project, bytes]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Refusal(f"it is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
        content = path.read_bytes()
        return decode_project(content), sha256(content).digest()
    except OSError as error:
        raise Refusal(f"Cannot open {path.name}: {error.strerror}.") from error
    except Refusal as error:
        raise Refusal(f"Cannot open {path.name}: {error}") from error


def has_changed(path: Path, digest: bytes) -> bool:
    """Whether a save would replace other content. Dates are too coarse, and copying alters them."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file_digest(file, sha256).digest() != digest
    except OSError:
        return True


def encode_project(project: Project, warn: Warn = lambda _: None) -> bytes:
    """A table that would keep the file from opening again is left out, and `warn` is told."""
    table = project.document.dataset.table
    pieces, size, values = [], 0, 0
    for piece in _pieces(project):
        pieces.append(piece)
        size, values = size + len(piece), values + piece.count(b",")
        if size > MAX_FILE_BYTES or max(values, table.size if table else 0) > MAX_VALUES:
            break
    else:
        return b"".join(pieces)
    if not (table and table.columns):
        raise Refusal("The project is too large to be opened again, so it was not saved.")
    pieces.clear()
    warn(_TABLE_LEFT_OUT)
    return encode_without_table(project)


def encode_without_table(project: Project) -> bytes:
    return encode_project(replace(project, document=forget_columns(project.document)))


def decode_project(content: bytes) -> Project:
    content = content.removeprefix(codecs.BOM_UTF8)
    try:
        header = msgspec.json.decode(content, type=_Header)
        if header.format != FORMAT:
            raise Refusal("it is not a Logit Explorer project.")
        if header.version > VERSION:
            raise Refusal(
                f"it was saved by a newer version of Logit Explorer (format {header.version}; "
                f"this version reads up to {VERSION})."
            )
        if _commas(content) > MAX_VALUES:
            raise Refusal(
                f"it holds more than the limit of {MAX_POINTS:,} points or {MAX_VALUES:,} values."
            )
        if header.version == 1:
            file = _from_version_1(msgspec.json.decode(content, type=_Version1))
        else:
            file = msgspec.json.decode(content, type=_File)
        dataset = _dataset(file)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(f"it is damaged, or not a project ({error}).") from error

    settings = _with_tidy_thetas(file.settings) if file.settings.descent else file.settings
    document = Document(dataset, settings, tuple(file.rivals))
    left, right, bottom, top = file.view.bounds or (0, 1, 0, 1)
    require(left < right and bottom < top, "its view is not a rectangle")
    start, theta = (_weights(rows, document) for rows in (file.run.start, file.run.theta))
    return Project(document, Moment(start, file.run.step, theta), _drawable(file.view))


def _with_tidy_thetas(settings: Settings) -> Settings:
    """A project may hold a table of θs as it was pasted."""
    from explorer.files.thetas import tidied  # slow to load

    with suppress(Refusal):  # the check will say that it cannot read them
        return replace(settings, descent=tidied(settings.descent))
    return settings


def _drawable(view: View) -> View:
    """Bounds a little beyond the limits of zooming give way to those that show every point."""
    for low, high in (view.bounds[:2], view.bounds[2:]) if view.bounds else ():
        size = max(abs(low), abs(high))
        if not (size < 1e3 * MAX_MAGNITUDE and high - low > max(1e-14 * size, 1e-295)):
            return replace(view, bounds=None)
    return view


def _from_version_1(old: _Version1) -> _File:
    """It has no table. Nor has it the setting `start`, whose default is how its runs began."""
    return _File(**msgspec.structs.asdict(old), roles=None, table=None)


def _pieces(project: Project) -> Iterator[bytes]:
    document, moment = project.document, project.moment
    data = document.dataset
    head = _File(
        FORMAT,
        VERSION,
        axes=list(data.axis_names),
        label=data.label_name,
        one_unit=data.one_unit,
        classes=[_Class(c.name, c.style, c.colour) for c in data.classes],
        settings=document.settings,
        rivals=list(document.rivals),
        run=_Run(_listed(_first_theta(project)), moment.step, _listed(moment.theta)),
        view=_drawable(project.view),
        points=msgspec.Raw(b"[]"),
        categories=tuple(
            _Category(i, p.levels, p.reference) for i, p in enumerate(data.predictors) if p.levels
        ),
        dates=tuple(i for i, p in enumerate(data.predictors) if p.date),
        counted=data.counts is not None,
        per_row=data.per_row,
        inputs=data.inputs,
        roles=data.roles,
        table=None,
    )
    # The points and the table are written apart, so that a line holds a point or a block of cells.
    text = msgspec.json.format(msgspec.json.encode(head, enc_hook=_listed), indent=2)
    before, _, after = text.rpartition(b'"points": []')
    yield before + b'"points": ['
    yield from encode_points(data)
    yield b"\n  ]" + after.removesuffix(b"null\n}")
    yield from encode_table(data.table) if data.table else [b"null"]
    yield b"\n}\n"


def _first_theta(project: Project) -> Floats | None:
    start = project.moment.start
    if not isinstance(start, Hypothesis):
        return start
    try:
        return project.document.problem().starting_theta(start)
    except (Refusal, MemoryError):
        return None  # such a model has no run, but its points and settings must still be saved


def _commas(content: bytes) -> int:
    step = 1 << 22  # one long call would hold up the window
    return sum(content.count(b",", at, at + step) for at in range(0, len(content), step))


def _dataset(file: _File) -> Dataset:
    table, roles = decode_table(file.table) if file.table else None, file.roles
    columns = table.columns if table else ()
    if roles:
        chosen = {*roles.used, roles.label} <= set(range(len(columns)))
        require(chosen and len(roles.features) == len(file.axes), "its table lacks a chosen column")
    require(roles or not columns, "it does not say which columns are chosen")
    features = [columns[k].numbers for k in roles.features] if roles else []
    numbers, points, labels, counts = decode_points(
        bytes(file.points), len(file.axes), features, file.counted
    )
    inputs = file.inputs
    if inputs:
        matching = len(inputs.names) == len(file.axes) > max(map(abs, inputs.logged), default=0)
        require(matching, "its inputs do not match its axes")
    require(np.isin(labels, range(len(file.classes))).all(), "a point's class does not exist")
    return Dataset(
        points,
        labels.astype(np.uint8),
        numbers,
        tuple(PointClass(c.name, c.style, c.colour) for c in file.classes),
        _predictors(file, points),
        file.label,
        file.one_unit,
        table,
        roles,
        counts,
        file.per_row,
        inputs,
    )


def _predictors(file: _File, points: Floats) -> tuple[Predictor, ...]:
    predictors = [Predictor(name, date=i in file.dates) for i, name in enumerate(file.axes)]
    for axis, levels, reference in map(msgspec.structs.astuple, file.categories):
        known = range(len(levels))
        require(axis in range(len(predictors)) and reference in known, "a category does not exist")
        require(np.isin(points[:, axis], known).all(), "a point's level does not exist")
        predictors[axis] = Predictor(file.axes[axis], levels, reference)
    return tuple(predictors)


def _weights(rows: list[list[float]] | None, document: Document) -> Floats | None:
    if rows is None:
        return None
    require(document.accepts_theta(rows), "its weights do not match its model")
    return np.array(rows)


def _listed(array: Any) -> Any:
    return None if array is None else array.tolist()
