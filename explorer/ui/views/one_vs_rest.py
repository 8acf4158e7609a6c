"""Each class's own "this class or not" model, what they claim, and where softmax differs."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.geometry.boundaries import boundary_lines, contours, lattice, regions_above
from explorer.geometry.slice import SlicedModel
from explorer.model.analysis.metrics import claims
from explorer.model.analysis.reference import best_fit
from explorer.model.arrays import Integers
from explorer.model.hypothesis import Hypothesis
from explorer.model.losses import sigmoid
from explorer.model.modes import ONE_VS_REST
from explorer.model.numerals import short
from explorer.training.frame import Frame
from explorer.training.glide import Glide
from explorer.ui.plots.layer import Layer
from explorer.ui.plots.legend import Entry
from explorer.ui.plots.markers import SQUARE, Marker
from explorer.ui.plots.shading import output_colours
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.pointer import Subject
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.style.theme import faded, mixed
from explorer.ui.views.page import Block, Grid, Page, Words
from explorer.ui.views.view import DetailView, Obstacle, is_small
from explorer.ui.widgets.fields import Choice, Segments

ALONE, REGIONS = "one_vs_rest.class", "one_vs_rest.regions"
TOGETHER = -1


@dataclass(frozen=True, eq=False)
class Softmax:
    hypothesis: Hypothesis
    predicted: Integers


def draw_claims(glide: Glide, model: SlicedModel, alone: int, layer: Layer) -> None:
    look, colours = layer.theme, output_colours(glide.hypothesis, glide.frame.dataset)
    x1, x2 = lattice(layer.view, glide.moving)
    scores = model.grid_scores(x1, x2)

    def regions(own: Layer) -> None:
        if alone != TOGETHER:
            own.fill(regions_above(x1, x2, scores[alone], 0.0), colours[alone], hatched=True)
            return
        second, best = np.sort(scores, axis=0)[-2:]
        own.fill(regions_above(x1, x2, -best, 0.0), faded(look.muted, 0.45))
        own.fill(regions_above(x1, x2, second, 0.0), faded(look.ink, 0.45), hatched=True)

    def boundary(k: int, own: Layer) -> None:
        own.lines(contours(x1, x2, scores[k], 0.0), colours[k], 2, dashed=True)

    layer.part("claimed", (glide, model, alone), regions)
    for k in range(len(scores)) if alone == TOGETHER else [alone]:
        layer.part(("claim", k), (glide, model), partial(boundary, k), may_lag=glide.moving)


def draw_disagreement(model: SlicedModel, softmax: SlicedModel, rough: bool, layer: Layer) -> None:
    x1, x2 = lattice(layer.view, rough)
    # How far each class trails the winner, in both models together, is 0 for some class exactly
    # where the models agree. Unlike the winners themselves, that can be contoured smoothly.
    scores = (each.grid_scores(x1, x2) for each in (model, softmax))
    ours, theirs = (each.max(axis=0) - each for each in scores)
    differing = regions_above(x1, x2, (ours + theirs).min(axis=0), 1e-9)
    layer.fill(differing, faded(layer.theme.alert, 0.4))
    layer.part(
        "softmax",
        softmax,
        lambda own: own.lines(boundary_lines(softmax, own.view), own.theme.alert, 1.6, dashed=True),
    )


def count_blocks(frame: Frame, softmax: Softmax | None) -> list[Block]:
    sample, claimed = frame.problem.sample, np.minimum(claims(frame.scores), 2)
    counts = [sample.count(claimed == k) for k in range(3)]
    rows = [
        [f"claimed by {who}", f"{n:,}"]
        for who, n in zip(("none", "one", "several"), counts, strict=True)
    ]
    if softmax and len(softmax.predicted) == len(frame.predicted):
        rows.append(
            ["softmax disagrees", f"{sample.count(softmax.predicted != frame.predicted):,}"]
        )
    return [Grid([["Points", "count"], *rows])]


def subject_blocks(frame: Frame, subject: Subject, softmax: Softmax | None) -> list[Block]:
    hypothesis = frame.hypothesis
    with np.errstate(all="ignore"):
        scores = hypothesis.scores(subject.place[None])
        columns = [sigmoid(scores), hypothesis.probabilities(scores)]
        if softmax:
            columns.append(
                softmax.hypothesis.probabilities(softmax.hypothesis.scores(subject.place[None]))
            )
    rows = [
        [short(frame.dataset.classes[label].name), *(f"{column[k, 0]:.4f}" for column in columns)]
        for k, label in enumerate(hypothesis.outputs)
    ]
    where = "The probe" if subject.row is None else frame.dataset.point_name(subject.row)
    head = [where, "h", "h / Σh", "softmax p"][: len(columns) + 1]
    return [Grid([head, *rows], output_colours(hypothesis, frame.dataset))]


class OneVsRestView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.regions = Segments(
            {
                "claims": (
                    "Who claims what",
                    "Each binary boundary, and the regions that none or several claim",
                ),
                "softmax": (
                    "Against softmax",
                    "Where softmax, trained on the same points, decides otherwise",
                ),
            },
            partial(state.set_option, REGIONS),
        )
        self.alone = Choice(
            "Boundaries", "Show every class's boundary, or one", partial(state.set_option, ALONE)
        )
        self.page = Page("One-vs-rest")
        self._softmax: Deferred[Softmax] = Deferred(self, state, self.refresh_with_overlay)
        self._counts: Deferred[list[Block]] = Deferred(self, state, self.refresh)
        self.lay_out(self.control(self.regions), self.control(self.alone), self.page)

    def obstacle(self, frame: Frame) -> Obstacle | None:
        if frame.hypothesis.mode is ONE_VS_REST:
            return None
        reason = "One-vs-rest trains a binary model for each class. This run is in another mode."
        return Obstacle(reason, "Switch to one-vs-rest", {"mode": "ovr"})

    def show_frame(self, frame: Frame) -> None:
        names = [frame.dataset.classes[k].name for k in frame.hypothesis.outputs]
        choices = {
            TOGETHER: "Every class's boundary",
            **{k: f"{name} or not" for k, name in enumerate(names)},
        }
        self.alone.show_choices(choices, self._alone(frame))
        self.alone.setEnabled(not self._comparing())
        self.regions.show_value("softmax" if self._comparing() else "claims")
        softmax, subject = self._softmax_for(frame), self.state.pointer.subject(frame.dataset)
        counts = self._counts.get(
            (frame, softmax), lambda: [count_blocks(frame, softmax)], is_small(frame)
        )
        note = (
            "A model claims a place where its h is at least 0.5. Whoever claims it, the largest h "
            "wins. The softmax model has the same terms and λ, and is trained to its end."
        )
        blocks = [*(counts or []), Words(note)]
        self.page.show_blocks(
            blocks + subject_blocks(frame, subject or Subject.first(frame.dataset), softmax)
        )

    def canvas_legend(self, frame: Frame) -> list[Entry]:
        look = theme.current()

        def patch(colour: str) -> Marker:
            return Marker(SQUARE, 10, mixed(look.paper, colour, 0.4), look.paper)

        if self.obstacle(frame):
            return []
        if self._comparing():
            return [Entry("softmax", look.alert, True), Entry("they disagree", patch(look.alert))]
        if self._alone(frame) != TOGETHER:
            return [Entry("hatched: claimed")]
        return [Entry("claimed by none", patch(look.muted)), Entry("hatched: by several")]

    def draw_under_points(self, layer: Layer, glide: Glide) -> None:
        frame, model = glide.frame, SlicedModel(glide.hypothesis, self.state.slice)
        if self.obstacle(frame) or model.slice.overlaid or not glide.hypothesis.theta.any():
            return
        if not self._comparing():
            draw_claims(glide, model, self._alone(frame), layer)
        elif softmax := self._softmax_for(frame):
            compared = model, SlicedModel(softmax.hypothesis, model.slice), glide.moving
            layer.part("regions", compared, partial(draw_disagreement, *compared))

    def _comparing(self) -> bool:
        return bool(self.state.option(REGIONS, "") == "softmax")

    def _alone(self, frame: Frame) -> int:
        alone = int(self.state.option(ALONE, TOGETHER))
        return alone if 0 <= alone < len(frame.hypothesis.outputs) else TOGETHER

    def _softmax_for(self, frame: Frame) -> Softmax | None:
        problem, pause = frame.problem, self._softmax.pause

        def job() -> list[Softmax]:
            best = best_fit(problem, pause, mode="softmax")
            return [Softmax(best, best.decide(problem.scores(best.theta)))]

        return self._softmax.get(problem, job, family=(problem.outputs, frame.dataset.predictors))
