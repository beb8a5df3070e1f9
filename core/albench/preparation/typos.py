"""Labels that look like typing slips."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from albench.contracts.types import Array
from albench.errors import InputError
from albench.preparation.labels import Labels
from albench.preparation.messages import listed, listed_rows
from albench.preparation.unlabelled import label_keys

_PAIRS = ({"0", "1"}, {"-1", "1"}, {"yes", "no"}, {"y", "n"}, {"true", "false"})


def refuse_typos(labels: Labels, batches_with: Callable[[str], list[Path]] | None = None) -> None:
    """Stop at classes that look like typing slips. Being rare is not enough for that.

    ``batches_with`` gives the batch files that hold a label, by its key.
    """
    if labels.task == "regression":
        return
    names = label_keys(pd.Series(labels.classes, dtype=object)).tolist()
    counts = labels.counts()
    reasons = dict(_strays(names, counts))
    reasons |= {
        k: f"looks like '{labels.classes[meant]}'" for k, meant in _near_copies(names, counts)
    }
    reasons |= dict(_joined(names))
    if reasons:
        lines = []
        for k, reason in sorted(reasons.items())[:20]:
            where = listed_rows(np.flatnonzero(labels.values == k))
            if batches_with and (files := batches_with(names[k])):
                where += f" (typed in {listed(files, 3)})"
            lines.append(f"  '{labels.classes[k]}' in {where} {reason}")
        more = [f"  and {len(reasons) - 20:,} more"] * (len(reasons) > 20)
        advice = (
            "Correct them, pass --unlabelled WORD for one that means no label, or pass "
            "--accept-labels if they are classes."
        )
        raise InputError("\n".join(["Some labels look like slips:", *lines, *more, advice]))


def _strays(names: list[str], counts: Array) -> Iterator[tuple[int, str]]:
    """A few words among numbers, or a few other answers among yes and no."""
    total = counts.sum()
    rare = counts <= max(2, 0.05 * total)
    is_number = np.array([bool(re.match(r"[-<>]?\d", name)) for name in names], bool)
    if counts[is_number].sum() >= max(6, 0.75 * total):
        yield from (
            (int(k), "is no number like the rest") for k in np.flatnonzero(rare & ~is_number)
        )
    for pair in _PAIRS:
        in_pair = np.array([name in pair for name in names], bool)
        if in_pair.sum() == 2 and counts[in_pair].sum() >= max(10, 0.9 * total):
            for k in np.flatnonzero(~in_pair & (counts <= max(2, 0.01 * total))):
                if not re.fullmatch(r"\d", names[k]):  # 2 may well follow 0 and 1
                    yield int(k), f"is neither {' nor '.join(sorted(pair))}"
    yield from ((k, "is no word") for k, name in enumerate(names) if set(name) == {"?"})


def _near_copies(names: list[str], counts: Array) -> Iterator[tuple[int, int]]:
    """Each class that differs from a commoner one in separators, or is rare and one key off."""
    plain: dict[str, int] = {}
    shortened: dict[str, list[int]] = {}  # a name without any one letter finds its neighbours
    for k in np.argsort(-counts, kind="stable").tolist():
        name = names[k]
        key = re.sub(r"(?<=[^\W\d_])[\s_-]+(?=[^\W_])|(?<=\w)[.,;]$", "", name)
        if plain.setdefault(key, k) != k:
            yield k, plain[key]
        elif len(name) <= 80:
            forms = {name, *(name[:i] + name[i + 1 :] for i in range(len(name)))}
            if counts[k] <= max(2, 0.01 * counts.sum()):
                near = sorted({other for form in forms for other in shortened.get(form, ())})
                common = [other for other in near if counts[other] >= 4 * counts[k]]
                yield from ((k, other) for other in common if _is_typo(name, names[other]))
            for form in forms if counts[k] >= 4 else ():
                shortened.setdefault(form, []).append(k)


def _is_typo(typed: str, meant: str) -> bool:
    """One word differs by a slip. Type A and Type B, or cat and bat, differ on purpose."""
    first, second = (re.findall(r"[^\W\d_]+|.", name) for name in (typed, meant))
    differing = [(a, b) for a, b in zip(first, second, strict=False) if a != b]
    if len(first) != len(second) or len(differing) != 1:
        return False
    typed, meant = differing[0]
    if len(meant) < 3 or typed[0] != meant[0] or re.fullmatch("[ivx]+", meant):
        return False
    if sorted(typed) == sorted(meant) or re.sub(r"(.)\1", r"\1", typed) == meant:
        return True
    return len(meant) >= (6 if len(typed) == len(meant) else 4)


def _joined(names: list[str]) -> Iterator[tuple[int, str]]:
    """Several classes in one label, as doccano's CSV files join them."""
    known = set(names)
    for k, name in enumerate(names):
        parts = {part.strip() for part in re.split("[#|;,]", name)}
        if len(parts) > 1 and parts <= known:
            yield k, "joins several classes"
