"""A table and a choice of its columns to a data set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.document.dataset import Dataset, PointClass
from explorer.document.table import Inputs, Roles, Table, spelled
from explorer.files.tables import margins, tallies
from explorer.files.tables.dates import compact_order
from explorer.files.tables.doubt import Doubt, typed
from explorer.files.tables.features import is_category, logarithm, plain_name
from explorer.files.tables.guessing import profiles_of, sample_rows
from explorer.files.tables.labels import Classes, find_classes, find_levels, identity, merged
from explorer.files.tables.missing import Gaps
from explorer.files.tables.writing import typed_symbols
from explorer.files.wording import lines_named, listed, quoted
from explorer.model.arrays import Floats, Integers, Mask
from explorer.model.limits import MAX_COUNT, MAX_PREDICTORS, Refusal, check_counts
from explorer.model.predictors import Predictor
from explorer.model.terms import axis_symbol

_UNUSABLE = ", in the rows that can be used (a cell such as NA or ? counts as missing)"


@dataclass(frozen=True)
class Imported:
    """`skipped` holds the line of each row that was left out; `notes` are for the report.

    `unmerged` names the label's classes before any were merged, unless they are not its values.
    """

    dataset: Dataset
    skipped: Sequence[int]
    notes: tuple[str, ...]
    unmerged: tuple[str, ...] = ()


def to_dataset(table: Table, roles: Roles, *, single_class: bool = False) -> Imported:
    """The rows that have a value in every chosen column.

    A table with only one class is refused, unless `single_class` allows it.
    """
    _check(table, roles)
    rows = _Rows(table, roles)
    classes, counts = rows.classes()
    unmerged = tuple(classes.names) if roles.label in rows.grouped else ()
    if unmerged and roles.merged:
        classes = merged(classes, dict(roles.merged))

    # A row has one number for each point that it can give, and a point with no count is absent.
    per_row = 1 if counts is None else counts.shape[1]
    places, labels = np.flatnonzero(rows.usable), classes.labels
    numbers = places + 1
    kept: Integers | slice = slice(None)  # a slice copies nothing
    if counts is not None:
        kept, within = np.nonzero(counts)
        labels = labels[kept] if per_row == 1 else within.astype(np.uint8)
        numbers, counts = places[kept] * per_row + within + 1, counts[kept, within]
    check_counts(len(numbers), len(classes.names))
    present = np.flatnonzero(np.bincount(labels))
    if len(present) == 1 and not single_class:
        raise Refusal(
            f"Column {quoted(table.names[roles.label])} has only one class, "
            f"{quoted(classes.names[present[0]])}{_UNUSABLE if rows.skipped.any() else ''}. "
            "At least two are needed."
        )

    predictors, values = zip(*map(rows.predictor, roles.features, _axes(table, roles)), strict=True)
    dataset = Dataset(
        np.column_stack([each[kept] for each in values]),
        labels,
        numbers,
        tuple(PointClass(name, style) for style, name in enumerate(classes.names)),
        predictors,
        _label_name(table, roles),
        table=table,
        roles=roles,
        counts=counts,
        per_row=per_row,
        inputs=Inputs(
            tuple(plain_name(table, table.columns[k]) for k in roles.features),
            tuple(i for i, k in enumerate(roles.features) if k in roles.logged),
            roles.missing,
            roles.keep,
        ),
    )
    notes = (
        *table.notes,
        *(table.columns[k].note for k in roles.features if table.columns[k].note),
        *classes.notes,
        *rows.notes,
        *_stray_classes(dataset),
        *_passed_over(table, roles),
        *tallies.notes(table, roles),
    )
    return Imported(dataset, tuple(table.lines[rows.skipped].tolist()), notes, unmerged)


class _Rows:
    """The rows that have every chosen column.

    grouped  the columns whose values name classes or levels. The others hold numbers
    """

    def __init__(self, table: Table, roles: Roles) -> None:
        self._table, self._roles = table, roles
        self.grouped = {
            k for k in roles.features if k in roles.categorical or is_category(table.columns[k])
        }
        if roles.trials is None and roles.cut is None and not roles.class_columns:
            self.grouped.add(roles.label)
        gaps = {
            k: Gaps.of(table.columns[k], roles.missing, roles.keep, table.verbatim)
            for k in roles.used
        }
        self._numbers = {k: each.numbers() for k, each in gaps.items() if k not in self.grouped}
        for k in roles.class_columns:
            if table.columns[k].kind == "text":
                self._numbers[k] = tallies.tally(table.columns[k])
        if doubts := [table.columns[k].doubt for k in self._numbers if table.columns[k].doubt]:
            raise Refusal(doubts[0])

        totals = margins.total_rows(table, roles)
        self.usable: Mask = ~(table.unusable | totals)
        if self.usable.any():
            margins.check_repeated_labels(table, roles, self.usable)
        self._gaps = gaps
        for k, each in gaps.items():
            self.usable &= each.filled() if k in self.grouped else ~np.isnan(self._numbers[k])
        if roles.class_columns:
            self.usable &= np.any([self._numbers[k] != 0 for k in roles.class_columns], axis=0)
        self.skipped = ~self.usable
        if not self.usable.any():
            raise self._no_rows()
        # A row that stands for no points lacks nothing, but gives no class and no level.
        if roles.count is not None:
            self.usable &= self._numbers[roles.count] != 0
        if roles.trials is not None:
            self.usable &= (self._numbers[roles.trials] != 0) | (self._numbers[roles.label] != 0)
        if not self.usable.any():
            raise Refusal("No row can be used: every count is 0.")
        counting = roles.trials is not None or roles.class_columns
        for k in (*roles.features, *([] if counting else [roles.label])):
            gaps[k].check(roles, self.usable, grouped=k in self.grouped)
        self.notes = [note for k in sorted(self.grouped) for note in gaps[k].notes()]
        if totals.any():
            lines = lines_named(table.lines[totals].tolist())
            self.notes.append(f"Skipped as totals of the other rows: {lines}.")

    def classes(self) -> tuple[Classes, Integers | None]:
        """With each usable row's count: one, or one for each class in place of its label."""
        table, roles = self._table, self._roles
        count = None if roles.count is None else self._whole(roles.count)[:, None]
        if roles.label in self.grouped:
            classes = find_classes(table.columns[roles.label], self.usable, table.verbatim)
            return replace(classes, labels=classes.labels[self.usable]), count
        if roles.cut is not None:
            above = self._numbers[roles.label][self.usable] >= roles.cut
            names = [f"{sign} {spelled(float(roles.cut))}" for sign in "<≥"]
            return Classes(names, above.astype(np.uint8), []), count

        names = [table.names[k] for k in roles.class_columns] or ["0", "1"]
        if roles.trials is not None:
            self._count_shares(roles.label, roles.trials)
        counts = np.column_stack([self._whole(k) for k in roles.label_columns])
        if roles.trials is not None:
            failures = self._whole(roles.trials) - counts[:, 0]
            self._require(failures >= 0, roles.label, "it cannot be more than the trials")
            counts = np.column_stack([failures, counts])
        classes = Classes(names, counts.argmax(axis=1).astype(np.uint8), [])
        if roles.class_columns and (counts.sum(axis=1) == 1).all():
            return classes, count
        return classes, counts if count is None else counts * count

    def predictor(self, k: int, name: str) -> tuple[Predictor, Floats]:
        """With its value in each usable row."""
        table, roles, column = self._table, self._roles, self._table.columns[k]
        if k not in self.grouped and column.kind == "number" and not table.verbatim:
            self._check_not_dates(k)
        if k in roles.logged:
            if k in self.grouped or column.kind == "date":
                raise Refusal(f"Column {quoted(column.name)} holds no numbers for a logarithm.")
            return Predictor(f"ln({name})"), logarithm(table, column, self._numbers[k], self.usable)
        if k not in self.grouped:
            numbers = self._numbers[k] if self.usable.all() else self._numbers[k][self.usable]
            return Predictor(name, date=column.kind == "date"), numbers

        levels = find_levels(column, self.usable, table.verbatim)
        if len(levels.names) < 2:
            raise Refusal(
                f"Column {quoted(column.name)} holds nothing but {quoted(levels.names[0])}, "
                f"so it cannot be a predictor.{self._why_skipped(k)}"
            )
        self.notes += levels.notes
        reference = dict(roles.references).get(k, levels.names[0])
        wanted = identity(reference)
        found = [i for i, level in enumerate(levels.names) if level == reference]
        found += [i for i, level in enumerate(levels.names) if identity(level) == wanted]
        if not found:
            raise Refusal(
                f"Column {quoted(column.name)} has no level {quoted(reference)}. "
                f"Its levels are {listed([quoted(level) for level in levels.names])}."
            )
        predictor = Predictor(name, tuple(levels.names), found[0])
        return predictor, levels.labels[self.usable].astype(np.float64)

    def _check_not_dates(self, k: int) -> None:
        """20231231 and 20240101 are a day apart, or 8,870."""
        column, roles = self._table.columns[k], self._roles
        cells = list(map(spelled, column.cells(sample_rows(~self.usable, 1))))
        if (order := compact_order(cells)) and "numbers" not in self._gaps[k].kept:
            code = f"{column.name}=numbers"
            raise Doubt(
                f"Column {quoted(column.name)} holds numbers such as {cells[0]}. Are they dates?",
                f"If so, say --dates {order}. If not, say --keep {typed(code)}.",
                {"They are numbers": replace(roles, keep=(*roles.keep, code))},
                dates=order,
            )

    def _why_skipped(self, k: int) -> str:
        """Which other column cost this one some of its rows."""
        table = self._table
        for other, gaps in self._gaps.items():
            lacking = ~gaps.filled() if other in self.grouped else np.isnan(self._numbers[other])
            if (lost := lacking & self._gaps[k].filled() & ~table.unusable).any():
                lines, name = lines_named(table.lines[lost].tolist()), quoted(table.names[other])
                return f" That is after skipping {lines}, with no value in {name}."
        return ""

    def _count_shares(self, label: int, trials: int) -> None:
        """Successes may be given as a share of the trials, rounded as people print it."""
        shares = self._numbers[label][self.usable]
        if (shares % 1).any() and shares.max() <= 1:
            successes = shares * self._whole(trials)
            whole = abs(successes - successes.round()) < 0.25
            self._require(whole, label, "that share of its trials is no whole number")
            self._numbers[label] = (self._numbers[label] * self._numbers[trials]).round()
            self.notes.append(
                f"Column {quoted(self._table.names[label])} is a share of the trials."
            )

    def _whole(self, k: int) -> Integers:
        numbers = self._numbers[k][self.usable]
        right = (numbers % 1 == 0) & (numbers >= 0) & (numbers <= MAX_COUNT)
        self._require(right, k, f"a count is a whole number from 0 to {MAX_COUNT:,}")
        return numbers.astype(np.int64)

    def _require(self, right: Mask, k: int, rule: str) -> None:
        """Refuse the first of the usable rows that is not `right`."""
        if not right.all():
            row = np.flatnonzero(self.usable)[right.argmin()]
            raise Refusal(
                f"Line {self._table.lines[row]} has {spelled(float(self._numbers[k][row]))} "
                f"in column {quoted(self._table.names[k])}, but {rule}."
            )

    def _no_rows(self) -> Refusal:
        table = self._table
        for column in (table.columns[k] for k in self._numbers):
            if np.isnan(column.numbers).all():
                cell = column.texts[column.codes[0]].strip()
                return Refusal(
                    f"No row can be used: column {quoted(column.name)} has no numbers "
                    f"(line {table.lines[0]} has {quoted(cell) if cell else 'nothing'})."
                )
        label = quoted(table.names[self._roles.label])
        return Refusal(f"No row can be used: none has both its predictors and a class in {label}.")


