"""Charts drawn by Matplotlib, for files and notebooks."""

import io
import math
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from albench.contracts.chart import Chart
from albench.report import palette
from albench.report.layout import SHADING_OPACITY, SMALL_MARKER, Layer, Layout, Look, lay_out
from albench.report.text import for_terminal

_FILE_STYLE: Any = {"pdf.fonttype": 42, "ps.fonttype": 42, "svg.hashsalt": "albench"}
"""Publishers refuse Matplotlib's default of Type 3 fonts."""
_CHARACTER = 0.6 / 72
"""The width of a typical character in inches, for each point of font size."""


class _Figure(Figure):
    def savefig(self, *arguments: Any, **options: Any) -> None:
        with rc_context(_FILE_STYLE):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        """Shows in a notebook that has not set up pyplot."""
        return render(self, "png")


def draw(charts: Sequence[Chart], width: float | None = None) -> Figure:
    """One panel for each chart, above one legend.

    With a ``width`` in inches, text has the size that it needs in print.
    """
    layouts = [lay_out(chart) for chart in charts]
    is_map, font = layouts[0].is_map, 8 if width else 10
    most = max(1, int(width / (1.5 if is_map else 2.2))) if width else 4 if is_map else 2
    rows = math.ceil(len(charts) / most)
    columns = math.ceil(len(charts) / rows)
    width = width or columns * (3.0 if is_map else 6.0)
    panel, line = width / columns, 1.6 * font / 72
    height = panel + line if is_map else 0.55 * panel + 4 * line
    if named_rows := max(len(chart.y_names) for chart in charts):
        height = (1.1 * named_rows + 5) * line
    key = _key(layouts, font)
    across = int(width / (font * _CHARACTER * (max(map(len, [*key.values(), ""])) + 6))) or 1
    key_rows = math.ceil(len(key) / across)
    with rc_context(_style(font)):
        figure = _Figure(figsize=(width, rows * height + key_rows * line), layout="constrained")
        for index, layout in enumerate(layouts, 1):
            axes = figure.add_subplot(rows, columns, index)
            _panel(axes, layout, font)
            gutter = max(map(len, layout.y.ticks.values()), default=0) + 3 * bool(layout.y.label)
            title = textwrap.fill(
                layout.chart.title, max(8, int(panel / font / _CHARACTER) - gutter)
            )
            axes.set_title(_plain(title), loc="left")
        if key:
            ncols = math.ceil(len(key) / key_rows)
            figure.legend([*key], [*key.values()], loc="outside lower center", ncols=ncols)
    return figure


def render(figure: Figure, suffix: str) -> bytes:
    figure.savefig(buffer := io.BytesIO(), format=suffix, dpi=110)
    return buffer.getvalue()


def _style(font: float) -> Any:
    return {
        "font.size": font,
        "axes.titlesize": font,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "legend.frameon": False,
        "legend.columnspacing": 1.2,
        "legend.handletextpad": 0.5,
    }


def _key(layouts: list[Layout], font: float) -> dict[Artist, str]:
    """Each name once, with its sample."""
    shown = [layout for layout in layouts if layout.chart.legend]
    looks = dict.fromkeys((layer.name, layer.look) for each in shown for layer in each.layers)
    key: dict[Artist, str] = {
        Line2D([], [], **_line(_sample(look), font)): _plain(name) for name, look in looks
    }
    for name in dict.fromkeys(layout.band_name for layout in shown if layout.band_name):
        key[Patch(color=palette.NEUTRAL, alpha=0.18, linewidth=0)] = _plain(name)
    return key


def _sample(look: Look) -> Look:
    """One dot of a pale cloud would be too faint to see."""
    return replace(look, marker=SMALL_MARKER, opacity=0.6) if look.opacity < 1 else look


def _panel(axes: Axes, layout: Layout, font: float) -> None:
    if shading := layout.chart.shading:
        grid = shading.x, shading.y, shading.values
        axes.contourf(*grid, levels=12, cmap="Greys", alpha=SHADING_OPACITY)
    for layer in layout.back_to_front:
        _layer(axes, layer, font, layout.band_opacity)
    axes.set_xscale("log" if layout.x.log else "linear")
    for ours, theirs, side in ((layout.x, axes.xaxis, "bottom"), (layout.y, axes.yaxis, "left")):
        theirs.set_ticks([*ours.ticks], [*map(_plain, ours.ticks.values())])
        theirs.set_label_text(_plain(textwrap.fill(ours.label, 32 if side == "left" else 48)))
        axes.spines[side].set_visible(bool(ours.ticks))
    axes.minorticks_off()
    axes.grid(color="#eeeeee")
    axes.set(xlim=(layout.x.low, layout.x.high), ylim=(layout.y.low, layout.y.high))
    if layout.is_map:
        axes.set_aspect("equal")


def _layer(axes: Axes, layer: Layer, font: float, band_opacity: float) -> None:
    style = _line(layer.look, font)
    axes.plot(layer.x, layer.y, markevery=layer.marked, label=_plain(layer.name), **style)
    if layer.band:
        axes.fill_between(layer.x, *layer.band, color=style["color"], alpha=band_opacity, lw=0)
    if side := layer.series.caption:
        name, anchor = _plain(f" {layer.name} "), "right" if side == "left" else "left"
        axes.text(layer.x[-1], layer.y[-1], name, ha=anchor, va="center")


def _line(look: Look, font: float) -> dict[str, Any]:
    points = font / 14  # for each pixel of the page, whose text has 14
    shape = palette.SHAPES[look.shape]
    extent = max(abs(coordinate) for corner in shape for coordinate in corner)
    return {
        "color": palette.colour(look.place),
        "alpha": look.opacity,
        "linewidth": points * look.line,
        "linestyle": "" if not look.line else (0, look.dashes) if look.dashes else "-",
        "marker": [*shape, shape[0]] if look.marker else "",
        "markersize": points * 2 * look.marker * extent,
        "markeredgewidth": 0,
    }


def _plain(text: str) -> str:
    return for_terminal(text).replace("$", r"\$")  # Matplotlib would read it as mathematics
