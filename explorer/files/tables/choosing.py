"""The columns that a user names, and guesses for the rest, to `Roles`."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from explorer.document.table import Roles, Table
from explorer.files.tables.completing import NONE, Completion, inventory
from explorer.files.tables.doubt import typed
from explorer.files.tables.features import plain_name
from explorer.files.tables.writing import MARKED
from explorer.files.wording import quoted
from explorer.model.limits import Refusal


def choose_columns(
    table: Table,
    x1: str | None = None,
    x2: str | None = None,
    label: str | None = None,
    before: Roles | None = None,
    *,
    further: Sequence[str] = (),
    count: str | None = None,
    trials: str | None = None,
    categorical: Sequence[str] = (),
    log: Sequence[str] = (),
    reference: Sequence[str] = (),
    cut: float | None = None,
    missing: Sequence[str] = (),
    keep: Sequence[str] = (),
) -> Roles:
    """Each column is a name or a number from 1. `x2`, `count` and `trials` may be "none".

    The rest stay as they were `before`, where they can, or are guessed.
    """
    first, more = _find(table, x1), [find_column(table, each) for each in further]
    second, counted, tried = (_find(table, each, or_none=True) for each in (x2, count, trials))
    labels = _find_labels(table, label) if label is not None else ()
    if len(table.names) < 2:
        raise Refusal(
            "The table has only one column, but needs a feature and a label, "
            "separated by commas, semicolons, tabs or spaces."
        )
    if first is not None and more and second is None and not before:
        second = NONE
    named = {first, second, counted, tried, *labels, *more} - {None, NONE}

    base = before or _as_written(table)
    if base:
        kept = [None if k in named else k for k in base.features]
        if before or not (first is not None or second is not None or more):
            first = kept[0] if first is None else first
            if second is None:
                second = kept[1] if len(kept) > 1 else NONE
            more = [k for k in kept[2:] if k is not None and second != NONE] + more
        if not labels and named.isdisjoint(base.label_columns):
            labels = base.label_columns
        counted = _or_else(counted, None if base.count in named else base.count)
        tried = _or_else(tried, None if base.trials in named else base.trials)

    guess = Completion(table, first, second, more, labels, counted, tried)
    roles = guess.roles()
    if base:
        same = base.label_columns == roles.label_columns and cut is None and trials is None
        roles = replace(
            base if same else base.with_label(roles.label),
            features=roles.features,
            class_columns=roles.class_columns,
            count=roles.count,
            trials=roles.trials,
        )
    references = [each.partition("=")[::2] for each in reference]
    roles = replace(
        roles,
        categorical=(*roles.categorical, *_predictors(table, roles, categorical, or_label=True)),
        logged=(*roles.logged, *_predictors(table, roles, log)),
        references=(
            *roles.references,
            *((_predictors(table, roles, [name])[0], level) for name, level in references),
        ),
        cut=roles.cut if cut is None else cut,
        missing=(*(code for code in roles.missing if code not in keep), *_codes(table, missing)),
        keep=(*(code for code in roles.keep if code not in missing), *_codes(table, keep)),
    )
    if not base:
        guess.check(roles)
    return roles


def find_column(table: Table, choice: str) -> int:
    """The column with this name, else this number, else this name written a little differently."""
    if choice not in table.names and re.fullmatch(r"\d{1,6}", choice.strip()):
        found = int(choice) - 1 if 1 <= int(choice) <= len(table.names) else None
    else:
        found = None
    if found is None and (found := column_named(table, choice)) is None:
        raise Refusal(
            f"There is no column {quoted(choice)}. {table.reading.doubt or inventory(table)}"
        )
    return found


def column_named(table: Table, name: str) -> int | None:
    if name in table.names:
        return table.names.index(name)
    names = [_loosely(plain_name(table, column)) for column in table.columns]
    return names.index(_loosely(name)) if names.count(_loosely(name)) == 1 else None


def _find(table: Table, choice: str | None, or_none: bool = False) -> int | None:
    if choice is None:
        return None
    none = or_none and choice.casefold() == "none" and choice not in table.names
    return NONE if none else find_column(table, choice)


def _find_labels(table: Table, choice: str) -> tuple[int, ...]:
    """One column, or with commas between them one for each class."""
    parts = [choice] if column_named(table, choice) is not None else choice.split(",")
    return tuple(find_column(table, part) for part in parts)


def _predictors(
    table: Table, roles: Roles, choices: Sequence[str], or_label: bool = False
) -> list[int]:
    found = [find_column(table, choice) for choice in choices]
    for k in found:
        if k not in roles.features and not (or_label and k == roles.label):
            name = table.names[k]
            raise Refusal(f"Column {quoted(name)} is not a predictor. Add --with {typed(name)}.")
    return found


def _codes(table: Table, codes: Sequence[str]) -> list[str]:
    """With the exact name of any column that one names."""
    parts = [code.rpartition("=") for code in codes]
    return [
        f"{table.names[find_column(table, name)]}={value}" if name and value else code
        for code, (name, _, value) in zip(codes, parts, strict=True)
    ]


def _as_written(table: Table) -> Roles | None:
    """The roles in this program's own CSV, where every column has one."""
    if not table.verbatim:
        return None
    *others, label = range(len(table.columns))
    marks = {k: found for k in others if (found := MARKED.fullmatch(table.columns[k].title))}
    count = next((k for k, found in marks.items() if found["mark"] == "count"), None)
    return Roles(
        tuple(k for k in others if k != count) or (0,),
        label,
        count,
        categorical=tuple(k for k, found in marks.items() if found["mark"] == "category"),
        references=tuple((k, m["reference"]) for k, m in marks.items() if m["reference"]),
    )


def _or_else(choice: int | None, kept: int | None) -> int:
    return next(k for k in (choice, kept, NONE) if k is not None)


def _loosely(name: str) -> str:
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name).casefold())
