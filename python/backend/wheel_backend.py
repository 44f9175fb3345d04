"""Builds as scikit-build-core does, then has auditwheel put the native libraries in the wheel."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from scikit_build_core import build
from scikit_build_core.build import (
    build_editable,
    build_sdist,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
    get_requires_for_build_wheel,
    prepare_metadata_for_build_editable,
    prepare_metadata_for_build_wheel,
)

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
    "prepare_metadata_for_build_editable",
    "prepare_metadata_for_build_wheel",
]


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        bare = Path(scratch, build.build_wheel(scratch, config_settings, metadata_directory))
        whole = Path(scratch, "whole")
        repair = [sys.executable, "-m", "auditwheel", "repair", "--wheel-dir", str(whole)]
        # conda's toolchain is newer than its host's manylinux level. auditwheel would refuse the
        # wheel for its instruction set, or give it a tag that pip rejects on the same machine.
        local = ["--disable-isa-ext-check", "--no-update-tags"]
        subprocess.run([*repair, *local, str(bare)], check=True)
        [wheel] = whole.iterdir()
        shutil.copy(wheel, wheel_directory)
        return wheel.name
