"""People's tables to labelled points, and points to CSV.

file → `Source` → a format's reader → `Table` → `choose_columns` → `to_dataset` → `Dataset`
"""

from explorer.files.tables.columns import Columns
from explorer.files.tables.formats import SUFFIXES, parse_table, read_table
from explorer.files.tables.importing import Imported, choose_columns, to_dataset
from explorer.files.tables.progress import Progress
from explorer.files.tables.table import Table
from explorer.files.tables.writing import csv_bytes, points_csv

__all__ = [
    "SUFFIXES",
    "Columns",
    "Imported",
    "Progress",
    "Table",
    "choose_columns",
    "csv_bytes",
    "parse_table",
    "points_csv",
    "read_table",
    "to_dataset",
]
