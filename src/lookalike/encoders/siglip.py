"""SigLIP, ready to embed pictures and words. Each tower is loaded on first use, once a process."""

import hashlib
import platform
import string
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import cast

import numpy as np

from lookalike.arrays import Array, Floats, Pixels
from lookalike.cores import usable_cores
from lookalike.encoders import weights
from lookalike.encoders.batching import Batcher
from lookalike.encoders.cache import cached_file

IMAGE_SIDE = 224
_TEXT_TOKENS, _END_OF_TEXT = 64, 1
_GRAPH_VERSION, _FILE_VERSION = 1, 2
"""Raise the first when vectors change, and the second when only the cached graph does."""
_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_LOADING = threading.Lock()


@dataclass(frozen=True)
class Siglip:
    """Attributes:
    schedule: How many of the 196 tokens each layer leaves. Empty keeps them all.
    folder: A copy of the published files, to use instead of the hub's.
    device: An ONNX Runtime provider. `cpu` runs in int8, all others in float32.
    threads: How many share the work of one call.
    """

    schedule: tuple[int, ...] = ()
    folder: Path | None = None
    device: str = "cpu"
    threads: int = 1

    @cached_property
    def version(self) -> str:
        """Covers all that changes a vector. int8 and float32 agree closely, and share it."""
        recipe = f"{weights.digest(self.folder)}:{_GRAPH_VERSION}:{self.schedule}"
        return hashlib.sha256(recipe.encode()).hexdigest()[:12]

    def load(self, tower: str = "image") -> Callable[[Array], Floats]:
        with _LOADING:
            return _session(self if tower == "image" else replace(self, schedule=()), tower)

    def embed_image(self, rgb: Pixels) -> Floats:
        """A unit vector from (224, 224, 3) uint8."""
        return self.load()(rgb)

    def embed_text(self, words: str) -> Floats:
        """A unit vector from the first 63 tokens of `words`."""
        return self.load("text")(self.tokenise(words))

    def tokenise(self, words: str) -> Array:
        with _LOADING:
            encode = _tokeniser(self.folder)
        plain = words.encode(errors="ignore").decode().lower().translate(_NO_PUNCTUATION)
        ids = encode(" ".join(plain.split()))[: _TEXT_TOKENS - 1]
        return np.array(ids + [_END_OF_TEXT] * (_TEXT_TOKENS - len(ids)), np.int64)


@cache
def _session(model: Siglip, tower: str) -> Callable[[Array], Floats]:
    from lookalike.encoders.runtime import Session, providers

    int8 = len(providers(model.device)) == 1

    def build() -> bytes:
        from lookalike.encoders.build import build

        return build(tower, model.schedule, model.folder, int8)

    # The check of int8 holds for one kind of processor, and a home folder may serve several.
    name = f"{tower}{_FILE_VERSION}-{model.version}-{platform.machine() if int8 else 'float32'}"
    session = Session(cached_file(name, "onnx", build), model.device, model.threads)
    if tower == "text":
        return lambda tokens: session(tokens[None])[0]
    return Batcher(session, usable_cores())


@cache
def _tokeniser(folder: Path | None) -> Callable[[str], list[int]]:
    from sentencepiece import SentencePieceProcessor

    name = f"tokens-{weights.digest(folder)[:12]}"
    path = cached_file(name, "spm", lambda: weights.locate(weights.TOKENIZER, folder).read_bytes())
    return cast(
        Callable[[str], list[int]], SentencePieceProcessor(model_proto=path.read_bytes()).encode
    )
