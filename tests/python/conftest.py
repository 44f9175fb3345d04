import subprocess

import matplotlib
import pytest

import inlier
from known import LINE, line_model

matplotlib.use("agg")


def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.filterwarnings("error::inlier.FitWarning"), append=False)


@pytest.fixture(scope="session")
def line():
    return inlier.fit(LINE, line_model("global"))


@pytest.fixture
def run(command):
    """Runs the command that `make` built."""

    def call(*words):
        return subprocess.run([command, *map(str, words)], capture_output=True, text=True)

    return call


@pytest.fixture(autouse=True)
def close_figures():
    yield
    from matplotlib import pyplot

    pyplot.close("all")
