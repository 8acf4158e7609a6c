"""Other people's files give their published rows, classes and coefficients."""

import numpy as np
import pytest

from explorer.files.tables import choose_columns, is_plain, read_table, to_dataset


def imported(real_data, entry):
    table = read_table(real_data / entry["file"])
    options = entry["columns"]
    choices = {name[2:]: value for name, value in zip(options[::2], options[1::2], strict=True)}
    return to_dataset(table, choose_columns(table, **choices))


def test_every_file_gives_its_points_and_classes(real_data, expected):
    for entry in expected.values():
        dataset = imported(real_data, entry).dataset
        assert (len(dataset), len(dataset.classes)) == (entry["points"], entry["classes"]), entry


def test_the_known_coefficients_give_the_known_cost(real_data, expected):
    for entry in expected.values():
        for fit in entry["fits"]:
            if "theta" in fit and not fit["options"]:
                dataset = imported(real_data, entry).dataset
                scores = fit["theta"][0] + dataset.points @ fit["theta"][1:]
                cost = np.mean(np.logaddexp(0, scores) - dataset.labels * scores)
                assert cost == pytest.approx(fit["cost"], rel=1e-8), entry["file"]


@pytest.mark.parametrize(
    ("file", "guess", "plain"),
    [
        ("ex2data1.txt", ["Column 1", "Column 2", "Column 3"], True),
        ("ds1_a.csv", ["x0", "x1", "y"], True),
        ("drawdata.csv", ["x", "y", "z"], True),
        ("fourclass.txt", ["Column 1", "Column 2", "Column 3"], True),
        ("examData.csv", ["Hours", "Pass"], False),
        ("challenger_data.csv", ["Temperature", "Damage Incident"], False),
        ("binary.csv", ["gre", "gpa", "admit"], False),
        ("Default.xlsx", ["balance", "income", "default"], False),
        ("Social_Network_Ads.csv", ["Age", "EstimatedSalary", "Purchased"], False),
        ("iris_R_rownames.csv", ["Sepal.Length", "Sepal.Width", "Species"], False),
        ("iris.arff", ["sepallength", "sepalwidth", "class"], False),
        ("penguins.csv", ["bill_length_mm", "bill_depth_mm", "species"], False),
        ("winequality-red.csv", ["fixed acidity", "volatile acidity", "quality"], False),
        ("cp1252_supermercado.csv", ["IDADE", "TEMPOCASA", "EDUCAÇÃO"], False),
    ],
)
def test_the_guess_is_what_a_person_would_choose(real_data, file, guess, plain):
    table = read_table(real_data / file)
    roles = choose_columns(table)
    assert [table.names[column] for column in (*roles.features, roles.label)] == guess
    assert is_plain(table) == plain


def test_rows_with_missing_values_are_listed_by_line(real_data, expected):
    assert list(imported(real_data, expected["penguins.csv"]).skipped) == [5, 273]
    assert list(imported(real_data, expected["challenger_data.csv"]).skipped) == [5]
