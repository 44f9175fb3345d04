"""Data, timing and reporting shared by every peer. As a script, saves the tables in a folder."""

import json
import os
import statistics
import sys
import time
import timeit
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
GP_LOG_Z = json.loads((EXAMPLES / "gp" / "exact.json").read_text())["rbf"]["log_z"]
SERIES_SIGMA, SERIES_LENGTH, SERIES_NOISE = 1.0, 1.0, 0.3


class Line(NamedTuple):
    x: Array
    y: Array
    sy: Array


class Chains(NamedTuple):
    """One MCMC run. Each array of draws has shape (chain, draw, ...)."""

    draws: Mapping[str, Array]
    seconds: float
    seconds_per_gradient: float
    divergences: int


class Evidence(NamedTuple):
    log_z: float
    stated_error: float
    calls: int


def line_20() -> Line:
    return Line(*np.loadtxt(EXAMPLES / "line" / "line_outlier.dat").T.copy())


def line_100k(rows: int = 100_000) -> Line:
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 100, rows)
    sy = rng.uniform(2, 4, rows)
    scatter = np.where(rng.random(rows) < 0.15, 40.0, sy)
    return Line(x, 0.47 * x + 31 + scatter * rng.standard_normal(rows), sy)


def least_squares_start(data: Line) -> dict[str, float]:
    alpha, beta = np.polyfit(data.x, data.y, 1)
    scatter = np.std(data.y - alpha * data.x - beta)
    return {"alpha": alpha, "beta": beta, "sigma_out": scatter, "frac": 0.25}


def poisson() -> dict[str, Array]:
    rng = np.random.default_rng(1)
    x = rng.standard_normal((3, 1000))
    counts = rng.poisson(np.exp(1.0 + np.array([0.5, -0.3, 0.2]) @ x))
    return {"x1": x[0], "x2": x[1], "x3": x[2], "k": counts.astype(np.float64)}


def sinusoid() -> dict[str, Array]:
    rng = np.random.default_rng(2)
    t = np.sort(rng.uniform(0, 10, 500))
    return {"t": t, "y": 2 * np.exp(-t / 4) * np.sin(3 * t + 1) + 0.2 * rng.standard_normal(500)}


def regression() -> dict[str, Array]:
    """Twenty inputs that share a common factor."""
    rng = np.random.default_rng(3)
    x = rng.standard_normal((20, 1000)) + rng.standard_normal(1000)
    y = rng.standard_normal(20) @ x + rng.standard_normal(1000)
    return {f"x{i + 1}": column for i, column in enumerate(x)} | {"y": y}


def gp_seed() -> tuple[Array, Array]:
    table = np.loadtxt(EXAMPLES / "gp" / "gp_seed.csv", delimiter=",", skiprows=1)
    return table[:, 0].copy(), table[:, 1].copy()


def sine() -> dict[str, Array]:
    x = np.linspace(-2, 2, 2000)
    return {"x": x, "y": np.sin(x) + 0.3 * np.random.default_rng(0).standard_normal(x.size)}


def series(rows: int) -> tuple[Array, Array]:
    """A noisy sine, sampled irregularly at ten points per length scale."""
    rng = np.random.default_rng(0)
    x = np.sort(rng.uniform(0, rows / 10, rows))
    return x, np.sin(x) + SERIES_NOISE * rng.standard_normal(rows)


def save_tables(folder: Path, line_rows: list[int]) -> None:
    tables = {"poisson": poisson, "sinusoid": sinusoid, "regression": regression, "sine": sine}
    for name, make in tables.items():
        columns = make()
        values = np.column_stack(list(columns.values()))
        np.savetxt(folder / f"{name}.csv", values, "%.17g", ",", header=",".join(columns))
    np.savetxt(folder / "series.csv", np.column_stack(series(100_000)), "%.17g", ",", header="x,y")
    for rows in line_rows:
        if not (path := folder / f"line-{rows}.dat").exists():
            np.savetxt(path, np.column_stack(line_100k(rows)), "%.17g")


def process_age() -> float:
    """Seconds since this process started (Linux)."""
    ticks = int(Path("/proc/self/stat").read_text().rpartition(")")[2].split()[19])
    return time.clock_gettime(time.CLOCK_BOOTTIME) - ticks / os.sysconf("SC_CLK_TCK")


def seconds_per_call(function: Callable[[], object]) -> float:
    """Median of five batches of at least 0.2 s each, after one untimed call."""
    function()
    timer = timeit.Timer(function)
    calls, _ = timer.autorange()
    return statistics.median(timer.repeat(5, calls)) / calls


def versions(*packages: str) -> str:
    return ", ".join(f"{package} {version(package)}" for package in packages)


def report(**fields: object) -> None:
    print(json.dumps(fields), flush=True)


def measure_chains(run: Callable[[int], Chains], seeds: int) -> dict[str, object]:
    """Medians over seeds; r_hat is the worst and divergences the mean per run."""
    runs = [run(1)]
    cold = process_age()
    runs += [run(seed) for seed in range(2, seeds + 1)]

    import arviz as az  # Imported late to keep it out of the cold time.

    posteriors = [az.convert_to_dataset(dict(r.draws)) for r in runs]
    ess = [min(float(v.min()) for v in az.ess(p).values()) for p in posteriors]
    r_hat = [max(float(v.max()) for v in az.rhat(p).values()) for p in posteriors]
    rates = [e / r.seconds for e, r in zip(ess, runs, strict=True)]
    return {
        "cold_s": cold,
        "warm_s": statistics.median(r.seconds for r in runs),
        "ess": statistics.median(ess),
        "ess_per_s": statistics.median(rates),
        "ess_per_s_range": [min(rates), max(rates)],
        "ns_per_gradient": 1e9 * statistics.median(r.seconds_per_gradient for r in runs),
        "divergences": statistics.mean(r.divergences for r in runs),
        "r_hat": max(r_hat) if posteriors[0].sizes["chain"] > 1 else None,
        "mean_sd": {k: [v.mean(), v.std()] for k, v in runs[0].draws.items() if v.ndim == 2},
    }


def measure_evidence(run: Callable[[int], Evidence], seeds: int) -> dict[str, object]:
    """Seed 0 gives the cold time; the later seeds give every other figure."""
    run(0)
    cold = process_age()
    start = time.perf_counter()
    runs = [run(seed) for seed in range(1, seeds + 1)]
    seconds = (time.perf_counter() - start) / seeds
    mean_square = statistics.mean((r.log_z - GP_LOG_Z) ** 2 for r in runs)
    return {
        "cold_s": cold,
        "warm_s": seconds,
        "calls": statistics.mean(r.calls for r in runs),
        "bias": statistics.mean(r.log_z for r in runs) - GP_LOG_Z,
        "rms_error": mean_square**0.5,
        "stated_error": statistics.mean(r.stated_error for r in runs),
        "cost": seconds * mean_square,
    }


if __name__ == "__main__":
    save_tables(Path(sys.argv[1]), [int(rows) for rows in sys.argv[2:]])
