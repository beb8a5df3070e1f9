from pathlib import Path

import pytest

import albench
from albench.report import text
from browsing import opened
from support import clusters, records

SCRIPT = "<script>window.hacked=1</script><img src=x onerror=window.hacked=1>"
NASTY = [SCRIPT, "=1+1", "[red]$\\frac$_x\x1b[2J"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    def named(name, step):
        def selector(pool, n):
            return pool.candidates[::step][:n]

        selector.__name__ = name
        return selector

    def broken(pool, n):
        raise ValueError(SCRIPT)

    X, y = clusters(90)
    data = {
        name: (X + k * X[::-1], [NASTY[label] for label in y]) for k, name in enumerate(NASTY[:2])
    }
    selectors = [*(named(name, step) for step, name in enumerate(NASTY, 1)), "ted", broken]
    return albench.compare(
        data, selectors, budgets=[4, 8, 12], repeats=6, out=tmp_path_factory.mktemp("run")
    ).folder


def test_the_page_draws_offline_and_runs_nothing_of_the_users(folder, browser):
    page = opened(browser, folder / "report.html")
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    page.locator(".tall .plot > svg").first.hover()
    assert page.problems == []
    assert page.evaluate("window.hacked") is None
    assert page.locator("img").count() == 0
    assert "<script>" in page.inner_text(".readout")
    content = page.inner_text("body")
    parts = [
        "across 2 data sets",
        "critical differences",
        "Learning curves",
        "Gain over random",
        "against selection time",
        "Win matrix over 6 repeats",
        "Where the picks fall",
        "broken failed",
        "albench.compare(",
        "scikit-learn",
        "SHA-256",
    ]
    places = [content.find(part) for part in parts]
    assert places == sorted(places)
    assert places[0] >= 0


def test_names_stay_text_in_the_terminal_and_in_every_file(folder, cli):
    ran = cli("report", [str(folder)])
    assert "[red]$\\frac$_x?[2J" in ran.out
    assert "\x1b" not in ran.out + ran.err
    for name in ("curves.csv", "picks.csv", "timings.csv"):
        assert {row["dataset"] for row in records((folder / name).read_text())} == {SCRIPT, "'=1+1"}
    assert "<script" not in (folder / "tables.md").read_text()
    assert r"\$\textbackslash{}frac\$\_x" in (folder / "tables.tex").read_text()
    figures = sorted((folder / "figures").iterdir())
    assert len(figures) == 2 * (1 + 2 * 4)
    assert all(path.read_bytes().startswith(b"%PDF") for path in figures[::2])
    assert all("<script" not in path.read_text() for path in figures[1::2])


def test_report_redraws_the_same_files_without_running(cli):
    cli("compare -d iris -s ted --repeats 2 --out out")
    files = {path: path.read_bytes() for path in Path("out").iterdir() if path.suffix != ".sqlite"}
    for path in files:
        path.unlink()
    cli("report out")
    assert {path: path.read_bytes() for path in files} == files


def test_results_show_in_a_notebook(folder):
    results = albench.Results.load(folder)
    assert "<table>" in results._repr_html_()
    assert "<script" not in results._repr_html_()
    assert len(results.plot().axes) == 2
    assert results.plot("picks")._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("cell", "is_formula"),
    [
        ("=1+1", True),
        ("+a", True),
        ("-1+2", True),
        ("@x", True),
        (" =A1", True),
        ("-1.5", False),
        ("+1", False),
        ("a=b", False),
    ],
)
def test_only_formulas_get_an_apostrophe(cell, is_formula):
    assert text.for_spreadsheet(cell) == "'" * is_formula + cell
