"""fit_groups in one process."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import inlier
from known import line_model
from survey import assert_same_table, read_csv, survey

MODEL = line_model("global")
MEAN = "m ~ flat(); y ~ normal(m, 1)"


def test_it_equals_the_command(run, tmp_path):
    frame = survey(6)
    frame.to_csv(tmp_path / "stars.csv", index=False)
    ran = run("fit", tmp_path / "stars.csv", MODEL, "--by", "star", "--out", tmp_path / "out")
    assert ran.returncode == 0
    points = read_csv(tmp_path / "out" / "points.csv")
    for stars in (
        inlier.fit_groups(frame, MODEL, by="star"),
        inlier.fit_groups(pl.from_pandas(frame), MODEL, by="Star", threads=1),
        inlier.load_catalogue(tmp_path / "out"),
    ):
        assert_same_table(stars, read_csv(tmp_path / "out" / "results.csv"))
        for name, values in stars.points.items():
            np.testing.assert_array_equal(values, points[name])
    again = inlier.fit_groups(tmp_path / "stars.csv", MODEL, by="star", out=tmp_path / "out")
    assert again.resumed == 6 and again.ok


def test_one_group_is_behind_each_row():
    frame = survey(3)
    stars = inlier.fit_groups(frame, MODEL, by="star")
    fit = stars.group(2)
    assert fit.parameters["alpha"].mean == stars["alpha"][2]
    own = stars.points["outlier_probability"][frame["star"] == 2]
    np.testing.assert_array_equal(fit.outlier_probability, own)
    assert len(stars.plot(parameters="alpha,beta").axes) >= 2
    assert "3 groups by star" in repr(stars) and "<img" in stars._repr_html_()
    assert list(pickle.loads(pickle.dumps(stars))) == list(stars.to_pandas().columns)
    with pytest.raises(ValueError, match="no group 7"):
        stars.group(7)


@pytest.mark.parametrize(
    "labels",
    [
        np.array([5937083312263887616, 5937083312263887617]),
        np.array([0.5, 2.0]),
        np.array(["1.1", "1.10"], dtype=object),
        np.array(["7", "12"], dtype=object),
        np.array([False, True]),
        np.array(["2020-01-01", "2020-01-02T12:30"], dtype="datetime64[us]"),
    ],
    ids=str,
)
def test_labels_keep_their_type(labels):
    found = inlier.fit_groups({"g": labels[[1, 0, 1]], "y": [10, 0, 10]}, MEAN, by="g")
    assert found["g"].dtype == labels.dtype
    np.testing.assert_array_equal(found["g"], labels)
    assert found.group(labels[1]).parameters["m"].mean == pytest.approx(10, abs=0.1)


def test_several_columns_and_several_models():
    frame = pd.DataFrame({"plate": [1, 1, 2], "well": ["B", "A", "A"], "y": [0.0, 9.0, 0.1]})
    models = {sd: f"m ~ normal(0, {sd}); y ~ normal(m, 1)" for sd in (1, 9)}
    wells = inlier.fit_groups(frame.set_index("plate"), models, by=["plate", "well"])
    assert list(zip(wells["plate"], wells["well"], wells["best"], strict=True)) == [
        (1, "A", "9"),
        (1, "B", "1"),
        (2, "A", "1"),
    ]
    assert wells.group((1, "A")).best.name == "9"


def test_a_failed_group_warns_and_has_its_reason():
    frame = survey(3)
    frame.loc[frame.index[frame["star"] == 1][0], "yerr"] = -1
    with pytest.warns(inlier.FitWarning, match="1 could not be fitted"):
        stars = inlier.fit_groups(frame, MODEL, by="star")
    assert list(stars["ok"]) == [True, False, True] and not stars.ok
    assert np.isnan(stars["alpha"][1]) and "yerr" in stars["reason"][1]
    np.testing.assert_array_equal(stars.points["used"], frame["star"] != 1)


def test_files_serve_as_groups(tmp_path):
    for name, text in {"b.csv": "y\n5\n7\n", "a.csv": "y\n1\n"}.items():
        (tmp_path / name).write_text(text)
    for data in (tmp_path, tmp_path.glob("*.csv")):
        found = inlier.fit_groups(data, MEAN)
        assert found["m"] == pytest.approx([1, 6], abs=0.1)
        assert list(found.points["file"]) == ["a.csv", "b.csv", "b.csv"]


def test_an_interrupted_call_resumes(tmp_path):
    def stop(stage, fraction):
        if fraction > 0.1:
            raise KeyboardInterrupt

    frame = survey(150)
    with pytest.raises(KeyboardInterrupt):
        inlier.fit_groups(frame, MODEL, by="star", out=tmp_path, progress=stop, threads=1)
    with pytest.raises(ValueError, match="a change in --seed"):
        inlier.fit_groups(frame, MODEL, by="star", out=tmp_path, seed=2)
    assert 15 <= inlier.fit_groups(frame, MODEL, by="star", out=tmp_path).resumed < 150


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({}, "as in by='star'"),
        ({"by": "stor"}, "Did you mean 'star'"),
        ({"by": np.zeros(3)}, "the name of a column"),
        ({"by": "star", "yerr": np.ones(3)}, "is no array"),
        ({"by": "star", "client": "tcp://host"}, "dask.distributed.Client"),
    ],
)
def test_bad_input_is_named(options, complaint):
    with pytest.raises(ValueError, match=complaint):
        inlier.fit_groups(survey(2), MODEL, **options)
