"""Read AVIF, at its full depth and in its tagged colours."""

import re
from collections.abc import Iterator
from typing import IO

from PIL import Image

from lookalike.pictures import deep
from lookalike.pictures.colours import SRGB, Coding
from lookalike.pictures.decoders.pillow import frames, open_image, orientation_of
from lookalike.pictures.limits import check_pixels
from lookalike.pictures.metadata.containers import read_container
from lookalike.pictures.raster import Raster, Request
from lookalike.pictures.structure.chunks import boxes


def read(stream: IO[bytes], request: Request) -> Iterator[Raster]:
    """A picture, or the frames of an animation."""
    contents = read_container(stream)
    image = open_image(stream)
    coding = coding_of(image, stream)
    if contents.bit_depth <= 8 or contents.frames > 1:
        yield from frames(image, request, "avif", coding)
        return
    import imagecodecs  # Pillow would keep only 8 bits.

    check_pixels(*image.size)
    stream.seek(0)
    values = imagecodecs.avif_decode(stream.read())
    samples = deep.Samples(values, 2**contents.bit_depth - 1, image.info.get("icc_profile"), coding)
    for _ in request.page_indices(1):
        yield deep.to_raster(samples, request, "avif", orientation_of(image))


def coding_of(image: Image.Image, stream: IO[bytes]) -> Coding:
    """What the first nclx box says, which is the primary picture's. A profile overrides it."""
    items = next((box.read(stream) for box in boxes(stream) if box.kind == b"meta"), b"")
    nclx = re.search(rb"colrnclx\0(.)\0(.)", items, re.DOTALL)
    if not nclx or image.info.get("icc_profile"):
        return SRGB
    return Coding.of_cicp(ord(nclx[1]), ord(nclx[2]))
