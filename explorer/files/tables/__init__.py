"""People's tables to labelled points, and points to CSV.

file → `Source` → a format's reader → `TextTable` → `Table` → `choose_columns` → `to_dataset`

the formats       formats, source; delimited, workbook, arff, libsvm, printed; archives; writing
named variables   json_text, arrays; variables
text to cells     dialect, splitting; layout, body, header, orange
holding cells     text_table; rows, columnar or sparse; cells
cells to values   numerals, marks, dates, labels; parsing, which only adds speed
choosing columns  choosing; completing, guessing, ranking, tallies; doubt
columns to points importing; features, missing, margins; predicting
θs, for `check`   theta_table
refusing early    limits, foreign; sizing, for workbooks
"""

from explorer.files.tables.choosing import choose_columns
from explorer.files.tables.doubt import Doubt
from explorer.files.tables.formats import SUFFIXES, parse_table, read_table
from explorer.files.tables.guessing import is_plain
from explorer.files.tables.importing import Imported, to_dataset
from explorer.files.tables.writing import points_csv

__all__ = [
    "SUFFIXES",
    "Doubt",
    "Imported",
    "choose_columns",
    "is_plain",
    "parse_table",
    "points_csv",
    "read_table",
    "to_dataset",
]
