"""A model's predictions for a table of new rows, which are matched with it by column name."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from explorer.document.dataset import Dataset
from explorer.document.table import Column, Inputs, Table, spelled
from explorer.files.progress import Progress, unwatched, watched
from explorer.files.tables import writing
from explorer.files.tables.choosing import column_named
from explorer.files.tables.completing import inventory
from explorer.files.tables.dates import compact_order
from explorer.files.tables.features import logarithm
from explorer.files.tables.formats import read_table
from explorer.files.tables.labels import find_levels, full_forms, identity
from explorer.files.tables.missing import Gaps
from explorer.files.wording import lines_named, listed, quoted
from explorer.model.arrays import Floats, Mask
from explorer.model.hypothesis import Hypothesis
from explorer.model.limits import Refusal
from explorer.model.notation import output_names
from explorer.model.predictors import Predictor


@dataclass(frozen=True)
class Predictions:
    csv: bytes
    notes: tuple[str, ...]


def read_new_rows(dataset: Dataset, path: Path, **how: Any) -> Table:
    """`how` is as for `read_table`. A first row that holds a predictor's name is the header."""
    if dataset.table and dataset.table.reading.dates:
        how.setdefault("dates", dataset.table.reading.dates)
    table = read_table(path, **how)
    if "dates" not in how and _compact_dates(dataset, table):
        how["dates"] = "ymd"
        table = read_table(path, **how)
    names = set(map(identity, dataset.inputs.names if dataset.inputs else dataset.axis_names))
    unsure = table.reading.doubt or not table.has_header
    if unsure and any(identity(cell) in names for row in table.preview(1) for cell in row):
        return read_table(path, header=True, **how)
    return table


def _compact_dates(dataset: Dataset, table: Table) -> bool:
    """Whether a predictor that is known to be a date is written as 20230521."""
    found = (column_named(table, each.name) for each in dataset.predictors if each.date)
    samples = (table.columns[k].cells(slice(300)) for k in found if k is not None)
    return any(compact_order(list(map(spelled, cells))) == "ymd" for cells in samples)


def predict_rows(
    dataset: Dataset,
    hypothesis: Hypothesis,
    table: Table,
    missing: Sequence[str] = (),
    keep: Sequence[str] = (),
    progress: Progress = unwatched,
) -> Predictions:
    """Every row of `table`, with its class and probabilities unless it lacks a predictor.

    `missing` and `keep` add to the values that were named when `dataset` was made.
    """
    points, notes = new_points(dataset, table, missing, keep)
    known = ~np.isnan(points.sum(axis=1))
    if not known.any():
        empty = np.flatnonzero(np.isnan(points).all(axis=0))
        notes = [f"None has one for {quoted(dataset.axis_names[i])}." for i in empty] + notes
        raise Refusal(" ".join(["No row has a value for every predictor.", *notes]))
    if not known.all():
        lines = lines_named(table.lines[~known].tolist())
        notes.append(f"There is no prediction for {lines}: a value is missing or unusable.")

    outputs = np.array(output_names(hypothesis.outputs, dataset.class_names), dtype=object)
    order = np.argsort(hypothesis.outputs)
    added = ["predicted", *(f"P({name})" for name in outputs[order])]
    # The rows may have been predicted before, and a reader would take the first of two names.
    header = [*(f"earlier {name}" if name in added else name for name in table.names), *added]
    size = writing.rows_at_once(header)

    @np.errstate(all="ignore")
    def block(start: int) -> list[writing.Column]:
        rows = slice(start, start + size)
        scores = hypothesis.scores(np.where(known[rows, None], points[rows], dataset.points[0]))
        if not (finite := np.isfinite(scores).all(axis=0)).all():
            line = table.lines[rows][finite.argmin()]
            raise Refusal(f"Line {line} lies so far out that its score is not a number.")
        return [
            *(_as_read(table, column, rows) for column in table.columns),
            writing.CopiedText(np.where(known[rows], outputs[hypothesis.decide(scores)], "")),
            *np.where(known[rows], hypothesis.probabilities(scores)[order], np.nan),
        ]

    starts = watched(range(0, len(table), size), progress)
    return Predictions(writing.csv_in_blocks(header, map(block, starts)), tuple(notes))


