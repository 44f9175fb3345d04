"""Threads, signals, pickles, child processes and memory."""

import copy
import multiprocessing
import os
import pickle
import signal
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import inlier
from known import COLUMNS, GP, LINE, assert_same_draws, gp_model, line_model

RANDOM = np.random.default_rng(1)
MANY = {"x": RANDOM.uniform(size=20_000), "y": RANDOM.standard_t(3, size=20_000)}


def endless(**options):
    return inlier.fit(MANY, draws=10**6, **options)


def fit_on_threads(seed):
    return inlier.fit({name: values[:3000] for name, values in MANY.items()}, seed=seed)


def test_other_threads_run_during_a_fit():
    ticks = []
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(inlier.fit, MANY, progress=False, threads=1)
        while not future.done():
            ticks.append(time.perf_counter())
            time.sleep(0.001)
    assert np.diff(ticks).max() < future.result().sampler.seconds / 2


def test_fits_in_several_threads_are_those_of_one():
    with ThreadPoolExecutor(4) as pool:
        for seed, fit in enumerate(pool.map(fit_on_threads, range(4))):
            assert_same_draws(fit, fit_on_threads(seed))


@pytest.mark.parametrize(
    "call",
    [
        endless,
        lambda: inlier.sample(lambda p: -(p[0] ** 2), "a ~ normal(0, 1)", draws=2 * 10**6),
        lambda: inlier.fit(LINE).predict(x=np.zeros(10**7)),
    ],
    ids=["fit", "sample", "predict"],
)
def test_ctrl_c_interrupts(call, line):
    # A shell starts a background job with SIGINT ignored, and the call would then never end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call()
    assert_same_draws(inlier.fit(LINE, line_model("global")), line)


def test_a_handler_of_ones_own_runs():
    def handler(*_):
        raise TimeoutError

    before = signal.signal(signal.SIGUSR1, handler)
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGUSR1]).start()
    with pytest.raises(TimeoutError):
        endless(threads=1)
    signal.signal(signal.SIGUSR1, before)


def test_progress_is_reported_and_may_stop_the_fit():
    seen = []
    inlier.fit(LINE, progress=lambda *report: seen.append(report))
    assert "sampling" in dict(seen) and all(0 <= fraction <= 1 for _, fraction in seen)
    reports = iter(range(8))
    with pytest.raises(StopIteration):
        endless(progress=lambda *_: next(reports))


def test_results_pickle_whole():
    fit = inlier.fit(GP, gp_model("rbf"), evidence=True, truth="truth", where="row != 3")
    again = pickle.loads(pickle.dumps(fit))
    assert_same_draws(again, fit)
    assert again.to_dict() == fit.to_dict() and again.evidence == fit.evidence
    np.testing.assert_array_equal(again.predict(x=[0.1]).high, fit.predict(x=[0.1]).high)
    assert again._repr_html_() == fit._repr_html_()
    assert copy.deepcopy(fit).to_dict() == fit.to_dict()

    both = inlier.compare(LINE, {"plain": line_model("plain"), "robust": line_model("global")})
    assert pickle.loads(pickle.dumps(both))["robust"].probability == both.best.probability
    parts = pickle.loads(pickle.dumps((fit.parameters, fit.draws, fit.predict(x=0), fit.data)))
    assert parts[0]["l"].mean == pytest.approx(parts[1]["l"].mean())


def test_a_pickle_from_release_0_7_opens():
    fit = pickle.loads(Path(__file__).with_name("released.pickle").read_bytes())
    assert fit.to_dict()["format"] == 1 and fit.used.tolist() == [True, False, True]
    assert fit.predict(x=2).mean == pytest.approx(2 * fit.parameters["a"].mean, rel=1e-3)


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_fit_after_their_parent_has_used_threads(method):
    expected = [fit_on_threads(seed) for seed in range(2)]
    with multiprocessing.get_context(method).Pool(2) as pool:
        found = pool.map_async(fit_on_threads, range(2)).get(timeout=120)
    for one, other in zip(found, expected, strict=True):
        assert_same_draws(one, other)


def test_a_thousand_fits_keep_time_and_memory_level():
    def resident_megabytes():
        return (
            int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6
        )

    def hundred():
        seconds = []
        for _ in range(100):
            start = time.process_time()
            fit = inlier.fit(COLUMNS, line_model("global"))
            assert fit.predict(x=[0.0]).mean < fit.draws["beta"].max() and fit.outliers.any()
            seconds.append(time.process_time() - start)
        return statistics.median(seconds), resident_megabytes()

    seconds, megabytes = zip(*(hundred() for _ in range(10)), strict=True)
    assert megabytes[-1] - megabytes[1] < 2  # One fit holds 0.2 MB.
    assert min(seconds[-3:]) < 2 * max(seconds[:3])
