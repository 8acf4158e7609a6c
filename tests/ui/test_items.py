"""pyqtgraph's items, as they are set up here, paint what they are given."""

import numpy as np
import pytest

from explorer.ui.plots.markers import SQUARE, Marker
from explorer.ui.plots.plot import Plot


def test_markers_keep_their_colours_however_many_styles_have_been_used(user):
    plot, spots = Plot(user.state, "Test"), np.array([[20.0, 20], [60, 20]])
    plot.resize(300, 200)
    plot.show()
    kept = Marker(SQUARE, 12, "#0000ff", "#0000ff")
    for turn in range(4):
        others = [Marker(SQUARE, 12, f"#{turn:02x}{k:04x}", "#000000") for k in range(400)]
        markers = [kept, *others]
        plot.draw = lambda layer, markers=markers: layer.stamp(spots, markers, np.array([0, 400]))
        plot.redraw()
        image, corner = plot.grab().toImage(), plot.field.scenePos().toPoint()
        seen = [image.pixelColor(corner.x() + int(x), corner.y() + int(y)).name() for x, y in spots]
        assert seen == [kept.fill, others[-1].fill]
    plot.close()


@pytest.mark.parametrize("rough", [False, True])
@pytest.mark.parametrize("coded", [False, True])
def test_a_picture_is_stretched_smoothly_between_the_middles_of_its_cells(user, rough, coded):
    plot = Plot(user.state, "Test")
    plot.resize(500, 300)
    plot.show()
    table = np.array([[0, 40, 200, 255], [240, 40, 200, 255], [0, 140, 0, 255]], np.uint8)
    codes = np.array([[0, 1], [2, 2]], np.uint8)
    picture = (codes, plot.bounds, table) if coded else (table[codes], plot.bounds, None)
    plot.draw = lambda layer: layer.image(*picture, rough)
    plot.redraw()
    image = plot.grab().toImage()
    for place, colour in {
        (0.1, 0.9): (0, 40, 200),
        (0.5, 0.9): (120, 40, 200),
        (0.9, 0.9): (240, 40, 200),
        (0.1, 0.5): (0, 90, 100),
    }.items():
        seen = image.pixelColor(plot.position_of(place).toPoint()).getRgb()[:3]
        assert seen == pytest.approx(colour, abs=6)
    plot.close()
