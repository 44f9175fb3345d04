"""Every holder of data gives the fit that the same file gives."""

import datetime
import io
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from astropy import units
from astropy.table import MaskedColumn, QTable, Table
from astropy.time import Time, TimeDelta
from astropy.utils.masked import Masked

import inlier
from known import COLUMNS, LINE, YERR, X, Y, assert_same_draws, line_model

GAP = np.arange(20) == 4
HOLDERS = {
    "dict": lambda: COLUMNS,
    "lists": lambda: {name: values.tolist() for name, values in COLUMNS.items()},
    "integers and byte order": lambda: {"x": X.astype("u1"), "y": Y.astype(">f4"), "yerr": YERR},
    "pandas": lambda: pd.DataFrame(COLUMNS | {"name": "star"}, index=np.arange(20)[::-1]),
    "pandas index": lambda: pd.DataFrame(COLUMNS).set_index("x"),
    "pandas without names": lambda: pd.DataFrame(np.loadtxt(LINE)),
    "polars": lambda: pl.DataFrame(COLUMNS),
    "astropy": lambda: Table(COLUMNS | {"spectrum": np.ones((20, 3))}),
    "quantities": lambda: QTable({"x": X * units.s, "y": Y * units.Jy, "yerr": YERR * units.Jy}),
    "pyarrow": lambda: pa.table(COLUMNS),
    "xarray": lambda: pd.DataFrame(COLUMNS).set_index("x").to_xarray(),
    "records": lambda: np.rec.fromarrays([X, Y, YERR], names="x,y,yerr"),
    "matrix": lambda: np.loadtxt(LINE),
    "stream": lambda: io.StringIO(LINE.read_text()),
    "read": lambda: inlier.read(LINE),
}
WITH_A_GAP = {
    "nan": lambda: COLUMNS | {"y": np.where(GAP, np.nan, Y)},
    "none": lambda: COLUMNS | {"y": [None if gap else y for gap, y in zip(GAP, Y, strict=True)]},
    "numpy": lambda: COLUMNS | {"y": np.ma.array(Y.astype(int), mask=GAP)},
    "pandas": lambda: pd.DataFrame(COLUMNS | {"y": pd.Series(Y, dtype="Int64").mask(GAP)}),
    "pandas floats": lambda: pd.DataFrame(COLUMNS | {"y": pd.Series(Y, dtype="Float64").mask(GAP)}),
    "polars": lambda: pl.DataFrame(COLUMNS | {"y": pl.Series(Y.astype(int)).scatter(4, None)}),
    "pandas objects": lambda: pd.DataFrame(COLUMNS | {"y": np.where(GAP, pd.NA, Y)}),
    "astropy": lambda: Table(COLUMNS | {"y": MaskedColumn(Y, mask=GAP, unit="m")}),
    "quantity": lambda: QTable(COLUMNS | {"y": Masked(Y * units.m, mask=GAP)}),
}


@pytest.mark.parametrize("holder", HOLDERS)
def test_each_holder_gives_the_files_draws(holder, line):
    assert_same_draws(inlier.fit(HOLDERS[holder](), line_model("global")), line)
    assert_same_draws(inlier.fit(HOLDERS[holder]()), inlier.fit(LINE))


@pytest.mark.parametrize("holder", WITH_A_GAP)
def test_a_missing_cell_skips_its_row_and_keeps_its_place(holder):
    fit = inlier.fit(WITH_A_GAP[holder](), line_model("global"))
    without = inlier.fit({name: v[~GAP] for name, v in COLUMNS.items()}, line_model("global"))
    assert_same_draws(fit, without)
    np.testing.assert_array_equal(fit.used, ~GAP)
    np.testing.assert_array_equal(np.isnan(fit.outlier_probability), GAP)
    assert X[fit.outliers].tolist() == [3, 19, 72]
    assert fit.inliers.dtype == bool and fit.inliers.sum() == 16


def test_arrays_by_keyword(line):
    assert_same_draws(inlier.fit(line_model("global"), x=X, y=Y, yerr=YERR), line)
    assert_same_draws(inlier.fit(x=X[:, None], y=pd.Series(Y), yerr=list(YERR)), inlier.fit(LINE))
    same = inlier.fit(COLUMNS | {"yerr": np.full(20, 3.0)})
    assert_same_draws(inlier.fit(x=X, y=Y, yerr=3), same)
    assert_same_draws(inlier.fit(COLUMNS | {"yerr": 3}), same)
    assert "split_normal" in inlier.fit(x=X, y=Y, yerr=(YERR, 6)).model
    assert "measured(x, xerr" in inlier.fit(x=X, y=Y, xerr=YERR / 3).model
    assert list(inlier.fit(y=Y).parameters)[0] == "mean"


