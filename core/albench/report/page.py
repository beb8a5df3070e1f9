"""report.html: one file that works offline, and without scripts."""

import re
from collections import defaultdict
from functools import cache
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from albench.analysis.standings import Comparison
from albench.analysis.summary import Summary
from albench.contracts.sheet import Sheet
from albench.report import (
    captions,
    charts,
    headlines,
    layout,
    markup,
    overview,
    palette,
    sheets,
    svg,
)

_MOST_OPEN = 2
"""With more comparisons than this, their details start folded."""
_MOST_IN_FULL, _MOST_CURVES_IN_FULL = 24, 40
"""With more comparisons, or more curves on each data set, minor figures are left out."""


def page(summary: Summary) -> str:
    """The details are folded by data set, or by comparison if there is only one data set."""
    parts: dict[str, list[Comparison]] = defaultdict(list)
    for each in summary.comparisons:
        curves = each.curves
        parts[curves.dataset.name if len(summary.run.datasets) > 1 else curves.name].append(each)
    curve_count = sum(len(each.standings) for each in summary.comparisons)
    is_light = curve_count <= _MOST_CURVES_IN_FULL * len(summary.run.datasets)
    return (
        _templates()
        .get_template("report.html")
        .render(
            summary=summary,
            run=summary.run,
            parts=parts,
            anchors={each.curves: f"part-{k}" for k, each in enumerate(summary.comparisons, 1)},
            unfolded=len(summary.comparisons) <= _MOST_OPEN,
            in_full=is_light and len(summary.comparisons) <= _MOST_IN_FULL,
        )
    )


def fragment(summary: Summary) -> str:
    """The verdicts and tables alone, for a notebook."""
    return _templates().get_template("fragment.html").render(summary=summary)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("albench.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    modules = captions, charts, headlines, layout, overview, palette, sheets, svg
    templates.globals |= {module.__name__.rpartition(".")[2]: module for module in modules}
    templates.globals["downloads"] = _downloads
    templates.filters["breakable"] = _breakable
    return templates


def _breakable(name: str) -> Markup:
    """A long spec may wrap before its bracket and after a comma, but not within a number."""
    return Markup("<wbr>").join(re.split(r"(?=\[)|(?<=,)(?=[^\d ])", name))


def _downloads(sheet: Sheet) -> list[tuple[str, str, str]]:
    """The table in other formats: each with its name, its suffix, and a link that holds it."""
    texts = (
        ("CSV", "csv", "\ufeff" + markup.csv(sheet)),  # by this mark, Excel knows UTF-8
        ("LaTeX", "tex", markup.latex_tables([sheet])),
    )
    safe = " \\{}[]()$&+,=:;/~"
    return [
        (name, suffix, f"data:text/plain;charset=utf-8,{quote(text, safe, errors='replace')}")
        for name, suffix, text in texts
    ]
