"""Develop a camera RAW file at half size."""

from typing import IO

import rawpy
from PIL import Image

from lookalike.pictures.limits import DECODED_PIXELS, check_pixels


def develop_raw(stream: IO[bytes]) -> tuple[Image.Image, tuple[int, int]]:
    """The upright picture, and the size of a full development."""
    with rawpy.imread(stream) as raw:
        width, height = raw.sizes.width, raw.sizes.height
        check_pixels(width, height)
        with DECODED_PIXELS.hold(2 * width * height):
            image = Image.fromarray(raw.postprocess(half_size=True, use_camera_wb=True))
        return image, ((height, width) if raw.sizes.flip & 4 else (width, height))
