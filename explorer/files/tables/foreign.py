"""Formats that are not read. Each is refused by its name, before it can be mistaken for text."""

import re
from typing import NamedTuple, NoReturn

from explorer.files.tables.archives import members
from explorer.files.tables.source import OPENING_SIZE, Source
from explorer.model.limits import Refusal


class Foreign(NamedTuple):
    """`opening` is a pattern for the first bytes of such a file."""

    name: str
    suffixes: str
    opening: bytes
    advice: str = "Export the table as CSV, and open that."


COPY = "Copy the table and paste it here, or save it as CSV."
UNPACK = "Unpack it first."
NO_SIGN = rb"(?!)"
MARKUP = rb"(?:\xef\xbb\xbf)?\s*"
FOREIGN = (
    Foreign("a Stata file", ".dta", rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01[\0\x01]"),
    Foreign(
        "an HTML page",
        ".html .htm",
        MARKUP + rb"(?i:<!doctype html|<html|(?=<).*?<(?:html|table|tr)[\s>]|MIME-Version:)",
        COPY,
    ),
    Foreign("an XML file", ".xml", MARKUP + rb"<(?:\?xml|svg\s|\w+[\s>].*?</\w)"),
    Foreign("a LaTeX table", "", rb"(?=\\|%).*?\\begin\{(?:tabular|longtable)"),
    Foreign("an SPSS file", ".sav .zsav .por", rb"\$FL[23]@|.{40}ASCII SPSS PORT FILE"),
    Foreign("a SAS file", ".sas7bdat .xpt", rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB"),
    Foreign("a Parquet file", ".parquet .pq", rb"PAR1\x15"),
    Foreign("an Arrow (Feather) file", ".feather .arrow", rb"ARROW1\0|FEA1\0"),
    Foreign(
        "an R data file (RDS or RData)",
        ".rds .rda .rdata",
        rb"RD[XAB][23]\n|X\n\0\0\0[\x02\x03]|A\n[23]\n\d{6}\n",
        "In R, save the table with write.csv.",
    ),
    Foreign(
        "a MATLAB 7.3 file",
        "",
        rb"MATLAB.{118}\0\x02IM",
        "Save it with save -v7, or as CSV with writetable.",
    ),
    Foreign("an old or damaged MATLAB file", ".mat", NO_SIGN, "Save it with save -v7."),
    Foreign(
        "an Octave text file with several variables",
        "",
        rb"# Created by Octave(?>.*?\n# name: ){2}",
        "Save it with save -v7.",
    ),
    Foreign("an HDF5 or NetCDF file", ".h5 .hdf5 .nc", rb"\x89HDF|CDF[\x01\x02]"),
    Foreign("an SQLite database", ".sqlite .sqlite3", rb"SQLite format 3\0"),
    Foreign("an Access database", ".mdb .accdb", rb".{4}Standard (?:Jet|ACE) DB"),
    Foreign("a dBase file", ".dbf", NO_SIGN),
    Foreign("a Minitab or JMP file", ".mtw .mwx .mpx .jmp", NO_SIGN),
    Foreign(
        "a Python pickle",
        ".pkl .pickle .joblib .pt",
        rb"\x80(?:[\x04\x05]\x95|[\x02\x03][]}(c])",
    ),
    Foreign("a PDF document", ".pdf", rb"%PDF-", COPY),
    Foreign("an RTF document", ".rtf", rb"\{\\rtf", COPY),
    Foreign("a Word or PowerPoint document", ".doc .docx .ppt .pptx", NO_SIGN, COPY),
    Foreign("an Apple Numbers file", ".numbers", NO_SIGN),
    Foreign("a Jupyter notebook", "", rb'\{\s*"(?:cells": \[\s*\{\s*"\w+": |nbformat")'),
    Foreign(
        "an image",
        ".png .jpg .jpeg .gif .bmp .tif .tiff .webp .heic",
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF.{4}WEBP|BM.{4}\0{4}",
        "Open the table that it was made from.",
    ),
    Foreign("a tar archive", ".tar", rb".{257}ustar[\0 ]", UNPACK),
    Foreign("a 7-Zip or RAR archive", ".7z .rar", rb"7z\xbc\xaf|Rar!\x1a", UNPACK),
    Foreign("a Zstandard archive", ".zst", rb"\x28\xb5\x2f\xfd", UNPACK),
)
# Some are zip archives, which a member gives away.
MEMBERS = {
    "word/document.xml": ".docx",
    "ppt/presentation.xml": ".pptx",
    "Index/Document.iwa": ".numbers",
}


def recognises(source: Source) -> bool:
    return _format_of(source) is not None


def refuse(source: Source) -> NoReturn:
    found = _format_of(source)
    assert found
    raise Refusal(f"This is {found.name}, a format that cannot be read. {found.advice}")


def _format_of(source: Source) -> Foreign | None:
    """By content; else by the ending, unless this is plain text that was given the wrong one."""
    opening = source.content[:OPENING_SIZE]
    suffix = next((MEMBERS[name] for name in members(source) if name in MEMBERS), source.suffix)
    by_content = [known for known in FOREIGN if re.match(known.opening, opening, re.DOTALL)]
    by_suffix = [known for known in FOREIGN if suffix in known.suffixes.split()]
    return next(iter(by_content + by_suffix if b"\0" in opening else by_content), None)
