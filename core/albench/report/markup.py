"""Tables as Markdown, LaTeX and CSV."""

from collections.abc import Callable, Sequence

from albench.contracts.sheet import Sheet
from albench.report.files import as_csv
from albench.report.text import for_latex, for_markdown

_ROWS_ON_A_PAGE = 40
_CHARACTERS_IN_A_COLUMN = 62
"""A wider table spans both columns of a paper that has two."""
_WAITING_FLOATS = 12
"""LaTeX fails if too many tables wait for a place."""
_NEEDS = "% Needs \\usepackage{booktabs}. With graphicx, a table that is too wide shrinks to fit.\n"


def markdown(sheet: Sheet) -> str:
    rule = [":--" if k < sheet.text_columns else "--:" for k in range(len(sheet.header))]
    header, rows = map(for_markdown, sheet.header), _entries(sheet, for_markdown, "**{}**")
    lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
    note = ["", for_markdown(sheet.note)] if sheet.note else []
    return "\n".join([for_markdown(sheet.title), "", *lines, *note, ""])


def csv(sheet: Sheet) -> str:
    return as_csv([sheet.header, *sheet.rows])


def latex(sheet: Sheet) -> str:
    """In the style of the booktabs package. A table too long for a page goes on in another."""
    return "\n".join(_floats(sheet))


def latex_tables(sheets: Sequence[Sheet]) -> str:
    floats = [each for sheet in sheets for each in _floats(sheet)]
    starts = range(0, len(floats), _WAITING_FLOATS)
    return _NEEDS + "\\clearpage\n".join("\n".join(floats[k : k + _WAITING_FLOATS]) for k in starts)


def _floats(sheet: Sheet) -> list[str]:
    header = " & ".join(map(for_latex, sheet.header)) + r" \\"
    rows = [" & ".join(row) + r" \\" for row in _entries(sheet, for_latex, r"\textbf{{{}}}")]
    alignment = ("l" * sheet.text_columns).ljust(len(sheet.header), "r")
    width = sum(max(map(len, column)) + 2 for column in zip(sheet.header, *sheet.rows, strict=True))
    found, kind = [], "table*" if width > _CHARACTERS_IN_A_COLUMN else "table"
    for start in range(0, max(len(rows), 1), _ROWS_ON_A_PAGE):
        caption = f"{sheet.title} (continued)." if start else f"{sheet.title}. {sheet.note}"
        lines = [
            rf"\begin{{{kind}}}[htbp]",
            rf"\caption{{{for_latex(caption)}}}",
            r"\smallskip\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"\sbox0{{\begin{{tabular}}{{{alignment}}}",
            *(r"\toprule", header, r"\midrule", *rows[start : start + _ROWS_ON_A_PAGE]),
            r"\bottomrule",
            r"\end{tabular}}",
            r"\ifdefined\resizebox\ifdim\wd0>\linewidth"
            r"\sbox2{\usebox0}\sbox0{\resizebox{\linewidth}{!}{\usebox2}}\fi\fi",
            r"\usebox0",
            rf"\end{{{kind}}}",
        ]
        found.append("\n".join([*lines, ""]))
    return found


def _entries(sheet: Sheet, escaped: Callable[[str], str], bold: str) -> list[list[str]]:
    return [
        [
            (bold if (i, k) in sheet.bold else "{}").format(escaped(each))
            for k, each in enumerate(row)
        ]
        for i, row in enumerate(sheet.rows)
    ]
