"""A picture as a browser can show it, whatever its format. It is decoded in a worker process."""

import io
import os
from typing import Literal

import numpy as np
from PIL import Image

from lookalike.arrays import Pixels
from lookalike.pictures.decode import decode
from lookalike.pictures.picture import Region
from lookalike.pictures.pool import run_in_worker

Encoding = Literal["jpeg", "png", "transparent-png"]
"""The first two lay transparent parts on the ground that thumbnails have."""

_JPEG_QUALITY = 90


def render(
    file: os.PathLike[str] | bytes,
    side: int,
    encoding: Encoding = "jpeg",
    region: Region | None = None,
    page: int = 1,
    time: float | None = None,
) -> bytes:
    """Draw a file upright and in sRGB.

    Args:
        file: An absolute path, or a file's bytes.
        side: The most pixels on the longer side. Only vector pictures are enlarged to it.
        encoding: The format of the result.
        region: The part to draw, in the pixels of the upright original.
        page: The page of a document or the frame of an animation, from 1.
        time: The moment of a film, in seconds.

    Raises:
        UnreadablePicture: It cannot be decoded, or has no such page.
    """
    source = file if isinstance(file, bytes) else os.fspath(file)
    return run_in_worker(_render, source, side, encoding, region, page, time)


def _render(
    file: str | bytes,
    side: int,
    encoding: Encoding,
    region: Region | None,
    page: int,
    time: float | None,
) -> bytes:
    picture, buffer = decode(file, region, side, page, time), io.BytesIO()
    pixels = picture.rgb
    if encoding == "transparent-png" and picture.alpha is not None:
        pixels = _without_ground(pixels, picture.alpha)
    if encoding == "jpeg":
        Image.fromarray(pixels).save(buffer, "JPEG", quality=_JPEG_QUALITY, subsampling="4:4:4")
    else:
        Image.fromarray(pixels).save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def _without_ground(rgb: Pixels, alpha: Pixels) -> Pixels:
    """RGBA from a picture that was laid on a plain ground, which its clearest pixel shows."""
    ground = rgb.reshape(-1, 3)[alpha.argmin()].astype(np.float32)
    colours = ground + (rgb - ground) * (np.float32(255) / np.maximum(alpha, 1))[..., None]
    return np.dstack([colours.round().clip(0, 255).astype(np.uint8), alpha])
