"""The arithmetic of one prediction and of one step, with the live numbers."""

from functools import partial

import numpy as np

from explorer.model.analysis.arithmetic import PointWorking, StepWorking, work_point, work_step
from explorer.model.batches import DECAY_STEPS
from explorer.model.losses import sigmoid
from explorer.model.notation import output_names
from explorer.model.numerals import number, short
from explorer.model.recording import Recording
from explorer.model.terms import axis_symbol, term_symbol
from explorer.training.frame import Frame
from explorer.ui.panels.training import is_textbook, textbook_button
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.pointer import Subject
from explorer.ui.state.state import State
from explorer.ui.views.page import Block, Maths, Page, Words, figures, grid_of
from explorer.ui.views.typeset import Down, Over, Piece, Up
from explorer.ui.views.view import ClassChoice, DetailView, class_in_focus, is_small, row_in_focus
from explorer.ui.widgets.fields import Segments
from explorer.ui.widgets.layout import column, row

PART = "arithmetic.part"
_PARTS = {
    "point": ("One point", "From x to its cost, for the hovered, selected or probed point"),
    "step": ("One step", "From this θ to the next"),
}
# Results have a few digits fewer than what goes into them, so that a calculator agrees.
_DIGITS, _WEIGHT_DIGITS, _RESULT_DIGITS = 8, 6, 5
_LISTED = 16


def _operand(value: float) -> str:
    return number(value, _DIGITS)


def _result(value: float) -> str:
    return number(value, _RESULT_DIGITS)


def _chance(value: float) -> str:
    """Near 1, a probability needs more digits for its logarithm to have any."""
    return number(value, 6 + min(int(-np.log10(max(1 - value, 1e-9))) + 1, 9))


def _score(value: float, decimals: int = 5) -> str:
    return f"{value + 0.0:.{decimals}f}".replace("-", "−") if abs(value) < 1e6 else _operand(value)


def point_blocks(frame: Frame, subject: Subject, focus: int) -> list[Block]:
    hypothesis, data = frame.hypothesis, frame.dataset
    work = work_point(hypothesis, frame.problem.loss, subject.place)
    place = ", ".join(number(x, 9) for x in subject.place)
    title = f"The probe: ({place})"
    if subject.row is not None:
        title = f"{data.point_name(subject.row)}: ({place})"
    blocks: list[Block] = [Words(title, heading=True)]
    if not np.isfinite(work.scores).all():
        return [*blocks, Words("It is so far out that its score is not a number.")]
    if work.scaled:
        blocks.append(Words("In the data's units these would cancel to noise, so they are scaled."))
    columns = {
        "term": [term_symbol(term) for term in hypothesis.features.terms],
        "value": figures(work.terms, work.digits),
        "θ": figures(work.weights[focus], work.digits),
        "θ × value": figures(work.terms * work.weights[focus], work.digits - 1),
    }
    blocks.append(grid_of(columns))
    names = [short(name) for name in output_names(hypothesis.outputs, data.class_names)]
    truth = None if subject.row is None else int(frame.problem.truth[subject.row])
    if hypothesis.mode.two_sided:
        return blocks + _binary(work, names, truth, frame.problem.settings.squared_error)
    blocks.append(Maths(["z", Down(names[focus]), f" = their sum = {_score(work.scores[focus])}"]))
    finish = _softmax if hypothesis.mode.competing else _one_vs_rest
    return blocks + finish(work, names, truth, focus)


def _sigmoid_line(z: float) -> Maths:
    h = float(sigmoid(np.array([z]))[0])
    general, ours = Over(["1"], ["1 + e", Up("−z")]), Over(["1"], ["1 + e", Up(_score(-z, 8))])
    return Maths(["h = ", general, " = ", ours, f" = {_result(h)}"])


def _binary(work: PointWorking, names: list[str], truth: int | None, squared: bool) -> list[Block]:
    z, (rest, h) = work.scores[0], work.probabilities
    blocks: list[Block] = [Maths([f"z = their sum = {_score(z)}"]), _sigmoid_line(z)]
    for y in (1, 0) if truth is None else (truth,):
        verb = "If its class were" if truth is None else "Its class is"
        blocks.append(Words(f"{verb} “{names[y]}”, so y = {y}:"))
        formula = f"½ (h − {y})²" if squared else "−ln h" if y else "−ln(1 − h)"
        numbers = (
            f"½ × {_chance(rest if y else h)}²" if squared else f"−ln {_chance(h if y else rest)}"
        )
        blocks.append(Maths([f"cost = {formula} = {numbers} = {_result(work.costs[y])}"]))
    if truth is not None and not squared:
        blocks += [
            Words("Cross-entropy, with p = (1 − h, h), is the same number:"),
            Maths(
                [
                    f"−{1 - truth} ln {_chance(rest)} − {truth} ln {_chance(h)}"
                    f" = {_result(work.costs[truth])}"
                ]
            ),
        ]
    return blocks


