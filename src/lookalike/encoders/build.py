"""Build a tower, and keep its int8 form only if this processor runs it faithfully."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from safetensors import SafetensorError, safe_open

from lookalike.arrays import Array
from lookalike.encoders import towers
from lookalike.encoders.runtime import Session
from lookalike.encoders.sizes import Sizes
from lookalike.encoders.weights import WEIGHTS, Weights, file_digest
from lookalike.errors import ModelError

LEAST_AGREEMENT = 0.98
"""The cosine between int8 and float32 below which int8 is not used."""

_TOKEN_TABLE = "text_model.embeddings.token_embedding.weight"
_TABLE_ROWS_AT_ONCE = 4000

log = logging.getLogger(__name__)


def build_tower(
    weights: Weights, tower: str, schedule: Sequence[int], parts: int, int8: bool
) -> bytes:
    """The serialised graph of the `image` or `text` tower.

    Raises:
        ModelError: If the weights cannot be had, are damaged, or are not SigLIP's.
    """
    path = weights.locate(WEIGHTS)
    log.warning("Preparing the %s model for this machine, once.", tower)
    if file_digest(path) != weights.digest:
        raise ModelError(f"the download is damaged; delete {path.resolve()} and run again")
    with _opened(path) as file:
        sizes = Sizes.read(path.parent, "text" if tower == "text" else "vision")
        if tower == "text":
            write = partial(towers.text_tower, file.get_tensor, sizes)
            return write(int8 and is_faithful(write, _text_probes(file, sizes)))
        # Checked with all tokens: merging would turn small errors into other merges.
        write = partial(towers.image_tower, file.get_tensor, sizes)
        return write(int8 and is_faithful(write, _image_probes(sizes)), schedule, parts)


def build_token_table(weights: Weights) -> Array:
    """Each token's vector as the text tower takes it: (vocabulary, width) float16."""
    with _opened(weights.locate(WEIGHTS)) as file:
        published = file.get_slice(_TOKEN_TABLE)
        table = np.empty(published.get_shape(), np.float16)
        for start in range(0, len(table), _TABLE_ROWS_AT_ONCE):
            rows = slice(start, min(start + _TABLE_ROWS_AT_ONCE, len(table)))
            table[rows] = towers.token_vectors(published[rows])
    return table


def is_faithful(write: Callable[[bool], bytes], probes: Sequence[Array]) -> bool:
    """Whether `write(True)`, the int8 graph, stays close to `write(False)` on the probes."""
    singles = np.stack(probes)[:, None]
    expected, found = (np.vstack(list(map(Session(write(x)), singles))) for x in (False, True))
    agreement = float((expected * found).sum(1).mean())
    if agreement < LEAST_AGREEMENT:
        log.warning("int8 is inexact on this processor (cosine %.3f); using float32.", agreement)
    return agreement >= LEAST_AGREEMENT


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with safe_open(path, "np") as file:
            yield file
    except (SafetensorError, ValueError, TypeError) as error:
        raise ModelError(
            f"{path} is damaged, or is not a float32 SigLIP model of the sizes that config.json "
            f"beside it gives; replace it ({error})"
        ) from error


def _image_probes(sizes: Sizes) -> list[Array]:
    random, side = np.random.default_rng(0), sizes.grid * sizes.patch_size
    blotches = (random.integers(0, 256, (n, n, 3), np.uint8) for n in (3, 7, 20, 60))
    return [np.asarray(Image.fromarray(x).resize((side, side))) for x in blotches]


def _text_probes(file: Any, sizes: Sizes) -> list[Array]:
    """Random tokens from the start of the vocabulary, then the end of the text."""
    published = file.get_slice(_TOKEN_TABLE)
    table = towers.token_vectors(published[: min(_TABLE_ROWS_AT_ONCE, published.get_shape()[0])])
    random, length = np.random.default_rng(0), sizes.max_position_embeddings
    texts = (random.integers(260, len(table), count) for count in (1, 3, 6, 12))
    return [table[np.pad(x, (0, length - len(x)), constant_values=1)] for x in texts]
