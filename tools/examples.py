"""Run the examples of the manual, and put what they print into their pages.

    python -m tools.examples                     # every page that shows output
    python -m tools.examples docs/comparing.md

A page's blocks run in order, in one folder. A block with ``title="name"`` is saved as that file.
A ``text`` block below the comment ``<!-- stdout -->`` or ``<!-- stderr -->`` shows what the latest
block printed there. ``<!-- stdout: PATTERN -->`` shows only the first match of that regular
expression, in which a dot also matches a line break.
"""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from tempfile import TemporaryDirectory

from tools import DOCS

_BLOCK = re.compile(
    r"^(?:<!-- (?P<stream>stdout|stderr)(?:: (?P<pattern>[^\n]+))? -->\n)?"
    r'```(?P<language>\w+)(?: title="(?P<file>[^\n]+)")?\n(?P<code>.*?)^```$',
    re.MULTILINE | re.DOTALL,
)
_WIDEST_LINE = 88
_INTERPRETERS = {"python": [sys.executable, "-c"], "sh": ["bash", "-euc"]}


def run_page(page: str, folder: Path) -> str:
    """Run the blocks in ``page``, and return it with the output that they give now."""
    printed: dict[str, str] = {}

    def run_block(block: re.Match[str]) -> str:
        if block["stream"]:
            output = excerpt(printed[block["stream"]], block["pattern"] or ".+")
            return f"{page[block.start() : block.start('code')]}{output}\n```"
        if block["file"]:
            (folder / block["file"]).write_text(block["code"], "utf-8")
        elif block["language"] != "text":
            printed.update(run(block["language"], block["code"], folder))
        return block[0]

    return _BLOCK.sub(run_block, page)


def run(language: str, code: str, folder: Path) -> dict[str, str]:
    """What the code prints on each stream, in a terminal of 80 columns."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        [*_INTERPRETERS[language], code],
        cwd=folder,
        env=os.environ | {"PATH": path, "COLUMNS": "80", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    if done.returncode:
        raise RuntimeError(f"This block failed:\n{code}\n{done.stdout}\n{done.stderr}")
    return {"stdout": done.stdout, "stderr": done.stderr}


def excerpt(output: str, pattern: str) -> str:
    """The first match of ``pattern``, with long lines wrapped so that a page shows them whole."""
    output = "\n".join(line.rstrip() for line in output.splitlines())
    if not (found := re.search(pattern, output, re.MULTILINE | re.DOTALL)):
        raise RuntimeError(f"The page shows '{pattern}', which is not in this output:\n{output}")
    return "\n".join(textwrap.fill(line, _WIDEST_LINE) for line in found[0].strip("\n").split("\n"))


if __name__ == "__main__":
    for path in list(map(Path, sys.argv[1:])) or sorted(DOCS.glob("*.md")):
        if "<!-- std" in (page := path.read_text("utf-8")):
            with TemporaryDirectory() as folder:
                path.write_text(run_page(page, Path(folder)), "utf-8")
