"""Read JPEG 2000."""

from collections.abc import Iterator
from typing import IO

from lookalike.pictures import deep
from lookalike.pictures.decoders import other, pillow
from lookalike.pictures.limits import check_pixels
from lookalike.pictures.metadata.containers import read_container
from lookalike.pictures.raster import Raster, Request


def read(stream: IO[bytes], request: Request) -> Iterator[Raster]:
    """The picture, at its full depth."""
    if read_container(stream).bit_depth <= 8:
        yield from other.read(stream, request)
        return
    import imagecodecs  # Pillow would round deep colour to 8 bits, and white to black.

    header = pillow.open_image(stream)
    check_pixels(*header.size)
    stream.seek(0)
    values = imagecodecs.jpeg2k_decode(stream.read())
    samples = deep.Samples(values, profile=header.info.get("icc_profile"))
    for _ in request.page_indices(1):
        yield deep.to_raster(samples, request, "jpeg2000")
