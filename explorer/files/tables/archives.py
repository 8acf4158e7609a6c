"""A table inside a zip, gzip, bzip2 or xz file. Their libraries are imported when needed."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from importlib import import_module
from io import BytesIO
from pathlib import PurePosixPath
from typing import IO

from explorer.files.progress import part
from explorer.files.tables.limits import check_unpacked
from explorer.files.tables.source import Source, chosen_sheet, refusing_damage
from explorer.files.tables.text_table import TextTable
from explorer.model.limits import Refusal

ZIP = (b"PK\x03\x04", b"PK\x05\x06")
COMPRESSED = re.compile(rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh\d1AY&SY)|(?P<lzma>\xfd7zXZ\0)")
# Folders, and what macOS and Windows leave in them.
CLUTTER = re.compile(r"/$|(?:^|/)(?:\.[^./]|__MACOSX/|Thumbs\.db|desktop\.ini)")
ABOUT = re.compile(r"read_?me|licen[cs]e|codebook|\.md$", re.IGNORECASE)
PIECE_BYTES = 1 << 22
MAX_DEPTH = 2
UNPACKING = 0.2  # of the time that reading takes


def recognises(source: Source) -> bool:
    return source.content.startswith(ZIP) or bool(COMPRESSED.match(source.content))


def members(source: Source) -> dict[str, int]:
    """The files in a zip archive, with their sizes. Any other file has none."""
    if not source.content.startswith(ZIP):
        return {}
    from zipfile import ZipFile

    with refusing_damage("workbook or archive"), ZipFile(BytesIO(source.content)) as archive:
        files = archive.infolist()
    return {file.filename: file.file_size for file in files if not CLUTTER.search(file.filename)}


def read(
    source: Source, read_inner: Callable[[Source], TextTable], suffixes: Collection[str]
) -> TextTable:
    """Of several files, the chosen one; or else the largest with one of the `suffixes`."""
    if source.depth == MAX_DEPTH:
        raise Refusal("This is an archive within archives. Unpack it first.")
    inner = replace(source, progress=part(source.progress, UNPACKING, 1), depth=source.depth + 1)
    if compression := COMPRESSED.match(source.content):
        packed = BytesIO(source.content)
        with refusing_damage("compressed file"):
            stream = import_module(str(compression.lastgroup)).open(packed)
            content = _unpacked(stream, source, lambda: packed.tell() / len(source.content))
        return read_inner(replace(inner, content=content))

    sizes = members(source)
    if not sizes:
        raise Refusal("The archive is empty.")
    tables = [name for name in sizes if _suffix(name) in suffixes and not ABOUT.search(name)]
    name = max(tables or sizes, key=sizes.__getitem__)
    if len(sizes) > 1 and source.sheet is not None:
        name, inner = chosen_sheet(list(sizes), source.sheet), replace(inner, sheet=None)
    table = read_inner(replace(inner, content=member(source, name), suffix=_suffix(name)))
    return table.among(list(sizes), name) if len(sizes) > 1 else table


def member(source: Source, name: str) -> bytes:
    from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

    with refusing_damage("archive"), ZipFile(BytesIO(source.content)) as archive:
        file = archive.getinfo(name)
        check_unpacked(file.file_size)
        if file.flag_bits & 1:
            raise Refusal("The archive is protected by a password. Unpack it first.")
        # The library unpacks the other methods without a bound, whatever size they declare.
        if file.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Refusal("The archive has an unusual kind of compression. Unpack it first.")
        stream = archive.open(file)
        return _unpacked(stream, source, lambda: stream.tell() / max(file.file_size, 1))


def _unpacked(stream: IO[bytes], source: Source, share: Callable[[], float]) -> bytes:
    content = BytesIO()
    with stream:
        while piece := stream.read(PIECE_BYTES):
            check_unpacked(content.tell() + len(piece))
            content.write(piece)
            source.progress(UNPACKING * share())
    return content.getvalue()


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.casefold()
