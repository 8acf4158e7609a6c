"""The coefficient table against statsmodels and published fits."""

import subprocess
import sys

import numpy as np
import pytest
from statsmodels.discrete.discrete_model import Logit

from explorer.files.tables import choose_columns, read_table, to_dataset
from explorer.model.analysis.inference import coefficient_table
from explorer.model.limits import Cancelled
from explorer.model.problem import Problem, Sample
from explorer.model.run import Run
from explorer.model.settings import Settings


def clouds(classes=2, count=300, gap=0.8):
    labels = np.arange(count) % classes
    return np.random.default_rng(1).normal(size=(count, 2)) + gap * labels[:, None], labels


def run_of(points, labels, one_unit=False, **settings):
    """A run that has not begun."""
    sample = Sample(points, labels, np.arange(len(labels)), one_unit)
    return Run(Problem(sample, Settings(**settings)))


def reference(points, y, terms):
    x = np.column_stack([np.prod(points ** term[: points.shape[1]], axis=1) for term in terms])
    return Logit(1.0 * y, x).fit(disp=False, tol=1e-12, maxiter=100)


def assert_matches(table, fit):
    assert table.estimate == pytest.approx(fit.params, rel=1e-6, abs=0)
    assert table.standard_error == pytest.approx(fit.bse, rel=1e-6, abs=0)
    assert table.z == pytest.approx(fit.tvalues, rel=1e-6)
    assert table.p == pytest.approx(fit.pvalues, rel=1e-5, abs=0)
    assert table.interval == pytest.approx(fit.conf_int().T, rel=1e-5, abs=0)
    assert table.odds[0] == pytest.approx(np.exp(fit.params), rel=1e-5)
    assert table.odds[1:] == pytest.approx(np.exp(fit.conf_int().T), rel=1e-5)
    assert (table.points, table.cost) == (fit.nobs, pytest.approx(-fit.llf / fit.nobs))


@pytest.mark.parametrize("dimensions", [1, 2])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"degree": 2},
        {"degree": 4},
        {"degree": 2, "terms_off": ((1, 0),)},
        {"degree": 3, "scaling": False},
        {"degree": 2, "one_unit": True},
    ],
)
def test_the_table_matches_statsmodels(settings, dimensions):
    points, labels = clouds()
    points = (points * [2, 0.5] + [1, -1])[:, :dimensions]
    table = coefficient_table(run_of(points, labels, **settings))
    assert_matches(table, reference(points, labels, table.terms))


def test_many_points_match_statsmodels():
    points, labels = clouds(count=20_000, gap=0.1)
    table = coefficient_table(run_of(points, labels))
    assert_matches(table, reference(points, labels, table.terms))


def test_the_table_is_of_the_chosen_class_and_the_training_points():
    points, labels = clouds(3)
    run = run_of(points, labels, positive=0, held_out=0.3)
    table, training = coefficient_table(run), run.problem.training
    assert table.positive == 0
    assert_matches(table, reference(points[training], labels[training] == 0, table.terms))


def test_a_run_that_stopped_early_gives_the_table_of_the_optimum():
    points, labels = clouds()
    table = coefficient_table(run_of(points, labels, steps=2, alpha=90.0).train())
    assert_matches(table, reference(points, labels, table.terms))


@pytest.mark.parametrize("scaling", [True, False])
def test_units_change_the_weights_and_not_their_z(scaling):
    points, labels = clouds()
    units = np.array([1e12, 1e-15])
    table = coefficient_table(run_of(points * units, labels, degree=3, scaling=scaling))
    fit = reference(points, labels, table.terms)
    assert table.estimate * np.prod(units**table.terms, axis=1) == pytest.approx(fit.params)
    assert table.z == pytest.approx(fit.tvalues)


def test_a_far_origin_leaves_the_highest_terms_as_they_are():
    points, labels = clouds()
    far = points + np.array([1e9, -1e7])
    table = coefficient_table(run_of(far, labels, degree=3))
    fit = reference(far - [1e9, -1e7], labels, table.terms)
    assert table.estimate[-4:] == pytest.approx(fit.params[-4:])
    assert table.standard_error[-4:] == pytest.approx(fit.bse[-4:])


def test_an_odds_ratio_beyond_the_range_of_numbers_is_inf_or_zero():
    points, labels = clouds()
    table = coefficient_table(run_of(points * [1e-6, -1e-6], labels))
    assert table.odds[0, 1:].tolist() == [np.inf, 0.0]
    assert np.isfinite([*table.interval.ravel(), *table.p]).all()


POINTS, LABELS = clouds()
X1 = POINTS[:, 0]


@pytest.mark.parametrize(
    ("points", "settings", "words"),
    [
        (POINTS, {"mode": "softmax"}, "several classes"),
        (POINTS, {"mode": "ovr"}, "several classes"),
        (POINTS, {"l2": 0.1}, "Set λ to 0"),
        (POINTS, {"cost": "squared"}, "squared error"),
        (clouds(gap=12)[0], {}, "separable"),
        (np.c_[X1, LABELS * (X1 > 1)], {}, "separable"),
        (np.c_[X1, 3 * X1 + 1], {}, "cannot fix the weights"),
        (np.c_[X1, 0 * X1 + 7], {}, "cannot fix the weights"),
        (np.c_[X1, X1 > 0], {"degree": 2}, "cannot fix the weights"),
    ],
)
def test_where_there_is_no_table_there_is_a_reason(points, settings, words):
    run = run_of(points, LABELS, steps=5, **settings)
    assert words in coefficient_table(run)
    assert words in coefficient_table(run.train())


def test_the_search_can_be_cancelled():
    def cancel():
        raise Cancelled

    with pytest.raises(Cancelled):
        coefficient_table(run_of(POINTS, LABELS), cancel)


def test_the_table_needs_no_scipy():
    code = """
import sys
from explorer import fit
from explorer.model.analysis.inference import coefficient_table
coefficient_table(fit([1, 2, 3, 4, 5], [0, 1, 0, 1, 1]).run).p
assert "scipy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    "name", ["ex2data1.txt", "Default.xlsx", "binary.csv", "examData.csv", "Social_Network_Ads.csv"]
)
def test_real_files_match_their_known_fits_and_statsmodels(real_data, expected, name):
    entry, source = expected[name], read_table(real_data / name)
    dataset = to_dataset(source, choose_columns(source, *entry["columns"][1::2])).dataset
    table = coefficient_table(run_of(dataset.points, dataset.labels))
    known = entry["fits"][0]
    assert table.estimate == pytest.approx(known["theta"], rel=1e-8)
    assert table.estimate == pytest.approx(known.get("published_theta", known["theta"]), rel=3e-3)
    assert_matches(table, reference(dataset.points, dataset.labels, table.terms))
