"""Reads tables of ten million rows, beside pandas and polars on the same cores."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import environments

ROWS = 10**7
# Each file, and the columns that are wanted of it.
FILES = {
    "full.csv": "x y yerr",
    "short.csv": "x y yerr",
    "wide.csv": "x y yerr",
    "labelled.csv": "star x y",
    "dated.csv": "time y",
}


def reading(folder: Path, cores: set[int]) -> None:
    def peer(*words: object) -> list[dict[str, float]]:
        script = shlex.join(["run_tables.py", *map(str, words)])
        return environments.run_peer(environments.TABLES, folder, script) or []

    peer("write", folder, ROWS)
    held = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    print(f"\n### tables, on {len(cores)} cores\n")
    print("| | MB | inlier, s | Peak MB | polars, s | pandas, s |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, columns in FILES.items():
        file = folder / name
        words = [str(folder / "inlier_table_bench"), str(file), *columns.split()]
        ours = json.loads(subprocess.check_output(words))
        [theirs] = peer("read", file, *columns.split())
        cells = [f"{file.stat().st_size / 1e6:.0f}", f"{ours['seconds']:.3f}"]
        cells += [f"{ours['megabytes']:.0f}", f"{theirs['polars']:.3f}", f"{theirs['pandas']:.3f}"]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    os.sched_setaffinity(0, held)
