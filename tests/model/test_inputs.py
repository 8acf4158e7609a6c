"""`explorer.fit` on data frames and counts, against statsmodels' formulas and repeated rows."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import logit

from explorer import Result, fit


def garden(rows=400):
    rng = np.random.default_rng(3)
    frame = pd.DataFrame(
        {
            "rain": rng.normal(50, 9, rows),
            "soil": rng.choice(["sand", "clay", "loam"], rows),
            "shade": rng.random(rows) < 0.4,
            "bed": pd.Categorical(rng.choice([10, 9, 2], rows)),
            "sown": pd.Timestamp("2024-03-01") + pd.to_timedelta(rng.integers(60, size=rows), "D"),
        }
    )
    lean = 0.1 * (frame.rain - 50) + (frame.soil == "loam") - frame.shade
    return frame, (lean + rng.logistic(size=rows) > 0).astype(int)


def test_text_booleans_categories_and_dates_fit_as_in_statsmodels():
    frame, y = garden()
    days = (frame.sown - pd.Timestamp(0)).dt.days
    peer = logit("y ~ rain + soil + shade + bed + days", frame.assign(y=y, days=days)).fit(disp=0)
    order = ["Intercept", "rain", "soil[T.loam]", "soil[T.sand]", "shade[T.True]"]
    order += ["bed[T.9]", "bed[T.10]", "days"]
    result = fit(frame, y)
    assert result.theta[0] == pytest.approx(peer.params[order].to_numpy(), rel=1e-6)
    assert result.predict_proba(frame)[:, 1] == pytest.approx(peer.predict(), rel=1e-6)


@pytest.mark.parametrize(
    "change",
    [
        lambda f: f.convert_dtypes(),
        lambda f: f.astype({"rain": object, "soil": object, "shade": object}),
        lambda f: f.assign(soil=f.soil.astype("category"), sown=f.sown.dt.date),
        lambda f: f.assign(sown=f.sown.dt.tz_localize("UTC").dt.tz_convert("Etc/GMT-9")),
        lambda f: f.assign(sown=f.sown.astype("datetime64[ns]")),
    ],
)
def test_how_a_column_is_stored_changes_nothing(change):
    frame, y = garden()
    plain = fit(frame, y)
    assert fit(change(frame), y).theta == pytest.approx(plain.theta, rel=1e-9)
    assert plain.predict_proba(change(frame)) == pytest.approx(plain.predict_proba(frame))


def test_predict_matches_columns_by_name():
    frame, y = garden()
    result = fit(frame, y)
    first = result.predict_proba(frame)[:1]
    shuffled = frame[frame.columns[::-1]].assign(other="x")
    for new in (shuffled[:1], shuffled.iloc[0], dict(shuffled.iloc[0]), list(frame.iloc[0])):
        assert result.predict_proba(new) == pytest.approx(first)
    numbers = frame[["rain"]].assign(dry=frame.rain**2)
    result = fit(numbers, y)
    assert (result.predict_proba(numbers[["dry", "rain"]]) == result.predict_proba(numbers)).all()
    assert result.predict(numbers.to_numpy()) == result.predict(numbers)
    assert fit(frame.soil, y).predict(["loam", "clay"]) == [1, 0]
    by_day = fit(frame.sown, y).predict_proba(["2024-03-09", date(2024, 3, 9)])
    assert (by_day[0] == by_day[1]).all()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda f: f.drop(columns="soil"), "one column “soil”"),
        (lambda f: f.assign(soil="peat"), r"\(clay, loam, sand\), not “peat”"),
        (lambda f: f.assign(rain=f.rain.where(f.index != 2)), "“rain” is missing in row 3"),
        (lambda f: f.assign(rain=f.sown.astype("datetime64[ns]")), "“rain” must be a number"),
        (lambda f: f.assign(sown=2024), "“sown” must be a date"),
    ],
)
def test_rows_that_cannot_be_predicted_are_refused(change, cause):
    frame, y = garden()
    with pytest.raises(ValueError, match=cause):
        fit(frame, y).predict(change(frame))


def test_an_ordered_categorical_keeps_its_order():
    frame, y = garden()
    soil = pd.Categorical(frame.soil, ["peat", "sand", "loam", "clay"], ordered=True)
    words = pd.Series(pd.Categorical(np.where(y, "high", "low"), ["low", "high"], ordered=True))
    peer = logit("y ~ C(soil, levels=['sand', 'loam', 'clay'])", frame.assign(y=y)).fit(disp=0)
    for labels in (words, words.array, words.to_frame()):
        result = fit(pd.DataFrame({"soil": soil}), labels)
        assert (result.classes, result.positive) == (["low", "high"], "high")
        assert result.theta[0] == pytest.approx(peer.params.to_numpy())
        assert (fit(frame.rain.to_numpy(), labels).theta == fit(frame.rain, y).theta).all()


@pytest.mark.parametrize("nullable", [False, True])
def test_a_data_frames_incomplete_rows_are_skipped_and_counted(nullable):
    frame, y = garden()
    gaps = frame.convert_dtypes() if nullable else frame.astype({"shade": object})
    for row, name in enumerate(gaps):
        gaps.loc[row, name] = None
    labels = y.map({0: "no", 1: "yes"}).where(y.index != 5)
    with pytest.warns(UserWarning, match="Skipped 6 rows") as caught:
        result = fit(gaps, labels)
    assert (result.skipped_rows, caught[0].filename) == (6, __file__)
    assert result.theta == pytest.approx(fit(frame[6:], y[6:]).theta, rel=1e-9)


@pytest.mark.parametrize("as_frame", [False, True])
def test_counts_are_repeated_rows(as_frame):
    frame, y = garden()
    points = frame if as_frame else frame[["rain"]].to_numpy()
    counts = np.random.default_rng(0).integers(0, 5, len(y))
    rows = np.repeat(np.arange(len(y)), counts)
    ours, theirs = fit(points, y, counts=counts), fit(points.take(rows, axis=0), y[rows])
    assert ours.theta == pytest.approx(theirs.theta, rel=1e-7)
    assert (ours.cost, ours.accuracy) == pytest.approx((theirs.cost, theirs.accuracy))


@pytest.mark.parametrize(
    ("points", "counts", "cause"),
    [
        ([1, 2, 3], [1, -1, 1], "whole numbers"),
        ([1, 2, 3], [1, 0.5, 1], "whole numbers"),
        ([1, 2, 3], [1, np.nan, 1], "missing"),
        ([1, 2, 3], [1, np.inf, 1], "limit"),
        ([1, 2, 3], [1, 1], "3 counts"),
        ([1, 2, 3], [0, 0, 0], "No row"),
        (pd.DataFrame({"a": [1.5, "?", 2]}), None, "“a” must be all numbers"),
        (pd.DataFrame({"a": pd.to_timedelta([1, 2, 3], "D")}), None, "“a” must be all numbers"),
        (pd.DataFrame({"a": ["x"] * 3}), None, "always “x”"),
        (pd.DataFrame({"a": [1, np.inf, 2]}), None, "within"),
        (pd.DataFrame(np.eye(3), columns=["a", "b", "a"]), None, "name of its own"),
        (pd.DataFrame(np.ones((3, 51))), None, "51 predictors"),
    ],
)
def test_bad_columns_and_counts_are_refused(points, counts, cause):
    with pytest.raises(ValueError, match=cause):
        fit(points, [0, 1, 0], counts=counts)


def test_a_logarithm_is_given_and_taken_in_its_columns_units():
    frame, y = garden()
    logs = np.log(frame.rain).rename("ln(rain)")
    plain, rain = fit(logs, y), frame[["rain"]].to_numpy(copy=True)
    result = Result(plain.run, plain.classes, logged={0: "rain"})
    for new in (frame, rain):
        assert result.predict_proba(new) == pytest.approx(plain.predict_proba(logs))
    assert result.points == pytest.approx(rain)
    with pytest.raises(ValueError, match="above 0"):
        result.predict([0])
