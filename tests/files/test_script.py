"""The exported script is run, and what it prints is compared with the run."""

import ast
import contextlib
import io
import os
import re
import subprocess
import sys
import warnings
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.document.dataset import Dataset
from explorer.document.document import Document
from explorer.files.script import python_script
from explorer.model.limits import Cancelled
from explorer.model.optimisers import OPTIMISERS
from explorer.model.predictors import Predictor
from explorer.model.run import Run
from explorer.model.settings import Settings
from explorer.model.speed import EXACT_POINTS

REPEATED = "This is the theta that Logit Explorer showed."
SAME = "scikit-learn finds the same theta."
MODES = [("binary", 2), ("binary", 3), ("ovr", 2), ("ovr", 3), ("softmax", 2), ("softmax", 4)]


def clouds(classes=2, gap=0.9, scale=(3, 0.5), shift=(4, -1), one_unit=False, count=96):
    labels = np.arange(count) % classes
    angles = 2 * np.pi * labels / classes + 0.5
    noise = np.random.default_rng(0).normal(size=(count, 2))
    points = (gap * np.c_[np.cos(angles), np.sin(angles)] + noise) * scale + shift
    axes = ["hours", "sleep"][: len(np.atleast_1d(scale))]
    return Dataset.of(points[:, : len(axes)], labels, "ABCD"[:classes], axes, one_unit=one_unit)


def trained(dataset, start=None, **settings):
    return Run(Document(dataset, Settings(**settings)).problem(), start).train()


def output_of(script):
    """What the script prints. Any warning is an error."""
    with (
        contextlib.redirect_stdout(io.StringIO()) as output,
        warnings.catch_warnings(),
        np.errstate(),
    ):
        warnings.simplefilter("error")
        exec(compile(script, "fit.py", "exec"), {"__name__": "__main__"})
    return output.getvalue()


def printed_fit(output, title):
    """θ (rows, n), J, and the text of the block with that title."""
    block = next(part for part in output.strip().split("\n\n") if part.startswith(title + ":"))
    table, cost = re.search(r"\nterm[^\n]*\n(.*?)\nJ = ([^,]+),", block, re.DOTALL).groups()
    theta = np.array([line.split()[1:] for line in table.split("\n")], dtype=float).T
    return theta, float(cost), block


def check(dataset, run, step=None, titles=("NumPy",)):
    """Assert that these blocks hold the run's θ and J. Returns the output, on one line."""
    step = run.steps if step is None else step
    output = output_of(python_script(dataset, run, step))
    theta, cost = run.at(step)
    weights = run.problem.hypothesis(theta).weights
    for title in titles:
        found, found_cost, _ = printed_fit(output, title)
        tolerance = 1e-3 if title == "scikit-learn" else 1e-5
        assert found == pytest.approx(weights, rel=tolerance, abs=1e-6 * tolerance)
        assert found_cost == pytest.approx(cost, rel=1e-8)
    assert (REPEATED in output) == ("NumPy" in titles)
    assert SAME in output or "scikit-learn" not in titles
    return output.replace("\n", " ")


def check_optimum(dataset, start=None, **settings):
    run = trained(dataset, start, **{"optimizer": "newton", **settings})
    assert run.outcome == "converged"
    return check(dataset, run, titles=("NumPy", "scikit-learn"))


@pytest.mark.parametrize("optimizer", [name for name in OPTIMISERS if name != "sgd"])
@pytest.mark.parametrize(("mode", "classes"), MODES)
@pytest.mark.parametrize(("degree", "l2"), [(1, 0.0), (2, 0.7)])
def test_every_mode_and_optimiser_is_repeated(mode, classes, optimizer, degree, l2):
    check_optimum(clouds(classes), mode=mode, optimizer=optimizer, degree=degree, l2=l2)


@pytest.mark.parametrize("degree", range(3, 11))
def test_every_degree_is_repeated(degree):
    check_optimum(clouds(), degree=degree, l2=1.0)


@pytest.mark.parametrize("optimizer", OPTIMISERS)
@pytest.mark.parametrize(("mode", "classes"), [("binary", 2), ("ovr", 3), ("softmax", 3)])
@pytest.mark.parametrize("scaling", [True, False])
@pytest.mark.parametrize("step", [0, 2])
def test_a_step_in_mid_run_is_repeated(mode, classes, optimizer, scaling, step):
    dataset = clouds(classes)
    run = trained(dataset, mode=mode, optimizer=optimizer, scaling=scaling, steps=4)
    assert "this step is short of the optimum" in check(dataset, run, step)


