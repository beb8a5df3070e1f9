"""Charts as Plotly figures. Plain dictionaries spare the seconds that validation would take."""

import html
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from albench.contracts.chart import Chart, Series
from albench.report import palette
from albench.report.text import shortened


def figure(chart: Chart) -> dict[str, Any]:
    x_axis = _axis(chart.x_label) | {"type": "log" if chart.log_x else "linear"}
    y_axis = _axis(chart.y_label)
    if chart.log_x:
        x_axis["dtick"] = 1
    if chart.x_range:
        x_axis |= {"range": chart.x_range, "tickvals": list(chart.x_ticks), "showgrid": False}
        y_axis["rangemode"] = "tozero"
    has_curves = any(series.style == "curve" for series in chart.series)
    layout = {
        "xaxis": x_axis,
        "yaxis": y_axis,
        "showlegend": chart.legend,
        "legend": {"tracegroupgap": 0},
        "hovermode": "x unified" if has_curves else "closest",
        "margin": {"l": 56, "r": 8, "t": 8, "b": 44} if chart.x_label else dict.fromkeys("lrtb", 4),
        "font": {"family": "system-ui, sans-serif", "size": 12, "color": "#222"},
        "annotations": [_caption(series) for series in chart.series if series.caption],
    }
    return {"data": [trace for each in chart.series for trace in _traces(each)], "layout": layout}


def _axis(label: str) -> dict[str, Any]:
    title = {"text": _plain(label)}
    return {"title": title, "visible": bool(label), "gridcolor": "#eee", "zeroline": False}


def _traces(series: Series) -> Iterator[dict[str, Any]]:
    colour, name = palette.colour(series.colour), _plain(shortened(series.name, 40))
    common = {"name": name, "legendgroup": _plain(series.name)}
    if series.band:
        y, band = np.array(series.y), np.array(series.band)
        yield common | {
            "x": [*series.x, *reversed(series.x)],
            "y": _short([*(y + band), *(y - band)[::-1]]),
            "mode": "none",
            "fill": "toself",
            "fillcolor": f"{colour}22",
            "showlegend": False,
            "hoverinfo": "skip",
        }
    marker = {"color": colour, "symbol": palette.marker(series.colour)}
    looks: dict[str, dict[str, Any]] = {
        "curve": {"mode": "lines+markers" if len(series.x) <= 30 else "lines", "marker": marker},
        "points": {"mode": "markers", "marker": marker | {"size": 12 if len(series.x) == 1 else 6}},
        "cloud": {"mode": "markers", "marker": {"color": f"{colour}30", "size": 4}},
        "guide": {
            "line": {"color": colour, "width": 1, "dash": "solid" if series.caption else "dash"}
        },
        "bar": {"line": {"color": colour, "width": 5}},
    }
    hover = "skip" if series.style in ("cloud", "guide", "bar") else "x+y+name"
    trace = {"x": _short(series.x), "y": _short(series.y), "mode": "lines", "hoverinfo": hover}
    yield (
        common
        | trace
        | {"line": {"color": colour}, "hoverlabel": {"namelength": -1}}
        | looks[series.style]
    )


def _caption(series: Series) -> dict[str, Any]:
    side = "right" if series.caption == "left" else "left"
    place = {"x": series.x[-1], "y": series.y[-1], "xanchor": side}
    return place | {"text": _plain(shortened(series.name, 40)), "showarrow": False}


def _short(values: Iterable[float]) -> list[float]:
    return [float(f"{value:.6g}") for value in values]


def _plain(text: str) -> str:
    return html.escape(text, quote=False)  # Plotly reads some tags
