"""Writes shape_reference.json from SciPy, RadVel and batman, which must be installed.

python make_shape_reference.py [POINTS] > shape_reference.json
"""

import json
import sys

import batman
import numpy as np
from radvel import kepler, orbit
from scipy.special import voigt_profile

POINTS = int(sys.argv[1]) if len(sys.argv) > 1 else 24
random = np.random.default_rng(1)


def case(formula, x, y, floor):
    return {"formula": formula, "floor": floor, "x": x.tolist(), "y": y.tolist()}


def voigts():
    for sigma, gamma in [(1, 0), (1, 1e-6), (1, 0.05), (2, 1), (0.5, 3), (1e-3, 1), (0, 0.7)]:
        x = (sigma + gamma) * np.sinh(random.uniform(-4, 4, POINTS))
        y = voigt_profile(x, sigma, gamma)
        yield case(f"voigt(x, 3, {sigma}, {gamma})", x + 3, y, 1e-250)


def velocities():
    for e, omega in [(0, 0.3), (0.01, -2), (0.3, 1), (0.7, 4), (0.95, 0.2), (0.95, -1.5)]:
        periastron = orbit.timetrans_to_timeperi(100.25, 3.5, e, omega)
        t = periastron + 1.75 * random.uniform(-1, 1, POINTS) ** 3 + 3.5 * random.integers(-9, 9)
        y = kepler.rv_drive(t, [3.5, periastron, e, omega, 1.0], use_c_kepler_solver=False)
        yield case(f"kepler_rv(x, 3.5, 100.25, 1, {e}, {omega})", t, y, 1)


def transits():
    for radius, a, b, e, omega in [
        (0.1, 9, 0, 0, 0),
        (0.01, 20, 0.6, 0, 0),
        (0.12, 6, 0.88, 0, 0),
        (0.12, 6, 1.05, 0, 0),
        (0.5, 4, 0.5, 0.3, 2),
        (0.1, 60, 0.95, 0.95, 1),
        (0.1, 60, 0.2, 0.95, -2.5),
        (1.4, 12, 0.1, 0, 0),
    ]:
        nearness = (1 - e**2) / (1 + e * np.sin(omega))
        planet = batman.TransitParams()
        planet.t0, planet.per, planet.rp, planet.a = 2.0, 10.0, radius, a
        planet.inc = np.degrees(np.arccos(b / (a * nearness)))
        planet.ecc, planet.w = e, np.degrees(omega)
        planet.limb_dark, planet.u = "quadratic", [0.45, 0.2]
        reach = np.sqrt((1 + radius) ** 2 - b**2) * 10 / (2 * np.pi * a)
        t = 12 + 1.2 * reach * nearness / np.sqrt(1 - e**2) * random.uniform(-1, 1, POINTS)
        t[0] = 7  # Behind the star, if the orbit is a circle.
        y = batman.TransitModel(planet, t).light_curve(planet)
        yield case(f"transit(x, 10, 2, {radius}, {a}, {b}, 0.45, 0.2, {e}, {omega})", t, y, 1)


cases = [*voigts(), *velocities(), *transits()]
print("[", ",\n".join(map(json.dumps, cases)), "]", sep="\n")
