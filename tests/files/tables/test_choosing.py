"""Columns are guessed sensibly, and labels become classes."""

import pytest

from explorer.files.tables import Columns, choose_columns, parse_table, to_dataset
from explorer.model.limits import Refusal


def labelled(*labels):
    return "x,y,c\n" + "".join(f"{k}.5,{k % 3}.25,{label}\n" for k, label in enumerate(labels))


@pytest.mark.parametrize("name", ["", "id", "Unnamed: 0", "PassengerId", "count"])
def test_an_index_is_never_the_guess(name):
    table = parse_table(f"{name},x,c\n1,2.5,a\n2,0.5,b\n3,1.5,a\n4,3.5,b\n")
    assert choose_columns(table) == Columns(1, None, 2)
    assert not table.is_plain


@pytest.mark.parametrize(
    ("name", "index"),
    [
        ("X", [1, 2, 5, 9, 14, 15, 30, 31]),
        ("key", [3, 0, 7, 1, 6, 2, 5, 4]),
        ("Sample code number", [907, 15, 388, 41, 5000, 72, 613, 8]),
    ],
)
def test_a_filtered_or_shuffled_index_is_not_the_guess(name, index):
    rows = "".join(f"{key},{k}.5,{k}.25,{k % 2}\n" for k, key in enumerate(index))
    assert choose_columns(parse_table(f"{name},x,y,c\n{rows}")) == Columns(1, 2, 3)


def test_a_label_of_two_numbers_may_stand_between_whole_features():
    rows = "".join(f"{20 + k * 7 % 11},{k % 2 + 1},{k % 5}\n" for k in range(30))
    assert choose_columns(parse_table("age,group,visits\n" + rows)) == Columns(0, 2, 1)


def test_too_many_classes_are_not_blamed_on_a_constant_column(load):
    with pytest.raises(Refusal, match="“c” has 21 different values"):
        load("x,y,c\n" + "".join(f"{k}.5,1.5,k{k % 21}\n" for k in range(99)))


def test_the_only_feature_may_count_upwards():
    assert choose_columns(parse_table("hours,pass\n1,0\n2,0\n3,1\n4,1\n")) == Columns(0, None, 1)


def test_columns_that_could_change_places_are_not_plain():
    assert not parse_table("0,0,0\n0,1,1\n1,0,1\n1,1,0\n").is_plain


def test_columns_are_chosen_by_name_or_number():
    table = parse_table("a,Big b,a,c\n1,2,3,x\n4,5,6,y\n")
    assert table.names == ("a", "Big b", "a (3)", "c")
    assert choose_columns(table, "big_B", "1") == Columns(1, 0, 3)
    assert choose_columns(table, "3", "none") == Columns(2, None, 3)
    with pytest.raises(Refusal, match=r"no column “z”.*2 “Big b”"):
        choose_columns(table, label="z")


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["1", "1.0", "+1", "-1", "10", "2"], ["-1", "1", "2", "10"]),
        (["True", "FALSE", "True", "TRUE"], ["FALSE", "True"]),
        (["b", " A", "None", "A "], ["A", "b", "None"]),
        (["+", "-", "+"], ["+", "-"]),
    ],
)
def test_classes_are_merged_and_in_natural_order(load, labels, classes):
    assert load(labelled(*labels)).dataset.class_names == classes


def test_merging_is_reported(load):
    assert load(labelled("Yes", "no", "yes", "Yes")).notes == ("“Yes” and “yes” are one class.",)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([k / 7 for k in range(8)], "continuous"),
        ([k / 7 for k in range(900)], "continuous"),
        ([f"k{k}" for k in range(21)], "limit is 20 classes"),
        (["a", "A"], "only one class"),
        (["NA", ""], "No row can be used"),
    ],
)
def test_a_column_that_is_no_label_is_refused(labels, message):
    with pytest.raises(Refusal, match=message):
        to_dataset(parse_table(labelled(*labels)), Columns(0, 1, 2))


def test_a_single_class_can_be_let_through(load):
    assert load("1.5\t2\ta\n", single_class=True).dataset.points.tolist() == [[1.5, 2]]


def imported_from(text):
    table = parse_table(text)
    return to_dataset(table, choose_columns(table))


def test_accounting_negatives_and_a_german_missing_value():
    found = imported_from('a,b,kind\n1.5," $(1,841.00)",x\n2.5," $12.50 ",y\n3.5,$1.25,#NV\n')
    assert (found.dataset.points[:, 1].tolist(), found.skipped) == ([-1841, 12.5], (4,))


def test_a_column_of_mostly_text_is_not_passed_over_in_silence():
    rows = [f"{k * 1.7:.2f},{'<0.1' if k % 3 else k / 4},{k % 2}" for k in range(1, 31)]
    found = imported_from("\n".join(["age,dose,passed", *rows]))
    assert found.dataset.axis_names == ("age",)
    assert "“dose” is not a feature: most of it is text, such as “<0.1”" in found.notes[0]


def test_points_keep_their_row_numbers_and_a_stray_class_is_pointed_out():
    rows = [f"{k * 1.7:.2f},{k % 7 / 4},{'ab'[k % 2]}" for k in range(1, 21)]
    found = imported_from("\n".join(["u,v,kind", "NA,1,a", *rows, "1.5,2.5,see note"]))
    assert found.dataset.numbers[:2].tolist() == [2, 3]
    assert found.notes == ("Only one point is in the class “see note”.",)
