"""New data from a model or a fit."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from inlier import _core
from inlier._fit import Fit
from inlier._frozen import Frozen
from inlier._options import Simulating, checked
from inlier._request import model_text
from inlier._stack import data_of
from inlier._table import Table, columns_of, expanded, is_path
from inlier._types import Path


class Simulation(Frozen[Any]):
    """A dict of columns or, if there are several tables, of tables. `fit` takes either.

    Each left side has its `truth`, the curve without noise, and `outlier`, which is 1 or 0.
    `parameters` has the true values by name.
    """

    def __init__(self, table: _core.Table, parameters: Mapping[str, float]) -> None:
        tables = dict(table.unstack())
        several = {name: Table(own) for name, own in tables.items()}
        super().__init__(several if any(tables) else columns_of(table))
        self.parameters = dict(parameters)


def simulate(
    model: Path | Fit,
    data: Any = None,
    *,
    grid: str | Sequence[str] = (),
    set: Mapping[str, float] | None = None,
    **options: Unpack[Simulating],
) -> Simulation:
    """Draw a new table from a model, or from one draw of a fit's posterior.

    >>> simulate("y ~ a*exp(-t/tau) + robust(0.1)", grid="t=0:5:100", set={"a": 2, "tau": 1})

    Parameters
    ----------
    model
        Text in the model language, a file of it, a `Fit` or the folder of a saved one.
    data
        The rows to simulate at, as `fit` takes them. For a fit, by default its own.
    grid
        Axes such as "x=0:10:101". Each row is combined with every value on each.
    set
        Values by name. The other parameters are drawn from their priors, or from the fit.
    options
        `seed`, `covariance`, `yerr`, `outliers`, `scatter` and those of `read`.
    """
    keywords = checked(options, Simulating.__optional_keys__)
    if data is None and keywords.keys() & {"where", "covariance"}:
        raise ValueError("where and covariance are for a table, and none is given")
    source: _core.Fit | str
    if isinstance(model, Fit):
        source = model._native
    elif is_path(model) and os.path.isdir(expanded(model)):
        source = _core.Fit.load(expanded(model))
    else:
        source = model_text(model)
    rows = _core.Table() if data is None else data_of(data, keywords)
    axes = [grid] if isinstance(grid, str) else list(grid)
    values = {str(name): float(value) for name, value in (set or {}).items()}
    table, parameters = _core.simulate(source, rows.grids(axes), values, keywords)
    return Simulation(table, dict(parameters))
