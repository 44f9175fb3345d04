"""Whatever holds the data, as a native table."""

import io
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Unpack

import numpy as np

from inlier import _core
from inlier._columns import DAY, EPOCH, Cells, cells_of, library_of
from inlier._frozen import Frozen
from inlier._options import Reading, checked
from inlier._types import AnyArray, Floats, Keywords, Path
from inlier._units import unit_of_errors


def columns_of(native: _core.Table) -> dict[str, AnyArray]:
    return {name: _array_of(*native.column(index)) for index, name in enumerate(native.names)}


def _array_of(kind: str, numbers: Floats, labels: list[str]) -> AnyArray:
    if kind == "text":
        return np.array(labels)
    if kind == "date":
        ticks = np.round(numbers * (DAY / np.timedelta64(1, "us")))
        return np.asarray(EPOCH + ticks.astype("timedelta64[us]"))
    return numbers == 1 if kind == "boolean" and not np.isnan(numbers).any() else numbers


class Table(Frozen[AnyArray]):
    """A read-only dict of columns, which `fit` and any data frame take. It pickles as a dict."""

    def __init__(self, native: _core.Table) -> None:
        super().__init__(columns_of(native))
        self._native = native

    def __repr__(self) -> str:
        return self._native.summary() + "".join(f"Note: {note}\n" for note in self.notes)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    @property
    def units(self) -> dict[str, str]:
        """Each column's unit, which is empty if it has none."""
        return self._native.units

    @property
    def notes(self) -> list[str]:
        """What the reader passed over that may have been data."""
        return self._native.notes()


def read(data: Any, **options: Unpack[Reading]) -> Table:
    """Read a table as `fit` would: text, ECSV, IPAC, CDS, VOTable, FITS or xlsx.

    A column with a cell that is no plain number, such as "<0.3", is an array of text.
    Printing the table shows how it was understood, as `inlier table` does. `where` selects the
    rows to fit, and removes none.
    """
    return Table(table_of(data, checked(options, Reading.__optional_keys__)))


def expanded(path: Path) -> str:
    return os.path.expanduser(os.fspath(path))


def is_path(data: object) -> bool:
    return isinstance(data, str | os.PathLike)


def is_parquet(data: Any) -> bool:
    """A file of that name, or a folder of them."""
    if not is_path(data):
        return False
    if not os.path.isdir(path := expanded(data)):
        return path.endswith(".parquet") and os.path.exists(path)
    return any(name.endswith(".parquet") for _, _, names in os.walk(path) for name in names)


def is_stream(data: object) -> bool:
    return isinstance(data, io.IOBase)


def selections_in(keywords: Keywords) -> list[Any]:
    where = keywords.get("where", [])
    is_several = isinstance(where, list | tuple) and not any(map(_is_truth, where[:1]))
    return list(where) if is_several else [where]


def _is_truth(value: object) -> bool:
    return isinstance(value, int | np.bool_)


def conditions_in(keywords: Keywords) -> list[str]:
    return [one for one in selections_in(keywords) if isinstance(one, str)]


def columns_in(data: Any) -> tuple[list[str], Callable[[int], Any]]:
    library = library_of(data)
    if isinstance(data, Mapping):
        keys = list(getattr(data, "variables", data))  # With an xarray's coordinates.
    elif library == "pandas" and data.ndim == 2:
        return _columns_in_frame(data)
    elif library == "pandas" and getattr(data, "name", None) and hasattr(data, "to_frame"):
        return _columns_in_frame(data.to_frame())
    elif library == "polars" and hasattr(type(data), "collect"):
        raise ValueError("the data are a lazy frame: give what its collect() returns")
    elif library == "polars" and hasattr(type(data), "to_series"):
        return data.columns, data.to_series
    elif library == "pyarrow" and hasattr(data, "column_names"):
        keys = data.column_names
    elif library == "astropy" and hasattr(data, "colnames"):
        keys = data.colnames
    elif library in ("astropy", "numpy") and data.dtype.names:
        keys = data.dtype.names
    elif np.ndim(data) == 1:
        name = getattr(data, "name", None)
        return [name if isinstance(name, str) else ""], lambda _: data
    elif np.ndim(data) == 2:
        matrix = np.asanyarray(data)
        return [""] * matrix.shape[1], lambda index: matrix[:, index]
    else:
        raise ValueError(
            f"the data are of type {type(data).__name__}. Give a path, a dict of arrays, or a "
            "pandas, polars or astropy table."
        )
    return [str(key) for key in keys], lambda index: data[keys[index]]


