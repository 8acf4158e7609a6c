"""Workbooks, ARFF and LIBSVM; and what becomes of files that cannot be read."""

import io
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import dump_svmlight_file

from explorer.files.tables import choose_columns, is_plain, read_table, sizing, to_dataset
from explorer.model.limits import MAX_FILE_BYTES, Cancelled, Refusal

SHEET = [["x", "y", "c"], [1.234, 2, "a"], [3.125, "4,5", "b"], [5, "n/a", "a"]]
CELLS = {(0, 0): 1.5, (0, 1): 0, (1, 0): 2.5, (1, 1): 1, (2, 0): 3.5, (2, 1): 1}
ARFF = """% about
@relation r
@attribute 'the x' numeric
@ATTRIBUTE y REAL
@attribute c {no,'oh, yes'}
@data
1.5, 2, no % first
3,4,'oh, yes',{2}
?,1,no
{1 7}
1,2
"""
LIBSVM = "+1 1:1.5 2:2\n-1 2:3 # note\n\n1 qid:3 1:4\n-1\n"


def test_the_first_sheet_with_a_table_is_read(read, load, xlsx):
    moved = [[], [None, "Title"], *[[None, *row] for row in SHEET]]
    book = xlsx({"Notes": [["Read me"]], "Empty": [], "Data": moved})
    table, imported = read(book), load(book)
    assert (table.reading.sheets, table.reading.sheet) == (("Notes", "Empty", "Data"), "Data")
    assert imported.dataset.points.tolist() == [[1.234, 2], [3.125, 4.5]]
    assert list(imported.skipped) == [6]
    with pytest.raises(Refusal, match="“Notes”, “Empty” and “Data”"):
        read(book, sheet="Other")


def test_opendocument_is_read(load, ods):
    assert load(ods(SHEET)).dataset.points.tolist() == [[1.234, 2], [3.125, 4.5]]


def test_binary_workbooks_are_read(load, xls, xlsb):
    formatted = {(1_048_575, 16_383): None}
    for book in (xls(CELLS, {(512, 14): 0}), xlsb(CELLS | formatted)):
        dataset = load(book).dataset
        assert dataset.points.tolist() == [[1.5], [2.5], [3.5]]
        assert dataset.labels.tolist() == [0, 1, 1]


def test_arff_rows_may_be_quoted_weighted_or_sparse(load):
    imported = load(ARFF)
    dataset = imported.dataset
    assert dataset.points.tolist() == [[1.5, 2], [3, 4], [0, 7]]
    assert (dataset.class_names, dataset.labels.tolist()) == (["no", "oh, yes"], [0, 1, 0])
    assert (dataset.axis_names, list(imported.skipped)) == (("the x", "y"), [9, 11])


def test_arff_declares_its_categories(read):
    table = read(
        "@relation r\n@attribute x real\n@attribute c {NA, a, A, 'b c'}\n@data\n1, NA\n2,A\n"
    )
    assert [column.levels for column in table.columns] == [(), ("NA", "a", "A", "b c")]
    assert table.columns[1].cells(slice(None)) == ["NA", "A"]


@pytest.mark.parametrize("labels", [("1,3", "0,2", "1,2"), ("1", "2", "0,2"), ("1", "", "")])
def test_multi_label_libsvm_is_refused(read, labels):
    with pytest.raises(Refusal, match="multi-label LIBSVM"):
        read("".join(f"{label} 1:0.5 2:1\n" for label in labels))


def test_an_absent_libsvm_feature_is_zero(load):
    dataset = load(LIBSVM).dataset
    assert dataset.points.tolist() == [[1.5, 2], [0, 3], [4, 0], [0, 0]]
    assert (dataset.class_names, dataset.labels.tolist()) == (["-1", "1"], [1, 0, 1, 0])


@pytest.mark.parametrize("share", [0.02, 0.5, 1])
def test_a_sparse_table_equals_what_scikit_learn_wrote(read, share):
    random, stream = np.random.default_rng(1), io.BytesIO()
    cells = random.normal(size=(200, 12)).round(3) * (random.random((200, 12)) < share)
    labels = random.integers(3, size=200)
    dump_svmlight_file(cells, labels, stream)
    table, whole = read(stream.getvalue()), np.column_stack([cells, labels])
    assert np.array_equal(np.column_stack([c.numbers for c in table.columns]), whole)
    rows = np.array([199, 0, 7])
    assert np.array_equal(np.array([c.cells(rows) for c in table.columns], float).T, whole[rows])


def test_the_zeros_that_a_sparse_file_leaves_out_take_no_memory(load):
    dataset = load("1 1:2 1999:1\n0 2:3\n" * 65_000).dataset
    assert dataset.points[-2:].tolist() == [[2, 0], [0, 3]]
    assert sum(column.stored_numbers.nbytes for column in dataset.table.columns) < 3e6


REFUSED = {
    "empty": b"",
    "no rows": b"x,y,c\n",
    "neither a workbook nor text": bytes(range(256)) * 4,
    "damaged": b"PK\x03\x04 and no more",
    "only one column": b"1\n2\n3\n",
    "2,001 columns": b"1," * 2000 + b"1\n",
    "limit is 2,000": b"1 1:1 99999999:1\n",
    "limit is 1,000,000": b"1,a\n" * 1_100_000,
    "too many cells": b"".join(b"c%d," % k for k in range(1999)) + b"c\n" + b"1,2\n" * 130_000,
    "20,000 characters": b"x,c\n1,a\n2," + b"b" * 20_000,
    "30,000 characters": b"x," + b"c" * 30_000 + b"\n1,a\n2,b\n",
    "A line is longer": b"1" * 5_000_000,
    "no @data": b"@relation r\n",
}


