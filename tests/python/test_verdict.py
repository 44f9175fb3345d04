"""Diagnostics, constraints and the goodness of fit, as Python gives them."""

import math
import pickle

import pytest

import inlier
from known import LINE, line_model


def test_a_message_names_keywords_and_not_flags():
    with pytest.warns(inlier.FitWarning, match="draws="):
        fit = inlier.fit(LINE, line_model("global"), draws=20)
    [problem] = [one for one in fit.verdict.diagnostics if one.code in ("high_r_hat", "low_ess")]
    assert problem.severity == "problem" and problem.message in fit.verdict.problems
    assert "alpha" in problem.values["parameters"]
    assert "--" not in problem.message and "--" not in fit.summary()


def test_the_goodness_of_fit_and_constraints_survive_a_pickle():
    fit = inlier.fit({"y": [1, 3, 5], "e": [2, 2, 2]}, "y ~ normal(m, e)", ess=20_000)
    for one in (fit, pickle.loads(pickle.dumps(fit))):
        assert one.goodness_of_fit.chi_square == pytest.approx(2, abs=0.01)
        assert math.isnan(one.goodness_of_fit.deviance)
        assert one.parameters["m"].constraint == "two_sided"


def test_weights_state_the_variance_function():
    fit = inlier.fit(x=[1, 2, 4, 8, 16], y=[2.1, 3.9, 8.3, 15.2, 33], weights="1/x^2")
    assert "noise.scatter*(abs(x)/4)" in fit.model
