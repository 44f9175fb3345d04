"""The notebooks and the manual's examples run as written."""

import inspect
import re
import shutil
from functools import cached_property
from types import FunctionType

import nbclient
import nbformat
import pytest

import inlier
from known import EXACT_GP, EXACT_LINE, EXAMPLES, PROJECT

METHODS = (property, cached_property, FunctionType)
NOT_INSTALLED = re.compile(r"^(import|from) (numpyro|jaxns|celerite2)", re.M)


def outputs_of(notebook, folder):
    nbclient.execute(notebook, cwd=folder, timeout=300)
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "log_z"), [("line", EXACT_LINE["global"]["log_z"]), ("gp", EXACT_GP["rbf"]["log_z"])]
)
def test_a_notebook_runs(name, log_z):
    notebook = nbformat.read(EXAMPLES / name / f"{name}.ipynb", as_version=4)
    outputs = outputs_of(notebook, EXAMPLES / name)
    assert "stderr" not in [output.get("name") for output in outputs]
    assert any("image/png" in output.get("data", ()) for output in outputs)
    comparison = outputs[-1].data
    assert "<img" in comparison["text/html"]
    shown = map(float, re.findall(r"-\d+\.\d+", comparison["text/plain"]))
    assert any(abs(number - log_z) < 0.05 for number in shown)


@pytest.mark.slow
def test_a_long_fit_shows_a_bar_in_a_notebook_and_then_clears_it(tmp_path):
    source = """import inlier, time
def slow(p):
    time.sleep(2e-4)
    return 0.0
fit = inlier.sample(slow, "a ~ normal(0, 1)", gradient=lambda p: [0])"""
    messages = []

    class Client(nbclient.NotebookClient):
        def process_message(self, message, *rest):
            messages.append(message["content"].get("data", {}).get("text/html"))
            return super().process_message(message, *rest)

    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    Client(notebook).execute(cwd=tmp_path)
    *bars, last = [message for message in messages if message is not None]
    assert len(bars) > 1 and all(bar.startswith("<progress") for bar in bars) and last == ""


@pytest.mark.filterwarnings("ignore:Estimated shape parameter")
@pytest.mark.parametrize("page", ["python", "coming-from", "catalogues"])
def test_a_page_runs(page, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path / "examples" / "line")
    text = (PROJECT / "docs" / f"{page}.md").read_text()
    names = {}
    for block in re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.M):
        if not NOT_INSTALLED.search(block):
            exec(block, names)
    assert names["fit"].verdict.ok


def test_everything_public_has_a_docstring():
    for name in set(inlier.__all__) - {"__version__"}:
        thing = getattr(inlier, name)
        members = inspect.getmembers(thing, lambda one: isinstance(one, METHODS))
        for part, member in [(name, thing), *(members if inspect.isclass(thing) else ())]:
            assert part.startswith("_") or inspect.getdoc(member), (name, part)
