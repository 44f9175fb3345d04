"""What drawing adds to a saved fit, beside corner.py and ArviZ on the same draws."""

import shlex
import statistics
import subprocess
import time
from pathlib import Path

import environments

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
LINE_MODEL = EXAMPLES / "line" / "line_global.inlier"
LINE_ROWS = [10**5, 10**6]


def seconds(repeats: int, *words: object) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        subprocess.run([str(word) for word in words], stdout=subprocess.DEVNULL, check=True)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def figures(folder: Path) -> None:
    command, out = folder.parent / "inlier", folder / "saved"
    gp: list[object] = [
        EXAMPLES / "gp" / "gp_seed.csv",
        EXAMPLES / "gp" / "gp_rbf.inlier",
        "--sampler",
        "nested",
    ]
    fits: dict[str, tuple[int, list[object]]] = {
        **{f"{rows:,} rows": (3, [folder / f"line-{rows}.dat", LINE_MODEL]) for rows in LINE_ROWS},
        "gp": (21, gp),
        "line-20": (21, [EXAMPLES / "line" / "line_outlier.dat", LINE_MODEL]),
    }
    print("\n### figures\n")
    print("| | Saved bare, s | With figures, s | inlier report, s | Page, kB |")
    print("|---|--:|--:|--:|--:|")
    for name, (repeats, words) in fits.items():
        bare = seconds(repeats, command, "fit", *words, "--out", out, "--no-figures")
        whole = seconds(repeats, command, "fit", *words, "--out", out)
        again = seconds(repeats, command, "report", out)
        size = (out / "report.html").stat().st_size / 1e3
        print(f"| {name} | {bare:.3g} | {whole:.3g} | {again:.3g} | {size:.0f} |", flush=True)
    script = shlex.join(["run_plots.py", str(out)])
    [peer] = environments.run_peer(environments.PLOTS, folder, script) or []
    print(f"\nOn line-20's draws, as SVG and once imported: {peer}")
