"""``albench new-plugin``."""

import json
import re
from pathlib import Path
from typing import Annotated

import typer

import albench
from albench.errors import InputError


def new_plugin(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="The selector's name, such as my-idea.")
    ],
) -> None:
    """Write an installable package with a working selector, tests and benchmarks, in ./NAME."""
    from jinja2 import Environment, PackageLoader

    from albench.registry.catalog import Registry

    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*", name):
        raise InputError(
            f"'{name}' will not do as a name. Use letters, digits and hyphens: my-idea."
        )
    if taken := Registry().entries["selectors"].get(name):
        raise InputError(f"{taken.origin} has a selector '{name}' already. Choose another name.")
    if (folder := Path(name)).exists():
        raise InputError(f"{folder} exists already. Choose another name.")

    words = re.split("[-_]", name.lower().removeprefix("albench-"))
    package = "_".join(
        ["albench", *words, "plugin"]
        if words in (["plugins"], ["datasets"])
        else ["albench", *words]
    )
    source = _installed_from()
    names = {
        "name": name,
        "package": package,
        "cls": "".join(map(str.title, words)) + "Selector",
        "source": source,
        "version": albench.__version__,
    }
    templates = Environment(
        loader=PackageLoader("albench.cli", "scaffold"), keep_trailing_newline=True
    )
    for template in templates.list_templates(["jinja"]):
        path = folder / template.removesuffix(".jinja").replace("PACKAGE", package)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(templates.get_template(template).render(names), "utf-8")
    print(
        f"Wrote {folder}/. Your selector is in src/{package}/__init__.py. Next:\n\n"
        f'  pip install -e "./{folder}[test]"\n  pytest {folder}\n  albench rank {name}'
    )
    if not source or source.startswith("file:") or "+file:" in source:
        needs = "Before you push it to GitHub" if source else "Before you run asv"
        print(f"\n{needs}, say in {folder / 'requirements.txt'} where to get albench.")


def _installed_from() -> str:
    """The address of this very albench, as its installer recorded it; empty if it did not."""
    from importlib import metadata

    record = json.loads(metadata.distribution("albench").read_text("direct_url.json") or "{}")
    if vcs := record.get("vcs_info"):
        return f"{vcs['vcs']}+{record['url']}@{vcs['commit_id']}"
    return str(record.get("url", ""))
