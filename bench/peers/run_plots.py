"""Times a corner plot and a rank plot of the draws in a saved fit."""

import csv
import io
import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import arviz
import corner
import numpy as np
from matplotlib import pyplot


def seconds(draw: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        draw()
        pyplot.savefig(io.BytesIO(), format="svg")
        pyplot.close("all")
        times.append(time.perf_counter() - start)
    return round(statistics.median(times), 3)


def main() -> None:
    with (Path(sys.argv[1]) / "draws.csv").open() as file:
        rows = list(csv.DictReader(file))
    names = [name for name in list(rows[0])[2:] if not name.endswith("__")]
    draws = np.array([[float(row[name]) for name in names] for row in rows])
    by_chain = draws.T.reshape(len(names), int(rows[-1]["chain"]), -1)
    data = arviz.from_dict(dict(zip(names, by_chain, strict=True)))
    marks = {"quantiles": [0.16, 0.5, 0.84], "levels": [0.68, 0.95], "show_titles": True}
    plots: dict[str, Callable[[], object]] = {
        "corner.corner": lambda: corner.corner(draws, labels=names, smooth=1, **marks),
        "arviz.plot_trace": lambda: arviz.plot_trace(data, kind="rank_bars"),
    }
    print(json.dumps({name: seconds(draw) for name, draw in plots.items()}))


if __name__ == "__main__":
    main()
