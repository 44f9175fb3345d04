"""Runs each tutorial's commands, and holds its listings to what they print."""

import os
import re
import shutil
import subprocess

import pytest

from cases import EXAMPLES

DOCS = EXAMPLES.parent / "docs"
IMAGES = {
    "line": {"fit": "global", "corner": "global", "outliers": "per_point", "compare": "compared"},
    "gp": {"fit": "rbf", "compare": "compared", "outliers-fit": "robust"},
    "planet": {"fit": "planet"},
    "spectrum": {"fit": "line"},
    "screen": {"fit": "screen"},
}


def without_numbers(line):
    """Their last digits depend on the instruction set."""
    return " ".join(re.sub(r"-?\b\d[\d.]*", "#", line).split())


@pytest.mark.parametrize("example", IMAGES)
def test_a_tutorial_runs_as_written(example, command, tmp_path, request):
    folder = tmp_path / example
    shutil.copytree(EXAMPLES / example, folder, ignore=shutil.ignore_patterns("out"))
    models = [line for path in folder.glob("*.inlier") for line in path.read_text().splitlines()]
    text = (DOCS / f"tutorial-{example}.md").read_text()
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert {kind for kind, _ in blocks} == {"inlier", "sh", "text"}

    env = {**os.environ, "PATH": f"{command.parent}:{os.environ['PATH']}"}
    printed = []
    for kind, block in blocks:
        if kind == "sh":
            output = subprocess.check_output(["sh", "-ec", block], cwd=folder, env=env, text=True)
            printed = list(map(without_numbers, output.splitlines()))
        elif kind == "text":
            assert set(map(without_numbers, block.splitlines())) <= set(printed)
        else:
            assert set(block.splitlines()) <= set(models)

    for path in re.findall(r"`(out/[^`]+)`", text):
        assert (folder / path).exists()
    for name, fit in IMAGES[example].items():
        drawn = folder / "out" / fit / "figures" / f"{name.rpartition('-')[2]}.svg"
        assert drawn.exists()
        if request.config.getoption("--redraw"):
            shutil.copy(drawn, DOCS / "images" / f"{example}-{name}.svg")
    for path in re.findall(r"\]\((images/[^)]+)\)", text):
        assert (DOCS / path).exists()
