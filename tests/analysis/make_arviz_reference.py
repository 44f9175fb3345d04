"""Writes arviz_reference.json: ArviZ's summaries of the chains in summariser_test.cpp."""

import json
from pathlib import Path

import arviz as az
import numpy as np

# Chains, draws, autocorrelation, offset between chains, rounding step (0 for none).
CASES = [
    (4, 1000, 0.0, 0.0, 0),
    (4, 501, 0.6, 0.0, 0),
    (2, 300, -0.7, 0.0, 0),
    (4, 4000, 0.995, 0.0, 0),
    (3, 400, 0.3, 0.5, 0),
    (4, 250, 0.5, 0.0, 0.25),
    (4, 7, 0.2, 0.0, 0),
    (2, 4, 0.0, 0.0, 0),
]


def chains_of(chains, draws, memory, offset, step):
    state, value, values = 1, 0.0, np.empty((chains, draws))
    for chain, draw in np.ndindex(chains, draws):
        state = state * 48271 % 2147483647  # std::minstd_rand
        value = memory * value + (state / 2147483647 - 0.5)
        values[chain, draw] = (np.floor(value / step) * step if step else value) + offset * chain
    return values


def summary(case):
    values = chains_of(*case)
    low, high = az.hdi(values.ravel(), 0.9)
    return {
        "case": case,
        "ess_bulk": az.ess(values, method="bulk"),
        "ess_tail": az.ess(values, method="tail"),
        "r_hat": az.rhat(values),
        "low": low,
        "high": high,
        "q16": np.quantile(values, 0.16),
        "median": np.median(values),
        "mean": values.mean(),
        "sd": values.std(ddof=1),
    }


if __name__ == "__main__":
    lines = ",\n".join(json.dumps(summary(case)) for case in CASES)
    text = f'{{"arviz": "{az.__version__}", "cases": [\n{lines}\n]}}\n'
    Path(__file__).with_name("arviz_reference.json").write_text(text)
