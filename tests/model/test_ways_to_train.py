"""Batches, momentum, Adam, the lasso and class weights, against calculations made elsewhere."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer
from sklearn.utils.class_weight import compute_sample_weight

from explorer import fit
from explorer.model.limits import Refusal
from explorer.model.problem import Problem
from explorer.model.run import Run
from explorer.model.sample import Sample
from explorer.model.settings import Settings
from tests.model.test_categories_and_counts import garden


def trained(sample, **settings):
    return Run(Problem(sample, Settings(**settings))).train()


def last(run):
    return run.at(run.steps)[0]


def counted(classes=2, rows=61):
    """Rows with categories and counts, and classes of unlike sizes."""
    sample = garden(rows, classes)
    counts = np.random.default_rng(1).integers(1, 4, rows) * (1 + 2 * (sample.labels == 0))
    return replace(sample, counts=counts)


def written_out(run):
    """X (m, n) and the labels, with each row repeated as often as its count says."""
    trained = run.problem.design.trained
    rows = np.repeat(np.arange(len(trained.labels)), trained.counts)
    return run.problem.objective.features.T[rows], trained.labels[rows]


def by_the_book(run, size, steps):
    """θ after each step, with scikit-learn's own momentum and Adam."""
    settings, (x, labels) = run.problem.settings, written_out(run)
    m, binary = len(labels), settings.mode == "binary"
    y = labels[:, None] if binary else np.eye(labels.max() + 1)[labels]
    weights = compute_sample_weight("balanced" if settings.balanced else None, labels)
    theta, rng = np.zeros((x.shape[1], y.shape[1])), np.random.default_rng(settings.seed)
    if settings.optimizer == "adam":
        peer = AdamOptimizer([theta], settings.alpha)
    else:
        friction = 0.9 * (settings.optimizer == "momentum")
        peer = SGDOptimizer([theta], settings.alpha, momentum=friction, nesterov=False)
    batches, thetas = [], []
    for step in range(1, steps + 1):
        batches = batches or np.split(rng.permutation(m), range(size, m, size))
        rows = batches.pop(0)
        h = expit(x[rows] @ theta) if binary else softmax(x[rows] @ theta, axis=1)
        gradient = x[rows].T @ ((h - y[rows]) * weights[rows, None]) / len(rows)
        gradient[1:] += settings.l2 / m * theta[1:]
        peer.epsilon = 1e-8 * np.sqrt(1 - 0.999**step)  # it adds ε before the correction for bias
        peer.update_params([theta], [gradient])
        cut = settings.alpha * settings.l1 / m
        theta[1:] = np.sign(theta[1:]) * np.maximum(abs(theta[1:]) - cut, 0)
        thetas.append(theta.T.copy())
    return thetas


@pytest.mark.parametrize(("mode", "classes"), [("binary", 2), ("softmax", 3)])
@pytest.mark.parametrize(
    ("choices", "size"),
    [
        ({"optimizer": "sgd"}, 8),
        ({"optimizer": "sgd", "batch": 1, "balanced": True}, 1),
        ({"optimizer": "sgd", "batch": 50, "l1": 9.0}, 50),
        ({"optimizer": "momentum"}, 10**6),
        ({"optimizer": "momentum", "batch": 7, "held_out": 0.2}, 7),
        ({"optimizer": "adam"}, 10**6),
        ({"optimizer": "adam", "batch": 16, "balanced": True}, 16),
        ({"optimizer": "gd", "batch": 3, "l1": 9.0}, 10**6),
    ],
)
def test_each_step_is_the_textbooks(mode, classes, choices, size):
    run = trained(counted(classes), mode=mode, alpha=0.05, l2=2.0, seed=5, steps=70, **choices)
    ours = [run.at(step)[0] for step in range(1, 71)]
    assert np.array(ours) == pytest.approx(np.array(by_the_book(run, size, 70)), abs=1e-9)


@pytest.mark.parametrize("choices", [{"optimizer": "sgd"}, {"optimizer": "adam", "batch": 30}])
def test_a_step_that_was_thinned_out_comes_back(choices):
    run = trained(counted(), alpha=0.003, steps=1100, **choices)
    right, (x, labels) = by_the_book(run, run.batches.size, 1100), written_out(run)
    assert run.evaluations == len(run.history.steps) < 800
    for step in (1099, 513, 1027):
        theta, cost = run.at(step)
        assert step not in run.history.steps
        assert theta == pytest.approx(right[step - 1], abs=1e-10)
        assert cost == pytest.approx(log_loss(labels, expit(x @ theta[0])))


def test_the_noisy_cost_is_that_of_the_steps_batch():
    run = trained(counted(), optimizer="sgd", steps=9)
    x, labels = written_out(run)
    rows = np.random.default_rng(0).permutation(len(x))[24:32]
    right = log_loss(labels[rows], expit(x[rows] @ run.at(3)[0][0]), labels=[0, 1])
    assert run.history.curve().batch[3] == pytest.approx(right)


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize(("batch", "gap"), [(8, 0.005), (10**6, 1e-12)])
def test_the_automatic_alpha_nears_the_optimum(optimizer, batch, gap):
    run = trained(garden(), optimizer=optimizer, batch=batch, start="guess", steps=10_000)
    best = trained(garden(), optimizer="newton")
    assert run.at(run.steps)[1] == pytest.approx(best.at(best.steps)[1], abs=gap)


