"""Users' text stays text, wherever it is shown."""

import re
import unicodedata

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_NUMBER = re.compile(r"[+-]?(\d[\d.,]*|\.\d+)([eE][+-]?\d+)?%?|-")
_MINUS = re.compile(r"(?<![^\s(])-(?=\d)")
_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")
_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "±": r"$\pm$",
    "²": "$^2$",
    '"': r"\texttt{\char34}",
    "▲": r"$\bigtriangleup$",
    "▼": r"$\bigtriangledown$",
    "†": r"\dag{}",
    "≈": r"$\approx$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "−": "$-$",
}
for _letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ":  # which pdfLaTeX has only in mathematics
    _name = unicodedata.name(_letter).split()[-1].lower().replace("lamda", "lambda")
    _LATEX[_letter] = f"$\\{_name.title() if _letter.isupper() else _name}$"


def for_terminal(text: str) -> str:
    return _CONTROL.sub("?", text)


def for_spreadsheet(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the text as a formula."""
    is_formula = text.lstrip(" ").startswith(_FORMULA_START) and not _NUMBER.fullmatch(text.strip())
    return f"'{text}" if is_formula else text


def for_markdown(text: str) -> str:
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace("\n", " ")
    return re.sub(r"([\\`*_|]|\](?=\())", r"\\\1", text)


def for_latex(text: str) -> str:
    text = _MINUS.sub("−", " ".join(for_terminal(text).split()))
    return "".join(_LATEX.get(character, character) for character in text).replace("--", "-{}-")


def shortened(text: str, width: int) -> str:
    """Cut from the middle: the ends of a spec tell it from its neighbours."""
    if len(text) <= width:
        return text
    return f"{text[: width // 3]}…{text[-(width - width // 3 - 1) :]}"
