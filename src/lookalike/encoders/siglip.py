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
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image

from lookalike.arrays import Array, Floats
from lookalike.encoders.cache import cached_array, cached_file
from lookalike.encoders.encoder import Parts
from lookalike.encoders.weights import Weights
from lookalike.pictures.picture import Picture, Squeeze

if TYPE_CHECKING:
    from lookalike.encoders.runtime import Session

_VECTOR_VERSION = 1
"""Raise it when the vectors of pictures change."""
_FILE_VERSIONS = {"image": 2, "text": 3}
"""Raise one when only the cached graph changes."""

_BATCH = 3
"""Pictures that share one reading of the weights. More no longer fit the processor's cache."""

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
        weights: The model's files.
        schedule: How many of 196 tokens each of 12 layers leaves. Empty keeps them all.
        device: An ONNX Runtime provider. `cpu` runs in int8, all others in float32. By default
            `LOOKALIKE_DEVICE` on the machine that runs it, else `cpu`.
        threads: How many share the work of one call.
        parts: How many parts it gives of each picture, at most.
    """

    weights: Weights
    schedule: tuple[int, ...] = ()
    device: str | None = None
    threads: int = 1
    parts: int = 0

    @cached_property
    def version(self) -> str:
        """Covers all that changes a vector. int8 and float32 agree closely, and share it."""
        recipe = f"{self.weights.digest}:{_VECTOR_VERSION}:{self.schedule}"
        return hashlib.sha256(recipe.encode()).hexdigest()[:12]

    def prepare(self) -> None:
        """Download, build and load what `embed_pictures` needs."""
        self._session("image")

    def squeeze(self) -> Squeeze:
        """How a picture becomes the image tower's input."""
        return Squeeze(self._session("image").shape[1:3], _RESAMPLING[self.weights.generation])

    def embed_pictures(self, pictures: Sequence[Picture]) -> Floats:
        """(n, dimensions) unit vectors."""
        return np.stack([outputs[0] for outputs in self._outputs(pictures)])

    def embed_parts(self, pictures: Sequence[Picture]) -> Parts:
        """The parts of each picture. They cost nothing more where it has just been embedded."""
        _, vectors, moments = map(np.stack, zip(*self._outputs(pictures), strict=True))
        centres, squares = np.split(moments, 2, axis=-1)
        # Half the side of a box whose points vary as much as the part's patches do.
        reach = np.sqrt(3 * np.maximum(squares - centres**2, 0))
        boxes = np.concatenate([centres - reach, centres + reach], axis=-1).clip(0, 1)
        return Parts(vectors - mean_part(), boxes)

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

    def _outputs(self, pictures: Sequence[Picture]) -> list[tuple[Floats, ...]]:
        """What the image tower gives for each picture. It is kept while the picture lives."""
        session = self._session("image")
        known, squeeze = _known_outputs(session), self.squeeze()
        new = [picture for picture in pictures if picture not in known]
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            outputs = session.outputs(np.stack([picture.shared(squeeze) for picture in batch]))
            known.update(zip(batch, zip(*outputs, strict=True), strict=True))
        return [known[picture] for picture in pictures]

    def _session(self, tower: str) -> Session:
        model = self if tower == "image" else Siglip(self.weights)
        device = self.device or os.environ.get("LOOKALIKE_DEVICE") or "cpu"
        with _LOADING:
            return _session(model, tower, device, self.threads)


@cache
def _session(model: Siglip, tower: str, device: str, threads: int) -> Session:
    from lookalike.encoders.runtime import Session, providers

    int8 = len(providers(device)) == 1

    def build() -> bytes:
        from lookalike.encoders.build import build_tower

        return build_tower(model.weights, tower, model.schedule, model.parts, int8)

    # The check of int8 holds for one kind of processor, and a home folder may serve several.
    machine = platform.machine() if int8 else "float32"
    outputs = f"-{model.parts}-parts" if model.parts else ""
    name = f"{tower}{_FILE_VERSIONS[tower]}-{model.version}{outputs}-{machine}"
    return Session(cached_file(name, "onnx", build), device, threads)


@cache
def _known_outputs(session: Session) -> WeakKeyDictionary[Picture, tuple[Floats, ...]]:
    return WeakKeyDictionary()


@cache
def mean_part() -> Floats:
    """What all of SigLIP 2's parts have in common. `benchmarks/fit.py` measures it."""
    return np.asarray(np.load(Path(__file__).with_name("mean_part.npy")), np.float32)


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
