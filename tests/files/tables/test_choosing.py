"""Columns are guessed sensibly, and labels become classes."""

import pytest

from explorer.document.table import Roles
from explorer.files.tables import choose_columns, is_plain, parse_table, to_dataset
from explorer.model.limits import Refusal


def labelled(*labels):
    return "x,y,c\n" + "".join(f"{k}.5,{k % 3}.25,{label}\n" for k, label in enumerate(labels))


@pytest.mark.parametrize("name", ["", "id", "Unnamed: 0", "PassengerId", "count"])
def test_an_index_is_never_the_guess(name):
    table = parse_table(f"{name},x,c\n1,2.5,a\n2,0.5,b\n3,1.5,a\n4,3.5,b\n")
    assert choose_columns(table) == Roles((1,), 2)
    assert not is_plain(table)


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
    assert choose_columns(parse_table(f"{name},x,y,c\n{rows}")) == Roles((1, 2), 3)


def test_a_label_of_two_numbers_may_stand_between_whole_features():
    rows = "".join(f"{20 + k * 7 % 11},{k % 2 + 1},{k % 5}\n" for k in range(30))
    assert choose_columns(parse_table("age,group,visits\n" + rows)) == Roles((0, 2), 1)


@pytest.mark.parametrize("name", ["c", "result"])
@pytest.mark.parametrize("first", [lambda k: k / 7, "name {}".format])
@pytest.mark.parametrize("last", [lambda k: 20 + k * k, lambda k: k % 8 / 2])
def test_zeros_and_ones_are_the_label_beside_measurements_with_few_values(name, first, last):
    rows = "".join(f"{first(k)},{k % 3 % 2},{last(k)}\n" for k in range(16))
    assert choose_columns(parse_table(f"a,b,{name}\n{rows}")).label == 1


def test_too_many_classes_are_not_blamed_on_a_constant_column(load):
    with pytest.raises(Refusal, match="“c” has 21 different values"):
        load("x,y,c\n" + "".join(f"{k}.5,1.5,k{k % 21}\n" for k in range(99)))


def test_the_only_feature_may_count_upwards():
    assert choose_columns(parse_table("hours,pass\n1,0\n2,0\n3,1\n4,1\n")) == Roles((0,), 1)


def test_columns_that_could_change_places_are_not_plain():
    assert not is_plain(parse_table("0,0,0\n0,1,1\n1,0,1\n1,1,0\n"))


def test_columns_are_chosen_by_name_or_number():
    table = parse_table("a,Big b,a,c\n1,2,3,x\n4,5,6,y\n")
    assert table.names == ("a", "Big b", "a (3)", "c")
    assert choose_columns(table, "big_B", "1") == Roles((1, 0), 3)
    assert choose_columns(table, "3", "none") == Roles((2,), 3)
    with pytest.raises(Refusal, match=r"no column “z”.*2 “Big b”"):
        choose_columns(table, label="z")


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["1", "1.0", "+1", "-1", "10", "2"], ["-1", "1", "2", "10"]),
        (["True", "FALSE", "True", "TRUE"], ["FALSE", "True"]),
        (["b", " A", "None", "A "], ["A", "b", "None"]),
        (["+", "-", "+"], ["+", "-"]),
        (["Y", "Y", "Yes", "N", "no", "maybe"], ["maybe", "no", "Yes"]),
        (["1", "0", "yes", "no", "TRUE"], ["no", "yes"]),
        (["T", "True", "F", "Yes", "No", "False", "T"], ["No", "Yes"]),
        (["M", "male", "F"], ["F", "male"]),
        (["Pos", "Positive", "N", "neg."], ["neg.", "Positive"]),
        (["y", "n", "f", "t", "p"], ["f", "n", "p", "t", "y"]),
        (["N", "No", "Na+"], ["N", "Na+", "No"]),
        (["0", "1", "2", "yes", "no"], ["0", "1", "2", "no", "yes"]),
        (["0", "1", "no"], ["0", "1", "no"]),
    ],
)
def test_classes_are_merged_and_in_natural_order(load, labels, classes):
    assert load(labelled(*labels)).dataset.class_names == classes


def test_merging_is_reported(load):
    assert load(labelled("Yes", "no", "yes", "Yes")).notes == ("“Yes” and “yes” are one class.",)
    found = load(labelled("Y", "N", "Yes", "No", "Y"))
    assert found.notes == ("“Yes” and “Y” are one class.", "“No” and “N” are one class.")
    assert found.dataset.labels.tolist() == [1, 0, 1, 0, 1]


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
        to_dataset(parse_table(labelled(*labels)), Roles((0, 1), 2))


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


def test_every_column_is_read_with_its_name_and_kind():
    rows = [f"n{k},{k}.5,{'oops' if k == 7 else k * k},{'ab'[k % 2]}" for k in range(500)]
    who, x, square, kind = parse_table("\n".join(["who,x,square,kind", *rows])).columns
    assert [c.kind for c in (who, x, square, kind)] == ["text", "number", "number", "text"]
    assert who.cells(slice(None)) == [f"n{k}" for k in range(500)]
    assert (x.texts, square.cells(slice(6, 9))) == (("",), [36, "oops", 64])
    assert kind.cells(slice(498, None)) == ["a", "b"]


def test_numerals_that_one_float_cannot_tell_apart_are_different_classes(load):
    names = ["90071992547409920", "90071992547409921"]
    assert load(labelled(*names * 2)).dataset.class_names == names


@pytest.mark.parametrize(
    ("choice", "roles"),
    [
        ({"x1": "d"}, Roles((3, 2), 4)),
        ({"x2": "a"}, Roles((1, 0), 4)),
        ({"x2": "none"}, Roles((1,), 4)),
        ({"label": "e"}, Roles((1, 2), 5)),
        ({"x1": "c"}, Roles((2, 0), 4)),
    ],
)
def test_columns_that_are_not_chosen_again_stay_as_they_were(choice, roles):
    table = parse_table("a,b,c,d,k,e\n1.5,2.5,3.5,4.5,x,p\n2.5,3.5,4.5,5.5,y,q\n")
    assert choose_columns(table, **choice, before=Roles((1, 2), 4)) == roles


def test_a_label_has_the_decimal_mark_that_the_other_columns_show(load):
    text = "x;class\n" + "1,5;1,250\n2,5;2,500\n" * 3
    assert load(text).dataset.class_names == ["1.25", "2.5"]


@pytest.mark.parametrize("name", ["revenue", "Annual Sales", "2023 (€)", "population"])
def test_an_amount_of_eight_digits_is_no_identifier(name):
    rows = "".join(f"{10_000_019 + 7**k % 89_999_989},{k}.5,{k / 7},{k % 2}\n" for k in range(40))
    assert choose_columns(parse_table(f"{name},x,y,c\n{rows}")) == Roles((0, 1), 3)
    assert choose_columns(parse_table(f"sales ref,x,y,c\n{rows}")) == Roles((1, 2), 3)
    assert choose_columns(parse_table(f"{name},x,y,c\n{rows}"), x2="x") == Roles((0, 1), 3)
