"""Colours that stay apart under colour blindness (Okabe and Ito, Tol), each with a marker."""

NEUTRAL = "#444444"
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288", "#999933")
MARKERS = {
    "circle": "o",
    "square": "s",
    "diamond": "D",
    "triangle-up": "^",
    "triangle-down": "v",
    "cross": "P",
    "star": "*",
}
"""Plotly's name for each marker, and Matplotlib's. Seven against eight colours make 56 pairs."""


def colour(place: int | None) -> str:
    return NEUTRAL if place is None else _COLOURS[place % len(_COLOURS)]


def marker(place: int | None) -> str:
    return list(MARKERS)[(place or 0) % len(MARKERS)]
