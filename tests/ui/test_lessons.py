"""Each lesson, played as its text instructs, with what it claims checked on the way."""

import math

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from explorer import fit
from explorer.model.analysis.least_squares import least_squares
from explorer.model.losses import sigmoid
from explorer.model.run import Run
from explorer.ui.plots.cost_curve import CostCurve
from explorer.ui.plots.switches import RINGS
from tests.ui.learner import Learner


@pytest.fixture
def me(user):
    learner = Learner(user)
    yield learner
    guide = learner.stepper
    assert (guide.index + 1, guide.done) == (len(guide.lesson.steps), True)
    assert guide.record.finished


def crossing(weights):
    """Where the score of a model with one feature is 0."""
    return -weights[0] / weights[1]


def rerun(user, **changes):
    return Run(user.frame.problem.with_settings(**changes)).train()


def near(value, about):
    return value == pytest.approx(about, rel=0.25)


def test_why_a_straight_line_fails(me, user):
    me.start("straight-line")
    hours, passed = user.data.points[:, 0], user.data.labels
    line = np.poly1d(np.polyfit(hours, passed, 1))
    assert len(hours) == 16
    with me.question("More than 1"):
        me.says("It gives {}, and for 1 hour it gives {}", line(9), line(1))
    with me.question("Next to nothing"):
        me.says("boundary at {} hours", (line - 0.5).roots[0])
        assert me.h(25) > 0.5
    with me.task():
        user.press("Add far points")
        me.succeeds()
        assert (len(user.data), round(user.data.points[16:].mean())) == (21, 25)
        dragged = crossing(least_squares(user.frame.problem).hypothesis.weights[0])
        assert np.count_nonzero(passed[(hours > 5) & (hours < dragged)]) == 2
        me.says("still at {} hours", crossing(me.weights))
        assert crossing(me.weights) == pytest.approx(5)
    with me.task():
        user.click((15, 0.5))
        me.fails()
        user.click((21, 0.5))
        me.succeeds()
        assert 0.999 < me.h(20) <= 1
        assert line(20) > 1


def test_the_sigmoid_as_a_probability(me, user):
    me.start("sigmoid")
    assert me.weights == pytest.approx([-5, 1])
    with me.number(0.8 / 0.2):
        pass
    with me.question("0.5"):
        assert me.h(*user.state.pointer.probe) == pytest.approx(0.5)
    with me.task():
        user.click((6, 0.5))
        me.fails()
        user.click((7.2, 0.5))
        me.succeeds()
        me.says("about {} hours, a score of {}", 5 + math.log(9), math.log(9))
    with me.question("0.12"):
        me.says("g(2) = {}", me.h(7))
        me.says("0 {}", me.h(3))
    with me.task():
        me.type_weight(0, "-15")
        me.fails()
        me.type_weight(1, "3")
        me.succeeds()
        me.says("crosses {} at 5 hours", me.h(5))
        me.says("7 hours now gives {}", me.h(7))


def test_the_linear_boundary(me, user):
    me.start("linear-boundary")
    assert not me.weights.any()
    with me.question("= 3"):
        for line in user.canvas.shading.boundary:
            assert line.sum(axis=1) == pytest.approx(3, abs=0.01)
    with me.task():
        me.says("the {} marked points", user.frame.wrong.sum())
        assert user.data.labels[user.frame.wrong].all()
        me.type_weight(0, "-2")
        me.fails()
        me.type_weight(0, "0")
        me.succeeds()
    with me.task():
        user.drag((-4.6, 0), (-4, 2), (-2.5, 3.5), (-1.5, 3.5))
        me.succeeds()
        assert me.weights[1] > 0
        assert not user.frame.wrong.any()
    assert not user.frame.wrong.any()
    softer = me.h(0.2, 0.2)
    with me.question("stays"):
        assert me.h(2, -2) == pytest.approx(0.5)
        assert me.h(0.2, 0.2) > softer
    with me.task():
        assert user.frame.wrong.mean() > 0.5
        user.keys("Space")
        me.succeeds()


def test_a_circle_from_squared_terms(me, user):
    me.start("circle")
    with me.question("half"):
        me.says("of the {} points", len(user.data))
        me.says("It gets {},", user.frame.right)
        assert user.frame.outcome == "converged"
    with me.task():
        user.press("Polynomial")
        me.succeeds()
        me.says("All {} are right", user.frame.right)
    with me.question("Outside"):
        (circle,) = user.canvas.shading.boundary
        assert np.hypot(*circle.T) == pytest.approx(1, abs=0.01)
        assert me.h(0, 0) < 0.5 < me.h(2, 0)
    with me.task():
        me.type_weight(0, "-4")
        me.succeeds()
        me.says("a radius of {}", np.hypot(*user.canvas.shading.boundary[0].T).mean())
    with me.question("narrow"):
        reach = abs(user.canvas.shading.boundary[0]).max(axis=0)
        me.says("at ±{}, and the x₂ axis still at ±{}", *reach)


