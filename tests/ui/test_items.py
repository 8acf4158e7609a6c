"""pyqtgraph's items, as they are set up here, paint what they are given."""

import numpy as np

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
