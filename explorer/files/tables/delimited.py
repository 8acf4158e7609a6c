"""CSV, TSV and text aligned with spaces."""

from dataclasses import replace

from explorer.files.tables.dialect import Dialect, find_dialect
from explorer.files.tables.layout import find_table
from explorer.files.tables.marks import Marks
from explorer.files.tables.rows import joined
from explorer.files.tables.source import OPENING_SIZE, Source
from explorer.files.tables.splitting import split
from explorer.files.tables.text_table import TextTable
from explorer.files.tables.writing import OWN_OPENING, unguarded


def read(source: Source) -> TextTable:
    own = OWN_OPENING.match(source.content[:OPENING_SIZE].decode(errors="replace"))
    if own and source.header is not False:
        return _read_own(source, keep_returns=own["end"] == "\n")
    dialect = find_dialect(source.opening_lines)
    rows = joined(split(source.chunks(), dialect))
    table = find_table(rows, source.header, aligned=dialect.gap is not None)
    if dialect.separator == "," or dialect.gap:
        return replace(table, marks=Marks(usual="."))
    # Spreadsheets write these separators too, and there 1.234 may be a thousand and more.
    return replace(table, marks=Marks(likely="," if dialect.separator == ";" else "."))


def _read_own(source: Source, keep_returns: bool) -> TextTable:
    """A file that this program wrote leaves nothing to guess."""
    rows = joined(split(source.chunks(keep_returns), Dialect()))
    titles = [unguarded(cell) for cell in next(rows.texts(slice(1)))]
    return TextTable(
        rows.only(slice(1, None)),
        titles,
        has_header=True,
        unusable=rows.counts[1:] != len(titles),
        marks=Marks(settled="."),
        label=len(titles) - 1,
        verbatim=True,
    )
