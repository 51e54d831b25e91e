"""What a picture shows: the SigLIP embedding, which shares its space with words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from lookalike.arrays import Floats
from lookalike.encoders.siglip import IMAGE_SIDE, Siglip
from lookalike.pictures.picture import Picture


@dataclass(frozen=True)
class Meaning:
    """Gives (n, 768) unit vectors."""

    model: Siglip

    def __call__(self, pictures: Sequence[Picture]) -> Floats:
        size = (IMAGE_SIDE, IMAGE_SIDE)
        squeezed = (Image.fromarray(p.rgb).resize(size, Image.Resampling.BICUBIC) for p in pictures)
        return np.stack([self.model.embed_image(np.asarray(image)) for image in squeezed])