def test_the_cost_of_one_point(me, user):
    me.start("cost-of-a-point")
    with me.question("A fail"):
        me.says("−log 0.1 = {}", -math.log(0.1))
        for index, chance in enumerate((0.9, 0.5)):
            me.answer(index)
            me.says(f"−log {chance} = {{}}", -math.log(chance))
    with me.task():
        me.says("Pass from {} hours", crossing(me.weights))
        user.click((4.6, 0))
        me.fails()
        user.click((5.3, 0))
        me.succeeds()
        worst = user.data.points[me.costs.argmax(), 0]
        me.says("for {} hours and failed, where h was {}", worst, me.h(worst))
        me.says("That costs {}", me.costs.max())
        assert me.costs.max() > me.costs[user.data.labels == 1].sum()
    with me.task():
        user.drag((5.3, 0), (6, 0), (7.5, 0))
        me.fails()
        before = me.costs.max()
        user.drag((7.5, 0), (8, 0), (9.5, 0))
        me.succeeds()
        me.says("adds about {} to", (me.costs.max() - before) / 2)
        assert me.weights == pytest.approx([-5, 1])
    with me.question("0.693"):
        me.says("J above {}", user.frame.cost)
    with me.task():
        me.says("with J = {}", user.frame.cost)
        before, hours = me.costs, user.data.points[:, 0]
        user.keys("Space")
        me.succeeds()
        assert (me.costs < before)[user.data.labels == 0].all()
        assert (me.costs > before)[(user.data.labels == 1) & (hours < 6)].all()


def test_why_not_squared_error(me, user):
    me.start("squared-error")
    with me.question("0.5"):
        me.says("log loss is {}", -math.log(0.001))
        me.says("still about {}", (1e-6 - 1) ** 2 / 2)
        assert user.settings.squared_error
    with me.task():
        me.says("gets {} of these {}", user.frame.right, len(user.data))
        with_log_loss = user.frame.predicted
        user.press("Squared error")
        me.succeeds()
        me.says("it gets {} right", user.frame.right)
        assert (user.frame.predicted == with_log_loss).mean() > 0.9
    with me.question("Only log loss"):
        pair = me.window.parts.details.view.cut.pair
        log, squared = (land.costs[pair.row] for land in pair.landscapes)
        assert log[0] - log[1] > 100 * abs(squared[0] - squared[1])
    with me.task():
        user.press("Bad start")
        me.succeeds()
        (squared,) = user.frame.rivals
        assert user.frame.outcome == "converged"
        assert near(user.frame.step, 100)
        assert squared.run.alpha == user.frame.run.alpha
        me.says("After {},", squared.step)
        assert (squared.hypothesis.scores(user.data.points) < 0).all()


def test_gradient_descent_and_alpha(me, user):
    me.start("gradient-descent")
    assert not user.settings.scaling  # which the next lesson teaches
    with me.task():
        for _ in range(3):
            assert not me.stepper.done
            user.keys("Right")
            user.rest()
        me.succeeds()
        run = user.frame.run
        me.says("from {} to {}", run.at(0)[1], run.at(3)[1])
        lengths = np.linalg.norm(np.diff([run.at(k)[0][0] for k in range(4)], axis=0), axis=1)
        assert (np.diff(lengths) < 0).all()
    me.says("lowest cost, {}", user.frame.cost)
    assert near(user.frame.step, 150)
    with me.question("Still"):
        me.says("After {} steps J is {}", user.frame.step, user.frame.cost)
        assert user.frame.cost == pytest.approx(run.at(3)[1], abs=0.02)
    with me.task():
        me.type(me.window.parts.settings.training.alpha, "50")
        me.succeeds()
        assert user.frame.run.rises > 50
    with me.task():
        for alpha in ("2", "20"):
            me.type(me.window.parts.settings.training.alpha, alpha)
            me.fails()
        me.type(me.window.parts.settings.training.alpha, "8")
        me.succeeds()
        assert not user.frame.run.start.any()
        quick = [alpha for alpha in range(1, 20) if rerun(user, alpha=alpha).steps <= 40]
        assert quick == list(range(quick[0], quick[-1] + 1))
        me.says("about {} to {}", quick[0], quick[-1])
        assert rerun(user, alpha=None).rises == 0


