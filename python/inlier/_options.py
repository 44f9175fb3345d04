"""The keyword arguments. Each is the command's option of that name, and None is its default."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, SupportsIndex, TypedDict

import numpy as np

from inlier._types import Keywords, Path, Progress


class Reading(TypedDict, total=False):
    where: Any
    columns: str | Sequence[str] | None
    missing: str | float | Sequence[str | float] | None
    hdu: str | int | None
    sheet: str | int | None
    encoding: str | None
    separator: str | None
    header: int | None
    decimal: Literal["point", "comma"] | None
    dates: Literal["dmy", "mdy", "ymd"] | None
    threads: int | None


class Naming(TypedDict, total=False):
    labels: Mapping[str, str] | None
    parameters: str | Sequence[str] | None


class Drawing(Naming, total=False):
    truth: Any
    mark: Any
    against: Any
    log_x: bool | None
    log_y: bool | None
    flip_x: bool | None
    flip_y: bool | None
    x_label: str | None
    y_label: str | None


class Running(TypedDict, total=False):
    seed: SupportsIndex | None
    progress: Progress
    out: Path | None


class Sampling(Running, total=False):
    chains: int | None
    warmup: int | None
    draws: int | None
    ess: int | None
    max_evaluations: float | None
    interval: float | None
    sampler: Literal["nuts", "nested"] | None
    evidence: bool | None
    evidence_error: float | None
    live_points: int | None
    figures: bool | None
    device: Literal["cpu", "gpu"] | None


class Noise(TypedDict, total=False):
    yerr: Any
    covariance: Any
    outliers: Literal["both", "above", "below", "none"] | None
    scatter: bool | None
    weights: str | None


class Simulating(Reading, Noise, total=False):
    seed: SupportsIndex | None


class Checking(Reading, Noise, Drawing, Running, total=False):
    x: Any
    y: Any
    xerr: Any


class Fitting(Checking, Sampling, total=False):
    pass


class Grouping(Fitting, total=False):
    by: str | Sequence[str] | None
    restart: bool | None
    client: Any


class FunctionSampling(Sampling, Naming, total=False):
    threads: int | None


_TEXTS = frozenset({"hdu", "sheet", "yerr", "xerr"})


def _listed(value: Any) -> list[Any]:
    return list(value) if np.ndim(value) > 0 else [value]


def checked(given: Mapping[str, Any], known: Collection[str]) -> Keywords:
    """Those that are set, each in the one form that the native module takes."""
    keywords = {}
    for key, value in given.items():
        if key not in known:
            from difflib import get_close_matches

            near = "".join(f" Did you mean {one!r}?" for one in get_close_matches(key, known, 1))
            raise TypeError(f"there is no option {key!r} here.{near}")
        if value is None:
            continue
        if isinstance(value, np.generic):
            value = value.item()
        if key in _TEXTS and isinstance(value, int | float):
            value = str(value)
        elif key in ("columns", "parameters") and isinstance(value, str):
            value = [name.strip() for name in re.split(r",(?![^[]*])", value)]
        elif key in ("columns", "missing", "parameters"):
            value = [str(one) for one in _listed(value)]
        keywords[key] = value
    return keywords
