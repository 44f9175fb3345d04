"""fit_groups on a cluster of local processes."""

import os
import signal

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import inlier
from known import line_model
from survey import assert_same_table, survey

pytestmark = pytest.mark.slow
MODEL = line_model("global")


@pytest.fixture(scope="module")
def client():
    settings = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=2, **settings) as cluster,
        Client(cluster, set_as_default=False) as connected,
    ):
        yield connected


def test_a_killed_worker_changes_nothing(client, tmp_path):
    frame = survey(400)
    dd.from_pandas(frame, npartitions=5).to_parquet(tmp_path / "in", write_index=False)
    victims = list(client.run(os.getpid).values())[:1]
    killed = []

    def kill(stage, fraction):
        if fraction > 0.2 and not killed:
            killed.append(fraction)
            os.kill(victims[0], signal.SIGKILL)

    options = {"by": "star", "client": client, "out": tmp_path / "out"}
    stars = inlier.fit_groups(dd.read_parquet(tmp_path / "in"), MODEL, progress=kill, **options)
    client.wait_for_workers(2, timeout=120)
    assert killed[0] < 0.5 and victims[0] not in client.run(os.getpid).values()

    alone = inlier.fit_groups(frame, MODEL, by="star")
    assert_same_table(stars, alone)
    assert_same_table(alone, pd.read_parquet(tmp_path / "out" / "results.parquet"))
    assert stars.summary() == alone.summary() and (tmp_path / "out" / "report.html").exists()
    points = stars.points.compute().sort_values("row")
    for name, values in (dict(frame) | alone.points).items():
        np.testing.assert_array_equal(points[name], values)
    assert stars.group(7).parameters["alpha"].mean == alone["alpha"][7]


def test_only_partitions_that_changed_are_fitted_again(client, tmp_path):
    def written():
        return {file.name: file.stat().st_mtime_ns for file in (tmp_path / "points").iterdir()}

    frame = survey(150)
    inlier.fit_groups(frame, MODEL, by="star", client=client, out=tmp_path)
    before = written()
    frame.loc[0, "y"] += 1
    stars = inlier.fit_groups(frame, MODEL, by="star", client=client, out=tmp_path)
    assert len([name for name, time in written().items() if time != before[name]]) == 1
    assert_same_table(stars, inlier.fit_groups(frame, MODEL, by="star"))
    options = {"by": "star", "client": client, "out": tmp_path}
    before = written()
    with pytest.raises(ValueError, match="a change in --seed"):
        inlier.fit_groups(frame, MODEL, seed=2, **options)
    with pytest.raises(ValueError, match="sinn"):
        inlier.fit_groups(frame, "y ~ a*sinn(x)", restart=True, **options)
    with pytest.raises(ValueError, match="a run on Dask"):
        inlier.fit_groups(frame, MODEL, by="star", out=tmp_path)
    assert written() == before and (tmp_path / "results.parquet").exists()
    other = inlier.fit_groups(frame, MODEL, seed=2, restart=True, **options)
    assert not np.any(other["alpha"] == stars["alpha"])


@pytest.mark.filterwarnings("ignore::inlier.FitWarning")
@pytest.mark.parametrize("model", [None, "y ~ a*row + b[band]", ["y ~ a*x + b", "y ~ b"]], ids=str)
def test_a_frame_needs_no_cluster(model):
    frame = survey(5).assign(band=lambda own: own["star"].map(lambda star: "ugriz"[star]))
    frame["star"] = "s" + (frame["star"] * 3).astype(str)
    frame.loc[len(frame)] = {"star": "lone", "x": 1, "y": 1, "yerr": -1, "band": "u"}
    options = {"by": "star", "where": 'star != "s3"'}
    stars = inlier.fit_groups(dd.from_pandas(frame, npartitions=3), model, **options)
    assert list(stars["star"]) == ["lone", "s0", "s6", "s9", "s12"]
    assert_same_table(stars, inlier.fit_groups(frame, model, **options))
    assert stars.group("s6").summary()


