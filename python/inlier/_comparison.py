"""The result of comparing models."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

from inlier import _core
from inlier._fit import Fit
from inlier._options import Drawing
from inlier._result import Saved

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class ComparedModel:
    """One model's fit and standing. Differences are from the model that ranks first.

    `probability` takes equal prior odds; without an evidence it is a pseudo-BMA weight. `elpd` is
    the leave-one-out log predictive density, in which `unreliable_rows` have a Pareto k above 0.7.
    """

    name: str
    fit: Fit = field(repr=False)
    probability: float
    log_z_difference: float
    log_z_difference_error: float
    elpd: float
    elpd_error: float
    elpd_difference: float
    elpd_difference_error: float
    unreliable_rows: int


class Comparison(Saved[_core.Comparison]):
    """The result of `compare`. It prints as its ranking, and is indexed by position or name."""

    _native_type = _core.Comparison

    @cached_property
    def models(self) -> list[ComparedModel]:
        """In the order given."""
        models = []
        for fields in self._native.entries():
            fit = fields["fit"] = Fit(fields["fit"])
            fit._source = self._source
            models.append(ComparedModel(**fields))
        return models

    @property
    def best(self) -> ComparedModel:
        """The model that ranks first. `conclusion` says whether it stands out."""
        if self.by_evidence:
            return max(self.models, key=lambda model: model.probability)
        return max(self.models, key=lambda model: model.elpd)

    @property
    def by_evidence(self) -> bool:
        """False if a prior rules the evidence out, so that leave-one-out ranks the models."""
        return self._native.by_evidence

    @property
    def conclusion(self) -> str:
        """What the data favour, in a sentence."""
        return self._native.conclusion()

    def __len__(self) -> int:
        return len(self.models)

    def __iter__(self) -> Iterator[ComparedModel]:
        return iter(self.models)

    def __getitem__(self, key: int | str) -> ComparedModel:
        if isinstance(key, str):
            return {model.name: model for model in self.models}[key]
        return self.models[key]

    def plot(self, *, data: Any = None, **options: Unpack[Drawing]) -> "Figure":
        """Draw the ranking and the curves with matplotlib. The options are those of `Fit.plot`."""
        from inlier._replay import replay

        return replay(self._native.figure(self._drawing(data, options)))

    def _main_figure(self) -> _core.Figure:
        return self._native.figure({})

    def _columns(self) -> list[str]:
        return self.models[0].fit._columns()
