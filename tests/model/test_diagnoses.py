"""Diagnoses name the cause that a run was built with, cure it, and otherwise keep quiet."""

import gc
import subprocess
import sys
import weakref
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from explorer.document.document import Document
from explorer.document.examples import Recipe, generate
from explorer.files.tables import choose_columns, read_table, to_dataset
from explorer.model.diagnoses import CHECKS, diagnose
from explorer.model.diagnoses.forecast import forecast
from explorer.model.limits import Cancelled
from explorer.model.optimisers import OPTIMISERS
from explorer.model.problem import Problem, Sample
from explorer.model.run import Run
from explorer.model.settings import Settings
from tests.model import ailments
from tests.model.ailments import cured, total


def trained(points, labels, **choices):
    sample = Sample(np.array(points, float), np.array(labels), np.arange(1, len(labels) + 1))
    return Run(Problem(sample, Settings(**{"optimizer": "newton"} | choices))).train()


def example(name, count=200, **choices):
    problem = generate(name, Recipe(count)).problem()
    return Run(problem.with_settings(**{"optimizer": "newton"} | choices)).train()


def codes(run, **options):
    return [diagnosis.code for diagnosis in diagnose(run, **options)]


@pytest.fixture(scope="module")
def counts():
    return ailments.tally(ailments.cases(seed=1, rounds=14))


def test_at_least_95_percent_of_causes_are_named(counts):
    assert total(counts, "runs") >= 200
    assert all(counts["named", code] for code in CHECKS)
    assert total(counts, "named") >= 0.95 * (total(counts, "runs") - counts["runs", None])


def test_at_most_2_percent_of_runs_get_a_false_alarm(counts):
    assert total(counts, "alarmed") <= 0.02 * total(counts, "runs")
    assert counts["alarmed", None] <= 0.02 * counts["runs", None]


def test_every_fix_cures_and_brings_no_new_diagnosis(counts):
    assert total(counts, "cured") == total(counts, "fixes")
    assert total(counts, "new") == 0


def test_messages_fit_a_line_and_titles_a_button(counts):
    assert total(counts, "too long") == 0


@pytest.mark.parametrize("maker", [*ailments.SICK, ailments.healthy])
def test_what_is_said_of_a_growing_run_is_never_taken_back(maker):
    case = maker(np.random.default_rng(3))
    run = Run(Problem(case.sample, case.settings).with_settings(optimizer="gd", steps=2500))
    said = [set(codes(run))]

    def look():
        if run.steps < 30 or run.steps % 100 == 0:
            said.append(set(codes(run)))

    said.append(set(codes(run.train(look))))
    assert all(before <= after for before, after in pairwise(said))
    assert said[-2] == said[-1]


def test_a_forecast_agrees_with_the_steps_themselves():
    run = example("moons", optimizer="gd", steps=3000)
    foreseen = forecast(run.problem.objective, run.start, run.alpha, 3000)
    assert foreseen.cost == pytest.approx(run.at(3000)[1], abs=0.002)


def test_two_clicks_are_only_separable():
    assert codes(trained([[-3, 0.1], [3, -0.1]], [0, 1], optimizer="gd")) == ["separable"]


def test_a_few_clicks_support_no_statistical_claim():
    rng = np.random.default_rng(0)
    for count in range(3, 31):
        points, labels = ailments.blobs(rng, 2, gap=1.5).draw(count)
        assert codes(trained(points, labels)) in ([], ["separable"])


@pytest.mark.parametrize("name", ["overlapping", "rings", "xor", "three", "four", "one"])
def test_an_example_with_an_optimum_is_silent(name):
    assert codes(example(name)) == []


def test_a_run_of_no_steps_is_not_slow():
    assert codes(example("overlapping", optimizer="gd", steps=0)) == []


def test_a_diverged_run_blames_alpha():
    run = example("overlapping", optimizer="gd", alpha=1e4, l2=10.0)
    assert (run.outcome, codes(run)) == ("diverged", ["alpha_too_large"])