def test_an_error_takes_the_unit_of_its_value(line):
    flux, error = Y * units.Jy, 1000 * YERR * units.mJy
    for data in ({"x": X, "y": flux, "yerr": error}, Table({"x": X, "y": flux, "e_y": error})):
        fit = inlier.fit(data)
        np.testing.assert_allclose(list(fit.data.values())[2], YERR)
        assert fit.data.units["y"] == "Jy"
    with pytest.raises(ValueError, match="'y' is in Jy, but its error 'yerr' is in km"):
        inlier.fit(x=X, y=flux, yerr=YERR * units.km)
    fit = inlier.fit(line_model("global"), x=X * units.min, y=Y, yerr=YERR)
    np.testing.assert_allclose(fit.predict(x=[1] * units.h).mean, line.predict(x=60).mean)
    with pytest.raises(ValueError, match="fit has it in min"):
        fit.predict(x=[1] * units.m)


@pytest.mark.parametrize(
    ("value", "error", "expected"),
    [
        (X * units.ABmag, 500 * units.mmag, 0.5),
        (X * units.percent, 0.005 * units.one, 0.5),
        (np.datetime64("2020-01-01") + X.astype("m8[D]"), 12 * units.h, 0.5),
        (Time(59000 + X, format="mjd"), TimeDelta(43200, format="sec"), 0.5),
        (TimeDelta(X, format="sec"), Masked([500] * 20 * units.ms, mask=False), 0.5),
    ],
)
def test_errors_of_magnitudes_ratios_and_times_are_converted(value, error, expected):
    np.testing.assert_allclose(inlier.read({"x": value, "xerr": error})["xerr"], expected)


def test_an_error_under_another_name_and_unit_is_refused():
    table = QTable({"x": X, "y": Y * units.Jy, "noise": 1000 * YERR * units.mJy})
    with pytest.raises(ValueError, match="its error 'noise' is in mJy"):
        inlier.fit(table, yerr="noise")


def test_a_time_is_predicted_at_in_any_format():
    when = Time(59000 + X, format="mjd", scale="tt")
    forms = [when, Time(when, format="jd"), Time(when.tai, format="isot")]
    spans = [TimeDelta(X, format="jd"), TimeDelta(86400 * X, format="sec")]
    for each in (forms, spans):
        for fitted in each:
            fit = inlier.fit(x=fitted, y=Y)
            for given in each:
                np.testing.assert_allclose(fit.predict(x=given).mean, fit.curve, rtol=1e-3)


def test_limits_survive_a_trip_through_a_data_frame():
    table = inlier.read(io.StringIO("x,y\n1,<3\n2,4.1\n3,5.8\n4,8.3\n5,9.9\n"))
    assert table["y"][0] == "<3"
    model = "y ~ normal(a*x, 0.3)"
    assert_same_draws(inlier.fit(pd.DataFrame(table), model), inlier.fit(table, model))


def test_results_make_data_frames(line):
    assert list(pd.DataFrame(line.draws)) == list(line.parameters)
    assert pd.DataFrame(line.predict(x=[1, 2])).shape == (2, 6)
    assert pl.DataFrame(line.data).shape == (20, 3)
    with pytest.raises(TypeError, match="cannot be changed"):
        line.data["z"] = X
    with pytest.raises(ValueError, match="'intervl' is no option"):
        line.predict(x=1, intervl=0.5)


def test_dates_in_every_form_are_those_of_a_file():
    when = np.datetime64("2021-03-01T05:06:07.25") + (X * 9e7).astype("timedelta64[ms]")
    text = io.StringIO(pd.DataFrame({"x": when, "y": Y}).to_csv(index=False))
    expected = inlier.fit(text)
    in_tokyo = pd.Series(when).dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
    forms = [when, in_tokyo, pl.Series(when), when.astype(datetime.datetime), Time(when)]
    for form in [*forms, when.astype(str)]:
        fit = inlier.fit(x=form, y=Y)
        assert_same_draws(fit, expected)
        np.testing.assert_array_equal(fit.data["x"], when)
    np.testing.assert_array_equal(expected.predict(x=when[:2]).mean, expected.predict().mean[:2])
    assert inlier.read({"t": Time(59000 + X, format="mjd")})["t"][1] == 59003


