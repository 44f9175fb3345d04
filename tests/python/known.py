"""The example tables, and their answers by quadrature."""

import json
from pathlib import Path

import numpy as np

PROJECT = Path(__file__).resolve().parents[2]
EXAMPLES = PROJECT / "examples"
LINE = EXAMPLES / "line" / "line_outlier.dat"
GP = EXAMPLES / "gp" / "gp_seed.csv"
EXACT_LINE = json.loads((EXAMPLES / "line" / "exact.json").read_text())
EXACT_GP = json.loads((EXAMPLES / "gp" / "exact.json").read_text())
X, Y, YERR = np.loadtxt(LINE, unpack=True)
COLUMNS = {"x": X, "y": Y, "yerr": YERR}


def line_model(name):
    return EXAMPLES / "line" / f"line_{name}.inlier"


def gp_model(name):
    return EXAMPLES / "gp" / f"gp_{name}.inlier"


def assert_same_draws(one, other):
    assert list(one.draws) == list(other.draws)
    for name, values in one.draws.items():
        np.testing.assert_array_equal(values, other.draws[name], err_msg=name)