def _softmax(work: PointWorking, names: list[str], truth: int | None, focus: int) -> list[Block]:
    shift = float(work.scores.max()) if abs(work.scores).max() > 300 else 0.0
    with np.errstate(under="ignore"):
        powers = np.exp(work.scores - shift)
    columns = {
        "class": names,
        "z": figures(work.scores, 9),
        "exp(z − max)" if shift else "exp z": figures(powers, 7),
        "p": figures(work.probabilities, _RESULT_DIGITS),
    }
    general = Over(["e", Up("z")], ["Σ e", Up("z")])
    ours = Over([_operand(powers[focus])], [_operand(powers.sum())])
    result = f" = {_result(work.probabilities[focus])}"
    blocks: list[Block] = [
        grid_of(columns),
        Maths(["p", Down(names[focus]), " = ", general, " = ", ours, result]),
    ]
    if truth is not None:
        chance, cost = _chance(work.probabilities[truth]), _result(work.costs[truth])
        blocks.append(Maths(["cost = −ln p", Down(names[truth]), f" = −ln {chance} = {cost}"]))
        if len(names) == 2:
            lead = work.scores[truth] - work.scores[1 - truth]
            blocks += [
                Words(
                    "With two classes, log loss on the difference of the scores is the same number:"
                ),
                Maths([f"−ln g({_score(lead, 7)}) = {_result(float(np.logaddexp(0, -lead)))}"]),
            ]
    return blocks


def _one_vs_rest(
    work: PointWorking, names: list[str], truth: int | None, focus: int
) -> list[Block]:
    columns = {
        "class": names,
        "z": figures(work.scores, 9),
        "h": figures(sigmoid(work.scores), 7),
        "h / Σh": figures(work.probabilities, _RESULT_DIGITS),
    }
    blocks: list[Block] = [_sigmoid_line(work.scores[focus]), grid_of(columns)]
    if truth is not None:
        own, cost = Down(names[truth]), _result(work.costs[truth])
        blocks.append(Maths(["cost = −ln h", own, " − Σ", Down("others"), f" ln(1 − h) = {cost}"]))
    return blocks


def step_blocks(frame: Frame, work: StepWorking, focus: int, name: str) -> list[Block]:
    settings = frame.problem.settings
    several = f", for {short(name)}" * (len(work.now.theta) > 1)
    blocks: list[Block] = [Words(f"From step {work.step:,}{several}", heading=True)]
    blocks += _gradient(frame, work) + _rule(frame.run, work.step)
    terms = {"term": [term_symbol(term) for term in work.now.features.terms]}
    columns = terms | {
        "scaled θ" if settings.scaling else "θ": figures(work.now.theta[focus], _DIGITS),
        "∇J": figures(work.gradient[focus], _DIGITS),
    }
    if work.following:
        columns["next θ"] = figures(work.following.theta[focus], _WEIGHT_DIGITS)
    blocks.append(grid_of(columns))
    if work.memory is not None:
        kept = frame.run.optimiser.remembered(work.memory).items()
        columns = terms | {f"new {key}": figures(values[focus], _DIGITS) for key, values in kept}
        blocks += [grid_of(columns)] if kept else []
    return blocks + _unscaling(work, focus) if settings.scaling else blocks


def _gradient(frame: Frame, work: StepWorking) -> list[Block]:
    settings, m = frame.problem.settings, frame.problem.objective.m
    slope = f"{'w ' * settings.balanced}({settings.classifier.letter} − y)"
    if settings.squared_error:
        slope += " h (1 − h)"
    size = "m" if work.batch is None else "b"
    formula: list[Piece] = ["∇J = ", Over(["1"], [size]), f" Σ {slope} x"]
    if settings.l2:
        formula += [" + ", Over(["λ"], ["m"]), " θ, but for θ₀"]
    words = f"The sum is over the m = {m:,} training points."
    if work.batch is not None:
        numbers = [f"{number:,}" for number in frame.dataset.numbers[work.batch[:_LISTED]]]
        listed = ", ".join(numbers) + ", …" * (len(work.batch) > _LISTED)
        words = f"The sum is over a batch of b = {len(work.batch):,} of the m = {m:,} training "
        words += f"points: {listed}."
    if settings.balanced:
        words += " Each has the weight w = m / (K mₖ), where its class has mₖ of the points."
    words += " Here x stands for a point's scaled terms, given below." * settings.scaling
    return [Maths(formula), Words(words)]


