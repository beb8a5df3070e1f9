"""Charts as SVG inside a page. They need no script, and fit any width.

Text and markers are placed in percent, so they keep their size. Lines are drawn in an inner
square of ``_GRID`` units, which is stretched to fit.
"""

import base64
import io
import json
from collections.abc import Iterator

import numpy as np
from markupsafe import Markup, escape

from albench.contracts.chart import Shading
from albench.contracts.types import Array
from albench.report import palette
from albench.report.layout import (
    LARGE_MARKER,
    SHADING_OPACITY,
    SMALL_MARKER,
    Layer,
    Layout,
    Look,
)
from albench.report.text import for_terminal, shortened

_GRID = 999
_MOST_SHAPES = 30
"""A series with more markers than this gets plain dots, which take a quarter of the bytes."""
_LONGEST_ROW_NAME = 24


def shapes() -> Markup:
    """The markers, which a page defines once for all its charts."""
    return Markup().join(
        Markup('<polygon id="{}" points="{}"/>').format(
            _shape_id(number, radius),
            " ".join(f"{radius * x:z.1f},{-radius * y:z.1f}" for x, y in shape),
        )
        for number, shape in enumerate(palette.SHAPES)
        for radius in (SMALL_MARKER, LARGE_MARKER)
    )


def plot(layout: Layout) -> Markup:
    """The axes' labels lie outside the element; ``gutter`` says how far at the left."""
    steps = sorted({x for layer in _curves(layout) for x in layer.x.tolist()})
    parts = [*_axes(layout)]
    if shading := layout.chart.shading:
        parts.append(_shading(layout, shading))
    parts += [_series(layout, layer, steps) for layer in layout.back_to_front]
    readout = ""
    if steps:
        names = [f"{layout.x.label}: {layout.x.ticks.get(x) or f'{x:,g}'}" for x in steps]
        places = (100 * layout.x.share(steps)).round(1).tolist()
        readout = f" tabindex=0 data-steps='{_json(list(zip(places, names, strict=True)))}'"
    label = escape(layout.chart.title)
    return Markup(f'<svg role="img" aria-label="{label}"{readout}>{"".join(parts)}</svg>')


def gutter(layout: Layout) -> int:
    """The characters of the longest name on the y axis."""
    return min(_LONGEST_ROW_NAME, max(map(len, layout.y.ticks.values()), default=0))


def swatch(look: Look) -> Markup:
    """A sample for the legend."""
    line = f'<path d="M0 7H24" {_stroke(look)}/>' if look.line else ""
    marker = _shape(look, "12", "7") if look.marker else ""
    return Markup(f'<svg class="swatch {colour(look.place)}">{line}{marker}</svg>')


def _curves(layout: Layout) -> list[Layer]:
    return [layer for layer in layout.layers if layer.series.style == "curve"]


def _axes(layout: Layout) -> Iterator[str]:
    x, y = layout.x, layout.y
    for share, name in zip(x.share([*x.ticks]), x.ticks.values(), strict=True):
        at = f"{share:.1%}"
        yield f'<line x1="{at}" x2="{at}" y2="100%"/>'
        yield f'<text class="x" x="{at}" y="100%" dy="17">{escape(name)}</text>'
    for share, name in zip(y.share([*y.ticks]), y.ticks.values(), strict=True):
        at, name = f"{1 - share:.1%}", shortened(name, _LONGEST_ROW_NAME)
        yield f'<line y1="{at}" y2="{at}" x2="100%"/>'
        yield f'<text class="y" x="-6" y="{at}" dy="4">{escape(name)}</text>'
    if x.label:
        yield f'<text class="x" x="50%" y="100%" dy="35">{_label(x.label)}</text>'
    if y.label:
        yield f'<text x="{-7 * gutter(layout) - 4}" y="-10">{_label(y.label)}</text>'


def _label(text: str) -> str:
    return escape(shortened(for_terminal(text), 48))


