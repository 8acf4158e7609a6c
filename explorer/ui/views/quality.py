"""How good the model is: the threshold, the confusion matrix, its shares, and held-out points."""

from functools import partial

from PySide6.QtGui import QHideEvent, QResizeEvent

from explorer.model.analysis import metrics
from explorer.model.numerals import cost_text, percent, short
from explorer.model.settings import MAX_HELD_OUT, SETTINGS
from explorer.training.frame import Frame
from explorer.ui.panels.setting_controls import control_for
from explorer.ui.state.deferred import Deferred
from explorer.ui.state.state import State
from explorer.ui.style import theme
from explorer.ui.views.page import Block, Grid, Page, Words
from explorer.ui.views.quality_curves import (
    CalibrationPlot,
    CurvePlot,
    PrecisionRecallPlot,
    Quality,
    RocPlot,
    Shown,
    assess,
)
from explorer.ui.views.view import ClassChoice, DetailView, is_small, row_in_focus
from explorer.ui.widgets.controls import label
from explorer.ui.widgets.fields import Choice, Segments, Slider, WholeNumber
from explorer.ui.widgets.layout import keeping_its_room, refill, row

SCORED, CURVE = "quality.points", "quality.curve"
_PLOTS = {"roc": RocPlot, "precision-recall": PrecisionRecallPlot, "calibration": CalibrationPlot}
# A view this wide has room for the three curves side by side.
_WIDE = 580


def quality_blocks(quality: Quality) -> list[Block]:
    confusion, names = quality.confusion, [short(name, 9) for name in quality.names]
    counts = (
        [name, *(f"{n:,}" for n in line)]
        for name, line in zip(names, confusion.tolist(), strict=True)
    )
    accuracy = confusion.trace() / confusion.sum()
    head = [quality.scored, "precision", "recall", "accuracy"]
    figures = [f"class {names[quality.output]}"]
    figures += map(_share_text, (*quality.precision_and_recall, accuracy))
    if quality.held_out_cost is not None:
        head, figures = [*head, "cost"], [*figures, cost_text(quality.held_out_cost)]
    specificity, f1 = (
        _share_text(share(confusion, quality.output)) for share in (metrics.specificity, metrics.f1)
    )
    return [
        Grid([["true ↓  predicted →", *names], *counts], diagonal=True),
        Grid([head, figures]),
        Words(f"specificity {specificity}  ·  F1 {f1}", colour=theme.current().ink),
    ]


def _share_text(share: float | None) -> str:
    return "none" if share is None else percent(share)


class QualityView(DetailView):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.threshold, self.seed = control_for(state, "threshold"), control_for(state, "seed")
        tip, share = SETTINGS["threshold"].help, SETTINGS["held_out"]
        self.slider = Slider("Threshold slider", tip, self._slide, state.release, 100)
        self._threshold_row = row(label("Threshold"), self.threshold, self.slider)
        self.choice = ClassChoice(state)
        self._no_threshold = row(self.choice, label("No threshold: the largest wins.", "note"))
        self.share = WholeNumber(
            share.label,
            share.help,
            (0, round(100 * MAX_HELD_OUT)),
            lambda percentage: state.configure(held_out=percentage / 100),
        )
        self.share.setSuffix("%")
        self.share.setSingleStep(10)
        self.scored = Choice(
            "Points to score", "Which points these figures count", partial(state.set_option, SCORED)
        )
        self.page, self._shown = Page("Confusion matrix, precision and recall"), Shown()
        self.plots: dict[str, CurvePlot] = {}  # each is made when it is first shown
        self.curve = Segments(
            {name: (kind.title, kind.summary) for name, kind in _PLOTS.items()},
            partial(state.set_option, CURVE),
        )
        self._quality: Deferred[Quality] = Deferred(self, state, self.refresh)
        split = row(
            label("Hold out"), self.share, label("seed"), self.seed, keeping_its_room(self.scored)
        )
        controls = (self.control(part) for part in (self._threshold_row, self._no_threshold, split))
        plots = self._plot_row = row(spacing=0)
        self.lay_out(*controls, self.page, self.control(self.curve), plots)
        self.share_height(self.page, 1)
        self.share_height(plots, 1)

    @property
    def plot(self) -> CurvePlot:
        """The one that is chosen."""
        return self._plot_named(self._chosen())

    def show_frame(self, frame: Frame) -> None:
        settings, focus = self.state.document.settings, row_in_focus(self.state, frame)
        binary = frame.hypothesis.mode.two_sided
        self._threshold_row.setVisible(binary)
        self._no_threshold.setVisible(not binary)
        self.choice.show_frame(frame)
        for field in (self.threshold, self.share, self.seed):
            field.setFixedWidth(theme.current().px(58))
        self.slider.show_share(settings.threshold)
        self.share.show_value(round(100 * settings.held_out))
        held_out = frame.problem.test is not None and self.state.option(SCORED, "") != "training"
        self.scored.setVisible(frame.problem.test is not None)
        self.scored.show_choices(
            {"held out": "held-out", "training": "training"}, "held out" if held_out else "training"
        )
        self.page.setMaximumHeight(
            theme.current().px(17) * (len(frame.hypothesis.outputs) + 4) + 16
        )

        quality = self._quality.get(
            (frame, focus, held_out), lambda: [assess(frame, focus, held_out)], is_small(frame)
        )
        self.page.show_blocks(quality_blocks(quality) if quality else [Words("Working it out…")])
        self._shown.show(quality)
        wide = self.width() >= theme.current().px(_WIDE)
        self.curve.setVisible(not wide)
        self.curve.show_value(self._chosen())
        shown = [self._plot_named(name) for name in (_PLOTS if wide else [self._chosen()])]
        for plot in self.plots.values():
            plot.setVisible(plot in shown)
            plot.show_frame(frame)

    def hide_controls(self) -> None:
        """An export prepares the plots that it finds, so they must all be there."""
        super().hide_controls()
        for name in _PLOTS:
            self._plot_named(name)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._shown.show(None)

    def _chosen(self) -> str:
        chosen: str = self.state.option(CURVE, "")
        return chosen if chosen in _PLOTS else "roc"

    def _plot_named(self, name: str) -> CurvePlot:
        if name not in self.plots:
            self.plots[name] = _PLOTS[name](self.state, self._shown)
            refill(self._plot_row, {self.plots[each]: 1 for each in _PLOTS if each in self.plots})
        return self.plots[name]

    def _slide(self, share: float) -> None:
        self.state.configure(drag=self.slider, threshold=min(max(share, 0.01), 0.99))
