"""From a chart to what is drawn: limits, ticks, lines, bands and markers.

Every decision about a chart's look is taken here, so that the page and the files agree.
"""

from dataclasses import dataclass, replace

import numpy as np

from albench.contracts.chart import Chart, Series
from albench.contracts.types import Array
from albench.report import palette
from albench.report.axes import Axis, axis
from albench.report.text import for_terminal, shortened

SMALL_MARKER, LARGE_MARKER = 3.0, 5.0
SHADING_OPACITY = 0.45
_MOST_MARKERS = 130
"""If a chart's curves have more points than this, only their ends are marked."""
_LONGEST_NAME = 40


@dataclass(frozen=True)
class Look:
    """Sizes are in pixels of a page. Zero leaves the line or the markers out."""

    place: int | None
    line: float = 0
    dashes: tuple[float, ...] = ()
    marker: float = 0
    """The radius."""
    shape: int = 0
    opacity: float = 1


@dataclass(frozen=True, eq=False)
class Layer:
    series: Series
    name: str
    look: Look
    x: Array
    y: Array
    marked: slice
    """The points that get a marker."""
    band: tuple[Array, Array] | None
    """Its lower and upper edge."""


@dataclass(frozen=True, eq=False)
class Layout:
    chart: Chart
    x: Axis
    y: Axis
    layers: list[Layer]
    """In the order of the legend."""

    @property
    def is_map(self) -> bool:
        """A map has no axes, and one scale for both directions."""
        return not self.x.ticks and not self.y.ticks

    @property
    def back_to_front(self) -> list[Layer]:
        """Clouds lie at the back, and what the legend names first lies in front."""
        return sorted(self.layers, key=lambda layer: layer.series.style == "cloud")[::-1]

    @property
    def band_opacity(self) -> float:
        """Many bands are paler, so that together they do not hide the lines."""
        return 0.15 if sum(bool(layer.band) for layer in self.layers) <= 4 else 0.08

    @property
    def band_name(self) -> str:
        return self.chart.band_name if any(layer.band for layer in self.layers) else ""


def lay_out(chart: Chart) -> Layout:
    points = sum(len(series.x) for series in chart.series if series.style == "curve")
    layers = [_layer(series, chart.y_bounds, points > _MOST_MARKERS) for series in chart.series]
    x = axis(
        np.concatenate([[], *(layer.x for layer in layers)]),
        chart.x_label,
        log=chart.log_x,
        limits=chart.x_range,
        ticks=chart.x_ticks,
        names=[*map(_name, chart.x_names)],
    )
    rows = len(chart.y_names)
    y = axis(
        _heights(layers),
        chart.y_label,
        limits=chart.y_range or ((0.5 - rows, 0.5) if rows else None),
        ticks=range(0, -rows, -1),
        names=[*map(_name, chart.y_names)],
        most_ticks=7,
    )
    layout = Layout(chart, x, y, layers)
    if layout.is_map and not (chart.x_range or chart.y_range):
        side = max(x.high - x.low, y.high - y.low)
        return replace(layout, x=_widened(x, side), y=_widened(y, side))
    return layout


def _layer(series: Series, bounds: tuple[float, float], crowded: bool) -> Layer:
    x, y, band = np.array(series.x, float), np.array(series.y, float), None
    if len(series.band):
        band = np.clip(y - series.band, *bounds), np.clip(y + series.band, *bounds)
    marked = slice(-1, None) if crowded and series.style == "curve" else slice(None)
    return Layer(series, _name(series.name), _look(series), x, y, marked, band)


def _look(series: Series) -> Look:
    place, shape = series.colour, palette.shape(series.colour)
    size = LARGE_MARKER if len(series.x) <= 20 else SMALL_MARKER
    return {
        "curve": Look(
            place, line=2, dashes=palette.dashes(place), marker=SMALL_MARKER, shape=shape
        ),
        "points": Look(place, marker=size, shape=shape),
        "cloud": Look(place, marker=1.8, opacity=0.35),
        "guide": Look(place, line=1.2, dashes=() if series.caption else (5, 4)),
        "bar": Look(place, line=5),
    }[series.style]


def _heights(layers: list[Layer]) -> Array:
    """The values that the y axis must hold. A band that would flatten the lines is cut off."""
    lines = np.concatenate([[], *(layer.y for layer in layers)])
    if not (bands := [layer.band for layer in layers if layer.band]):
        return lines
    lower, upper = np.hstack(bands)
    reach = max(np.ptp(lines) / 4, np.median(upper - lower))
    edges = np.clip([lower.min(), upper.max()], lines.min() - reach, lines.max() + reach)
    return np.concatenate([lines, edges])


def _widened(short: Axis, length: float) -> Axis:
    middle = (short.low + short.high) / 2
    return replace(short, low=middle - length / 2, high=middle + length / 2)


def _name(name: str) -> str:
    return shortened(for_terminal(name), _LONGEST_NAME)
