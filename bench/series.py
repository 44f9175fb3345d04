"""Default fits of long series with outliers: their time, memory and calibration."""

import os
import shlex
from pathlib import Path
from typing import Any

import environments


def rows_of(what: str, folder: Path, cores: set[int]) -> list[dict[str, Any]]:
    words = ["run_series.py", what, str(folder.parent / "inlier"), str(folder)]
    one_core = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    rows = environments.run_peer(environments.ROBUST, folder, shlex.join(words)) or []
    os.sched_setaffinity(0, one_core)
    return rows


def table_of(name: str, rows: list[dict[str, Any]]) -> None:
    print(f"\n### {name}\n\n| {' | '.join(rows[0])} |\n{'|--:' * len(rows[0])}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row.values()))} |")


def scaling(folder: Path, cores: set[int]) -> None:
    table_of("gp-series", rows_of("scaling", folder, cores))


def calibration(folder: Path, cores: set[int]) -> None:
    table_of("gp-calibration", rows_of("calibration", folder, cores))
    table_of("gp-calibration: log Z", rows_of("evidence", folder, cores))


WORKLOADS = {"gp-series": scaling, "gp-calibration": calibration}
