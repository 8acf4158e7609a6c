import io
import zipfile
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
def ods():
    """Build an OpenDocument sheet in which each row occurs `repeats` times."""

    def cell(value):
        if isinstance(value, str):
            text = f"<text:p>{value}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    def build(rows, repeats=1):
        opening = f'<table:table-row table:number-rows-repeated="{repeats}">'
        data = "".join(f"{opening}{''.join(map(cell, row))}</table:table-row>" for row in rows)
        content = f'<office:body><table:table table:name="Data">{data}</table:table></office:body>'
        return zipped(
            {"mimetype": ODS_TYPE, "META-INF/manifest.xml": "<m/>", "content.xml": content}
        )

    return build
