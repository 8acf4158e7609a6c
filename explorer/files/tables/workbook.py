"""Excel and OpenDocument workbooks.

Their libraries are imported late, so that reading a text file does not wait for them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from typing import TYPE_CHECKING

from explorer.files.progress import Progress, part
from explorer.files.tables.archives import ZIP, members
from explorer.files.tables.layout import find_table
from explorer.files.tables.limits import check_shape
from explorer.files.tables.rows import Rows
from explorer.files.tables.source import Source, chosen_sheet, refusing_damage
from explorer.files.tables.text_table import TextTable
from explorer.model.limits import Refusal

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def recognises(source: Source) -> bool:
    parts = (name.casefold().replace("\\", "/") for name in members(source))
    zipped = any(part == "content.xml" or part.startswith("xl/") for part in parts)
    return zipped or source.content.startswith(COMPOUND_FILE)


def read(source: Source) -> TextTable:
    """The chosen sheet; or else the first that holds data, visible ones first; or the longest."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    book = _open(source)
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    hidden = {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}
    if source.sheet is None:
        wanted = sorted(names, key=lambda name: name in hidden)
    else:
        wanted = [chosen_sheet(names, source.sheet)]

    tables = []
    for name in wanted:
        with _refusing_damage():
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = Rows.of(_rows(sheet, part(source.progress, 0.3, 1)))
        if len(rows):
            table = find_table(rows, source.header)
            tables.append(replace(table, reading=replace(table.reading, sheets=names, sheet=name)))
            if _holds_data(tables[-1]):
                return tables[-1]
    if not tables:
        raise Refusal(f"The {'workbook' if source.sheet is None else 'sheet'} is empty.")
    return max(tables, key=lambda table: len(table.rows))


def _open(source: Source) -> "CalamineWorkbook":
    from python_calamine import CalamineWorkbook

    from explorer.files.tables.sizing import check_xls, check_zipped

    with _refusing_damage():
        if source.content.startswith(ZIP):
            check_zipped(source.content, part(source.progress, 0, 0.2))
        else:
            check_xls(source.content)
        return CalamineWorkbook.from_filelike(BytesIO(source.content))


@contextmanager
def _refusing_damage() -> Iterator[None]:
    from python_calamine import PasswordError

    with refusing_damage("workbook"):
        try:
            yield
        except PasswordError:
            raise Refusal(
                "The workbook is protected by a password. Save a copy without one."
            ) from None


def _holds_data(table: TextTable) -> bool:
    filled = [profile for profile in table.profiles if profile.values]
    return len(table.rows) > 1 and len(filled) > 1 and any(profile.is_numeric for profile in filled)


def _rows(sheet: "CalamineSheet", progress: Progress) -> Iterator[tuple[int, list[str]]]:
    if sheet.end is None:
        return
    check_shape(0, sheet.width)
    height, filled = sheet.end[0] + 1, 0
    for line, values in enumerate(sheet.iter_rows(), 1):
        if line % 200 == 1:
            progress(line / height)
        cells = [_text(value) for value in values]
        if any(map(str.strip, cells)):
            check_shape(filled := filled + 1, 0)
            yield line, cells


def _text(value: object) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # A fourth decimal keeps a stored 1.234 from looking like a thousand and more.
        return text + "0" if text[-4:-3] == "." else text
    return str(value).upper() if isinstance(value, bool) else str(value)
