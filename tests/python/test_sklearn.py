import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import check_estimator

from inlier.sklearn import InlierRegressor


@pytest.mark.filterwarnings("ignore::inlier.FitWarning")
def test_it_passes_scikit_learns_checks():
    results = check_estimator(InlierRegressor(), on_skip=None)
    assert sum(one["status"] == "passed" for one in results) > 40


def test_it_finds_the_plane_and_the_bad_rows():
    random = np.random.default_rng(0)
    X = random.normal([2_457_000, -3], [10, 1e-3], size=(200, 2))
    truth = (X - X.mean(axis=0)) @ [0.2, -900]
    y = truth + random.normal(0, 0.1, 200)
    y[:20] += 30
    regressor = InlierRegressor().fit(X, y)
    np.testing.assert_allclose(regressor.coef_, [0.2, -900], rtol=0.03)
    assert not regressor.inlier_mask_[:20].any() and regressor.inlier_mask_[20:].mean() > 0.98
    mean, sd = regressor.predict(X, return_std=True)
    np.testing.assert_allclose(mean, X @ regressor.coef_ + regressor.intercept_, atol=1e-3)
    assert (np.abs(mean - truth) < 4 * sd).all()


def test_a_model_reads_a_frames_names():
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"t": random.uniform(0, 5, 90)})
    y = 3 * np.exp(-frame.t / 2) + random.normal(0, 0.05, 90)
    assert cross_val_score(InlierRegressor("y ~ a*exp(-t/tau)"), frame, y, cv=3).min() > 0.98
    with pytest.raises(ValueError, match="left side must be y"):
        InlierRegressor("log(y + 1) ~ a*t + b").fit(frame, y)
