"""ArviZ, anesthetic, and functions of the draws."""

import math

import arviz
import numpy as np
import pytest
from scipy import stats

import inlier
from known import COLUMNS, EXACT_GP, EXACT_LINE, GP, LINE, YERR, X, Y, gp_model, line_model

IS_OLD = arviz.__version__.startswith("0.")


def groups_of(tree):
    return set(tree.groups() if IS_OLD else tree.children)


def flat(tree, group, name):
    values = tree[group][name].values
    return values.reshape(-1, *values.shape[2:])


def elpd(tree):
    found = arviz.loo(tree)
    return found.elpd_loo if IS_OLD else found.elpd


def test_values_by_draw_follow_the_formula(line):
    alpha, beta, wide, share = (values[:, None] for values in line.draws.values())
    good = (1 - share) * stats.norm.pdf(Y, alpha * X + beta, YERR)
    bad = share * stats.norm.pdf(Y, alpha * X + beta, wide)
    np.testing.assert_allclose(line.outlier_draws(), bad / (good + bad), rtol=1e-9)
    np.testing.assert_allclose(flat(line.to_arviz(), "log_likelihood", "y"), np.log(good + bad))


def test_arviz_agrees_with_the_summary_and_draws_its_plots(line):
    tree = line.to_arviz(predictions=line.predict(x=[1, 2, 3], draws=50))
    assert groups_of(tree) == {
        *("posterior", "sample_stats", "log_likelihood", "posterior_predictive"),
        *("prior", "prior_predictive", "predictions", "predictions_constant_data"),
        *("observed_data", "constant_data"),
    }
    table = arviz.summary(tree, round_to="none")
    for name, estimate in line.parameters.items():
        for key in ("mean", "sd", "ess_bulk", "r_hat"):
            assert float(table.loc[name, key]) == pytest.approx(getattr(estimate, key), rel=1e-3)
    assert tree["sample_stats"]["diverging"].dtype == bool
    np.testing.assert_array_equal(tree["observed_data"]["y"], Y)
    np.testing.assert_array_equal(tree["constant_data"]["x"], X)
    arviz.plot_trace(tree)
    arviz.plot_energy(tree)
    (arviz.plot_ppc if IS_OLD else arviz.plot_ppc_dist)(tree)


@pytest.mark.filterwarnings("ignore:Estimated shape parameter")
@pytest.mark.parametrize(
    ("data", "models"),
    [
        (LINE, [line_model("global"), line_model("per_point")]),
        (GP, [gp_model("matern32"), gp_model("outliers_matern32")]),
    ],
)
def test_arviz_finds_the_comparisons_leave_one_out(data, models):
    for entry in inlier.compare(data, models, evidence_error=0.05):
        assert elpd(entry.fit.to_arviz()) == pytest.approx(entry.elpd, abs=1)


def test_rows_that_were_not_fitted_stay_out_and_names_do_not_clash():
    model = """known_outliers(row == 2); draw ~ normal(0, 9); b[site] ~ normal(30, 20)
    y/2 ~ normal(draw*x + b[site], 9)"""
    fit = inlier.fit(COLUMNS | {"site": np.where(X < 40, "a", "b")}, model, where="row != 7")
    tree = fit.to_arviz()
    assert set(tree["log_likelihood"]["row"].values) == set(range(1, 21)) - {2, 7}
    assert list(tree["posterior"]["b_index"].values) == ["a", "b"]
    assert set(tree["posterior"].data_vars) == {"draw_", "b"} and math.isfinite(elpd(tree))
    assert (fit.outlier_draws()[:, 1] == 1).all()
    assert "prior" not in groups_of(inlier.fit(LINE, "a ~ flat(); y ~ a*x").to_arviz())
    assert "log_likelihood" not in groups_of(fit.to_arviz(pointwise=False))


def test_replicates_and_prior_draws_have_their_distributions(line):
    tree = line.to_arviz()
    for group, source in [("posterior_predictive", "posterior"), ("prior_predictive", "prior")]:
        alpha, beta, wide, share = (flat(tree, source, name)[:, None] for name in line.draws)
        residual = flat(tree, group, "y") - alpha * X - beta
        ranks = (1 - share) * stats.norm.cdf(residual / YERR) + share * stats.norm.cdf(
            residual / wide
        )
        assert stats.kstest(ranks.ravel(), "uniform").pvalue > 1e-3
        assert np.abs(np.corrcoef(ranks.T) - np.eye(20)).max() < 0.14
    assert stats.kstest(flat(tree, "prior", "sigma_out"), stats.halfnorm(0, 100).cdf).pvalue > 1e-3


def test_anesthetic_finds_the_evidence(line):
    nested = inlier.fit(GP, gp_model("rbf"), sampler="nested")
    samples = nested.to_anesthetic()
    assert samples.logZ() == pytest.approx(nested.evidence.nested_log_z, abs=0.05)
    assert samples.logZ() == pytest.approx(
        EXACT_GP["rbf"]["log_z"], abs=4 * nested.evidence.nested_error
    )
    assert line.to_anesthetic()["alpha"].mean() == pytest.approx(line.parameters["alpha"].mean)


def test_anesthetic_counts_the_prior_that_the_data_rule_out():
    fit = inlier.sample(
        lambda p: -(p[0] ** 2) if p[0] > 0 else -math.inf, "a ~ uniform(-95, 5)", sampler="nested"
    )
    samples = fit.to_anesthetic()
    assert samples.logZ() == pytest.approx(math.log(math.sqrt(math.pi) / 200), abs=0.3)
    assert samples["a"].mean() == pytest.approx(1 / math.sqrt(math.pi), abs=0.05)
    assert 0 < samples.D_KL() < 6


def test_expectations(line):
    exact = EXACT_LINE["global"]["parameters"]["alpha"]
    second_moment = exact["mean"] ** 2 + exact["sd"] ** 2
    assert line.expectation(lambda alpha: math.pow(alpha, 2)) == pytest.approx(
        second_moment, rel=0.02
    )
    median = line.parameters["beta"].median
    assert line.expectation(lambda p: p["beta"] > median) == pytest.approx(0.5, abs=1e-3)
    np.testing.assert_allclose(line.expectation(lambda beta, alpha: alpha * X + beta), line.curve)
    with pytest.raises(ValueError, match="'bta' is no parameter"):
        line.expectation(lambda alpha, bta: alpha)
