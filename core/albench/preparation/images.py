"""One image file as an array."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from albench.contracts.types import Array
from albench.errors import InputError


def read_image(path: Path, mode: str, size: tuple[int, int]) -> Array:
    """Upright, cropped about its centre to ``size``, in Pillow's ``mode``, with values in 0..1."""
    try:
        with Image.open(path) as file:
            file.draft(None, (2 * size[0], 2 * size[1]))  # a JPEG decodes faster at a small size
            image = ImageOps.exif_transpose(file)
            if image.mode.startswith("I"):  # 16 bits, which conversion would clip
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            return np.asarray(np.array(ImageOps.fit(image.convert(mode), size)) / 255)
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(f"Cannot read the image {path}: {error}") from error
