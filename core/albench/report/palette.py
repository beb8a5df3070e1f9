"""How series are told apart: by colours that survive colour blindness, and by shape."""

import math

NEUTRAL = "#444444"
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288", "#999933")
"""After Okabe and Ito, and Tol."""
DASHES = ((), (4, 1.5), (1, 1.5))
"""For each further pass through the colours; in line widths."""

Shape = list[tuple[float, float]]


def _polygon(corners: int, turn: float, *radii: float) -> Shape:
    """The first corner is ``turn`` of a full circle from the top. The radii alternate."""
    angles = [2 * math.pi * (turn + k / corners) for k in range(corners)]
    return [
        (radii[k % len(radii)] * math.sin(angle), radii[k % len(radii)] * math.cos(angle))
        for k, angle in enumerate(angles)
    ]


SHAPES = (
    _polygon(16, 0, 1),
    _polygon(4, 1 / 8, 1.25),
    _polygon(4, 0, 1.3),
    _polygon(3, 0, 1.4),
    _polygon(3, 1 / 2, 1.4),
    _polygon(8, 1 / 8, 1.5, 0.6),
    _polygon(10, 0, 1.5, 0.7),
)
"""Markers of about the area of a unit circle. Seven against eight colours make 56 pairs."""


def colour(place: int | None) -> str:
    return NEUTRAL if place is None else COLOURS[place % len(COLOURS)]


def shape(place: int | None) -> int:
    return (place or 0) % len(SHAPES)


def dashes(place: int | None) -> tuple[float, ...]:
    return DASHES[(place or 0) // len(COLOURS) % len(DASHES)]
