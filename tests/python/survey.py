"""A catalogue of straight lines with outliers."""

import numpy as np
import pandas as pd


def survey(groups, seed=0):
    """Interleaved, and of unequal sizes."""
    rng = np.random.default_rng(seed)
    star = rng.permutation(np.repeat(np.arange(groups), rng.integers(15, 40, groups)))
    x, yerr = rng.uniform(0, 10, star.size), rng.uniform(1, 2, star.size)
    noise = np.where(rng.random(star.size) < 0.1, 40, yerr) * rng.standard_normal(star.size)
    return pd.DataFrame({"star": star, "x": x, "y": (5 + star % 7) * x + 30 + noise, "yerr": yerr})


def read_csv(file):
    return pd.read_csv(file, float_precision="round_trip")


def assert_same_table(found, expected):
    assert list(found) == list(expected)
    for name in expected:
        values = pd.Series(expected[name])
        values = values.fillna("") if found[name].dtype == object else values
        np.testing.assert_array_equal(found[name], values.to_numpy(found[name].dtype), name)
