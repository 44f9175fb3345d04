"""Bayesian curve fitting for data with bad points.

>>> import inlier
>>> fit = inlier.fit("decay.csv", "counts ~ a*exp(-t/tau) + b")
>>> fit.parameters["tau"].mean, fit.outlier_probability, fit.verdict.ok
>>> fit.plot()

Bad input raises `ValueError`, and a result that should not be trusted warns with `FitWarning`.
"""

from inlier._calls import check, compare, fit, load, load_comparison, sample
from inlier._catalogue import Catalogue
from inlier._check import Check
from inlier._comparison import ComparedModel, Comparison
from inlier._core import version as __version__
from inlier._fit import Fit
from inlier._groups import fit_groups, load_catalogue
from inlier._prediction import Prediction
from inlier._records import (
    Diagnostic,
    Estimate,
    Evidence,
    GoodnessOfFit,
    Mode,
    Observation,
    Sampler,
    Verdict,
)
from inlier._result import FitWarning
from inlier._simulation import Simulation, simulate
from inlier._table import Table, read

__all__ = [
    "Catalogue",
    "Check",
    "ComparedModel",
    "Comparison",
    "Diagnostic",
    "Estimate",
    "Evidence",
    "Fit",
    "FitWarning",
    "GoodnessOfFit",
    "Mode",
    "Observation",
    "Prediction",
    "Sampler",
    "Simulation",
    "Table",
    "Verdict",
    "__version__",
    "check",
    "compare",
    "fit",
    "fit_groups",
    "load",
    "load_catalogue",
    "load_comparison",
    "read",
    "sample",
    "simulate",
]
