"""A likelihood of one's own, in each form, against a conjugate answer."""

import ctypes
import math

import jax
import jax.numpy as jnp
import numba
import numpy as np
import pytest
from numba import types
from scipy import stats

import inlier
from known import assert_same_draws

PRIORS = "a ~ normal(0, 3); b ~ normal(0, 3); total = a + b"
CENTRE, WIDTH = np.array([1.0, -2.0]), np.array([0.5, 0.01])
VARIANCE = 1 / (1 / 9 + 1 / WIDTH**2)
MEAN = VARIANCE * CENTRE / WIDTH**2
LOG_Z = np.sum(stats.norm.logpdf(CENTRE, 0, np.hypot(3, WIDTH)) + np.log(WIDTH * math.tau**0.5))
DOUBLES = types.CPointer(types.double)


def density(p):
    return -0.5 * (((p - CENTRE) / WIDTH) ** 2).sum(axis=-1)


def slope(p):
    return (CENTRE - p) / WIDTH**2


def by_name(b, a):
    return -0.5 * (((a - 1) / 0.5) ** 2 + ((b + 2) / 0.01) ** 2)


def in_jax(p):
    return -0.5 * jnp.sum(((jnp.asarray(p) - CENTRE) / WIDTH) ** 2)


def compiled(p):
    return -0.5 * (((p[0] - 1) / 0.5) ** 2 + ((p[1] + 2) / 0.01) ** 2)


def compiled_with_slope(count, p, gradient):
    total = 0.0
    for i in range(count):
        total -= 0.5 * ((p[i] - CENTRE[i]) / WIDTH[i]) ** 2
        gradient[i] = (CENTRE[i] - p[i]) / WIDTH[i] ** 2
    return total


FORMS = {
    "point": lambda: (density, {}),
    "named": lambda: (by_name, {}),
    "gradient": lambda: (density, {"gradient": slope}),
    "named gradient": lambda: (by_name, {"gradient": lambda b, a: slope([a, b])[::-1]}),
    "pair": lambda: (lambda p: (density(p), slope(p)), {"gradient": True}),
    "batch": lambda: (density, {"batch": True}),
    "named batch": lambda: (by_name, {"batch": True}),
    "batch with gradient": lambda: (density, {"batch": True, "gradient": slope}),
    "jax": lambda: (jax.jit(in_jax), {}),
    "jax pair": lambda: (jax.jit(jax.value_and_grad(in_jax)), {"gradient": True}),
    "jax batch": lambda: (jax.jit(jax.vmap(in_jax)), {"batch": True}),
    "numba": lambda: (numba.cfunc(types.double(DOUBLES))(compiled), {"thread_safe": True}),
    "numba gradient": lambda: (
        numba.cfunc(types.double(types.intc, DOUBLES, DOUBLES))(compiled_with_slope),
        {},
    ),
    "ctypes": lambda: (
        ctypes.CFUNCTYPE(ctypes.c_double, ctypes.POINTER(ctypes.c_double))(compiled),
        {},
    ),
}


@pytest.mark.parametrize("sampler", ["nuts", "nested"])
@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_posterior_and_the_evidence(form, sampler):
    function, options = FORMS[form]()
    fit = inlier.sample(function, PRIORS, sampler=sampler, **options)
    for name, mean, sd in zip("ab", MEAN, np.sqrt(VARIANCE), strict=True):
        assert fit.parameters[name].mean == pytest.approx(mean, abs=0.15 * sd)
        assert fit.parameters[name].sd == pytest.approx(sd, rel=0.1)
    if sampler == "nested":
        assert fit.evidence.log_z == pytest.approx(LOG_Z, abs=4 * fit.evidence.error)
    else:
        assert fit.sampler.step_size > 0.5  # A wrong gradient would force short steps.


def test_single_precision_needs_no_gradient():
    y = np.random.default_rng(0).normal(30, 3, 2000)
    function = jax.jit(lambda p: jax.scipy.stats.norm.logpdf(y, p[0], p[1]).sum())
    assert function(np.ones(2)).dtype == np.float32
    fit = inlier.sample(function, "m ~ uniform(0, 100); s ~ log_uniform(0.1, 10)")
    assert fit.parameters["m"].mean == pytest.approx(y.mean(), abs=0.01)
    assert fit.parameters["m"].sd == pytest.approx(stats.sem(y), rel=0.1)
    assert fit.sampler.step_size > 0.5


def test_the_only_parameter_is_a_number_or_an_array():
    forms = [lambda a: -math.pow(a, 2), lambda a: -(a[0] ** 2), jax.jit(lambda a: -a * a)]
    for function in forms:
        fit = inlier.sample(function, "a ~ uniform(-9, 9)")
        assert fit.parameters["a"].sd == pytest.approx(0.5**0.5, rel=0.1)


def test_batches_are_large_and_of_few_sizes():
    sizes = []
    inlier.sample(
        lambda p: sizes.append(len(p)) or density(p), PRIORS, batch=True, sampler="nested"
    )
    assert len(set(sizes)) <= 12 and np.average(sizes, weights=sizes) > 50


def test_a_native_function_gives_the_same_draws_on_any_threads():
    function = numba.cfunc(types.double(DOUBLES))(compiled)
    assert_same_draws(
        inlier.sample(function, PRIORS, thread_safe=True), inlier.sample(function, PRIORS)
    )


@pytest.mark.parametrize("sampler", ["nuts", "nested"])
@pytest.mark.parametrize("calls", [1, 3000])
def test_an_exception_comes_back_as_itself(sampler, calls):
    class Mine(Exception):
        pass

    mine, left = Mine("mine"), iter(range(calls, -1, -1))

    def failing(p):
        if next(left) == 0:
            raise mine
        return density(p)

    with pytest.raises(Mine) as caught:
        inlier.sample(failing, PRIORS, sampler=sampler)
    assert caught.value is mine and caught.traceback[-1].name == "failing"


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (lambda p: None, {}, "is None"),
        (lambda p: p, {}, "has 2 numbers, and should have 1"),
        (lambda p: math.inf, {}, "infinite"),
        (lambda b: 0, {}, "could be that parameter or an array"),
        (lambda a, c: 0, {}, "'c' is no parameter"),
        (density, {"gradient": lambda p: [1, 2, 3]}, "the gradient has 3 numbers"),
        (density, {"gradient": True}, "its value and its gradient"),
        (lambda p: density(p).sum(), {"batch": True}, "gave 1 values for"),
        (ctypes.CDLL(None).abs, {}, "restype and argtypes"),
        ("y ~ a", {}, "must be a function"),
    ],
)
def test_a_wrong_function_is_named(function, options, message):
    with pytest.raises(ValueError, match=message):
        inlier.sample(function, PRIORS, **options)


def test_such_a_fit_draws_saves_and_exports(tmp_path):
    fit = inlier.sample(density, PRIORS, out=tmp_path)
    assert_same_draws(inlier.load(tmp_path), fit)
    assert len(fit.plot().axes) >= 3 and len(fit.outlier_probability) == 0
    assert float(fit.to_arviz()["prior"]["total"].std()) == pytest.approx(18**0.5, rel=0.1)
    with pytest.raises(ValueError, match="no curve"):
        fit.predict(x=1)
