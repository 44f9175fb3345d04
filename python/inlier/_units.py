"""Astropy's units and times, as plain numbers in the unit that their use calls for."""

from typing import Any

import numpy as np

DAY = "d"


def _is_time(column: Any) -> bool:
    return hasattr(type(column), "jd1") and hasattr(column, "utc")


def _is_duration(column: Any) -> bool:
    return hasattr(type(column), "jd1") and hasattr(type(column), "to")


def unit_of_errors(value: Any) -> Any:
    """That which an error of this column should have; None if the column has no unit."""
    if _is_duration(value):
        return _unit_of_duration(value)
    if _is_time(value) or np.asarray(value[:1] if np.ndim(value) else value).dtype.kind in "mM":
        return DAY
    unit = getattr(value, "unit", None)
    return getattr(unit, "function_unit", unit)


def _unit_of_duration(duration: Any) -> str:
    return "s" if duration.format == "sec" else DAY


def _plain_time(time: Any, wanted: Any) -> tuple[Any, str]:
    """Julian dates of any kind stay numbers, and their unit says which they are."""
    form, _, scale = str(wanted or f"{time.format}, {time.scale}").partition(", ")
    if form.endswith("jd") and scale in time.SCALES and form in time.FORMATS:
        return getattr(time, scale).to_value(form), f"{form}, {scale}"
    return time.utc.datetime64, ""


def without_unit(column: Any, wanted: Any) -> tuple[Any, str]:
    """In the `wanted` unit if astropy can convert to it, and otherwise in its own."""
    if _is_duration(column):
        column = column.to(_unit_of_duration(column))
    elif _is_time(column):
        return _plain_time(column, wanted)
    own = getattr(column, "unit", None)
    if own is None:
        return column, ""
    if wanted is None or column.dtype.kind not in "iuf" or not own.is_equivalent(wanted):
        return column, str(own)
    values = np.ma.array(own.to(wanted, np.asarray(column)), mask=getattr(column, "mask", False))
    return values, str(wanted)
