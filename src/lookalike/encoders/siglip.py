"""SigLIP, ready to embed pictures and words. Each tower is loaded on first use, once a process."""

import hashlib
import os
import platform
import string
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np
from PIL import Image

from lookalike.arrays import Array, Floats, Pixels
from lookalike.cores import usable_cores
from lookalike.encoders.batching import BATCH, Batcher
from lookalike.encoders.cache import cached_array, cached_file
from lookalike.encoders.weights import Weights
from lookalike.pictures.picture import Picture

if TYPE_CHECKING:
    from lookalike.encoders.runtime import Session

IMAGE_SIDE = 224
_VECTOR_VERSION = 1
"""Raise it when the vectors of pictures change."""
_FILE_VERSIONS = {"image": 2, "text": 3}
"""Raise one when only the cached graph changes."""

_END_OF_TEXT = 1
_PADDING = {1: 1, 2: 0}
_RESAMPLING = {1: Image.Resampling.BICUBIC, 2: Image.Resampling.BILINEAR}
_DROPPED = {1: string.punctuation, 2: ""}
"""These three are by generation, and follow how each was trained."""

_LOADING = threading.Lock()


@dataclass(frozen=True)
class Siglip:
    """A SigLIP or SigLIP 2 model. It holds only names, so it is cheap to make and to pickle.

    Attributes:
        schedule: How many of 196 tokens each of 12 layers leaves. Empty keeps them all.
        folder: A copy of the published files, to use instead of the hub's.
        device: An ONNX Runtime provider. `cpu` runs in int8, all others in float32. By default
            `LOOKALIKE_DEVICE` on the machine that runs it, else `cpu`.
        threads: How many share the work of one call.
        known: The model's files.
    """

    schedule: tuple[int, ...] = ()
    folder: Path | None = None
    device: str | None = None
    threads: int = 1
    known: Weights | None = None

    @cached_property
    def weights(self) -> Weights:
        """The model's files."""
        from lookalike.encoders.table import SIGLIP, find_weights

        return self.known or find_weights(self.folder or SIGLIP.name)

    @cached_property
    def version(self) -> str:
        """Covers all that changes a vector. int8 and float32 agree closely, and share it."""
        recipe = f"{self.weights.digest}:{_VECTOR_VERSION}:{self.schedule}"
        return hashlib.sha256(recipe.encode()).hexdigest()[:12]

    def prepare(self) -> None:
        """Download, build and load what `embed_pictures` needs."""
        self._session("image")

    def embed_pictures(self, pictures: Sequence[Picture]) -> Floats:
        """(n, dimensions) unit vectors. Single pictures from several threads share a batch."""
        session = self._session("image")
        size, resampling = session.shape[1:3], _RESAMPLING[self.weights.generation]

        def run(batch: Sequence[Picture]) -> Floats:
            squeezed = (Image.fromarray(x.rgb).resize(size, resampling) for x in batch)
            pixels = np.stack([np.asarray(image) for image in squeezed])
            return _batcher(session)(pixels[0])[None] if len(batch) == 1 else session(pixels)

        return np.vstack([run(pictures[i : i + BATCH]) for i in range(0, len(pictures), BATCH)])

    def embed_words(self, texts: Sequence[str]) -> Floats:
        """(n, dimensions) unit vectors, each from the first 63 tokens of its text."""
        session = self._session("text")
        with _LOADING:
            table = _token_table(self.weights)
        return np.vstack([session(table[self.tokenise(text)][None]) for text in texts])

    def tokenise(self, text: str) -> Array:
        """The token ids of a text, ended and padded as the model was trained."""
        generation, length = self.weights.generation, self._session("text").shape[1]
        with _LOADING:
            encode = _tokeniser(self.weights)
        plain = text.encode(errors="ignore").decode().lower()
        plain = plain.translate(str.maketrans("", "", _DROPPED[generation]))
        ids = [*encode(" ".join(plain.split()))[: length - 1], _END_OF_TEXT]
        return np.array(ids + [_PADDING[generation]] * (length - len(ids)), np.int64)

    def load(self) -> None:
        """The same as `prepare`."""
        self.prepare()

    def embed_image(self, rgb: Pixels) -> Floats:
        """A unit vector from (224, 224, 3) uint8."""
        return _batcher(self._session("image"))(rgb)

    def embed_text(self, words: str) -> Floats:
        """A unit vector from the first 63 tokens of `words`."""
        return cast(Floats, self.embed_words([words])[0])

    def _session(self, tower: str) -> "Session":
        model = self if tower == "image" else Siglip(known=self.weights)
        device = self.device or os.environ.get("LOOKALIKE_DEVICE") or "cpu"
        with _LOADING:
            return _session(model, tower, device, self.threads)


@cache
def _session(model: Siglip, tower: str, device: str, threads: int) -> "Session":
    from lookalike.encoders.runtime import Session, providers

    int8 = len(providers(device)) == 1

    def build() -> bytes:
        from lookalike.encoders.build import build_tower

        return build_tower(model.weights, tower, model.schedule, int8)

    # The check of int8 holds for one kind of processor, and a home folder may serve several.
    machine = platform.machine() if int8 else "float32"
    name = f"{tower}{_FILE_VERSIONS[tower]}-{model.version}-{machine}"
    return Session(cached_file(name, "onnx", build), device, threads)


@cache
def _batcher(session: "Session") -> Batcher:
    return Batcher(session, usable_cores())


@cache
def _token_table(weights: Weights) -> Array:
    def build() -> Array:
        from lookalike.encoders.build import build_token_table

        return build_token_table(weights)

    return cached_array(f"table-{weights.digest[:12]}", build)


@cache
def _tokeniser(weights: Weights) -> Callable[[str], list[int]]:
    from sentencepiece import SentencePieceProcessor

    name = f"tokens-{weights.digest[:12]}"
    path = cached_file(name, "spm", lambda: weights.locate(weights.tokeniser).read_bytes())
    return cast(
        Callable[[str], list[int]], SentencePieceProcessor(model_proto=path.read_bytes()).encode
    )
