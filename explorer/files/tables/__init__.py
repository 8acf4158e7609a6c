"""People's tables to labelled points, and points to CSV.

file → `Source` → a format's reader → `Table` → `choose_columns` → `to_dataset` → `Dataset`

the formats       formats, source; delimited, workbook, arff, libsvm; writing
text to cells     dialect, splitting, layout
holding cells     table, blocks, sparse, cells
cells to values   numerals, marks, labels; parsing, which only adds speed
choosing columns  columns, importing
refusing early    limits; sizing and extents, for workbooks
"""

from explorer.files.progress import Progress
from explorer.files.tables.columns import Columns
from explorer.files.tables.formats import SUFFIXES, parse_table, read_table
from explorer.files.tables.importing import Imported, choose_columns, to_dataset
from explorer.files.tables.table import Table
from explorer.files.tables.writing import points_csv

__all__ = [
    "SUFFIXES",
    "Columns",
    "Imported",
    "Progress",
    "Table",
    "choose_columns",
    "parse_table",
    "points_csv",
    "read_table",
    "to_dataset",
]
