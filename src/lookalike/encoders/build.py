"""Build a tower, and keep its int8 form only if this processor runs it faithfully."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from safetensors import SafetensorError, safe_open

from lookalike.arrays import Array
from lookalike.encoders import towers, weights
from lookalike.encoders.runtime import Session
from lookalike.errors import ModelError

LEAST_AGREEMENT = 0.98

log = logging.getLogger(__name__)


def build(tower: str, schedule: Sequence[int], folder: Path | None, int8: bool) -> bytes:
    """The serialised graph of the `image` or `text` tower."""
    path = weights.locate(weights.WEIGHTS, folder)
    log.warning("Preparing the %s model for this machine, once.", tower)
    if weights.file_digest(path) != weights.digest(folder):
        raise ModelError(f"the download is damaged; delete {path.resolve()} and run again")
    try:
        with safe_open(path, "np") as file:
            if tower == "text":
                write, probes = partial(towers.text_tower, file.get_tensor), _text_probes()
                return write(int8 and is_faithful(write, probes))
            # Checked with all tokens: merging would turn small errors into other merges.
            write = partial(towers.image_tower, file.get_tensor)
            return write(int8 and is_faithful(write, _image_probes()), schedule)
    except (SafetensorError, ValueError) as error:
        raise ModelError(
            f"{path} is damaged, or is not {weights.REPOSITORY}; replace it ({error})"
        ) from error


def is_faithful(write: Callable[[bool], bytes], probes: Sequence[Array]) -> bool:
    """Whether `write(True)`, the int8 graph, stays close to `write(False)` on the probes."""
    singles = np.stack(probes)[:, None]
    expected, found = (np.vstack(list(map(Session(write(x)), singles))) for x in (False, True))
    agreement = float((expected * found).sum(1).mean())
    if agreement < LEAST_AGREEMENT:
        log.warning("int8 is inexact on this processor (cosine %.3f); using float32.", agreement)
    return agreement >= LEAST_AGREEMENT


def _image_probes() -> list[Array]:
    random, side = np.random.default_rng(0), towers.GRID * towers.PATCH
    blotches = (random.integers(0, 256, (n, n, 3), np.uint8) for n in (3, 7, 20, 60))
    return [np.asarray(Image.fromarray(x).resize((side, side))) for x in blotches]


def _text_probes() -> list[Array]:
    random = np.random.default_rng(0)
    words = (random.integers(260, 4000, length) for length in (1, 3, 6, 12))
    return [np.pad(x, (0, towers.TEXT_TOKENS - len(x)), constant_values=1) for x in words]