def test_an_overfit_optimum_is_not_held_against_a_run_that_stopped_early():
    assert "overfit" in codes(example("overlapping", 60, degree=6))
    assert "overfit" not in codes(example("overlapping", 60, degree=6, optimizer="gd", steps=20))


def test_descent_can_overfit_long_before_the_optimum():
    case = ailments.overfit(np.random.default_rng(0))
    run = Run(Problem(case.sample, case.settings).with_settings(optimizer="gd", steps=20_000))
    assert {"overfit", "slow"} <= set(codes(run.train()))
    assert ailments.is_true("overfit", case, run)


@pytest.mark.parametrize(
    ("name", "choices", "changed"),
    [
        ("xor", {"terms_off": ((1, 1),)}, "terms_off"),
        ("moons", {"count": 600, "l2": 1e4}, "l2"),
        ("spiral", {"degree": 1}, "degree"),
        ("rings", {"degree": 1, "cost": "squared"}, "degree"),
    ],
)
def test_an_underfit_is_cured_at_its_cause(name, choices, changed):
    run = example(name, **choices)
    (diagnosis,) = diagnose(run)
    assert diagnosis.code == "underfit"
    assert changed in diagnosis.fix.changes
    assert codes(cured(run, diagnosis.fix)) == []


def test_the_threshold_can_be_moved_without_training_again():
    run = ailments.imbalance(np.random.default_rng(0)).train()
    (diagnosis,) = diagnose(run)
    assert codes(run, **diagnosis.fix.changes) == []
    assert diagnose(run) == [diagnosis]


def test_one_point_outside_the_sample_can_fix_a_weight():
    rng = np.random.default_rng(0)
    points, labels = np.c_[rng.normal(size=40_000), np.zeros(40_000)], np.arange(40_000) % 2
    assert codes(trained(points, labels)) == ["undetermined"]
    points[:2, 1] = 1
    assert codes(trained(points, labels)) == []


def test_large_data_is_judged_on_a_sample():
    assert codes(example("rings", 50_000, degree=1)) == ["underfit"]
    assert codes(example("overlapping", 50_000, degree=4)) == []


def test_a_model_too_large_for_trials_still_has_its_descent_checked():
    points, labels = ailments.blobs(np.random.default_rng(0), 10).draw(400)
    choices = {"mode": "softmax", "degree": 6, "l2": 1.0, "optimizer": "gd", "steps": 5}
    assert codes(trained(points, labels, **choices)) == ["slow"]
    assert codes(trained(points * 50, labels, scaling=False, **choices)) == ["unscaled"]


def test_a_cancelled_diagnosis_leaves_no_trace():
    run, calls = example("rings", degree=1), iter(range(30))

    def pause():
        if next(calls, None) is None:
            raise Cancelled

    with pytest.raises(Cancelled):
        diagnose(run, pause)
    assert diagnose(run) == diagnose(example("rings", degree=1))


def test_a_diagnosed_run_can_be_freed():
    run = example("rings", degree=1, optimizer="gd", steps=1)
    diagnose(run)
    problem = weakref.ref(run.problem)
    del run
    gc.collect()
    assert problem() is None


def test_ordinary_data_needs_no_scipy():
    script = (
        "import sys, numpy as np; from explorer import fit\n"
        "from explorer.model.diagnoses import diagnose\n"
        "x = np.random.default_rng(0).normal(size=(200, 3))\n"
        "assert diagnose(fit(x[:, :2], x[:, 0] ** 2 + x[:, 2] / 2 > 1).run)\n"
        "assert 'scipy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("file", "said"),
    [
        ("ex2data1.txt", []),
        ("ex2data2.txt", ["underfit"]),
        ("Default.xlsx", []),
        ("binary.csv", []),
        ("examData.csv", []),
        ("ds1_a.csv", []),
        ("ds1_b.csv", ["separable"]),
        ("iris.arff", ["separable"]),
        ("penguins.csv", []),
        ("winequality-red.csv", []),
    ],
)
def test_real_files(real_data, expected, file, said):
    table = read_table(real_data / file)
    dataset = to_dataset(table, choose_columns(table, *expected[file]["columns"][1::2])).dataset
    problem = Document.of(dataset).problem().with_settings(optimizer="newton")
    assert codes(Run(problem).train()) == said


