"""device="gpu": its refusals anywhere, and its results where there is a card."""

import os
import subprocess
import sys

import numpy as np
import pytest

import inlier
from known import line_model
from survey import assert_same_table, read_csv, survey

MODEL = line_model("global")


@pytest.fixture(scope="module")
def stars():
    try:
        return inlier.fit_groups(survey(30), MODEL, by="star", device="gpu")
    except ValueError as error:
        if "libcuda" in str(error) or "find a GPU" in str(error):
            pytest.skip(str(error))
        raise


def test_it_equals_the_command_and_agrees_with_the_cpu(stars, run, tmp_path):
    survey(30).to_csv(tmp_path / "stars.csv", index=False)
    words = "fit", tmp_path / "stars.csv", MODEL, "--by", "star", "--out", tmp_path / "out"
    assert run(*words, "--device", "gpu").returncode == 0
    assert_same_table(stars, read_csv(tmp_path / "out" / "results.csv"))
    on_cpu = inlier.fit_groups(survey(30), MODEL, by="star", device="cpu")
    assert list(stars) == list(on_cpu)
    assert 0 < np.max(np.abs(stars["alpha"] - on_cpu["alpha"]) / on_cpu["alpha_sd"]) < 0.25


def test_one_group_is_behind_each_row(stars):
    assert stars.group(2).parameters["alpha"].mean == stars["alpha"][2]


def test_without_a_card_it_says_so():
    script = "import inlier; inlier.fit_groups({'g': [1, 1], 'y': [1, 2]}, 'y ~ a', by='g', "
    ran = subprocess.run(
        [sys.executable, "-c", script + "device='gpu')"],
        env=os.environ | {"CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
    )
    assert "Error: --device gpu" in ran.stderr.splitlines()[-1]


def test_what_it_cannot_fit_is_refused():
    with pytest.raises(ValueError, match="Gaussian process"):
        inlier.fit_groups(survey(2), "y ~ gp(rbf(x))", by="star", device="gpu")
    with pytest.raises(ValueError, match="many groups at once"):
        inlier.fit(survey(1), MODEL, device="gpu")
    with pytest.raises(ValueError, match="the choices are cpu"):
        inlier.fit_groups(survey(2), MODEL, by="star", device="tpu")
