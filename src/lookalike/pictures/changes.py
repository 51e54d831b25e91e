"""Which files a newer decoder reads differently, so that only those are described again."""

from typing import IO

from lookalike.errors import UnreadablePicture
from lookalike.pictures import formats
from lookalike.pictures.colours import SRGB
from lookalike.pictures.decoders import avif, jpeg, png
from lookalike.pictures.decoders.pillow import open_image
from lookalike.pictures.metadata.containers import read_container
from lookalike.pictures.opening import File, opened
from lookalike.pictures.picture import DECODER_VERSION, LONG_RATIO
from lookalike.pictures.structure.jxl import jxl_header
from lookalike.pictures.structure.tiff import TiffStructure


def decodes_as_before(file: File, version: int) -> bool:
    """Whether a file still gives the picture that an earlier decoder gave. Only headers are read.

    Args:
        file: A path, or the bytes of a file.
        version: The `DECODER_VERSION` that read it.

    Returns:
        False also where that cannot be told.
    """
    if version == DECODER_VERSION:
        return True
    try:
        with opened(file) as (stream, name):
            size = _size_if_ordinary(stream, name) if version == 1 else None
    except UnreadablePicture:
        return False
    return size is not None and max(size) <= LONG_RATIO * min(size)


def _size_if_ordinary(stream: IO[bytes], name: str) -> tuple[int, int] | None:
    """None for what version 1 misread: deep and tagged colour, vectors and Photoshop files."""
    format = formats.format_in(stream.read(formats.HEAD_BYTES), name)
    if format == "raw":
        formats.require_reader(format)
        from lookalike.pictures.decoders.raw import sensor_size

        return sensor_size(stream)
    if format in ("svg", "pdf", "psd") or read_container(stream).bit_depth > 8:
        return None
    if format == "jxl":
        return jxl_header(stream).size
    if format == "heif":
        import pillow_heif

        from lookalike.pictures.decoders import heif

        stored = pillow_heif.open_heif(stream)
        return stored.size if heif.coding_of(stored.info) == SRGB else None
    if format == "tiff" and TiffStructure(stream).pages()[0].place:
        return None  # It starts with a thumbnail.
    image = open_image(stream)
    coding = jpeg.coding_of(image) if format == "jpeg" else SRGB
    if format in ("png", "avif"):
        coding = (png if format == "png" else avif).coding_of(image, stream)
    return image.size if coding == SRGB else None
