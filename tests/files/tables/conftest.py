import io
import struct
import zipfile
from datetime import date
from xml.sax.saxutils import escape

import pytest

from explorer.files.tables import choose_columns, read_table, to_dataset

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"
ODS_TYPE = "application/vnd.oasis.opendocument.spreadsheet"


@pytest.fixture
def read(tmp_path):
    """Save text or bytes, and read the file as a table."""

    def read(content, **options):
        path = tmp_path / "table"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


@pytest.fixture
def load(read):
    """Save text or bytes, and import the file with its columns guessed."""

    def load(content, single_class=False, **options):
        table = read(content, **options)
        return to_dataset(table, choose_columns(table), single_class=single_class)

    return load


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


@pytest.fixture(scope="session")
def xlsx():
    """Build a workbook from {sheet: rows}. `extra` is XML that ends each sheet's data."""

    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return "" if value is None else f'<c r="{place}"><v>{value}</v></c>'

    def build(sheets, extra=""):
        members, entries, links = {}, "", ""
        for k, (name, rows) in enumerate(sheets.items(), 1):
            data = "".join(
                f'<row r="{r}">'
                + "".join(cell(f"{chr(65 + c)}{r}", value) for c, value in enumerate(row))
                + "</row>"
                for r, row in enumerate(rows, 1)
            )
            members[f"xl/worksheets/sheet{k}.xml"] = (
                f"<worksheet><sheetData>{data}{extra}</sheetData></worksheet>"
            )
            entries += f'<sheet name="{name}" sheetId="{k}" r:id="r{k}"/>'
            links += (
                f'<Relationship Id="r{k}" Type="{OFFICE}/worksheet" '
                f'Target="worksheets/sheet{k}.xml"/>'
            )
        book = f'<Relationship Id="r" Type="{OFFICE}/officeDocument" Target="xl/workbook.xml"/>'
        for name, content in (("_rels/.rels", book), ("xl/_rels/workbook.xml.rels", links)):
            members[name] = f'<Relationships xmlns="{PACKAGE}">{content}</Relationships>'
        members["xl/workbook.xml"] = (
            f'<workbook xmlns:r="{OFFICE}"><sheets>{entries}</sheets></workbook>'
        )
        return zipped(members)

    return build


@pytest.fixture(scope="session")
def xlsb():
    """Build a binary workbook from {(row, column): number}. None is an empty, formatted cell."""

    def seven_bits(number):
        rest = number >> 7
        return bytes([number & 127 | 128]) + seven_bits(rest) if rest else bytes([number])

    def record(kind, body=b""):
        return seven_bits(kind) + seven_bits(len(body)) + body

    def text(name):
        return struct.pack("<I", len(name)) + name.encode("utf-16-le")

    def build(cells):
        sheet = [record(129), record(147, bytes(200)), record(148, bytes(16)), record(145)]
        for (row, column), value in cells.items():
            place = struct.pack("<II", column, 0)
            sheet.append(record(0, struct.pack("<I21x", row)))
            sheet.append(
                record(1, place) if value is None else record(5, place + struct.pack("<d", value))
            )
        entry = record(156, bytes(8) + text("r1") + text("Data"))
        link = f'<Relationship Id="r1" Type="{OFFICE}/worksheet" Target="worksheets/sheet1.bin"/>'
        return zipped(
            {
                "xl/_rels/workbook.bin.rels": f"<Relationships>{link}</Relationships>",
                "xl/workbook.bin": entry + record(144) + record(132),
                "xl/worksheets/sheet1.bin": b"".join(sheet) + record(146),
            }
        )

    return build


@pytest.fixture(scope="session")
def xls():
    """Build an Excel 97 workbook with a sheet for each {(row, column): number}."""

    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def opening(kind):
        return record(0x809, struct.pack("<HH12x", 0x600, kind))

    def sheet(cells):
        rows, columns = (max(places) + 1 for places in zip(*cells, strict=True))
        extent = record(0x200, struct.pack("<IIHH2x", 0, rows, 0, columns))
        numbers = [record(0x203, struct.pack("<HH2xd", *at, cells[at])) for at in cells]
        return b"".join([opening(0x10), extent, *numbers, record(0xA)])

    def compound_file(stream):
        """One sector that chains the others, one for the directory, then the stream."""
        end, free, sectors = -2, -1, max(len(stream) // 512 + 1, 8)
        header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
            "<16x5H10x9i", 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, end, 0, end, 0, 0
        )
        chain = struct.pack(f"<{sectors + 2}i", -3, end, *range(3, sectors + 2), end)
        entries = [("Root Entry", 5, 1, end, 0), ("Workbook", 2, free, 2, sectors * 512)]
        directory = b"".join(
            struct.pack(
                "<64sHBx3i36xiQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, -1, -1, *rest
            )
            for name, kind, *rest in entries
        )
        tables = header.ljust(512, b"\xff") + chain.ljust(512, b"\xff")
        return tables + directory.ljust(512, b"\0") + stream.ljust(sectors * 512, b"\0")

    def build(*sheets):
        book, parts = opening(5), [sheet(cells) for cells in sheets]
        start = len(book) + 13 * len(parts) + 4
        for k, part in enumerate(parts):
            book += record(0x85, struct.pack("<I2xBxB", start, 1, ord("A") + k))
            start += len(part)
        return compound_file(b"".join([book, record(0xA), *parts]))

    return build


@pytest.fixture(scope="session")
def ods():
    """Build an OpenDocument sheet in which each row occurs `repeats` times."""

    def cell(value):
        if isinstance(value, str):
            text = f"<text:p>{value}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        if isinstance(value, date):
            day = f'office:date-value="{value.isoformat()}"'
            return f'<table:table-cell office:value-type="date" {day}/>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    def build(rows, repeats=1):
        opening = f'<table:table-row table:number-rows-repeated="{repeats}">'
        data = "".join(f"{opening}{''.join(map(cell, row))}</table:table-row>" for row in rows)
        content = f'<office:body><table:table table:name="Data">{data}</table:table></office:body>'
        return zipped(
            {"mimetype": ODS_TYPE, "META-INF/manifest.xml": "<m/>", "content.xml": content}
        )

    return build
