"""The data of a fit: one table or several, each with any covariance."""

from collections.abc import Mapping
from typing import Any

from inlier import _core
from inlier._columns import library_of
from inlier._table import is_path, is_stream, selected, whole_table
from inlier._types import Keywords


def _is_table(value: Any) -> bool:
    if isinstance(value, Mapping) or is_stream(value):
        return True
    if library_of(value) in ("numpy", "astropy"):
        return bool(getattr(getattr(value, "dtype", None), "names", None))
    return hasattr(type(value), "columns") or hasattr(type(value), "column_names")


def _tables_in(data: Any) -> dict[str, Any]:
    """Columns beside tables make the table with no name."""
    if not isinstance(data, dict) or not data:
        return {"": data}
    if all(is_path(value) or _is_table(value) for value in data.values()):
        return {str(name): value for name, value in data.items()}
    tables = {str(name): value for name, value in data.items() if _is_table(value)}
    columns = {name: value for name, value in data.items() if str(name) not in tables}
    return {"": columns if tables else data} | tables


def _covariances_for(names: list[str], given: Any) -> Mapping[str, Any]:
    if given is None:
        return {}
    by_name = given if isinstance(given, dict) else {names[0] if len(names) == 1 else "": given}
    if by_name.keys() - set(names):
        raise ValueError(f"covariance is a dict by table, with keys among {', '.join(names)}")
    return by_name


def data_of(data: Any, keywords: Keywords) -> _core.Table:
    given = _tables_in(data)
    covariances = _covariances_for(list(given), keywords.get("covariance"))
    tables = []
    for name, own in given.items():
        table = whole_table(own, keywords | {"member": name} if any(given) else keywords, {})
        if name in covariances:
            table = table.with_covariance(whole_table(covariances[name], {}, {}))
        tables.append((name, table))
    return selected(_core.Table.stack(tables), keywords)
