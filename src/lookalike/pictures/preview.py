"""The small JPEG that stands in for a picture on sheets, offline and in copy checks."""

import io

import cv2
import numpy as np
from PIL import Image

from lookalike.arrays import Pixels
from lookalike.pictures.picture import Picture, longer_side, scaled

PREVIEW_SIZE = 224


def make_preview(picture: Picture) -> bytes:
    """The preview that the store keeps."""
    side = longer_side(picture.size, PREVIEW_SIZE)
    return encode_jpeg(scaled(picture.rgb, side), quality=72)


def encode_jpeg(pixels: Pixels, quality: int = 88) -> bytes:
    """RGB or grey pixels as a JPEG file."""
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "JPEG", quality=quality, optimize=True)
    return buffer.getvalue()


def open_preview(preview: bytes, in_colour: bool = True) -> Pixels:
    """The pixels of a preview, as RGB or grey."""
    mode = cv2.IMREAD_COLOR_RGB if in_colour else cv2.IMREAD_GRAYSCALE
    return np.asarray(cv2.imdecode(np.frombuffer(preview, np.uint8), mode))
