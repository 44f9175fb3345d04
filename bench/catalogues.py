"""Catalogues: speed beside NumPyro, two cores, memory, coverage, and real light curves."""

import csv
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import environments
from environments import NEW_NUMPYRO, OLD_NUMPYRO

BENCH = Path(__file__).resolve().parent
LINE = BENCH.parent / "examples" / "line" / "line_global.inlier"
STARS = BENCH.parents[1] / "shared" / "data" / "lightcurves"
SINUSOID = "mag ~ level + a*sin(2*pi*mjd/period + phase)"
ROWS = 200
Truth = dict[str, float]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    out: Path

    def results(self) -> Iterator[dict[str, str]]:
        with open(self.out / "results.csv") as file:
            yield from csv.DictReader(file)


def fit(folder: Path, cores: set[int], *words: object) -> Run:
    """The whole command, from reading the table to writing the page."""
    out = folder / "catalogue"
    command = [folder.parent / "inlier", "fit", *words, "--out", out, "--restart"]
    began = time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)),
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{command} failed")
    return Run(time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6, out)


def rows_of(rng: random.Random, count: int, truth: Truth) -> list[str]:
    rows = []
    for _ in range(count):
        x, error = rng.uniform(0, 100), rng.uniform(2, 4)
        sd = truth["sigma_out"] if rng.random() < truth["frac"] else error
        rows.append(
            f"{x:.5f},{rng.gauss(truth['alpha'] * x + truth['beta'], sd):.5f},{error:.5f}\n"
        )
    return rows


def even_table(folder: Path, groups: int) -> Path:
    """Past the first thousand, the groups repeat under new labels."""
    path = folder / f"groups-{groups}.csv"
    if not path.exists():
        rng = random.Random(0)
        truth = {"alpha": 0.47, "beta": 31, "sigma_out": 40, "frac": 0.15}
        distinct = [rows_of(rng, ROWS, truth) for _ in range(1000)]
        with open(path, "w") as file:
            file.write("group,x,y,yerr\n")
            for group in range(groups):
                file.write(f"{group},".join(["", *distinct[group % 1000]]))
    return path


def speed(folder: Path, cores: set[int]) -> None:
    table = even_table(folder, 1000)
    print("\n### catalogue\n\n| | Groups a second | Median ESS | ESS/s |\n|---|--:|--:|--:|")
    for peer, small_loops in ((OLD_NUMPYRO, False), (NEW_NUMPYRO, True)):
        for batch in (1, 8, 64):
            words = f"run_catalogue.py {table} --groups 128 --batch {batch}"
            for one in environments.run_peer(peer, folder, words, small_loops) or []:
                figures = f"{one['groups_per_s']:.1f} | {one['ess']:.0f} | {one['ess_per_s']:,.0f}"
                print(f"| {one['peer']}, {batch} at a time | {figures} |", flush=True)
    words = f"{folder.parent / 'inlier'} fit {table} {LINE} --by group --json"
    lines = subprocess.run(words.split(), capture_output=True, check=True).stdout.splitlines()
    ess = [min(p["ess_bulk"] for p in json.loads(line)["parameters"].values()) for line in lines]
    for own in ({max(cores)}, set(sorted(cores)[-2:])):
        runs = [fit(folder, own, table, LINE, "--by", "group") for _ in range(3)]
        seconds = statistics.median(run.seconds for run in runs)
        figures = f"{1000 / seconds:.1f} | {statistics.median(ess):.0f} | {sum(ess) / seconds:,.0f}"
        print(f"| inlier, cores: {len(own)} | {figures} |", flush=True)


def memory(folder: Path, cores: set[int]) -> None:
    print("\n### catalogue-memory\n")
    print("| Groups | Seconds | Peak MB | Beyond the table |\n|--:|--:|--:|--:|")
    for groups in (1000, 100_000):
        run = fit(folder, cores, even_table(folder, groups), LINE, "--by", "group", "--ess", 100)
        beyond = run.megabytes - groups * ROWS * 4 * 8 / 1e6
        print(
            f"| {groups:,} | {run.seconds:.0f} | {run.megabytes:.0f} | {beyond:.0f} |", flush=True
        )


def coverage(folder: Path, cores: set[int]) -> None:
    """The truths come from the model's priors, and the rows are shuffled."""
    rng = random.Random(1)
    truths, rows = [], []
    for group in range(10_000):
        truth = {name: rng.uniform(0, 100) for name in ("alpha", "beta")}
        truths.append(truth | {"sigma_out": abs(rng.gauss(0, 100)), "frac": rng.uniform(0, 0.5)})
        size = round(10 * 30 ** rng.random())
        rows += [f"{group},{row}" for row in rows_of(rng, size, truths[-1])]
    rng.shuffle(rows)
    table = folder / "groups-uneven.csv"
    table.write_text("".join(["group,x,y,yerr\n", *rows]))
    print("\n### catalogue-coverage\n")
    print("| Model | Seconds | Sound | Retried | Covered |\n|---|--:|--:|--:|---|")
    for model, names in ((LINE, list(truths[0])), ("y ~ alpha*x + beta", ["alpha", "beta"])):
        run = fit(folder, cores, table, model, "--by", "group")
        results = list(run.results())

        def share(holds: Callable[[Any], bool], results: list[Any] = results) -> str:
            return f"{statistics.mean(map(holds, results)):.2%}"

        def covers(name: str) -> Callable[[Any], bool]:
            return lambda one: (
                float(one[f"{name}_low"] or "nan")
                <= truths[int(one["group"])][name]
                <= float(one[f"{name}_high"] or "nan")
            )

        verdicts = share(lambda one: one["ok"] == "true"), share(lambda one: one["attempts"] != "1")
        covered = ", ".join(f"{name} {share(covers(name))}" for name in names)
        print(f"| {Path(model).name} | {run.seconds:.0f} | {' | '.join(verdicts)} | {covered} |")


def stars(folder: Path, cores: set[int]) -> None:
    if not STARS.exists():
        print(f"\nThe light curves are not in {STARS}, so they are left out.", file=sys.stderr)
        return
    curves = STARS / "rrlyrae_g.csv"
    with open(STARS / "periods.csv") as file:
        periods = {one["star"]: float(one["period"]) for one in csv.DictReader(file)}
    spoilt = {line.split(",")[0] for line in curves.read_text().split() if line.endswith("99.999")}
    cleaned = f"mag < 99 and ({' or '.join(f'star == {star}' for star in spoilt)})"
    print("\n### catalogue-stars\n")
    print("| Model | Seconds | Sound | Periods to 0.1% | Largest move by a placeholder, in sd |")
    print("|---|--:|--:|--:|--:|")
    for name, model in (("A sinusoid", SINUSOID), ("Fourier", BENCH / "models" / "fourier.inlier")):
        run = fit(folder, cores, curves, model, "--by", "star")
        found = {one["star"]: one for one in run.results()}
        sound = sum(one["ok"] == "true" for one in found.values())
        right = sum(abs(float(found[star]["period"]) / p - 1) < 1e-3 for star, p in periods.items())
        moves = [
            abs(float(one[key]) - float(found[one["star"]][key])) / float(one[f"{key}_sd"])
            for one in fit(
                folder, cores, curves, model, "--by", "star", "--where", cleaned
            ).results()
            for key in ("period", "level")
        ]
        print(f"| {name} | {run.seconds:.0f} | {sound} | {right} | {max(moves):.2g} |", flush=True)


WORKLOADS = {
    "catalogue": speed,
    "catalogue-memory": memory,
    "catalogue-coverage": coverage,
    "catalogue-stars": stars,
}
