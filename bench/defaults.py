"""Fits with nothing but a formula: their time, their accuracy and the periods that they find."""

import os
import shlex
from pathlib import Path
from typing import Any

import environments

PEERS = ["Theil–Sen", "Huber", "RANSAC", "soft_l1"]
LIGHT_CURVES = Path(__file__).resolve().parents[2] / "shared" / "data" / "lightcurves"


def report(folder: Path, cores: set[int]) -> None:
    def rows_of(what: str, place: Path) -> list[dict[str, Any]]:
        words = ["run_defaults.py", what, str(folder.parent / "inlier"), "--folder", str(place)]
        return environments.run_peer(environments.ROBUST, folder, shlex.join(words)) or []

    folder.mkdir(parents=True, exist_ok=True)
    print("\n### defaults\n\n| Fit | inlier, ms | SciPy, ms |\n|---|--:|--:|")
    for row in rows_of("speed", folder):
        print(f"| {row['case']} | {1e3 * row['inlier']:.0f} | {1e3 * row['scipy']:.0f} |")

    one_core = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    print(f"\n| Case | Covered | Flagged | inlier | {' | '.join(PEERS)} |\n|---{'|--:' * 7}|")
    for row in rows_of("accuracy", folder):
        ratios = [row["ratios"].get(name) for name in ["inlier", *PEERS]]
        cells = " | ".join("" if ratio is None else f"{ratio:.2f}" for ratio in ratios)
        print(f"| {row['case']} | {row['covered']:.0%} | {row['flagged']:.2%} | {cells} |")
    if LIGHT_CURVES.exists():
        stars = rows_of("periods", LIGHT_CURVES)
        for name in ("inlier", "lomb_scargle"):
            found = sum(abs(star[name] / star["period"] - 1) < 1e-3 for star in stars)
            print(f"\n{name}: {found} of {len(stars)} periods")
        print(f"\n{sum(star['sound'] for star in stars)} sound fits")
    else:
        print(f"\nThe periods are skipped: the light curves are not in {LIGHT_CURVES}")
    os.sched_setaffinity(0, one_core)
