"""The column chooser's further choices: each predictor's form, the label's, and missing values."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from explorer.document.table import Roles, Table, spelled
from explorer.files.tables import Imported
from explorer.files.tables.features import is_category
from explorer.files.tables.guessing import guess_features, profiles_of
from explorer.model.classes import natural_key
from explorer.model.limits import MAX_PREDICTORS
from explorer.model.numerals import short
from explorer.ui.style import theme
from explorer.ui.widgets.controls import LiveText, described, icon_button, label
from explorer.ui.widgets.fields import Choice, parse_number
from explorer.ui.widgets.layout import STRETCH, Scrolling, column, replace_contents, row

_ALL = -1
_FORMS = {"number": "Number", "log": "Logarithm", "category": "Category"}
_HOLDS = {
    "classes": "Classes",
    "cut": "A number to cut",
    "trials": "Successes of trials",
    "columns": "A column for each class",
}

Change = Callable[[Roles], object]


class ColumnDetails(Scrolling):
    """It shows some `Roles`, and tells `changed` of those that the user would have instead."""

    def __init__(self, changed: Change) -> None:
        super().__init__()
        self._changed = changed
        self._table, self._roles = Table.without_columns(0), Roles((), 0)
        self.predictors: dict[int, _PredictorLine] = {}
        self.joins: dict[str, Choice] = {}
        self.add = Choice("Add a predictor", "Use one more column in the model", self._add)
        self.holds = Choice("Holds", "What the label's cells are", self._hold)
        self.cut = _field("Positive from", "This value and all above it are positive", self._cut)
        self.trials = Choice("Trials", "The column of trials", lambda k: self._set(trials=k))
        self.add_class = Choice(
            "Add a class", "A column that counts one more class", self._add_class_column
        )
        self._class_columns = column()
        self._column_each = column(self._class_columns, self.add_class)
        self.count = Choice(
            "Count",
            "The column that says how many points each row stands for",
            lambda k: self._set(count=k),
        )
        self.missing = _field(
            "Missing",
            "Values that mean “missing”, with commas between. age=99 is for one column alone",
            lambda text: self._set(missing=_codes(text)),
        )
        self.keep = _field(
            "Not missing",
            "Values that are data, though they look missing, such as a region called NA",
            lambda text: self._set(keep=_codes(text)),
        )
        self.missing.setPlaceholderText("such as -999")
        self.keep.setPlaceholderText("such as NA")
        fields = (self.holds, self.cut, self.trials, self.count, self.missing, self.keep)
        self._lines = {field: _line(field.accessibleName(), field) for field in fields}
        *of_label, count, missing, keep = self._lines.values()
        self._predictor_lines, self._join_lines = column(), column()
        self._merging = column(label("Merge classes", "heading"), self._join_lines)
        self._labelling = column(label("Label", "heading"), *of_label, self._column_each)
        self.setWidget(
            column(
                column(label("Predictors", "heading"), self._predictor_lines, self.add),
                self._labelling,
                column(label("Rows", "heading"), count, missing, keep),
                self._merging,
                STRETCH,
                margins=(0, 0, 6, 0),
                spacing=12,
            )
        )
        self.setFixedWidth(theme.current().px(340))

    def show_roles(self, table: Table, roles: Roles, imported: Imported | None) -> None:
        """Levels and classes come from `imported`. Without it, those on show stay."""
        fresh, before = table is not self._table, self._roles
        self._table, self._roles = table, roles
        if fresh or tuple(self.predictors) != roles.features:
            self.predictors = {k: _PredictorLine(k, self._changed) for k in roles.features}
            replace_contents(self._predictor_lines, *(p.line for p in self.predictors.values()))
        for k, line in self.predictors.items():
            line.show_roles(table, roles, imported, roles.features.index(k))

        names = {k: short(name, 40) for k, name in enumerate(table.names)}
        free = {k: name for k, name in names.items() if k not in roles.used}
        every = {_ALL: "All the likely columns"} if len(free) > 1 else {}
        self.add.show_choices({None: "Add a predictor…", **every, **free}, None)
        self.add.setVisible(bool(free) and len(roles.features) < MAX_PREDICTORS)
        numeric = {k: names[k] for k, each in enumerate(table.columns) if each.kind == "number"}
        others = {k: name for k, name in numeric.items() if k not in roles.label_columns}
        self.count.show_choices({None: "One point each", **others}, roles.count)
        self.trials.show_choices(others, roles.trials)
        holds = _what_the_label_holds(roles)
        self.holds.show_choices(_HOLDS, holds)
        self._labelling.setVisible(roles.label in numeric or holds == "columns")
        self._lines[self.cut].setVisible(holds == "cut")
        self._lines[self.trials].setVisible(holds == "trials")
        self._column_each.setVisible(holds == "columns")
        self.add_class.show_choices({None: "Add a class…", **others}, None)
        lines = (self._class_line(k, names[k]) for k in roles.class_columns)
        replace_contents(self._class_columns, *lines)
        # What is being typed is left as it is.
        if roles.cut is not None and roles.cut is not before.cut:
            self.cut.setText(spelled(roles.cut))
        for field, codes in ((self.missing, roles.missing), (self.keep, roles.keep)):
            if _codes(field.text()) != codes:
                field.setText(", ".join(codes))
        if imported or fresh or before.labelling[:3] != roles.labelling[:3]:
            self._show_classes(imported.unmerged if imported else ())

    def _class_line(self, k: int, name: str) -> QWidget:
        rest = [other for other in self._roles.class_columns if other != k]
        remove = icon_button(
            "close", f"Remove {name}", "Leave this class out", lambda: self._use_as_classes(rest)
        )
        remove.setEnabled(len(rest) > 1)
        return row(_name("    Class"), _name(name), STRETCH, remove)

    def _show_classes(self, classes: Sequence[str]) -> None:
        if list(self.joins) != list(classes):
            tip = "The class that this one joins"
            self.joins = {name: Choice(name, tip, partial(self._join, name)) for name in classes}
            replace_contents(self._join_lines, *map(_line, self.joins, self.joins.values()))
        joined = dict(self._roles.merged)
        for name, choice in self.joins.items():
            homes = [other for other in classes if other != name and other not in joined]
            choices = {other: f"With {short(other, 30)}" for other in homes}
            choice.show_choices({None: "On its own", **choices}, joined.get(name))
        self._merging.setVisible(len(classes) > 2 or bool(joined))

    def _set(self, **changes: object) -> None:
        self._roles = replace(self._roles, **changes)  # type: ignore[arg-type]
        self._changed(self._roles)

    def _add(self, k: int | None) -> None:
        if k is not None:
            added = guess_features(profiles_of(self._table), self._roles.used) if k == _ALL else [k]
            self._set(features=(*self._roles.features, *sorted(added))[:MAX_PREDICTORS])

    def _hold(self, holds: str) -> None:
        roles, columns = self._roles, self._table.columns
        changed = replace(roles.with_label(roles.label), trials=None)
        others = [k for k, c in enumerate(columns) if c.kind == "number" and k != roles.label]
        partner = min(reversed(others), key=lambda k: k in changed.used, default=None)
        if holds == "cut":
            numbers = np.sort(columns[roles.label].numbers)
            above = numbers[numbers > numbers[0]]  # so that both classes have points
            changed = replace(changed, cut=float(above[len(above) // 2]) if len(above) else 0.0)
        elif holds == "trials" and partner is not None:
            changed = replace(_freeing(changed, [partner]), trials=partner)
        elif holds == "columns" and partner is not None:
            self._use_as_classes(roles.class_columns or (roles.label, partner))
            return
        self._changed(changed)

    def _add_class_column(self, k: int | None) -> None:
        if k is not None:
            self._use_as_classes((*self._roles.class_columns, k))

    def _use_as_classes(self, columns: Sequence[int]) -> None:
        """In the order that the same names would have as labels, so that yes is positive."""
        classes = tuple(sorted(columns, key=lambda k: natural_key(self._table.names[k])))
        roles = _freeing(self._roles, classes).with_label(classes[-1])
        self._changed(replace(roles, class_columns=classes, trials=None))

    def _cut(self, text: str) -> None:
        self._set(cut=parse_number(text))

    def _join(self, name: str, home: str | None) -> None:
        """Classes that had joined this one go with it."""
        joined = {a: home if b == name else b for a, b in self._roles.merged} | {name: home}
        self._set(merged=tuple((a, b) for a, b in joined.items() if b is not None))


class _PredictorLine:
    """A predictor's name, its form, a category's reference level, and a way to remove it."""

    def __init__(self, k: int, changed: Change) -> None:
        self._k, self._changed, self._roles = k, changed, Roles((), 0)
        self._name = _name("")
        self.form = Choice("Form", "How this column enters the model", self._reform)
        self.reference = Choice("Reference", "The level that others are compared with", self._refer)
        self.remove = icon_button("close", "Remove", "Leave this predictor out", self._remove)
        self._reference_line = _line("    Reference", self.reference)
        self.line = column(row(self._name, self.form, self.remove), self._reference_line)

    def show_roles(self, table: Table, roles: Roles, imported: Imported | None, place: int) -> None:
        self._roles, k = roles, self._k
        source = table.columns[k]
        self._name.setText(source.name)
        forms = _FORMS
        if is_category(source):
            forms = {"category": "Category"}
        elif source.kind == "date":
            forms = {"number": "Date", "category": "Category"}
        category = k in roles.categorical or is_category(source)
        form = "category" if category else "log" if k in roles.logged else "number"
        self.form.show_choices(forms, form)
        self.form.setEnabled(len(forms) > 1)
        self.remove.setEnabled(len(roles.features) > 1)
        if imported and (levels := imported.dataset.predictors[place].levels):
            reference = levels[imported.dataset.predictors[place].reference]
            self.reference.show_choices({level: short(level, 40) for level in levels}, reference)
        self._reference_line.setVisible(category and self.reference.count() > 0)

    def _reform(self, form: str) -> None:
        def among(columns: tuple[int, ...], included: bool) -> tuple[int, ...]:
            return (*(k for k in columns if k != self._k), *[self._k] * included)

        roles = self._roles
        categorical = among(roles.categorical, form == "category")
        self._changed(
            replace(roles, categorical=categorical, logged=among(roles.logged, form == "log"))
        )

    def _refer(self, level: str) -> None:
        references = dict(self._roles.references) | {self._k: level}
        self._changed(replace(self._roles, references=tuple(references.items())))

    def _remove(self) -> None:
        roles = self._roles
        features = tuple(k for k in roles.features if k != self._k)
        references = tuple(pair for pair in roles.references if pair[0] != self._k)
        self._changed(replace(roles, features=features, references=references))


def _what_the_label_holds(roles: Roles) -> str:
    if roles.class_columns:
        return "columns"
    return "cut" if roles.cut is not None else "classes" if roles.trials is None else "trials"


def _freeing(roles: Roles, columns: Sequence[int]) -> Roles:
    """With those columns no longer the count or predictors, unless no predictor would be left."""
    features = tuple(k for k in roles.features if k not in columns) or roles.features
    return replace(roles, features=features, count=None if roles.count in columns else roles.count)


def _name(text: str) -> LiveText:
    name = LiveText("Name", widest="0" * 13)
    name.setText(text)
    return name


def _line(name: str, field: QWidget) -> QWidget:
    return row(_name(name), field)


def _field(name: str, tip: str, edited: Callable[[str], object]) -> QLineEdit:
    """Each key counts at once, so that nothing half typed is lost when the dialog is confirmed."""
    field = described(QLineEdit(), name, tip)
    field.textEdited.connect(edited)
    return field


def _codes(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(r"[,;]", text.replace("−", "-")))))
