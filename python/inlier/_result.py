"""What fits, comparisons and checks have in common."""

import os
import warnings
from collections.abc import Mapping
from typing import Any, Generic, Self, TypeVar, Unpack

from inlier import _core
from inlier._options import Drawing, Reading, checked
from inlier._records import Verdict
from inlier._stack import data_of
from inlier._table import expanded, table_of
from inlier._types import Keywords, Path
from inlier._verdict import parse_verdict, reword_summary

Native = TypeVar("Native", _core.Fit, _core.Comparison, _core.Check)
Savable = TypeVar("Savable", _core.Fit, _core.Comparison)
_OVERLAYS = ("truth", "mark", "against")


class FitWarning(UserWarning):
    """The result should not be trusted. Its `verdict` has the reasons, each with a remedy."""


def name_overlays(keywords: Keywords) -> None:
    """Moves arrays that are given for truth, mark or against into a table of their own."""
    arrays = {key: keywords[key] for key in _OVERLAYS if not isinstance(keywords.get(key, ""), str)}
    if arrays:
        keywords.update({key: key for key in arrays}, table=table_of(arrays, {}))


def html_of(text: str, figure: _core.Figure) -> str:
    from base64 import b64encode
    from html import escape

    source = "data:image/svg+xml;base64," + b64encode(figure.svg().encode()).decode()
    return f'<pre>{escape(text)}</pre><img src="{source}" alt="{escape(figure.caption)}">'


class Result(Generic[Native]):
    def __init__(self, native: Native) -> None:
        self._native: Native = native

    @property
    def verdict(self) -> Verdict:
        """Whether to trust this, and why not."""
        return parse_verdict(self._native.verdict())

    def summary(self) -> str:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        import json

        return dict(json.loads(self._native.json()))

    def __repr__(self) -> str:
        return self.summary().strip("\n")

    def _main_figure(self) -> _core.Figure:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        return html_of(repr(self), self._main_figure())

    def _warn(self, stacklevel: int) -> Self:
        if not self._native.ok:
            text = "\n".join(["Do not trust this result.", *self.verdict.problems])
            warnings.warn(text, FitWarning, stacklevel=stacklevel + 1)
        return self


class Saved(Result[Savable]):
    """It pickles as the files of a saved result, which every later release opens."""

    _native_type: type[Savable]
    # The data and how they were read, for a column that only a later figure needs.
    _source: tuple[Any, Keywords] | None = None

    def summary(self, *, quantiles: bool = False, all: bool = False) -> str:
        """The text that the command prints, with its `--quantiles` and `--all`."""
        return reword_summary(self._native.summary(quantiles, all))

    def save(self, folder: Path, *, figures: bool | None = None) -> None:
        """Write the folder that `--out` writes. It replaces only an earlier result's files.

        With `figures=False` it has no report.html or figures.
        """
        self._native.save(expanded(folder), figures)

    def save_report(self, folder: Path, *, data: Any = None, **options: Unpack[Drawing]) -> None:
        """Write report.html and the figures alone, as `inlier report` does."""
        self._native.save_report(expanded(folder), self._drawing(data, options))

    def _drawing(self, data: Any, options: Mapping[str, Any]) -> Keywords:
        keywords = checked(options, Drawing.__optional_keys__)
        names: list[str] = [
            keywords[key] for key in _OVERLAYS if isinstance(keywords.get(key), str)
        ]
        name_overlays(keywords)
        if data is not None:
            keywords["source"] = data_of(data, {"only": [*names, *self._columns()]})
        elif self._source is not None and names and set(names) - {"row", *self._columns()}:
            data, given = self._source
            reading = {key: given[key] for key in given.keys() & Reading.__optional_keys__}
            reading.pop("where", None)
            keywords["source"] = data_of(data, reading | {"only": [*names, *self._columns()]})
        return keywords

    def _columns(self) -> list[str]:
        raise NotImplementedError

    def __getstate__(self) -> dict[str, bytes]:
        from pathlib import Path
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as folder:
            self.save(folder, figures=False)
            files = filter(Path.is_file, Path(folder).rglob("*"))
            return {os.path.relpath(file, folder): file.read_bytes() for file in files}

    def __setstate__(self, files: dict[str, bytes]) -> None:
        from pathlib import Path
        from tempfile import TemporaryDirectory

        with TemporaryDirectory() as folder:
            for name, content in files.items():
                Path(folder, name).parent.mkdir(exist_ok=True)
                Path(folder, name).write_bytes(content)
            self._native = self._native_type.load(folder)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, _: object) -> Self:
        return self
