"""Excel and OpenDocument workbooks.

Their libraries are imported late, so that reading a text file does not wait for them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from typing import TYPE_CHECKING

from explorer.files.progress import Progress, part
from explorer.files.tables.layout import find_table
from explorer.files.tables.limits import check_shape
from explorer.files.tables.rows import Rows
from explorer.files.tables.source import Source
from explorer.files.tables.text_table import TextTable
from explorer.files.wording import listed, quoted
from explorer.model.limits import Cancelled, Refusal

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def recognises(source: Source) -> bool:
    return source.content.startswith((ZIP, COMPOUND_FILE))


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
        wanted = [_find(names, source.sheet)]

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

    try:
        yield
    except (Refusal, Cancelled, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise Refusal("The workbook is protected by a password. Save a copy without one.") from None
    # A panic in calamine's Rust code arrives as a BaseException whose class cannot be imported.
    except BaseException as error:
        raise Refusal("The workbook is damaged, or this is another kind of file.") from error


def _find(names: tuple[str, ...], choice: str) -> str:
    """The sheet with this name, else this name in another case, else this number from 1."""
    numbered = {str(number): name for number, name in enumerate(names, 1)}
    known = numbered | {name.casefold(): name for name in names}
    if choice not in names and choice.casefold() not in known:
        sheets = listed([quoted(name) for name in names])
        raise Refusal(f"There is no sheet {quoted(choice)}. The sheets are {sheets}.")
    return choice if choice in names else known[choice.casefold()]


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