def _series(layout: Layout, layer: Layer, steps: list[float]) -> str:
    look, x, y = layer.look, layout.x.share(layer.x), 1 - layout.y.share(layer.y)
    stretched, placed = [], []
    if layer.band:
        lower, upper = (1 - layout.y.share(edge) for edge in layer.band)
        outline = " ".join(_on_grid(np.r_[x, x[::-1]], np.r_[upper, lower[::-1]]))
        stretched.append(f'<path class="band" d="M{outline}" opacity="{layout.band_opacity}"/>')
    if look.line:
        stretched.append(f'<path d="M{" ".join(_on_grid(x, y))}" {_stroke(look)}/>')
    if look.marker:
        points = np.array([x, y])[:, layer.marked]
        points = points[:, (abs(points - 0.5) <= 0.5).all(axis=0)]
        if points.shape[1] > _MOST_SHAPES or look.opacity < 1:
            dots = "".join(f"M{at}h0" for at in dict.fromkeys(_on_grid(*points)))
            size = f'stroke-width="{2 * look.marker}" opacity="{look.opacity}"'
            stretched.append(f'<path class="dots" d="{dots}" {size}/>')
        else:
            placed += [_shape(look, f"{a:.1%}", f"{b:.1%}") for a, b in points.T]
    if side := layer.series.caption:
        anchor = 'text-anchor="end" dx="-4"' if side == "left" else 'dx="4"'
        at = f'x="{x[-1]:.1%}" y="{y[-1]:.1%}" dy="4"'
        placed.append(f"<text {at} {anchor}>{escape(layer.name)}</text>")
    values = ""
    if layer.series.style == "curve":
        texts = dict(zip(layer.x.tolist(), map(layout.y.text, layer.y), strict=True))
        values = f" data-values='{_json([texts.get(step) for step in steps])}'"
    elif len(x) == 1 and layout.y.label:
        exact = f"{layer.name}: {layout.x.text(layer.x[0])}, {layout.y.text(layer.y[0])}"
        placed.append(f"<title>{escape(exact)}</title>")
    inner = _stretched("".join(stretched)) if stretched else ""
    classes = f"series s{layout.layers.index(layer)} {colour(look.place)}"
    return f'<g class="{classes}"{values}>{inner}{"".join(placed)}</g>'


def _stretched(content: str) -> str:
    return f'<svg viewBox="0 0 {_GRID} {_GRID}" preserveAspectRatio="none">{content}</svg>'


def _on_grid(x: Array, y: Array) -> list[str]:
    points = np.array([x, y])
    points = (_GRID * points[:, np.isfinite(points).all(axis=0)]).clip(-1e6, 1e6).round()
    return [f"{a} {b}" for a, b in points.astype(int).T.tolist()]


def _shape(look: Look, x: str, y: str) -> str:
    return f'<use href="#{_shape_id(look.shape, look.marker)}" x="{x}" y="{y}"/>'


def _shape_id(number: int, radius: float) -> str:
    return f"{'M' if radius == LARGE_MARKER else 'm'}{number}"


def _stroke(look: Look) -> str:
    dashes = " ".join(f"{look.line * length:g}" for length in look.dashes)
    return f'stroke-width="{look.line}"' + f' stroke-dasharray="{dashes}"' * bool(dashes)


def colour(place: int | None) -> str:
    """The CSS class."""
    return "neutral" if place is None else f"c{place % len(palette.COLOURS)}"


def _shading(layout: Layout, shading: Shading) -> str:
    """As a small picture, which the browser smooths. Its grid is taken to be even."""
    from PIL import Image

    values = np.array(shading.values, float)[::-1]
    greys = 255 * (values.max() - values) / (np.ptp(values) or 1)
    Image.fromarray(greys.astype(np.uint8)).save(picture := io.BytesIO(), "png")
    left, right = _GRID * layout.x.share([shading.x[0], shading.x[-1]])
    bottom, top = _GRID * (1 - layout.y.share([shading.y[0], shading.y[-1]]))
    return _stretched(
        f'<image x="{left:.0f}" y="{top:.0f}" width="{right - left:.0f}" '
        f'height="{bottom - top:.0f}" preserveAspectRatio="none" opacity="{SHADING_OPACITY}" '
        f'href="data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"/>'
    )


def _json(value: object) -> str:
    """For an attribute in single quotes."""
    return str(escape(json.dumps(value, separators=(",", ":")))).replace("&#34;", '"')
