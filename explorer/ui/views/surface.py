"""In 3D: the probability surface, the lift, or the cost bowl."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEasingCurve, QVariantAnimation
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QBoxLayout

from explorer.geometry.slice_options import held_phrases
from explorer.model.numerals import short
from explorer.training.frame import Frame
from explorer.ui.plots.box import Exhibit
from explorer.ui.plots.legend import Entry, run_entries
from explorer.ui.plots.markers import SQUARE, Marker, dot, marker_of, ring
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.contour_plot import NEEDS_TWO_WEIGHTS, comparable, minimum_mark
from explorer.ui.views.exhibits import FEW_POINTS, Bowl, Ground, lift, probability_surface
from explorer.ui.views.landscape import Surveyor
from explorer.ui.views.relief_plot import ReliefPlot
from explorer.ui.views.view import ClassChoice, DetailView, Obstacle, is_small, row_in_focus
from explorer.ui.widgets.controls import label
from explorer.ui.widgets.fields import Choice, Segments, Slider
from explorer.ui.widgets.layout import row

PICTURE, RISE, AGAINST = "surface.picture", "surface.rise", "surface.against"
_PICTURES = {
    "probability": ("Probability", "The probability over the plane, with the points at 0 and 1"),
    "lift": ("Lift", "Raise the points until the curved boundary is a flat plane"),
    "bowl": ("Cost bowl", "J over two weights, with the runs rolling down it"),
}
_ANGLES = {"probability": (-25, 22), "lift": (30, 14), "bowl": (30, 28)}
_RISE_MS = 1600


class SurfaceView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.pictures = Segments(_PICTURES, partial(state.set_option, PICTURE))
        self.choice, self.surveyor = ClassChoice(state), Surveyor(self)
        self.against = Choice("Against", "The other class", partial(state.set_option, AGAINST))
        self.rise = Slider(
            "Rise",
            "Raise the points from the floor",
            lambda share: state.set_option(RISE, round(100 * share)),
            notches=100,
        )
        self.plot, self.note = ReliefPlot(state), label(role="note", wrap=True)
        self._rising = self.control(row(label("Rise"), self.rise))
        self._classes = self.control(row(self.choice, self.against))
        self._ground: Deferred[Ground] = Deferred(self, state, self.refresh)
        self._bowl: Deferred[Bowl] = Deferred(self, state, self.refresh)
        self._motion = QVariantAnimation(self)
        self._motion.setEasingCurve(QEasingCurve.Type.OutSine)
        self._motion.valueChanged.connect(self._show_rise)
        self._aim: tuple[str, float] | None = None
        choices = self.control(self.surveyor.choices)
        self.lay_out(self._classes, choices, self.plot, self._rising, self.note)
        layout = self.layout()  # outside the body, so that an obstacle leaves the other pictures
        assert isinstance(layout, QBoxLayout)
        layout.insertWidget(0, self.control(row(self.pictures, margins=(10, 6, 8, 0))))
        layout.setSpacing(0)
        layout.setStretch(1, 1)

    @property
    def picture(self) -> str:
        chosen: str = self.state.option(PICTURE, "")
        return chosen if chosen in _PICTURES else "probability"

    def refresh(self) -> None:
        self.pictures.show_value(self.picture)
        super().refresh()

    def obstacle(self, frame: Frame) -> Obstacle | None:
        if self.picture == "bowl" and frame.hypothesis.theta.size < 2:
            return NEEDS_TWO_WEIGHTS
        axes = [frame.dataset.predictors[i] for i in self.state.slice.axes]
        if self.picture == "lift" and any(axis.levels for axis in axes):
            return Obstacle("The lift needs numbers on the canvas's axes, and one is a category.")
        if self.picture == "lift" and frame.hypothesis.features.degree < 2:
            return Obstacle(
                "The points rise by their polynomial terms, and this model has none.",
                "Add squared terms",
                {"degree": 2, "terms_off": ()},
            )
        return None

    def show_frame(self, frame: Frame) -> None:
        picture = self.picture
        self.plot.usual_angles, self.plot.runs = _ANGLES[picture], ()
        self.choice.show_frame(frame)
        self._classes.setVisible(picture != "bowl" and len(frame.hypothesis.theta) > 1)
        self.surveyor.choices.setVisible(picture == "bowl")
        self._rising.setVisible(picture == "lift")
        self._rise_to(self.state.option(RISE, 100) / 100 if picture == "lift" else 1.0)
        self.note.setText(self._show_bowl(frame) if picture == "bowl" else self._show_points(frame))
        self.plot.show_frame(frame)

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._aim, self.plot.exhibit = None, lambda _: None

    def _show_points(self, frame: Frame) -> str:
        """Hands the plot the surface or the lift, and returns its note."""
        state, data, lifted = self.state, frame.dataset, self.picture == "lift"
        model, shown, focus = frame.hypothesis, state.slice, row_in_focus(state, frame)
        rival = self._rival(frame, focus) if lifted and model.mode.competing else None
        self.against.setVisible(rival is not None)
        ground = self._ground.get(
            (frame.problem, data, shown, lifted),
            lambda: [Ground.under(frame, shown, 0.21 if lifted else 0.04)],
            is_small(frame),
            (shown.axes, data.predictors, model.outputs, model.mode),
        )

        def exhibit(frame: Frame) -> Exhibit | None:
            if ground is None:
                return None
            hypothesis = self.plot.gliding(frame)
            subject = state.pointer.subject(ground.frame.dataset)
            sized = replace(ground, size=min(max(min(self.plot.view[4:]) // 50, 6), 10))
            moving = (
                self._gliding() or self.plot.grip or (self.picture, self.plot.rise) != self._aim
            )
            if moving and not self._exported:
                sized = replace(sized, slabs=12)
            if lifted:
                return lift(sized, hypothesis, focus, rival, subject)
            return probability_surface(sized, hypothesis, focus, subject)

        self.plot.exhibit, self.plot.entries = exhibit, _key(frame, lifted, focus, rival)
        names = [short(data.classes[k].name) for k in model.row_classes]
        note = f"Points of {names[focus]} are at 1, and the rest at 0. "
        note += (
            "The largest p wins." if model.mode.competing else "The plane cuts out the boundary."
        )
        if lifted:
            score = "the score z" if rival is None else f"z({names[focus]}) − z({names[rival]})"
            note = f"Height: the terms of degree 2 and up in {score}"
            if ground and not ground.holds_zero:
                note += ", about the middle of any axis that does not reach 0"
            note += ". Up here, the boundary is a flat plane."
        if shown.held:
            note += " The surface holds the other predictors fixed; each point has its own."
        if shown.held and self._exported:
            note += f" They are {', '.join(held_phrases(shown, data))}."
        if ground and len(ground.rows) < len(ground.frame.dataset):
            note += f" A sample of the {len(data):,} points is drawn."
        return note

    def _show_bowl(self, frame: Frame) -> str:
        surveyor, look, runs = self.surveyor, theme.current(), comparable(frame)
        cut, bowl = surveyor.cut(frame), None
        land = surveyor.landscape(frame, cut, cut.bounds) if cut else None
        if cut and land:
            ahead = 4 << frame.playhead.bit_length()  # the paths need only outrun the playhead
            grown = [(p.run, p.run.outcome, min(p.run.steps, ahead)) for p in frame.positions]
            bowl = self._bowl.get(
                (land, grown), lambda: [Bowl(frame, land, cut.optimum, surveyor.titles)], True
            )

        def exhibit(frame: Frame) -> Exhibit | None:
            glide = self.state.glide
            return bowl.exhibit(glide) if bowl and glide and glide.frame is frame else None

        self.plot.exhibit = exhibit
        self.plot.entries = [
            Entry("start", ring(8, look.series_colour(0))),
            Entry("now", dot(look.series_colour(0))),
            *[Entry("minimum", minimum_mark())] * bool(cut and cut.optimum is not None),
            Entry("contours of J", look.muted),
        ]
        self.plot.runs = [entry for k, entry in enumerate(run_entries(frame)) if k in runs]
        return surveyor.note(frame, cut, land)

    def _gliding(self) -> bool:
        return self.state.glide is not None and self.state.glide.moving

    def _rival(self, frame: Frame, focus: int) -> int:
        names = [frame.dataset.classes[k].name for k in frame.hypothesis.row_classes]
        others = {k: f"against {name}" for k, name in enumerate(names) if k != focus}
        self.against.show_choices(others, self.state.option(AGAINST, 0))
        return int(self.against.value())

    def _rise_to(self, share: float) -> None:
        """The lift comes up from the floor when it is chosen. An export does not wait for that."""
        share = min(max(share, 0.0), 1.0)
        before, self._aim = self._aim, (self.picture, share)
        if self._aim != before:
            self.rise.show_share(share)
            self._motion.stop()
            start = self.plot.rise if before and before[0] == "lift" else 0.0
            if self._exported or self.picture != "lift":
                start = share
            self._motion.setStartValue(start)
            self._motion.setEndValue(share)
            self._motion.setDuration(round(_RISE_MS * abs(share - start)))
            self._motion.start()
            self._show_rise(start)

    def _show_rise(self, share: float) -> None:
        self.plot.rise = share
        if not self._gliding():  # or it would be painted twice for each beat
            self.plot.redraw()


def _key(frame: Frame, lifted: bool, focus: int, rival: int | None) -> list[Entry]:
    data, model, look = frame.dataset, frame.hypothesis, theme.current()
    drawn = data.present if rival is None else [model.row_classes[k] for k in (focus, rival)]
    points = [Entry(data.classes[k].name, marker_of(data.classes[k], 9)) for k in drawn]
    level = f"h = {model.threshold if model.mode.two_sided else 0.5:g}" if rival is None else "tie"
    plane = Marker(SQUARE, 10, theme.mixed(look.paper, look.muted, 0.25), look.muted)
    marks = [Entry(level, plane), Entry("boundary", look.ink)]
    if model.mode.competing and not lifted:
        marks = [
            Entry(f"where {short(data.classes[model.row_classes[focus]].name)} wins", look.muted)
        ]
    if not lifted and len(data) <= FEW_POINTS:
        marks.append(Entry(f"{model.mode.letter} − y", theme.mixed(look.paper, look.ink, 0.3)))
    marks += [Entry("area: count")] * (data.counts is not None)
    marks += [Entry("hollow: held out")] * bool(frame.problem.test)
    return points + marks if len(points) < 7 else marks + points
