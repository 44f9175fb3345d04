"""The result of a fit."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from inlier import _core
from inlier._draws import Draws
from inlier._options import Drawing, checked
from inlier._prediction import Prediction, in_place
from inlier._progress import Watching
from inlier._records import Estimate, Evidence, GoodnessOfFit, Mode, Observation, Sampler
from inlier._result import Saved
from inlier._table import Table, columns_of, table_of
from inlier._types import AnyArray, Floats, Mask, Progress

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Fit(Saved[_core.Fit]):
    """The result of `fit`, `sample` or `load`. It never changes, and prints as its summary.

    Results by row are arrays as long as the input and in its order, with NaN for a skipped row.
    With several observations they describe the first, and `observations` has each. With several
    tables, they have the rows of its table.
    """

    _native_type = _core.Fit

    @cached_property
    def parameters(self) -> dict[str, Estimate]:
        """Parameters and named expressions, under names such as "a" and "offset[HARPS]"."""
        return {fields["name"]: Estimate(**fields) for fields in self._native.parameters()}

    @cached_property
    def draws(self) -> Draws:
        """Posterior draws, chain after chain. `draws["offset"]` has a column for each element."""
        return Draws(self.parameters.values(), self._native.draws)

    @property
    def model(self) -> str:
        """The model with all that was left out filled in. Fitting it gives the same draws."""
        return self._native.model()

    @property
    def evidence(self) -> Evidence | None:
        """None unless it was asked for, with `evidence=True` or `sampler="nested"`."""
        fields = self._native.evidence()
        return None if fields is None else Evidence(**fields)

    @property
    def modes(self) -> list[Mode]:
        """The separate solutions, the likeliest first."""
        names = list(self.parameters)
        return [
            Mode(weight, dict(zip(names, means, strict=True)), dict(zip(names, sds, strict=True)))
            for weight, means, sds in self._native.modes()
        ]

    @property
    def sampler(self) -> Sampler:
        """How the draws were made."""
        return Sampler(**self._native.sampler())

    @property
    def data(self) -> Table:
        """The columns that the model reads."""
        return Table(self._native.data())

    @cached_property
    def observations(self) -> dict[str, Observation]:
        """The results for each left side of the model, by the rows of its table."""
        all: dict[str, Observation] = {}
        for index, fields in enumerate(self._native.observations()):
            name, rows = fields.pop("name"), fields.pop("rows")
            columns = {key: values[rows] for key, values in fields.items()}
            goodness = GoodnessOfFit(**self._native.goodness_of_fit(index))
            own = Observation(name, goodness_of_fit=goodness, **columns)
            all[f"{name} ({len(all) + 1})" if name in all else name] = own
        return all

    @cached_property
    def _rows(self) -> list[slice]:
        """Where each observation's table lies among the rows of all."""
        return [fields["rows"] for fields in self._native.observations()]

    @property
    def goodness_of_fit(self) -> GoodnessOfFit:
        """Chi-square, R² and the like, over the rows that are not flagged."""
        return self._observation(None)[1].goodness_of_fit

    @property
    def curve(self) -> Floats:
        """The posterior mean of the curve in each row."""
        return self._observation(None)[1].curve

    @property
    def curve_sd(self) -> Floats:
        """The posterior standard deviation of the curve in each row."""
        return self._observation(None)[1].curve_sd

    @property
    def residual(self) -> Floats:
        """The left side less the curve."""
        return self._observation(None)[1].residual

    @property
    def outlier_probability(self) -> Floats:
        """Each row's probability of being an outlier; the largest, of several observations."""
        pairs = zip(self.observations.values(), self._rows, strict=True)
        each = [one.outlier_probability for one, rows in pairs if rows == self._rows[0]]
        return reduce(np.fmax, each) if each else np.empty(0)

    @property
    def used(self) -> Mask:
        """False for rows that a missing value or `where` kept out."""
        return self._native.used()[self._rows[0] if self._rows else slice(None)]

    @property
    def outliers(self) -> Mask:
        """True for rows that are more likely bad than good."""
        return self.outlier_probability > _core.outlier_threshold

    @property
    def inliers(self) -> Mask:
        """True for rows that were used and are no outliers."""
        return self.used & ~self.outliers

    def outlier_draws(self, observation: str | None = None) -> Floats:
        """Each row's outlier probability given each draw, with the shape (draws, rows)."""
        index, _ = self._observation(observation)
        values = self._native.by_draw(_core.RowQuantity.outlier_probability, index, {})
        assert values is not None
        return values[:, self._rows[index]]

    def evaluate(self, function: Callable[..., Any]) -> AnyArray:
        """A function's value at each draw, along the first axis.

        Its arguments are named after parameters, as in `lambda a, b: a / b`. A single argument of
        another name gets a dict of them all, as in `lambda p: p["noise.scatter"]`.
        """
        return self.draws.evaluate(function)

    def expectation(self, function: Callable[..., Any]) -> Any:
        """The posterior mean of a function that `evaluate` takes; of a condition, its chance."""
        return self.evaluate(function).mean(axis=0)

    def predict(
        self,
        data: Any = None,
        /,
        *,
        grid: str | Sequence[str] = (),
        term: str | None = None,
        observation: str | None = None,
        interval: float | None = None,
        draws: int = 0,
        where: Any = None,
        seed: int | None = None,
        threads: int | None = None,
        progress: Progress = None,
        **columns: Any,
    ) -> Prediction:
        """The curve and its bands, as in `predict(x=np.linspace(0, 1), band="g")`.

        Parameters
        ----------
        data, columns
            The rows to predict at: any table that `fit` takes, or columns by keyword, where one
            value stands for every row. With no inputs at all, they are the fitted rows.
        grid
            Axes such as "x=0:10:101". Each row is combined with every value on each.
        term
            A named expression or Gaussian process, in place of the whole curve.
        observation
            The left side to predict, or its table's name, if not the first.
        interval
            The probability within a band, if not the fit's.
        draws
            How many whole curves to draw from the posterior.
        """
        self._check_inputs(data, columns)
        given = dict(term=term, observation=observation, interval=interval, draws=draws, seed=seed)
        keywords = checked(
            given | {"threads": threads, "where": where}, [*given, "threads", "where"]
        )
        axes = [grid] if isinstance(grid, str) else list(grid)
        inputs = None
        if data is not None or columns:
            inputs = table_of(columns or data, keywords, self._native.data().units).grid(axes)
        elif where is not None:
            raise ValueError("where selects rows of a table, and none is given")
        elif axes:
            inputs = _core.Table().grid(axes)
        with Watching(progress) as watcher:
            bands, curves, notes, name, rows = self._native.predict(inputs, keywords, watcher)
        table = self._native.data() if inputs is None else inputs
        selected, shown = table.selected, columns_of(table)
        if inputs is None and any(members := dict(table.unstack())):
            member = next((own for own in members if rows.names[0].startswith(f"{own}.")), "")
            selected, shown = members[member].selected, columns_of(members[member])
        return Prediction(
            {name: in_place(values, selected) for name, values in bands.items()},
            draws=in_place(np.reshape(curves, (len(curves), len(bands["mean"]))), selected),
            inputs=shown,
            notes=notes,
            observation=name or observation,
        )

    @property
    def figure_names(self) -> list[str]:
        """Those of "fit", "corner", "outliers", "model", "trace" and "nested" that it has."""
        return self._native.figure_names()

    def plot(
        self,
        name: str | None = None,
        *,
        ax: "Axes | Sequence[Axes] | None" = None,
        data: Any = None,
        **options: Unpack[Drawing],
    ) -> "Figure":
        """Draw one of `figure_names` with matplotlib; by default the first.

        Parameters
        ----------
        ax
            Axes to draw the first panel in, or several for as many panels.
        data
            The fitted table again, for a column that a loaded fit did not save.
        options
            `truth`, `mark` and `against`, each a column's name or an array; `log_x`, `log_y`,
            `flip_x`, `flip_y`, `x_label`, `y_label`, `labels` (a dict) and `parameters`.
        """
        from inlier._replay import replay

        name = self.figure_names[0] if name is None else name
        if not isinstance(name, str):
            raise ValueError("the first argument is a figure's name; axes go in ax=")
        return replay(self._native.figure(name, self._drawing(data, options)), ax)

    def to_arviz(
        self,
        *,
        pointwise: bool | None = None,
        predictions: Prediction | None = None,
        seed: int | None = None,
    ) -> Any:
        """The fit as ArviZ takes it: a `DataTree`, or before ArviZ 1.0 an `InferenceData`.

        It has `posterior`, `sample_stats`, `observed_data`, `constant_data` and, unless a prior is
        flat, `prior`.

        Parameters
        ----------
        pointwise
            Whether to add `log_likelihood`, `posterior_predictive` and `prior_predictive`. By
            default they are left out, with a warning, beyond 50 million rows times draws.
        predictions
            The result of `predict(..., draws=n)`, for the group of that name.
        """
        from inlier._exports import to_arviz

        return to_arviz(self, pointwise, predictions, seed)

    def to_anesthetic(self) -> Any:
        """A nested run as anesthetic's `NestedSamples`, or else the draws as its `MCMCSamples`."""
        from inlier._exports import to_anesthetic

        return to_anesthetic(self)

    def _check_inputs(self, data: Any, columns: Collection[str]) -> None:
        if data is not None and columns:
            raise ValueError("give the rows to predict at as a table or by keyword, not both")
        is_bare = isinstance(data, np.ndarray) and data.ndim == 1 and not data.dtype.names
        if is_bare or isinstance(data, list | tuple | range | int | float):
            raise ValueError("name the input, as in predict(x=values)")
        if not columns or not self.observations:
            return
        words = set(re.findall(r"\w+", f"{self.model} {self._columns()}".lower()))
        for name in columns:
            if not words.issuperset(re.findall(r"\w+", name.lower())):
                raise ValueError(
                    f"{name!r} is no option, nor one of the columns {', '.join(self._columns())}"
                )

    def _observation(self, name: str | None) -> tuple[int, Observation]:
        if not self.observations:
            raise ValueError("a fit of a likelihood function has no rows")
        for index, (own, observation) in enumerate(self.observations.items()):
            if name in (None, own):
                return index, observation
        raise ValueError(
            f"the model has no observation {name!r}; it has {', '.join(self.observations)}"
        )

    def _main_figure(self) -> _core.Figure:
        return self._native.figure(self.figure_names[0], {})

    def _columns(self) -> list[str]:
        return self._native.data().names
