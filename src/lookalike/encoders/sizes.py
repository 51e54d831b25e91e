"""The sizes of a SigLIP tower, read from the model's configuration."""

import json
from dataclasses import dataclass, fields
from pathlib import Path

from lookalike.encoders.weights import CONFIGURATION


@dataclass(frozen=True)
class Sizes:
    """The entries of `config.json` that shape a tower, with the defaults that transformers has.

    The defaults describe both known models, so those need no such file.
    """

    hidden_size: int = 768
    num_attention_heads: int = 12
    num_hidden_layers: int = 12
    layer_norm_eps: float = 1e-6
    image_size: int = 224
    patch_size: int = 16
    max_position_embeddings: int = 64

    @classmethod
    def read(cls, folder: Path, tower: str) -> Sizes:
        """The sizes of the `vision` or the `text` tower of the model in a folder."""
        path = folder / CONFIGURATION
        given = json.loads(path.read_bytes()).get(f"{tower}_config", {}) if path.exists() else {}
        return cls(**{x.name: given[x.name] for x in fields(cls) if x.name in given})

    @property
    def grid(self) -> int:
        """How many patches lie along one side of a picture."""
        return self.image_size // self.patch_size