@pytest.mark.parametrize("message", REFUSED)
def test_the_cause_of_a_refusal_is_named(load, message):
    with pytest.raises(Refusal, match=message):
        load(REFUSED[message])


def test_a_path_that_cannot_be_read_is_refused(tmp_path, monkeypatch):
    large = tmp_path / "large.csv"
    with large.open("wb") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    for path, message in [(tmp_path, "folder"), (tmp_path / "x", "not exist"), (large, "500 MB")]:
        with pytest.raises(Refusal, match=message):
            read_table(path)

    def denied(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "open", denied)
    with pytest.raises(Refusal, match="Permission denied"):
        read_table(large)


def test_a_small_workbook_that_unpacks_to_a_vast_one_is_refused(read, xlsx, ods, monkeypatch):
    far = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    cell = "<c><v>1</v></c>"
    unplaced = f"<row>{cell * 1000}</row>" + f"<row>{cell}</row>" * 30_000
    for book in (xlsx({"Data": SHEET}, far), xlsx({"Data": []}, unplaced), ods(SHEET, 10**9)):
        with pytest.raises(Refusal, match="limits"):
            read(book)
    with pytest.raises(Refusal, match="unpacks to 900 MB"):
        read(ods([["a" * 1000]], repeats=900_000))
    with pytest.raises(Refusal, match="A cell is longer"):
        read(xlsx({"Data": [["a" * 5_000_000]]}))
    monkeypatch.setattr(sizing, "MAX_FILE_BYTES", 10**6)
    with pytest.raises(Refusal, match="unpacks to 2 MB"):
        read(xlsx({"Data": SHEET}, " " * 2 * 10**6))


@pytest.mark.parametrize("piece", [7, 1 << 18])
def test_a_vast_xlsb_sheet_is_refused_before_it_is_loaded(read, xlsb, piece, monkeypatch):
    monkeypatch.setattr(sizing, "PIECE_BYTES", piece)
    with pytest.raises(Refusal, match="1,048,576 rows and 16,384 columns"):
        read(xlsb(CELLS | {(1_048_575, 16_383): 1}))


def test_the_sheets_of_an_xls_file_share_the_limit(read, xls):
    vast = CELLS | {(65_535, 255): 1}
    with pytest.raises(Refusal, match="33,554,438 cells together; the limit is 25,000,000"):
        read(xls(CELLS, vast, vast))


def test_a_binary_workbook_that_memory_cannot_hold_is_refused(read, xls, xlsb, monkeypatch):
    monkeypatch.setattr(sizing, "MEMORY_PER_EXCEL_CELL", 2**58)
    for book in (xls(CELLS), xlsb(CELLS)):
        with pytest.raises(Refusal, match="not enough memory"):
            read(book)


def test_a_workbook_that_memory_cannot_hold_is_refused_before_it_is_loaded(read, ods, monkeypatch):
    monkeypatch.setattr(sizing, "MEMORY_PER_ODS_CELL", 2**58)
    with pytest.raises(Refusal, match="not enough memory"):
        read(ods(SHEET))


def test_progress_rises_to_one_and_can_cancel(read, xlsx):
    def cancel(_):
        raise Cancelled

    for content in ("1.5,2,a\n3,4,b\n" * 100_000, ARFF, LIBSVM, xlsx({"Data": SHEET})):
        shares = []
        read(content, progress=shares.append)
        assert shares == sorted(shares) and shares[0] >= 0 and shares[-1] == 1
        with pytest.raises(Cancelled):
            read(content, progress=cancel)


PIECES = [*"019,,;\t\n\n\r\"' .-+#%:{}ae|\0é", "1.234", "1,5", "NA", "1:2", "Total", "1e999"]
SCRAPS = st.binary(max_size=30) | st.lists(st.sampled_from(PIECES)).map("".join).map(str.encode)


@pytest.mark.parametrize("kind", ["bytes", "csv", "own", "aligned", "arff", "svm", "xlsx", "ods"])
@given(scrap=SCRAPS, place=st.floats(0, 1), cut=st.integers(0, 30))
def test_any_bytes_give_a_data_set_or_a_refusal(read, xlsx, ods, kind, scrap, place, cut):
    whole = {
        "bytes": b"",
        "csv": b"x,y,c\n1,2,a\n3,4,b\n",
        "own": '\ufeff"x","c"\n1.0,"a"\n2.0,"b"\n'.encode(),
        "aligned": b"x  y  c\n1  2  a\n3  4  b\n",
        "arff": ARFF.encode(),
        "svm": LIBSVM.encode(),
        "xlsx": xlsx({"Data": SHEET}),
        "ods": ods(SHEET),
    }[kind]
    at = round(place * len(whole))
    with suppress(Refusal):
        table = read(whole[:at] + scrap + whole[at + cut :])
        assert is_plain(table) in (True, False)
        assert {len(row) for row in table.preview(9)} == {len(set(table.names))}
        imported = to_dataset(table, choose_columns(table))
        assert len(imported.dataset) + len(imported.skipped) == len(table)
