"""The result of checking a model."""

from typing import TYPE_CHECKING, Literal

from inlier import _core
from inlier._result import Result
from inlier._table import expanded
from inlier._types import Path
from inlier._verdict import reword_summary

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Check(Result[_core.Check]):
    """How a model reads against a table, and how it behaves on draws from its priors."""

    @property
    def model(self) -> str:
        """The model with all that was left out filled in."""
        return self._native.model()

    def summary(self) -> str:
        """The text that the command prints."""
        return reword_summary(self._native.summary())

    def plot(
        self, name: Literal["prior", "model"] = "prior", *, ax: "Axes | None" = None
    ) -> "Figure":
        """Draw curves from the priors, or the model's diagram, with matplotlib."""
        from inlier._replay import replay

        return replay(self._native.figure(name), ax)

    def save(self, folder: Path) -> list[str]:
        """Write report.html and the figures. Returns notes on what could not be drawn."""
        return self._native.save(expanded(folder))

    def _main_figure(self) -> _core.Figure:
        return self._native.figure("model")
