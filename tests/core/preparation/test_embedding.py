import json
import sys

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageDraw

import albench
from albench import InputError
from albench.preparation.embedding import embed_images
from albench.preparation.embedding.encoders import TextEncoder
from support import records, write

pytest.importorskip("onnxruntime")

# No word but the function words is shared between any two sentences.
ANIMALS = [
    "the puppy barked",
    "a kitten purred",
    "horses graze outside",
    "that parrot squawks",
    "wolves howl nightly",
    "my hamster nibbles",
]
MONEY = [
    "stocks fell sharply",
    "interest rates rose",
    "banks lend capital",
    "inflation erodes savings",
    "investors sold bonds",
    "quarterly profits doubled",
]


@pytest.fixture
def shapes(tmp_path):
    rng = np.random.default_rng(0)
    for k in range(12):
        image, (x, y) = Image.new("RGB", (64, 64), "white"), rng.integers(2, 30, 2)
        name = ("ellipse", "rectangle")[k % 2]
        getattr(ImageDraw.Draw(image), name)((x, y, x + 30, y + 30), ("red", "blue")[k % 2])
        image.save(write(f"shapes/{name}/{k}.png", ""))
    return sorted((tmp_path / "shapes").rglob("*.png"))


@pytest.mark.network
def test_text_is_embedded_by_meaning_and_once(monkeypatch):
    frame = pd.DataFrame({"text": ANIMALS + MONEY, "label": ["animal"] * 6 + ["money"] * 6})
    study = {"selectors": "random", "budgets": [8], "repeats": 3, "embed": "all-MiniLM-L6-v2"}
    first = albench.compare(frame, **study).scores("random")
    assert first.mean() > 0.9
    monkeypatch.setattr(TextEncoder, "compute", None)
    assert np.array_equal(albench.compare(frame, **study).scores("random"), first)


@pytest.mark.network
def test_a_pretrained_image_model_tells_shapes_apart(shapes):
    pytest.importorskip("transformers")
    vectors = embed_images(shapes, "facebook/dinov2-small")
    assert vectors.shape == (12, 384)
    nearest = np.argsort(-vectors @ vectors.T)[:, 1]
    assert np.array_equal(nearest // 6, np.arange(12) // 6)


def test_a_local_onnx_image_model(shapes, cli):
    onnx = pytest.importorskip("onnx")
    model = onnx.parser.parse_model(
        '<ir_version: 8, opset_import: ["" : 17]>'
        "same (float[N, 3, 8, 8] pixel_values) => (float[N, 3, 8, 8] out)"
        "{ out = Identity(pixel_values) }"
    )
    onnx.save(model, write("model/model.onnx", ""))
    write(
        "model/preprocessor_config.json", json.dumps({"size": 8, "image_mean": 0, "image_std": 1})
    )
    colour = np.asarray(Image.open(shapes[0])).mean(axis=(0, 1))
    assert np.allclose(embed_images(shapes, "model")[0], colour / np.linalg.norm(colour), atol=0.01)
    Image.new("RGB", (9, 30)).save("shapes/new.png")
    assert [row["file"] for row in records(cli("select shapes -n 1 --embed model").out)] == [
        "new.png"
    ]
    with pytest.raises(InputError, match="no text model"):
        albench.select(pd.DataFrame({"text": ANIMALS}), 1, embed="model")


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(InputError, match=r'pip install "\.\[embed\]"'):
        albench.select(pd.DataFrame({"text": ANIMALS}), 1, embed="any/model")
