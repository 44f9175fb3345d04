"""The peers' environments, each made on first use."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

ARVIZ = "arviz==0.23.*"
OLD_NUMPYRO = "numpyro-0.15"
NEW_NUMPYRO = "numpyro-0.21"
CMDSTAN = "cmdstan"
EVIDENCE = "evidence"
JAXNS = "jaxns"
CELERITE = "celerite2"
TINYGP = "tinygp"
PLOTS = "plots"
TABLES = "tables"
ROBUST = "robust"
PLANETS = "planets"
REQUIREMENTS = {
    OLD_NUMPYRO: ["numpyro==0.15.3", "jax==0.4.31", "jaxlib==0.4.31", "numpy<2.3", ARVIZ],
    NEW_NUMPYRO: ["numpyro==0.21.0", "jax==0.10.2", ARVIZ],
    EVIDENCE: [
        "nautilus-sampler==1.0.6",
        "dynesty==3.1.0",
        "ultranest==4.4.0",
        "jax==0.10.2",
        "numba",
        "scipy",
    ],
    JAXNS: ["jaxns==2.6.9", "jax==0.6.2", "numpy<2.3"],
    CELERITE: ["celerite2==0.3.2", "jax==0.4.31", "jaxlib==0.4.31", "numpy<2.3"],
    TINYGP: ["tinygp==0.3.1", "jax==0.10.2"],
    PLOTS: ["corner==2.3.0", ARVIZ],
    TABLES: ["pandas==3.1.2", "polars==2.2.0"],
    PLANETS: ["radvel==1.6.9", "batman-package==2.5.3", "nautilus-sampler==1.0.6", "setuptools"],
    ROBUST: ["scipy", "scikit-learn", "astropy"],
}
ONE_THREAD = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"
# Without it, JAX 0.10 is several times slower on small compiled loops.
SMALL_LOOPS = "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=10000000"


def python_command(name: str, folder: Path) -> list[str] | None:
    """How to run that peer's Python; None for CmdStan if there is no conda to install it."""
    home = folder / name
    ready = home / "ready"
    if name == CMDSTAN:
        conda = next(filter(None, map(shutil.which, ["micromamba", "mamba", "conda"])), None)
        if conda is None:
            return None
        packages = ["cmdstan", "cmdstanpy", "arviz<1", "python=3.11"]
        steps = [[conda, "create", "-qy", "-p", str(home), "-c", "conda-forge", *packages]]
        command = [conda, "run", "-p", str(home), "python"]
    else:
        command = [str(home / "bin" / "python")]
        steps = [
            [sys.executable, "-m", "venv", str(home)],
            [*command, "-m", "pip", "install", "--quiet", *REQUIREMENTS[name]],
        ]
    if not ready.exists():
        print(f"Installing {name} in {home}", file=sys.stderr)
        for step in steps:
            subprocess.run(step, check=True, stdout=sys.stderr)
        ready.touch()
    return command


def variables(small_loops: bool) -> dict[str, str]:
    """One thread, with OpenBLAS left to choose its own kernels."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    flags = f"{SMALL_LOOPS} {ONE_THREAD}" if small_loops else ONE_THREAD
    return kept | {"OMP_NUM_THREADS": "1", "XLA_FLAGS": flags, "PYTHONWARNINGS": "ignore"}


def run_peer(
    name: str, folder: Path, command: str, small_loops: bool = False
) -> list[dict[str, Any]] | None:
    """The JSON lines that a script of `peers` prints; None if its peer cannot be installed."""
    python = python_command(name, folder)
    if python is None:
        return None
    script, *arguments = shlex.split(command)
    words = [*python, str(Path(__file__).resolve().parent / "peers" / script), *arguments]
    output = subprocess.check_output(words, env=variables(small_loops), text=True)
    return [json.loads(line) for line in output.splitlines() if line.startswith("{")]
