"""Times inlier beside its peers, on the same cores, and prints Markdown tables."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import catalogues
import defaults
import drawing
import environments
import package
import planets
import processes
import series
import tables
from environments import CMDSTAN, NEW_NUMPYRO, OLD_NUMPYRO

BENCH = Path(__file__).resolve().parent
LINE = BENCH.parent / "examples" / "line"
Figures = dict[str, Any]


class Peer(NamedTuple):
    environment: str
    arguments: str = ""
    small_loops: bool = False


class Workload(NamedTuple):
    table: Path  # In the folder of saved tables, unless absolute.
    model: Path
    seeds: int
    peers: list[Peer]


def both_numpyros(*settings: str) -> list[Peer]:
    versions = [(OLD_NUMPYRO, False), (NEW_NUMPYRO, True)]
    return [Peer(name, arguments, loops) for name, loops in versions for arguments in settings]


def other_model(name: str) -> Workload:
    peers = both_numpyros("--seeds 5", "--seeds 5 --raw-mass", "--seeds 5 --raw-mass --mass diag")
    return Workload(Path(f"{name}.csv"), BENCH / "models" / f"{name}.inlier", 21, peers)


SHORT = "--chains 1 --draws 300"
WORKLOADS = {
    "line-20": Workload(
        LINE / "line_outlier.dat",
        LINE / "line_global.inlier",
        101,
        [*both_numpyros(""), Peer(CMDSTAN)],
    ),
    "line-per-point": Workload(
        LINE / "line_outlier.dat",
        LINE / "line_per_point.inlier",
        101,
        [*both_numpyros("--mass diag"), Peer(CMDSTAN, "--mass diag")],
    ),
    "line-100k": Workload(
        Path("line-100000.dat"),
        LINE / "line_global.inlier",
        5,
        [
            Peer(OLD_NUMPYRO, f"{SHORT} --seeds 3 --raw-mass"),
            Peer(NEW_NUMPYRO, f"{SHORT} --seeds 3 --raw-mass"),
            Peer(CMDSTAN, f"{SHORT} --seeds 1 --mass diag"),
        ],
    ),
    "gp-outliers": Workload(
        processes.TABLE,
        processes.GP / "gp_outliers_rbf.inlier",
        21,
        [Peer(NEW_NUMPYRO, "--mass diag --seeds 2", small_loops=True)],
    ),
    "poisson": other_model("poisson"),
    "sinusoid": other_model("sinusoid"),
    "regression": other_model("regression"),
}
# A child's peak memory starts from this process's, so the largest outputs are read last.
SCALING = [("line_per_point", 10**k) for k in (3, 4)] + [("line_global", 10**k) for k in (5, 6, 7)]


class Bench:
    def __init__(self, build: Path) -> None:
        self.build = build.resolve()
        self.folder = self.build / "bench"

    def save_tables(self, line_rows: list[int]) -> None:
        python = environments.python_command(NEW_NUMPYRO, self.folder) or []
        script = [str(BENCH / "peers" / "workloads.py"), str(self.folder)]
        subprocess.run([*python, *script, *map(str, line_rows)], check=True)

    def library(self, table: Path, model: Path, *seeds_and_draws: int) -> Figures:
        words = [self.folder / "inlier_bench", table, model, *seeds_and_draws]
        return dict(json.loads(subprocess.check_output([str(word) for word in words])))

    def command(self, table: Path, model: Path, seeds: int) -> Figures:
        """Medians over fresh processes."""
        runs = []
        for seed in range(1, seeds + 1):
            words = [self.build / "inlier", "fit", table, model, "--json", "--seed", seed]
            start = time.perf_counter()
            with subprocess.Popen([str(word) for word in words], stdout=subprocess.PIPE) as process:
                output = process.stdout.read() if process.stdout else b""
                _, _, usage = os.wait4(process.pid, 0)
            cold = time.perf_counter() - start
            fit = json.loads(output)
            ess = min(parameter["ess_bulk"] for parameter in fit["parameters"].values())
            seconds = fit["sampler"]["seconds"]
            runs.append((seconds, cold, ess / seconds, usage.ru_maxrss / 1e3))
        medians = map(statistics.median, zip(*runs, strict=True))
        return dict(zip(["warm_s", "cold_s", "ess_per_s", "megabytes"], medians, strict=True))

    def peer(self, workload: str, peer: Peer) -> Figures | None:
        script = "run_cmdstan.py" if peer.environment == CMDSTAN else "run_numpyro.py"
        command = f"{script} {workload} {peer.arguments}"
        lines = environments.run_peer(peer.environment, self.folder, command, peer.small_loops)
        if lines is None:
            print("CmdStan is left out: installing it needs conda or micromamba.", file=sys.stderr)
            return None
        return lines[-1]

    def compare(self, name: str) -> None:
        table, model, seeds, peers = WORKLOADS[name]
        table = self.folder / table
        results = {peer: self.peer(name, peer) for peer in peers}
        rows = {f"{r['peer']} {peer.arguments}": r for peer, r in results.items() if r}
        best = max(figures["ess_per_s"] for figures in rows.values())
        rows["inlier, command"] = self.command(table, model, seeds)
        rows["inlier, C++"] = self.library(table, model, seeds)
        rows["inlier, C++, 1000 draws a chain"] = self.library(table, model, seeds, 1000)
        print(f"\n### {name}\n")
        print("| | Warm s | Cold s | ns per gradient | ESS/s | Against the best peer |")
        print("|---|--:|--:|--:|--:|--:|")
        for label, figures in rows.items():
            cold = f"{figures['cold_s']:.3g}" if "cold_s" in figures else ""
            times = [figures[key] for key in figures if key.startswith("ns_per")]
            gradient = f"{min(times):,.0f}" if times else ""
            rate = f"{figures['ess_per_s']:,.0f} | {figures['ess_per_s'] / best:.1f}"
            print(
                f"| {label} | {figures['warm_s']:.3g} | {cold} | {gradient} | {rate} |", flush=True
            )

    def scaling(self) -> None:
        print("\n### scaling\n")
        print("| Model | Rows | Whole command, s | Peak MB | ns per row per gradient |")
        print("|---|--:|--:|--:|--:|")
        for name, rows in SCALING:
            table, model = self.folder / f"line-{rows}.dat", LINE / f"{name}.inlier"
            whole = self.command(table, model, 1)
            gradient = self.library(table, model, 0)["ns_per_gradient"] / rows
            figures = f"{whole['cold_s']:.3g} | {whole['megabytes']:.0f} | {gradient:.2f}"
            print(f"| {name} | {rows:,} | {figures} |", flush=True)


def main() -> None:
    names = [
        *WORKLOADS,
        *processes.WORKLOADS,
        *series.WORKLOADS,
        *planets.WORKLOADS,
        *catalogues.WORKLOADS,
        "figures",
        "python",
        "tables",
        "defaults",
        "scaling",
    ]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=names, help=f"any of {', '.join(names)}")
    parser.add_argument("--build", type=Path, default=BENCH.parent / "build")
    parser.add_argument("--python", type=Path, help="one that has the wheel installed")
    args = parser.parse_args()
    if unknown := set(args.workloads) - set(names):
        parser.error(f"no such workload: {', '.join(sorted(unknown))}")

    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})  # Every child inherits the one core.
    bench = Bench(args.build)
    sizes = {10**5}
    if "scaling" in args.workloads:
        sizes.update(rows for _, rows in SCALING)
    if "figures" in args.workloads:
        sizes.update(drawing.LINE_ROWS)
    if set(args.workloads) - {"tables", "defaults", *catalogues.WORKLOADS, *planets.WORKLOADS}:
        bench.save_tables(sorted(sizes))
    for name in args.workloads:
        if name == "scaling":
            bench.scaling()
        elif name == "tables":
            tables.reading(bench.folder, cores)
        elif name == "defaults":
            defaults.report(bench.folder, cores)
        elif name == "python":
            package.report(bench.folder, args.python or bench.build / "python3" / "bin" / "python")
        elif name == "figures":
            drawing.figures(bench.folder)
        elif name in catalogues.WORKLOADS:
            catalogues.WORKLOADS[name](bench.folder, cores)
        elif name in series.WORKLOADS:
            series.WORKLOADS[name](bench.folder, cores)
        elif name in planets.WORKLOADS:
            planets.WORKLOADS[name](bench.folder)
        elif name in processes.WORKLOADS:
            processes.WORKLOADS[name](bench.folder)
        else:
            bench.compare(name)


if __name__ == "__main__":
    main()
