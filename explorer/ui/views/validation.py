"""Training and cross-validated cost against the degree or λ, and the weights' path."""

from collections.abc import Iterator
from functools import partial

from explorer.model.analysis.validation import (
    DEGREE,
    FEWEST_POINTS,
    SWEPT,
    Curve,
    model_of,
    validation_curve,
)
from explorer.model.diagnoses.cross_validation import FOLDS
from explorer.model.hypothesis import Hypothesis
from explorer.model.pausing import pausing
from explorer.model.settings import SETTINGS
from explorer.training.frame import Frame
from explorer.ui.plots.layer import Same
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.views.validation_plots import CostsPlot, PathPlot, phrase_of, symbol_of
from explorer.ui.views.view import ClassChoice, DetailView, Obstacle, row_in_focus
from explorer.ui.widgets.controls import button, label
from explorer.ui.widgets.fields import Segments
from explorer.ui.widgets.layout import row

ALONG = "validation.along"


class ValidationView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        choices = {name: (symbol_of(name), SETTINGS[name].label) for name in SWEPT}
        self.along = Segments(choices, partial(state.set_option, ALONG))
        self.choice = ClassChoice(state)
        self.use_best = button("Use the best", "Take the lowest cross-validated cost", self._best)
        self.plot, self.path = (
            CostsPlot(state, "Validation curve"),
            PathPlot(state, "Weights' path"),
        )
        self.note = label(role="note", wrap=True)
        self._curve: Deferred[Curve] = Deferred(self, state, self.refresh)
        self._hovered: float | None = None
        for plot in (self.plot, self.path):
            plot.picked.connect(self._use)
            plot.pointed.connect(self._point_at)
        controls = self.control(row(self.along, self.choice, self.use_best))
        self.lay_out(controls, self.plot, self.path, self.note)

    @property
    def curve(self) -> Curve | None:
        return self._curve.value

    def obstacle(self, frame: Frame) -> Obstacle | None:
        return too_few_points(frame)

    def show_frame(self, frame: Frame) -> None:
        problem, name = frame.problem, self.state.option(ALONG, DEGREE)
        name, settings = name if name in SWEPT else DEGREE, problem.settings

        def job() -> Iterator[Curve]:
            with pausing(self._curve.pause):
                yield from validation_curve(problem, name)

        # A click changes only the setting that the curve runs along, so the curve stays.
        model = model_of(settings, **{name: SETTINGS[name].default})
        key = name, model, training_points(frame)
        curve = self._curve.get(key, job, family=key)
        self.along.show_value(name)
        self.choice.show_frame(frame, name != DEGREE)
        self.use_best.setEnabled(bool(curve and curve.finished and curve.trials))
        self.path.row = row_in_focus(self.state, frame)
        self.plot.show_curve(curve, self._hovered)
        self.path.show_curve(None if name == DEGREE else curve, self._hovered)
        self.path.setVisible(name != DEGREE)
        self.note.setText(self._summary(curve))

    def _summary(self, curve: Curve | None) -> str:
        if not (curve and curve.finished):
            return "Fitting each model, with a fifth of the points left out in turn…"
        if not curve.trials:
            return "These models are too large to cross-validate."
        best = curve.trials[curve.best]
        words = f"Best in {FOLDS}-fold cross-validation: {phrase_of(curve.name, curve.best)}, "
        words += f"at {best.validation:.4f} ± {best.error:.4f}."
        if curve.name == DEGREE and curve.simplest != curve.best:
            words += f" Degree {curve.simplest} is simpler, and within that error."
        if curve.size < curve.m:
            words += f" On a sample of {curve.size:,} of the {curve.m:,} points."
        if curve.refused:
            words += " The models that are missing are too large to try."
        if len(curve.values) == 1:
            words += " A higher degree would add no terms, or too many."
        return words + _zeros(best.hypothesis) + self.hint(" Click to use a model.")

    def _point_at(self, value: float | None) -> None:
        if value != self._hovered:
            self._hovered = value
            self.refresh()

    def _use(self, value: float | None) -> None:
        if self.curve and value is not None:
            self.state.configure(**{self.curve.name: value})

    def _best(self) -> None:
        self._use(self.curve.best if self.curve else None)


def _zeros(model: Hypothesis) -> str:
    """A power of a centred predictor, multiplied out, holds the lower powers too."""
    gone = (model.theta == 0) & ~model.features.constant
    if not (count := int(gone.sum())):
        return ""
    noun, verb = ("weight", "is") if count == 1 else ("weights", "are")
    if not model.weights[gone].any():
        return f" In the best, {count} of the weights {verb} 0."
    return f" In the best, {count} scaled {noun} {verb} 0, though not all in the equation's units."


def too_few_points(frame: Frame) -> Obstacle | None:
    if frame.problem.objective.m < FEWEST_POINTS:
        return Obstacle(f"Cross-validation needs at least {FEWEST_POINTS} training points.")
    return None


def training_points(frame: Frame) -> object:
    """A key that changes when they do."""
    data, settings = frame.dataset, frame.problem.settings
    split = settings.held_out and (settings.held_out, settings.seed)
    return *map(Same, data.arrays.values()), data.predictors, split
