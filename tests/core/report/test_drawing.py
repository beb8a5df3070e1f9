"""The page and the files draw the same chart."""

import dataclasses
import io
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import albench
from albench import Chart, Series, Shading
from albench.report import page, plotting
from albench.report.axes import axis
from albench.report.layout import lay_out
from made_up import made_up, noisy

SERIES = Series("a", [1, 2, 8], [1, 3, 2], band=[0.5] * 3)
CHART = Chart("title", "x", "y", [SERIES], x_ticks=[1, 8])
OF_CHART = {
    "title": "other",
    "x_label": "other",
    "y_label": "other",
    "log_x": True,
    "x_range": (0, 20),
    "y_range": (0, 20),
    "x_ticks": [2, 4],
    "shading": Shading([1, 8], [1, 3], [[0, 1], [2, 3]]),
    "legend": False,
    "x_names": ["few", "many"],
    "y_names": ["first"],
    "y_bounds": (0, 3),
    "band_name": "interval",
}
OF_SERIES = {
    "name": "b",
    "x": [1, 5, 8],
    "y": [1, 3, 1],
    "style": "bar",
    "colour": 1,
    "band": [],
    "caption": "left",
}


def on_page(chart):
    return page._templates().get_template("parts.html").module.chart(chart)


def in_file(chart):
    plotting.draw([chart], 2).savefig(pixels := io.BytesIO(), format="raw", dpi=40)
    return pixels.getvalue()


@pytest.mark.parametrize("draw", [on_page, in_file])
def test_every_field_of_a_chart_shows(draw):
    assert {each.name for each in dataclasses.fields(Chart)} == {*OF_CHART, "series", "note"}
    assert {each.name for each in dataclasses.fields(Series)} == set(OF_SERIES)
    plain = draw(CHART)
    assert draw(CHART) == plain
    for name, value in OF_CHART.items():
        assert draw(dataclasses.replace(CHART, **{name: value})) != plain, name
    for name, value in OF_SERIES.items():
        series = [dataclasses.replace(SERIES, **{name: value})]
        assert draw(dataclasses.replace(CHART, series=series)) != plain, name


@given(st.lists(st.floats(-1e100, 1e100).map(lambda x: round(x, 100)), min_size=1), st.booleans())
def test_an_axis_holds_its_values_and_has_a_few_distinct_ticks(values, log):
    values = np.abs(values) + 1e-6 if log else np.array(values)
    found = axis(values, "x", log=log)
    assert (abs(found.share([*values, *found.ticks]) - 0.5) <= 0.5 + 1e-6).all()
    assert 2 <= len(set(found.ticks.values())) == len(found.ticks) <= 7


def test_bands_are_named_and_end_at_a_hundred_percent():
    scores = np.tile([[0.7], [1], [1]], (1, 4))
    (chart,) = albench.Results(made_up({"d": {"random": scores}})).charts()
    layout = lay_out(chart)
    assert chart.series[0].y[0] + chart.series[0].band[0] > 110
    assert layout.layers[0].band[1].max() == 100
    assert max(layout.y.ticks) <= 100
    assert "95% interval" in on_page(chart)


def test_a_pdf_has_no_type_3_fonts_however_it_is_saved():
    results = albench.Results(made_up({"d": noisy(np.random.default_rng(0), {"random": 0})}))
    with warnings.catch_warnings(action="error", category=UserWarning):
        results.plot().savefig(pdf := io.BytesIO(), format="pdf")
    assert b"/Type3" not in pdf.getvalue()
    assert b"/CIDFontType2" in pdf.getvalue()
