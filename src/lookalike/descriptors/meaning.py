"""What a picture shows: an encoder's embedding, which may share its space with words."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lookalike.arrays import Floats
from lookalike.descriptors.descriptor import Descriptor
from lookalike.descriptors.distances import unit, unit_cosine
from lookalike.encoders.encoder import Encoder
from lookalike.encoders.table import MODELS
from lookalike.pictures.picture import Picture


def meaning(encoder: Encoder) -> Descriptor:
    """The descriptor that holds an encoder's vectors, scaled to length one."""
    describe = _Normalised(encoder)
    return Descriptor(
        "meaning", "meaning", describe, unit_cosine, _version(encoder), half_precision=True
    )


def _version(encoder: Encoder) -> str:
    """Two users' encoders may both be at version 1. A built-in one's is a digest of its weights."""
    is_built_in = encoder.id in MODELS or os.path.isabs(encoder.id)
    return encoder.version if is_built_in else f"{encoder.id}:{encoder.version}"


@dataclass(frozen=True)
class _Normalised:
    encoder: Encoder

    def __call__(self, pictures: Sequence[Picture]) -> Floats:
        return unit(np.asarray(self.encoder.embed_pictures(pictures), np.float32))