def _check(table: Table, roles: Roles) -> None:
    if table.reading.doubt:
        raise Refusal(table.reading.doubt)
    if len(roles.features) > MAX_PREDICTORS:
        raise Refusal(f"There are {len(roles.features)} predictors; the limit is {MAX_PREDICTORS}.")
    if roles.cut is not None and not np.isfinite(roles.cut):
        raise Refusal("The value from which the label is positive must be a number.")
    # One column may be on both axes, but has no second role.
    used = [*set(roles.features), *roles.used[len(roles.features) :]]
    if twice := [k for k in used if used.count(k) > 1]:
        both = twice[0] in roles.features and twice[0] in roles.label_columns
        what = "be both a feature and the label" if both else "have two roles"
        raise Refusal(f"Column {quoted(table.names[twice[0]])} cannot {what}.")
    if (total := margins.total_column(table, roles.class_columns)) is not None:
        raise Refusal(
            f"Column {quoted(table.names[total])} is the total of the other classes, and no class."
        )
    if (roles.trials is not None) + (roles.cut is not None) + bool(roles.class_columns) > 1:
        raise Refusal("The label can be cut, count successes or have several columns: only one.")


def _axes(table: Table, roles: Roles) -> list[str]:
    names = [plain_name(table, table.columns[k]) for k in roles.features]
    if not table.has_header or (table.verbatim and names == typed_symbols(len(names))):
        return [axis_symbol(i) for i in range(len(names))]
    return names


def _label_name(table: Table, roles: Roles) -> str:
    named = table.has_header and not roles.class_columns
    return plain_name(table, table.columns[roles.label]) if named else "class"


def _passed_over(table: Table, roles: Roles) -> list[str]:
    """When there is only one feature, say why a column that has some numbers is not the other."""
    notes = []
    for profile in profiles_of(table) if len(roles.features) == 1 else []:
        worded = not (profile.is_numeric or profile.date)
        if profile.column not in roles.used and len(set(profile.numbers)) > 1 and worded:
            word = next(value for value in profile.values if isinstance(value, str))
            name, example = quoted(table.names[profile.column]), quoted(word)
            notes.append(f"Column {name} is not a feature: most of it is text, such as {example}.")
    return notes


def _stray_classes(dataset: Dataset) -> list[str]:
    """Among well-filled classes, one with a single point is often a remark or a slip."""
    lone = [
        name for name, n in zip(dataset.class_names, dataset.class_counts, strict=True) if n == 1
    ]
    if not lone or len(dataset) < 15:
        return []
    return [f"Only one point is in the class {' or '.join(map(quoted, lone))}."]
