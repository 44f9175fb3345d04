"""What a Dask worker does with one partition of a catalogue."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from inlier import _core, _types
from inlier._columns import Cells, cells_of
from inlier._gpu import find_compiler
from inlier._parquet_folder import Folder
from inlier._points import by_file, by_table_row
from inlier._table import conditions_in
from inlier._types import Keywords

ROW = "__inlier_row__"
KEY = "__inlier_key__"
Files = Sequence[tuple[_types.Path, _types.Path]]


@dataclass(frozen=True)
class Work:
    """It travels to every worker, so it holds the models' text and not their files' names."""

    sources: list[tuple[str, str]]
    keywords: Keywords
    folder: Folder | None
    # Every column, even one that is not read, since a note may name it.
    columns: list[str] = field(default_factory=list)
    units: dict[str, str] = field(default_factory=dict)

    def request(self) -> _core.Request:
        texts, names = [one[0] for one in self.sources], [one[1] for one in self.sources]
        find_compiler(self.keywords)
        return _core.Request(texts, names, {"threads": 1} | self.keywords)

    def groups_in(self, frame: Any) -> _core.Groups | None:
        """The frame is in the order of the input."""

        def load(index: int) -> Cells:
            name = self.columns[index]
            cells = cells_of(frame[name])
            return cells._replace(unit=self.units.get(name, cells.unit))

        if len(frame) == 0:
            return None
        reading = {"threads": 1, "is_part": True} | self.keywords
        table = _core.Table.from_arrays(self.columns, load, reading)
        try:
            for condition in conditions_in(self.keywords):
                table = table.where(condition)
            return _core.Groups.by(table, self.keywords["by"])
        except ValueError as error:
            # That is no fault in a partition, as it would be in a whole table.
            if str(error).startswith("no row of"):
                return None
            raise

    def fit_frame(self, number: int, frame: Any) -> bytes | None:
        frame = frame.drop(columns=KEY).sort_values(ROW)

        def points_of(gathered: dict[str, Any]) -> Any:
            results = by_table_row(gathered, len(frame)) | {"row": frame[ROW].to_numpy()}
            data = frame.drop(columns=ROW).rename(columns=lambda n: "data." * (n in results) + n)
            return data.assign(**results)[["row", *data.columns, *list(results)[1:]]]

        groups = self.groups_in(frame)
        if groups is None and self.folder is not None:
            self.folder.keep(number, b"", points_of({}))
        rows = np.ascontiguousarray(frame[ROW]).data
        return None if groups is None else self._fit(number, groups, points_of, rows)

    def fit_files(self, number: int, files: Files) -> bytes:
        import pandas

        groups = _core.Groups.of_files(files, self.keywords, conditions_in(self.keywords))
        labels = [os.fspath(label) for label, _ in files]

        def points_of(gathered: dict[str, Any]) -> Any:
            return pandas.DataFrame(by_file(gathered, labels)).astype({"file": "string"})

        return self._fit(number, groups, points_of, memoryview(b""))

    def _fit(
        self,
        number: int,
        groups: _core.Groups,
        points_of: Callable[[dict[str, Any]], Any],
        rows: memoryview,
    ) -> bytes:
        from hashlib import sha256

        request = self.request()
        if self.folder is None:
            return _core.fit_share(request, groups, False)[0]
        # The points also depend on where the rows stood.
        stamp = sha256(rows).digest()
        saved = self.folder.finished(number, stamp + _core.opening_of_share(request, groups))
        if saved is None:
            share, gathered = _core.fit_share(request, groups, True)
            self.folder.keep(number, saved := stamp + share, points_of(gathered))
        return saved[len(stamp) :]
