"""A folder of images."""

from pathlib import Path

import numpy as np

import albench
from albench import Data, InputError, Reader

SIDE = 32
_SUFFIXES = {".png", ".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".pgm", ".ppm"}
_UNLABELLED = {"unlabeled", "unlabelled"}


class ImageFolder(Reader):
    """A folder of images, as 32 x 32 pixels. Sub-folders are classes; loose files unlabelled."""

    def accepts(self, path: Path) -> bool:
        return path.is_dir()

    def read(self, path: Path, part: str | None) -> Data:
        places = sorted(
            file.relative_to(path) for file in path.rglob("*") if file.suffix.lower() in _SUFFIXES
        )
        places = [
            place for place in places if not any(name.startswith(".") for name in place.parts)
        ]
        if not places:
            raise InputError("this folder holds no images.")
        albench.require_room((len(places), 3 * SIDE**2), "These images")
        X = np.empty((len(places), SIDE, SIDE, 3))
        for row, place in enumerate(albench.track(places, "Reading images")):
            X[row] = albench.read_image(path / place, "RGB", (SIDE, SIDE))
        is_grey = np.array_equal(X[..., 0], X[..., 1]) and np.array_equal(X[..., 0], X[..., 2])
        y = [place.parts[0] if len(place.parts) > 1 else "" for place in places]
        y = ["" if name.lower() in _UNLABELLED else name for name in y]
        return Data(
            X[..., 0] if is_grey else X,
            y,
            "classification",
            files=[path / place for place in places],
        )
