"""Taking results to a paper: names, parts, tables and LaTeX."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import albench
from albench.analysis.subset import subset
from albench.report import markup, overview, sheets
from made_up import made_up, noisy

EFFECTS = {"random": 0, "alnr[mu=10]": -0.06, "alnr[mu=2]": 0.06, "ted": 0.12}


@pytest.fixture(scope="module")
def results():
    rng = np.random.default_rng(0)
    curves = {f"d{k}": noisy(rng, EFFECTS | {"ted": 0.12 if k else 0.03}) for k in range(7)}
    return albench.Results(made_up(curves))


@pytest.mark.parametrize(("metric", "best"), [("accuracy", "high"), ("rmse", "low")])
def test_the_best_score_of_a_row_is_bold(metric, best):
    rng, effects = np.random.default_rng(0), {"random": 0, "low": -0.1, "high": 0.1}
    summary = albench.Results(made_up({d: noisy(rng, effects) for d in "ab"}, metric)).summary
    (sheet,) = overview.tables(summary, "scores")
    assert {(row, sheet.header[k]) for row, k in sheet.bold} == {(row, best) for row in range(3)}
    assert sheet.rows[0][sheet.header.index(best)].startswith("▲")
    assert (
        markup.markdown(sheet).count("**▲") == markup.latex(sheet).count(r"\textbf{$\bigtri") == 2
    )


def test_the_win_matrix_counts_data_sets(results):
    (sheet,) = overview.tables(results.summary, "wins")
    assert [row[1:] for row in sheet.rows[:2]] == [
        ["", "▲ 6–1", "▲ 7–0", "▲ 7–0"],
        ["▼ 1–6", "", "▲ 7–0", "▲ 7–0"],
    ]


def test_the_win_matrix_of_one_data_set_counts_repeats():
    random = np.tile([0.5, 0.6, 0.7, 0.8], (6, 1))
    errors = {"random": random, "a": random + np.array([[-0.1, -0.1, -0.1, 0, 0.1, 0.1]]).T}
    (comparison,) = albench.Results(made_up({"d": errors}, "rmse")).summary.comparisons
    assert [row[1:] for row in sheets.wins(comparison).rows] == [["", "3–2"], ["2–3", ""]]


def test_showing_fewer_selectors_changes_no_test(results):
    whole = results.summary.comparisons[0]
    part = subset(results.summary, ["ted", "alnr[mu=2]"], "d0").comparisons[0]
    assert part.beats["alnr[mu=2]"] == whole.beats["alnr[mu=2]"] == ["alnr[mu=10]", "ted", "random"]
    assert "random" not in results.latex("wins", selectors=["ted", "alnr[mu=2]"], datasets="d0")


def test_a_sweep_is_drawn_by_its_parameter(results):
    named = results.with_names({"alnr": "ALNR"})
    for chart in (*named.charts("sensitivity"), *named.charts("sensitivity", datasets="d1")):
        assert (chart.x_label, chart.x_names, chart.series[0].name) == ("mu", ["2", "10"], "ALNR")
        assert chart.series[0].y == pytest.approx([6, -6], abs=1)
    (chart,) = results.with_names({"alnr[mu=2]": "Ours"}).charts("sensitivity")
    assert chart.x_names == ["2", "10"]
    with pytest.raises(albench.InputError, match="needs a sweep"):
        results.plot("sensitivity", selectors=["ted", "random"])


def test_a_part_is_drawn_at_column_width_in_its_own_colours(results):
    named = results.with_names({"ted": "TED", "d3": "Third"})
    part = {"selectors": ["ted", "random"], "datasets": "Third"}
    figure = named.plot(width="column", **part)
    assert figure.get_figwidth() == 3.3
    assert [axes.get_title("left") for axes in figure.axes] == ["Third with m"]
    assert [each.get_text() for each in figure.legends[0].texts] == [
        "TED",
        "random",
        "95% interval",
    ]
    assert named.charts(**part)[0].series[0] == named.charts()[3].series[0]
    assert "alnr" not in named.latex(**part)


def test_panels_are_titled_by_what_tells_them_apart(results):
    assert [each.title for each in results.charts(datasets=["d1", "d2"])] == ["d1", "d2"]


def test_a_wide_table_spans_both_columns(results):
    assert r"\begin{table}" in results.latex("scores")
    assert r"\begin{table*}" in results.latex("gains")


def test_names_change_what_is_shown_and_no_number(results):
    named = results.with_names({"random": "Random", "alnr[mu=2]": "ALNR"})
    expected = results.verdict.replace("alnr[mu=2]", "ALNR")
    assert named.verdict.replace("Random", "random") == expected != named.verdict
    assert named.to_frame().equals(results.to_frame())
    assert (named.scores("alnr[mu=2]") == results.scores("alnr[mu=2]")).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r: r.with_names({"tedd": "TED"}), "Did you mean 'ted'"),
        (lambda r: r.with_names({"ted": "random"}), "cannot both be called"),
        (lambda r: r.with_names({"ted": " "}), "not empty"),
        (lambda r: r.with_reference("margin"), "did not run"),
        (lambda r: r.plot(selectors=["alnr"]), "no selector 'alnr'"),
        (lambda r: r.plot(width="wide"), "column, page"),
        (lambda r: r.plot("ranks", datasets="d1"), "span all data sets"),
        (lambda r: r.latex("means"), "Choose from"),
    ],
)
def test_what_cannot_be_shown_is_refused(results, call, message):
    with pytest.raises(albench.InputError, match=message):
        call(results)


def test_the_command_names_narrows_and_changes_the_reference(cli):
    cli("compare -d iris -d wine -s lod[alpha=0] -e ridge --repeats 2 --budgets 6,12 --out out")
    curves = Path("out/curves.csv").read_bytes()
    ran = cli("report out -d wine --width column --reference lod[alpha=0] --name lod[alpha=0]=LOD")
    assert "Each selector against LOD" in ran.out
    assert "iris" not in ran.out
    assert {path.name[:6] for path in Path("out/figures").iterdir()} == {"2-wine"}
    assert 'width="237.6pt"' in Path("out/figures/2-wine-ridge-curves.svg").read_text()
    assert "iris with ridge: Each selector against LOD" in Path("out/tables.tex").read_text("utf-8")
    assert Path("out/curves.csv").read_bytes() == curves
    assert "SPEC=NAME" in cli("report out --name LOD", expect=2).err


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no LaTeX on the PATH")
@pytest.mark.parametrize(
    ("columns", "packages"), [("onecolumn", "booktabs"), ("twocolumn", "booktabs,graphicx")]
)
def test_the_latex_compiles(results, columns, packages):
    named = results.with_names({"ted": '[a]*_$%&#{}~^\\<>|"--é μΛ\n\n\x1b' + "wide " * 20})
    long = albench.Sheet("Long", ["a"], [["-1"]] * 130)
    tables = markup.latex_tables([*overview.all_sheets(named.summary) * 4, long])
    document = rf"\documentclass[{columns}]{{article}}\usepackage{{{packages}}}\begin{{document}}"
    Path("paper.tex").write_text(f"{document}\n{tables}\\end{{document}}", "utf-8")
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], capture_output=True)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log
    assert "Float too large" not in log
    assert ("Overfull" in log) == ("graphicx" not in packages)
