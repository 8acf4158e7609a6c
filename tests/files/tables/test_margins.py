"""Tables of counts, with their totals and blanks, and dates that are written as numbers."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from explorer.files.tables import Doubt, choose_columns, parse_table, to_dataset
from explorer.files.tables.predicting import new_points, read_new_rows
from explorer.model.limits import Refusal
from tests.files.tables.test_roles import imported

CROSSED = "sex,dept,yes,no\nF,A,10,30\nF,B,20,20\n{}M,A,30,12\nM,B,15,9\n{}"
GROUPS = "group,yes,no\nA,10,30\nB,20,20\nC,30,12\n"


def totalled(female, male, both):
    return CROSSED.format(f"{female},30,50\n", f"{male},45,21\n" + f"{both},75,71\n" * bool(both))


def counts(text, label="no,yes", **choices):
    return imported(text, label=label, **choices).dataset.class_counts


@pytest.mark.parametrize(
    "names",
    [
        ("F,Total", "M,Total", "Total,"),
        ("F,Subtotal", "M,Subtotal", ""),
        ("F Total,", "M Total,", "Grand Total,"),
        ("F,All", "M,All", "All,All"),
        ("F,", "M,", ""),
    ],
)
@pytest.mark.parametrize("x2", ["none", "dept"])
def test_subtotals_are_not_counted_whichever_columns_are_used(names, x2):
    assert counts(totalled(*names), x1="sex", x2=x2) == [71, 75]


def test_the_margins_of_pandas_and_of_r():
    wide = pd.DataFrame([[12, 5], [7, 9], [3, 20]], list("abc"), ["no", "yes"])
    wide.loc["Sum"] = wide.sum()
    wide["Sum"] = wide.sum(axis=1)
    long = wide.stack().rename_axis(["group", "answer"]).rename("Freq").to_csv()
    assert counts(long, "answer", count="Freq") == [22, 34]
    pivot = wide.rename_axis("group").to_csv().replace("Sum", "All")
    data = imported(pivot, label="no,yes").dataset
    assert (data.axis_names, data.class_counts) == (("group",), [22, 34])
    with pytest.raises(Refusal, match="“All” is the total"):
        counts(pivot, "no,yes,All")


@pytest.mark.parametrize(
    ("text", "word", "without", "with_it"),
    [
        (totalled("F,Tous", "M,Tous", "Tous,Tous"), "Tous", [71, 75], [213, 225]),
        (GROUPS + "Everyone,60,62\n", "Everyone", [62, 60], [124, 120]),
        ("kind,yes,no\nALL,10,30\nAML,20,21\nCLL,4,5\n", "ALL", [26, 24], [56, 34]),
    ],
)
def test_a_sum_with_no_word_or_a_word_with_no_sum_is_a_question(text, word, without, with_it):
    axes = {"x1": "1", "x2": "none"}
    with pytest.raises(Doubt, match=f"--missing {word}"):
        counts(text, **axes)
    assert counts(text, missing=[word], **axes) == without
    assert counts(text, keep=[word], **axes) == with_it


@pytest.mark.parametrize(
    ("text", "axes", "expected"),
    [
        (GROUPS, ("group",), [62, 60]),
        (GROUPS + "Overall,60,62\n", ("group",), [62, 60]),
        (totalled("F,Total", "M,Total", "Total,"), ("sex", "dept"), [71, 75]),
        ("g,yes,no,All\nA,10,30,40\nB,20,21,41\nAll,30,51,81\n", ("g",), [51, 30]),
    ],
)
def test_a_plain_table_of_counts_is_a_question_with_the_right_answer(text, axes, expected):
    table = parse_table(text)
    with pytest.raises(Doubt, match="--label no,yes") as doubt:
        choose_columns(table)
    data = to_dataset(table, doubt.value.answers["One column for each class"]).dataset
    assert (data.axis_names, data.class_counts) == (axes, expected)


def test_labels_that_a_pivot_table_does_not_repeat_are_named():
    text = "sex,dept,yes,no\nF,A,10,30\n,B,20,20\nM,A,30,12\n,B,15,9\n"
    with pytest.raises(Doubt, match="“sex” is blank in lines 3 and 5"):
        counts(text, x1="sex", x2="none")
    assert counts(text, x1="sex", x2="none", missing=["sex="]) == [42, 40]
    with pytest.raises(Refusal, match=r"nothing but “A”.*lines 3 and 5, with no value in “sex”"):
        counts(text, x1="sex", x2="dept", missing=["sex="])


@pytest.mark.parametrize(
    ("order", "form"), [("ymd", "%Y%m%d"), ("dmy", "%d%m%Y"), ("mdy", "%m%d%Y")]
)
def test_numbers_that_may_be_dates_are_a_question(read, tmp_path, order, form):
    days = [date(2023, 12, 31), date(2024, 1, 1), date(2024, 2, 29), date(2024, 5, 3)]
    numbers = [int(day.strftime(form)) for day in days]
    text = "visit,y\n" + "".join(f"{number},{k % 2}\n" for k, number in enumerate(numbers))
    with pytest.raises(Doubt, match=f"--dates {order}"):
        imported(text, x1="visit")
    kept = imported(text, x1="visit", keep=["visit=numbers"]).dataset
    assert kept.points.ravel().tolist() == numbers
    data = imported(read(text, dates=order), x1="visit").dataset
    assert data.points.ravel().tolist() == [(day - date(1970, 1, 1)).days for day in days]
    new = read_new_rows(data, tmp_path / "table")
    np.testing.assert_array_equal(new_points(data, new)[0], data.points)


def test_an_order_of_dates_that_has_no_effect_says_so(read):
    assert "No column holds dates" in read(GROUPS, dates="ymd").notes[0]
