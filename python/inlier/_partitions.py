"""Cuts a catalogue into Dask tasks, each of which has all the rows of its groups."""

import os
import unicodedata
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import dask
import dask.dataframe
import numpy as np
import pandas

from inlier import _core
from inlier._columns import cells_of, library_of
from inlier._labels import samples_of
from inlier._options import Reading
from inlier._share import KEY, ROW, Files, Work
from inlier._table import (
    Table,
    conditions_in,
    expanded,
    is_parquet,
    table_of,
)
from inlier._types import AnyArray, Keywords

# These depend on the data alone, so that a run resumes on a cluster of any size.
ROWS_IN_A_PARTITION = 50_000
FILES_IN_A_PARTITION = 200
FEWEST_PARTITIONS = 16
GROUPS_IN_A_SAMPLE = 100
_OF_FILES = Reading.__optional_keys__ - {"where", "threads", "missing", "decimal", "dates"}


class FramePlan:
    def __init__(self, data: Any, work: Work, client: Any) -> None:
        keywords = work.keywords
        self._client = client
        frame, units = _as_frame(data, keywords)
        if units is None and (idle := keywords.keys() & _OF_FILES):
            raise ValueError(f"with Dask, {min(idle)} does not apply to a frame")
        columns = [str(name) for name in frame.columns]
        if any(map(_counts_rows, conditions_in(keywords))) and "row" not in columns:
            raise ValueError("with Dask, where cannot read row; select on a column")
        # One row of anything shows which columns the names stand for.
        blank = table_of(dict.fromkeys(columns, 0.0), {"only": keywords["only"]})
        self.by = _core.Groups.by(blank, keywords["by"]).columns
        frame = frame.rename(columns=dict(zip(frame.columns, columns, strict=True)))[blank.names]
        typical = data if isinstance(data, pandas.DataFrame | dict) else frame._meta_nonempty
        self.samples = samples_of(typical, self.by) if units is None or data is typical else {}

        self._lengths = frame.map_partitions(len).compute(scheduler=client).to_numpy()
        if not self._lengths.any():
            raise ValueError("the table has no rows of data")
        firsts = np.cumsum(self._lengths) - self._lengths + 1
        meta = frame._meta.assign(**{ROW: 0, KEY: np.uint64(0)})
        self._frame = frame.map_partitions(_keyed, firsts, self.by, meta=meta)
        sent = {key: keywords[key] for key in keywords.keys() - _OF_FILES}
        self.work = replace(work, keywords=sent, columns=columns, units=units or {})

    def some_groups(self) -> _core.Groups:
        """Whole ones, since a few rows of each might fail for being few."""
        for number in np.flatnonzero(self._lengths):
            keys = self._frame[KEY].partitions[int(number)].unique().compute(scheduler=self._client)
            for chosen in (np.sort(keys)[:GROUPS_IN_A_SAMPLE], keys):
                if groups := self._groups_with_keys(chosen):
                    return groups
        raise ValueError("no row of the table is in a group")

    def tasks(self) -> list[Any]:
        count = int(max(FEWEST_PARTITIONS, self._lengths.sum() // ROWS_IN_A_PARTITION))
        # Dask chooses how to shuffle by the scheduler.
        with dask.config.set(scheduler=self._client) if self._client else nullcontext():
            parts = self._frame.shuffle(KEY, npartitions=count).to_delayed()
        fit = dask.delayed(self.work.fit_frame, pure=False)
        return [fit(number, part) for number, part in enumerate(parts)]

    def groups_with(self, cells: tuple[Any, ...]) -> _core.Groups:
        if groups := self._groups_with_keys(_keys_of([np.array([cell]) for cell in cells])):
            return groups
        raise ValueError("the data no longer have that group")

    def _groups_with_keys(self, keys: Any) -> _core.Groups | None:
        rows = self._frame.map_partitions(_with_keys, np.asarray(keys), meta=self._frame._meta)
        return self.work.groups_in(rows.compute(scheduler=self._client).sort_values(ROW))


class FilesPlan:
    def __init__(self, files: Files, work: Work) -> None:
        self._files = [(label, os.path.abspath(path)) for label, path in files]
        self.work = work
        self.by = ["file"]
        self.samples = samples_of({"file": [""]}, self.by)

    def some_groups(self) -> _core.Groups:
        return self._groups_of(self._files[:GROUPS_IN_A_SAMPLE])

    def tasks(self) -> list[Any]:
        files = self._files
        count = min(len(files), max(FEWEST_PARTITIONS, len(files) // FILES_IN_A_PARTITION))
        fit = dask.delayed(self.work.fit_files, pure=False)
        return [fit(number, files[number::count]) for number in range(count)]

    def groups_with(self, _: object) -> _core.Groups:
        return self._groups_of(self._files)

    def _groups_of(self, files: Files) -> _core.Groups:
        return _core.Groups.of_files(files, self.work.keywords, conditions_in(self.work.keywords))


def _counts_rows(condition: str) -> bool:
    names = _core.Request(["y ~ 0"], [], {}).names_to_read([condition]) or []
    return "row" in map(str.lower, names)


def _as_frame(data: Any, keywords: Keywords) -> tuple[Any, dict[str, str] | None]:
    """With the columns' units, if it had to be read into memory."""
    units = None
    if is_parquet(data):
        data = dask.dataframe.read_parquet(expanded(data))
    elif not isinstance(data, dask.dataframe.DataFrame):
        if library_of(data) != "pandas":
            whole = Table(table_of(data, keywords | {"only": None, "where": []}))
            data, units = pandas.DataFrame(dict(whole)), whole.units
        data = data.reset_index(drop=not _has_labels_in_index(data))
        data = dask.dataframe.from_pandas(data, chunksize=10 * ROWS_IN_A_PARTITION, sort=False)
    return data.reset_index(drop=not _has_labels_in_index(data._meta)), units


def _has_labels_in_index(frame: Any) -> bool:
    return all(name is not None and name not in frame.columns for name in frame.index.names)


def _keyed(part: Any, firsts: Sequence[int], by: list[str], partition_info: Any = None) -> Any:
    rows = firsts[partition_info["number"]] + np.arange(len(part))
    return part.assign(**{ROW: rows, KEY: _keys_of([part[name] for name in by])})


def _with_keys(part: Any, keys: AnyArray) -> Any:
    return part[np.isin(part[KEY], keys)]


def _keys_of(columns: Sequence[Any]) -> AnyArray:
    """Equal for any two spellings of a label, so that its rows meet. Others may share one too."""

    def coarse(cell: Any) -> str:
        try:
            return f"{float(cell) + 0:.15g}"
        except ValueError:
            return unicodedata.normalize("NFC", cell).lower()

    keys = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        codes, cells = pandas.factorize(np.asarray(cells_of(column).values, object))
        # A missing cell has the code -1.
        hashes = pandas.util.hash_array(np.array([*map(coarse, cells), ""], object))
        keys = 31 * keys + hashes[codes]
    return keys
