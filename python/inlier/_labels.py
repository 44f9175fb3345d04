"""The labels of groups, which the library holds as text, in the type that the data gave them."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from inlier._columns import EPOCH, Cells, cells_of
from inlier._table import columns_in, is_path, is_stream
from inlier._types import AnyArray

_WHOLE = re.compile(r"0|-?[1-9]\d*")
_DECIMAL = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e[-+]\d+)?")


def text_of(cells: Sequence[str]) -> str:
    """As `--group` takes it."""
    return ",".join(f'"{cell}"' if len(cells) > 1 and "," in cell else cell for cell in cells)


def samples_of(data: Any, names: list[str]) -> dict[str, Cells]:
    """The first cell of each of these columns, if the data are in memory."""
    if is_path(data) or is_stream(data):
        return {}
    found, column = columns_in(data)
    wanted = {name: column(found.index(name)) for name in names if name in found}
    return {name: cells_of(cells[:1]) for name, cells in wanted.items() if np.ndim(cells) > 0}


def typed(labels: list[str], sample: Cells | None) -> AnyArray:
    """With no sample they are numbers if that loses nothing."""
    values = None if sample is None else sample.values
    if isinstance(values, list):
        return np.array(labels, dtype=object)
    if sample is not None and sample.dates:
        return np.array([label.removesuffix("Z") for label in labels], EPOCH.dtype)
    if values is not None and values.dtype == bool:
        return np.array([label == "true" for label in labels])
    if values is not None and values.dtype.kind == "f":
        return np.array(labels, np.float64)
    if all(map(_WHOLE.fullmatch, labels)):
        wholes = [int(label) for label in labels]
        return np.array(wholes, np.int64 if max(map(abs, wholes)) < 2**63 else object)
    if all(map(_DECIMAL.fullmatch, labels)) and len(set(map(float, labels))) == len(set(labels)):
        return np.array(labels, np.float64)
    return np.array(labels, dtype=object)