def test_scaling(me, user):
    me.start("scaling")
    me.says("Here are {} made-up", len(user.data))
    me.says("run to {} and years only to {}", *user.data.points.max(axis=0))
    with me.question("hardly"):
        me.says("after {} steps", user.frame.step)
        me.says("from {} to {}", user.frame.run.at(0)[1], user.frame.cost)
        assert user.frame.predicted.all()
        assert near(user.frame.run.alpha, 1e-9)
    with me.task():
        me.type(me.window.parts.settings.training.alpha, "0.001")
        me.succeeds()
    with me.task():
        user.press("Scale the features")
        me.succeeds()
        me.says("J = {}, with {} of 40", user.frame.cost, user.frame.right)
        me.says("α is now {}", user.frame.run.alpha)
        assert user.frame.step < 700
    with me.question("No"):
        me.says("weight is {}, and the weight of years is {}", *me.weights[1:])
        me.says("adds {} to", 10_000 * me.weights[1])
        assert 10_000 * me.weights[1] > me.weights[2]
        me.says("compared: {} and {}", *user.frame.hypothesis.theta[0, 1:])


def test_optimisers_that_need_no_alpha(me, user):
    me.start("optimisers")
    assert len(me.weights) == 10
    with me.question("10,000"):
        assert user.frame.outcome == "converged"
        assert near(user.frame.step, 10_000)
    with me.task():
        me.choose(me.window.parts.settings.training.controls["optimizer"], "L-BFGS")
        me.succeeds()
        assert near(user.frame.step, 40)
        assert not me.window.parts.settings.training.alpha.isVisible()
    with me.task():
        user.press("Race")
        me.succeeds()
        first = min(user.frame.rivals, key=lambda rival: rival.step)
        assert first.problem.settings.optimizer == "newton"
        assert near(first.step, 10)
    with me.question("all found"):
        assert len(user.frame.rivals) == 4
        for rival in user.frame.rivals:
            me.says("end at J = {}", rival.cost)
            assert rival.step < user.frame.step
            assert rival.hypothesis.theta == pytest.approx(user.frame.hypothesis.theta, abs=1e-2)


def test_overfitting_and_lambda(me, user):
    me.start("overfitting")
    line = user.frame
    with me.task():
        me.says("the {} solid points. The {} hollow", line.problem.objective.m, line.problem.test.m)
        me.says("gets {} of the solid points right, and {} of", line.right, line.right_held_out)
        me.window.parts.settings.model.degree.setFocus()
        for _ in range(5):
            assert not me.stepper.done
            user.keys("Up")
        user.canvas.setFocus()
        me.succeeds()
        me.says("All {} are right", user.frame.right)
    assert not RINGS.is_on(user.state)
    with me.question("Worse"):
        assert RINGS.is_on(user.state)
        me.says("has {} weights", len(me.weights))
        me.says("line got {} of", line.right_held_out)
        me.says("gets only {}", user.frame.right_held_out)
        assert user.frame.problem.test(user.frame.hypothesis.theta)[0] > math.log(2)
    with me.task():
        me.type(me.window.parts.settings.training.controls["l2"], "0.001")
        me.fails()
        me.type(me.window.parts.settings.training.controls["l2"], "0.1")
        me.succeeds()
        for l2 in ("0.1", "0.3", "1"):
            me.type(me.window.parts.settings.training.controls["l2"], l2)
            me.settle()
            assert user.frame.right < 40
            assert user.frame.right_held_out >= 34
    me.says("gets {} held-out", user.frame.right_held_out)
    with me.question("unsure"):
        me.says("J is {}", user.frame.cost)
        assert abs(sigmoid(user.frame.scores) - 0.5).max() < 0.15


def test_one_vs_rest(me, user):
    me.start("one-vs-rest")
    me.says("These {} made-up", len(user.data))
    assert me.window.parts.settings.model.positive.currentText() == "Work"
    with me.task():
        me.choose(me.window.parts.settings.model.positive, "Family")
        me.succeeds()
        assert me.h(17, 60) < 0.5 < me.h(17, 250)
    family = me.weights
    with me.task():
        user.press("One-vs-rest")
        me.succeeds()
        assert user.frame.hypothesis.weights[2] == pytest.approx(family, rel=1e-4)

    def h_at_the_probe():
        return sigmoid(user.frame.hypothesis.scores(user.state.pointer.probe[None]))[:, 0]

    with me.question("No"):
        work, _, family = h_at_the_probe()
        me.says("Work says {} and Family says {}", work, family)
        assert family > work > 0.5
    with me.task():
        user.click((22, 20))
        me.fails()
        user.click((16.3, 140))
        me.succeeds()
        assert h_at_the_probe().max() < 0.5


