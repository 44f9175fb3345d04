"""The folder that a catalogue on Dask is saved in, by the caller and by every worker."""

import json
import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from uuid import uuid4


class Folder:
    """Each file appears whole, and a partition's share only after its points."""

    def __init__(self, path: str) -> None:
        self.path = Path(path).absolute()
        self.points = self.path / "points"
        self.results = self.path / "results.parquet"
        self._shares = self.path / ".shares"

    def prepare(self, partitions: int, request: dict[str, Any], restart: bool) -> None:
        names = (self.points.name, self.results.name, "catalogue.json", "summary.json")
        taken = [name for name in names if os.path.lexists(self.path / name)]
        if taken and not self._shares.is_dir():
            raise ValueError(
                f"cannot save to '{self.path}': its {taken[0]} is not part of an earlier run on "
                "Dask. Choose another folder."
            )
        asked = self._shares / "request.json"
        earlier = json.loads(asked.read_bytes()) if asked.exists() and not restart else request
        if changes := [name for name in request if earlier.get(name) != request[name]]:
            raise ValueError(
                f"'{self.path}' holds a catalogue from before a change in {', '.join(changes)}. "
                "Add restart=True to discard it, or choose another folder."
            )
        self._shares.mkdir(parents=True, exist_ok=True)
        self.points.mkdir(exist_ok=True)
        self.results.unlink(missing_ok=True)
        shutil.rmtree(self._shares / "scratch", ignore_errors=True)
        (self._shares / "scratch").mkdir()
        numbers = {name.stem.removeprefix("part-") for name in self.points.glob("part-*.parquet")}
        for number in map(int, filter(str.isdigit, numbers)):
            if restart or number >= partitions:
                self.discard(number)
        self.place(asked, lambda file: file.write_text(json.dumps(request)))

    def finished(self, number: int, opening: bytes) -> bytes | None:
        file = self._shares / str(number)
        share = file.read_bytes() if file.exists() and self._part(number).exists() else b""
        return share if share.startswith(opening) else None

    def discard(self, number: int) -> None:
        (self._shares / str(number)).unlink(missing_ok=True)
        self._part(number).unlink(missing_ok=True)

    def keep(self, number: int, share: bytes, points: Any) -> None:
        self.discard(number)
        self.place(self._part(number), lambda file: points.to_parquet(file, index=False))
        self.place(self._shares / str(number), lambda file: file.write_bytes(share))

    def even_out_points(self) -> None:
        """A partition with no fitted group knows nothing of each observation's own columns."""
        import pandas
        from pyarrow.parquet import read_schema

        columns = {part: read_schema(part).names for part in self.points.glob("part-*.parquet")}
        widest = max(columns.values(), key=len)
        for part in (part for part, names in columns.items() if len(names) < len(widest)):
            whole = pandas.read_parquet(part).reindex(columns=widest)
            self.place(part, partial(whole.to_parquet, index=False))

    def place(self, file: Path, write: Callable[[Path], object]) -> None:
        scratch = self._shares / "scratch" / uuid4().hex
        try:
            write(scratch)
            scratch.replace(file)
        finally:
            scratch.unlink(missing_ok=True)

    def _part(self, number: int) -> Path:
        return self.points / f"part-{number:05}.parquet"
