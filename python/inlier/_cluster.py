"""Runs a catalogue on Dask, and puts its shares together."""

import json
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import dask
import dask.dataframe
from dask.callbacks import Callback

from inlier import _core
from inlier._catalogue import Catalogue
from inlier._parquet_folder import Folder
from inlier._partitions import FilesPlan, FramePlan
from inlier._progress import Watching
from inlier._request import request_for
from inlier._share import Files, Work
from inlier._table import (
    conditions_in,
    expanded,
    selections_in,
)
from inlier._types import Keywords


def fit_on_dask(
    data: Any, files: Files | None, request: _core.Request, keywords: Keywords, client: Any
) -> Catalogue:
    if len(conditions_in(keywords)) < len(selections_in(keywords)):
        raise ValueError("with Dask, where takes conditions, and no array")
    client = _chosen(client)
    folder = Folder(expanded(keywords["out"])) if "out" in keywords else None
    sent = {key: value for key, value in keywords.items() if key not in ("progress", "out")}
    work = Work(request.sources(), sent, folder)
    plan = FramePlan(data, work, client) if files is None else FilesPlan(files, work)
    # Some of the groups settle what must be the same in every partition.
    some = plan.some_groups()
    _core.check_before_sharing(request, some)
    asked = json.loads(_core.opening_of_share(request, some))
    if not work.sources:
        plan.work = replace(plan.work, sources=[(asked["models"][0], "the model")])
        request = request_for(asked["models"], dict(keywords))
    tasks = plan.tasks()
    if folder is not None:
        settings = asked["request"] | {"the data": None, "where": conditions_in(keywords)}
        folder.prepare(len(tasks), settings, bool(keywords.get("restart")))
    with Watching(keywords.get("progress")) as progress:
        shares = _computed(tasks, client, _reporter(progress))
    gathered = _core.assemble([share for share in shares if share], plan.by)
    if gathered[0].failed == gathered[0].groups:
        raise ValueError(f"no group can be fitted. The first: {gathered[1]['reason'][0]}")

    def points() -> Any:
        if folder is None:
            raise ValueError("on Dask the points are kept only in a folder: give out=")
        return dask.dataframe.read_parquet(folder.points)

    def refit(label: str, cells: tuple[Any, ...]) -> _core.Fit | _core.Comparison:
        return _core.fit_group(request, plan.groups_with(cells), label, None)

    catalogue = Catalogue(gathered, plan.samples, points, refit)
    if folder is not None:
        folder.even_out_points()
        table = catalogue.to_pandas()
        folder.place(folder.results, lambda file: table.to_parquet(file, index=False))
        if keywords.get("figures", True):
            catalogue.save_report(folder.path)
    return catalogue


def _chosen(client: Any) -> Any:
    """The one given, or else any that Dask would take by default."""
    distributed = sys.modules.get("distributed")
    if client is not None and not (distributed and isinstance(client, distributed.Client)):
        raise ValueError(f"client is a dask.distributed.Client, and not {client!r}")
    if client is not None or distributed is None:
        return client
    try:
        return distributed.default_client()
    except ValueError:
        return None


def _reporter(progress: Any) -> Callable[[float], object]:
    if progress is True:
        return _core.GroupsBar().draw
    return lambda fraction: progress and progress(_core.groups_stage, fraction)


def _computed(tasks: list[Any], client: Any, report: Callable[[float], object]) -> list[Any]:
    shares = []

    def take(share: bytes | None) -> None:
        shares.append(share)
        report(len(shares) / len(tasks))

    report(0)
    if client is None:
        keys = {task.key for task in tasks}
        with Callback(posttask=lambda key, share, *_: take(share) if key in keys else None):
            return list(dask.compute(*tasks))

    from distributed import as_completed

    futures = client.compute(tasks)
    try:
        # A share that has been fetched cannot be lost with its worker.
        for future in as_completed(futures, loop=client.loop):
            take(future.result())
            future.release()
    finally:
        client.cancel(futures)
    return shares
