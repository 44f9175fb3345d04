"""Opens reports and figures in headless Chromium."""

import functools
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

from cases import CASES, HOSTILE

FAULTS = (Path(__file__).parent / "faults.js").read_text()
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def drawn(command, tmp_path_factory):
    @functools.cache
    def draw(case):
        folder = tmp_path_factory.mktemp(case)
        words = [command, *CASES[case](folder), "--out", folder / "out"]
        ran = subprocess.run(words, capture_output=True, text=True)
        assert ran.returncode in (0, 1), ran.stderr
        return folder / "out"

    return draw


@pytest.fixture
def visit(browser):
    """Opens a file, and fails if that raises any error, opens a dialog or fetches anything."""
    page = browser.new_page(viewport={"width": 1200, "height": 900})
    events = []
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(error))
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: events.append(request.url))

    def open_file(path):
        events.clear()
        page.goto(path.as_uri())
        assert events == [path.as_uri()]
        return page

    yield open_file
    page.close()


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, marks=[pytest.mark.slow] if case == "million-rows" else [])
        for case in CASES
    ],
)
def test_a_page_is_whole_and_legible(case, drawn, visit):
    folder = drawn(case)
    page = visit(folder / "report.html")
    files = sorted(folder.glob("figures/*.svg"))
    shown = page.eval_on_selector_all("figure", "all => all.map(figure => figure.id)")
    assert files and sorted(shown) == [file.stem for file in files]
    assert page.locator("main > :nth-child(2)").inner_text().startswith("Verdict: ")
    assert page.locator("script, img, iframe, object, b, i").count() == 0
    assert (folder / "report.html").stat().st_size < 3e6
    assert page.evaluate(FAULTS) == []

    page.add_style_tag(content="svg { font-family: 'DejaVu Sans'; }")
    assert page.evaluate(FAULTS) == [], "in a wide font"
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})
    assert page.evaluate("document.documentElement.scrollWidth") <= 700

    for file in files:
        assert ElementTree.parse(file).getroot().tag == f"{SVG}svg"
        assert visit(file).evaluate("document.querySelectorAll('text').length") > 0


def test_the_checks_can_fail(visit, tmp_path):
    file = tmp_path / "bad.html"
    file.write_text("""<svg width="99" height="50" viewBox="0 0 99 50"><g class="panel">
        <rect width="9" height="9"/><text x="9" y="30">one</text>
        <text x="20" y="30">a long way off the edge</text></g></svg>""")
    assert len(visit(file).evaluate(FAULTS)) == 3


def test_the_sections_are_in_order(drawn, visit):
    page = visit(drawn("line") / "report.html")
    headings = [text.split(":")[0] for text in page.locator("h2").all_inner_texts()]
    assert headings == ["Fit", "Parameters", "Outliers", "Model", "Diagnostics", "How it was made"]
    assert "line_global.inlier --out" in page.locator("section").last.inner_text()
    rows = page.locator("section:has(#outliers) tbody td:first-child").all_inner_texts()
    assert rows == ["2", "6", "19"]


def test_names_stay_text(drawn, visit):
    folder = drawn("hostile-names")
    page = visit(folder / "report.html")
    assert page.title() == "Fit to <b>&.csv"
    lettering = list(ElementTree.parse(folder / "figures" / "fit.svg").getroot().itertext())
    cells = page.locator("th, td").all_inner_texts()
    for name in HOSTILE:
        assert name in lettering
        assert name in cells


@pytest.mark.skipif(shutil.which("dot") is None, reason="Graphviz is not installed")
@pytest.mark.parametrize(
    ("case", "expected"),
    [("hostile-names", HOSTILE), ("hierarchy", ["36 × plot", "normal(mu, tau)"])],
)
def test_graphviz_reads_the_model(case, expected, drawn):
    ran = subprocess.run(["dot", "-Tsvg", drawn(case) / "figures/model.dot"], capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"")
    assert set(expected) <= set(ElementTree.fromstring(ran.stdout).itertext())