def test_a_step_that_the_history_thinned_out_is_repeated():
    dataset = clouds()
    run = trained(dataset, alpha=0.001, steps=1500)
    assert 1201 not in run.history.steps
    check(dataset, run, 1201)


@pytest.mark.parametrize("one_unit", [False, True])
@pytest.mark.parametrize("scaling", [True, False])
@pytest.mark.parametrize(
    ("degree", "terms_off"),
    [
        (1, ()),
        (1, ((1, 0),)),
        (2, ((1, 1),)),
        (2, ((1, 0),)),
        (2, ((1, 0), (0, 1), (1, 1))),
        (3, ((0, 2), (3, 0))),
    ],
)
def test_scaling_and_terms_switched_off_are_repeated(degree, terms_off, scaling, one_unit):
    dataset = clouds(one_unit=one_unit)
    check_optimum(dataset, degree=degree, terms_off=terms_off, scaling=scaling, l2=2.0)


@pytest.mark.parametrize("degree", [1, 3])
@pytest.mark.parametrize(("mode", "classes"), [("binary", 2), ("softmax", 3)])
def test_one_feature_is_repeated(mode, classes, degree):
    check_optimum(clouds(classes, scale=3, shift=1), mode=mode, degree=degree, l2=0.1)


@pytest.mark.parametrize("one_unit", [False, True])
@pytest.mark.parametrize("scaling", [True, False])
@pytest.mark.parametrize("value", [0.0, 0.7])
@pytest.mark.parametrize(("mode", "degree"), [("binary", 1), ("softmax", 2)])
def test_a_constant_axis_is_repeated(mode, degree, value, scaling, one_unit):
    dataset = clouds(3, scale=(3, 0), shift=(1, value), one_unit=one_unit)
    check_optimum(dataset, mode=mode, degree=degree, scaling=scaling, l2=0.5)


def test_a_model_with_only_an_intercept_says_that_scikit_learn_needs_a_term():
    dataset = clouds(3)
    run = trained(dataset, terms_off=((1, 0), (0, 1)))
    assert "it needs a term that varies" in check(dataset, run)


def test_awkward_units_are_repeated():
    check_optimum(clouds(scale=(1e3, 1e-9), shift=(1e9, 0)), degree=2)


def test_a_chosen_positive_class_and_a_class_without_points_are_repeated():
    full = clouds(4)
    dataset = replace(full, labels=np.where(full.labels == 0, 3, full.labels))
    assert re.search("term +'C'", check_optimum(dataset, positive=2))
    assert re.search("term +'B' +'C' +'D'", check_optimum(dataset, mode="softmax"))


@pytest.mark.parametrize("mode", ["binary", "ovr", "softmax"])
def test_held_out_points_are_scored_and_not_trained_on(mode):
    dataset = clouds(3)
    run = trained(dataset, mode=mode, held_out=0.25, degree=2, l2=1.0)
    output = check(dataset, run, titles=("NumPy", "scikit-learn"))
    cost = re.search(r"Held-out cost = ([^,]+), with \d+ of 24 ", output)[1]
    assert float(cost) == pytest.approx(run.history.curve().held_out[-1])


@pytest.mark.parametrize("threshold", [None, 0.9])
def test_points_are_counted_right_at_the_threshold(threshold):
    dataset = clouds()
    run = trained(dataset, threshold=0.3)
    hypothesis = run.problem.hypothesis(run.at(run.steps)[0], threshold)
    right = np.sum(hypothesis.decide(hypothesis.scores(dataset.points)) == dataset.labels)
    assert f" {right} of 96 " in output_of(python_script(dataset, run, run.steps, threshold))


@pytest.mark.parametrize("optimizer", OPTIMISERS)
@pytest.mark.parametrize("l2", [0.0, 1.0])
def test_squared_error_is_repeated_and_is_beyond_scikit_learn(optimizer, l2):
    dataset = clouds()
    run = trained(dataset, cost="squared", optimizer=optimizer, l2=l2)
    assert "has no squared error" in check(dataset, run)


