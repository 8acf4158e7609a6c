"""The script's `main`, which sets the model's parts to work on this run."""

import textwrap
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from explorer.files.script import parts
from explorer.files.script.values import is_linear, is_transformed, lambda_names
from explorer.model.batches import DECAY_STEPS
from explorer.model.objective import Objective
from explorer.model.optimisers.equations import shortest_solution
from explorer.model.optimisers.newton import careful_step, plain_step
from explorer.model.outcome import Outcome
from explorer.model.problem import Problem, balanced_weights
from explorer.model.run import Run
from explorer.model.settings import PENALTIES
from explorer.model.speed import takes_short_cuts


def names(run: Run) -> dict[str, Any]:
    """What the names in `main` stand for."""
    problem = run.problem
    linear, two_sided = is_linear(problem), problem.settings.classifier.two_sided
    plain = problem.objective.curvature_scales is None and problem.objective.flat_directions is None
    own: list[Any] = [
        Objective,
        type(problem.loss),
        _method(run).func,
        *map(type, problem.objective.penalties),
    ]
    own += [parts.print_weights, parts.print_score, parts.agree, parts.scikit_learn]
    own += [parts.shuffled_batches, balanced_weights]
    return {each.__name__: each for each in own} | {
        "np": np,
        "solve_step": plain_step if plain else careful_step,
        "solve": shortest_solution,
        "terms": parts.linear_terms if linear else parts.polynomial_terms,
        "to_data_units": parts.linear_units if linear else parts.polynomial_units,
        "solver_options": parts.lasso_solver if problem.settings.l1 else parts.smooth_solver,
        "is_right": parts.right_by_threshold if two_sided else parts.right_by_best_score,
    }


def main(run: Run, outcome: Outcome | None, ended: bool) -> str:
    """`outcome` is the whole run's, and `ended` says whether the step on show is its last."""
    paragraphs = [
        _setting_up(run.problem),
        _showing(run.problem),
        _training(run, at_optimum=ended and outcome == "converged"),
        _comparing(run.problem, outcome, ended),
    ]
    body = "\n\n".join("\n".join(lines) for lines in paragraphs)
    return "def main():\n" + textwrap.indent(body, "    ")


def _setting_up(problem: Problem) -> Iterator[str]:
    axes, loss = len(problem.features.centre), type(problem.loss).__name__
    counted = problem.sample.counts is not None
    yield "table = np.loadtxt(DATA.splitlines())"
    yield f"points, labels = table[:, :{axes}], table[:, {axes}]"
    yield (
        "X = terms((points - CENTRE) / SPREAD)" if is_transformed(problem) else "X = terms(points)"
    )
    if is_transformed(problem) and not is_linear(problem):
        yield "X = (X - TERM_MEAN[:, None]) / TERM_SPREAD[:, None]"
    yield "y = np.array([labels == k for k in ROWS])"
    if counted:
        yield f"counts = table[:, {axes + 1}].astype(int)  # a line stands for so many points"
    if problem.test:
        weights = _weights(problem, "y[:, held]", "counts[held]")
        weights = weights and f", weights={weights}"
        yield "held = table[:, -1] == 1"
        yield f"held_out = Objective({loss}(), X[:, held], y[:, held]{weights})"
        yield "X, y = X[:, ~held], y[:, ~held]"
        if counted:
            yield "counts, held_counts = counts[~held], counts[held]"
    if weights := _weights(problem, "y", "counts"):
        yield f"weights = {weights}"
    if problem.features.constant.any():
        yield "X[CONSTANT] = 0  # exactly, so that the points cannot move their weights"
    extras = ""
    if lambdas := lambda_names(problem):
        m = "counts.sum()" if counted else "X.shape[1]"
        each = [f"{PENALTIES[name].__name__}({lambdas[name]} / {m})" for name in lambdas]
        extras += f", [{', '.join(each)}]"
    if weights:
        extras += ", weights=weights"
    if problem.settings.optimiser.second_order and not problem.settings.scaling:
        extras += ", magnitudes=SIZES"
    yield f"objective = Objective({loss}(), X, y{extras})"


def _weights(problem: Problem, y: str, counts: str) -> str:
    """The code for the weights of the points with these targets and counts, if they have any."""
    counted = problem.sample.counts is not None
    if not problem.settings.balanced:
        return counts * counted
    classes = f"{y}[0].astype(int)" if len(problem.targets) == 1 else f"{y}.argmax(axis=0)"
    return f"balanced_weights({classes}, {counts if counted else None})"


def _showing(problem: Problem) -> Iterator[str]:
    weights = "to_data_units(theta)" if is_transformed(problem) else "theta"
    yield "def show(title, theta):"
    yield f"    print_weights(title, {weights})"
    counted = problem.sample.counts is not None
    yield f'    print_score("J", objective, theta{", counts" * counted})'
    if problem.test:
        yield f'    print_score("Held-out cost", held_out, theta{", held_counts" * counted})'


def _method(run: Run) -> partial[Any]:
    """The optimiser's step or loop, with any arguments that it comes with."""
    method = run.optimiser.step_for(run.problem.objective) or run.optimiser.loop
    assert method is not None
    return partial(method)


