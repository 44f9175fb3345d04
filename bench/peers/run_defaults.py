"""The command with nothing but a formula, beside the usual robust fits. Prints JSON lines."""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from astropy.timeseries import LombScargle
from scipy import optimize, stats
from simulated import CASES, LINE, Array, Curve, Table, simulate
from sklearn.linear_model import HuberRegressor, RANSACRegressor

Row = dict[str, Any]
CURVE_FIT = """
import sys, numpy as np
from numpy import exp, sin, pi
from scipy.optimize import curve_fit
x, y = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1, unpack=True)
print(curve_fit(lambda x, {names}: {formula}, x, y, {truth})[0])
"""
TIMED: dict[str, tuple[int, str, dict[str, float]]] = {
    "line, 100 rows": (100, "a*x + b", {"a": 2, "b": 5}),
    "decay, 1,000 rows": (1000, "a*exp(-x/tau) + b", {"a": 40, "tau": 2.5, "b": 3}),
    "peak on a slope, 1,000 rows": (
        1000,
        "a*exp(-((x - m)/w)**2) + b + c*x",
        {"a": 12, "m": 6.1, "w": 0.4, "b": 3, "c": 0.5},
    ),
    "sinusoid, 1,000 rows": (
        1000,
        "a*sin(2*pi*x/p + f) + b",
        {"a": 4, "p": 0.37, "f": 1, "b": 3},
    ),
    "decay, 100,000 rows": (100_000, "a*exp(-x/tau) + b", {"a": 40, "tau": 2.5, "b": 3}),
}


def fit(command: str, table: str, model: str) -> Row:
    words = [command, "fit", "-", model, "--json", "--threads", "1"]
    done = subprocess.run(words, input=table, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        raise RuntimeError(done.stderr)
    result: Row = json.loads(done.stdout)
    return result


def peer_estimates(table: Table, curve: Curve) -> dict[str, float]:
    good = ~table.bad
    told = optimize.curve_fit(
        curve.function, table.true_x[good], table.true_y[good], curve.truth, table.sd[good]
    )
    x, y = table.x, np.maximum(table.y, table.limit)
    soft = optimize.least_squares(lambda p: curve.function(x, *p) - y, curve.guess, loss="soft_l1")
    found = {"told": told[0][0], "soft_l1": soft.x[0]}
    if curve.formula == LINE.formula:
        found["Theil–Sen"] = stats.theilslopes(y, x)[0]
        found["Huber"] = HuberRegressor(max_iter=1000).fit(x[:, None], y).coef_[0]
        found["RANSAC"] = RANSACRegressor(random_state=0).fit(x[:, None], y).estimator_.coef_[0]
    return found


def accuracy(command: str, count: int) -> Iterator[Row]:
    for case, curve in CASES:
        tables = [simulate(case, curve, seed) for seed in range(count)]
        model = f"y ~ {curve.formula}"
        with ThreadPoolExecutor(2) as pool:
            fits = list(pool.map(fit, [command] * count, map(Table.csv, tables), [model] * count))
        ours = [one["parameters"][curve.watched] for one in fits]
        peers = [peer_estimates(table, curve) for table in tables]
        misses = {name: np.array([one[name] for one in peers]) for name in peers[0]}
        misses["inlier"] = np.array([one["mean"] for one in ours])
        truth = curve.truth[0]
        errors = {name: np.sqrt(np.mean((all_ - truth) ** 2)) for name, all_ in misses.items()}
        flagged = sum(
            not table.bad[outlier["row"] - 1]
            for table, one in zip(tables, fits, strict=True)
            for outlier in one["outliers"]
        )
        yield {
            "case": f"{case}, {'line' if curve.watched == 'slope' else 'decay'}",
            "ratios": {name: error / errors["told"] for name, error in errors.items()},
            "bias": (misses["inlier"].mean() - truth) / misses["inlier"].std(),
            "covered": np.mean([one["low"] <= truth <= one["high"] for one in ours]),
            "flagged": flagged / sum(int((~table.bad).sum()) for table in tables),
            "sound": np.mean([one["verdict"]["ok"] for one in fits]),
        }


def median_seconds(words: list[str], count: int) -> float:
    times = []
    for _ in range(count):
        began = time.perf_counter()
        subprocess.run(words, capture_output=True, check=True)
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def speed(command: str, folder: Path) -> Iterator[Row]:
    random = np.random.default_rng(1)
    for name, (rows, formula, truth) in TIMED.items():
        x = random.uniform(0, 10, rows)
        y: Array = eval(formula, {"x": x, "exp": np.exp, "sin": np.sin, "pi": np.pi, **truth})
        y += random.normal(size=rows) * np.where(random.uniform(size=rows) < 0.1, 20, 1)
        file = folder / "defaults.csv"
        np.savetxt(file, np.c_[x, y], delimiter=",", header="x,y", comments="")
        script = CURVE_FIT.format(names=", ".join(truth), formula=formula, truth=[*truth.values()])
        count = 11 if rows < 10_000 else 3
        yield {
            "case": name,
            "inlier": median_seconds([command, "fit", str(file), f"y ~ {formula}"], count),
            "scipy": median_seconds([sys.executable, "-c", script, str(file)], count),
        }


def periods(command: str, folder: Path) -> Iterator[Row]:
    def read(name: str) -> Any:
        return np.genfromtxt(folder / name, delimiter=",", names=True, dtype=None, encoding="utf8")

    rows = read("rrlyrae_g.csv")
    frequencies = np.arange(0.001, 10, 5e-5)

    def one_star(star: Any) -> Row:
        own = rows[rows["star"] == star["star"]]
        lines = [f"{row['mjd']},{row['mag']},{row['mag_err']}" for row in own]
        table = "\n".join(["mjd,mag,mag_err", *lines])
        result = fit(command, table, "mag ~ level + a*sin(2*pi*mjd/period + phase)")
        power = LombScargle(own["mjd"], own["mag"], own["mag_err"]).power(frequencies)
        return {
            "period": float(star["period"]),
            "inlier": result["modes"][0]["parameters"]["period"]["mean"],
            "lomb_scargle": 1 / frequencies[np.argmax(power)],
            "sound": result["verdict"]["ok"],
            "seconds": result["sampler"]["seconds"],
        }

    with ThreadPoolExecutor(2) as pool:
        yield from pool.map(one_star, read("periods.csv"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["accuracy", "speed", "periods"])
    parser.add_argument("command")
    parser.add_argument("--tables", type=int, default=300)
    parser.add_argument("--folder", type=Path)
    args = parser.parse_args()
    if args.what == "accuracy":
        found = accuracy(args.command, args.tables)
    else:
        found = (speed if args.what == "speed" else periods)(args.command, args.folder)
    for row in found:
        print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
