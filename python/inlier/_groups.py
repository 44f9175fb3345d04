"""The calls that fit a catalogue and open a saved one."""

import os
from collections.abc import Iterable
from typing import Any, Unpack

from inlier import _core
from inlier._catalogue import Catalogue
from inlier._frozen import Frozen
from inlier._labels import samples_of
from inlier._options import Grouping, checked
from inlier._points import by_file, by_table_row
from inlier._progress import Watching
from inlier._request import request_for, request_for_several, with_evidence
from inlier._table import conditions_in, expanded, is_parquet, is_path, selections_in, table_of
from inlier._types import AnyArray, Keywords, Path


def fit_groups(
    data: Any, model: Path | Iterable[Path] | None = None, **options: Unpack[Grouping]
) -> Catalogue:
    """Fit one model to every group of a table, on all cores, and give a row for each.

    >>> stars = fit_groups("survey.csv", "mag ~ m + a*sin(2*pi*t/period + phase)", by="star")
    >>> stars["period"], stars["period_sd"], stars["mode_weight"], stars["ok"]
    >>> stars.group(4099).plot()

    Parameters
    ----------
    data
        What `fit` takes, or a Dask frame. Without `by`, a list of files or a folder of them, each
        of which is a group.
    model
        As for `fit`. A list or a dict of several compares them in each group.
    by
        The column, or a list of columns, whose values make the groups.
    out, restart
        A folder that gets the groups as they finish. The same call takes up again whatever it
        finds there, unless `restart` discards that.
    client
        A `dask.distributed.Client` to fit on. With Dask, `out` gets Parquet.
    options
        Those of `fit`, with the names of columns in place of arrays.

    A group that cannot be fitted has its reason in the table, and warns with `FitWarning`.
    """
    keywords = with_evidence(checked(options, Grouping.__optional_keys__))
    if "covariance" in keywords:
        raise ValueError("a catalogue takes no covariance")
    client = keywords.pop("client", None)
    by = keywords.get("by", [])
    by = keywords["by"] = [by] if isinstance(by, str) else by
    if not isinstance(by, list | tuple) or not all(isinstance(name, str) for name in by):
        raise ValueError("by is the name of a column, or a list of names")
    request = _request_for(model, keywords)
    names = request.names_to_read(conditions_in(keywords))
    keywords["only"] = None if names is None else [*names, *by]
    files = None if by else _files_in(data, keywords)
    if client is not None or type(data).__module__.startswith("dask"):
        from inlier._cluster import fit_on_dask

        return fit_on_dask(data, files, request, keywords, client)._warn(2)

    if files is None:
        groups = _core.Groups.by(table_of(data, keywords), by)
    else:
        groups = _core.Groups.of_files(files, keywords, conditions_in(keywords))
    folder = expanded(keywords.get("out", ""))
    with Watching(keywords.get("progress")) as progress:
        restart = bool(keywords.get("restart"))
        gathered = _core.fit_groups(request, groups, folder, restart, progress)

    def refit(label: str, _: object) -> _core.Fit | _core.Comparison:
        with Watching(keywords.get("progress")) as progress:
            return _core.fit_group(request, groups, label, progress)

    samples = {} if files else samples_of(data, groups.columns)
    points = _SavedPoints(folder) if folder else lambda: _points_of(gathered)
    return Catalogue(gathered, samples, points, refit)._warn(2)


def load_catalogue(folder: Path) -> Catalogue:
    """Open what `fit_groups` or `inlier fit --by` left finished in a folder, without Dask."""
    if os.path.exists(table := os.path.join(expanded(folder), "results.parquet")):
        raise ValueError(f"'{folder}' is from a run on Dask: read {table} with pandas or pyarrow")
    gathered = _core.load_catalogue(expanded(folder), False)
    return Catalogue(gathered, {}, _SavedPoints(expanded(folder)))._warn(2)


def _request_for(model: Any, keywords: Keywords) -> _core.Request:
    for key in ("x", "y", "yerr", "xerr", "truth", "mark", "against"):
        if not isinstance(keywords.get(key, ""), str):
            raise ValueError(f"in a catalogue, {key} names a column, and is no array")
    if model is not None and ("x" in keywords or "y" in keywords):
        raise ValueError("x and y choose the columns of the default line; a model names its own")
    if model is None or is_path(model) or not isinstance(model, Iterable):
        return request_for([] if model is None else [model], keywords)
    return request_for_several(model, keywords)


def _files_in(data: Any, keywords: Keywords) -> list[tuple[Path, Path]]:
    is_folder = is_path(data) and os.path.isdir(expanded(data)) and not is_parquet(data)
    is_list = isinstance(data, Iterable) and not is_path(data) and not hasattr(data, "columns")
    paths = [data] if is_folder else list(data) if is_list and not hasattr(data, "keys") else None
    if paths is None or not all(map(is_path, paths)):
        raise ValueError("name the column that makes the groups, as in by='star'")
    if len(conditions_in(keywords)) < len(selections_in(keywords)):
        raise ValueError("with a file for each group, where takes conditions, and no array")
    return _core.Groups.labelled([expanded(path) for path in paths])


def _points_of(gathered: "_core.Gathered") -> Frozen[AnyArray]:
    overview, table, points = gathered
    assert points is not None
    if overview.rows == 0:
        return Frozen(by_file(points, table["file"]))
    return Frozen(by_table_row(points, overview.rows))


class _SavedPoints:
    """They stay on disk until they are wanted."""

    def __init__(self, folder: str) -> None:
        self._folder = os.path.abspath(folder)
        self._request = self._saved_request()

    def _saved_request(self) -> bytes:
        with open(os.path.join(self._folder, "catalogue.json"), "rb") as file:
            return file.read().rpartition(b'"request":')[2]

    def __call__(self) -> Frozen[AnyArray]:
        gathered = _core.load_catalogue(self._folder, True)
        if self._saved_request() != self._request:
            raise ValueError(f"'{self._folder}' now holds another catalogue")
        return _points_of(gathered)
