"""What a catalogue says of each row."""

from collections.abc import Sequence

import numpy as np

from inlier._types import AnyArray, Floats

_ALWAYS = ("row", "curve", "curve_sd", "residual", "outlier_probability", "used")


def by_table_row(gathered: dict[str, Floats], rows: int) -> dict[str, AnyArray]:
    """Every row of the table, with NaN where none was fitted."""
    own = _complete(gathered)
    places = own["row"].astype(np.int64) - 1
    points: dict[str, AnyArray] = {}
    for name, values in own.items():
        points[name] = np.full(rows, np.nan)
        points[name][places] = values
    return points | {"row": np.arange(1, rows + 1), "used": points["used"] == 1}


def by_file(gathered: dict[str, Floats], labels: Sequence[str]) -> dict[str, AnyArray]:
    """The rows of each file that was fitted, in turn."""
    own = _complete(gathered)
    files = np.array(labels, dtype=object)[gathered["group"].astype(np.int64)]
    return {"file": files} | own | {"row": own["row"].astype(np.int64), "used": own["used"] == 1}


def _complete(gathered: dict[str, Floats]) -> dict[str, Floats]:
    own = {name: values for name, values in gathered.items() if name != "group"}
    return dict.fromkeys(_ALWAYS, np.empty(0)) | own
