"""The CSV that is written is safe in a spreadsheet, and comes back exactly."""

import csv
import io

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from explorer.document.dataset import Dataset
from explorer.files.tables import is_plain, points_csv
from explorer.files.tables.writing import csv_bytes

AWKWARD = ["NA", "Yes", "yes", "1", "1.0", "-1", "=1+1", "'a", 'a,"b"', " a", "", "#", "a\r\nb"]
NAMES = st.sampled_from([*AWKWARD, "id", "Total", "@attribute"]) | st.text(
    st.characters(codec="utf-8", exclude_categories=["Cc"]), max_size=8
)
COORDINATES = st.floats(-1e100, 1e100)


@given(
    st.lists(NAMES, min_size=1, max_size=6, unique=True),
    st.lists(NAMES, min_size=2, max_size=3),
    st.lists(st.tuples(COORDINATES, COORDINATES), min_size=1, max_size=12),
)
def test_points_and_names_come_back_unchanged(read, load, classes, titles, rows):
    points = np.array(rows)[:, : len(titles) - 1]
    labels = np.arange(len(rows)) % len(classes)
    data = points_csv(Dataset.of(points, labels, classes, titles[:-1], titles[-1]))
    back = load(data, single_class=True).dataset
    assert is_plain(read(data))
    assert back.points.tobytes() == points.tobytes()
    assert [back.class_names[k] for k in back.labels] == [classes[k] for k in labels]
    assert [*back.axis_names, back.label_name] == titles


def test_names_stay_text_in_a_spreadsheet():
    data = csv_bytes(["=é", "n"], [["=1+1", "-x", "@a", "-1"], np.array([1, 0.1, np.nan, -2])])
    assert data.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig")))) == [
        ["'=é", "n"],
        ["'=1+1", "1.0"],
        ["'-x", "0.1"],
        ["'@a", ""],
        ["-1", "-2.0"],
    ]
