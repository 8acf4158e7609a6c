"""The names that a lesson file may use. It imports the views, so it waits for the first lesson."""

from typing import Literal, get_args

from explorer.files.lesson import Vocabulary
from explorer.geometry import slice_options
from explorer.model.analysis.validation import SWEPT
from explorer.model.settings import SETTINGS
from explorer.training.goals import MEASURES
from explorer.ui.plots.cost_curve import LOG_COST, LOG_STEPS
from explorer.ui.plots.switches import SWITCHES
from explorer.ui.state.pointer import Tool
from explorer.ui.views import VIEWS
from explorer.ui.views.arithmetic import PART
from explorer.ui.views.landscape import ACROSS, EQUAL, UP
from explorer.ui.views.odds import LEVEL, PREDICTOR, SHOWN, STEP
from explorer.ui.views.one_vs_rest import ALONE, REGIONS
from explorer.ui.views.point_cost import SIZES
from explorer.ui.views.quality import CURVE, SCORED
from explorer.ui.views.relief_plot import TILT, TURN
from explorer.ui.views.surface import AGAINST, PICTURE, RISE
from explorer.ui.views.validation import ALONG
from explorer.ui.views.view import FOCUS
from explorer.ui.views.weights import SCALED

_ROWS = {
    "model": ("mode", "features"),
    "training": tuple(name for name, each in SETTINGS.items() if each.row),
}
_PARTS = (
    "classes",
    "tools",
    "equation",
    "transport",
    "advice",
    "cost",
    "details",
    "status",
    "slice",
)
_ALL_ROWS = tuple(row for rows in _ROWS.values() for row in rows)

CONTROLS: dict[str, tuple[str, ...]] = {
    **{name: (name,) for name in (*_ALL_ROWS, *_PARTS)},
    **_ROWS,
    "all": (*_ALL_ROWS, *_PARTS),
}
"""Each name that a lesson can hide, with the rows and parts that it stands for."""

VOCABULARY = Vocabulary(
    controls=CONTROLS,
    tools=get_args(Tool),
    views=VIEWS,
    options={
        **dict.fromkeys((LOG_COST, LOG_STEPS, SIZES, SCALED, EQUAL), bool),
        **dict.fromkeys((switch.option for switch in SWITCHES), bool),
        **dict.fromkeys((FOCUS, ACROSS, UP, ALONE, TURN, TILT, RISE, AGAINST), int),
        **dict.fromkeys((slice_options.ACROSS, slice_options.UP), str),
        PICTURE: Literal["probability", "lift", "bowl"],
        PREDICTOR: int,
        LEVEL: int,
        STEP: float,
        ALONG: Literal[SWEPT],
        SHOWN: Literal["point", "likelihood"],
        PART: Literal["point", "step"],
        REGIONS: Literal["claims", "softmax"],
        CURVE: Literal["roc", "precision-recall", "calibration"],
        SCORED: Literal["held out", "training"],
    },
    measures={name: measure.kind for name, measure in MEASURES.items()},
)
