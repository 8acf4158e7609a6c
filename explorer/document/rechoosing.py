"""Other columns of the same table, with all of the user's work that still applies."""

from dataclasses import replace
from itertools import count

import numpy as np

from explorer.document.dataset import Dataset
from explorer.document.document import Document
from explorer.document.edits import replace_data


def with_columns(document: Document, dataset: Dataset) -> Document:
    """While the label stays, so do the classes, relabelled points, positive class and mode."""
    old = document.dataset
    if not (old.roles and dataset.roles and old.roles.label == dataset.roles.label):
        return replace_data(document, dataset)
    if keeps_classes(old, dataset):
        dataset = _with_classes_of(old, dataset)

    after = replace_data(document, dataset)
    settings = after.settings
    if (len(old.present) > 2) == (len(dataset.present) > 2):
        settings = replace(settings, mode=document.settings.mode)
    was = document.settings.positive if document.positive is None else document.positive
    name = None if was is None or was >= len(old.classes) else old.class_names[was]
    now = next((k for k in dataset.present if dataset.class_names[k] == name), None)
    if now is not None and (document.settings.positive is not None or now != dataset.present[-1]):
        settings = replace(settings, positive=now)
    return replace(after, settings=settings)


def keeps_classes(old: Dataset, new: Dataset) -> bool:
    """Whether both take their classes from the same cells in the same way."""
    same_rows = old.table is new.table and old.per_row == new.per_row
    before, after = (data.roles.labelling if data.roles else None for data in (old, new))
    return same_rows and before == after


def _with_classes_of(old: Dataset, new: Dataset) -> Dataset:
    """The new points in the old classes. A point that both have keeps its class."""
    in_old, in_new = old.rows_of(new.numbers), new.rows_of(old.numbers)
    classes, homes = list(old.classes), []
    for label, each in enumerate(new.classes):
        # A class that was renamed still has its style, and some of its points.
        holders = np.unique(old.labels[in_old[new.labels[in_new] == label]]).tolist()
        found = [k for k in holders if classes[k].style == each.style]
        found += [k for k, other in enumerate(classes) if other.name == each.name]
        if not found:
            style = next(s for s in count() if all(other.style != s for other in classes))
            classes.append(replace(each, style=style))
        homes.append(found[0] if found else len(classes) - 1)
    labels = np.array(homes, np.uint8)[new.labels]
    labels[in_new] = old.labels[in_old]
    kept = sorted({*homes, *np.unique(labels).tolist()})
    return replace(
        new,
        classes=tuple(classes[k] for k in kept),
        labels=np.searchsorted(kept, labels).astype(np.uint8),
    )
