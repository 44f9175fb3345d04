"""The workloads of the evidence and of Gaussian processes."""

import json
import math
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

import environments
from environments import CELERITE, EVIDENCE, JAXNS, TINYGP

GP = Path(__file__).resolve().parents[1] / "examples" / "gp"
TABLE, MODEL = GP / "gp_seed.csv", GP / "gp_rbf.inlier"
EVIDENCE_PEERS = [
    (EVIDENCE, "run_nautilus.py --live 500 --networks 0 --batch 500"),
    (EVIDENCE, "run_nautilus.py --live 500 --networks 0 --batch 5000 --n-eff 100000"),
    (EVIDENCE, "run_dynesty.py --bootstrap 0 --seeds 20"),
    (EVIDENCE, "run_ultranest.py --seeds 12"),
    (JAXNS, "run_jaxns.py --slices 2 --seeds 12"),
]


def drive(folder: Path, *arguments: object) -> Any:
    words = [folder / "inlier_process_bench", *arguments]
    return json.loads(subprocess.check_output([str(word) for word in words]))


def own_evidence(folder: Path, error: float) -> dict[str, Any]:
    runs = drive(folder, TABLE, MODEL, 100, error)
    exact = json.loads((GP / "exact.json").read_text())["rbf"]["log_z"]
    mean = {key: statistics.mean(run[key] for run in runs) for key in runs[0]}
    mean_square = statistics.mean((run["log_z"] - exact) ** 2 for run in runs)
    return {
        "warm_s": mean["seconds"],
        "calls": mean["calls"],
        "rms_error": math.sqrt(mean_square),
        "stated_error": mean["error"],
        "cost": mean["seconds"] * mean_square,
    }


def evidence(folder: Path) -> None:
    rows = {}
    for name, command in EVIDENCE_PEERS:
        [figures] = environments.run_peer(name, folder, command) or []
        rows[f"{figures['peer']} {command.partition(' ')[2]}"] = figures
    for error in (0.01, 0.002):
        rows[f"inlier --evidence-error {error}"] = own_evidence(folder, error)
    print("\n### gp-evidence\n")
    print("| | Warm s | Calls | RMS error | Stated error | Seconds × error² |")
    print("|---|--:|--:|--:|--:|--:|")
    for label, f in rows.items():
        errors = f"{f['rms_error']:.2g} | {f['stated_error']:.2g} | {f['cost']:.2g}"
        print(f"| {label} | {f['warm_s']:.3g} | {f['calls']:,.0f} | {errors} |")
    models = [GP / f"gp_{kernel}.inlier" for kernel in ("rbf", "matern12", "matern32")]
    start = time.perf_counter()
    subprocess.check_output([folder.parent / "inlier", "compare", TABLE, *models])
    print(f"\nThe whole of inlier compare, on three kernels: {time.perf_counter() - start:.2f} s")


def likelihood(folder: Path) -> None:
    print("\n### gp-likelihood\n")
    print("| Rows | Peers, µs | inlier, µs | With its gradient, µs |")
    print("|--:|---|--:|--:|")
    peers = environments.run_peer(EVIDENCE, folder, "run_dense.py") or []
    for table, peer in zip([TABLE, folder / "sine.csv"], peers, strict=True):
        own = drive(folder, table, MODEL)
        if not math.isclose(own["log_likelihood"], peer["log_likelihood"]["scipy"], rel_tol=1e-9):
            raise ValueError(f"the likelihoods differ: {own} and {peer}")
        times = ", ".join(f"{name} {value:,.1f}" for name, value in peer["microseconds"].items())
        print(f"| {peer['rows']} | {times} | {own['value']:,.1f} | {own['gradient']:,.1f} |")
    series_likelihood(folder)


def series_likelihood(folder: Path) -> None:
    def peer(name: str, command: str, small_loops: bool = False) -> dict[str, Any]:
        [figures] = environments.run_peer(name, folder, command, small_loops) or []
        return figures

    value, gradient = (peer(CELERITE, f"run_celerite2.py {flag}") for flag in ("", "--gradient"))
    rows = {value["peer"]: (value["ns_per_row"], gradient["ns_per_row"])}
    tiny = [peer(TINYGP, "run_tinygp.py", small_loops) for small_loops in (False, True)]
    rows[tiny[0]["peer"]] = (
        min(run["ns_per_row"] for run in tiny),
        min(run["ns_per_row_with_gradient"] for run in tiny),
    )
    own = drive(folder, folder / "series.csv", GP / "gp_matern32.inlier")
    if not math.isclose(own["log_likelihood"], tiny[0]["log_likelihood"], rel_tol=1e-9):
        raise ValueError(f"the likelihoods differ: {own} and {tiny[0]}")
    rows["inlier"] = (own["value"] / 100, own["gradient"] / 100)  # From µs for 100,000 rows.
    print("\n| 100,000 rows | ns per row | With the gradient |\n|---|--:|--:|")
    for label, (alone, with_gradient) in rows.items():
        print(f"| {label} | {alone:.0f} | {with_gradient:.0f} |")


def calibration(folder: Path) -> None:
    print("\n### calibration\n", flush=True)
    subprocess.run([folder / "inlier_calibration"], check=True)


WORKLOADS = {"gp-evidence": evidence, "gp-likelihood": likelihood, "calibration": calibration}