@pytest.mark.parametrize(
    "labels",
    [
        [-0.0, 0.0, 1.5],
        ["a", "a ", "b"],
        ["1000", "+1000", "7"],
        pd.to_datetime(["2020-01-01", "2020-01-01", "2020-01-02"]).tz_localize("Asia/Tokyo"),
        pd.cut([1, 1.1, 5], 2),
    ],
    ids=["zeros", "blanks", "numbers", "dates", "bins"],
)
def test_every_spelling_of_a_label_meets_in_one_partition(labels):
    frame = pd.DataFrame({"g": labels, "y": [1.0, 3.0, 9.0]})
    model = "m ~ flat(); y ~ normal(m, 1)"
    found = inlier.fit_groups(dd.from_pandas(frame, npartitions=3), model, by="g")
    assert_same_table(found, inlier.fit_groups(frame, model, by="g"))
    assert sorted(found["rows"]) == [1, 2]
    assert found.group(found["g"][0]).parameters["m"].mean == found["m"][0]


def test_a_partition_may_have_one_row_of_each_group():
    frame = survey(3)
    frame["night"] = frame.groupby("star").cumcount()
    frame = frame.sort_values("night", ignore_index=True)
    found = inlier.fit_groups(dd.from_pandas(frame, chunksize=3), "y ~ a*night + b", by="star")
    assert_same_table(found, inlier.fit_groups(frame, "y ~ a*night + b", by="star"))


def test_every_part_has_the_columns_of_every_observation(tmp_path):
    frame = survey(2)
    model = "y ~ a*x + b; m ~ flat(); x ~ normal(m, 3)"
    stars = inlier.fit_groups(dd.from_pandas(frame, npartitions=2), model, by="star", out=tmp_path)
    assert stars.points.compute()["curve[x]"].count() == len(frame)


def test_every_file_gets_the_same_default_line(client, tmp_path):
    rows = survey(1).rename(columns={"x": "dose", "y": "response"})
    rows[["dose", "response"]].to_csv(tmp_path / "a.csv", index=False)
    rows[["response", "dose"]].to_csv(tmp_path / "b.csv", index=False)
    found = inlier.fit_groups(tmp_path, client=client)
    assert found["slope"] == pytest.approx([5, 5], abs=0.5)
    assert found.group("b.csv").parameters["slope"].mean == found["slope"][1]


def test_a_cluster_takes_files(client, tmp_path):
    frame = survey(5)
    frame.to_parquet(tmp_path / "all.parquet")
    frame.to_csv(tmp_path / "all.csv", index=False)
    (tmp_path / "each").mkdir()
    for star, rows in frame.groupby("star"):
        rows.to_csv(tmp_path / "each" / f"{star}.csv", index=False)
    for name, by in (("all.parquet", "star"), ("all.csv", "star"), ("each", None)):
        out = tmp_path / "out" / name
        stars = inlier.fit_groups(tmp_path / name, MODEL, by=by, client=client, out=out)
        alone = inlier.fit_groups(tmp_path / name, MODEL, by=by)
        assert_same_table(stars, alone)
        assert stars[by or "file"].dtype == alone[by or "file"].dtype
        assert len(stars.points) == len(frame)


def test_bad_input_is_named(client, tmp_path):
    frame = dd.from_pandas(survey(3), npartitions=2)
    (tmp_path / "results.parquet").write_text("mine")
    for model, options, complaint in [
        ("y ~ a*sinn(x)", {}, "sinn"),
        (MODEL, {"by": "stor"}, "Did you mean 'star'"),
        (MODEL, {"where": "row < 9"}, "cannot read row"),
        (MODEL, {"columns": "star,y,x,yerr"}, "does not apply"),
        (MODEL, {"where": "x > 99"}, "no row"),
        (MODEL, {"out": tmp_path}, "Choose another folder"),
    ]:
        with pytest.raises(ValueError, match=complaint):
            inlier.fit_groups(frame, model, client=client, **{"by": "star"} | options)
    assert (tmp_path / "results.parquet").read_text() == "mine"
