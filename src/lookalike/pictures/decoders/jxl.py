"""Read JPEG XL."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

import pillow_jxl
from PIL import Image

from lookalike.pictures.decoders import jpeg
from lookalike.pictures.decoders.pillow import raster_of
from lookalike.pictures.limits import check_pixels
from lookalike.pictures.raster import Raster, Request
from lookalike.pictures.structure.jxl import jxl_header


def read(stream: IO[bytes], request: Request) -> Iterator[Raster]:
    """The picture, which may be a JPEG that was packed without loss."""
    header = jxl_header(stream)
    check_pixels(*header.size)
    stream.seek(0)
    # The package's Pillow plug-in fails on Pillow 13, and would turn a picture twice.
    is_jpeg, info, pixels, profile, _ = pillow_jxl.Decoder()(stream.read())
    if is_jpeg:
        yield from (replace(x, format="jxl") for x in jpeg.read(io.BytesIO(pixels), request))
        return
    image = Image.frombytes(info.mode.replace("F;16", "F"), (info.width, info.height), pixels)
    image.info["icc_profile"] = bytes(profile)
    raster = raster_of(image, request, "jxl")
    for _ in request.page_indices(1):
        yield replace(raster, unseen=None) if header.bit_depth > 8 else raster
