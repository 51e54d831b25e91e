"""The parts of a picture as the store keeps them: a box, and one bit for each dimension."""

from collections.abc import Sequence

import numpy as np

from lookalike.arrays import Array, Floats
from lookalike.descriptors.meaning import meaning
from lookalike.encoders.encoder import Encoder, Parts
from lookalike.errors import InputError

_VERSION = 1
_BOX_BYTES = 4
_WORD_BYTES = 8
"""A part's bits are padded to whole 64-bit words, which are quick to compare."""


def parts_fingerprint(encoder: Encoder) -> str:
    """What an encoder's stored parts are filed under."""
    return f"+parts:{_VERSION}:{meaning(encoder).version}"


def encode_parts(parts: Parts) -> list[bytes]:
    """For each picture: the number of its parts, their boxes, and then their bits.

    Raises:
        InputError: If the arrays do not have the shapes that `Parts` states.
    """
    vectors, boxes = map(np.asarray, parts)
    if vectors.ndim != 3 or boxes.shape != (*vectors.shape[:2], 4) or not 0 < boxes.shape[1] < 256:
        raise InputError("an encoder must give 1 to 255 parts, each with a vector and a box")
    corners = np.rint(boxes.clip(0, 1) * 255).astype(np.uint8)
    pictures = zip(corners, sign_bits(vectors), strict=True)
    return [bytes([len(box)]) + box.tobytes() + bits.tobytes() for box, bits in pictures]


def sign_bits(vectors: Floats) -> Array:
    """The signs along the last axis, as 64-bit words."""
    bits = np.packbits(vectors > 0, axis=-1)
    padding = [(0, 0)] * (bits.ndim - 1) + [(0, -bits.shape[-1] % _WORD_BYTES)]
    return np.pad(bits, padding).view(np.uint64)


def parse_boxes(values: Sequence[bytes]) -> Array:
    """(pictures, parts, 4) boxes from stored parts, in 255ths of each side."""
    table, count = _table(values)
    return table[:, : count * _BOX_BYTES].reshape(len(values), count, _BOX_BYTES)


def parse_bits(values: Sequence[bytes]) -> Array:
    """(pictures, parts, words) `sign_bits` from stored parts."""
    table, count = _table(values)
    return table[:, count * _BOX_BYTES :].copy().view(np.uint64).reshape(len(values), count, -1)


def _table(values: Sequence[bytes]) -> tuple[Array, int]:
    if len({(len(value), value[0]) for value in values}) > 1:
        raise InputError("the encoder's parts differ in number or length; change its version")
    return np.frombuffer(b"".join(values), np.uint8).reshape(len(values), -1)[:, 1:], values[0][0]
