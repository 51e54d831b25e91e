"""Read JPEG, at the smallest of its four scales that is large enough."""

import io
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from PIL import Image, JpegImagePlugin

from lookalike.errors import UnreadablePicture
from lookalike.pictures.colours import ADOBE_RGB, SRGB, Coding
from lookalike.pictures.decoders.pillow import raster_of
from lookalike.pictures.limits import MAX_PIXELS, check_pixels
from lookalike.pictures.picture import fitted
from lookalike.pictures.raster import Raster, Request
from lookalike.pictures.structure.chunks import END_OF_JPEG

_ADOBE_RGB_TAGS = (b"\0\1\0\2\0\0\0\4R03\0", b"\1\0\2\0\4\0\0\0R03\0")
"""EXIF's InteroperabilityIndex in either byte order, as a camera set to Adobe RGB writes it."""


def read(stream: IO[bytes], request: Request) -> Iterator[Raster]:
    """A JPEG, or the views of a stereo MPO file."""
    # With an end marker, libjpeg shows what there is of a file cut short, as viewers do.
    data = stream.read() + END_OF_JPEG
    image = open_jpeg(io.BytesIO(data))
    count = getattr(image, "n_frames", 1)
    for index in request.page_indices(count):
        if len(request.pages) > 1:
            image = open_jpeg(io.BytesIO(data))  # A draft cannot be taken back.
        image.seek(index)
        size = image.size
        side = request.needed_side(size)
        if image.info.get("progressive"):
            check_pixels(*size)  # All its coefficients are held, at whatever scale it is read.
        elif math.prod(size) > MAX_PIXELS:
            side = min(side, max(size) // 9)  # Safely under an eighth, however it is rounded.
        image.draft(None, fitted(size, side))
        raster = raster_of(image, request, "jpeg", coding_of(image))
        # Where only coarse pixels were seen, the length of the compressed data must match too.
        metadata = sum(len(segment) + 4 for _, segment in image.applist)
        length = str(len(data) - len(END_OF_JPEG) - metadata).encode()
        unseen = None if count > 1 else length if image.size != size else b""
        yield replace(raster, size=size, unseen=unseen)


def open_jpeg(stream: IO[bytes]) -> JpegImagePlugin.JpegImageFile:
    """Read the header that starts at the stream's position."""
    try:
        return JpegImagePlugin.jpeg_factory(stream)
    except SyntaxError:
        raise UnreadablePicture("a damaged or unusual JPEG file") from None


def coding_of(image: Image.Image) -> Coding:
    """Cameras mark Adobe RGB in EXIF, and embed no profile."""
    is_marked = any(tag in image.info.get("exif", b"") for tag in _ADOBE_RGB_TAGS)
    return ADOBE_RGB if is_marked and not image.info.get("icc_profile") else SRGB
