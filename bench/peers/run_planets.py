"""RadVel's and batman's compiled curves, and nautilus on the two planets of TOI-141."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import batman
import nautilus
import numpy as np
from radvel import _kepler
from scipy.special import ndtri

import workloads
from workloads import Array

ROWS = 10_000


def transit(t: Array, eccentricity: float) -> Callable[[], Array]:
    """batman keeps the orbit between calls unless it changes, as it does at every step of a fit."""
    planet = batman.TransitParams()
    planet.t0, planet.per, planet.rp, planet.a, planet.inc = 0.0, 3.5, 0.1, 9.0, 88.0
    planet.ecc, planet.w, planet.limb_dark, planet.u = eccentricity, 60.0, "quadratic", [0.4, 0.2]
    model = batman.TransitModel(planet, t)

    def curve() -> Array:
        planet.t0 = 1e-9 - planet.t0
        return np.asarray(model.light_curve(planet))

    return curve


def time_curves() -> None:
    month, dip = np.linspace(0, 27, ROWS), np.linspace(-0.06, 0.06, ROWS)
    for e in (0.0, 0.3, 0.95):
        curves: dict[str, Callable[[], object]] = {
            "kepler_rv": partial(_kepler.rv_drive_array, month, 3.5, 0.2, e, 1.0, 10.0),
            "transit, a month": transit(month, e),
            "transit, within it": transit(dip, e),
        }
        for name, curve in curves.items():
            seconds = workloads.seconds_per_call(curve)
            workloads.report(curve=name, e=e, ns_per_row=1e9 * seconds / ROWS)


def find_evidence(args: argparse.Namespace) -> None:
    data = np.genfromtxt(args.table, delimiter=",", names=True, dtype=None, encoding="utf-8")
    _, instrument = np.unique(data["instrument"], return_inverse=True)

    def from_cube(u: Array) -> Array:
        planets = [
            1.007917 + 0.000073 * ndtri(u[:, 8]),
            2458325.5386 + 0.0011 * ndtri(u[:, 9]),
            100 * u[:, 10],
            1 + 9 * u[:, 11],
            2458325 + 5 * u[:, 12],
            100 * u[:, 13],
        ]
        return np.column_stack([200 * u[:, :4] - 100, 10 ** (5 * u[:, 4:8] - 3), *planets])

    def log_likelihood(p: Array) -> Array:
        residual = data["rv"] - p[:, instrument]
        for period, t0, k in (p.T[8:11, :, None], p.T[11:14, :, None]):
            residual += k * np.sin(2 * np.pi / period * (data["bjd"] - t0))
        variance = data["rv_err"] ** 2 + p[:, 4 + instrument] ** 2
        return np.asarray(-0.5 * (residual**2 / variance + np.log(2 * np.pi * variance)).sum(1))

    began = time.process_time()
    settings = {"n_live": args.live, "n_networks": args.networks, "n_batch": args.batch}
    sampler = nautilus.Sampler(
        from_cube, log_likelihood, n_dim=14, vectorized=True, seed=args.seed, **settings
    )
    ended = sampler.run(n_eff=args.n_eff, discard_exploration=True, timeout=60 * args.minutes)
    workloads.report(
        peer=workloads.versions("nautilus-sampler") + ("" if ended else ", unfinished"),
        seconds=time.process_time() - began,
        log_z=float(sampler.log_z),
        error=float(sampler.n_eff) ** -0.5,
        calls=int(sampler.n_like),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, nargs="?", help="rv_toi141.csv, for the evidence")
    parser.add_argument("--n-eff", type=int, default=10_000)
    parser.add_argument("--live", type=int, default=2000)
    parser.add_argument("--networks", type=int, default=4)
    parser.add_argument("--batch", type=int, default=100)
    parser.add_argument("--minutes", type=float, default=15, help="after which it is stopped")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.table:
        find_evidence(args)
    else:
        time_curves()


if __name__ == "__main__":
    main()
