"""The CSV files of a fit, read back with the standard library."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest

from explorer.document.dataset import Dataset
from explorer.document.document import Document
from explorer.files.results import coefficients_csv, history_csv, predictions_csv, weights_csv
from explorer.model.analysis import steps
from explorer.model.analysis.inference import coefficient_table
from explorer.model.fit import Result
from explorer.model.limits import Cancelled
from explorer.model.predictors import Predictor
from explorer.model.run import Run
from explorer.model.settings import Settings

NAMES = ["=1+1", 'say "yes",\nplease', "猫"]
CELLS = ["'=1+1", *NAMES[1:]]


def clouds(classes=3, count=60):
    labels = np.arange(count) % classes
    points = np.random.default_rng(0).normal(size=(count, 2)) + labels[:, None]
    return Dataset.of(points * [3, 40] + 5, labels, NAMES[:classes], ["@age", "pay"], "kind")


def run_of(dataset, **settings):
    return Run(Document(dataset, Settings(**settings)).problem())


def result_of(dataset, **settings):
    return Result(run_of(dataset, **settings).train(), CELLS)


def columns_of(data):
    header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    return {name: [row[i] for row in rows] for i, name in enumerate(header)}


def numbers(columns, opening):
    return np.array([cells for name, cells in columns.items() if name.startswith(opening)], float)


@pytest.mark.parametrize("mode", ["binary", "ovr", "softmax"])
def test_weights_are_exact_and_in_the_datas_units(mode):
    dataset = clouds()
    result = result_of(dataset, mode=mode, degree=2, steps=20)
    columns = columns_of(weights_csv(dataset, result.hypothesis))
    assert columns["term"] == result.terms
    assert columns["meaning"] == ["intercept", "'@age", "pay", "'@age^2", "'@age * pay", "pay^2"]
    assert list(columns)[-1] == "theta(猫)"
    assert (numbers(columns, "theta") == result.theta).all()


@pytest.mark.parametrize(
    ("mode", "optimizer"), [("binary", "gd"), ("softmax", "gd"), ("ovr", "lbfgs")]
)
def test_the_history_has_every_step(mode, optimizer):
    dataset = clouds()
    run = run_of(dataset, mode=mode, optimizer=optimizer, alpha=0.01, steps=2051, held_out=0.2)
    columns = columns_of(history_csv(dataset, run.train()))
    assert columns["step"] == [str(step) for step in range(run.steps + 1)]
    weights = numbers(columns, "theta").T
    for step in {0, 1, min(1027, run.steps), run.steps - 1, run.steps}:
        theta, cost = run.at(step)
        assert float(columns["J"][step]) == cost
        assert float(columns["held-out cost"][step]) == run.problem.test(theta)[0]
        assert weights[step] == pytest.approx(run.problem.hypothesis(theta).weights.ravel())


@pytest.mark.parametrize("limit", ["MAX_REPLAYED_CELLS", "MAX_REPLAYED_WORK"])
def test_a_history_too_long_to_replay_has_the_kept_steps(monkeypatch, limit):
    monkeypatch.setattr(steps, limit, 1000)
    dataset = clouds()
    run = run_of(dataset, alpha=0.01, steps=1001).train()
    columns = columns_of(history_csv(dataset, run))
    assert list(columns) == ["step", "J", "theta[1]", "theta[x1]", "theta[x2]"]
    assert columns["step"] == list(map(str, run.history.steps))


def test_a_run_that_has_not_begun_has_only_a_header():
    assert columns_of(history_csv(clouds(), run_of(clouds())))["step"] == []


def test_a_history_ignores_steps_that_arrive_while_it_is_written():
    dataset = clouds()
    run = run_of(dataset, alpha=0.01, steps=600).train()
    before = history_csv(dataset, run)

    def grow(share):
        run.history.keep(run.steps + 2, run.start, 1.0, 1.0, 1.0)

    assert history_csv(dataset, run, grow) == before


@pytest.mark.parametrize(
    ("classes", "settings"),
    [
        (2, {"positive": 0, "threshold": 0.7}),
        (3, {"positive": 1}),
        (3, {"mode": "ovr"}),
        (3, {"mode": "softmax", "held_out": 0.3}),
    ],
)
def test_predictions_cover_every_point(classes, settings):
    dataset = clouds(classes, count=5000)
    result = result_of(dataset, optimizer="newton", **settings)
    columns = columns_of(predictions_csv(dataset, result.run, result.hypothesis))
    assert columns["point"] == list(map(str, dataset.numbers))
    assert (np.array([columns["'@age"], columns["pay"]], float).T == dataset.points).all()
    assert columns["kind"] == [CELLS[label] for label in dataset.labels]
    assert columns["predicted"] == result.predict(dataset.points)
    assert np.allclose(numbers(columns, "P(").T, result.predict_proba(dataset.points))
    assert [cell == "yes" for cell in columns["held out"]] == result.run.problem.held_out.tolist()
    h = numbers(columns, "h(")
    if settings.get("mode") == "ovr":
        scores = result.theta @ np.c_[np.ones(5000), dataset.points].T
        assert np.allclose(h, 1 / (1 + np.exp(-scores)))
    else:
        assert not h.size


@pytest.mark.parametrize("which", ["history", "predictions"])
def test_long_work_reports_progress_and_can_be_cancelled(which):
    dataset = clouds(count=8000 if which == "predictions" else 60)
    result = result_of(dataset, alpha=0.01, steps=3 if which == "predictions" else 700)

    def write(progress):
        if which == "history":
            return history_csv(dataset, result.run, progress)
        return predictions_csv(dataset, result.run, result.hypothesis, progress)

    def cancel(share):
        if share > 0.5:
            raise Cancelled

    shares = []
    write(shares.append)
    assert shares == sorted(shares) and 0 <= shares[0] < shares[-1] <= 1
    with pytest.raises(Cancelled):
        write(cancel)


def test_the_coefficient_table_is_written_exactly():
    dataset = Dataset.of([1e-4, 2e-4, 3e-4, 4e-4, 5e-4], [0, 1, 0, 1, 1], ["no", "yes"], ["dose"])
    table = coefficient_table(run_of(dataset))
    columns = columns_of(coefficients_csv(dataset, table))
    assert columns["meaning"] == ["intercept", "dose"]
    assert columns["odds ratio"][1] == "inf"
    written = np.array(list(columns.values())[2:], float)
    tests = [table.estimate, table.standard_error, table.z, table.p]
    assert (written == [*tests, *table.interval, *table.odds]).all()


def test_levels_dates_and_counts_are_written_as_a_table_has_them():
    rows = np.arange(60)
    dataset = replace(
        clouds(2),
        points=np.c_[rows % 3, 19_783 + rows % 7].astype(float),
        predictors=(Predictor("soil", ("clay", "=loam", "sand")), Predictor("sown", date=True)),
        counts=1 + rows % 5,
    )
    result = result_of(dataset, degree=2, steps=5, held_out=0.5)
    meanings = columns_of(weights_csv(dataset, result.hypothesis))["meaning"]
    assert meanings[1:5] == ["soil = =loam", "soil = sand", "sown", "(soil = =loam) * sown"]
    columns = columns_of(predictions_csv(dataset, result.run, result.hypothesis))
    assert columns["soil"][:3] == ["clay", "'=loam", "sand"]
    assert columns["sown"][:2] == ["2024-03-01", "2024-03-02"]
    assert (numbers(columns, "count")[0] == dataset.counts).all()
    assert numbers(columns, "held out").sum() == result.run.problem.test.m == 90
    assert numbers(columns, "P(").T == pytest.approx(result.predict_proba(result.points))
