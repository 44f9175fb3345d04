"""A fit in the forms that ArviZ and anesthetic take."""

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from inlier import _core
from inlier._draws import Draws
from inlier._prediction import Prediction
from inlier._types import AnyArray, Floats

if TYPE_CHECKING:
    from inlier._fit import Fit

MOST_POINTWISE = 50_000_000
_SAMPLE = ("chain", "draw")
_STATISTICS = {"tree_depth": int, "n_steps": int, "diverging": bool}


class _Groups:
    """Collects each group's variables, and makes their datasets."""

    def __init__(self) -> None:
        self._variables: dict[str, dict[str, Any]] = {}
        self._coordinates: dict[str, Any] = {}

    def add(
        self, group: str, name: str, values: AnyArray, chains: int = 0, **axis: AnyArray | list[str]
    ) -> None:
        """The first axis of the values holds that many chains, if any. `axis` labels the last."""
        if chains:
            values = values.reshape(chains, len(values) // chains, *values.shape[1:])
        # A slash parts the nodes of a tree, and no variable may be named like a dimension.
        name = name.replace("/", "\N{DIVISION SLASH}")
        name += "_" if name in (*_SAMPLE, "sample", *axis) else ""
        self._variables.setdefault(group, {})[name] = (
            (*_SAMPLE[: 2 * bool(chains)], *axis),
            values,
        )
        self._coordinates.update(axis)

    def add_parameters(self, group: str, draws: Draws, chains: int) -> None:
        for name, elements in draws.elements.items():
            labels = [element[len(name) + 1 : -1] for element in elements]
            axis = {} if elements == [name] else {f"{name}_index": labels}
            self.add(group, name, np.array(draws[name]), chains, **axis)

    def datasets(self) -> dict[str, Any]:
        import xarray

        made = {}
        about = {"inference_library": "inlier", "inference_library_version": _core.version}
        for group, variables in self._variables.items():
            bare = xarray.Dataset(variables, attrs=about)
            sizes = {str(name): size for name, size in bare.sizes.items()}
            made[group] = bare.assign_coords(
                {name: self._coordinates.get(name, np.arange(size)) for name, size in sizes.items()}
            )
        return made


def _add_rows(
    groups: _Groups,
    fit: "Fit",
    pointwise: bool,
    prior: list[Floats | None],
    seed: int | None,
) -> None:
    native, chains = fit._native, fit.sampler.chains
    observed = [native.observed(index) for index in range(len(fit.observations))]
    fitted = ~np.isnan(observed).all(axis=0)
    for name, column in fit.data.items():
        if name not in fit.observations:
            groups.add("constant_data", name, column[fitted], row=np.flatnonzero(fitted) + 1)
    for index, name in enumerate(fit.observations):
        rows = ~np.isnan(observed[index])
        numbers = np.flatnonzero(rows[fit._rows[index]]) + 1
        axis = {"row" if (rows == fitted).all() else f"row_{index + 1}": numbers}
        groups.add("observed_data", name, observed[index][rows], 0, **axis)
        if not pointwise:
            continue
        for group, quantity in [
            ("log_likelihood", _core.RowQuantity.log_likelihood),
            ("posterior_predictive", _core.RowQuantity.replicate),
        ]:
            if (values := native.by_draw(quantity, index, {"seed": seed})) is not None:
                groups.add(group, name, values[:, rows], chains, **axis)
        if prior and (values := prior[index]) is not None:
            groups.add("prior_predictive", name, values[:, rows], 1, **axis)


def to_arviz(
    fit: "Fit", pointwise: bool | None, predictions: Prediction | None, seed: int | None
) -> Any:
    import arviz
    import xarray

    sampler = fit.sampler
    if not fit.parameters:
        raise ValueError("this model has no parameters, and so no draws for ArviZ")
    if pointwise is None:
        pointwise = len(fit._native.used()) * sampler.chains * sampler.draws <= MOST_POINTWISE
        if not pointwise:
            text = "The groups with a value for each row and draw are left out, for their size."
            warnings.warn(f"{text} pointwise=True adds them.", stacklevel=3)
    groups = _Groups()
    groups.add_parameters("posterior", fit.draws, sampler.chains)
    for name, values in fit._native.statistics().items():
        groups.add(
            "sample_stats", name, values.astype(_STATISTICS.get(name, float)), sampler.chains
        )
    draws, replicates = fit._native.sample_prior(pointwise, {"seed": seed}) or ([], [])
    if draws:
        groups.add_parameters("prior", Draws(fit.parameters.values(), draws.__getitem__), 1)
    if fit.observations:
        _add_rows(groups, fit, pointwise, replicates, seed)
    if predictions is not None:
        if len(predictions.draws) == 0:
            raise ValueError("these predictions have no draws: ask for some, with draws=")
        points = np.arange(len(predictions.mean)) + 1
        groups.add("predictions", "curve", predictions.draws, 1, point=points)
        for name, column in predictions.inputs.items():
            groups.add("predictions_constant_data", name, column, point=points)
    if arviz.__version__.startswith("0."):
        return arviz.InferenceData(**groups.datasets())
    return xarray.DataTree.from_dict(groups.datasets())


def to_anesthetic(fit: "Fit") -> Any:
    import anesthetic

    names = list(fit.parameters)
    values, log_likelihood, birth = fit._native.dead_points()
    if fit.evidence is None or len(birth) == 0:
        return anesthetic.MCMCSamples(np.column_stack(list(fit.draws.values())), columns=names)
    # Prior draws of zero likelihood are not kept, yet the evidence must count them. anesthetic
    # drops a point below -1e30, and these stand-ins lie just above that, with no weight.
    lost = max(sum(fit.evidence.round_calls[:1]) - np.isneginf(birth).sum(), 0)
    return anesthetic.NestedSamples(
        np.pad(np.column_stack(values), ((lost, 0), (0, 0)), mode="edge"),
        columns=names,
        logL=np.concatenate([np.linspace(-9e29, -8e29, lost), log_likelihood]),
        logL_birth=np.concatenate([np.full(lost, -np.inf), birth]),
    )
