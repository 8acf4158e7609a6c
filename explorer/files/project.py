"""The `.logit` file: readable JSON that holds data only. docs/files.md describes it."""

import codecs
import re
from collections.abc import Iterator
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from explorer.document.dataset import Dataset, PointClass
from explorer.document.document import MAX_RIVALS, Document, Moment, Project, View
from explorer.files.atomic import write_atomically
from explorer.model.arrays import Floats
from explorer.model.hypothesis import Hypothesis
from explorer.model.limits import MAX_FILE_BYTES, MAX_MAGNITUDE, MAX_POINTS, MAX_PREDICTORS, Refusal
from explorer.model.settings import Settings

SUFFIX = ".logit"
FORMAT = "logit-explorer"
VERSION = 2

# Points are converted a block at a time, because one long call would hold up the window.
_BLOCK_ROWS = 10_000
_BLOCK_BYTES = 100_000
_BETWEEN_ROWS = re.compile(rb"\]\s*,")


class _Header(msgspec.Struct):
    format: str
    version: Annotated[int, msgspec.Meta(ge=1)]


class _Class(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    style: Annotated[int, msgspec.Meta(ge=0, le=999)]
    colour: Annotated[str, msgspec.Meta(pattern=r"^#[0-9a-fA-F]{6}\Z")] | None = None


class _Run(msgspec.Struct, forbid_unknown_fields=True):
    start: list[list[float]] | None = None
    step: Annotated[int, msgspec.Meta(ge=0, le=2_000_000_000)] = 0
    theta: list[list[float]] | None = None


class _File(_Header, forbid_unknown_fields=True, kw_only=True):
    """Version 1 lacks `table_rows` and the setting `start`, and means their defaults."""

    axes: Annotated[list[str], msgspec.Meta(min_length=1, max_length=MAX_PREDICTORS)]
    label: str
    one_unit: bool
    table_rows: Annotated[int, msgspec.Meta(ge=0, le=2**52)] = 0
    classes: Annotated[list[_Class], msgspec.Meta(min_length=1)]
    settings: Settings
    rivals: Annotated[list[Settings], msgspec.Meta(max_length=MAX_RIVALS)]
    run: _Run
    view: View
    points: msgspec.Raw


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def save_project(path: Path, project: Project) -> bytes:
    """Gives the digest of what was written, for `has_changed`."""
    content = encode_project(project)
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


def encode_project(project: Project) -> bytes:
    document, moment = project.document, project.moment
    data = document.dataset
    head = _File(
        FORMAT,
        VERSION,
        axes=list(data.axis_names),
        label=data.label_name,
        one_unit=data.one_unit,
        table_rows=data.table_rows,
        classes=[_Class(c.name, c.style, c.colour) for c in data.classes],
        settings=document.settings,
        rivals=list(document.rivals),
        run=_Run(_listed(_first_theta(project)), moment.step, _listed(moment.theta)),
        view=project.view,
        points=msgspec.Raw(b"[]"),
    )
    # The points come last, and are written apart so that each takes one line.
    text = msgspec.json.format(msgspec.json.encode(head, enc_hook=_listed), indent=2)
    before, _, after = text.rpartition(b"[]")
    return b"".join([before, b"[\n    ", _encode_points(data), b"\n  ]", after, b"\n"])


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
        # A point takes at most four commas. Counting them refuses a huge file in little memory.
        if content.count(b",") > 4.5 * MAX_POINTS:
            raise Refusal(f"it holds more than the limit of {MAX_POINTS:,} points.")
        file = msgspec.json.decode(content, type=_File)
        table = _decode_points(bytes(file.points), len(file.axes) + 2)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise Refusal(f"it is damaged, or not a project ({error}).") from error

    document = Document(_dataset(file, table), file.settings, tuple(file.rivals))
    if file.view.bounds:
        left, right, bottom, top = file.view.bounds
        within = max(map(abs, file.view.bounds)) < 1e3 * MAX_MAGNITUDE
        _require(left < right and bottom < top and within, "its view is not a rectangle")
    start, theta = (_weights(rows, document) for rows in (file.run.start, file.run.theta))
    return Project(document, Moment(start, file.run.step, theta), file.view)


def _first_theta(project: Project) -> Floats | None:
    start = project.moment.start
    if not isinstance(start, Hypothesis):
        return start
    try:
        return project.document.problem().starting_theta(start)
    except (Refusal, MemoryError):
        return None  # such a model has no run, but its points and settings must still be saved


def _encode_points(data: Dataset) -> bytes:
    columns = (data.numbers, *data.points.T, data.labels)
    blocks = []
    for first in range(0, len(data), _BLOCK_ROWS):
        cells = [column[first : first + _BLOCK_ROWS].tolist() for column in columns]
        rows = msgspec.json.encode(list(zip(*cells, strict=True)))
        blocks.append(rows[1:-1].replace(b"],[", b"],\n    ["))
    return b",\n    ".join(blocks)


def _decode_points(points: bytes, width: int) -> Floats:
    """(m, width), from a JSON list of lists of numbers."""
    blocks = []
    for piece in _shorter_lists(points):
        try:
            rows = msgspec.json.decode(piece, type=list[list[float]])
        except msgspec.ValidationError as error:
            raise Refusal("it is damaged: its points are not rows of numbers.") from error
        _require(set(map(len, rows)) <= {width}, f"a point does not have {width} values")
        blocks.append(np.reshape(rows, (-1, width)))
    return np.concatenate(blocks)


def _shorter_lists(rows: bytes) -> Iterator[bytes]:
    """Cut a JSON list between its rows, and give each piece the brackets that it then lacks."""
    opening, start = b"", 0
    while gap := _BETWEEN_ROWS.search(rows, start + _BLOCK_BYTES):
        yield opening + rows[start : gap.start()] + b"]]"
        opening, start = b"[", gap.end()
    yield opening + rows[start:]


def _dataset(file: _File, table: Floats) -> Dataset:
    numbers, labels = table[:, 0], table[:, -1]
    _require(np.isin(labels, range(len(file.classes))).all(), "a point's class does not exist")
    counted = (numbers % 1 == 0) & (abs(numbers) < 2**52)
    _require(counted.all() and (np.diff(numbers) > 0).all(), "its points' numbers do not rise")
    return Dataset(
        table[:, 1:-1].copy(),
        labels.astype(np.uint8),
        numbers.astype(np.int64),
        tuple(PointClass(c.name, c.style, c.colour) for c in file.classes),
        tuple(file.axes),
        file.label,
        file.one_unit,
        file.table_rows,
    )


def _weights(rows: list[list[float]] | None, document: Document) -> Floats | None:
    if rows is None:
        return None
    data, settings = document.dataset, document.settings
    height = 1 if settings.classifier.two_sided else len(data.present)
    fits = [len(row) for row in rows] == [len(settings.terms(data.dimensions))] * height
    _require(fits, "its weights do not match its model")
    return np.array(rows)


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Refusal(f"it is damaged: {otherwise}.")


def _listed(array: Any) -> Any:
    return None if array is None else array.tolist()