def test_softmax_and_cross_entropy(me, user):
    me.start("softmax")
    me.says("Here are {} made-up", len(user.data))
    with me.task():
        user.keys("Space")
        me.succeeds()
        assert user.frame.outcome == "converged"
        assert set(user.frame.predicted) == {0, 1, 2, 3}
    with me.question("0.48"):
        sun, cloud, *_ = me.chances(*user.state.pointer.probe)
        me.says("0.73 {}", sun)
        me.says("= {} / {}.", math.e, math.e + 3)
        me.says("at {} each", cloud)
    with me.task():
        user.click((28, 20))
        me.fails()
        user.click((5, 79))
        me.succeeds()
    with me.task():
        second, worst = np.argsort(me.costs)[-2:]
        user.click(user.data.points[second])
        me.fails()
        user.click(user.data.points[worst])
        me.succeeds()
        day = user.data.points[worst]
        assert user.data.class_names[user.data.labels[worst]] == "Sun"
        me.says("at {}% humidity, and the model gave Sun only {}", day[1], me.chances(*day)[0])
        me.says("That costs {}", me.costs[worst])
        days = user.data.points, np.minimum(user.data.labels, 1)
        assert fit(*days, mode="softmax").cost == pytest.approx(fit(*days).cost)
    with me.question("1.386"):
        me.says("0.693 {}", user.frame.cost)
    assert me.card.onward.text() == "Finish"


def test_the_lift(me, user):
    me.start("lift")
    heights, labels = (user.data.points**2).sum(axis=1), user.data.labels
    with me.question("outer"):
        assert heights[labels == 0].max() < 4 < heights[labels == 1].min()
    with me.number(-me.weights[0]):
        me.says("radius {},", math.sqrt(-me.weights[0] / me.weights[3]))
    with me.task():
        plot = me.window.parts.details.view.plot.viewport()
        user.drag_on(plot, [QPoint(200, y) for y in (40, 60, 200, 340)])
        me.succeeds()
    with me.question("x₁x₂"):
        assert (np.sign(user.data.points.prod(axis=1)) == 1 - 2.0 * user.data.labels).mean() > 0.95
        assert abs(me.weights).argmax() == 4
        assert user.frame.wrong.mean() < 0.05


def test_what_a_weight_means(me, user):
    def odds(hours):
        return me.h(hours) / (1 - me.h(hours))

    me.start("odds")
    with me.number(odds(6)):
        me.says("score is {}, so the odds are {}", math.log(odds(6)), odds(6))
        me.says("probability of {}", me.h(6))
    with me.question("About 4"):
        me.says("About 2.7 About {}", odds(7))
        me.says("odds by {},", odds(7) / odds(6))
    with me.task():
        user.click((8.5, 0.5))
        me.fails()
        user.click((9.2, 0.5))
        me.succeeds()
        me.says("only {}. From 5 to 6 it gained {}", me.h(10) - me.h(9), me.h(6) - me.h(5))
    with me.sentence():
        me.says("chance of {} cannot double: it becomes {}", me.h(6), me.h(7))


def test_likelihood(me, user):
    def chances():
        return np.array([me.chances(x)[y] for x, y in ((2, 0), (5, 0), (4, 1), (7, 1))])

    me.start("likelihood")
    with me.number(chances().prod()):
        me.says("1 in {},", 1 / chances().prod())
    with me.question("collapses"):
        me.says("steeply at {} hours", crossing(me.weights))
        me.says("only {} each, so L is {}", chances().min(), chances().prod())
    with me.task():
        user.keys("Space")
        me.succeeds()
        me.says("peaks at {},", chances().prod())
    me.says("L = {}.", chances().prod())
    with me.number(user.frame.cost):
        assert user.frame.cost == pytest.approx(-np.log(chances().prod()) / 4)


