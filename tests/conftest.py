from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--build", default="build", help="the directory that has the command")
    parser.addoption("--redraw", action="store_true", help="rewrite docs/images")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: runs only under `make test-all`")


@pytest.fixture(scope="session")
def command(request):
    return Path(request.config.getoption("--build")).resolve() / "inlier"
