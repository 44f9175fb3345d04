"""Finds the CUDA compiler where pip or conda put it, which the loader does not search."""

import contextlib

from inlier._types import Keywords


def find_compiler(keywords: Keywords) -> None:
    """Without it, the native module looks in the usual places and says what is missing."""
    if str(keywords.get("device")).lower() != "gpu":
        return
    with contextlib.suppress(ImportError, RuntimeError):
        from cuda.pathfinder import load_nvidia_dynamic_lib

        load_nvidia_dynamic_lib("nvrtc")
