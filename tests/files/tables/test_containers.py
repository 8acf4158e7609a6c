"""Archives, JSON and arrays give the table that was saved; other formats are refused by name."""

import bz2
import gzip
import io
import json
import lzma
import pickle
import sqlite3
import tarfile
from contextlib import closing, suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import sparse
from scipy.io import savemat

from explorer.files.tables import SUFFIXES, json_text, limits, read_table
from explorer.model.limits import Cancelled, Refusal
from tests.files.tables.conftest import zipped

X = np.random.default_rng(0).normal(size=(12, 2)).round(6)
Y = np.arange(12) % 2
WHOLE = np.column_stack([X, Y])
FRAME = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "y": Y})
CSV = FRAME.to_csv(index=False).encode()
NAMED, MATRIX, BARE = ("a", "b", "y"), ("X1", "X2", "y"), ("Column 1", "Column 2", "Column 3")


def saved(save, *values, **options):
    stream = io.BytesIO()
    save(stream, *values, **options)
    return stream.getvalue()


def numbers(table):
    return np.column_stack([column.numbers for column in table.columns]).tolist()


SAVED = {
    "gzip": (gzip.compress(CSV), NAMED),
    "bzip2": (bz2.compress(CSV), NAMED),
    "xz": (lzma.compress(CSV), NAMED),
    "zip": (zipped({"d/": "", "d/t.csv": CSV, "__MACOSX/d/._t.csv": bytes(999)}), NAMED),
    "zip with a readme": (zipped({"README.txt": "About. " * 999, "t.csv": CSV}), NAMED),
    "gzip in zip": (zipped({"t.csv.gz": gzip.compress(CSV)}), NAMED),
    **{form: (FRAME.to_json(orient=form), NAMED) for form in ("records", "columns", "index")},
    "split": (FRAME.to_json(orient="split", index=False), NAMED),
    "table": (FRAME.to_json(orient="table", index=False), NAMED),
    "values": (FRAME.to_json(orient="values"), BARE),
    "JSON Lines": (FRAME.to_json(orient="records", lines=True), NAMED),
    "JSON Lines of lists": ("\n".join(map(json.dumps, WHOLE.tolist())), BARE),
    "lists under their names": (json.dumps([NAMED, *WHOLE.tolist()], indent=2), NAMED),
    "columns as lists": (json.dumps(FRAME.to_dict("list")), NAMED),
    "JSON in a fence": (f"```json\n// rows\n{FRAME.to_json(orient='records')}\n```", NAMED),
    "JSON in UTF-16": (json.dumps(FRAME.to_dict("list")).encode("utf-16"), NAMED),
    "wrapped rows": (json.dumps({"n": 12, "page": {"rows": FRAME.to_dict("records")}}), NAMED),
    "X and y in JSON": (json.dumps({"X": X.tolist(), "y": Y.tolist()}), MATRIX),
    "nested rows": (
        json.dumps([{"at": row[:2], "is": {"y": row[2]}} for row in WHOLE.tolist()]),
        ("at.1", "at.2", "is.y"),
    ),
    "npy": (saved(np.save, WHOLE), BARE),
    "npy, big-endian by columns": (saved(np.save, np.asfortranarray(WHOLE, ">f8")), BARE),
    "npy with fields": (saved(np.save, FRAME.to_records(index=False)), NAMED),
    "npz": (saved(np.savez_compressed, X=X, y=Y.astype(bool)), MATRIX),
    "npz with names": (saved(np.savez, data=X, y=Y, feature_names=["a", "b"]), NAMED),
    "mat": (saved(savemat, {"X": X, "y": Y[:, None], "alpha": 0.1, "about": "text"}), MATRIX),
    "mat, compressed": (saved(savemat, {"data": WHOLE}, do_compression=True), BARE),
    "mat, points as columns": (saved(savemat, {"X": X.T, "y": Y}), MATRIX),
    "mat, sparse": (saved(savemat, {"X": sparse.csc_array(X), "y": Y}), MATRIX),
    "mat, a structure": (saved(savemat, {"s": {"X": X, "y": Y}}), ("s.X1", "s.X2", "s.y")),
    "printed": (str(WHOLE), BARE),
    "printed and wrapped": (np.array2string(WHOLE, max_line_width=20), BARE),
    "printed row by row": ("\n".join(map(str, WHOLE)), BARE),
    "repr": (repr(WHOLE), BARE),
    "tuples": (f"data = {[tuple(row) for row in WHOLE]}", BARE),
}


