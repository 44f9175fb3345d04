"""The result of fitting every group of a catalogue."""

import warnings
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, Unpack

import numpy as np

from inlier import _core
from inlier._columns import Cells
from inlier._comparison import Comparison
from inlier._fit import Fit
from inlier._frozen import Frozen
from inlier._labels import text_of, typed
from inlier._options import Naming, checked
from inlier._result import FitWarning, html_of
from inlier._table import expanded
from inlier._types import AnyArray, Path

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Catalogue(Frozen[AnyArray]):
    """The table that `fit_groups` gives, with a row for each group, as a read-only dict of columns.

    Any data frame takes it. It prints as its overview, and pickles as a dict.
    """

    def __init__(
        self,
        gathered: "_core.Gathered",
        samples: Mapping[str, Cells],
        points: Callable[[], Any],
        refit: Callable[[str, tuple[Any, ...]], _core.Fit | _core.Comparison] | None = None,
    ) -> None:
        self._overview, columns, _ = gathered
        by = self._overview.by
        self._labels = [text_of(cells) for cells in zip(*(columns[n] for n in by), strict=True)]
        for name, values in columns.items():
            if name in by:
                columns[name] = typed(values, samples.get(name))
            elif isinstance(values, list):
                columns[name] = np.array(values, dtype=object)
        super().__init__(columns)
        self._points = points
        self._refit = refit

    @property
    def ok(self) -> bool:
        """Whether every group is sound. The column "ok" says so of each."""
        return self._overview.failed + self._overview.untrusted == 0

    @property
    def resumed(self) -> int:
        """How many groups an earlier call had left finished in `out`."""
        return self._overview.resumed

    @cached_property
    def points(self) -> Any:
        """Each row's curve, residual and outlier probability, in the order of the data.

        It is a dict of columns; or after a run on Dask with `out`, a Dask frame.
        """
        return self._points()

    def group(self, label: Any) -> Fit | Comparison:
        """Fit one group again, to the same draws, and keep them all. Several labels are a tuple."""
        if self._refit is None:
            raise ValueError(
                "a loaded catalogue has no data. Call fit_groups as before: it fits nothing again."
            )
        cells = label if isinstance(label, tuple) else (label,)
        columns = [self[name] for name in self._overview.by]
        text = text_of([str(cell) for cell in cells])
        matches = [column == cell for column, cell in zip(columns, cells, strict=False)]
        is_it = np.logical_and.reduce(matches) & (len(cells) == len(columns))
        if not is_it.any() and text not in self._labels:
            raise ValueError(f"there is no group {label!r}")
        place = int(np.argmax(is_it)) if is_it.any() else self._labels.index(text)
        native = self._refit(self._labels[place], tuple(column[place] for column in columns))
        return (Fit(native) if isinstance(native, _core.Fit) else Comparison(native))._warn(2)

    def to_pandas(self) -> Any:
        """The table as a `pandas.DataFrame`."""
        import pandas

        return pandas.DataFrame(dict(self))

    def summary(self) -> str:
        """The spread of each parameter and the groups that need a look, as the command prints."""
        return self._overview.summary()

    def plot(self, **options: Unpack[Naming]) -> "Figure":
        """Draw each parameter's histogram with matplotlib. It takes `labels` and `parameters`."""
        from inlier._replay import replay

        return replay(self._overview.figure(checked(options, Naming.__optional_keys__)))

    def save_report(self, folder: Path) -> None:
        """Write report.html and its figure."""
        self._overview.save_report(expanded(folder))

    def __repr__(self) -> str:
        return self.summary().strip("\n")

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def _repr_html_(self) -> str | None:
        return html_of(repr(self), self._overview.figure({})) if self._overview.has_figure else None

    def _warn(self, stacklevel: int) -> Self:
        if not self.ok:
            overview = self._overview
            text = (
                f"Of {overview.groups} groups, {overview.untrusted} should not be trusted and "
                f"{overview.failed} could not be fitted. The column 'reason' says why."
            )
            warnings.warn(text, FitWarning, stacklevel=stacklevel + 1)
        return self