def new_points(
    dataset: Dataset, table: Table, missing: Sequence[str] = (), keep: Sequence[str] = ()
) -> tuple[Floats, list[str]]:
    """A point for each row, with NaN for what it lacks, and notes on what was assumed."""
    if table.reading.doubt:
        raise Refusal(table.reading.doubt)
    inputs = dataset.inputs or Inputs(dataset.axis_names)
    points = np.full((len(table), dataset.dimensions), np.nan)
    notes = list(table.notes)
    for i, k in enumerate(_matching(dataset, inputs, table)):
        column, predictor = table.columns[k], dataset.predictors[i]
        # A code for one column has the name that the column had in the old table.
        absent, kept = (
            [code.removeprefix(f"{inputs.names[i]}=") for code in each]
            for each in ((*inputs.missing, *missing), (*inputs.keep, *keep, *predictor.levels))
        )
        gaps = Gaps.of(column, absent, kept, table.verbatim)
        if predictor.levels:
            usable = gaps.filled() & ~table.unusable
            points[usable, i] = _levels(table, column, predictor, usable)
            continue
        _check_kind(column, predictor)
        numbers, seen = gaps.numbers(), dataset.points[:, i]
        logged = i in inputs.logged and _is_raw(column, predictor)
        for code in gaps.suspects(np.append(numbers, np.exp(seen) if logged else seen)):
            if (coded := numbers == code).any() and code not in seen:
                numbers = np.where(coded, np.nan, numbers)
                notes.append(
                    f"In column {quoted(column.name)}, {spelled(code)} is unlike the other values, "
                    f"and counts as missing. If it is data, keep it (--keep={spelled(code)})."
                )
        usable = ~(np.isnan(numbers) | table.unusable)
        points[usable, i] = logarithm(table, column, numbers, usable) if logged else numbers[usable]
        notes += [column.note] if column.note else []
    return points, notes


def _matching(dataset: Dataset, inputs: Inputs, table: Table) -> list[int]:
    """Each predictor's column: by its name, or by its place where there never were names."""
    old, roles, width = dataset.table, dataset.roles, len(table.columns)
    if not table.has_header:
        if old and roles and not old.has_header:
            if width == len(old.columns):
                return list(roles.features)
            if width == dataset.dimensions:
                return [sorted(roles.features).index(k) for k in roles.features]
        elif width == dataset.dimensions and not old:
            return list(range(width))
        raise Refusal(
            "The new rows need a first row that names their columns: "
            f"{listed([quoted(name) for name in inputs.names])}."
        )
    found = []
    for names in zip(inputs.names, dataset.axis_names, strict=True):
        places = [k for name in names if (k := column_named(table, name)) is not None]
        if not places:
            raise Refusal(f"The new rows have no column {quoted(names[0])}. {inventory(table)}")
        found.append(places[0])
    return found


def _is_raw(column: Column, predictor: Predictor) -> bool:
    """Exported points hold the logarithm itself, under the predictor's name."""
    return not (column.name == predictor.name and column.name.startswith("ln("))


def _check_kind(column: Column, predictor: Predictor) -> None:
    if column.doubt:
        raise Refusal(column.doubt)
    if (column.kind == "date") != predictor.date and not np.isnan(column.numbers).all():
        wanted = "dates, such as 2024-05-21" if predictor.date else "numbers, not dates"
        raise Refusal(f"Column {quoted(column.name)} of the new rows must hold {wanted}.")


def _levels(table: Table, column: Column, predictor: Predictor, usable: Mask) -> Floats:
    """The index of each usable row's level."""
    levels = list(map(identity, predictor.levels))
    exact = table.verbatim or len(set(full_forms(levels).values())) < len(levels)
    found = find_levels(column, usable, exact)
    full = full_forms([*levels, *map(identity, found.names)])
    places = {full[level]: i for i, level in enumerate(levels)}
    places |= {level: i for i, level in enumerate(levels)}
    lookup = []
    for label, name in enumerate(found.names):
        place = places.get(identity(name), places.get(full[identity(name)]))
        if place is None:
            line = table.lines[(usable & (found.labels == label)).argmax()]
            raise Refusal(
                f"Line {line} has {quoted(name)} in column {quoted(column.name)}, a level that the "
                f"model has not seen. It knows {listed([quoted(n) for n in predictor.levels])}. "
                "Use one of those, or make it a missing value (--missing LEVEL) to skip the row."
            )
        lookup.append(predictor.levels.index(name) if name in predictor.levels else place)
    return np.array(lookup, dtype=np.float64)[found.labels[usable]]


def _as_read(table: Table, column: Column, rows: slice) -> writing.Column:
    texts = map(spelled, column.cells(rows))
    return writing.CopiedText(map(writing.unguarded, texts) if table.verbatim else texts)
