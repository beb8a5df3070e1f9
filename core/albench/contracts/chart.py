"""A figure described once, to be drawn in a page, a file or a terminal."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Series:
    """One line, or one set of points, in a ``Chart``."""

    name: str
    """What the legend calls it."""
    x: Sequence[float]
    """The horizontal position of each point."""
    y: Sequence[float]
    """The vertical position of each point."""
    style: Literal["curve", "points", "cloud", "guide", "bar"] = "curve"
    """A cloud is a pale background of points, a guide a dashed line, a bar a thick line."""
    colour: int | None = None
    """The number of a colour in the palette. None gives a neutral colour."""
    band: Sequence[float] = ()
    """Half the height of a band around a curve."""
    caption: Literal["", "left", "right"] = ""
    """Where to write the name beside the last point, instead of in the legend."""


@dataclass(frozen=True)
class Shading:
    """Values on a grid, drawn behind the series: darker is higher."""

    x: Sequence[float]
    """The positions of the grid's columns."""
    y: Sequence[float]
    """The positions of the grid's rows."""
    values: Sequence[Sequence[float]]
    """The values; shape (len(y), len(x))."""


@dataclass(frozen=True)
class Chart:
    """One panel of a figure. It says what to draw, and albench decides how."""

    title: str
    """The heading above the panel."""
    x_label: str
    """The name of the horizontal axis. An empty name hides the axis."""
    y_label: str
    """The name of the vertical axis. An empty name hides the axis."""
    series: list[Series] = field(default_factory=list)
    """The lines and points to draw."""
    log_x: bool = False
    """Whether the horizontal axis is logarithmic."""
    x_range: tuple[float, float] | None = None
    """The ends of the horizontal axis. By default they follow the data."""
    y_range: tuple[float, float] | None = None
    """The ends of the vertical axis. By default they follow the data."""
    x_ticks: Sequence[float] = ()
    """Where to mark the horizontal axis. By default albench chooses."""
    shading: Shading | None = None
    """A background for the series."""
    legend: bool = True
    """Whether to show a legend."""
    x_names: Sequence[str] = ()
    """What to write at ``x_ticks``, instead of the numbers."""
    y_names: Sequence[str] = ()
    """Names for rows at y = 0, -1, -2 and so on, instead of a scale."""
    y_bounds: tuple[float, float] = (-math.inf, math.inf)
    """What y cannot pass, such as 0 and 100 for a percentage. Bands end there."""
    band_name: str = ""
    """What the bands mean, for the legend."""
    note: str = ""
    """How to read the chart. A page shows it below; a file leaves it to the paper's caption."""
