"""A column of any library, as the cells that the native module takes."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np

from inlier._types import AnyArray, Mask
from inlier._units import without_unit

EPOCH = np.datetime64(0, "us")
_LIBRARIES = frozenset({"astropy", "numpy", "pandas", "polars", "pyarrow"})
DAY = np.timedelta64(1, "D")


class Cells(NamedTuple):
    values: AnyArray | list[str]
    missing: Mask | None = None
    unit: str = ""
    dates: bool = False


def library_of(thing: object) -> str:
    """The package that its class comes from, past any subclass. Nothing is imported to tell."""
    for kind in type(thing).__mro__:
        if (package := kind.__module__.partition(".")[0]) in _LIBRARIES:
            return package
    return ""


def _unwrapped(column: Any) -> tuple[Any, Any]:
    """Its values and its mask. Whole numbers stay whole, since they may be long identifiers."""
    match library_of(column):
        case "pandas" if hasattr(type(column), "isna"):
            dtype = column.dtype
            if isinstance(dtype, np.dtype) and dtype.kind != "O":
                return column.to_numpy(), None
            if getattr(dtype, "tz", None) is not None:
                return column.array.tz_convert(None), None
            if dtype.name == "category" and len(dtype.categories) > 0:
                codes = np.asarray(getattr(column, "array", column).codes)
                return np.asarray(dtype.categories)[codes], codes < 0
            if dtype.kind in "iufb":
                plain = getattr(dtype, "numpy_dtype", None)
                return column.to_numpy(plain, na_value=0), column.isna()
            return column, column.isna()
        case "polars" if column.has_nulls():
            filled = column.fill_null(0) if column.dtype.is_integer() else column
            return filled.to_numpy(), column.is_null().to_numpy()
        case "polars":
            return column.to_numpy(), None
        case "pyarrow" if hasattr(column.type, "value_type") and hasattr(column.type, "ordered"):
            return _unwrapped(column.cast(column.type.value_type))
        case "pyarrow" if column.null_count and "int" in str(column.type):
            return column.fill_null(0), np.asarray(column.is_null())
        case "astropy" | "numpy" if hasattr(column, "mask"):
            return getattr(column, "unmasked", column), column.mask
    return column, None


def _text(cell: object) -> str:
    if cell is None:
        return ""
    return (cell.decode() if isinstance(cell, bytes) else str(cell)).strip()


def cells_of(
    column: Any, rows: Callable[[], int] = lambda: 1, wanted_unit: Callable[[], Any] = lambda: None
) -> Cells:
    """A single value stands for as many cells as there are `rows`."""
    if type(column) is np.ndarray and column.ndim == 1 and column.dtype == np.float64:
        return Cells(np.ascontiguousarray(column))
    unit = ""
    if library_of(column) == "astropy":
        column, unit = without_unit(column, wanted_unit())
    values, mask = _unwrapped(column)
    array = np.asarray(values)
    if array.ndim == 0:
        array = np.broadcast_to(array, rows())
    elif array.size != len(array):
        raise ValueError(f"its shape is {array.shape}, and a column has one dimension")
    missing = None if mask is None else np.broadcast_to(mask, array.shape).flatten()
    array = array.reshape(-1)
    if array.dtype.kind == "O" and any(isinstance(cell, timedelta) for cell in array[:100]):
        array = array.astype("timedelta64[us]")
    kind = array.dtype.kind
    if kind == "f":
        return Cells(np.ascontiguousarray(array, np.float64), missing, unit)
    if kind == "b":
        return Cells(np.ascontiguousarray(array), missing)
    if kind in "iu" and (np.can_cast(array.dtype, np.int64) or (array < 2**63).all()):
        return Cells(np.ascontiguousarray(array, np.int64), missing, unit)
    if kind == "M":
        return Cells((array.astype(EPOCH.dtype) - EPOCH) / DAY, missing, dates=True)
    if kind == "m":
        return Cells(array / DAY, missing, "d")
    if kind == "c":
        raise ValueError("its numbers are complex")
    return Cells([_text(cell) for cell in array.tolist()], missing, unit)
