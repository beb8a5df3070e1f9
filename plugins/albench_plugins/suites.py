"""The built-in suites. Changing their sets or budgets makes published results incomparable."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Literal

import albench
from albench import Member, References, Suite

POOL_ROWS = 10_000
_WITH_TEST_SHARE = 14_286
"""So many rows leave a pool of ``POOL_ROWS`` once 30% are held out."""
_MINILM = "all-MiniLM-L6-v2"

_RESULTS = Path(__file__).with_name("references")
_RANKED = (
    *("auto", "refine", "uherding", "maxherding", "probcover", "typiclust", "coreset"),
    *("margin", "entropy", "least-confidence", "badge", "bait"),
    *("lapgod", "kernel-lapgod", "alnr", "ted", "maed"),
)
_RANKED_ON_QUICK = (*_RANKED, "kmeans", "committee", "epig", "god", "aod", "lod", "lapdod")

_DEVELOPMENT = {
    "table": """
        adult banana blobs breast-cancer car checkerboard circles connect-4 gaussians glass heart
        hypothyroid ionosphere iris kr-vs-kp letter magic moons mushroom music-genre parkinsons
        pendigits pima satimage seeds segmentation shuttle sonar thyroid tictactoe waveform wine
        yeast""",
    "image": "coil20 digits optdigits orl yale",
    "text": """
        ag-news banking77 pcmac relathe review-ace review-nudging review-virus review-wilson sms
        sst2""",
    "embedding": "labelme",
    "regression": "cpu-act diabetes houses pol puma8nh",
}
_HELD_OUT = {
    "table": "cmc coil2000 fars krkopt nursery sleep vowel wine-quality",
    "image": "mfeat-pixel",
    "text": "clinc150 review-adhd review-kitchenham review-nsaids trec",
    "regression": "house-8l music-origin",
}
_SAMPLED = dict.fromkeys(
    [
        *("adult", "connect-4", "fars", "house-8l", "houses", "krkopt", "letter", "magic"),
        *("pol", "shuttle", "sleep"),
    ],
    _WITH_TEST_SHARE,
) | dict.fromkeys(["banking77", "clinc150"], POOL_ROWS)
_EMBEDDED = ("ag-news", "banking77", "clinc150", "sms", "sst2", "trec")


@dataclass
class Standard(Suite):
    """Tables, images, texts, embeddings and regression; 10 to 1,000 labels; cold and warm starts.

    ``part`` takes the sets on which defaults may be tuned, or those that are held out. ``embed``
    adds six texts as MiniLM embeddings, which needs the extra ``embed``.
    """

    part: Literal["all", "development", "held-out"] = "all"
    embed: bool = False

    budgets: ClassVar[Sequence[int]] = (10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000)
    initial = (0, 10)
    references: ClassVar[References] = References(
        _RESULTS / "standard", _RANKED, repeats=1, version=1, sample="breast-cancer"
    )

    def members(self) -> list[Member]:
        found = [
            Member(name, _spec(name), kind, held_out)
            for held_out, sets in ((False, _DEVELOPMENT), (True, _HELD_OUT))
            if self.part in ("all", "held-out" if held_out else "development")
            for kind, names in sets.items()
            for name in names.split()
        ]
        return found + [
            Member(f"{each.name}-minilm", each.dataset, "embedding", each.held_out, _MINILM)
            for each in found
            if self.embed and each.name in _EMBEDDED
        ]


@dataclass
class Quick(Suite):
    """Eight small sets that need no download; 10 to 100 labels."""

    budgets = (10, 15, 20, 30, 50, 70, 100)
    initial = (0, 10)
    references = References(
        _RESULTS / "quick", _RANKED_ON_QUICK, repeats=3, version=1, sample="blobs"
    )

    def members(self) -> list[Member]:
        tables = ("blobs", "breast-cancer", "circles", "gaussians", "iris", "moons", "wine")
        return [Member("digits", "digits", "image"), *(Member(name, name) for name in tables)]


def _spec(name: str) -> str:
    return f"{name}[rows={_SAMPLED[name]}]" if name in _SAMPLED else name


@albench.hookimpl
def albench_suites() -> dict[str, type[Suite]]:
    return {"standard": Standard, "quick": Quick}
