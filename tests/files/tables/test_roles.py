"""Categories, counts, trials and missing values become the right points, or a question."""

from dataclasses import replace

import numpy as np
import pytest

from explorer.document import edits
from explorer.document.change import Change
from explorer.document.document import Document, Project
from explorer.document.rechoosing import with_columns
from explorer.document.table import Roles
from explorer.files.project import decode_project, encode_project, encode_without_table
from explorer.files.tables import Doubt, choose_columns, parse_table, points_csv, to_dataset
from explorer.model.limits import Refusal

RANDOM = np.random.default_rng(4)
X, Y = RANDOM.normal(50, 9, (2, 40)).round(1).tolist()
YES = ["no", "yes"] * 20
DOSES = "dose,trays,wilted\n1,4,0\n2,6,1\nNA,5,1\n4,4,4\n"


def table_of(header=True, **columns):
    rows = [",".join(map(str, row)) for row in zip(*columns.values(), strict=True)]
    return parse_table("\n".join([",".join(columns)] * header + rows))


def imported(table, **choices):
    table = parse_table(table) if isinstance(table, str) else table
    return to_dataset(table, choose_columns(table, **choices))


def facts(data):
    labels = [data.class_names[k] for k in data.labels]
    counts = None if data.counts is None else data.counts.tolist()
    return data.points.tolist(), labels, counts, data.predictors


@pytest.fixture
def rich():
    """A logarithm, text, numbers as a category with a reference, and counts."""
    soil, rank = ["NA", "=sand", "unseen", "clay"] * 10, [1, 2, 3, 10, 2] * 8
    table = table_of(
        x=X, soil=soil, rank=rank, y=Y, n=[1, 2, 0, 7] * 10, kind=["a", "b", "b"] * 13 + ["a"]
    )
    choices = {"further": ["rank", "y"], "categorical": ["rank"], "reference": ["rank=3"]}
    return imported(table, x1="x", x2="soil", log=["x"], count="n", keep=["NA"], **choices).dataset


def test_categories_logarithms_and_counts(rich):
    assert rich.axis_names == ("ln(x)", "soil", "rank", "y")
    assert (rich.predictors[2].levels, rich.predictors[2].reference) == (("1", "2", "3", "10"), 2)
    assert rich.points[2].tolist() == [np.log(X[3]), 1, 3, Y[3]]
    assert rich.predictors[1].levels == ("=sand", "clay", "NA")
    assert (rich.numbers[:3].tolist(), sum(rich.class_counts)) == ([1, 2, 4], 100)


def test_a_row_of_trials_gives_its_failures_and_successes():
    found = imported(DOSES, label="wilted", trials="trays")
    data = found.dataset
    assert facts(data)[:3] == ([[1], [2], [2], [4]], ["0", "0", "1", "1"], [4, 5, 1, 4])
    assert (data.row_numbers.tolist(), found.skipped) == ([1, 2, 2, 4], (4,))
    data = edits.add_points(Document(data), np.array([[9.0]]), 0).dataset
    assert [data.point_name(k) for k in (2, 3, 4)] == ["Row 2", "Row 4", "Added point 5"]


@pytest.mark.parametrize(
    ("text", "choices", "cause"),
    [
        (DOSES, {"label": "trays", "trials": "wilted"}, "Line 2.*more than the trials"),
        ("x,c,n\n1,a,2\n2,b,0.5\n", {"count": "n"}, "Line 3 has 0.5.*whole number"),
        ("x,c,n\n1,a,2\n2,b,-1\n", {"count": "n"}, "Line 3 has -1"),
        ("x,c,n\n1,a,0\n2,b,0\n", {"count": "n"}, "No row can be used"),
        ("x,c\n1.5,a\n0,b\n", {"log": ["x"]}, "no logarithm on line 3"),
        (DOSES, {"x1": "dose", "x2": "none", "label": "wilted", "log": ["trays"]}, "--with trays"),
        (DOSES, {"x1": "dose", "label": "wilted", "count": "dose"}, "two roles"),
        (DOSES, {"x1": "dose", "label": "wilted", "cut": 9}, "only one class"),
        ("s,c\np,a\nq,b\n", {"x1": "s", "reference": ["s=r"]}, "no level “r”"),
        ("s,c\n" + "".join(f"w{k},{k % 2}\n" for k in range(51)), {"x1": "s"}, "50 levels"),
    ],
)
def test_roles_that_cannot_be_are_refused(text, choices, cause):
    with pytest.raises(Refusal, match=cause):
        imported(text, **choices)


