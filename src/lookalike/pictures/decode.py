"""Decode a file, bytes, a Pillow image or an array into the canonical picture.

Decoders can crash, and not all are thread-safe: for files, call these through `pool`.
"""

import os
from collections.abc import Sequence
from importlib import import_module

import numpy as np
from PIL import Image

from lookalike.arrays import Array
from lookalike.errors import InputError, UnreadablePicture
from lookalike.pictures import deep, formats
from lookalike.pictures.decoders.pillow import raster_of
from lookalike.pictures.limits import check_pixels
from lookalike.pictures.opening import File, opened
from lookalike.pictures.picture import WORKING_SIZE, Picture, Region
from lookalike.pictures.raster import Raster, Request, to_picture

Source = File | Image.Image | Array

_DECODERS = {"jpeg", "png", "tiff", "heif", "avif", "psd", "jpeg2000", "jxl", "raw", "svg", "pdf"}
"""The formats that have a module of their name in `decoders`. The rest go to `other`."""


def decode(
    source: Source,
    region: Region | None = None,
    side: int = WORKING_SIZE,
    page: int = 1,
    time: float | None = None,
) -> Picture:
    """The canonical picture of a file, or of one region of it.

    Args:
        source: A path, the bytes of a file, a Pillow image or an array.
        region: The part to cut out, in the pixels of the upright original.
        side: The most pixels on the longer side; see `longer_side` for very long pictures.
            Only vector pictures are enlarged to it.
        page: The page of a document or the frame of an animation, from 1.
        time: The moment of a film, in seconds. By default its first frame that is not blank.

    Raises:
        UnreadablePicture: It is no picture, is past a limit, or has no such page.
        InputError: The region lies outside the picture, or `source` is of another type.
    """
    request = Request([page], region, side, time)
    if isinstance(source, str | os.PathLike | bytes):
        return _decoded(source, request)[0]
    request.page_indices(1)
    if isinstance(source, np.ndarray):
        return to_picture(_array_raster(source, request), request)
    if not isinstance(source, Image.Image):
        kind = type(source).__name__
        raise InputError(f"an example is a path, bytes, a PIL image or an array, not {kind}")
    check_pixels(*source.size)
    return to_picture(raster_of(source, request, ""), request)


def decode_pages(file: File, pages: Sequence[int], side: int = WORKING_SIZE) -> list[Picture]:
    """`decode` for several pages or frames. In rising order, they take one pass over the file."""
    return _decoded(file, Request(pages, None, side))


def _decoded(file: File, request: Request) -> list[Picture]:
    with opened(file) as (stream, name):
        format = formats.format_in(stream.read(formats.HEAD_BYTES), name) or ""
        stream.seek(0)
        formats.require_reader(format)
        # A decoder's library is loaded with the first file that needs it.
        module = format if format in _DECODERS else "other"
        module = "film" if format in formats.FILM_FORMATS else module
        decoder = import_module(f"lookalike.pictures.decoders.{module}")
        return [to_picture(raster, request) for raster in decoder.read(stream, request)]


def _array_raster(values: Array, request: Request) -> Raster:
    shaped = values.ndim == 2 or (values.ndim == 3 and values.shape[2] in (1, 3, 4))
    if not shaped or not values.size or values.dtype.kind not in "buif":
        raise UnreadablePicture(
            "an array must hold numbers, shaped (height, width) or (height, width, 3 or 4); "
            f"this one is {values.dtype} {values.shape}"
        )
    check_pixels(values.shape[1], values.shape[0])
    if values.dtype not in (np.uint8, bool):
        return deep.to_raster(deep.Samples(values, deep.plain_white(values)), request, "")
    levels = values * np.uint8(255) if values.dtype == bool else values
    image = Image.fromarray(levels[..., 0] if levels.shape[2:] == (1,) else levels)
    return Raster(image, "", image.size)
