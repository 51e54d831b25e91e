"""Read the formats that need nothing but Pillow."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from lookalike.pictures.decoders.pillow import frames, is_deep, open_image
from lookalike.pictures.metadata.containers import read_container
from lookalike.pictures.raster import Raster, Request

_MOST_PADDING = 64 * 1024**2


def read(stream: IO[bytes], request: Request) -> Iterator[Raster]:
    """WebP, GIF, BMP, ICO and PPM."""
    contents = read_container(stream)
    if contents.is_damaged and stream.read(4) == b"RIFF":
        # WebP's decoder gives nothing unless the file is as long as it says.
        length = 8 + int.from_bytes(stream.read(4), "little")
        stream.seek(0)
        stream = io.BytesIO(stream.read().ljust(min(length, _MOST_PADDING), b"\0"))
    image = open_image(stream)
    format = "bmp" if image.format == "DIB" else (image.format or "").lower()
    loses_bits = contents.bit_depth > 8 and not is_deep(image)
    for raster in frames(image, request, format, is_cut_short=contents.is_damaged):
        yield replace(raster, unseen=None) if loses_bits else raster