def test_labels_in_every_form_index_a_vector():
    names = np.where(X < 40, "north", "süd")
    model = "y ~ level[site] + normal(0, 20)"
    expected = inlier.fit({"y": Y, "site": names}, model)
    assert list(expected.draws) == ["level[north]", "level[süd]"]
    assert expected.draws["level"].shape == (len(expected.draws["level[north]"]), 2)
    for form in (
        pd.Series(names, dtype="category"),
        pd.Series(names, dtype="str"),
        pl.Series(names, dtype=pl.Categorical),
        np.char.encode(names),
    ):
        assert_same_draws(inlier.fit({"y": Y, "site": form}, model), expected)
    north = expected.predict(site="north").mean
    assert north == pytest.approx(expected.parameters["level[north]"].mean, rel=1e-3)

    ids = [None, *(2**62 + (X[1:] < 40)).tolist()]
    for form in (
        pd.Series(ids, dtype="Int64"),
        pd.Categorical(ids),
        pl.Series(ids),
        pa.chunked_array([pa.array(ids).dictionary_encode()]),
    ):
        fit = inlier.fit({"y": Y, "site": form}, model)
        assert set(fit.draws) == {f"level[{2**62}]", f"level[{2**62 + 1}]"} and not fit.used[0]


def test_where_keeps_every_row_in_place():
    frame = pd.DataFrame(COLUMNS | {"good": X > 5})
    by_text = inlier.fit(frame, where="good")
    for where in (frame.good, list(X > 5), ["x > 5", X < 1000]):
        assert_same_draws(inlier.fit(frame, where=where), by_text)
    for values in (by_text.curve, by_text.predict().mean, by_text.outlier_draws()[0]):
        np.testing.assert_array_equal(np.isnan(values), X <= 5)
    found = by_text.predict(frame, where="x < 10", draws=3)
    np.testing.assert_array_equal(np.isnan(found.draws), np.tile(X >= 10, (3, 1)))


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ({"x": X, "y": Y[:5]}, {}, "column 'y' has 5 rows, but column 'x' has 20"),
        ({"x": np.ones((20, 2)), "y": Y}, {}, r"column 'x' cannot be read: its shape is \(20, 2\)"),
        ({"x": X * 1j, "y": Y}, {}, "complex"),
        ({"x": [], "y": []}, {}, "no rows"),
        ({}, {}, "no column"),
        (COLUMNS | {"yerr": -YERR}, {"model": line_model("plain")}, "row 1"),
        (COLUMNS, {"where": X}, "True or False"),
        (COLUMNS, {"where": X[:3] > 0}, "has 3 rows"),
        (COLUMNS, {"yerr": YERR}, "names a column"),
        (pl.DataFrame(COLUMNS).lazy(), {}, "collect"),
        (3, {}, "of type int"),
        (None, {"x": X}, "no data"),
    ],
)
def test_bad_data_are_named(data, options, message):
    with pytest.raises(ValueError, match=message):
        inlier.fit(data, **options)


def test_float_columns_pass_through_no_python_object_and_others_are_not_touched():
    class Untouchable:
        def __array__(self, *_, **__):
            raise AssertionError

    x = np.linspace(0, 1, 10**6)
    for holder in (dict, pd.DataFrame, pl.DataFrame, Table):
        data = holder({"x": x, "y": x})
        inlier.read(data)
        tracemalloc.start()
        table = inlier.read(data)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert peak < x.nbytes / 100 and table["y"][-1] == 1
    assert inlier.fit(COLUMNS | {"other": Untouchable()}, line_model("global")).verdict.ok


def test_a_fit_keeps_its_own_copy_and_its_arrays_outlive_it():
    y = Y.copy()
    fit = inlier.fit(x=X, y=y, yerr=YERR)
    y[:] = 0
    column, draws, expected = fit.data["y"], fit.draws["slope"], fit.parameters["slope"].mean
    del fit
    inlier.fit(x=X, y=-Y)
    np.testing.assert_array_equal(column, Y)
    assert draws.mean() == pytest.approx(expected) and not draws.flags.writeable
