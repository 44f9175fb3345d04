"""The command on simulated Matérn-3/2 series with outliers. Prints JSON lines."""

import argparse
import io
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Row = dict[str, Any]
MODEL = "y ~ gp(matern32(x))"
NOISE = 0.3


def curve(x: Array, random: np.random.Generator) -> Array:
    """Amplitude 1 and length 1, by the exact steps of its value and slope."""
    s = np.sqrt(3) * np.diff(x, prepend=x[0] - 100)
    step = np.moveaxis(np.exp(-s) * np.array([[1 + s, s], [-s, 1 - s]]), 2, 0)
    sizes, axes = np.linalg.eigh(np.eye(2) - step @ step.transpose(0, 2, 1))
    kicks = np.einsum("nij,nj->ni", axes, np.sqrt(sizes.clip(0)) * random.normal(size=sizes.shape))
    state, values = np.zeros(2), np.empty(x.size)
    for i in range(x.size):
        state = step[i] @ state + kicks[i]
        values[i] = state[0]
    return values


def simulate(path: Path, rows: int, case: str, seed: int) -> tuple[Array, NDArray[np.bool_]]:
    random = np.random.default_rng(seed)
    x = np.sort(random.uniform(0, rows / 10, rows))
    truth = curve(x, random)
    noise = NOISE * random.normal(size=rows)
    fraction, width = {"clean": 0, "2% outliers": 0.02}.get(case, 0.05), 10.0
    if case == "outliers from the priors":
        fraction, width = 0.5 * random.beta(1, 4), 3 + min(random.lognormal(2, 2), 999)
    bad = random.uniform(size=rows) < fraction
    if case.startswith("runs"):
        bad = np.arange(rows) % 100 // 5 == 10
    wide = width * NOISE * random.standard_cauchy(rows)
    if case == "runs of five, level":
        heights = random.uniform(4, 10, rows) * random.choice([-1, 1], rows)
        wide = noise + heights[np.arange(rows) // 100]
    columns = np.column_stack([x, truth + np.where(bad, wide, noise)])
    np.savetxt(path, columns, "%.10g", ",", header="x,y", comments="")
    return truth, bad


def fit(command: str, table: Path, *options: object) -> tuple[Row, float]:
    """The summary, and the peak memory in MB."""
    words = [command, "fit", str(table), MODEL, "--json", *map(str, options)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        output = process.stdout.read() if process.stdout else b""
        _, _, usage = os.wait4(process.pid, 0)
    return json.loads(output), usage.ru_maxrss / 1e3


def scaling(command: str, folder: Path) -> Iterator[Row]:
    # A child's peak memory starts from this process's, so the largest table comes last.
    sizes = [(10**k, "2% outliers") for k in (3, 4, 5, 6)]
    sizes.insert(3, (10**5, "clean"))
    for rows, case in sizes:
        simulate(folder / "robust-series.csv", rows, case, 1)
        start = time.perf_counter()
        result, megabytes = fit(command, folder / "robust-series.csv")
        ess = min(min(p["ess_bulk"], p["ess_tail"]) for p in result["parameters"].values())
        yield {
            "Rows": f"{rows:,}",
            "Case": case,
            "Seconds": round(time.perf_counter() - start, 1),
            "Peak MB": round(megabytes),
            "ESS": round(ess),
            "Sound": result["verdict"]["ok"],
        }


def one_series(command: str, case: str, seed: int) -> Array:
    """For each row: its probability, whether it is bad, is covered, and its fit is sound."""
    with tempfile.TemporaryDirectory() as name:
        table, saved = Path(name) / "series.csv", Path(name) / "fit"
        truth, bad = simulate(table, 500, case, seed)
        result, _ = fit(
            command, table, "--threads", 1, "--ess", 400, "--no-figures", "--out", saved
        )
        text = subprocess.check_output([command, "predict", str(saved), "--threads", "1"])
        band = np.genfromtxt(io.BytesIO(text), delimiter=",", names=True)
        points = np.genfromtxt(saved / "points.csv", delimiter=",", names=True)
    covered = (band["low"] < truth) & (truth < band["high"])
    sound = np.full(truth.size, result["verdict"]["ok"])
    return np.column_stack([points["outlier_probability"], bad, covered, sound])


def calibration(command: str, _: Path) -> Iterator[Row]:
    cases = ["clean", "5% outliers", "outliers from the priors"]
    for case in [*cases, "runs of five, scattered", "runs of five, level"]:
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            rows = np.vstack(list(pool.map(partial(one_series, command, case), range(100))))
        stated, bad, covered, sound = rows.T
        figures = {"Case": case, "Sound": f"{sound.mean():.0%}"}
        figures["Covered"] = f"{covered.mean():.1%}"
        figures["At outliers"] = f"{covered[bad == 1].mean():.1%}" if bad.any() else ""
        for low, high in ((0, 0.1), (0.1, 0.5), (0.5, 0.9), (0.9, 1)):
            among = (low < stated) & (stated <= high)
            shares = f"{stated[among].mean():.3f} / {bad[among].mean():.3f}" if among.any() else ""
            figures[f"{low} to {high}"] = f"{shares} ({among.sum()})"
        yield figures


def evidence(command: str, folder: Path) -> Iterator[Row]:
    for rows, seeds in ((100, 30), (1000, 12), (10_000, 8)):
        simulate(folder / "robust-series.csv", rows, "2% outliers", 1)
        options = ("--evidence", "--evidence-error", 0.05, "--ess", 400, "--seed")
        runs = [
            fit(command, folder / "robust-series.csv", *options, seed)[0] for seed in range(seeds)
        ]
        yield {
            "Rows": f"{rows:,}",
            "Seeds": seeds,
            "Scatter": f"{np.std([run['evidence']['log_z'] for run in runs], ddof=1):.2g}",
            "Stated error": f"{np.mean([run['evidence']['error'] for run in runs]):.2g}",
            "Seconds": f"{np.mean([run['sampler']['seconds'] for run in runs]):.2g}",
        }


def main() -> None:
    jobs = {"scaling": scaling, "calibration": calibration, "evidence": evidence}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("command")
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    for row in jobs[args.job](args.command, args.folder):
        print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
