"""An optimiser or a penalty is added by its own code and one line, and everything else follows."""

import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from explorer.document.document import Document
from explorer.files.results import history_csv
from explorer.model.diagnoses import diagnose
from explorer.model.limits import Refusal
from explorer.model.optimisers import OPTIMISERS
from explorer.model.optimisers.optimiser import Optimiser, unmeasured
from explorer.model.penalties.penalty import Penalty
from explorer.model.run import Run
from explorer.model.settings import PENALTIES, Settings
from tests.files.test_script import check, clouds

FRICTION = 0.9


def momentum(objective, here, alpha):
    velocity = FRICTION * here.memory + here.gradient
    return objective.at(here.theta - alpha * velocity, memory=velocity)


def sgd(objective, here, alpha):
    seed, count = here.memory
    points = np.random.default_rng([seed, count]).integers(objective.m, size=8)
    gradient = objective.batch(points).at(here.theta).gradient
    return unmeasured(here.theta - alpha * gradient, memory=(seed, count + 1))


class L1(Penalty):
    """(λ/m) Σⱼ |θⱼ|"""

    smooth = False

    def at(self, theta):
        return self.strength * abs(theta[:, 1:]).sum(), np.zeros(theta.shape)

    def shrink(self, theta, alpha):
        cut = np.clip(theta, -alpha * self.strength, alpha * self.strength)
        cut[:, 0] = 0.0
        return theta - cut

    def least_slope(self, theta, gradient):
        pull = self.strength * np.sign(theta)
        pull[:, 0] = 0.0
        return np.where(theta == 0, self.shrink(gradient, 1.0), gradient + pull)


@dataclass(frozen=True)
class WithL1(Settings):
    l1: float = 0.0


@pytest.fixture(autouse=True)
def added(monkeypatch):
    traits = {"step_limit": 5000, "uses_alpha": True, "monotone": False}
    for name, optimiser in {
        "momentum": Optimiser(
            "Momentum", step=momentum, memory=lambda seed: 0.0, stable_alpha=3.8, **traits
        ),
        "sgd": Optimiser("SGD", step=sgd, memory=lambda seed: (seed, 0), stochastic=True, **traits),
    }.items():
        monkeypatch.setitem(OPTIMISERS, name, optimiser)
    monkeypatch.setitem(PENALTIES, "l1", L1)


def trained(dataset=None, **settings):
    return Run(Document(dataset or clouds(), WithL1(**settings)).problem()).train()


def codes(run):
    return [diagnosis.code for diagnosis in diagnose(run)]


def test_momentum_reaches_the_optimum_and_its_swings_are_no_fault():
    run, best = trained(optimizer="momentum"), trained(optimizer="newton")
    assert (run.outcome, codes(run)) == ("converged", [])
    assert run.rises > 0
    assert run.at(run.steps)[0] == pytest.approx(best.at(best.steps)[0], abs=1e-6)


def test_momentum_with_a_huge_alpha_is_told_so():
    assert codes(trained(optimizer="momentum", alpha=1000.0)) == ["alpha_too_large"]


@pytest.mark.parametrize("name", ["momentum", "sgd"])
def test_a_step_with_a_memory_comes_back_from_a_thinned_history(name):
    run = trained(optimizer=name, alpha=1e-4, steps=2051, seed=3)
    objective, optimiser = run.problem.objective, OPTIMISERS[name]
    here = objective.at(run.start, optimiser.memory(3))
    rows = history_csv(clouds(), run).decode().splitlines()[1:]
    assert len(run.history.steps) < 1100
    for step in range(1, 2052):
        here = optimiser.step(objective, here, 1e-4)
        if step in (5, 1099, 2047, 2051):
            theta, cost = run.at(step)
            assert (theta == here.theta).all()
            assert cost == objective(theta)[0] == float(rows[step].split(",")[1])


def test_sgd_passes_over_all_the_points_only_at_the_steps_that_are_kept():
    run, best = trained(optimizer="sgd", alpha=0.05, steps=20_000), trained(optimizer="newton")
    assert run.evaluations == len(run.history.steps) < 2000
    assert run.at(run.steps)[1] == pytest.approx(best.at(best.steps)[1], abs=0.005)
    assert codes(run) == []


@pytest.mark.parametrize("l2", [0.0, 2.0])
@pytest.mark.parametrize(("mode", "classes"), [("binary", 2), ("softmax", 3)])
def test_the_lasso_and_the_elastic_net_agree_with_scikit_learn(mode, classes, l2):
    run = trained(clouds(classes), mode=mode, degree=2, l1=4.0, l2=l2)
    model = LogisticRegression(
        C=1 / (4 + l2), l1_ratio=4 / (4 + l2), solver="saga", tol=1e-12, max_iter=10**5
    ).fit(run.problem.objective.features[1:].T, run.problem.truth)
    theta = run.at(run.steps)[0]
    assert (run.outcome, codes(run)) == ("converged", [])
    assert theta == pytest.approx(np.c_[model.intercept_, model.coef_], abs=1e-5)
    assert (theta == 0).any()
    assert ((theta[:, 1:] == 0) == (model.coef_ == 0)).all()


def test_an_optimiser_with_no_proximal_step_refuses_the_lasso_by_name():
    with pytest.raises(Refusal, match="BFGS"):
        trained(optimizer="bfgs", l1=1.0)


@pytest.mark.parametrize(
    "settings", [{"optimizer": "momentum"}, {"optimizer": "sgd"}, {"l1": 4.0, "l2": 1.0}]
)
def test_the_exported_script_repeats_what_was_added(settings):
    check(clouds(), trained(degree=2, alpha=0.1, steps=30, **settings))


def test_a_race_of_eight_optimisers_reopens():
    code = """
from explorer.model.optimisers import OPTIMISERS
OPTIMISERS.update(dict.fromkeys(["sixth", "seventh", "eighth"], OPTIMISERS["gd"]))

from explorer.document.document import Document, Project
from explorer.document.edits import race_optimisers
from explorer.files.project import decode_project, encode_project

raced = race_optimisers(Document.blank())
assert len(raced.rivals) == 7
assert decode_project(encode_project(Project(raced))).document.rivals == raced.rivals
"""
    subprocess.run([sys.executable, "-c", code], check=True)
