"""Orbits and transits beside RadVel and batman, and the TOI-141 evidence beside nautilus."""

import json
import shlex
import subprocess
from pathlib import Path

from environments import PLANETS, run_peer

ROOT = Path(__file__).resolve().parent.parent
TOI_141 = ROOT.parent / "shared" / "data" / "robust" / "rv_toi141.csv"
ORBIT = ["period=3.5", "t0=0"]
TRANSIT = "transit(x, period, t0, r, a, inclination=i, u1=u1, u2=u2, e={0}, omega={1})"
STAR = [*ORBIT, "r=0.1", "a=9", "i=1.53589", "u1=0.4", "u2=0.2"]
CURVES = {
    "kepler_rv": ("kepler_rv(x, period, t0, k, {0}, {1})", "0", "27", *ORBIT, "k=10"),
    "transit, a month": (TRANSIT, "0", "27", *STAR),
    "transit, within it": (TRANSIT, "-0.06", "0.06", *STAR),
}


def curves(folder: Path) -> None:
    print("\n### planet-curves\n\n| Curve | e | Peer, ns a row | inlier | With gradient | Lead |")
    print("|---|--:|--:|--:|--:|--:|")
    for peer in run_peer(PLANETS, folder, "run_planets.py") or []:
        formula, *words = CURVES[peer["curve"]]
        if peer["e"] > 0:
            words = [formula.format("e", "w"), *words, f"e={peer['e']}", "w=1.047"]
        else:
            words = [formula.format(0, 0), *words]
        own = json.loads(subprocess.check_output([folder / "inlier_shape_bench", *words]))
        theirs, ours, both = peer["ns_per_row"], own["ns_per_row"], own["ns_with_gradient"]
        times = f"{theirs:.0f} | {ours:.1f} | {both:.1f} | {theirs / ours:.1f}"
        print(f"| {peer['curve']} | {peer['e']} | {times} |", flush=True)


def evidence(folder: Path) -> None:
    if not TOI_141.exists():
        print(f"planet-evidence is left out: it needs {TOI_141}")
        return
    print("\n### planet-evidence\n\n| | Seconds | Calls | log Z |\n|---|--:|--:|--:|")
    model = ROOT / "tests" / "fit" / "robust" / "toi141_two.inlier"
    words = [folder.parent / "inlier", "fit", TOI_141, model, "--sampler", "nested", "--json"]
    fit = json.loads(subprocess.check_output(list(map(str, words))))
    own = {"peer": "inlier", "calls": fit["sampler"]["evaluations"]} | fit["sampler"]
    peers = run_peer(PLANETS, folder, f"run_planets.py {shlex.quote(str(TOI_141))}") or []
    for one in [own | fit["evidence"], *peers]:
        log_z = f"{one['log_z']:.3f} ± {one['error']:.3f}"
        print(f"| {one['peer']} | {one['seconds']:.1f} | {one['calls']:,} | {log_z} |")


WORKLOADS = {"planet-curves": curves, "planet-evidence": evidence}
