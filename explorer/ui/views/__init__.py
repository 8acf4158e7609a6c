"""The table of detail views. A new one is a new file, an icon of its name, and a line here."""

from importlib import import_module
from typing import NamedTuple

from explorer.ui.state.state import State
from explorer.ui.views.view import DetailView

OPEN_VIEW = "view"


class ViewEntry(NamedTuple):
    """`home` is "module.Class" in this package. It is imported when the view is first opened."""

    title: str
    question: str
    home: str


VIEW_GROUPS = {
    "The model": {
        "sigmoid": ViewEntry(
            "Sigmoid", "How does a score become a probability?", "sigmoid.SigmoidView"
        ),
        "odds": ViewEntry(
            "Odds", "Probability, odds and log-odds, and the likelihood", "odds.OddsView"
        ),
        "surface": ViewEntry(
            "In 3D", "The probability surface, the lift and the cost bowl", "surface.SurfaceView"
        ),
        "weights": ViewEntry(
            "Weights", "What does each θ do? Set them by hand.", "weights.WeightsView"
        ),
        "one-vs-rest": ViewEntry(
            "One-vs-rest", "What does each class's own model claim?", "one_vs_rest.OneVsRestView"
        ),
        "line": ViewEntry(
            "Why not a line?", "What goes wrong with least squares?", "line.LineView"
        ),
    },
    "The training": {
        "landscape": ViewEntry(
            "Cost landscape", "What path do the weights take?", "landscape.LandscapeView"
        ),
        "point-cost": ViewEntry(
            "Cost of a point", "Which points cost most?", "point_cost.PointCostView"
        ),
        "arithmetic": ViewEntry(
            "Arithmetic", "Where does each number come from?", "arithmetic.ArithmeticView"
        ),
        "race": ViewEntry("Race", "Which optimiser or setting gets there first?", "race.RaceView"),
        "check": ViewEntry("Check my descent", "Why does my code not work?", "check.CheckView"),
        "log-loss": ViewEntry(
            "Why log loss?", "What goes wrong with squared error?", "log_loss.LogLossView"
        ),
    },
    "How good it is": {
        "quality": ViewEntry(
            "How good is it?",
            "Threshold, confusion matrix, ROC, held-out points",
            "quality.QualityView",
        ),
        "validation": ViewEntry(
            "Validation",
            "Which degree or λ does best on unseen points?",
            "validation.ValidationView",
        ),
        "coefficients": ViewEntry(
            "Coefficients",
            "Standard errors, p-values and odds ratios",
            "coefficients.CoefficientsView",
        ),
    },
    "The data": {
        "table": ViewEntry("Points", "Every point in a table, to sort and edit", "table.TableView"),
        "pairs": ViewEntry(
            "Pairs", "Which two columns tell the classes apart best?", "pairs.PairsView"
        ),
    },
}
"""The views, by the question that they answer."""

VIEWS = {name: entry for group in VIEW_GROUPS.values() for name, entry in group.items()}


def make_view(name: str, state: State) -> DetailView:
    module, kind = VIEWS[name].home.split(".")
    view: DetailView = getattr(import_module(f"{__name__}.{module}"), kind)(state)
    view.setAccessibleName(VIEWS[name].title)
    return view
