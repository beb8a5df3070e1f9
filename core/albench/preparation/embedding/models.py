"""A pretrained model's files, and the runtime that can run them. No code of the model's is run."""

import hashlib
import json
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from albench.contracts.types import Array
from albench.errors import InputError, describe, import_extra

_ONNX_BUILDS = dict.fromkeys(
    ["all-MiniLM-L6-v2", "sentence-transformers/all-MiniLM-L6-v2"], "Xenova/all-MiniLM-L6-v2"
)
_WEIGHTS = ("onnx/model.onnx", "model.onnx", "model.safetensors")


class Model:
    """A folder with settings and weights: ONNX if there are such, else safetensors for PyTorch."""

    def __init__(self, name: str) -> None:
        self.name = name
        local = Path(name).expanduser()
        self.folder = local if local.is_dir() else _download(_ONNX_BUILDS.get(name, name))
        found = [self.folder / file for file in _WEIGHTS if (self.folder / file).is_file()]
        if not found:
            raise InputError(f"The model {name} has none of: {', '.join(_WEIGHTS)}.")
        self._weights = found[0]

    def settings(self, file: str) -> dict[str, Any]:
        path = self.folder / file
        return dict(json.loads(path.read_bytes())) if path.is_file() else {}

    @cached_property
    def digest(self) -> str:
        total = hashlib.sha256()
        for path in [self._weights, *sorted(self.folder.rglob("*.json"))]:
            with path.open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
        return total.hexdigest()

    @cached_property
    def run(self) -> Callable[[dict[str, Array]], Array]:
        """Maps named inputs to the model's last hidden state."""
        try:
            return self._onnx() if self._weights.suffix == ".onnx" else self._torch()
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"Cannot load the model {self.name}: {describe(error)}") from error

    def _onnx(self) -> Callable[[dict[str, Array]], Array]:
        session = import_extra("onnxruntime", "embed", "--embed").InferenceSession(self._weights)
        wanted = [each.name for each in session.get_inputs()]
        return lambda inputs: session.run(None, {name: inputs[name] for name in wanted})[0]

    def _torch(self) -> Callable[[dict[str, Array]], Array]:
        torch, transformers = (
            import_extra(module, "embed-torch", f"{self.name}, which has no ONNX build,")
            for module in ("torch", "transformers")
        )
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        network = transformers.AutoModel.from_pretrained(
            self.folder, use_safetensors=True, trust_remote_code=False, dtype=torch.float32
        )

        def run(inputs: dict[str, Array]) -> Array:
            inputs.pop("token_type_ids", None)  # all zero, and unknown to some models
            with torch.inference_mode():
                tensors = {name: torch.from_numpy(value) for name, value in inputs.items()}
                return np.asarray(network(**tensors).last_hidden_state)

        return run


def _download(repository: str) -> Path:
    hub = import_extra("huggingface_hub", "embed", "--embed")
    try:
        for weights in _WEIGHTS:
            patterns = ["*.json", weights, f"{weights}_data"]
            folder = Path(hub.snapshot_download(repository, allow_patterns=patterns))
            if (folder / weights).is_file():
                break
    except Exception as error:  # the client's errors share no base class
        raise InputError(
            f"Cannot get the model '{repository}' from huggingface.co ({type(error).__name__}). "
            "Give its full name, such as facebook/dinov2-small, or a local folder."
        ) from error
    return folder
