"""The manual is true: its examples run, its reference is current, and no page is lost."""

import re
import tomllib

import pytest

from albench.registry.catalog import Registry
from support import SELECTORS
from tools import DOCS, ROOT, examples, reference

PAGES = {page.name: page.read_text("utf-8") for page in sorted(DOCS.glob("*.md"))}
WITH_EXAMPLES = [
    name for name, text in PAGES.items() if "```" in text and not text.startswith(reference.NOTICE)
]


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_examples_run(name, tmp_path):
    examples.run_page(PAGES[name], tmp_path)


def test_output_is_put_into_the_page(tmp_path):
    page = '```python\nprint("a 1\\nb 2")\n```\n\n<!-- stdout: ^b.* -->\n```text\nOLD\n```\n'
    assert examples.run_page(page, tmp_path) == page.replace("OLD", "b 2")
    with pytest.raises(RuntimeError, match="not in this output"):
        examples.run_page(page.replace("^b", "^c"), tmp_path)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        examples.run_page("```python\n1 / 0\n```\n", tmp_path)


def test_the_reference_is_current():
    stale = [name for name, text in reference.pages().items() if text != PAGES[name]]
    assert stale == [], "run: python -m tools.reference"


def test_every_page_is_listed():
    navigation = tomllib.loads((ROOT / "zensical.toml").read_text("utf-8"))["project"]["nav"]
    readme = (ROOT / "README.md").read_text("utf-8")
    assert set(re.findall(r"[\w-]+\.md", str(navigation))) == set(PAGES)
    assert set(re.findall(r"\(docs/([\w-]+\.md)", readme)) == set(PAGES)


def test_every_built_in_is_documented():
    text = "".join(PAGES.values())
    kinds = ("evaluators", "datasets", "protocols", "studies")
    names = [
        name
        for kind in kinds
        for name, entry in Registry().entries[kind].items()
        if entry.origin == "albench"
    ]
    assert [name for name in [*SELECTORS, *names] if not re.search(rf"[` ]{name}[`\[]", text)] == []
