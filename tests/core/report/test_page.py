"""The page as a reader meets it: on a phone and a desktop, with and without scripts."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import albench
from albench.experiment.records import PickMap
from albench.report.page import page as html
from browsing import opened
from made_up import made_up, noisy
from support import clusters

NOISE = "noisy[rate=0.3] long-tail[ratio=20]"
LONG = "kernel-lapgod[alpha=0.01,neighbors=5,criterion=sandwich]"

CUT_OFF = """() => [...document.querySelectorAll(
    'svg text, .key > *, figcaption, .conclusion, .note, .scroll, pre, .save')]
  .filter(each => each.checkVisibility())
  .filter(each => (box => box.left < 0 || box.right > innerWidth)(each.getBoundingClientRect()))
  .map(each => each.textContent)"""
COLLIDING = """() => [...document.querySelectorAll('text.x[dy="17"]')]
  .filter(each => each.checkVisibility() && each.nextSibling.nextSibling.matches('[dy="17"]'))
  .filter(each => each.getBoundingClientRect().right
    > each.nextSibling.nextSibling.getBoundingClientRect().left)
  .map(each => each.textContent)"""


def seven_data_sets():
    rng, effects = np.random.default_rng(0), {"random": 0, "good": 0.1, LONG: 0.02, "frail": 0}
    curves = {(f"set-{k}", c): noisy(rng, effects, 6) for k in range(7) for c in ("", NOISE)}
    curves["set-2", NOISE]["frail"][:] = np.nan
    curves["set-3", ""]["frail"][:2] = np.nan
    run = made_up(curves)
    run.command, run.study_file = "albench compare study.toml", 'suite = "mine"'
    return albench.Results(run)


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    X, y = clusters(120)
    studies = {
        "regression": albench.compare(
            "diabetes", "lod[alpha=0|0.1]", budgets=[10, 20, 40], repeats=6, jobs=1
        ),
        "find": albench.compare(
            (X, y == 0),
            "top-score",
            "ridge",
            goal="find",
            budgets="10:120:10",
            batch=10,
            repeats=6,
            jobs=1,
        ),
        "seven": seven_data_sets(),
    }
    folder = tmp_path_factory.mktemp("pages")
    for name, results in studies.items():
        (folder / f"{name}.html").write_text(html(results.summary), "utf-8")
    return {name: folder / f"{name}.html" for name in studies}


@pytest.mark.parametrize("scripts", [True, False])
@pytest.mark.parametrize("width", [360, 1280])
@pytest.mark.parametrize(
    ("study", "words"),
    [
        ("regression", ["RMSE (lower is better)", "drop in RMSE", "Sensitivity of lod to alpha"]),
        ("find", ["to find 95% of the positives", "work saved at 95% recall", "recall-test"]),
        ("seven", ["good: ", "8 of 336 cells are missing", "frail failed", 'suite = "mine"']),
    ],
)
def test_everything_can_be_read(browser, pages, study, words, width, scripts):
    page = opened(browser, pages[study], width, java_script_enabled=scripts)
    assert page.locator(".headline").first.bounding_box()["y"] < 300
    if study == "seven":
        assert page.evaluate("document.body.scrollHeight") < 8000
        page.get_by_role("link", name="set-3").last.click()
        assert (
            0
            < page.get_by_role("heading", name=f"set-3 with m under {NOISE}").bounding_box()["y"]
            < 300
        )
    text = page.evaluate("document.body.textContent")
    assert [each for each in words if each not in text] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate(CUT_OFF) == page.evaluate(COLLIDING) == page.problems == []
    for verdict in page.locator("th:text-is('verdict'):visible").all():
        assert verdict.evaluate("each => each.getBoundingClientRect().right") <= width

    figure = page.locator(".tall:visible").first
    assert figure.locator(".plot > svg").bounding_box()["width"] > 0.75 * min(width, 1060)
    assert figure.locator(".s0").is_visible()
    figure.get_by_role("checkbox").first.press("Space")
    assert not figure.locator(".s0").is_visible()
    assert figure.locator(".s1").is_visible()
    page.context.close()


@pytest.mark.parametrize(("selectors", "conditions"), [(8, 1), (40, 1), (10, 4), (8, 12)])
def test_a_page_on_one_data_set_is_light(selectors, conditions):
    rng = np.random.default_rng(0)
    effects = {"random": 0} | {f"selector-{k}": k / 400 for k in range(1, selectors)}
    run = made_up({("d", f"c{k}"): noisy(rng, effects, 6) for k in range(conditions)})
    x, y = rng.normal(size=(2, 10_000)).tolist()
    run.datasets[0].map = PickMap(list(range(10_000)), x, y, [0, 1] * (5000))
    assert len(html(albench.Results(run).summary).encode()) < 500_000


def test_exact_values_are_read_by_pointer_and_by_keyboard(browser, pages):
    page = opened(browser, pages["regression"])
    figure, table = page.locator(".tall"), page.locator(".sheet", has_text="by number of labels")
    means = table.locator("tr", has_text="random").locator("td").all_inner_texts()
    plot, readout = figure.locator(".plot > svg"), figure.locator(".readout")
    plot.hover(position={"x": 60, "y": 100})
    for budget, mean in zip((10, 20, 40), means, strict=True):
        assert readout.inner_text().startswith(f"labels: {budget}\n")
        value = readout.locator("div", has_text="random").locator("b").inner_text()
        assert float(value) == pytest.approx(float(mean.partition("±")[0]), abs=0.06)
        plot.press("ArrowRight")
    figure.get_by_label("random").dblclick()
    assert figure.locator(".series:visible").count() == 1
    assert page.problems == []


def test_figures_and_tables_can_be_taken_away(browser, pages):
    page = opened(browser, pages["regression"], color_scheme="dark")

    def saved(within, name):
        with page.expect_download() as download:
            within.get_by_text(name, exact=True).click()
        return download.value.path().read_bytes()

    figure, table = page.locator(".tall"), page.locator(".sheet").first
    figure.get_by_label("lod[alpha=0]").uncheck()
    drawing = ElementTree.fromstring(saved(figure, "SVG"))
    assert {"Learning curves", "lod[alpha=0.1]", "random", "labels"} <= set(drawing.itertext())
    assert "lod[alpha=0]" not in set(drawing.itertext())
    picture = Image.open(io.BytesIO(saved(figure, "PNG"))).convert("RGB")
    colours = {colour for _, colour in picture.getcolors(1 << 24)}
    assert {(255, 255, 255), (0xE6, 0x9F, 0x00)} <= colours
    assert (0x00, 0x72, 0xB2) not in colours
    assert saved(table, "CSV").decode("utf-8-sig").startswith("selector,verdict,labels needed,")
    assert r"\caption{diabetes with ridge: Each selector" in saved(table, "LaTeX").decode()
    assert page.problems == []


def test_the_page_is_dark_on_request_and_prints_light_and_whole(browser, pages):
    page = opened(browser, pages["seven"], 720, color_scheme="dark", java_script_enabled=False)
    paper = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(paper) == "rgb(20, 24, 29)"
    page.emulate_media(media="print")
    assert page.evaluate(paper) == "rgb(255, 255, 255)"
    charts = "[...document.querySelectorAll('.chart')]"
    assert page.evaluate(f"{charts}.every(each => each.checkVisibility())")
    assert page.evaluate(f"{charts}.every(each => getComputedStyle(each).breakInside == 'avoid')")
    assert page.evaluate("document.documentElement.scrollWidth") <= 720