def test_a_cut_and_merged_classes():
    table = table_of(x=X, grade=[3, 5, 7, 8] * 10)
    cut = imported(table, cut=7).dataset
    assert (cut.class_names, cut.labels[:4].tolist()) == (["< 7", "≥ 7"], [0, 0, 1, 1])
    joined = to_dataset(table, Roles((0,), 1, merged=(("8", "3"),))).dataset
    assert (joined.class_names, joined.class_counts) == (["3 or 8", "5", "7"], [20, 10, 10])


def test_x2_is_guessed_from_text_too_unless_further_predictors_are_named():
    table = table_of(x=X, soil=["clay", "clay", "sand", "sand"] * 10, sprouted=YES)
    assert choose_columns(table) == Roles((0, 1), 2)
    assert choose_columns(table, "soil", label="sprouted") == Roles((1, 0), 2)
    wider = table_of(x=X, y=Y, z=X[::-1], sprouted=YES)
    assert choose_columns(wider, "x", label="sprouted", further=["z"]) == Roles((0, 2), 3)


@pytest.mark.parametrize(
    ("values", "code"),
    [
        ([*X[1:], -999], "-999"),
        ([*X[2:], 9999, 9999], "9999"),
        ([*X[1:], 999.9], "999.9"),
        ([*X[2:], -9999, -999], "-9999"),
        ([*(round(1000 * x) for x in X[1:]), -99], "-99"),
        ([*X[3:], -1, -1, -1], "-1"),
        ([1, 2, 3, 4, 5, 1, 2, 9] * 5, "9"),
    ],
)
def test_a_code_far_from_the_other_values_is_asked_about(values, code):
    table = table_of(x=values, y=Y, kind=YES)
    with pytest.raises(Doubt, match=f"--missing={code} or --keep={code}") as asked:
        imported(table)
    if "-9999" not in code:
        missing, kept = (to_dataset(table, r).dataset for r in asked.value.answers.values())
        assert (len(missing), len(kept)) == (40 - values.count(float(code)), 40)


@pytest.mark.parametrize(
    "values",
    [
        range(960, 1000),
        [*range(100, 880, 20), 999],
        [-999, *range(-950, 1000, 50)],
        [*X[1:], 99],
        [-1, 0, 1, 2] * 10,
        [0, 999] * 20,
    ],
)
def test_a_code_among_its_neighbours_is_data(values):
    assert len(imported(table_of(y=Y, x=values, kind=YES), x2="x").dataset) == 40


@pytest.mark.parametrize(
    ("labels", "code"),
    [
        ([0, 1] * 19 + [1, 99], "99"),
        ([1, 2] * 18 + [9] * 4, "9"),
        ([*YES[2:], -99, -99], "-99"),
        (["EU", "NA", "APAC", "NA"] * 10, "NA"),
    ],
)
def test_a_class_that_may_mean_missing_is_asked_about(labels, code):
    table = table_of(x=X, y=Y, kind=labels)
    with pytest.raises(Doubt, match=f"--keep={code}"):
        imported(table)
    assert code in imported(table, keep=[code]).dataset.class_names
    assert code not in imported(table, missing=[code]).dataset.class_names


def test_na_among_words_is_missing_with_a_note_and_a_code_can_be_for_one_column():
    found = imported(table_of(x=X, y=Y, kind=["Asia", "NA", "Europe", "Asia"] * 10))
    assert (len(found.skipped), "--keep NA" in found.notes[0]) == (10, True)
    table = parse_table("a,b,c\n5,1,p\n2,5,q\n3,4,q\n")
    assert imported(table, missing=["B=5.0"]).skipped == (3,)


