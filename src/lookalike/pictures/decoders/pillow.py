"""What the decoders share where they read through Pillow."""

from collections.abc import Iterator
from dataclasses import replace
from typing import IO

import numpy as np
from PIL import Image, ImageFile, UnidentifiedImageError
from PIL.ExifTags import Base

from lookalike.errors import UnreadablePicture
from lookalike.pictures import deep, formats
from lookalike.pictures.colours import SRGB, Coding
from lookalike.pictures.limits import check_pixels
from lookalike.pictures.raster import Raster, Request


def open_image(stream: IO[bytes]) -> ImageFile.ImageFile:
    """Read the header. The pixels follow on `load`."""
    try:
        return Image.open(stream, formats=formats.PILLOW_FORMATS)
    except UnidentifiedImageError:
        raise UnreadablePicture("not a picture in a known format, or damaged") from None


def frames(
    image: ImageFile.ImageFile,
    request: Request,
    format: str,
    coding: Coding = SRGB,
    is_cut_short: bool = False,
) -> Iterator[Raster]:
    """The requested frames of an open image. Each is valid until the next is asked for."""
    is_animated = getattr(image, "is_animated", False)
    # Counting the frames of a GIF means reading all of it.
    count = getattr(image, "n_frames", 1) if any(page != 1 for page in request.pages) else 1
    for index in request.page_indices(count):
        if is_animated:
            image.seek(index)
        load(image, is_cut_short)
        raster = raster_of(image, request, format, coding)
        yield replace(raster, unseen=None) if is_animated or is_cut_short else raster


def load(image: ImageFile.ImageFile, is_cut_short: bool = False) -> None:
    """Load the current frame; of a file that is cut short, as much as there is."""
    check_pixels(*image.size)
    if not is_cut_short or not image.tile:
        image.load()
        return
    # Pillow's own switch for this is global. It keeps what it has drawn into a prepared image.
    image.load_prepare()
    try:
        image.load()
    except OSError:
        image.tile = []
        if not image.getbbox(alpha_only=False):
            raise UnreadablePicture("the file is cut short before its pixels") from None


def raster_of(image: Image.Image, request: Request, format: str, coding: Coding = SRGB) -> Raster:
    """The raster of an image in any of Pillow's modes. A `coding` overrides its profile."""
    image.load()
    profile = image.info.get("icc_profile") if coding == SRGB else None
    orientation = orientation_of(image)
    if is_deep(image):
        samples = deep.Samples(np.asarray(image), profile=profile, coding=coding)
        return deep.to_raster(samples, request, format, orientation)
    return Raster(image, format, image.size, orientation, profile, coding)


def orientation_of(image: Image.Image) -> int:
    """The EXIF orientation that is still to be applied to a loaded image."""
    try:
        return int(image.getexif().get(Base.Orientation, 1))
    except SyntaxError, ValueError, TypeError, OSError:
        return 1  # Damaged metadata is no reason to lose the picture.


def is_deep(image: Image.Image) -> bool:
    """Whether Pillow holds more than 8 bits of it, which it does for grey alone."""
    return image.mode == "F" or image.mode.startswith("I")
