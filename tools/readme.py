"""Run the README's first command, and remake the output and the picture that it shows.

Run ``python -m tools.readme`` on a quiet machine, since the output has times in it.
"""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import albench
from tools import DOCS, ROOT
from tools.examples import excerpt, run

_SHOWN = (r"^Each selector against.*?(?=^Labels needed)", r"^Recommendation.*?(?=\n\n|\Z)")
_OUTPUT_BLOCK = re.compile(r"(?<=^```text\n).*?(?=\n```$)", re.MULTILINE | re.DOTALL)


def remake(folder: Path) -> None:
    printed = run("sh", "albench compare --out digits", folder)["stdout"]
    output = "\n\n".join(excerpt(printed, pattern) for pattern in _SHOWN)
    readme = ROOT / "README.md"
    readme.write_text(_OUTPUT_BLOCK.sub(lambda _: output, readme.read_text("utf-8"), 1), "utf-8")

    figure = albench.Results.load(folder / "digits").plot(
        selectors=["auto", "margin", "random"], evaluators=["logistic"], width=5.0
    )
    figure.savefig(DOCS / "figures" / "digits.png", dpi=200)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        remake(Path(temporary))
