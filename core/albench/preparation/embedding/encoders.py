"""From texts or images to unit vectors, each computed once and kept by its content."""

import hashlib
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from albench.contracts.types import Array
from albench.errors import InputError, import_extra
from albench.feedback import track
from albench.folders import cache_folder
from albench.numerics import unit_rows
from albench.preparation.embedding.models import Model
from albench.preparation.images import read_image

_BATCH = 16
_MAX_TOKENS = 256


class _Encoder(ABC):
    def __init__(self, name: str) -> None:
        self.model = Model(name)

    @abstractmethod
    def content(self, item: Any) -> bytes: ...

    @abstractmethod
    def compute(self, items: list[Any]) -> Array: ...

    def encode(self, items: Sequence[Any]) -> Array:
        keys = [hashlib.sha256(self.content(item)).digest() for item in items]
        path = cache_folder("embeddings") / f"{self.model.digest[:32]}.sqlite"
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with closing(sqlite3.connect(path, timeout=120)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            query = "SELECT key, vector FROM vectors WHERE key = ?"
            known = dict(row for key in set(keys) for row in cache.execute(query, [key]))
            new = {key: item for key, item in zip(keys, items, strict=True) if key not in known}
            order = sorted(new, key=lambda key: len(str(new[key])))  # like lengths pad least
            for start in track(range(0, len(order), _BATCH), "Embedding"):
                batch = order[start : start + _BATCH]
                vectors = self.compute([new[key] for key in batch]).astype(np.float32)
                known |= (
                    fresh := {key: row.tobytes() for key, row in zip(batch, vectors, strict=True)}
                )
                with cache:
                    cache.executemany("REPLACE INTO vectors VALUES (?, ?)", fresh.items())
        return np.asarray(
            unit_rows(np.array([np.frombuffer(known[key], np.float32) for key in keys], float))
        )


class TextEncoder(_Encoder):
    """The mean over tokens, or the first token if the model asks for that."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        if not (file := self.model.folder / "tokenizer.json").is_file():
            raise InputError(f"{name} is no text model: it has no tokenizer.json.")
        self._tokenizer = import_extra("tokenizers", "embed", "--embed").Tokenizer.from_file(
            str(file)
        )
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._tokenizer.enable_padding()
        self._first_token = self.model.settings("1_Pooling/config.json").get(
            "pooling_mode_cls_token"
        )

    def content(self, item: str) -> bytes:
        return item.encode()

    def compute(self, items: list[str]) -> Array:
        encodings = self._tokenizer.encode_batch(items)
        ids = np.array([each.ids for each in encodings], np.int64)
        mask = np.array([each.attention_mask for each in encodings], np.int64)
        states = self.model.run(
            {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        )
        if self._first_token:
            return states[:, 0]
        return np.asarray(np.einsum("btf,bt->bf", states, mask / mask.sum(axis=1, keepdims=True)))


class ImageEncoder(_Encoder):
    """A transformer's class token, or the mean over a convolutional network's last map."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        settings = self.model.settings("preprocessor_config.json")
        if not settings:
            raise InputError(f"{name} is no image model: it has no preprocessor_config.json.")
        size = settings.get("crop_size") or settings.get("size", 224)
        self._side = max(size.values()) if isinstance(size, dict) else size
        self._mean, self._spread = settings.get("image_mean", 0.5), settings.get("image_std", 0.5)

    def content(self, item: Path) -> bytes:
        return item.read_bytes()

    def compute(self, items: list[Path]) -> Array:
        pixels = (
            np.array([read_image(path, "RGB", (self._side,) * 2) for path in items]) - self._mean
        ) / self._spread
        states = self.model.run({"pixel_values": pixels.transpose(0, 3, 1, 2).astype(np.float32)})
        return (
            states.mean(axis=(2, 3))
            if states.ndim == 4
            else states[:, 0]
            if states.ndim == 3
            else states
        )