def _rule(run: Recording, step: int) -> list[Block]:
    optimiser, problem = run.optimiser, run.problem
    if not optimiser.uses_alpha:
        lasso = " The direction allows for the lasso, which ∇J leaves out." * bool(
            problem.settings.l1
        )
        words = "has no α. It picks a direction from ∇J and the curvature, and searches along it."
        return [Words(f"{optimiser.title} {words}{lasso}")]
    alpha = _operand(run.alpha_at(step))
    if run.decays:
        alpha = f"{_operand(run.alpha)} / (1 + {step:,}/{DECAY_STEPS}) = {alpha}"
    blocks: list[Block] = [Maths([line]) for line in (*optimiser.rule, f"α = {alpha}")]
    if problem.settings.l1:
        cut = _operand(run.alpha_at(step) * problem.settings.l1 / problem.objective.m)
        blocks += [
            Words("The lasso then moves each weight but θ₀ towards 0, and stops it there, by"),
            Maths([Over(["α λ₁"], ["m"]), f" = {cut}"]),
        ]
    return blocks


def _unscaling(work: StepWorking, focus: int) -> list[Block]:
    features = work.now.features
    blocks: list[Block] = [Words("In the data's units", heading=True)]
    for axis, (centre, spread) in enumerate(zip(features.centre, features.spread, strict=True)):
        top = f"{axis_symbol(axis)} {'+' if centre < 0 else '−'} {number(abs(centre), 10)}"
        blocks.append(Maths([f"{axis_symbol(axis, 'u')} = ", Over([top], [_operand(spread)])]))
    if abs(features.term_mean).max() > 1e-9 or abs(features.term_spread - 1).max() > 1e-9:
        columns = {
            "term": [term_symbol(term, "u") for term in features.terms],
            "mean": figures(features.term_mean.round(12), _DIGITS),
            "spread": figures(features.term_spread, _DIGITS),
        }
        blocks += [Words("Each scaled θ weighs (term − mean) / spread:"), grid_of(columns)]
    columns = {"term": [term_symbol(term) for term in features.terms]}
    columns["θ"] = figures(work.now.weights[focus], _WEIGHT_DIGITS)
    columns["∇J"] = figures(work.gradient_in_data_units[focus], _WEIGHT_DIGITS)
    if work.following:
        columns["next θ"] = figures(work.following.weights[focus], _WEIGHT_DIGITS)
    return [
        *blocks,
        Words("Putting these into the score and multiplying out gives:"),
        grid_of(columns),
        Words("The step is taken on the scaled θ, so here next θ is not θ − α ∇J."),
    ]


class ArithmeticView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.part = Segments(_PARTS, partial(state.set_option, PART))
        self.choice, self.page = ClassChoice(state), Page("The arithmetic")
        self._step: Deferred[list[Block]] = Deferred(self, state, self.refresh)
        self._textbook = textbook_button(state)
        controls = column(row(self.part, self.choice), self._textbook, spacing=0)
        self.lay_out(self.control(controls), self.page)

    def show_frame(self, frame: Frame) -> None:
        part, focus = self.state.option(PART, "point"), row_in_focus(self.state, frame)
        self.part.show_value(part)
        self.choice.show_frame(frame)
        settings = self.state.document.settings
        self._textbook.setVisible(part == "step" and not is_textbook(settings))
        if part == "step":
            name = class_in_focus(self.state, frame)

            def job() -> list[list[Block]]:
                work = work_step(frame.run, frame.step, frame.hypothesis.theta)
                return [step_blocks(frame, work, focus, name)]

            self.page.show_blocks(self._step.get((frame, focus), job, is_small(frame)) or [])
            return
        subject = self.state.pointer.subject(frame.dataset)
        blocks = point_blocks(frame, subject or Subject.first(frame.dataset), focus)
        if subject is None:
            blocks.append(
                Words(self.hint("Hover over another point, select one, or pin a place with Probe."))
            )
        self.page.show_blocks(blocks)
