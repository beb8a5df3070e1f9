"""Charts drawn by Matplotlib, for files and notebooks."""

import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from albench.contracts.chart import Chart, Series
from albench.report import palette
from albench.report.text import for_terminal, shortened

_STYLE: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "legend.fontsize": 9,
    "svg.hashsalt": "albench",
}


class _Figure(Figure):
    def _repr_png_(self) -> bytes:
        """Shows in a notebook that has not set up pyplot."""
        return render(self, "png")


def draw(charts: Sequence[Chart]) -> Figure:
    """One panel for each chart."""
    small = not charts[0].x_label
    rows = math.ceil(len(charts) / (4 if small else 2))
    columns = math.ceil(len(charts) / rows)
    width, height = (3.0, 2.8) if small else (7.5, 4.2)
    with rc_context(_STYLE):
        figure = _Figure(figsize=(width * columns, height * rows), layout="constrained")
        for index, chart in enumerate(charts, 1):
            _panel(figure.add_subplot(rows, columns, index), chart)
    return figure


def render(figure: Figure, suffix: str) -> bytes:
    with rc_context(_STYLE):
        figure.savefig(buffer := io.BytesIO(), format=suffix, dpi=110)
    return buffer.getvalue()


def _panel(axes: Axes, chart: Chart) -> None:
    if shading := chart.shading:
        axes.contourf(shading.x, shading.y, shading.values, levels=12, cmap="Greys", alpha=0.45)
    handles = [_series(axes, series) for series in chart.series]
    axes.set_title(_plain(chart.title), loc="left")
    axes.set(xlabel=_plain(chart.x_label), ylabel=_plain(chart.y_label))
    axes.set_xscale("log" if chart.log_x else "linear")
    if chart.x_ticks:
        axes.set_xticks(chart.x_ticks)
    if chart.x_range:
        axes.set_xlim(chart.x_range)
    if chart.y_range:
        axes.set_ylim(chart.y_range)
    if chart.y_label:
        axes.grid(color="#eeeeee")
    else:
        axes.set_yticks([])
        axes.spines["left"].set_visible(False)
    if not chart.x_label:
        axes.set_xticks([])
        axes.spines["bottom"].set_visible(False)
        axes.set_aspect("equal", "datalim")
    elif not chart.y_label:
        axes.set_ylim(bottom=0)
    if chart.legend:
        names = [_plain(shortened(series.name, 40)) for series in chart.series]
        axes.legend(handles, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def _series(axes: Axes, series: Series) -> Any:
    colour, marker = palette.colour(series.colour), palette.MARKERS[palette.marker(series.colour)]
    looks: dict[str, dict[str, Any]] = {
        "curve": {"marker": marker if len(series.x) <= 30 else "", "markersize": 4},
        "points": {"marker": marker, "linestyle": "", "markersize": 7, "markeredgecolor": "white"},
        "cloud": {"marker": "o", "linestyle": "", "markersize": 3, "alpha": 0.35, "mew": 0},
        "guide": {"linestyle": "-" if series.caption else "--", "linewidth": 1},
        "bar": {"linewidth": 4},
    }
    (line,) = axes.plot(series.x, series.y, color=colour, **looks[series.style])
    if series.band:
        y, band = np.array(series.y), np.array(series.band)
        axes.fill_between(series.x, y - band, y + band, color=colour, alpha=0.13, linewidth=0)
    if series.caption:
        side = "right" if series.caption == "left" else "left"
        axes.text(
            series.x[-1], series.y[-1], _plain(f" {series.name} "), ha=side, va="center", size=8
        )
    return line


def _plain(text: str) -> str:
    return for_terminal(text).replace("$", r"\$")  # Matplotlib would read it as mathematics