def test_where_the_gradient_comes_from(me, user):
    def slope(cost):
        return (cost(1e-6) - cost(-1e-6)) / 2e-6

    def cost_of(hours, passed):
        return lambda weight: math.log1p(math.exp((1 - 2 * passed) * weight * hours))

    me.start("gradient")
    students = zip(user.data.points[:, 0], user.data.labels.tolist(), strict=True)
    pulls = [slope(cost_of(*student)) for student in students]
    with me.number(slope(cost_of(1, 1))):
        pass
    with me.number(pulls[3]):
        pass
    with me.number(np.mean(pulls)):
        me.says("({} + {} − {} − {}) / 4", *np.abs(pulls))
    with me.task():
        user.keys("End")
        me.succeeds()
        for error in np.sort(abs(sigmoid(user.frame.scores[0]) - user.data.labels))[2:]:
            me.says("as large as {}", error)


def test_stochastic_gradient_descent(me, user):
    def costs():
        run = user.frame.run
        return np.array([run.at(step)[1] for step in range(run.steps - 100, run.steps + 1, 5)])

    me.start("sgd")
    controls = me.window.parts.settings.training.controls
    with me.number(len(user.data) / user.settings.batch):
        lowest = fit(user.data.points, user.data.labels).cost
    with me.question("hovers"):
        me.says("lowest cost, {},", lowest)
        me.says("about {} steps in 10", 10 * user.frame.run.rises / user.frame.step)
        assert lowest < costs().min() < lowest + 0.01
        assert costs().mean() < lowest + 0.03
        curve = me.window.parts.cost.findChild(CostCurve)
        assert np.ptp(curve.view.down(costs())) > 15, "the hovering must be plain to see"
        assert me.window.parts.transport.epoch.text() == "epoch 20"
    with me.task():
        me.type(controls["batch"], "1")
        me.fails()
        noise = costs().std()
        me.type(controls["batch"], "100")
        me.succeeds()
        assert costs().std() < noise / 20
    with me.task():
        noise = costs().std()
        me.type(controls["alpha"], "0.001")
        me.fails()
        me.press("Reset")
        me.type(controls["alpha"], "0.05")
        me.succeeds()
        assert user.frame.cost < lowest + 0.005
        assert costs().std() < noise / 10


def test_lasso_against_ridge(me, user):
    me.start("lasso")
    free = np.linalg.norm(user.frame.hypothesis.theta[0, 1:])
    with me.question("None"):
        assert np.count_nonzero(me.weights[1:]) == 6
        assert np.linalg.norm(user.frame.hypothesis.theta[0, 1:]) < free
    with me.task():
        me.type(me.window.parts.settings.training.controls["l1"], "0.3")
        me.fails()
        me.type(me.window.parts.settings.training.controls["l1"], "3")
        me.succeeds()
        assert np.flatnonzero(me.weights).tolist() == [0, 1, 2]
    assert np.flatnonzero(me.weights).tolist() == [0, 1, 2]
    with me.number(6):
        assert not me.weights[1:].any()
    with me.sentence():
        pass


def test_thresholds_and_rare_classes(me, user):
    def alarms():
        said = user.frame.predicted == 1
        return said[ill].sum(), said[~ill].sum()

    me.start("thresholds")
    ill = user.data.labels == 1
    me.says("these {} made-up patients, {} are", len(ill), ill.sum())
    with me.number(100 * (~ill).mean()):
        me.says("only {}%", user.frame.right)
    found, false = alarms()
    with me.number(found / 8):
        me.says("finds {} of", found)
    with me.task():
        me.type(me.window.parts.details.view.threshold, "0.2")
        me.fails()
        me.type(me.window.parts.details.view.threshold, "0.08")
        me.succeeds()
        me.says("takes {} false", alarms()[1])
        me.says("from {}% to {}%", 100 * found / (found + false), 100 * alarms()[0] / sum(alarms()))
    with me.task():
        user.press("Balance the classes")
        me.succeeds()
        me.says("finds {} of", alarms()[0])
        assert sigmoid(user.frame.scores).mean() > 2 * ill.mean()
    with me.number(1 / (9 + 1)):
        me.says("finds {} of", alarms()[0])


def test_confounding(me, user):
    me.start("confounding")
    me.says("these {} made-up", len(user.data))
    me.says("hour is {}", me.weights[1])
    alone = user.data
    with me.question("cannot tell"):
        hours, hard = user.data.points.T
        assert np.array_equal([hours, user.data.labels], [alone.points[:, 0], alone.labels])
        assert user.data.predictors[1].levels == ("easy", "hard")
        assert hours[hard == 1].min() > hours[hard == 0].max()
        assert alone.labels[hard == 1].mean() < alone.labels[hard == 0].mean()
    with me.number(me.weights[1]):
        me.says("pass by {}", math.exp(me.weights[1]))
    with me.question("stood for"):
        pass
    with me.sentence():
        pass
