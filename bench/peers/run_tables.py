"""Usage: run_tables.py write FOLDER ROWS, or run_tables.py read FILE COLUMN..."""

import json
import statistics
import sys
import timeit
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl


def write(folder: Path, rows: int) -> None:
    if (folder / "dated.csv").exists():
        return
    random = np.random.default_rng(1)
    x = random.uniform(0, 100, rows)
    line = pl.DataFrame({"x": x, "y": random.normal(2 * x, 3), "yerr": random.uniform(1, 4, rows)})
    line.write_csv(folder / "full.csv")
    line.write_csv(folder / "short.csv", float_precision=4)
    others = {name: random.normal(0, 100, rows) for name in "abcde"}
    wide = line.with_columns(**others).select("a", "x", "b", "c", "y", "yerr", "d", "e")
    wide.write_csv(folder / "wide.csv", float_precision=5)
    stars = "HD " + pl.Series(np.arange(rows) // 100).cast(pl.String)
    line.with_columns(star=stars).write_csv(folder / "labelled.csv", float_precision=4)
    times = pl.from_epoch(pl.Series(1_500_000_000 + 7 * np.arange(rows)))
    dated = line.select("y").with_columns(time=times)
    dated.write_csv(folder / "dated.csv", float_precision=4, datetime_format="%Y-%m-%d %H:%M:%S")


def read(file: str, columns: list[str]) -> None:
    dates = [name for name in columns if name == "time"]
    calls = {
        "polars": lambda: pl.read_csv(file, columns=columns, try_parse_dates=bool(dates)),
        "pandas": lambda: pd.read_csv(file, usecols=columns, parse_dates=dates),
    }
    times = {name: timeit.repeat(call, number=1, repeat=9) for name, call in calls.items()}
    print(json.dumps({name: statistics.median(found) for name, found in times.items()}))


if sys.argv[1] == "write":
    write(Path(sys.argv[2]), int(sys.argv[3]))
else:
    read(sys.argv[2], sys.argv[3:])
