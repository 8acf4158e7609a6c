"""CSV, TSV and text aligned with spaces."""

from dataclasses import replace

from explorer.files.tables.blocks import first_rows
from explorer.files.tables.dialect import Dialect, find_dialect
from explorer.files.tables.layout import find_table
from explorer.files.tables.limits import within_limits
from explorer.files.tables.source import OPENING_SIZE, Source
from explorer.files.tables.splitting import split
from explorer.files.tables.table import Table
from explorer.files.tables.writing import OWN_OPENING, unguarded


def read(source: Source) -> Table:
    own = OWN_OPENING.match(source.content[:OPENING_SIZE].decode(errors="replace"))
    if own and source.header is not False:
        return _read_own(source, keep_returns=own["end"] == "\n")
    dialect = find_dialect(source.opening_lines)
    blocks = within_limits(split(source.chunks(), dialect))
    table = find_table(blocks, source.header, aligned=dialect.gap is not None)
    if dialect.separator == "," or dialect.gap:
        return replace(table, usual_mark=".")
    # Spreadsheets write these separators too, and there 1.234 may be a thousand and more.
    return replace(table, likely_mark="," if dialect.separator == ";" else ".")


def _read_own(source: Source, keep_returns: bool) -> Table:
    """A file that this program wrote leaves nothing to guess."""
    blocks = within_limits(split(source.chunks(keep_returns), Dialect()))
    titles = [unguarded(cell) for cell in first_rows(blocks, 1)[0][1]]
    blocks = within_limits([blocks[0].only(slice(1, None)), *blocks[1:]])
    return Table(
        blocks,
        titles,
        has_header=True,
        unusable=[block.counts != len(titles) for block in blocks],
        decimal=".",
        label=len(titles) - 1,
        verbatim=True,
    )
