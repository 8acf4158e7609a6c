"""Edits: each takes a document and returns the next. Points are named by their numbers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from string import ascii_uppercase
from typing import Any

import numpy as np

from explorer.document.dataset import Dataset, PointClass
from explorer.document.document import MAX_RIVALS, Document
from explorer.document.table import Table
from explorer.model.arrays import Floats, Integers
from explorer.model.limits import MAX_FEATURES, MAX_TERMS, Refusal, check_features
from explorer.model.optimisers import OPTIMISERS
from explorer.model.settings import Settings
from explorer.model.terms import axis_symbol

_DAYS_SEEN = 1000  # enough to tell whether dates have times of day


def add_points(document: Document, points: Floats, label: int) -> Document:
    data = document.dataset
    first = max(int(data.numbers[-1]) if len(data) else 0, data.table_rows) + 1
    return _with(
        document,
        points=np.concatenate([data.points, _allowed(data, points)]),
        labels=np.concatenate([data.labels, np.full(len(points), label, dtype=np.uint8)]),
        numbers=np.concatenate([data.numbers, np.arange(first, first + len(points))]),
        counts=None if data.counts is None else np.append(data.counts, np.ones(len(points), int)),
    )


def move_points(document: Document, numbers: Integers, to: Floats) -> Document:
    points = document.dataset.points.copy()
    points[document.dataset.rows_of(numbers)] = _allowed(document.dataset, to)
    return _with(document, points=points)


def _allowed(data: Dataset, points: Floats) -> Floats:
    """The nearest points that can be: a category is at one of its levels, and a day is whole."""
    allowed = np.array(points, dtype=np.float64)
    for axis, predictor in enumerate(data.predictors):
        if predictor.levels:
            allowed[..., axis] = predictor.level_at(allowed[..., axis]) + 0.0  # never -0.0
        elif predictor.date and not (data.points[:_DAYS_SEEN, axis] % 1).any():
            allowed[..., axis] = np.round(allowed[..., axis])
    return allowed


def remove_points(document: Document, numbers: Integers) -> Document:
    data = document.dataset
    kept = ~data.mask_of(numbers)
    if kept.all():
        return document
    return _with(document, **data.take(np.flatnonzero(kept)).arrays)


def relabel_points(document: Document, numbers: Integers, label: int) -> Document:
    labels = document.dataset.labels.copy()
    labels[document.dataset.rows_of(numbers)] = label
    if np.array_equal(labels, document.dataset.labels):
        return document
    return _with(document, labels=labels)


def relabel_by_name(document: Document, numbers: Integers, name: str) -> Document:
    """A name that no class has, in any letter case, makes a new class."""
    names = document.dataset.class_names
    folded = [each.casefold() for each in names]
    if name in names:
        return relabel_points(document, numbers, names.index(name))
    if name.casefold() in folded:
        return relabel_points(document, numbers, folded.index(name.casefold()))
    return relabel_points(rename_class(add_class(document), len(names), name), numbers, len(names))


def add_class(document: Document) -> Document:
    classes = document.dataset.classes
    taken = {name.casefold() for name in document.dataset.class_names}
    letters = ascii_uppercase[len(classes) :] + ascii_uppercase
    name = next(letter for letter in letters if letter.casefold() not in taken)
    style = next(s for s in count() if all(c.style != s for c in classes))
    return _with(document, classes=(*classes, PointClass(name, style)))


def rename_class(document: Document, label: int, name: str) -> Document:
    name, names = name.strip(), document.dataset.class_names
    if name == names[label]:
        return document
    if not name:
        raise Refusal("A class needs a name.")
    if name in names:
        raise Refusal(f"There is already a class called “{name}”.")
    return _restyle(document, label, name=name)


def rename_axes(document: Document, names: Sequence[str]) -> Document:
    """An empty name gives the axis its symbol again."""
    before = document.dataset.predictors
    after = tuple(
        replace(predictor, name=name.strip() or axis_symbol(i))
        for i, (predictor, name) in enumerate(zip(before, names, strict=True))
    )
    return document if after == before else _with(document, predictors=after)


def recolour_class(document: Document, label: int, colour: str | None) -> Document:
    return _restyle(document, label, colour=colour)


def remove_class(document: Document, label: int) -> Document:
    """Remove a class and its points."""
    if len(document.dataset.classes) == 1:
        raise Refusal("The last class cannot be removed.")
    data = document.dataset
    data = remove_points(document, data.numbers[data.labels == label]).dataset
    classes = data.classes[:label] + data.classes[label + 1 :]
    data = replace(data, classes=classes, labels=data.labels - (data.labels > label))

    def renumbered(settings: Settings) -> Settings:
        positive = settings.positive
        if positive is None or positive < label:
            return settings
        return replace(settings, positive=None if positive == label else positive - 1)

    return Document(data, renumbered(document.settings), tuple(map(renumbered, document.rivals)))


def replace_data(document: Document, dataset: Dataset) -> Document:
    """Other points under the same settings, as far as those still apply."""
    settings = replace(document.settings, positive=None, terms_off=())
    if len(dataset.present) != len(document.dataset.present):
        settings = replace(settings, mode=Document.of(dataset).settings.mode)
    while settings.degree > 1 and not _within_limits(dataset, settings.degree):
        settings = replace(settings, degree=settings.degree - 1)
    return Document(dataset, settings)


def _within_limits(dataset: Dataset, degree: int) -> bool:
    terms = dataset.coding.count_terms(degree)
    return terms <= MAX_TERMS and terms * len(dataset) <= MAX_FEATURES


def forget_columns(document: Document) -> Document:
    """The same points and row numbers, with nothing else that their table held."""
    table = document.dataset.table
    return _with(document, table=Table.without_columns(len(table)) if table else None, roles=None)


def configure(document: Document, **changes: Any) -> Document:
    settings, data = replace(document.settings, **changes), document.dataset
    check_features(len(data), len(settings.terms(data.coding)))
    return document if settings == document.settings else replace(document, settings=settings)


def pin_run(document: Document) -> Document:
    """Keep the present settings as a rival to whatever is tried next."""
    if document.settings in document.rivals:
        return document
    if len(document.rivals) == MAX_RIVALS:
        raise Refusal(f"At most {MAX_RIVALS} runs can be pinned.")
    return replace(document, rivals=(*document.rivals, document.settings))


def race_optimisers(document: Document) -> Document:
    """Every other optimiser as a rival."""
    others = [name for name in OPTIMISERS if name != document.settings.optimizer]
    return replace(document, rivals=tuple(replace(document.settings, optimizer=o) for o in others))


def clear_rivals(document: Document) -> Document:
    return replace(document, rivals=()) if document.rivals else document


def _restyle(document: Document, label: int, **changes: Any) -> Document:
    classes = list(document.dataset.classes)
    classes[label] = replace(classes[label], **changes)
    return _with(document, classes=tuple(classes))


def _with(document: Document, **changes: Any) -> Document:
    """Change the data set. The first point of a third class turns binary mode into softmax."""
    before, after = document.dataset, replace(document.dataset, **changes)
    settings, rivals = document.settings, document.rivals
    if settings.classifier.two_sided and len(before.present) <= 2 < len(after.present):
        settings = replace(settings, mode="softmax")
        # The rivals follow, without the choices that only binary mode has.
        shared: dict[str, Any] = {"positive": settings.positive, "cost": settings.cost}
        followed = (
            replace(r, mode="softmax", **shared) if r.classifier.two_sided else r for r in rivals
        )
        rivals = tuple(dict.fromkeys(followed))
    return Document(after, settings, rivals)
