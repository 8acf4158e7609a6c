"""A project holds its whole table, and never loses its points because of it."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.document import edits
from explorer.document.change import Change
from explorer.document.document import Document, Project
from explorer.document.table import Roles
from explorer.files import project, tables
from explorer.files.project import decode_project, encode_project, load_project, save_project
from explorer.model.limits import Refusal

SAMPLE = Path(__file__).with_name("version-2.logit")
CELLS = (
    st.floats(allow_nan=False).map(repr)
    | st.sampled_from(["", "NA", "nan", "-0", "0", "+1", "1.0", "1,234", "$2.50", "1e999", '],["'])
    | st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), max_size=5)
)


def imported(text, features=(0, 1), label=2):
    table = tables.parse_table(text, header=True)
    return Document.of(tables.to_dataset(table, Roles(features, label)).dataset)


def reopened(document):
    return decode_project(encode_project(Project(document))).document


def wide(rows):
    lines = (f"{k}.125,{k}.375,{'ab'[k % 2]},secret {k},{k}.625" for k in range(rows))
    return imported("\n".join(["x,y,kind,who,pay", *lines]))


def facts(table):
    columns = [
        (c.name, c.title, c.kind, c.note, c.doubt, c.numbers.tobytes(), repr(c.cells(slice(None))))
        for c in table.columns
    ]
    marks = (table.has_header, table.label, table.verbatim, table.notes)
    return columns, table.lines.tolist(), table.unusable.tolist(), marks


@given(st.lists(st.tuples(CELLS, CELLS, st.sampled_from(["", "\n", ",extra"])), max_size=40))
def test_a_table_comes_back_bit_for_bit(rows):
    lines = ["x,y,kind,,x", *["0.5,1,a,1,1", "1.5,2,b,2,2"] * 25]
    for k, (*cells, end) in enumerate(rows):
        lines.append(f"{k},3,a," + ",".join('"' + c.replace('"', '""') + '"' for c in cells) + end)
    data = imported("\n".join(lines)).dataset
    again = reopened(Document(data)).dataset
    assert facts(again.table) == facts(data.table)
    assert (again.roles, again.points.tobytes()) == (data.roles, data.points.tobytes())


@pytest.mark.parametrize("indent", [None, 1])
def test_a_long_table_comes_back_however_its_json_is_laid_out(indent):
    data = wide(12_000).dataset
    content = json.dumps(json.loads(encode_project(Project(Document(data)))), indent=indent)
    again = decode_project(content.encode()).document.dataset
    assert facts(again.table) == facts(data.table)
    assert again.points.tobytes() == data.points.tobytes()


def test_only_points_that_left_the_table_have_their_coordinates_saved_again():
    document = imported("x,y,c\n0,1.5,a\n2,3.5,b\n4,5.5,a\n6,7.5,b\n")
    document = edits.move_points(document, np.array([1]), np.array([[-0.0, 1.5]]))
    document = edits.relabel_points(edits.remove_points(document, np.array([4])), np.array([2]), 0)
    document = edits.add_points(document, np.array([[8.0, 9.0]]), 1)
    saved = json.loads(encode_project(Project(document)))["points"]
    assert saved == [[1, 0, 1.5, 0], [2, 0], [3, 0], [5, 8, 9, 1]]
    assert reopened(document).dataset.points.tobytes() == document.dataset.points.tobytes()


def test_edits_and_undo_steps_share_the_table():
    before = wide(5)
    after = edits.remove_points(before, np.array([2]))
    forward, back = Change.between(before, after)
    for document in (after, forward.apply(before), back.apply(after)):
        assert document.dataset.table is before.dataset.table


def test_a_reopened_table_gives_the_same_notes_and_refusals():
    text = "x;pay;c;n\n1;1.250;a;1\n2;900;b;+1\n3;2.500;a;0\nNA;5;b;0\n"
    table = reopened(imported(text, (0,))).dataset.table
    found = tables.to_dataset(table, Roles((0,), 3))
    assert (found.notes, found.skipped) == (("“1” and “+1” are one class.",), (5,))
    with pytest.raises(Refusal, match=r"Line 2: “1.250”.*could be 1.25 or 1250"):
        tables.to_dataset(table, Roles((1,), 2))


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_VALUES"])
@pytest.mark.parametrize("excess", [0, 1])
def test_a_table_too_large_to_reopen_is_left_out(tmp_path, monkeypatch, limit, excess):
    document = edits.add_points(wide(300), np.array([[1.0, 2.0]]), 0)
    content = encode_project(Project(document))
    needed = len(content) if limit == "MAX_FILE_BYTES" else content.count(b",")
    monkeypatch.setattr(project, limit, needed - excess)
    warnings = []
    save_project(tmp_path / "a.logit", Project(document), warnings.append)
    assert len(warnings) == excess
    data = load_project(tmp_path / "a.logit").document.dataset
    assert data.points.tobytes() == document.dataset.points.tobytes()
    assert (data.added, len(data.table.columns)) == (1, 0 if excess else 5)


def test_exports_hold_none_of_the_other_columns():
    document = wide(30)
    assert b"secret" in encode_project(Project(document))
    for content in (
        project.encode_without_table(Project(document)),
        tables.points_csv(document.dataset),
    ):
        assert b"29.375" in content
        assert not any(word in content for word in (b"secret", b"who", b"pay", b".625"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"rows": 6', '"rows": 7', "shorter than its table"),
        ('"rows": 6', '"rows": 5', "longer than its table"),
        ('"rows": 6', '"rows": 6000000000', "rows"),
        ('"rows": 6', '"rows": 6, "unusable": [7]', "rows that it does not have"),
        ('"rows": 6', '"rows": 6, "label": -1', "lacks its label"),
        ("[4, 6]", "[1, 6]", "rows that it does not have"),
        ('"label": 4', '"label": 5', "lacks a chosen column"),
        ('"name": "fee"', '"name": "hours"', "share a name"),
        ('"type": "text"', '"type": "sound"', "sound"),
        ('"Ada"', "null", "null"),
        ("[1.0,2.0,", '["one",2.0,', "a point has no coordinates"),
        ("[7,2.5,8.0,1]", "[7,1]", "a point has no coordinates"),
    ],
)
def test_a_damaged_table_is_refused_with_the_reason(old, new, cause):
    with pytest.raises(Refusal, match=f"damaged.*{cause}"):
        decode_project(SAMPLE.read_text().replace(old, new).encode())
