"""A figure described once, to be drawn in a page, a file or a terminal."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Series:
    name: str
    x: Sequence[float]
    y: Sequence[float]
    style: Literal["curve", "points", "cloud", "guide", "bar"] = "curve"
    """A cloud is a pale background of points, a guide a dashed line, a bar a thick line."""
    colour: int | None = None
    """A place in the palette; None is neutral."""
    band: Sequence[float] = ()
    """Half the height of a band around a curve."""
    caption: Literal["", "left", "right"] = ""
    """Where to write the name beside the last point, instead of in the legend."""


@dataclass(frozen=True)
class Shading:
    """Values on a grid, drawn behind the series: darker is higher."""

    x: Sequence[float]
    y: Sequence[float]
    values: Sequence[Sequence[float]]


@dataclass(frozen=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    """Empty to hide the axis, as for ``x_label``."""
    series: list[Series] = field(default_factory=list)
    log_x: bool = False
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    x_ticks: Sequence[float] = ()
    shading: Shading | None = None
    legend: bool = True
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
