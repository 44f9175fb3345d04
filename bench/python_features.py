"""Times each feature of the Python package, and prints a line of JSON.

Usage: python_features.py DATA MODEL OTHER_MODEL FOLDER REPEATS
"""

import json
import pickle
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import astropy.table
import jax
import matplotlib
import numba
import numpy as np
import pandas
import polars
from matplotlib import pyplot

import inlier
from inlier.sklearn import InlierRegressor

Calls = dict[str, Callable[[], object]]
LONG = 1000


def ring(p: Any) -> Any:
    miss = ((p[0] * p[0] + p[1] * p[1]) ** 0.5 - 2) / 0.1
    return -0.5 * miss * miss


def samplers() -> Calls:
    nested = partial(
        inlier.sample, priors="a ~ uniform(-6, 6); b ~ uniform(-6, 6)", sampler="nested"
    )
    native = numba.cfunc("float64(CPointer(float64))")(ring)
    compiled = jax.jit(jax.vmap(ring))
    return {
        "sample: numba": lambda: nested(native),
        "sample: Python": lambda: nested(ring),
        "sample: numpy batch": lambda: nested(lambda p: ring(p.T), batch=True),
        "sample: JAX batch": lambda: nested(compiled, batch=True),
    }


def drawn(fit: inlier.Fit, name: str) -> None:
    figure = fit.plot(name)
    figure.canvas.draw()
    pyplot.close(figure)


def features(path: str, models: list[str], folder: str) -> Calls:
    data = dict(inlier.read(path))
    fit = inlier.fit(data, models[0])
    grid = np.linspace(0, 100, 200)
    calls: Calls = {
        "fit": lambda: inlier.fit(data, models[0]),
        "read": lambda: inlier.read(path),
        "check": lambda: inlier.check(data, models[0]),
        "predict at 200 points": lambda: fit.predict(x=grid),
        "save": lambda: fit.save(folder),
        "load": lambda: inlier.load(folder),
        "pickle and unpickle": lambda: pickle.loads(pickle.dumps(fit)),
        "notebook display": fit._repr_html_,
        "plot, rendered: fit": lambda: drawn(fit, "fit"),
        "plot, rendered: corner": lambda: drawn(fit, "corner"),
        "outlier_draws": fit.outlier_draws,
        "expectation": lambda: fit.expectation(lambda alpha, beta: -beta / alpha),
        "to_arviz": lambda: fit.to_arviz(pointwise=len(fit.used) <= LONG),
        "to_anesthetic": fit.to_anesthetic,
        "InlierRegressor.fit": lambda: InlierRegressor().fit(data["x"][:, None], data["y"]),
    }
    if len(fit.used) <= LONG:
        calls |= {"compare": lambda: inlier.compare(data, models)} | samplers()
    return calls


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def beside_inference(data: object, model: str) -> float:
    start = time.perf_counter()
    fit = inlier.fit(data, model)
    return time.perf_counter() - start - fit.sampler.seconds


def main() -> None:
    matplotlib.use("agg")
    path, *files, folder, count = sys.argv[1:]
    models = [Path(file).read_text() for file in files]
    repeats = range(int(count))
    times = {
        name: statistics.median(seconds(call) for _ in repeats)
        for name, call in features(path, models, folder).items()
    }
    holders: dict[str, Any] = {
        "dict": dict,
        "pandas": pandas.DataFrame,
        "polars": polars.DataFrame,
        "astropy": astropy.table.Table,
    }
    for name, holder in holders.items():
        data = holder(dict(inlier.read(path)))
        times[f"fit, beside the inference: {name}"] = statistics.median(
            beside_inference(data, models[0]) for _ in repeats
        )
    print(json.dumps(times))


if __name__ == "__main__":
    main()