@pytest.mark.parametrize("optimizer", OPTIMISERS)
@pytest.mark.parametrize(("mode", "classes"), [("binary", 2), ("ovr", 3), ("softmax", 3)])
def test_a_separable_run_that_carried_on_gives_the_boundary_shown(mode, classes, optimizer):
    earlier = trained(clouds(classes), mode=mode, steps=5)
    dataset = clouds(classes, gap=6)
    start = earlier.problem.hypothesis(earlier.at(5)[0])
    run = trained(dataset, start, mode=mode, optimizer=optimizer, degree=2, steps=800)
    assert (run.outcome, run.continued) == ("separable", True)
    assert "no finite optimum exists" in check(dataset, run)


@pytest.mark.parametrize("optimizer", OPTIMISERS)
@pytest.mark.parametrize("l2", [0.0, 1.0])
def test_a_typed_start_is_repeated(optimizer, l2):
    dataset, start = clouds(3), np.arange(9.0).reshape(3, 3) ** 2 / 40
    check(dataset, trained(dataset, start, mode="softmax", optimizer=optimizer, l2=l2, steps=4))


@pytest.mark.parametrize(("mode", "classes"), [("binary", 2), ("softmax", 3)])
def test_newtons_short_cuts_on_many_points_reach_the_same_optimum(mode, classes):
    dataset = clouds(classes, gap=2, count=5 * EXACT_POINTS)
    check_optimum(dataset, mode=mode, degree=2)
    run = trained(dataset, mode=mode, optimizer="newton")
    assert "takes short cuts" in check(dataset, run, 1, titles=("Logit Explorer",))


@pytest.mark.parametrize("scaling", [True, False])
def test_a_typed_weight_on_a_constant_axis_is_repeated(scaling):
    dataset = clouds(scale=(1, 0), shift=(0, 0.7))
    start = np.array([[0.1, 0.2, 0.3, 0.1, -0.2, 0.1]])
    check(dataset, trained(dataset, start, degree=2, scaling=scaling, l2=1.0, steps=3))


def test_collinear_points_are_repeated():
    x = clouds().points[:, 0]
    dataset = replace(clouds(), points=np.c_[x, 2 * x + 1])
    check(dataset, trained(dataset, optimizer="newton"))


def test_a_diverged_run_gives_its_last_finite_step():
    dataset = clouds()
    run = trained(dataset, alpha=1e4, l2=50.0)
    assert run.outcome == "diverged"
    check(dataset, run)


def test_a_chaotic_run_says_so_and_still_gives_the_theta_shown():
    dataset = clouds()
    run = trained(dataset, alpha=60.0, degree=3, steps=3000)
    assert "magnifies rounding errors" in check(dataset, run, titles=("Logit Explorer",))


def test_a_run_that_has_not_begun_gives_its_start():
    dataset = clouds()
    output = output_of(python_script(dataset, Run(Document(dataset).problem()), 50))
    assert printed_fit(output, "NumPy")[1] == pytest.approx(np.log(2))


def test_the_points_are_embedded_bit_for_bit_after_the_code():
    dataset = clouds(scale=(1e-7, 1e20))
    script = python_script(dataset, trained(dataset), 1)
    names = {"__name__": "fit"}
    exec(script, names)
    assert np.loadtxt(names["DATA"].splitlines())[:, :2].tobytes() == dataset.points.tobytes()
    assert script.rindex("def ") < script.index("DATA = ")


def test_a_plain_fit_holds_only_the_code_that_it_needs():
    dataset = clouds()
    script = python_script(dataset, trained(dataset, scaling=False, steps=3), 3)
    for word in ("softmax", "LAMBDA", "Scaling", "scipy", "newton_", "held", "START", "POWERS"):
        assert word not in script


def test_without_scikit_learn_the_numpy_fit_still_runs(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.linear_model", None)
    assert "scikit-learn is not installed" in check(clouds(), trained(clouds()))


def test_writing_can_be_cancelled():
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        python_script(clouds(), trained(clouds()), 1, progress=cancel)


AWKWARD = ['"', "'", '"""', "'''", "\\", "\n", "\r", "\0", "\ud800", "$start", " #? binary", "{x}"]
NAMES = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=30), max_size=5).map("".join)


