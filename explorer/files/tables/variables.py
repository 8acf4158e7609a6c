"""Named arrays to a table: those of one length stand side by side, as X and y do."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from explorer.files.tables.columnar import ColumnRows
from explorer.files.tables.limits import check_cells
from explorer.files.tables.marks import Marks
from explorer.files.tables.source import chosen_sheet
from explorer.files.tables.text_table import TextTable
from explorer.files.wording import quoted
from explorer.model.limits import Refusal

# A variable's columns by their titles. A matrix's own are only numbered.
Variable = Mapping[str, NDArray[Any]]

HELD_OUT = re.compile(r"(?:^[xy]|^|[\W_])(test|val|valid|validation|cv)(?:$|[\W_]|[xy]$)", re.I)
LABEL = re.compile(
    r"(?:train_?)?(?:y|labels?|targets?|class(?:es)?)(?:_?(?:train|test|val))?", re.I
)
NAME_LISTS = ("columns", "feature_names", "fields", "header", "headers", "colnames")


def table_of(variables: Mapping[str, Variable], sheet: str | None) -> TextTable:
    """Each set of variables that belong together is a sheet. The default is the one to train on."""
    is_names = {name: name in NAME_LISTS or name.endswith("_names") for name in variables}
    groups = _groups({name: v for name, v in variables.items() if v and not is_names[name]})
    if not groups:
        raise Refusal(
            "There is no table here: the file holds no matrix or list of numbers or text. "
            "Export the table as CSV, and open that."
        )

    def promise(name: str) -> tuple[bool, bool, int]:
        group = groups[name]
        return _width(group) > 1, not HELD_OUT.search(name), _length(group[next(iter(group))])

    name = max(groups, key=promise) if sheet is None else chosen_sheet(list(groups), sheet)
    group, rows = groups[name], promise(name)[2]
    for other in groups if sheet is None else ():
        several, is_for_training, length = promise(other)
        if other != name and not several and is_for_training and length > rows / 2:
            raise Refusal(
                f"The columns differ in length: {quoted(name)} has {rows:,} rows, and "
                f"{quoted(other)} has {length:,}. To use only one of them, choose it (--sheet)."
            )

    lists = [list(variables[key].values()) for key in NAME_LISTS if variables.get(key)]
    titles, label = _titles(group, [each[0] for each in lists])
    columns = [column for variable in group.values() for column in variable.values()]
    check_cells(rows, len(columns))
    table = TextTable(
        ColumnRows(columns), titles, any(titles), label=label, marks=Marks(settled=".")
    )
    return table.among(list(groups), name) if len(groups) > 1 or sheet else table


def _groups(variables: Mapping[str, Variable]) -> dict[str, dict[str, Variable]]:
    """Those of one length, except that X and y never share a table with Xtest and ytest."""
    groups: dict[tuple[int, str], dict[str, Variable]] = defaultdict(dict)
    has_matrix = any(len(variable) > 1 for variable in variables.values())
    for name, variable in variables.items():
        held_out = HELD_OUT.search(name) if has_matrix else None
        if _length(variable) * len(variable) > 1:
            groups[_length(variable), held_out[1].lower() if held_out else ""][name] = variable
    return {", ".join(group): group for group in groups.values()}


def _titles(
    group: Mapping[str, Variable], name_lists: Sequence[NDArray[Any]]
) -> tuple[list[str], int | None]:
    """Every column's title, and the column of a y that stands beside a matrix."""
    titles: list[str] = []
    label = None
    for name, variable in group.items():
        numbered = all(map(str.isdecimal, variable))
        listed = [names for names in name_lists if len(names) == len(variable) > 1]
        if len(variable) == 1 and LABEL.fullmatch(name) and _width(group) > len(group):
            label = len(titles)
        if not numbered:
            titles += variable
        elif listed:
            titles += map(str, listed[0].tolist())
        elif len(group) == 1:
            titles += [""] * len(variable)
        else:
            titles += [name + number for number in variable] if len(variable) > 1 else [name]
    return titles, label


def _length(variable: Variable) -> int:
    return len(next(iter(variable.values())))


def _width(group: Mapping[str, Variable]) -> int:
    return sum(map(len, group.values()))