@pytest.mark.parametrize(
    ("file", "alpha", "steps", "said"),
    [
        ("ds1_a.csv", 10.0, 20_000, []),
        ("ds1_a.csv", 30.0, 3000, ["alpha_too_large"]),
        ("ds1_b.csv", 10.0, 3000, ["separable", "slow"]),
    ],
)
def test_alpha_is_too_large_only_if_the_run_never_settles(real_data, file, alpha, steps, said):
    table = np.loadtxt(real_data / file, delimiter=",", skiprows=1)
    choices = {"optimizer": "gd", "alpha": alpha, "scaling": False, "steps": steps}
    run = trained(table[:, 1:], (table[:, 0] > 0).astype(int), **choices)
    assert run.rises
    assert codes(run) == said


def test_early_rises_are_never_held_against_a_run_that_converges():
    rng = np.random.default_rng(0)
    points = rng.uniform(size=(100, 2))
    labels = (10 * points.sum(axis=1) - 10 + rng.logistic(size=100) > 0).astype(int)
    settings = Settings(alpha=10.0, scaling=False)
    run = Run(Problem(Sample(points, labels, np.arange(100)), settings))
    said = set()
    run.train(lambda: run.steps.bit_count() == 1 and said.update(codes(run)))
    assert (run.outcome, said | set(codes(run))) == ("converged", set())
    assert run.rises


@pytest.mark.parametrize("name", ["overlapping", "rings", "three"])
@pytest.mark.parametrize(
    "choices",
    [
        {"optimizer": "sgd"},
        {"optimizer": "sgd", "batch": 1, "alpha": 0.3},
        {"optimizer": "sgd", "alpha": 3.0},
        {"optimizer": "momentum"},
        {"optimizer": "momentum", "batch": 16, "alpha": 0.1},
        {"optimizer": "adam"},
        {"optimizer": "adam", "batch": 8, "alpha": 0.1},
        {"optimizer": "gd", "l1": 2.0, "balanced": True},
    ],
)
def test_a_run_that_swings_or_hovers_round_the_optimum_is_healthy(name, choices, monkeypatch):
    optimiser = OPTIMISERS[choices["optimizer"]]  # its own limit, which `slow` takes seriously
    monkeypatch.setitem(OPTIMISERS, choices["optimizer"], replace(optimiser, step_limit=3000))
    assert codes(example(name, **choices)) == []


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize(("alpha", "code"), [(1e3, "alpha_too_large"), (1e-6, "alpha_too_small")])
def test_a_wrong_alpha_is_named_and_cured_for_every_descent(optimizer, alpha, code):
    run = example("overlapping", optimizer=optimizer, batch=16, alpha=alpha, steps=600)
    (diagnosis,) = diagnose(run)
    assert diagnosis.code == code
    assert codes(cured(run, diagnosis.fix)) == []


def test_momentum_on_all_the_points_with_a_huge_alpha_is_told_so():
    run = example("overlapping", optimizer="momentum", alpha=1e3, steps=2000)
    assert codes(run) == ["alpha_too_large"]


def test_a_lasso_that_removes_every_term_is_too_strong():
    run = example("rings", l1=500.0)
    (diagnosis,) = diagnose(run)
    assert diagnosis.message.startswith("λ₁ = 500 is too strong")
    assert codes(cured(run, diagnosis.fix)) == []


def test_balanced_classes_leave_no_imbalance():
    problem = ailments.imbalance(np.random.default_rng(0)).train().problem
    assert codes(Run(problem.with_settings(balanced=True, optimizer="newton")).train()) == []


@pytest.mark.parametrize("predictors", [5, 40])
def test_a_higher_degree_with_too_many_terms_is_not_tried(predictors):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(2000, predictors))
    assert codes(trained(points, (points[:, 0] > rng.logistic(size=2000)).astype(int))) == []