@given(st.lists(NAMES, min_size=5, max_size=5))
def test_names_stay_text(names):
    plain = clouds(3)
    run = trained(plain, mode="softmax", steps=1)
    dataset = Dataset.of(plain.points, plain.labels, names[:3], names[3:], names[0])
    script = python_script(dataset, run, 1).encode().decode()

    def split(source):
        """The values of the two lists of names, and all the other statements."""
        lists, rest = [], []
        for node in ast.parse(source).body:
            if isinstance(node, ast.Assign) and node.targets[0].id in ("AXES", "CLASSES"):
                lists.append(ast.literal_eval(node.value))
            else:
                rest.append(ast.dump(node))
        return lists, rest

    assert split(script) == ([names[3:], names[:3]], split(python_script(plain, run, 1))[1])
    assert REPEATED in output_of(script)


def test_the_file_runs_by_itself_on_an_ascii_console(tmp_path):
    plain = clouds()
    dataset = Dataset.of(plain.points, plain.labels, ["não", "猫"], ["x₁", "µ"])
    run = trained(dataset)
    path = tmp_path / "fit.py"
    path.write_bytes(python_script(dataset, run, run.steps).encode())
    done = subprocess.run(
        [sys.executable, path],
        capture_output=True,
        cwd=tmp_path,
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert SAME in done.stdout.decode("ascii")


@pytest.mark.parametrize(("mode", "classes"), [("binary", 2), ("ovr", 3), ("softmax", 3)])
@pytest.mark.parametrize(
    "settings",
    [{}, {"degree": 2, "l2": 1.0}, {"degree": 2, "terms_off": ((0, 0, 1),), "held_out": 0.2}],
)
def test_four_predictors_are_repeated(mode, classes, settings):
    labels = np.arange(300) % classes
    points = np.random.default_rng(0).normal(size=(300, 4)) + 0.4 * labels[:, None]
    dataset = Dataset.of(points * [1, 3, 0.5, 2] + [4, 0, -1, 2], labels, "ABC"[:classes], "abcd")
    assert "x4 = 'd'" in check_optimum(dataset, mode=mode, **settings)


def survey(classes):
    """A category, a date and a number, with a count for each row."""
    rng, plain = np.random.default_rng(1), clouds(classes)
    points = np.c_[rng.integers(3, size=96), 19_000 + plain.points[:, 0], plain.points[:, 1]]
    soil = Predictor("soil", ("clay", "loam", "sand"), reference=1)
    predictors = soil, Predictor("sown", date=True), Predictor("rain")
    counts = rng.integers(1, 4, 96) * (1 + 2 * (plain.labels == 0))
    return replace(plain, points=points, predictors=predictors, counts=counts)


@pytest.mark.parametrize(("mode", "classes"), [("binary", 3), ("ovr", 3), ("softmax", 3)])
@pytest.mark.parametrize(
    "settings",
    [{}, {"degree": 2, "l2": 1.0, "balanced": True}, {"l1": 12.0}, {"l1": 9.0, "l2": 3.0}],
)
def test_categories_dates_counts_and_penalties_are_repeated(mode, classes, settings):
    output = check_optimum(survey(classes), mode=mode, **settings)
    assert "x2 = 'soil = sand', x3 = 'sown, in days since 1970-01-01'" in output
    assert f" of {survey(classes).counts.sum()} points right" in output
    assert "warns" not in output


@pytest.mark.parametrize("dataset", [clouds(3), survey(3)])
@pytest.mark.parametrize(
    "settings",
    [
        {"optimizer": "sgd", "l1": 3.0, "seed": 4},
        {"optimizer": "momentum", "batch": 7, "balanced": True, "mode": "softmax"},
        {"optimizer": "adam", "batch": 50, "balanced": True, "alpha": 0.02, "l2": 1.0},
    ],
)
def test_batches_are_repeated(dataset, settings):
    run = trained(dataset, steps=90, held_out=0.3, **settings)
    cost = re.search(r"Held-out cost = ([^,]+),", check(dataset, run))[1]
    assert float(cost) == pytest.approx(run.history.curve().held_out[-1])


def test_a_warning_of_scikit_learn_is_shown_and_a_worse_fit_is_not_called_right():
    script = python_script(clouds(), trained(clouds(), optimizer="newton"), 99)
    output = output_of(script.replace("tol=1e-12", "max_iter=1"))
    assert "warns: " in output
    assert "stopped at a higher J, so its fit is no check" in output
