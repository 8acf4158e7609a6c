"""An optimiser is added by its own code and one line, and everything else follows."""

import subprocess
import sys

import numpy as np
import pytest

from explorer.model.diagnoses import diagnose
from explorer.model.optimisers import OPTIMISERS
from explorer.model.optimisers.optimiser import Optimiser
from tests.files.test_script import check, clouds, trained


def adagrad(objective, here, alpha):
    squares = here.memory + here.gradient**2
    return objective.at(here.theta - alpha * here.gradient / np.sqrt(squares), memory=squares)


@pytest.fixture(autouse=True)
def added(monkeypatch):
    traits = {"uses_alpha": True, "monotone": False, "takes_batches": True}
    optimiser = Optimiser("AdaGrad", step_limit=5000, step=adagrad, memory=0.1, **traits)
    monkeypatch.setitem(OPTIMISERS, "adagrad", optimiser)


def test_a_new_optimiser_reaches_the_optimum_and_is_found_healthy():
    run, best = trained(clouds(), optimizer="adagrad"), trained(clouds(), optimizer="newton")
    assert (run.outcome, diagnose(run)) == ("converged", [])
    assert run.at(run.steps)[0] == pytest.approx(best.at(best.steps)[0], abs=1e-6)


@pytest.mark.parametrize("batch", [None, 5])
def test_the_exported_script_repeats_it(batch):
    check(clouds(), trained(clouds(), optimizer="adagrad", degree=2, batch=batch, steps=30))


def test_a_race_with_more_optimisers_reopens():
    code = """
from explorer.model.optimisers import OPTIMISERS
OPTIMISERS.update(dict.fromkeys(["ninth", "tenth"], OPTIMISERS["gd"]))

from explorer.document.document import Document, Project
from explorer.document.edits import race_optimisers
from explorer.files.project import decode_project, encode_project

raced = race_optimisers(Document.blank())
assert len(raced.rivals) == 9
assert decode_project(encode_project(Project(raced))).document.rivals == raced.rivals
"""
    subprocess.run([sys.executable, "-c", code], check=True)
