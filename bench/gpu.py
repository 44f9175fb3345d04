"""Catalogues on a GPU, beside NumPyro on the same card."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from catalogues import BENCH, LINE, even_table

GROUPS = 20_000
ESS = ("--ess", 400)


def lines_of(*words: object, **variables: str) -> list[dict[str, Any]]:
    output = subprocess.check_output(list(map(str, words)), env=os.environ | variables, text=True)
    return [json.loads(line) for line in output.splitlines() if line.startswith("{")]


def row(name: str, groups: int, seconds: float, ess: float) -> None:
    print(
        f"| {name} | {groups:,} | {seconds:.2f} | {groups / seconds:,.0f} | {ess:,.0f} |",
        flush=True,
    )


def own(build: Path, name: str, groups: int, model: object, *words: object) -> None:
    """The first run opens the device, and is left out."""
    table = even_table(build / "bench", groups)
    driver = build / "bench" / "inlier_catalogue_bench"
    runs = lines_of(driver, table, model, *words, "--repeats", 4 if groups <= GROUPS else 2)[1:]
    if runs[0]["sound"] < 0.999 * groups:
        sys.exit(f"only {runs[0]['sound']} of {groups} groups are sound")
    row(name, groups, statistics.median(run["seconds"] for run in runs), runs[0]["ess"])


def cold_start(build: Path) -> None:
    """The whole command, on few groups: with nothing compiled, and then with its kernels kept."""
    table = even_table(build / "bench", 100)
    words = build / "inlier", "fit", table, LINE, "--by", "group", "--device", "gpu"
    with tempfile.TemporaryDirectory() as cache:
        for name in ("Nothing compiled", "Kernels kept"):
            began = time.perf_counter()
            lines_of(*words, XDG_CACHE_HOME=cache, CUDA_CACHE_DISABLE="1")
            print(f"{name}: {time.perf_counter() - began:.2f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=BENCH.parent / "build")
    parser.add_argument("--python", default=sys.executable, help="with numpyro and jax[cuda13]")
    args = parser.parse_args()

    print("| | Groups | Seconds | Groups a second | Median ESS |\n|---|--:|--:|--:|--:|")
    table = even_table(args.build / "bench", GROUPS)
    script = BENCH / "peers" / "run_catalogue.py"
    (peer,) = lines_of(args.python, script, table, "--groups", GROUPS, "--batch", GROUPS)
    name = f"{peer['peer']} on {peer['device']}, after compiling for {peer['compile_s']:.0f} s"
    row(name, GROUPS, GROUPS / peer["groups_per_s"], peer["ess"])
    for groups in (GROUPS // 10, GROUPS, 10 * GROUPS):
        own(args.build, "inlier, `--ess 400`", groups, LINE, *ESS)
    own(args.build, "inlier", GROUPS, LINE)
    own(args.build, "inlier on the CPU, `--ess 400`", GROUPS // 10, LINE, *ESS, "--device", "cpu")
    for device in ("gpu", "cpu"):
        name = f"The default line, `--device {device}`"
        own(args.build, name, GROUPS // 20, "y ~ a*x + b", "--device", device)
    cold_start(args.build)


if __name__ == "__main__":
    main()
