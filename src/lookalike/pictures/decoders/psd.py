"""Read the composite of a Photoshop file."""

from collections.abc import Iterator
from typing import IO

import numpy as np
from PIL import Image
from psd_tools import PSDImage
from psd_tools.constants import Resource

from lookalike.pictures.colours import SRGB, Coding
from lookalike.pictures.limits import check_pixels
from lookalike.pictures.raster import Raster, Request

_TRANSPARENCY = 0  # Among the identifiers of the further channels.


def read(stream: IO[bytes], request: Request) -> Iterator[Raster]:
    """The composite that the file holds, or else one drawn from its layers."""
    header = stream.read(22)
    check_pixels(int.from_bytes(header[18:]), int.from_bytes(header[14:18]))
    stream.seek(0)
    psd = PSDImage.open(stream)
    image = psd.topil(apply_icc=False) or psd.composite(apply_icc=False)
    channels = psd.image_resources.get_data(Resource.ALPHA_IDENTIFIERS) or ()
    if image.mode in ("RGBA", "LA") and not len(psd) and _TRANSPARENCY not in channels:
        # Photoshop makes only layers transparent; in a flat file this is a saved selection.
        # Other programs do write flat transparency. They name no channels, and hide no picture.
        mode = image.mode[:-1]
        opaque = Image.merge(mode, [psd.topil(i, apply_icc=False) for i in range(len(mode))])
        hidden = np.asarray(opaque)[np.asarray(image.getchannel("A")) == 0]
        is_transparency = not channels and hidden.size and (hidden == hidden[0]).all()
        image = image if is_transparency else opaque
    is_linear = psd.depth == 32
    profile = None if is_linear else psd.image_resources.get_data(Resource.ICC_PROFILE)
    coding = Coding.of_gamma(1) if is_linear else SRGB
    for _ in request.page_indices(1):
        yield Raster(image, "psd", image.size, profile=profile, coding=coding, unseen=None)
