"""Python gives what the command gives."""

import io
import json
import re

import numpy as np
import pandas as pd
import pytest

import inlier
from inlier._options import Grouping
from known import GP, LINE, PROJECT, assert_same_draws, gp_model, line_model

FILES = PROJECT / "tests" / "table" / "files"
CASES = {
    "default line": (LINE, None, {}),
    "written": (LINE, line_model("per_point"), {"seed": 7, "chains": 2, "ess": 500}),
    "fixed draws": (LINE, line_model("global"), {"draws": 700, "warmup": 90, "interval": 0.5}),
    "choices": (LINE, None, {"x": "x/10", "y": "y", "yerr": "2*yerr", "outliers": "above"}),
    "selected": (LINE, "y ~ a*x + b", {"where": "x > 5", "missing": 44, "xerr": 0.5}),
    "nested": (GP, gp_model("rbf"), {"sampler": "nested", "live_points": 150}),
    "evidence": (LINE, line_model("global"), {"evidence_error": 0.03}),
    "process": (GP, gp_model("outliers_matern32"), {"max_evaluations": 10**6, "threads": 1}),
    "fits": (FILES / "line.fits", None, {"hdu": 1}),
    "workbook": (FILES / "line.xlsx", None, {"sheet": 1}),
    "text": (LINE, None, {"columns": "t,f,f_err", "separator": "space", "header": 0}),
}


def flags(options):
    return [
        word for key, value in options.items() for word in ("--" + key.replace("_", "-"), value)
    ]


def exact_csv(source):
    return pd.read_csv(source, float_precision="round_trip")


@pytest.mark.parametrize("case", CASES)
def test_draws_rows_and_summary_equal_the_commands(case, run, tmp_path):
    data, model, options = CASES[case]
    printed = run("fit", data, *filter(None, [model]), *flags(options), "--json", "--out", tmp_path)
    fit = inlier.fit(data, model, **options)
    draws, points = exact_csv(tmp_path / "draws.csv"), exact_csv(tmp_path / "points.csv")
    for name, values in fit.draws.items():
        np.testing.assert_array_equal(values, draws[name])
    for name in ("curve", "curve_sd", "residual", "outlier_probability", "used"):
        np.testing.assert_array_equal(getattr(fit, name), points[name])
    theirs, ours = json.loads(printed.stdout), fit.to_dict()
    assert theirs["sampler"].pop("seconds") > 0 < ours["sampler"].pop("seconds")
    assert ours == theirs
    assert [one["row"] - 1 for one in theirs["outliers"]] == list(np.flatnonzero(fit.outliers))
    for name, fields in theirs["parameters"].items():
        assert fit.parameters[name].mean == fields["mean"]
    assert (fit.evidence and fit.evidence.log_z) == (theirs["evidence"] or {}).get("log_z")
    assert_same_draws(inlier.load(tmp_path), fit)


def test_every_option_of_the_command_is_a_keyword(run):
    listed = set(re.findall(r"^\s+(?:-h,\s*)?--([a-z-]+)", run("fit", "--help").stdout, re.M))
    spelt = {"no-scatter": "scatter", "no-figures": "figures", "label": "labels"}
    methods = {"help", "json", "quantiles", "all", "group", "by-file", "data"}
    assert len(listed) > 35
    keywords = {spelt.get(flag, flag).replace("-", "_") for flag in listed - methods}
    assert keywords <= Grouping.__optional_keys__


