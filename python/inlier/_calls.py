"""The calls that fit, and the one that opens a saved fit."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, Unpack

import numpy as np

from inlier import _core
from inlier._check import Check
from inlier._comparison import Comparison
from inlier._fit import Fit
from inlier._likelihood import native_form, python_form
from inlier._options import Checking, Fitting, FunctionSampling, checked
from inlier._progress import Watching
from inlier._request import request_for, request_for_several, with_evidence
from inlier._stack import data_of
from inlier._table import conditions_in, expanded, is_path, is_stream
from inlier._types import Keywords, Path

AnyResult = TypeVar("AnyResult", Fit, Comparison, Check)
_ROLES = ("x", "y", "yerr", "xerr")


def fit(data: Any = None, model: Path | None = None, **options: Unpack[Fitting]) -> Fit:
    """Fit a model to a table, allowing for outliers.

    >>> fit(x=x, y=y, yerr=yerr)                      # a straight line
    >>> fit(frame, "counts ~ a*exp(-t/tau) + b")      # no priors and no starting values
    >>> fit("star.fits", "sap_flux ~ gp(matern32(time))", where="quality == 0")

    Parameters
    ----------
    data
        A path, an open file, a dict of arrays, or a pandas, polars, astropy or numpy table. NaN and
        masked cells are missing values. With a dict of tables, the model reads `name.column`.
    model
        Text in the model language, or the path of a file of it. By default a straight line.
    x, y, yerr, xerr
        Arrays in place of `data`, which the model knows by these names; `yerr` may be a pair, the
        lower errors and the upper. With `data`, each names a column or is an expression.
    covariance
        The matrix of the errors, or a file of it; for several tables, a dict of those.
    outliers, scatter
        The side of the curve that outliers may lie on, and whether the default noise allows for
        scatter beyond the error bars.
    weights
        A row's relative weight, in place of a fitted variance function: "1/y", "1/y^2", "1/x",
        "1/x^2" or "1", where y is the curve.
    where
        A condition such as "quality == 0", a list of them, or a boolean array.
    sampler, evidence, evidence_error, live_points
        "nuts" or "nested"; `evidence=True` adds log Z to NUTS.
    seed, threads, chains, warmup, draws, ess, max_evaluations, interval
        As the command's options. The same seed gives the same draws on any number of threads.
    out, figures
        A folder to save the result in, and whether it gets figures.
    progress
        False for no bar, or a function that gets the stage and its fraction done.
    options
        Also those of `read` and of `Fit.plot`.

    Raises `ValueError` for bad input, and warns with `FitWarning` if the fit should not be trusted.
    """
    keywords = with_evidence(checked(options, Fitting.__optional_keys__))
    data, models = _data_and_model(data, model, keywords)
    return _run(Fit, _core.Request.fit, data, request_for(models, keywords), keywords)


def check(data: Any = None, model: Path | None = None, **options: Unpack[Checking]) -> Check:
    """Show how a model is read and completed, and try it on draws from its priors.

    It takes what `fit` does, but for the options of sampling.
    """
    keywords = checked(options, Checking.__optional_keys__)
    data, models = _data_and_model(data, model, keywords)
    return _run(Check, _core.Request.check, data, request_for(models, keywords), keywords)


def compare(
    data: Any = None,
    models: Iterable[Path] | Mapping[str, Path] | None = None,
    **options: Unpack[Fitting],
) -> Comparison:
    """Fit several models, and rank them by their evidence.

    `models` is a list of texts or paths, or a dict of them by name. Where a prior is flat there is
    no evidence, and leave-one-out prediction ranks them. The rest is as for `fit`.
    """
    keywords = checked(options, Fitting.__optional_keys__)
    if models is None and _has_arrays(keywords):
        data, models = None, data
    if is_path(models) or not isinstance(models, Iterable):
        raise ValueError("a comparison needs a list of at least two models")
    data = _data_for(data, keywords, has_model=True)
    request = request_for_several(models, keywords)
    return _run(Comparison, _core.Request.compare, data, request, keywords)


def sample(
    log_likelihood: Any,
    priors: Path,
    *,
    gradient: Callable[..., Any] | bool | None = None,
    batch: bool = False,
    thread_safe: bool = False,
    **options: Unpack[FunctionSampling],
) -> Fit:
    """Sample a likelihood of your own, under priors in the model language.

    >>> sample(lambda p: -0.5 * ((p[0] - 1) / 0.1) ** 2, "l ~ uniform(0, 2)", sampler="nested")

    Parameters
    ----------
    log_likelihood
        A function of one array, which has the parameters in the order of their priors; or of
        several arguments, named after them. It may return minus infinity. An exception passes
        through. It may also be a numba `cfunc` or a ctypes function, `double f(double *)`, with
        perhaps an `int` for the count and a second `double *` to fill with the gradient.
    gradient
        A function that gives it, or True if `log_likelihood` returns the pair, as
        `jax.value_and_grad` does. Otherwise finite differences stand in for it.
    batch
        Whether the functions take an array of shape (points, parameters), and answer for each row.
    thread_safe
        Whether several threads may call a native function at once.
    options
        Those of sampling and saving, as for `fit`.
    """
    keywords = with_evidence(checked(options, FunctionSampling.__optional_keys__))
    request = request_for([priors], keywords)
    native = native_form(log_likelihood)
    if native and (batch or callable(gradient) or (gradient and "g" not in native[1])):
        raise ValueError("a native likelihood takes one point, and fills in any gradient itself")
    if "out" in keywords:
        request.check_folder(expanded(keywords["out"]))
    with Watching(keywords.get("progress")) as progress:
        if native:
            result = request.sample_native(*native, thread_safe, progress)
        else:
            functions = python_form(log_likelihood, gradient, batch, request.parameter_names())
            result = request.sample(*functions, batch, progress)
    return _saved(Fit(result), keywords)._warn(2)


def load(folder: Path) -> Fit:
    """Open a fit that `Fit.save` or `inlier fit --out` wrote, in this release or an earlier one."""
    if _core.Comparison.is_saved_in(expanded(folder)):
        raise ValueError(f"'{folder}' holds a comparison, which load_comparison opens")
    return Fit(_core.Fit.load(expanded(folder)))._warn(2)


def load_comparison(folder: Path) -> Comparison:
    """Open what `Comparison.save` or `inlier compare --out` wrote."""
    return Comparison(_core.Comparison.load(expanded(folder)))._warn(2)


def _has_arrays(keywords: Keywords) -> bool:
    return not isinstance(keywords.get("y", ""), str)


def _data_and_model(data: Any, model: Any, keywords: Keywords) -> tuple[Any, list[Any]]:
    if model is None and is_path(data) and _has_arrays(keywords):
        data, model = None, data
    return _data_for(data, keywords, model is not None), [] if model is None else [model]


def _data_for(data: Any, keywords: Keywords, has_model: bool) -> Any:
    """Takes the arrays out of the keywords."""
    arrays = {
        key: keywords.pop(key) for key in _ROLES if not isinstance(keywords.get(key, ""), str)
    }
    if has_model and ("x" in keywords or "y" in keywords):
        raise ValueError("x and y choose the columns of the default line; a model names its own")
    if data is not None and arrays:
        raise ValueError(f"with a table, {next(iter(arrays))} names a column, and is no array")
    if data is not None:
        return data
    if "y" not in arrays:
        raise ValueError("there are no data: give a table, or arrays as x=, y= and yerr=")
    for key in ("yerr", "xerr"):
        if _is_pair(arrays.get(key)):
            arrays[f"{key}_low"], arrays[f"{key}_high"] = arrays.pop(key)
        elif key in keywords and _is_number(keywords[key]):
            arrays[key] = float(keywords.pop(key))
    return arrays


def _is_pair(error: Any) -> bool:
    if isinstance(error, tuple | list):
        return len(error) == 2 and (isinstance(error, tuple) or np.ndim(error[0]) > 0)
    return bool(getattr(error, "ndim", 0) == 2 and error.shape[0] == 2 and error.shape[1] > 1)


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _run(
    kind: type[AnyResult],
    call: Callable[..., Any],
    data: Any,
    request: _core.Request,
    keywords: Keywords,
) -> AnyResult:
    if "out" in keywords and kind is not Check:
        request.check_folder(expanded(keywords["out"]))
    keywords["only"] = request.names_to_read(conditions_in(keywords))
    table = data_of(data, keywords)
    with Watching(keywords.get("progress")) as progress:
        result = kind(call(request, table, progress))
    if not isinstance(result, Check) and not is_stream(data):
        result._source = data, keywords
    return _saved(result, keywords)._warn(3)


def _saved(result: AnyResult, keywords: Keywords) -> AnyResult:
    try:
        if "out" in keywords:
            result.save(keywords["out"])
    except ValueError as error:
        error.add_note("The result is not lost: it is this exception's attribute `result`.")
        vars(error)["result"] = result
        raise
    return result
