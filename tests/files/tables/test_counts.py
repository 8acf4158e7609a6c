"""Tables of counts are asked about with every reading that their numbers allow."""

import numpy as np
import pytest
import statsmodels.api as sm

from explorer.document.document import Document
from explorer.files.tables import Doubt, choose_columns, read_table, to_dataset
from explorer.model.fit import Result
from explorer.model.limits import Refusal
from explorer.model.run import Run

TRIALS, CLASSES = "Successes of trials", "One column for each class"
LITTERS = [(10 * (k % 4), 8 + k % 5, (k % 4 + k % 3) % 5) for k in range(40)]
JOINTS = [(53 + 1.5 * k, 6, [5, 1, 0, 1, 0, 0, 0][k % 7]) for k in range(21)]


@pytest.fixture
def table(tmp_path):
    def read(header, rows):
        path = tmp_path / "counts.csv"
        path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
        return read_table(path)

    return read


def answers(table):
    with pytest.raises(Doubt) as doubt:
        choose_columns(table)
    return doubt.value.answers


def weights(table, roles):
    data = to_dataset(table, roles).dataset
    problem = Document.of(data).problem().with_settings(optimizer="newton")
    return Result(Run(problem).train(), data.class_names).theta[0]


def binomial(x, successes, trials):
    counts = np.column_stack([successes, trials - successes])
    return sm.GLM(counts, sm.add_constant(x), sm.families.Binomial()).fit(tol=1e-12).params


@pytest.mark.parametrize(
    ("header", "rows"), [("dose,pups,affected", LITTERS), ("heat,joints,cracked", JOINTS)]
)
def test_a_few_successes_are_not_taken_for_classes(table, header, rows):
    counts, (x, trials, successes) = table(header, rows), np.transpose(rows)
    found = weights(counts, answers(counts)[TRIALS])
    assert found == pytest.approx(binomial(x, successes, trials))


@pytest.mark.parametrize(
    ("header", "rows", "offered"),
    [
        ("dose,dead,alive", [(1, 2, 18), (2, 6, 14), (4, 11, 9), (8, 17, 3)], {CLASSES}),
        ("age,cases,controls", [("a", 1, 90), ("b", 9, 70), ("c", 30, 44)], {TRIALS, CLASSES}),
        (
            "page,visits,sales",
            [("a", 1000, 50), ("b", 1020, 71), ("c", 990, 62)],
            {TRIALS, CLASSES},
        ),
    ],
)
def test_every_reading_that_the_numbers_allow_is_offered(table, header, rows, offered):
    found = answers(table(header, rows))
    assert found.keys() == {*offered, "No"}
    assert all(found[answer].features == (0,) for answer in offered)


def test_three_columns_of_counts_are_three_classes(table):
    rows = [(1, 20, 8, 2), (2, 14, 10, 6), (4, 8, 12, 10), (8, 3, 9, 18)]
    roles = answers(table("dose,low,medium,high", rows))[CLASSES]
    assert (roles.features, sorted(roles.class_columns)) == ((0,), [1, 2, 3])


def test_successes_may_be_a_rounded_share_of_the_trials(table):
    x, trials, successes = np.array([[1, 2, 4, 8, 16], [12, 15, 12, 9, 12], [1, 5, 7, 6, 11]])
    shares = table("dose,n,died", zip(x, trials, (successes / trials).round(2), strict=True))
    found = weights(shares, answers(shares)["died is a share of n"])
    assert found == pytest.approx(binomial(x, successes, trials))


def test_a_share_that_no_count_gives_is_refused(table):
    shares = table("dose,n,died", [(1, 4, 0.25), (2, 5, 0.5)])
    with pytest.raises(Refusal, match=r"Line 3 has 0\.5.*no whole number"):
        to_dataset(shares, choose_columns(shares, "dose", label="died", trials="n"))
