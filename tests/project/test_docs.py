"""Every snippet in the docs runs: a page's blocks in order, in one folder."""

import os
import re
import sys
from pathlib import Path

import pytest

from albench.registry.catalog import Registry
from support import ROOT, SELECTORS, shell, write

BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
PAGES = [
    page.name for page in sorted((ROOT / "docs").glob("*.md")) if "```" in page.read_text("utf-8")
]


@pytest.mark.parametrize("page", PAGES)
def test_snippets_run(page):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, title, code in BLOCK.findall((ROOT / "docs" / page).read_text("utf-8")):
        if title:
            write(title, code)
        elif language == "python":
            shell(sys.executable, "-c", code)
        elif language == "sh":
            shell("bash", "-euc", code, env=os.environ | {"PATH": path})
        else:
            assert language == "text", "a snippet that nothing runs"


def test_every_built_in_is_documented():
    text = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    kinds = ("evaluators", "datasets", "protocols", "studies")
    names = [
        name
        for kind in kinds
        for name, entry in Registry().entries[kind].items()
        if entry.origin == "albench"
    ]
    assert [name for name in [*SELECTORS, *names] if not re.search(rf"[` ]{name}[`\[]", text)] == []