def test_declared_levels_are_exact_and_an_ignored_column_is_no_guess():
    table = table_of(plot=Y, x=X, kind=["a", "A", "NA", "a"] * 10)
    plot, x, kind = table.columns
    columns = replace(plot, ignored=True), x, replace(kind, levels=("a", "A", "NA"))
    data = imported(replace(table, columns=columns)).dataset
    assert (data.axis_names, data.class_names) == (("x",), ["A", "a", "NA"])
    assert reopened(Document(data)).table.columns[2].levels == ("a", "A", "NA")
    assert reopened(Document(data)).table.columns[0].ignored


def test_a_cross_table_in_rows_is_counted():
    rows = [(a, g, d) for d in "ABC" for g in ("Male", "Female") for a in ("Admitted", "Rejected")]
    admit, gender, dept = zip(*rows, strict=True)
    freq = [512, 313, 89, 19, 353, 207, 17, 8, 120, 205, 202, 0]
    data = imported(table_of(Admit=admit, Gender=gender, Dept=dept, Freq=freq)).dataset
    assert (data.axis_names, sum(data.class_counts)) == (("Gender", "Dept"), sum(freq))


@pytest.mark.parametrize(
    ("columns", "option"),
    [
        (
            {"shelf": [1, 1, 2, 2, 3, 3], "mouldy": YES[:6], "loaves": [9, 2, 7, 4, 3, 8]},
            "--count loaves",
        ),
        ({"x": X, "kind": YES, "count": [3, 1, 4, 1, 5] * 8}, "--count count"),
        (
            {"age": X[:5], "Total": [376, 200, 93, 120, 90], "ill": [0, 2, 31, 88, 90]},
            "--trials Total",
        ),
        (
            {"dose": X[:6], "dead": [1, 4, 9, 13, 18, 20], "of": [20] * 6},
            "--label dead --trials of",
        ),
        (
            {"dose": X[:6], "dead": [1, 4, 9, 13, 18, 20], "alive": [19, 16, 11, 7, 2, 0]},
            "--label alive,dead",
        ),
        (
            {"x": X, "sex": ["f", "f", "m", "m"] * 10, "a": [0, 1] * 20, "b": [1, 0] * 20},
            "--label a,b",
        ),
        ({"x": X, "y": Y, "kind": YES, "n": [3, 1, 4, 1, 5] * 8}, "--count n"),
        ({"soil": "ppqqrr", "grew": YES[:6], "pots": [9, 2, 7, 4, 3, 8]}, "--count pots"),
        ({"ref": RANDOM.integers(10**6, 10**7, 40), "x": X, "kind": YES}, "identifier"),
        ({"key": RANDOM.permutation(40), "x": X, "kind": YES}, "identifier"),
    ],
)
def test_a_table_that_could_be_misread_names_the_option_that_settles_it(columns, option):
    table = table_of(**columns)
    with pytest.raises(Doubt, match=option) as asked:
        imported(table)
    assert len(to_dataset(table, next(iter(asked.value.answers.values()))).dataset) > 5


@pytest.mark.parametrize("cells", [(0, 1), (False, True)])
def test_a_column_for_each_class_is_recognised(cells):
    flags = {name: [cells[k % 3 == at] for k in range(40)] for at, name in enumerate("abc")}
    data = imported(table_of(**flags, x=X, y=Y)).dataset
    assert (data.axis_names, data.counts) == (("x", "y"), None)
    assert facts(data)[1][:4] == ["a", "b", "c", "a"]


def test_dates_are_days_in_a_project_and_in_exported_points(load):
    text = "sown,kind\n2024-05-21,a\n1900-01-01,b\n1969-12-31 18:00,b\n2024-05-23,a\n"
    data = imported(text, missing=["1900-01-01"]).dataset
    assert (data.points[:, 0].tolist(), data.predictors[0].date) == ([19864, -0.25, 19866], True)
    assert facts(load(points_csv(data)).dataset) == facts(reopened(Document(data))) == facts(data)


def test_a_column_for_each_class_may_hold_counts():
    data = imported("dose,dead,alive\n1,0,5\n2,3,2\n", label="dead,alive").dataset
    assert facts(data)[:3] == ([[1], [2], [2]], ["alive", "dead", "alive"], [5, 3, 2])


@pytest.mark.parametrize("header", [True, False])
def test_long_serial_numbers_give_way_but_salaries_do_not(header):
    serial, pay = RANDOM.integers(10**6, 10**7, 40), RANDOM.integers(100, 999, 40) * 1000
    assert choose_columns(table_of(header, ref=serial, x=X, y=Y, kind=YES)).features == (1, 2)
    assert choose_columns(table_of(header, pay=pay, x=X, y=Y, kind=YES)).features == (0, 1)