@pytest.mark.parametrize("form", SAVED)
def test_the_table_is_the_one_that_was_saved(read, form):
    content, names = SAVED[form]
    shares = []
    table = read(content, progress=shares.append)
    assert (table.names, numbers(table)) == (names, WHOLE.tolist())
    assert shares == sorted(shares) and not table.unusable.any()


def test_the_open_dialog_offers_them():
    assert {".gz", ".zip", ".json", ".jsonl", ".mat", ".npy", ".npz"} <= set(SUFFIXES)


def test_an_array_keeps_every_bit(read):
    values = np.random.default_rng(0).normal(size=(500, 2)) * [1e-30, 1e30]
    for array in (values, values.astype(np.float32)):
        assert numbers(read(saved(np.save, array))) == array.tolist()


def test_json_cells_may_be_absent_null_or_true(read):
    table = read('[{"x": 1.234, "c": true}, {"c": false, "x": NaN}, {"x": null}, {"x": "2"}]')
    assert table.preview(9) == [("1.234", "true"), ("NaN", "false"), ("", ""), ("2", "")]
    np.testing.assert_array_equal(table.columns[0].numbers, [1.234, np.nan, np.nan, 2])


def test_a_json_list_of_another_length_is_not_used(read):
    table = read("[[1, 2, 0], [2, 1], [3, 4, 1], [3, 4, 1, 9], [5, 5, 0], [6, 5, 0]]")
    assert (len(table.columns), table.lines[table.unusable].tolist()) == (3, [2, 4])


def test_classes_may_be_strings(load):
    words = np.array(["nö", "yes"])[Y]
    for content in (
        saved(np.savez, y=words, X=X),
        saved(savemat, {"X": X, "y": words.astype(object)}),
        str([[*x, word] for x, word in zip(X.tolist(), words.tolist(), strict=True)]),
    ):
        dataset = load(content).dataset
        assert (dataset.class_names, dataset.points.tolist()) == (["nö", "yes"], X.tolist())


def test_held_out_arrays_are_another_sheet(read):
    content = saved(savemat, {"Xval": -X, "yval": 1 - Y, "X": X, "y": Y})
    table = read(content)
    assert (numbers(table), table.label) == (WHOLE.tolist(), 2)
    assert table.reading.sheets == ("Xval, yval", "X, y")
    assert "also holds “Xval, yval” (--sheet)" in table.notes[0]
    assert numbers(read(content, sheet="1")) == np.column_stack([-X, 1 - Y]).tolist()


def test_a_file_in_an_archive_is_chosen_as_a_sheet_is(read, xlsx):
    content = zipped({"test.csv": "ё,c\n1,да\n2,нет\n".encode("cp1251"), "train.csv": CSV})
    assert read(content).reading.sheet == "train.csv"
    table = read(content, sheet="test.csv", encoding="cp1251")
    assert (table.names, table.reading.encoding) == (("ё", "c"), "cp1251")
    book = xlsx({"A": [["x", "c"], [1, 0]], "B": [["z", "c"], [1, 0]]})
    assert read(zipped({"book.xlsx": book}), sheet="B").names == ("z", "c")


def tar(stream):
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("t.csv"))


def database():
    with closing(sqlite3.connect(":memory:")) as connection:
        FRAME.to_sql("t", connection)
        return connection.serialize()