def _training(run: Run, at_optimum: bool) -> Iterator[str]:
    optimiser, method = run.optimiser, _method(run)
    name = method.func.__name__
    extras = "".join(f", {key}={value!r}" for key, value in method.keywords.items())
    short_cuts = name == "newton" and takes_short_cuts(run.problem.objective)
    start = "START" if run.start.any() else "np.zeros(objective.shape)"
    memory = optimiser.memory
    seen = "next(batches)" if run.batches else "objective"
    if run.batches:
        counts = ", counts" * (run.problem.sample.counts is not None)
        yield f"batches = shuffled_batches(objective{counts})  # each step takes ∇J from the next"
    yield f"here = {seen}.at({start}{'' if memory is None else f', {memory!r}'})"
    if optimiser.loop:
        yield "left = STEPS\n\ndef visit(state):\n    nonlocal here, left"
        yield "    here, left = state, left - 1\n    return left == 0\n"
        yield f"if STEPS:\n    {name}(objective, here, visit{extras})"
    elif short_cuts and at_optimum:
        yield "# Logit Explorer took short cuts to the same optimum."
        yield f"while there := {name}(objective, here):\n    here = there"
    elif optimiser.uses_alpha:
        alpha = f"ALPHA / (1 + step / {DECAY_STEPS})" if run.decays else "ALPHA"
        yield f"for step in range(STEPS):\n    here = {name}({seen}, here, {alpha}{extras})"
    else:
        yield f"for _ in range(STEPS):\n    here = {name}(objective, here{extras}) or here"
    drift = "This run magnifies rounding errors, so the repeat has drifted from it."
    if short_cuts:
        drift = (
            "With this many points or weights Logit Explorer takes short cuts in Newton's "
            "method, so its steps are not the textbook's."
        )
    yield 'show("NumPy", here.theta)'
    yield "if agree(here.theta, SHOWN, X):"
    yield '    print("This is the theta that Logit Explorer showed.")\nelse:'
    yield from _printing(f"{drift} Here is the theta that was shown.", "    ")
    yield '    show("Logit Explorer", SHOWN)'


def _comparing(problem: Problem, outcome: Outcome | None, ended: bool) -> Iterator[str]:
    differs = "scikit-learn cannot give the same theta"
    if inability := _inability(problem):
        yield "print()"
        yield from _printing(f"{differs}: {inability}")
        return
    pair = problem.loss.coupled and len(problem.outputs) == 2
    # Two softmax rows ±θ/2 carry half the L2 penalty of the one binary θ that scikit-learn fits.
    extras = ", weights" * (problem.objective.weights is not None) + "".join(
        f", {key}={name}" + " / 2" * (pair and key == "l2")
        for key, name in lambda_names(problem).items()
    )
    yield "try:"
    if not problem.loss.coupled:
        yield f"    theta = np.vstack([scikit_learn(X, row{extras}) for row in y])"
    elif pair:
        yield "    # It fits two classes as one binary model, whose θ is the difference of ours."
        yield f"    theta = scikit_learn(X, y[1]{extras}) * [[-0.5], [0.5]]"
    else:
        yield f"    theta = scikit_learn(X, y.argmax(axis=0){extras})"
    if problem.loss.coupled:
        free = "[:, 0]" if problem.settings.lambdas else ""
        yield f"    theta{free} += (SHOWN - theta){free}.mean(axis=0)  # only differences matter"
    yield "except ImportError:"
    yield '    print("\\nscikit-learn is not installed, so its fit is left out.")\n    return'
    yield 'show("scikit-learn", theta)'
    yield "excess = objective.at(theta).cost - objective.at(SHOWN).cost"
    yield 'if agree(theta, SHOWN, X):\n    print("scikit-learn finds the same theta.")'
    if outcome != "separable":
        yield "elif excess > 1e-8:"
        yield from _printing("scikit-learn stopped at a higher J, so its fit is no check.", "    ")
        yield "elif excess > -1e-8:"
        same = "scikit-learn finds the same J at other weights: the points do not fix them closely."
        yield from _printing(same, "    ")
    yield "else:"
    yield from _printing(f"{differs}: {_difference(problem, outcome, ended)}", "    ")


def _inability(problem: Problem) -> str | None:
    if problem.settings.squared_error:
        return "its logistic regression has no squared error."
    if problem.features.constant[1:].all():
        return "it needs a term that varies, and this model has none."
    return None


def _difference(problem: Problem, outcome: Outcome | None, ended: bool) -> str:
    if outcome == "separable":
        return (
            "the classes are separable, so no finite optimum exists, and each optimiser stops "
            "somewhere else."
        )
    if outcome == "converged" and ended:
        return "it finds a lower J, so the theta that was shown is not the optimum."
    doubt = "" if outcome == "converged" or problem.settings.lambdas else ", if there is one"
    return f"this step is short of the optimum, and scikit-learn goes on to the optimum{doubt}."


def _printing(sentences: str, indent: str = "") -> list[str]:
    """The statements that print the program's own ASCII sentences."""
    return [f'{indent}print("{line}")' for line in textwrap.wrap(sentences, 78)]
