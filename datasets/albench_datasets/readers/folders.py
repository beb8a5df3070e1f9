"""Folders with one sample a file. Sub-folders are classes, and loose files are unlabelled."""

from pathlib import Path

import numpy as np

import albench
from albench import Data, InputError, Reader
from albench_datasets.readers.files import read_text

_IMAGE_SIDE = 32
_KINDS = {
    "image": {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm", ".ppm"},
    "parquet": {".parquet", ".pq"},
    "text": {".txt", ".text", ".md", ".eml", ""},
}
_UNLABELLED = {"unlabeled", "unlabelled"}


def files_of_kind(folder: Path, kind: str) -> list[Path]:
    """A folder's visible files of one kind, if that is what it is a folder of.

    Texts beside images or Parquet files are mostly notes on them, so they count a third.
    """
    files = [
        file
        for file in (sorted(folder.rglob("*")) if folder.is_dir() else [])
        if not any(name.startswith(".") for name in file.relative_to(folder).parts)
        and file.name != "_SUCCESS"
        and file.is_file()
    ]
    found = {
        name: [file for file in files if file.suffix.lower() in suffixes]
        for name, suffixes in _KINDS.items()
    }
    main = max(found, key=lambda name: len(found[name]) / (3 if name == "text" else 1))
    return found[kind] if kind == main else []


def _classes(folder: Path, files: list[Path]) -> list[str]:
    places = (file.relative_to(folder).parts for file in files)
    names = (parts[0] if len(parts) > 1 else "" for parts in places)
    return ["" if name.lower() in _UNLABELLED else name for name in names]


class TextFolder(Reader):
    """A folder of text files. Sub-folders are classes; loose files unlabelled."""

    def accepts(self, path: Path) -> bool:
        return bool(files_of_kind(path, "text"))

    def read(self, path: Path, part: str | None) -> Data:
        import pandas as pd

        files, texts = files_of_kind(path, "text"), []
        for file in albench.track(files, "Reading texts"):
            try:
                texts.append(read_text(file, self.encoding).strip())
            except InputError as error:
                raise InputError(f"{file.relative_to(path)}: {error}") from error
        # A path holds the class. Named id, it is never a feature.
        ids = [file.relative_to(path).as_posix() for file in files]
        frame = pd.DataFrame({"id": ids, "text": texts, "label": _classes(path, files)})
        return Data(frame)


class ImageFolder(Reader):
    """A folder of images, as 32 x 32 pixels. Sub-folders are classes; loose files unlabelled."""

    def accepts(self, path: Path) -> bool:
        return path.is_dir()

    def read(self, path: Path, part: str | None) -> Data:
        if not (files := files_of_kind(path, "image")):
            raise InputError("this folder holds no images, text files or Parquet files.")
        albench.require_room((len(files), 3 * _IMAGE_SIDE**2), "These images")
        X = np.empty((len(files), _IMAGE_SIDE, _IMAGE_SIDE, 3))
        for row, file in enumerate(albench.track(files, "Reading images")):
            X[row] = albench.read_image(file, "RGB", (_IMAGE_SIDE, _IMAGE_SIDE))
        is_grey = np.array_equal(X[..., 0], X[..., 1]) and np.array_equal(X[..., 0], X[..., 2])
        X = X[..., 0] if is_grey else X
        return Data(X, _classes(path, files), "classification", "features", files=files)
