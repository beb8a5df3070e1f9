"""Text and images as features from a pretrained model (``--embed``)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import pandas as pd

from albench.contracts.types import Array
from albench.errors import InputError
from albench.feedback import note


@dataclass(frozen=True)
class _Dimension:
    """The name of one feature of an embedded column."""

    column: str
    index: int


def embed_images(files: Sequence[Path], model: str) -> Array:
    from albench.preparation.embedding.encoders import ImageEncoder

    return ImageEncoder(model).encode(files)


def embed_text_columns(features: Any, model: str) -> Any:
    """A typed table with each free-text column replaced by its embedding, at the front."""
    from albench.preparation.embedding.encoders import TextEncoder

    textual = [name for name, dtype in features.dtypes.items() if dtype == "str"]
    if not textual:
        raise InputError("--embed needs a column of free text or a folder of images.")
    encoder, parts = TextEncoder(model), []
    for name in textual:
        vectors = encoder.encode(features[name].tolist())
        parts.append(
            pd.DataFrame(vectors, columns=[_Dimension(name, k) for k in range(vectors.shape[1])])
        )
    note(f"Text is embedded by {model}.")
    return pd.concat([*parts, features.drop(columns=textual)], axis=1)


def embedded_spans(features: Any) -> list[tuple[slice, float]]:
    """Each embedding's features, which share one scale, with a unit variance on average."""
    spans: list[tuple[slice, float]] = []
    for _, group in groupby(
        name.column for name in features.columns if isinstance(name, _Dimension)
    ):
        start, width = spans[-1][0].stop if spans else 0, len(list(group))
        spans.append((slice(start, start + width), width))
    return spans