REFUSED = [
    ("HTML", FRAME.to_html()),
    ("HTML", "\ufeff<!DOCTYPE html>\n<p>Not found"),
    ("XML", FRAME.to_xml(parser="etree")),
    ("Stata", saved(FRAME.to_stata)),
    ("Stata", saved(FRAME.to_stata, version=118)),
    ("SPSS", b"$FL2@(#) SPSS DATA FILE"),
    ("SAS", b"HEADER RECORD*******LIBRARY HEADER RECORD"),
    ("Parquet", b"PAR1\x15\x04"),
    ("RDS", gzip.compress(b"X\n\0\0\0\x03")),
    ("PDF", b"%PDF-1.7\n1 0 obj"),
    ("image", saved(Image.new("L", (2, 2)).save, "PNG")),
    ("SQLite", database()),
    ("MATLAB 7.3", b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\x02IM"),
    ("Word", zipped({"word/document.xml": "<w/>"})),
    ("tar", saved(tar)),
    ("pickle", pickle.dumps(FRAME)),
    ("pickle", saved(np.save, WHOLE.astype(object))),
    ("pickle", saved(np.savez, X=X, y=Y.astype(object))),
    ("no matrix", saved(np.save, np.zeros((3, 3, 3)))),
    ("no matrix", '{"name": "x"}'),
    ("differ in length", '{"a": [1, 2, 3], "b": [4, 5, 6], "y": [0, 1]}'),
    ("Line 2, character 8: this is not valid JSON", '[{"x": 1},\n {"x": }]'),
    ("nested too deeply", "[" * 200_000),
    ("left out", str(np.zeros((999, 3)))),
    ("damaged", gzip.compress(CSV)[:-20]),
    ("damaged", saved(np.save, WHOLE)[:-20]),
    ("damaged", saved(savemat, {"X": X}).replace(b"\x09\0\0\0\xc0", b"\x63\0\0\0\xc0")),
    ("within archives", gzip.compress(gzip.compress(gzip.compress(CSV)))),
    ("empty", zipped({})),
    ("2,001 columns", saved(np.save, np.zeros((2, 2001)))),
    ("2,001 columns", json.dumps([{str(k): 1} for k in range(3000)])),
    ("too many rows", saved(savemat, {"X": sparse.csc_array((10**9, 2))})),
]


@pytest.mark.parametrize(("message", "content"), REFUSED, ids=[name for name, _ in REFUSED])
def test_what_cannot_be_read_is_named(read, message, content):
    with pytest.raises(Refusal, match=message):
        read(content)


def test_an_ending_names_a_binary_file_but_never_text(tmp_path):
    path = tmp_path / "table.DBF"
    path.write_bytes(b"\x03\x7c\x01\x01\0\0")
    with pytest.raises(Refusal, match="dBase"):
        read_table(path)
    path.write_bytes(CSV)
    assert read_table(path).names == NAMED


@pytest.mark.parametrize("names", ["<DATE>,<OPEN>,<c>", "[a],[b],[c]", "{a},{b},{c}", "BM,X,PAR1"])
def test_odd_names_are_not_taken_for_another_format(read, names):
    assert read(CSV.replace(b"a,b,y", names.encode())).names == tuple(names.split(","))


def test_a_small_file_that_unpacks_to_a_vast_one_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10**6)
    text, zeros = b"1,a\n" * 300_000, np.zeros((100_000, 2))
    for content in (
        *(module.compress(text) for module in (gzip, bz2, lzma)),
        zipped({"t.csv": text}),
        saved(np.savez_compressed, a=zeros[:, 0], b=zeros[:, 1]),
        saved(savemat, {"s": {"X": zeros}}, do_compression=True),
        saved(savemat, {"X": sparse.csc_array(zeros)}),
    ):
        with pytest.raises(Refusal, match="unpacks to more than the limit of 1 MB"):
            read(content)
    monkeypatch.setattr(json_text, "MAX_LOADED_CELLS", 30)
    with pytest.raises(Refusal, match="the limit for JSON is 30"):
        read(SAVED["records"][0])


@pytest.mark.parametrize("form", ["gzip", "zip", "records", "npz", "mat, compressed", "printed"])
def test_reading_can_be_cancelled(read, form):
    def cancel(_):
        raise Cancelled

    with pytest.raises(Cancelled):
        read(SAVED[form][0], progress=cancel)


SCRAPS = st.binary(max_size=9) | st.text('[]{}(),:"1a \n', max_size=9).map(str.encode)


@given(
    st.sampled_from([f for f in SAVED if "mat" not in f]),
    SCRAPS,
    st.floats(0, 1),
    st.integers(0, 30),
)
def test_a_damaged_file_gives_a_table_or_a_refusal(read, form, scrap, place, cut):
    whole = SAVED[form][0]
    whole = whole.encode() if isinstance(whole, str) else whole
    at = round(place * len(whole))
    with suppress(Refusal):
        table = read(whole[:at] + scrap + whole[at + cut :])
        assert {len(column.numbers) for column in table.columns} == {len(table)}


@pytest.mark.parametrize(
    ("variables", "place", "byte"),
    [
        ({"X": X, "y": Y}, 145, 8),  # complex, with no imaginary part
        ({"X": X, "y": Y}, 144, 5),  # sparse, with no indices
        ({"X": sparse.csc_array(X), "y": Y}, 187, 64),  # an index far past the last row
        ({"s": {"X": X, "y": Y}}, 209, 8),
    ],
)
def test_damage_that_would_crash_scipy_is_refused(read, variables, place, byte):
    content = bytearray(saved(savemat, variables))
    assert content[place] in (0, 6)
    content[place] = byte
    with pytest.raises(Refusal, match="MATLAB file is damaged"):
        read(bytes(content))
