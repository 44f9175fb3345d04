"""A scikit-learn regressor. Importing this module needs scikit-learn."""

from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

import inlier
from inlier._types import Floats

__all__ = ["InlierRegressor"]


class InlierRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Bayesian regression that allows for outliers.

    Parameters
    ----------
    model
        In the model language, with `y` for the target and `x0`, `x1`, … or a data frame's own names
        for the features. By default it is linear in them all.
    outliers, ess
        As for `inlier.fit`.
    random_state
        The seed. With None it is the library's fixed one, so that fits repeat.
    n_jobs
        How many threads to use; None or -1 for every core.

    Attributes
    ----------
    result_
        The `inlier.Fit`.
    coef_, intercept_
        Posterior means, for the default model.
    outlier_probability_, inlier_mask_
        For each sample that was fitted.
    """

    def __init__(
        self,
        model: str | None = None,
        *,
        outliers: Literal["both", "above", "below", "none"] | None = None,
        ess: int | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.model = model
        self.outliers = outliers
        self.ess = ess
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, yerr: Any = None) -> Self:
        """Fit the model. `yerr` holds the targets' standard errors, if they are known."""
        X, y = validate_data(self, X, y, y_numeric=True, dtype=np.float64, ensure_min_samples=2)
        data = self._features(X) | {"y": y} | ({} if yerr is None else {"yerr": yerr})
        seed = self.random_state
        if seed is not None and not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31)
        self.result_ = inlier.fit(
            data,
            _linear_model(X, y) if self.model is None else self.model,
            outliers=self.outliers,
            ess=self.ess,
            seed=seed,
            threads=self._threads(),
            progress=False,
        )
        if next(iter(self.result_.observations)).lower() != "y":
            raise ValueError("the model's left side must be y; transform the target beforehand")
        self.outlier_probability_ = np.array(self.result_.outlier_probability)
        self.inlier_mask_ = self.result_.inliers
        if self.model is None:
            means = {name: one.mean for name, one in self.result_.parameters.items()}
            self.coef_ = np.array([means.get(f"b{i}", 0) for i in range(X.shape[1])])
            self.intercept_ = means["intercept"]
        return self

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """The posterior mean of the curve and, if asked, its standard deviation."""
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, dtype=np.float64)
        found = self.result_.predict(self._features(X), threads=self._threads(), progress=False)
        return (found.mean, found.sd) if return_std else found.mean

    def _threads(self) -> int:
        return max(self.n_jobs or 0, 0)

    def _features(self, X: Floats) -> dict[str, Any]:
        columns = {f"x{index}": column for index, column in enumerate(X.T)}
        if self.model is None:
            return columns
        names = getattr(self, "feature_names_in_", ())
        if {"y", "yerr"} & set(names):
            raise ValueError("no feature may be named y or yerr, which stand for the target")
        return columns | dict(zip(names, X.T, strict=False))


def _linear_model(X: Floats, y: Floats) -> str:
    """Features may be constant or outnumber the samples, so the priors are wide but not flat."""
    reach = 100 * (float(np.ptp(y)) or 1)
    lines = [f"level ~ normal({np.median(y)}, {reach})"]
    terms, shifts = ["level"], ["level"]
    for index, column in enumerate(X.T):
        if np.ptp(column) > 0:
            middle = np.median(column)
            lines.append(f"b{index} ~ normal(0, {reach / np.abs(column - middle).mean()})")
            terms.append(f"b{index}*(x{index} - {middle})")
            shifts.append(f"b{index}*{middle}")
    return "\n".join([*lines, f"intercept = {' - '.join(shifts)}", f"y ~ {' + '.join(terms)}"])
