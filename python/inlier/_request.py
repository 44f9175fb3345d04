"""The models and the options of a call, which are checked before any table is read."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from inlier import _core
from inlier._gpu import find_compiler
from inlier._result import name_overlays
from inlier._table import expanded, is_path
from inlier._types import Keywords


def with_evidence(keywords: Keywords) -> Keywords:
    if "live_points" in keywords or "evidence_error" in keywords:
        keywords.setdefault("evidence", True)
    return keywords


def model_text(model: Any) -> str:
    """The text itself, or the name of its file."""
    if not is_path(model):
        hint = " Arrays go by keyword: fit(x=x, y=y)." if hasattr(model, "__array__") else ""
        raise ValueError(
            f"a model is text, such as 'a ~ normal(0, 1); y ~ a*x', or the path of a file of "
            f"it, and not of type {type(model).__name__}.{hint}"
        )
    text = str(os.fspath(model))
    return text if "~" in text[1:] else expanded(text)


def request_for(models: list[Any], keywords: Keywords, names: Sequence[str] = ()) -> _core.Request:
    texts = [model_text(model) for model in models]
    name_overlays(keywords)
    find_compiler(keywords)
    return _core.Request(texts, names, keywords)


def request_for_several(models: Iterable[Any], keywords: Keywords) -> _core.Request:
    """A dict gives them names."""
    if isinstance(models, Mapping):
        return request_for(list(models.values()), keywords, [str(name) for name in models])
    return request_for(list(models), keywords)
