"""The parts of the canvas that can be switched on and off. Each is one of the saved options."""

from typing import NamedTuple

from explorer.ui.state.state import State


class Switch(NamedTuple):
    option: str
    title: str
    default: bool

    def is_on(self, state: State) -> bool:
        return bool(state.option(self.option, self.default))


BOUNDARY = Switch("canvas.boundary", "Decision boundary", True)
TRAIL = Switch("canvas.trail", "Trail of earlier boundaries", True)
SHADING = Switch("canvas.shading", "Probability shading", True)
CONTOURS = Switch("canvas.contours", "Probability contours", False)
SCALE = Switch("canvas.scale", "Colour scale", False)
RINGS = Switch("canvas.rings", "Rings on misclassified points", True)
UNCERTAINTY = Switch("canvas.uncertainty", "How sure the boundary is", False)
PULLS = Switch("canvas.pulls", "Gradient: how hard each point pulls", False)
SWITCHES = (BOUNDARY, TRAIL, UNCERTAINTY, SHADING, CONTOURS, SCALE, RINGS, PULLS)


def has_contours(state: State) -> bool:
    return CONTOURS.is_on(state) and not state.slice.has_categories
