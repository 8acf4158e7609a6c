"""The points and labels of a result give the same model again."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import explorer
from explorer.document.document import Document, Project
from explorer.files.project import encode_project
from explorer.files.tables import choose_columns, parse_table, to_dataset
from tests.model.students import descend

RANDOM = np.random.default_rng(2)
FRAME = pd.DataFrame(
    {
        "dose": RANDOM.uniform(1, 9, 90),
        "rank": pd.Categorical(RANDOM.integers(1, 5, 90), [4, 3, 2, 1]),
        "day": pd.Timestamp(2024, 1, 1) + pd.to_timedelta(RANDOM.integers(0, 900, 90), "h"),
    }
)
Y = RANDOM.integers(0, 2, 90)
WORDS = pd.Series(pd.Categorical(np.where(Y, "high", "low"), ["low", "high"], ordered=True))


def same(one, other):
    assert (one.term_names, one.classes) == (other.term_names, other.classes)
    assert one.theta == pytest.approx(other.theta)


def test_an_unordered_categorical_has_the_reference_that_statsmodels_takes():
    theirs = smf.logit("y ~ rank + dose", FRAME.assign(y=Y)).fit(disp=0).params
    ours = explorer.fit(FRAME[["rank", "dose"]], Y)
    assert ours.term_names[1:4] == ["rank = 3", "rank = 2", "rank = 1"]
    assert ours.theta[0] == pytest.approx(theirs.to_numpy())


@pytest.mark.parametrize(
    "kept",
    [lambda a: a, lambda a: a.copy(), copy.deepcopy, lambda a: pickle.loads(pickle.dumps(a))],
)
def test_levels_dates_and_the_order_of_classes_come_back(kept):
    result = explorer.fit(FRAME, WORDS)
    same(explorer.fit(kept(result.points), kept(result.labels)), result)


def test_some_rows_or_columns_are_as_those_of_the_data_frame():
    result, rows = explorer.fit(FRAME, WORDS), FRAME["rank"].to_numpy() != 4
    points, labels = result.points, result.labels
    same(explorer.fit(points[rows], labels[rows]), explorer.fit(FRAME[rows], WORDS[rows]))
    same(explorer.fit(points[:, [1, 0]], labels), explorer.fit(FRAME[["rank", "dose"]], WORDS))
    same(explorer.fit(points[:, 1], labels), explorer.fit(FRAME["rank"], WORDS))
    with pytest.raises(ValueError, match="holds text"):
        explorer.fit(np.asarray(points[:, :2]), labels)


def test_a_project_keeps_its_logarithm_and_its_reference(tmp_path):
    table = parse_table(FRAME.assign(y=Y).to_csv(index=False))
    how = {"log": ["dose"], "categorical": ["rank"], "reference": ["rank=3"], "further": ["day"]}
    data = to_dataset(table, choose_columns(table, "dose", "rank", "y", **how)).dataset
    (tmp_path / "p.logit").write_bytes(encode_project(Project(Document.of(data))))
    loaded = explorer.load(tmp_path / "p.logit")
    again = explorer.fit(loaded.points, loaded.labels)
    assert (again.term_names, again.cost) == (loaded.term_names, pytest.approx(loaded.cost))
    assert again.predict_proba(FRAME) == pytest.approx(loaded.predict_proba(FRAME), abs=1e-4)
    assert loaded.predict_proba(loaded.points[:, ::-1]) == pytest.approx(
        loaded.predict_proba(FRAME), abs=1e-4
    )


def test_points_that_remember_their_names_are_predicted_by_name():
    frame = FRAME.assign(age=RANDOM.uniform(20, 70, 90))[["dose", "age", "rank"]]
    result = explorer.fit(frame[["dose", "age"]], Y)
    shuffled = explorer.fit(frame[["age", "rank", "dose"]], Y).points
    expected = smf.logit("y ~ dose + age", frame.assign(y=Y)).fit(disp=0).predict(frame)
    for points in (shuffled, shuffled[:, [0, 2]]):
        assert result.predict_proba(points)[:, 1] == pytest.approx(expected.to_numpy())
    with pytest.raises(ValueError, match="need one column “dose”"):
        result.predict(shuffled[:, [0, 0]])


def test_a_descent_on_a_projects_points_is_checked_without_its_logarithm(tmp_path):
    table = parse_table(FRAME[["dose"]].assign(y=Y).to_csv(index=False))
    data = to_dataset(table, choose_columns(table, "dose", None, "y", log=["dose"])).dataset
    (tmp_path / "p.logit").write_bytes(encode_project(Project(Document.of(data))))
    points = explorer.load(tmp_path / "p.logit").points
    thetas = descend(np.asarray(points), Y, 0.01, 5)
    assert explorer.check(points, Y, thetas, alpha=0.01).cause is None
