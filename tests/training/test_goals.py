"""The figures that a lesson's goal can name."""

import pytest
from sklearn.metrics import log_loss
from sklearn.utils.class_weight import compute_sample_weight

from explorer.document import edits
from explorer.document.examples import Recipe, generate
from explorer.model.run import Run
from explorer.training.frame import make_frame
from explorer.training.goals import MEASURES, is_met
from explorer.training.situation import Situation


def at_the_end(example, **settings):
    document = edits.configure(generate(example, Recipe()), optimizer="newton", **settings)
    run = Run(document.problem()).train()
    return Situation(make_frame(document, [run], run.steps), document.dataset, {})


def test_the_likelihood_weighs_balanced_classes_as_its_view_does():
    situation = at_the_end("rare", balanced=True)
    frame = situation.frame
    y, h = frame.problem.truth, frame.hypothesis.probabilities(frame.scores)[1]
    wanted = -log_loss(y, h, normalize=False, sample_weight=compute_sample_weight("balanced", y))
    assert MEASURES["log_likelihood"].value(situation) == pytest.approx(wanted)


@pytest.mark.parametrize("descent", ["", "0 0 0\n1 1 1"])
def test_a_goal_can_ask_whether_there_is_a_descent_to_check(descent):
    situation = at_the_end("overlapping", descent=descent)
    assert is_met({"descent": bool(descent)}, situation)
    assert not is_met({"descent": not descent}, situation)
