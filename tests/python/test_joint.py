"""Several tables, a covariance and simulation."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest

import inlier

JOINT = "a ~ normal(0, 5); u.y ~ a*u.x + robust(0.1); v.z ~ a*v.x^2 + robust(0.2)"
GRID = ["u.x=0:1:30", "v.x=1:2:12"]


@pytest.fixture(scope="module")
def made():
    return inlier.simulate(JOINT, grid=GRID, set={"a": 2, "noise2.fraction": 0}, seed=3)


def test_a_simulation_equals_the_commands(made, run):
    words = "--set", "a=2", "--set", "noise2.fraction=0", "--seed", "3", "--json"
    printed = json.loads(
        run("simulate", JOINT, "--grid", GRID[0], "--grid", GRID[1], *words).stdout
    )
    assert printed["parameters"] == made.parameters
    np.testing.assert_array_equal(printed["columns"]["v.z"], made["v"]["z"])
    np.testing.assert_allclose(made["v"]["truth"], 2 * np.linspace(1, 2, 12) ** 2)


def test_each_observation_has_the_rows_of_its_table(made, run, tmp_path):
    second = pd.DataFrame(made["v"])
    second.loc[4, "z"] += 30
    second.to_csv(tmp_path / "v.csv", index=False)
    pd.DataFrame(made["u"]).to_csv(tmp_path / "u.csv", index=False)
    fit = inlier.fit({"u": tmp_path / "u.csv", "v": second}, JOINT)
    assert abs(fit.parameters["a"].mean - 2) < 4 * fit.parameters["a"].sd
    assert len(fit.curve) == len(fit.used) == len(fit.outlier_probability) == 30
    assert list(np.flatnonzero(fit.observations["v.z"].outlier_probability > 0.5)) == [4]
    assert fit.outlier_draws("v.z").shape[1] == len(fit.predict(observation="v").mean) == 12
    assert fit.predict({"v.x": [3.0]}).observation == "v.z"
    assert pickle.loads(pickle.dumps(fit)).to_dict() == fit.to_dict()

    files = [word for name in "uv" for word in ("--data", f"{name}={tmp_path / name}.csv")]
    printed = json.loads(run("fit", *files, JOINT, "--json").stdout)
    assert printed["parameters"] == fit.to_dict()["parameters"]
    assert len(inlier.simulate(fit)["v"]["z"]) == 12


def test_columns_beside_a_table_are_the_table_with_no_name():
    x = np.linspace(1, 9, 40)
    template = {"x": np.linspace(0, 10, 300), "y": np.exp(-((np.linspace(0, 10, 300) - 5) ** 2))}
    y = 3 * np.interp(x - 0.4, template["x"], template["y"])
    y += np.random.default_rng(0).normal(0, 0.02, 40)
    fit = inlier.fit({"x": x, "y": y, "t": template}, "y ~ a*interp(t.x, t.y, x - shift)")
    assert fit.parameters["shift"].mean == pytest.approx(0.4, abs=0.015)
    assert len(fit.residual) == 40


def test_a_covariance_gives_generalised_least_squares():
    matrix = 0.04 * np.eye(20) + 1
    y = 5 + np.random.default_rng(1).multivariate_normal(np.zeros(20), matrix)
    fit = inlier.fit({"y": y}, "y ~ m", covariance=matrix, outliers="none", scatter=False)
    assert fit.parameters["m"].mean == pytest.approx(y.mean(), abs=0.12)
    assert fit.parameters["m"].sd == pytest.approx(np.sqrt(1.002), rel=0.1)
    with pytest.raises(ValueError, match="has 19 rows"):
        inlier.fit({"y": y}, "y ~ m", covariance=matrix[1:, 1:])