def _columns_in_frame(frame: Any) -> tuple[list[str], Callable[[int], Any]]:
    keys = frame.columns.tolist()
    nameless = keys == list(range(len(keys)))
    levels = [] if nameless else [n for n in frame.index.names if n is not None and n not in keys]
    # To make a Series of each column would cost more than all the rest of a call.
    stored = getattr(frame, "_get_column_array", lambda _: None)

    def column(index: int) -> Any:
        if index >= len(keys):
            return frame.index.get_level_values(levels[index - len(keys)])
        values = stored(index)
        is_plain = isinstance(values, np.ndarray) and values.dtype.kind != "O"
        return values if is_plain else frame.iloc[:, index]

    return ["" if nameless else str(key) for key in [*keys, *levels]], column


def _from_memory(data: Any, keywords: Keywords, units: Mapping[str, str]) -> _core.Table:
    names, column = columns_in(data)
    places: Sequence[int] = range(len(names))
    if keywords.get("only") is None and library_of(data) == "astropy":
        # The default line is looking for its columns, and a column of vectors is none of them.
        places = [i for i in places if column(i).ndim < 2]

    def rows() -> int:
        return next((len(column(i)) for i in places if np.ndim(column(i)) > 0), 1)

    def unit_for(name: str) -> Any:
        if name in units:
            return units[name] or None
        measured = next((i for i in places if _core.is_error_of(name, names[i])), None)
        return None if measured is None else unit_of_errors(column(measured))

    def load(place: int) -> Cells:
        name = names[places[place]]
        try:
            return cells_of(column(places[place]), rows, lambda: unit_for(name))
        except (TypeError, ValueError) as error:
            raise ValueError(f"column {name!r} cannot be read: {error}") from None

    return _core.Table.from_arrays([names[i] for i in places], load, keywords)


def whole_table(data: Any, keywords: Keywords, units: Mapping[str, str]) -> _core.Table:
    if isinstance(data, Table):
        if keywords.keys() & (Reading.__optional_keys__ - {"where", "threads"}):
            raise ValueError("this table is already read: give the options for that to inlier.read")
        return data._native
    if is_parquet(data):
        import pyarrow.parquet

        data = pyarrow.parquet.read_table(expanded(data))
    if is_path(data):
        return _core.Table.read(expanded(data), keywords)
    if is_stream(data):
        content = data.read()
        content = content.encode() if isinstance(content, str) else content
        return _core.Table.parse(content, str(getattr(data, "name", "the stream")), keywords)
    return _from_memory(data, keywords, units)


def table_of(data: Any, keywords: Keywords, units: Mapping[str, str] | None = None) -> _core.Table:
    """`units` are those to convert columns to. An error takes the unit of its value."""
    return selected(whole_table(data, keywords, units or {}), keywords)


def selected(table: _core.Table, keywords: Keywords) -> _core.Table:
    for selection in selections_in(keywords):
        table = table.where(selection) if isinstance(selection, str) else _masked(table, selection)
    return table


def _masked(table: _core.Table, selection: Any) -> _core.Table:
    cells = cells_of(selection)
    if isinstance(cells.values, list) or cells.values.dtype != bool:
        raise ValueError("where takes a condition, or an array with True or False for each row")
    mask = cells.values if cells.missing is None else cells.values & ~cells.missing
    earlier = table.selected
    if earlier is not None and earlier.shape == mask.shape:
        mask = mask & earlier
    if not mask.any():
        raise ValueError("where is False in every row")
    return table.select(mask)
