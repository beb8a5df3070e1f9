"""``albench new-plugin``."""

import re
from pathlib import Path
from typing import Annotated

import typer

from albench.errors import InputError


def new_plugin(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="The selector's name, such as my-idea.")
    ],
) -> None:
    """Write an installable package with a working selector, tests and a benchmark, in ./NAME."""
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
    names = {"name": name, "package": package, "cls": "".join(map(str.title, words)) + "Selector"}
    templates = Environment(
        loader=PackageLoader("albench.cli", "scaffold"), keep_trailing_newline=True
    )
    for template in templates.list_templates(["jinja"]):
        path = folder / template.removesuffix(".jinja").replace("PACKAGE", package)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(templates.get_template(template).render(names), "utf-8")
    print(
        f"Wrote {folder}/. Your selector is in src/{package}/__init__.py. Next:\n\n"
        f'  pip install -e "./{folder}[test]"\n  pytest {folder}\n  albench compare -s {name}'
    )