@pytest.mark.parametrize("optimizer", ["gd", "newton"])
@pytest.mark.parametrize(("l2", "balanced"), [(0.0, False), (2.0, True)])
@pytest.mark.parametrize(("mode", "classes"), [("binary", 2), ("softmax", 3)])
def test_the_lasso_and_the_elastic_net_agree_with_scikit_learn(
    mode, classes, l2, balanced, optimizer
):
    choices = {"mode": mode, "optimizer": optimizer, "balanced": balanced}
    run = trained(counted(classes), degree=2, l1=4.0, l2=l2, **choices)
    x, labels = written_out(run)
    model = LogisticRegression(
        C=1 / (4 + l2), l1_ratio=4 / (4 + l2), solver="saga", tol=1e-11, max_iter=10**5
    )
    model.set_params(class_weight="balanced" if balanced else None, random_state=0)
    model.fit(x[:, 1:], labels)
    assert run.outcome == "converged"
    assert last(run) == pytest.approx(np.c_[model.intercept_, model.coef_], abs=1e-5)
    assert (last(run) == 0).any()
    assert ((last(run)[:, 1:] == 0) == (model.coef_ == 0)).all()


@pytest.mark.parametrize("seed", range(40))
def test_newtons_lasso_meets_the_conditions_for_an_optimum(seed):
    rng = np.random.default_rng(seed)
    m, classes, l1 = rng.choice([6, 40, 300]), rng.integers(2, 5), 10 ** rng.uniform(-3, 1.5)
    labels = np.arange(m) % classes
    points = rng.normal(size=(m, 3)) + rng.uniform(0, 2) * labels[:, None]
    points[:, 2] = [points[:, 2], points[:, 0], np.ones(m)][seed % 3]
    mode = rng.choice(["binary", "ovr", "softmax"])
    choices = {"degree": int(rng.integers(1, 4)), "start": rng.choice(["zero", "guess"])}
    run = fit(points, labels, mode=mode, l1=l1, scaling=bool(seed % 4), **choices).run
    x, y, theta = run.problem.objective.features, run.problem.targets, last(run)
    h = softmax(theta @ x, axis=0) if mode == "softmax" else expit(theta @ x)
    pulls, weights = ((y - h) @ x.T)[:, 1:], theta[:, 1:]
    assert run.outcome == "converged"
    assert (y - h).mean(axis=1) == pytest.approx(0, abs=1e-6)
    assert (abs(pulls) <= l1 + 1e-6 * m).all()
    assert pulls[weights != 0] == pytest.approx(l1 * np.sign(weights[weights != 0]), abs=1e-6 * m)


@pytest.mark.parametrize(
    ("optimizer", "title"),
    [("momentum", "Momentum"), ("adam", "Adam"), ("cg", "Conjugate"), ("lbfgs", "L-BFGS")],
)
def test_the_others_refuse_the_lasso_by_name(optimizer, title):
    with pytest.raises(Refusal, match=f"{title}.* lasso"):
        trained(garden(), optimizer=optimizer, l1=1.0)


@pytest.mark.parametrize("rows", [61, 9000])
@pytest.mark.parametrize(("mode", "classes"), [("binary", 2), ("binary", 3), ("softmax", 3)])
def test_balanced_classes_agree_with_scikit_learn(mode, classes, rows):
    run = trained(counted(classes, rows), mode=mode, optimizer="newton", l2=0.5, balanced=True)
    x, labels = written_out(run)
    labels = labels == labels.max() if mode == "binary" else labels
    model = LogisticRegression(C=2, class_weight="balanced", solver="newton-cg", tol=1e-12)
    model.fit(x[:, 1:], labels)
    assert run.problem.objective.m == len(x)
    assert last(run) == pytest.approx(np.c_[model.intercept_, model.coef_], abs=1e-6)


def test_counts_too_large_to_shuffle_are_refused():
    with pytest.raises(Refusal, match="at most 20,000,000"):
        trained(garden(60, counts=np.full(60, 10**6)), optimizer="sgd")


@pytest.mark.parametrize("optimizer", ["newton", "lbfgs"])
def test_a_separable_run_with_a_rare_class_ends_better_than_the_intercept_alone(optimizer):
    points = np.random.default_rng(0).normal(size=(100_000, 2))
    labels = (np.arange(100_000) < 2).astype(int)
    run = trained(Sample(points, labels, np.arange(100_000)), degree=2, optimizer=optimizer)
    alone = log_loss(labels, np.full(100_000, 2e-5))
    assert run.problem.intercept_cost == pytest.approx(alone)
    assert run.outcome == "separable"
    assert run.at(run.steps)[1] < alone