def test_a_measurement_named_frequency_is_a_feature():
    table = table_of(frequency=[round(9 * x) for x in X], y=Y, kind=YES)
    assert choose_columns(table) == Roles((0, 1), 2)


def reopened(document, encode=encode_project):
    return decode_project(encode(Project(document))).document.dataset


@pytest.mark.parametrize("encode", [encode_project, encode_without_table])
def test_a_project_keeps_it_all(rich, encode):
    trials = imported(DOSES, label="wilted", trials="trays").dataset
    dated = replace(trials, predictors=(replace(trials.predictors[0], date=True),))
    for data in (rich, trials, dated):
        document = edits.add_points(Document(data), data.points[:1], 1)
        data, again = document.dataset, reopened(document, encode)
        assert facts(again) == facts(data)
        assert (again.inputs, again.added) == (data.inputs, 1)
        assert again.row_numbers.tolist() == data.row_numbers.tolist()
        assert again.roles == (data.roles if encode is encode_project else None)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"reference": 2', b'"reference": 4', "category does not exist"),
        (b'"axis": 1', b'"axis": 3', "level does not exist"),
        (b'"count": 4', b'"count": 9', "lacks a chosen column"),
        (b",7],", b",0],", "count"),
    ],
)
def test_a_damaged_project_is_refused(rich, old, new, cause):
    with pytest.raises(Refusal, match=f"damaged.*{cause}"):
        decode_project(encode_project(Project(Document(rich))).replace(old, new))


def test_exported_points_come_back_with_their_categories_and_counts(rich, load):
    words = imported("soil,kind\nclay,a\nsand,b\nclay,b\n", x1="soil").dataset
    wide = imported(table_of(soil=YES, x=X, y=Y, kind=YES), x1="soil", further=["y"]).dataset
    for data in (rich, words, wide):
        assert facts(load(points_csv(data)).dataset) == facts(data)
    drawn = edits.add_points(Document.blank(), np.ones((1, 2)), 0).dataset
    assert points_csv(drawn).decode("utf-8-sig").startswith('"x1","x2","class"')


def test_edits_keep_levels_and_counts_valid_and_are_undone(rich):
    before = Document(rich)
    after = edits.add_points(before, np.array([[1.5, 0.6, 7.2, 2.5]]), 0)
    after = edits.move_points(after, np.array([2]), np.array([[1.5, -0.4, 1.4, 2.5]]))
    data = edits.remove_points(after, np.array([1])).dataset
    assert data.points[[0, -1]].tolist() == [[1.5, 0, 1, 2.5], [1.5, 1, 3, 2.5]]
    assert data.counts[[0, -1]].tolist() == [2, 1]
    back = Change.between(before, Document(data))[1].apply(Document(data))
    assert facts(back.dataset) == facts(rich)


def test_other_columns_keep_the_classes_the_relabelling_and_the_mode():
    table = table_of(x=["NA", *X[1:]], y=Y, kind=["a", "b", "c", "d"] * 10)
    document = Document.of(imported(table, x1="x", x2="none", label="kind").dataset)
    document = edits.relabel_points(edits.rename_class(document, 0, "first"), np.array([2]), 2)
    document = edits.configure(document, mode="binary", positive=0)
    after = with_columns(document, imported(table, x1="y", x2="none", label="kind").dataset)
    assert facts(after.dataset)[1][:4] == ["first", "c", "c", "d"]
    assert (after.settings.mode, after.positive) == ("binary", 0)


def test_the_positive_class_stays_when_another_class_comes_or_goes():
    table = table_of(x=X, y=Y, kind=["a", "b", "c", "d"] * 10)
    document = edits.configure(Document.of(imported(table).dataset), mode="binary", positive=2)
    for changes in ({"missing": ("a",)}, {"merged": (("b", "a"),)}):
        after = with_columns(document, to_dataset(table, Roles((0, 1), 2, **changes)).dataset)
        assert (after.dataset.class_names[after.positive], len(after.dataset.classes)) == ("c", 3)