def test_compare_check_and_predict_equal_the_commands(run, tmp_path, line):
    models = [line_model("plain"), line_model("global")]
    comparison = inlier.compare(LINE, models)
    printed = json.loads(run("compare", LINE, *models, "--json").stdout)
    for ours, theirs in zip(comparison, printed["models"], strict=True):
        assert (ours.name, ours.probability) == (theirs["name"], theirs["probability"])
        assert ours.fit.evidence.log_z == theirs["evidence"]["log_z"]
    assert comparison.best.name == str(models[1]) and comparison[1].probability > 0.99
    assert inlier.check(LINE, models[1]).summary() == run("check", LINE, models[1]).stdout
    assert repr(inlier.read(LINE)) == run("table", LINE).stdout

    line.save(tmp_path)
    printed = run("predict", tmp_path, "--grid", "x=0:10:11", "--draws", 2, "--interval", 0.5)
    expected = exact_csv(io.StringIO(printed.stdout))
    for inputs in ({"x": np.arange(11)}, {"grid": "x=0:10:11"}):
        found = line.predict(**inputs, draws=2, interval=0.5)
        for name, values in (dict(found) | found.inputs | {"draw_2": found.draws[1]}).items():
            np.testing.assert_array_equal(values, expected[name])


@pytest.mark.parametrize(
    ("data", "model", "options"),
    [
        ("absent.csv", None, {}),
        (LINE, "y ~ normal(a*x,, 1)", {}),
        (LINE, "yy ~ a*x", {}),
        (LINE, None, {"chains": 0}),
        (LINE, None, {"where": "x > 1e9"}),
        (LINE, None, {"sheet": "one"}),
        (LINE, "y ~ a*x + b", {"sampler": "nested"}),
    ],
)
def test_bad_input_raises_the_commands_message(data, model, options, run):
    with pytest.raises(ValueError) as caught:
        inlier.fit(data, model, **options)
    assert run("fit", data, *filter(None, [model]), *flags(options)).stderr == (
        f"inlier: {caught.value}\n"
    )


def test_bad_options_are_named():
    with pytest.raises(TypeError, match="'live_point'.*Did you mean 'live_points'"):
        inlier.fit(LINE, live_point=5)
    for options in ({"seed": -1}, {"chains": 2.5}, {"sampler": "gibbs"}, {"log_x": "yes"}):
        with pytest.raises(ValueError, match=f"^{next(iter(options))} "):
            inlier.fit(LINE, **options)
    with pytest.raises(ValueError, match="by keyword"):
        inlier.fit(np.arange(5), np.arange(5))
    with pytest.raises(ValueError, match="at least two models"):
        inlier.compare(LINE, ["y ~ a"])


def test_an_untrustworthy_fit_warns_at_the_callers_line(tmp_path):
    with pytest.warns(inlier.FitWarning, match="Ask for more draws") as caught:
        fit = inlier.fit(LINE, draws=20, out=tmp_path)
    assert caught[0].filename == __file__ and not fit.verdict.ok and not fit.verdict
    with pytest.warns(inlier.FitWarning):
        inlier.load(tmp_path)


def test_saving_spares_a_users_file(tmp_path, line):
    (tmp_path / "draws.csv").write_text("mine")
    for save in (lambda: line.save(tmp_path), lambda: inlier.fit(LINE, out=tmp_path)):
        with pytest.raises(ValueError, match="draws.csv"):
            save()
    assert (tmp_path / "draws.csv").read_text() == "mine"
    line.save(tmp_path / "bare", figures=False)
    assert not (tmp_path / "bare" / "report.html").exists()
    inlier.load(tmp_path / "bare").save_report(tmp_path / "bare", x_label="elapsed")
    assert "elapsed" in (tmp_path / "bare" / "report.html").read_text()


@pytest.mark.filterwarnings("ignore::inlier.FitWarning")
def test_every_released_fit_opens():
    folders = list((PROJECT / "tests" / "store" / "format_1").iterdir())
    for folder in folders:
        if (folder / "comparison.json").exists():
            assert len(inlier.load_comparison(folder)) > 1
            continue
        if (folder / "catalogue.json").exists():
            saved = exact_csv(folder / "results.csv")
            np.testing.assert_array_equal(inlier.load_catalogue(folder)["a"], saved["a"])
            continue
        saved = json.loads((folder / "summary.json").read_text())["parameters"]
        assert {name: one["mean"] for name, one in saved.items()} == {
            name: one.mean for name, one in inlier.load(folder).parameters.items()
        }
