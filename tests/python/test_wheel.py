"""The wheel, installed alone in a new environment."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import inlier
from known import LINE, PROJECT

# What the manylinux standard lets a wheel take from the system, of those that matter here.
SYSTEM = r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+|z|expat))\.so"
SCRIPT = """
import ctypes, json, sys
before = set(open("/proc/self/maps").read().split())
ctypes.CDLL("libstdc++.so.6", ctypes.RTLD_GLOBAL)
import inlier
for path in sys.argv[1:]:
    fit = inlier.fit(path)
mapped = set(open("/proc/self/maps").read().split()) - before
print(json.dumps([fit.parameters["slope"].mean, [path for path in mapped if ".so" in path]]))
"""


@pytest.fixture(scope="module")
def environment(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    [wheel] = (command.parent / "dist").glob("*.whl")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin" / "pip", "install", "--quiet", wheel], check=True)
    return folder


def output_of(environment, program, *words, **options):
    words = [environment / "bin" / program, *words]
    return subprocess.run(words, cwd=environment, env={}, capture_output=True, text=True, **options)


def test_numpy_is_all_that_it_needs(environment):
    listed = json.loads(output_of(environment, "pip", "list", "--format=json").stdout)
    assert {one["name"] for one in listed} - {"pip", "setuptools"} == {"inlier", "numpy"}
    [package] = environment.glob("lib/*/site-packages/inlier")
    assert (package / "py.typed").exists() and (package / "_core.pyi").exists()


def test_it_carries_its_libraries(environment):
    files = [PROJECT / "tests" / "table" / "files" / f"line.{kind}" for kind in ("fits", "xlsx")]
    slope, libraries = json.loads(
        output_of(environment, "python", "-c", SCRIPT, *files, LINE, check=True).stdout
    )
    assert slope == inlier.fit(LINE).parameters["slope"].mean
    outside = [
        Path(path).name
        for path in libraries
        if not path.startswith(str(environment)) and "lib-dynload" not in path
    ]
    assert any("cfitsio" in path for path in libraries)
    assert [name for name in outside if not re.match(SYSTEM, name)] == []


def test_it_has_the_command(environment, run):
    piped = output_of(environment, "inlier", "check", "-", input=LINE.read_text())
    assert piped.returncode == 0 and "slope" in piped.stdout
    fits = PROJECT / "tests" / "table" / "files" / "line.fits"
    assert output_of(environment, "inlier", "table", fits).stdout == run("table", fits).stdout
    assert output_of(environment, "inlier", "fit", "absent.csv").returncode == 2
    version = output_of(environment, "python", "-m", "inlier", "--version").stdout
    assert version == f"inlier {inlier.__version__}\n" == run("--version").stdout
