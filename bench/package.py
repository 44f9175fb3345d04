"""The Python package beside the C++ library, and what it costs to start."""

import json
import statistics
import subprocess
from pathlib import Path

from drawing import EXAMPLES, LINE_MODEL, seconds

ROWS = 10**5
IMPORT = (
    "import numpy, time; t = time.perf_counter(); import inlier; print(time.perf_counter() - t)"
)


def milliseconds(value: float | None) -> str:
    return "" if value is None else f"{float(f'{1e3 * value:.3g}'):,g}"


def report(folder: Path, python: Path) -> None:
    """`python` has the wheel installed."""
    line = EXAMPLES / "line" / "line_outlier.dat"
    script = Path(__file__).with_name("python_features.py")
    columns = []
    for table, repeats in [(line, 41), (folder / f"line-{ROWS}.dat", 3)]:
        words = [table, LINE_MODEL, LINE_MODEL.with_stem("line_plain"), folder / "saved", repeats]
        for program in ([folder / "inlier_feature_bench"], [python, script]):
            columns.append(json.loads(subprocess.check_output([str(w) for w in program + words])))
    print("\n### python\n")
    print(f"| Milliseconds | 20 rows: C++ | Python | {ROWS:,} rows: C++ | Python |")
    print("|---|--:|--:|--:|--:|")
    for name in columns[1]:
        print(f"| {name} | {' | '.join(milliseconds(one.get(name)) for one in columns)} |")
    imports = (float(subprocess.check_output([python, "-c", IMPORT])) for _ in range(21))
    print(f"\nimport inlier, after numpy: {milliseconds(statistics.median(imports))} ms")
    for name, command in [
        ("built", folder.parent / "inlier"),
        ("wheel's", python.with_name("inlier")),
    ]:
        whole = seconds(21, command, "fit", line, LINE_MODEL)
        print(f"The {name} command on line-20: {milliseconds(whole)} ms")
