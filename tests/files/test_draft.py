"""Lessons that the window writes."""

import tomllib
from dataclasses import replace

import numpy as np
import pytest

from explorer.document.document import Document, Project
from explorer.document.edits import forget_columns
from explorer.document.examples import Recipe, generate
from explorer.files import tables
from explorer.files.lesson import read_lesson
from explorer.files.lesson.draft import Draft
from explorer.model.limits import Refusal
from explorer.model.setting import Between
from explorer.model.settings import SETTINGS, Settings
from explorer.ui.lessons.menu import built_in_lessons
from explorer.ui.lessons.vocabulary import VOCABULARY

BLOBS = generate("blobs", Recipe(20))


def added(path, document, text="x"):
    draft = Draft.read(path, VOCABULARY) if path.exists() else Draft('title = "T"\n')
    draft.add({"text": text}, draft.set_up_of(Project(document), []))
    draft.save(path, VOCABULARY)
    return read_lesson(path, VOCABULARY).steps[-1].start.project.document


def another_value(name):
    allowed, default = SETTINGS[name].allowed, SETTINGS[name].default
    if isinstance(allowed, Between):
        return 2 if allowed.whole else 1 / 3
    special = {"positive": 0, "terms_off": ((0, 0, 1), (2, 1)), "descent": "0 0 0\n1 2 3"}
    return list(allowed)[1] if allowed else special.get(name, not default)


@pytest.mark.parametrize("name", SETTINGS)
def test_every_setting_comes_back_and_a_rival_can_undo_it(tmp_path, name):
    document = Document(BLOBS.dataset, Settings(**{name: another_value(name)}), (Settings(),))
    back = added(tmp_path / "l.toml", document)
    assert (back.settings, back.rivals) == (document.settings, document.rivals)


@pytest.mark.parametrize(("rows", "files"), [(9, 2), (3000, 3)])
def test_a_table_is_kept_once_and_needs_its_file_no_more(tmp_path, rows, files):
    cells = "".join(f"{k / 7},{k % 5},it's '''{k % 3},{'yn'[k % 2]}\n" for k in range(rows))
    (tmp_path / "t.csv").write_text("a,b,note,kind\n" + cells)
    table = tables.read_table(tmp_path / "t.csv")
    data = tables.to_dataset(table, tables.choose_columns(table, "a", "b", "kind")).dataset
    (tmp_path / "t.csv").write_text("")
    for degree in (1, 2):
        back = added(tmp_path / "l.toml", Document(data, Settings(degree=degree))).dataset
    assert np.array_equal(back.points, data.points)
    assert (len(back.table.columns), back.roles) == (4, data.roles)
    assert len(list(tmp_path.iterdir())) == files


@pytest.mark.parametrize("keep", [lambda same: same, forget_columns])
def test_categories_and_counts_come_back_with_or_without_their_table(tmp_path, keep):
    rows = "".join(f"{k % 7},{k % 5},{'abc'[k % 3]},{k + 1},{'yn'[k % 2]}\n" for k in range(30))
    (tmp_path / "t.csv").write_text("u,v,ward,n,kind\n" + rows)
    path = tmp_path / "l.toml"
    path.write_text(
        'title = "T"\n[[step]]\ntext = "x"\n[data.d]\nfile = "t.csv"\n'
        'x1 = "u"\nx2 = "v"\nwith = ["ward"]\ncount = "n"\nlabel = "kind"\n'
    )
    typed = read_lesson(path, VOCABULARY).steps[0].start.project.document
    back = added(path, keep(typed)).dataset
    assert [each.levels for each in back.predictors] == [(), (), ("a", "b", "c")]
    assert back.counts.tolist() == list(range(1, 31))
    assert np.array_equal(back.points, typed.dataset.points)


INLINE = """title = "T"  # mine
data = { d = { example = "xor" } }
step = [{ text = "a", settings = { degree = 2 } }, { text = "b" }]
"""


@pytest.mark.parametrize("source", [INLINE, built_in_lessons()[-1].read_text("utf-8") + "# mine\n"])
def test_a_typed_lesson_loses_nothing_to_an_edit(tmp_path, source):
    path = tmp_path / "l.toml"
    path.write_text(source, encoding="utf-8")
    document = replace(BLOBS, settings=Settings(l2=2.0))
    assert added(path, document).settings == document.settings
    draft = Draft.read(path, VOCABULARY)
    draft.steps.pop()
    draft.steps.reverse()
    draft.reword(0, draft.words_of(0) | {"ask": "Well?"})
    draft.save(path, VOCABULARY)
    wanted = tomllib.loads(source)
    wanted["step"].reverse()
    wanted["step"][0]["ask"] = "Well?"
    assert tomllib.loads(path.read_text("utf-8")) == wanted
    assert "# mine" in path.read_text("utf-8")


def test_a_file_is_replaced_neither_by_a_faulty_lesson_nor_after_another_program(tmp_path):
    added(path := tmp_path / "l.toml", BLOBS)
    before, draft = path.read_text("utf-8"), Draft.read(path, VOCABULARY)
    with pytest.raises(Refusal, match="step 2: text"):
        added(path, BLOBS, "x" * 2001)
    assert path.read_text("utf-8") == before
    path.write_text(before + "# later\n", encoding="utf-8")
    with pytest.raises(Refusal, match="another program"):
        draft.save(path, VOCABULARY)
