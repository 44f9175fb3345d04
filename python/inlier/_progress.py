"""Where a long call shows its progress: in a notebook's cell, on a terminal, or nowhere."""

import sys
import time
from typing import Any

from inlier import _core
from inlier._types import Progress

SECONDS_BEFORE_A_BAR = 0.4


class Watching:
    """Gives what the native module takes for `progress`, and clears any bar afterwards."""

    def __init__(self, progress: Progress) -> None:
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise ValueError(f"progress cannot be {progress!r}")
        self._progress = progress
        self._began = time.monotonic()
        self._bar: Any = None
        # When a catalogue first reported, and how much an earlier run had done.
        self._outset: tuple[float, float] | None = None

    def __enter__(self) -> Progress:
        if self._progress is False:
            return None
        if callable(self._progress):
            return self._progress
        ipython = sys.modules.get("IPython")
        in_notebook = ipython is not None and hasattr(ipython.get_ipython(), "kernel")
        return self._draw if in_notebook else True

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.update({"text/html": "", "text/plain": ""}, raw=True)

    def _draw(self, stage: str, fraction: float) -> None:
        seconds = time.monotonic() - self._began
        if stage == _core.groups_stage and self._outset is None:
            self._outset = seconds, fraction
        if seconds < SECONDS_BEFORE_A_BAR:
            return
        words = f"{stage} {fraction:.0%}, {seconds:.0f} s"
        if self._outset is not None and fraction > self._outset[1]:
            pace = (seconds - self._outset[0]) / (fraction - self._outset[1])
            words += f", {pace * (1 - fraction):.0f} s left"
        bar = {
            "text/html": f'<progress value="{fraction:.3f}"></progress> {words}',
            "text/plain": words,
        }
        if self._bar is None:
            self._bar = sys.modules["IPython.display"].display(bar, raw=True, display_id=True)
        else:
            self._bar.update(bar, raw=True)
