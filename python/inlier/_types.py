"""Names for the types that many signatures share."""

import os
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

Floats: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[np.float64]]
Mask: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[np.bool_]]
AnyArray: TypeAlias = np.ndarray[tuple[Any, ...], np.dtype[Any]]
Path: TypeAlias = str | os.PathLike[str]
Keywords: TypeAlias = dict[str, Any]
Progress: TypeAlias = bool | Callable[[str, float], object] | None
