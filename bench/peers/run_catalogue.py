"""NumPyro's NUTS under vmap: one chain for each group of a catalogue, in compiled batches."""

import argparse
import statistics
import time
from pathlib import Path
from typing import Any

import jax
import numpy as np
from numpyro.diagnostics import effective_sample_size
from numpyro.infer import NUTS
from numpyro.infer.util import unconstrain_fn
from scipy.special import ndtri
from scipy.stats import rankdata

import workloads
from run_numpyro import line
from workloads import Array, Line


def bulk_ess(chains: Array) -> Any:
    """Of each row, from the normal scores of its two halves (Vehtari et al. 2021)."""
    scores = ndtri((rankdata(chains, axis=1) - 0.375) / (chains.shape[1] + 0.25))
    return effective_sample_size(scores.T.reshape(2, chains.shape[1] // 2, -1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="group, x, y, yerr; in groups of equal size")
    parser.add_argument("--groups", type=int, default=256)
    parser.add_argument("--batch", type=int, default=64)
    parser.add_argument("--warmup", type=int, default=500)
    parser.add_argument("--draws", type=int, default=500)
    parser.add_argument("--depth", type=int, default=6)
    args = parser.parse_args()

    label, *columns = np.loadtxt(args.table, delimiter=",", skiprows=1, unpack=True)
    rows = int(np.sum(label == label[0]))
    data = Line(*(column.reshape(-1, rows)[: args.groups] for column in columns))
    starts = [workloads.least_squares_start(Line(*group)) for group in zip(*data, strict=True)]

    def chain(key: jax.Array, group: Line, start: dict[str, Any]) -> Any:
        kernel = NUTS(
            line, dense_mass=True, regularize_mass_matrix=False, max_tree_depth=args.depth
        )
        state = kernel.init(key, args.warmup, unconstrain_fn(line, (group,), {}, start), (group,))

        def step(state: Any, _: None) -> tuple[Any, Any]:
            state = kernel.sample(state, (group,), {})
            return state, state.z

        _, z = jax.lax.scan(step, state, length=args.warmup + args.draws)
        kept = {name: values[args.warmup :] for name, values in z.items()}
        return jax.vmap(kernel.postprocess_fn((group,), {}))(kept)

    keys = jax.random.split(jax.random.PRNGKey(1), args.groups)
    inputs = keys, data, {name: np.array([one[name] for one in starts]) for name in starts[0]}
    batches = jax.tree.map(lambda all_: all_.reshape(-1, args.batch, *all_.shape[1:]), inputs)
    whole = jax.jit(lambda each: jax.lax.map(lambda batch: jax.vmap(chain)(*batch), each))
    lowered_at = time.perf_counter()
    compiled = whole.lower(batches).compile()
    compiled_at = time.perf_counter()
    draws = jax.device_get(compiled(batches))
    seconds = time.perf_counter() - compiled_at

    ess = np.min([bulk_ess(one.reshape(args.groups, -1)) for one in draws.values()], 0)
    workloads.report(
        peer=workloads.versions("numpyro", "jax"),
        device=jax.devices()[0].device_kind,
        compile_s=compiled_at - lowered_at,
        groups_per_s=args.groups / seconds,
        ess=statistics.median(ess),
        ess_per_s=np.nansum(ess) / seconds,
    )


if __name__ == "__main__":
    main()
