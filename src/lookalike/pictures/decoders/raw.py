"""Develop a camera RAW file, or else take the preview that the camera put into it."""

import io
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import IO

import rawpy
from PIL import Image
from PIL.ExifTags import Base

from lookalike.errors import UnreadablePicture
from lookalike.pictures.decoders import jpeg
from lookalike.pictures.limits import check_pixels
from lookalike.pictures.metadata.containers import read_container
from lookalike.pictures.raster import Raster, Request

_START_OF_JPEG = re.compile(rb"\xff\xd8\xff[\xc0\xc4\xdb\xe0-\xef]")
_MOST_PREVIEWS = 64


def read(stream: IO[bytes], request: Request) -> Iterator[Raster]:
    """The one picture. LibRaw knows neither the newest cameras nor every kind of compression."""
    for _ in request.page_indices(1):
        try:
            raster = _developed(stream, request)
        except rawpy.LibRawError:
            raster = _preview(stream, request)
        yield raster


def sensor_size(stream: IO[bytes]) -> tuple[int, int]:
    """The size of a full development, before it is turned upright."""
    stream.seek(0)
    with rawpy.imread(stream) as raw:
        return raw.sizes.width, raw.sizes.height


def _developed(stream: IO[bytes], request: Request) -> Raster:
    stream.seek(0)
    with rawpy.imread(stream) as raw:
        size = raw.sizes.width, raw.sizes.height
        check_pixels(*size)
        is_half_enough = 2 * request.needed_side(size) <= max(size)
        image = Image.fromarray(raw.postprocess(half_size=is_half_enough, use_camera_wb=True))
        return Raster(image, "raw", size[::-1] if raw.sizes.flip & 4 else size, unseen=None)


def _preview(stream: IO[bytes], request: Request) -> Raster:
    """The largest JPEG inside that can be read. The sensor's data may look like one, too."""
    orientation = read_container(stream, ".dng").exif.get(Base.Orientation)
    data = stream.read()
    inside, areas = io.BytesIO(data), {}
    for start in [match.start() for match in _START_OF_JPEG.finditer(data)][:_MOST_PREVIEWS]:
        with suppress(UnreadablePicture, OSError, ValueError):
            inside.seek(start)
            image = jpeg.open_jpeg(inside)
            if image.mode == "RGB":
                areas[start] = math.prod(image.size)
    for start in sorted(areas, key=areas.__getitem__, reverse=True):
        with suppress(UnreadablePicture, OSError, ValueError):
            inside.seek(start)
            raster = next(jpeg.read(inside, request))
            orientation = orientation or raster.orientation
            return replace(raster, format="raw", orientation=orientation, unseen=None)
    raise UnreadablePicture("a damaged or unknown kind of RAW file, without a preview")
